// Package tree holds JSON as a tree that keeps the order of keys and the
// spelling of scalars, and reads such a tree as a JSON Schema.
//
// The methods that only read a Value accept nil, which stands for absence.
package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// A Value is one JSON value.
type Value struct {
	kind    Types
	raw     string // a scalar as it was spelled
	text    string // a string, unquoted
	items   []*Value
	members []Member
	byName  map[string]*Value // only for objects too large to scan
}

// A Member is one key of an object, with its value.
type Member struct {
	Name  string
	Value *Value
}

const scanLimit = 16

// Parse reads exactly one value, nested at most maxDepth deep. It refuses
// duplicate keys and invalid UTF-8, and its errors quote no input.
func Parse(data []byte, maxDepth int) (*Value, error) {
	dec := jsonx.NewDecoder(bytes.NewBuffer(data))
	v, err := read(dec, maxDepth)
	if errors.Is(err, errTooDeep) {
		return nil, fmt.Errorf("JSON is nested more than %d deep", maxDepth)
	}
	if err == nil {
		if _, err := dec.ReadToken(); errors.Is(err, io.EOF) {
			return v, nil
		}
	}
	return nil, fmt.Errorf("invalid JSON after byte %d", dec.InputOffset())
}

var errTooDeep = errors.New("too deep")

func read(dec *jsonx.Decoder, depth int) (*Value, error) {
	opening := dec.PeekKind()
	if opening != '{' && opening != '[' {
		return readScalar(dec)
	}
	if depth <= 0 {
		return nil, errTooDeep
	}
	if _, err := dec.ReadToken(); err != nil {
		return nil, err
	}
	v := NewArray()
	if opening == '{' {
		v.kind = Object
	}
	for next := dec.PeekKind(); next != '}' && next != ']'; next = dec.PeekKind() {
		first, err := read(dec, depth-1)
		if err != nil {
			return nil, err
		}
		if v.kind == Array {
			v.items = append(v.items, first)
			continue
		}
		value, err := read(dec, depth-1)
		if err != nil {
			return nil, err
		}
		v.Add(first.text, value)
	}
	_, err := dec.ReadToken()
	return v, err
}

func readScalar(dec *jsonx.Decoder) (*Value, error) {
	raw, err := dec.ReadValue()
	if err != nil {
		return nil, err
	}
	v := &Value{raw: string(raw)}
	switch raw.Kind() {
	case 'n':
		v.kind = Null
	case 't', 'f':
		v.kind = Boolean
	case '0':
		v.kind = Number
	default:
		text, err := jsonx.AppendUnquote(nil, raw)
		v.kind, v.text = String, string(text)
		return v, err
	}
	return v, nil
}

// NewObject returns an empty object.
func NewObject() *Value { return &Value{kind: Object} }

// NewArray returns an array of the items.
func NewArray(items ...*Value) *Value { return &Value{kind: Array, items: items} }

// NewString returns a string.
func NewString(s string) *Value {
	return &Value{kind: String, text: s, raw: string(quote(nil, s))}
}

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{kind: Boolean, raw: fmt.Sprint(b)} }

func quote(dst []byte, s string) []byte {
	dst, _ = jsonx.AppendQuote(dst, s) // invalid UTF-8, the only error, is replaced
	return dst
}

// Is reports whether v is of one of the types. It does not tell integers from
// other numbers; [Value.Type] does.
func (v *Value) Is(t Types) bool { return v != nil && v.kind&t != 0 }

// Type returns the narrowest type of v.
func (v *Value) Type() Types {
	if v == nil {
		return 0
	}
	if n := v.Number(); n != nil {
		if n.IsInt() {
			return Integer
		}
		return Fraction
	}
	return v.kind
}

// IsTrue reports whether v is the literal true.
func (v *Value) IsTrue() bool { return v != nil && v.raw == "true" }

// IsFalse reports whether v is the literal false.
func (v *Value) IsFalse() bool { return v != nil && v.raw == "false" }

// Text returns the content of a string, and "" for anything else.
func (v *Value) Text() string {
	if v == nil {
		return ""
	}
	return v.text
}

// Number returns the value of a number, or nil for anything else and for
// numbers of absurd length or size.
func (v *Value) Number() *big.Float {
	const maxDigits, precision = 400, 256
	if !v.Is(Number) || len(v.raw) > maxDigits {
		return nil
	}
	n, _, err := big.ParseFloat(v.raw, 10, precision, big.ToNearestEven)
	if err != nil || n.IsInf() {
		return nil
	}
	return n
}

// Items returns the items of an array.
func (v *Value) Items() []*Value {
	if v == nil {
		return nil
	}
	return v.items
}

// Members returns the members of an object, in order.
func (v *Value) Members() []Member {
	if v == nil {
		return nil
	}
	return v.members
}

// Get returns the named member of an object, or nil.
func (v *Value) Get(name string) *Value {
	if v != nil && v.byName != nil {
		return v.byName[name]
	}
	for _, m := range v.Members() {
		if m.Name == name {
			return m.Value
		}
	}
	return nil
}

// Add appends a member, unless value is nil or the name is taken.
func (v *Value) Add(name string, value *Value) *Value {
	if value == nil || v.Get(name) != nil {
		return v
	}
	v.members = append(v.members, Member{name, value})
	if v.byName != nil {
		v.byName[name] = value
	} else if len(v.members) > scanLimit {
		v.byName = make(map[string]*Value)
		for _, m := range v.members {
			v.byName[m.Name] = m.Value
		}
	}
	return v
}

// Delete removes a member.
func (v *Value) Delete(name string) {
	v.members = slices.DeleteFunc(v.members, func(m Member) bool { return m.Name == name })
	delete(v.byName, name)
}

// Replace makes v a copy of other, wherever v is held.
func (v *Value) Replace(other *Value) { *v = *other }

// JSON returns v as compact JSON.
func (v *Value) JSON() []byte { return v.encode(nil, false) }

// Key returns a string that two values share exactly when JSON Schema calls
// them equal, whatever the order of their keys and the spelling of scalars.
func (v *Value) Key() string { return string(v.encode(nil, true)) }

func (v *Value) encode(dst []byte, canonical bool) []byte {
	switch {
	case v == nil:
		return dst
	case v.kind == Array:
		dst = append(dst, '[')
		for i, item := range v.items {
			dst = item.encode(comma(dst, i), canonical)
		}
		return append(dst, ']')
	case v.kind == Object:
		members := v.members
		if canonical {
			members = slices.SortedFunc(slices.Values(members), func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
		}
		dst = append(dst, '{')
		for i, m := range members {
			dst = m.Value.encode(append(quote(comma(dst, i), m.Name), ':'), canonical)
		}
		return append(dst, '}')
	case !canonical:
		return append(dst, v.raw...)
	case v.kind == String:
		return quote(dst, v.text)
	}
	if n := v.Number(); n != nil {
		return n.Add(n, new(big.Float)).Append(dst, 'p', 0) // adding zero turns -0 into 0
	}
	return append(dst, v.raw...)
}

func comma(dst []byte, index int) []byte {
	if index > 0 {
		return append(dst, ',')
	}
	return dst
}

// Pointer extends a JSON Pointer by one key.
func Pointer(base, key string) string {
	return base + string(jsonx.Pointer("").AppendToken(key))
}
