package render

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
)

// An encoder writes a square PNG file a row at a time. Package image/png needs
// the whole picture, and tries five filters on each row. This just stores a row
// as its difference from the one above, which suits smooth shading.
type encoder struct {
	above  []color
	line   []byte
	packed bytes.Buffer
	packer *zlib.Writer // writes to memory, so it cannot fail
}

func (e *encoder) begin(side int) {
	if e.packer == nil {
		e.above, e.line = make([]color, side), make([]byte, 1+3*side+1)
		e.packer, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed)
	}
	clear(e.above)
	e.packed.Reset()
	e.packer.Reset(&e.packed)
}

func (e *encoder) addRow(row []color) {
	const filterUp, tops = 2, 0x80808080
	e.line[0] = filterUp
	for x, c := range row {
		// Subtract byte by byte. The next pixel overwrites the fourth.
		a := e.above[x]
		binary.LittleEndian.PutUint32(e.line[1+3*x:], uint32(((c|tops)-(a&^tops))^((c^^a)&tops)))
	}
	copy(e.above, row)
	_, _ = e.packer.Write(e.line[:1+3*len(row)])
}

func (e *encoder) end() []byte {
	_ = e.packer.Close()
	const depth, truecolor = 8, 2
	side := binary.BigEndian.AppendUint32(nil, uint32(len(e.above)))
	file := append(make([]byte, 0, e.packed.Len()+64), "\x89PNG\r\n\x1a\n"...)
	file = appendChunk(file, "IHDR", append(bytes.Repeat(side, 2), depth, truecolor, 0, 0, 0))
	file = appendChunk(file, "IDAT", e.packed.Bytes())
	return appendChunk(file, "IEND", nil)
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
