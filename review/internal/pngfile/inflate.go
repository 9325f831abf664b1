package pngfile

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"io"
)

const maxPixels = 1 << 24

var errPixels = errors.New("whose image data inflates to exactly the rows that its header promises")

// A pass takes every stepX-th pixel from x, in every stepY-th row from y.
type pass struct{ x, y, stepX, stepY int }

var adam7 = []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}

// Inflate decompresses the image data and discards it. It stops one byte past
// the size that the header allows.
func (f *File) Inflate() error {
	if f.Width > maxPixels/f.Height {
		return errors.New("of at most 16,777,216 pixels")
	}
	var compressed bytes.Buffer
	for rest := f.pixels; len(rest) > 0; {
		c, _ := nextChunk(rest) // Parse has checked it
		compressed.Write(c.data())
		rest = rest[len(c):]
	}
	passes, size := []pass{{0, 0, 1, 1}}, 0
	if f.interlaced {
		passes = adam7
	}
	for _, p := range passes {
		count, length := f.rows(p)
		size += count * (1 + length)
	}
	stream, err := zlib.NewReader(&compressed)
	if err != nil {
		return errPixels
	}
	if err := checkBlocks(compressed.Bytes(), size); err != nil { // zlib has read just its header
		return err
	}
	rows := bufio.NewReader(stream)
	for _, p := range passes {
		if !f.readPass(rows, p) {
			return errPixels
		}
	}
	if _, err := rows.ReadByte(); !errors.Is(err, io.EOF) {
		return errPixels
	}
	return nil
}

// rows returns how many rows a pass has, and the bytes in each after its filter.
func (f *File) rows(p pass) (count, length int) {
	perPixel, _ := samples(f.colour)
	width := (f.Width - p.x + p.stepX - 1) / p.stepX
	if width == 0 {
		return 0, 0
	}
	return (f.Height - p.y + p.stepY - 1) / p.stepY, (width*perPixel*int(f.depth) + 7) / 8
}

func (f *File) readPass(rows *bufio.Reader, p pass) bool {
	const lastFilter = 4
	count, length := f.rows(p)
	for range count {
		if filter, err := rows.ReadByte(); err != nil || filter > lastFilter {
			return false
		}
		if _, err := rows.Discard(length); err != nil {
			return false
		}
	}
	return true
}
