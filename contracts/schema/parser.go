package schema

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// A parser reads tokens straight into a value, with no tree in between. After a
// value that breaks a rule it goes on to the next; only broken JSON or a full
// list of faults stops it.
type parser struct {
	tokens
	data   []byte
	outer  int // arrays and objects around data
	faults Faults
	broken bool // the tokens cannot be read any further

	ahead   tokens // finds a discriminator before its object is parsed
	seen    []bool // for each open record, which of its fields have been read
	scratch []byte // the last string that had escapes

	chunk strings.Builder // holds the latest short strings
}

// tokens is a decoder that reads a slice in place.
type tokens struct {
	dec   jsonx.Decoder
	src   bytes.Buffer
	fresh bool // dec is reset, and has not read from src
}

func (t *tokens) open(data []byte) {
	t.close()
	t.src, t.fresh = *bytes.NewBuffer(data), false
}

// close lets go of the input. It resets the decoder only if need be, since that
// allocates in older versions of jsontext.
func (t *tokens) close() {
	if !t.fresh {
		t.src, t.fresh = bytes.Buffer{}, true
		// Records notice a repeated key themselves, at far less cost.
		t.dec.Reset(&t.src, jsonx.AllowDuplicateNames(true))
	}
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(data []byte) *parser {
	p := parsers.Get().(*parser)
	p.data = data
	p.open(data)
	return p
}

// release returns p to the pool, with no hold on the input.
func (p *parser) release() {
	p.close()
	p.ahead.close()
	p.data, p.scratch, p.faults, p.broken, p.seen = nil, nil, Faults{}, false, p.seen[:0]
	p.outer = 0
	parsers.Put(p)
}

// parse reads all of data into the addressable v, which lies inside that many
// outer arrays and objects.
func parse(n *node, v reflect.Value, data []byte, outer int) error {
	p := newParser(data)
	p.outer = outer
	defer p.release()
	if len(data) > MaxSize {
		p.faults.Add("", CodeSize, fmt.Sprintf("must be at most %d bytes", MaxSize))
		return p.faults.Err()
	}
	p.value(n, v)
	if rest := data[p.dec.InputOffset():]; !p.stopped() && len(bytes.TrimLeft(rest, " \t\r\n")) > 0 {
		p.faults.Add("", CodeSyntax, "must be one JSON value with nothing after it")
	}
	return p.faults.Err()
}

func (p *parser) stopped() bool { return p.broken || p.faults.full() }

// fail ends the parse at a decoder's error. That error quotes the input, so
// only its position is kept.
func (p *parser) fail(err error) {
	if p.broken {
		return
	}
	p.broken = true
	offset := int64(len(p.data))
	if e, ok := errors.AsType[*jsonx.SyntacticError](err); ok {
		offset = min(e.ByteOffset, offset)
	}
	before := p.data[:offset]
	line, column := 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n')
	p.faults.Add("", CodeSyntax, fmt.Sprintf(
		"must be well-formed JSON in UTF-8, with no byte-order mark or lone surrogate; it breaks at line %d, column %d", line, column))
}

// peek returns the kind of the next token. Most come right behind a separator or
// close what is open, and the decoder need not look at those twice: it checks
// them, and the separator, when it reads them.
func (p *parser) peek() jsonx.Kind {
	if rest := p.data[p.dec.InputOffset():]; len(rest) > 1 {
		switch c := rest[0]; c {
		case ':', ',':
			if k := kindByFirstByte[rest[1]]; k != 0 {
				return k
			}
		case '}', ']':
			return jsonx.Kind(c)
		}
	}
	return p.dec.PeekKind()
}

var kindByFirstByte = [256]jsonx.Kind{
	'"': '"', '{': '{', '[': '[', 't': 't', 'f': 'f', '-': '0',
	'0': '0', '1': '0', '2': '0', '3': '0', '4': '0', '5': '0', '6': '0', '7': '0', '8': '0', '9': '0',
}

// token consumes one token.
func (p *parser) token() bool {
	_, err := p.dec.ReadToken()
	if err != nil {
		p.fail(err)
	}
	return err == nil
}

// literal consumes a scalar and returns it as written.
func (p *parser) literal() ([]byte, bool) {
	raw, err := p.dec.ReadValue()
	if err != nil {
		p.fail(err)
	}
	return raw, err == nil
}

// text consumes a string. The result is valid until the next call.
func (p *parser) text() ([]byte, bool) {
	raw, ok := p.literal()
	if !ok {
		return nil, false
	}
	return p.unquote(raw), true
}

func (p *parser) unquote(raw []byte) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	p.scratch, _ = jsonx.AppendUnquote(p.scratch[:0], raw) // the decoder has checked it
	return p.scratch
}

// keep returns text as a string. Short strings share one allocation, which is
// kept small because any of them keeps all of it alive.
func (p *parser) keep(text []byte) string {
	const chunkSize, shortString = 512, 96
	if len(text) > shortString {
		return string(text)
	}
	if p.chunk.Cap()-p.chunk.Len() < len(text) {
		p.chunk.Reset()
		p.chunk.Grow(chunkSize)
	}
	p.chunk.Write(text)
	return p.chunk.String()[p.chunk.Len()-len(text):]
}

// more reports whether the open array or object has another member.
// If not, it consumes the closing token.
func (p *parser) more() bool {
	if p.stopped() {
		return false
	}
	if k := p.peek(); k != '}' && k != ']' && k != 0 {
		return true
	}
	p.token()
	return false
}

// skip consumes one value.
func (p *parser) skip() {
	depth := p.dec.StackDepth()
	if p.token() {
		p.skipTo(depth)
	}
}

// skipTo consumes tokens until only depth arrays and objects are open.
func (p *parser) skipTo(depth int) {
	for !p.stopped() && p.dec.StackDepth() > depth {
		if p.withinDepth() {
			p.token()
		}
	}
}

// depth returns how many arrays and objects are open.
func (p *parser) depth() int { return p.outer + p.dec.StackDepth() }

// withinDepth ends the parse if the array or object just opened is one too many.
func (p *parser) withinDepth() bool {
	if p.depth() <= MaxDepth {
		return true
	}
	p.broken = true
	return checkDepth(MaxDepth, &p.faults)
}

// span consumes one value and returns it as written.
func (p *parser) span() ([]byte, bool) {
	start := p.dec.InputOffset()
	p.skip()
	return bytes.TrimLeft(p.data[start:p.dec.InputOffset()], ":, \t\r\n"), !p.stopped()
}
