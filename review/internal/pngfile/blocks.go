package pngfile

import (
	"bytes"
	"errors"
	"slices"
)

var errBlocks = errors.New("whose image data is not cut into far more blocks than it needs")

// checkBlocks refuses a DEFLATE stream (RFC 1951) that has many more blocks than
// size bytes of output call for. A block of a dozen bytes can make compress/flate
// build its tables anew and yield nothing, and that package offers no way to
// count blocks. So this skips through the stream first, and writes no output.
func checkBlocks(stream []byte, size int) error {
	// With its least memory, zlib ends a block every 127 symbols.
	const smallestTables = 10 // bytes
	blocks := 4096 + size/127
	if len(stream) <= blocks*smallestTables {
		return nil
	}
	s := skipper{rest: stream, symbols: size + blocks}
	for last := false; !last; blocks-- {
		if blocks == 0 {
			return errBlocks
		}
		last = s.bits(1) == 1
		if s.skipBlock(); s.failed {
			return errPixels
		}
	}
	return nil
}

// A skipper reads past the blocks of a stream.
type skipper struct {
	rest    []byte
	pending int // bits taken from rest and not yet used
	count   int // how many those are
	symbols int // how many more the stream may have
	failed  bool
}

func (s *skipper) bits(n int) int {
	for ; s.count < n; s.count += 8 {
		if len(s.rest) == 0 {
			s.failed = true
			return 0
		}
		s.pending, s.rest = s.pending|int(s.rest[0])<<s.count, s.rest[1:]
	}
	v := s.pending & (1<<n - 1)
	s.pending, s.count = s.pending>>n, s.count-n
	return v
}

var fixedLiterals, fixedDistances = newCode(slices.Concat(repeat(8, 144), repeat(9, 112), repeat(7, 24), repeat(8, 8))), newCode(repeat(5, 30))

func repeat(length byte, times int) []byte { return bytes.Repeat([]byte{length}, times) }

func (s *skipper) skipBlock() {
	const stored, fixed, dynamic = 0, 1, 2
	switch s.bits(2) {
	case stored:
		s.bits(s.count)
		length := s.bits(16)
		s.bits(16)
		s.rest = s.rest[min(length, len(s.rest)):]
	case fixed:
		s.skipSymbols(fixedLiterals, fixedDistances)
	case dynamic:
		s.skipSymbols(s.readCodes())
	default:
		s.failed = true
	}
}

func (s *skipper) skipSymbols(literals, distances *code) {
	const endOfBlock = 256
	for ; !s.failed && s.symbols > 0; s.symbols-- {
		symbol := s.symbol(literals)
		if symbol == endOfBlock {
			return
		}
		if symbol > endOfBlock { // a length and a distance, each with extra bits
			if 265 <= symbol && symbol < 285 {
				s.bits((symbol - 261) / 4)
			}
			s.bits(max(0, s.symbol(distances)/2-1))
		}
	}
	s.failed = true
}

// readCodes reads the header of a dynamic block.
func (s *skipper) readCodes() (literals, distances *code) {
	literalCount, distanceCount := 257+s.bits(5), 1+s.bits(5)
	order := []byte{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	lengths := make([]byte, len(order), 512)
	for _, symbol := range order[:4+s.bits(4)] {
		lengths[symbol] = byte(s.bits(3))
	}
	ofLengths := newCode(lengths)
	for lengths = lengths[:0]; len(lengths) < literalCount+distanceCount; {
		length, times := byte(s.symbol(ofLengths)), 1
		switch {
		case length == 16 && len(lengths) > 0:
			length, times = lengths[len(lengths)-1], 3+s.bits(2)
		case length == 17:
			length, times = 0, 3+s.bits(3)
		case length == 18:
			length, times = 0, 11+s.bits(7)
		}
		if s.failed = s.failed || length > maxCodeLength; s.failed {
			return nil, nil
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	return newCode(lengths[:literalCount]), newCode(lengths[literalCount:][:distanceCount])
}

const maxCodeLength = 15

// A code is a canonical Huffman code.
type code struct {
	counts  [maxCodeLength + 1]int // of the symbols with each length
	symbols []uint16               // shortest first
}

func newCode(lengths []byte) *code {
	var c code
	for _, length := range lengths {
		c.counts[length]++
	}
	var next [maxCodeLength + 2]int
	for length := 1; length <= maxCodeLength; length++ {
		next[length+1] = next[length] + c.counts[length]
	}
	c.symbols = make([]uint16, next[maxCodeLength+1])
	for symbol, length := range lengths {
		if length > 0 {
			c.symbols[next[length]] = uint16(symbol)
			next[length]++
		}
	}
	return &c
}

func (s *skipper) symbol(c *code) int {
	rank, shorter := 0, 0 // among the codes of this length; how many came before them
	for _, count := range c.counts[1:] {
		if rank = rank<<1 | s.bits(1); rank < count {
			return int(c.symbols[shorter+rank])
		}
		rank, shorter = rank-count, shorter+count
	}
	s.failed = true
	return 0
}
