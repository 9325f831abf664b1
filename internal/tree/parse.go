package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// ErrTooMany is the error of [ParseWithin] for more values than it has room for.
var ErrTooMany = errors.New("JSON has too many values")

var errTooDeep = errors.New("too deep")

// Parse reads exactly one value, nested at most maxDepth deep. It refuses
// duplicate keys and invalid UTF-8, and its errors quote no input.
func Parse(data []byte, maxDepth int) (*Value, error) {
	room := math.MaxInt
	return ParseWithin(data, maxDepth, &room)
}

// ParseWithin is like [Parse], and takes one from room for each item and
// member that it reads. It stops when there is no room left.
func ParseWithin(data []byte, maxDepth int, room *int) (*Value, error) {
	p := parser{jsonx.NewDecoder(bytes.NewBuffer(data)), room}
	v, err := p.value(maxDepth)
	switch {
	case errors.Is(err, errTooDeep):
		return nil, fmt.Errorf("JSON is nested more than %d deep", maxDepth)
	case errors.Is(err, ErrTooMany):
		return nil, err
	case err == nil:
		if _, err := p.ReadToken(); errors.Is(err, io.EOF) {
			return v, nil
		}
	}
	return nil, fmt.Errorf("invalid JSON after byte %d", p.InputOffset())
}

type parser struct {
	*jsonx.Decoder
	room *int
}

func (p parser) value(depth int) (*Value, error) {
	opening := p.PeekKind()
	if opening != '{' && opening != '[' {
		return p.scalar()
	}
	if depth <= 0 {
		return nil, errTooDeep
	}
	if _, err := p.ReadToken(); err != nil {
		return nil, err
	}
	v := &Value{kind: Array, offset: int32(p.InputOffset() - 1)}
	if opening == '{' {
		v.kind = Object
	}
	for next := p.PeekKind(); next != '}' && next != ']'; next = p.PeekKind() {
		if *p.room--; *p.room < 0 {
			return nil, ErrTooMany
		}
		if err := p.element(v, depth-1); err != nil {
			return nil, err
		}
	}
	_, err := p.ReadToken()
	return v, err
}

// element reads the next item or member of v.
func (p parser) element(v *Value, depth int) error {
	if v.kind == Array {
		item, err := p.value(depth)
		v.items = append(v.items, item)
		return err
	}
	key, err := p.ReadToken()
	if err != nil {
		return err
	}
	name := key.String()
	value, err := p.value(depth)
	v.Add(name, value)
	return err
}

func (p parser) scalar() (*Value, error) {
	raw, err := p.ReadValue()
	if err != nil {
		return nil, err
	}
	v := &Value{raw: string(raw), offset: int32(p.InputOffset()) - int32(len(raw))}
	switch raw.Kind() {
	case 'n':
		v.kind = Null
	case 't', 'f':
		v.kind = Boolean
	case '0':
		v.kind = Number
	default:
		v.kind, v.text = String, v.raw[1:len(raw)-1]
		if bytes.IndexByte(raw, '\\') >= 0 {
			text, err := jsonx.AppendUnquote(nil, raw)
			v.text = string(text)
			return v, err
		}
	}
	return v, nil
}
