// Package pngfile checks the structure of a PNG file without decoding it, which
// image/png cannot do. Its errors complete the words "must be a PNG file".
package pngfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"
)

const signature = "\x89PNG\r\n\x1a\n"

// A File is a PNG whose chunks are in order.
type File struct {
	Width, Height int

	depth, colour byte
	interlaced    bool
	hasPalette    bool
	pixels        []byte // the run of IDAT chunks
}

// The colour types.
const (
	grey      = 0
	rgb       = 2
	indexed   = 3
	greyAlpha = 4
	rgbAlpha  = 6
)

// Parse checks every chunk of data.
func Parse(data []byte) (File, error) {
	var f File
	rest, ok := bytes.CutPrefix(data, []byte(signature))
	if !ok {
		return f, errors.New("that starts with the PNG signature")
	}
	for previous := ""; previous != "IEND"; {
		c, err := nextChunk(rest)
		if err == nil {
			err = f.add(c, previous)
		}
		if err != nil {
			return f, err
		}
		previous, rest = c.kind(), rest[len(c):]
	}
	if len(rest) > 0 {
		return f, errors.New("with nothing after its IEND chunk")
	}
	return f, nil
}

// A chunk is a length, a type, that much data and a checksum.
type chunk []byte

const framing = 12

func (c chunk) data() []byte { return c[8 : len(c)-4] }

// kind returns the type of a chunk that a decoder has to understand, or else
// "animation", "ancillary" or "unknown".
func (c chunk) kind() string {
	for _, critical := range [...]string{"IDAT", "IHDR", "PLTE", "IEND"} {
		if string(c[4:8]) == critical {
			return critical
		}
	}
	if name := string(c[4:8]); name == "acTL" || name == "fcTL" || name == "fdAT" {
		return "animation"
	}
	notLetter := func(b byte) bool { return b|0x20 < 'a' || b|0x20 > 'z' }
	if c[4] < 'a' || slices.ContainsFunc(c[4:8], notLetter) {
		return "unknown"
	}
	return "ancillary"
}

func nextChunk(rest []byte) (chunk, error) {
	if len(rest) < framing || int64(binary.BigEndian.Uint32(rest)) > int64(len(rest)-framing) {
		return nil, errors.New("that is whole, up to its IEND chunk")
	}
	c := chunk(rest[:framing+int(binary.BigEndian.Uint32(rest))])
	if end := len(c) - 4; crc32.ChecksumIEEE(c[4:end]) != binary.BigEndian.Uint32(c[end:]) {
		return nil, errors.New("in which every chunk has the right checksum")
	}
	return c, nil
}

// add takes in the chunk that follows one of the kind previous.
func (f *File) add(c chunk, previous string) error {
	kind := c.kind()
	if (kind == "IHDR") != (previous == "") {
		return errors.New("with one IHDR chunk, which comes first")
	}
	switch kind {
	case "IHDR":
		return f.setHeader(c.data())
	case "PLTE":
		return f.setPalette(c.data())
	case "IDAT":
		return f.addPixels(c, previous == "IDAT")
	case "IEND":
		if f.pixels == nil || len(c.data()) > 0 {
			return errors.New("with image data before an empty IEND chunk")
		}
	case "animation": // a browser would show its frames, and a decoder of still images something else
		return errors.New("that is not animated")
	case "unknown":
		return errors.New("with no critical chunk of an unknown type")
	}
	return nil
}

func (f *File) setHeader(h []byte) error {
	if len(h) != 13 || h[10] != 0 || h[11] != 0 || h[12] > 1 {
		return errors.New("with a standard IHDR chunk")
	}
	width, height := binary.BigEndian.Uint32(h), binary.BigEndian.Uint32(h[4:])
	if min(width, height) == 0 || max(width, height) > math.MaxInt32 {
		return errors.New("with a legal width and height")
	}
	f.Width, f.Height, f.depth, f.colour, f.interlaced = int(width), int(height), h[8], h[9], h[12] == 1
	if _, depths := samples(f.colour); !slices.Contains(depths, f.depth) {
		return errors.New("with a legal colour type and bit depth")
	}
	return nil
}

// samples returns how many samples a pixel of that colour type has, and the
// depths that they may have.
func samples(colour byte) (count int, depths []byte) {
	switch colour {
	case grey:
		return 1, []byte{1, 2, 4, 8, 16}
	case indexed:
		return 1, []byte{1, 2, 4, 8}
	case greyAlpha:
		return 2, []byte{8, 16}
	case rgb:
		return 3, []byte{8, 16}
	case rgbAlpha:
		return 4, []byte{8, 16}
	}
	return 0, nil
}

func (f *File) setPalette(entries []byte) error {
	misplaced := f.hasPalette || f.pixels != nil || f.colour == grey || f.colour == greyAlpha
	if misplaced || len(entries) == 0 || len(entries)%3 != 0 || len(entries) > 3<<min(f.depth, 8) {
		return errors.New("with at most one palette, of a legal size and before the image data")
	}
	f.hasPalette = true
	return nil
}

func (f *File) addPixels(c chunk, follows bool) error {
	switch {
	case f.colour == indexed && !f.hasPalette:
		return errors.New("with a palette for its indexed colours")
	case f.pixels == nil:
		f.pixels = c
	case follows:
		f.pixels = f.pixels[:len(f.pixels)+len(c)] // c lies right behind
	default:
		return errors.New("whose IDAT chunks are consecutive")
	}
	return nil
}
