package capture

import (
	"bytes"
	"slices"
)

// A File is a text that descriptors were read from.
type File struct {
	Name string
	Text []byte

	breaks []int // the index of each line break, once a line was asked for
}

// Line returns the line, counted from 1, that has the byte at offset.
func (f *File) Line(offset int) int {
	if f.breaks == nil {
		f.breaks = []int{-1}
		for i, c := range f.Text {
			if c == '\n' {
				f.breaks = append(f.breaks, i)
			}
		}
	}
	line, _ := slices.BinarySearch(f.breaks, offset)
	return line
}

// blankFraming leaves only the JSON of an event stream, and any other text as
// it is. It writes spaces over the rest, so that every value keeps its line.
func blankFraming(text []byte) {
	field := []byte("data:") // no line of JSON starts so
	if !bytes.HasPrefix(text, field) && !bytes.Contains(text, append([]byte("\n"), field...)) {
		return
	}
	started, isJSON := false, false // of the current event's data
	for line := range bytes.Lines(text) {
		line = bytes.TrimRight(line, "\r\n")
		data, isData := bytes.CutPrefix(line, field)
		if trimmed := bytes.TrimSpace(data); isData && !started && len(trimmed) > 0 {
			started, isJSON = true, trimmed[0] == '{' || trimmed[0] == '['
			isJSON = isJSON && string(trimmed) != "[DONE]"
		}
		started = started && len(line) > 0
		if isData && isJSON {
			line = line[:len(field)]
		}
		for i := range line {
			line[i] = ' '
		}
	}
}
