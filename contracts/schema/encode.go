package schema

import (
	"bytes"
	"math"
	"reflect"
	"strconv"
	"sync"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// An encoder writes JSON from a plan. Fingerprints are hashes of its output, so
// those bytes must never change.
//
// Its methods append to b and return it. As a field, the buffer would cost a
// write barrier for each token while the garbage collector runs.
type encoder struct {
	faults Faults
	reveal bool
	depth  int // arrays and objects that are open

	canonical bool // equal raw values get the same bytes, however spelled
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func marshal[T any](v *T, reveal bool) ([]byte, error) {
	n, err := planOf(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	e, buf := encoder{reveal: reveal}, buffers.Get().(*[]byte)
	const maxPooled = 1 << 20
	if *buf = e.value((*buf)[:0], n, reflect.ValueOf(v).Elem()); !reveal && cap(*buf) <= maxPooled {
		defer buffers.Put(buf)
	}
	if err := e.faults.Err(); err != nil {
		return nil, err
	}
	return bytes.Clone(*buf), nil
}

// value writes the addressable v, and never changes it.
func (e *encoder) value(b []byte, n *node, v reflect.Value) []byte {
	if n.isConst && v.IsZero() {
		v = copyOf(v)
		n.fillConst(v)
	}
	switch n.kind {
	case kindBool:
		return strconv.AppendBool(b, v.Bool())
	case kindNumber:
		return e.number(b, v)
	case kindString:
		return e.string(b, v.String())
	case kindText:
		if n.secret && !e.reveal {
			return e.string(b, Redacted)
		}
		text, _ := n.textOf(v, &e.faults)
		return e.string(b, text)
	case kindList, kindTuple, kindMap, kindRecord:
		return e.container(b, n, v)
	case kindPointer:
		if v.IsNil() {
			return append(b, "null"...)
		}
		return e.value(b, n.elem, v.Elem())
	case kindUnion:
		if alt, pointer := n.chosen(v, &e.faults); alt != nil {
			return e.value(b, alt.node, pointer)
		}
	case kindRaw:
		return e.raw(b, v.Bytes())
	case kindAny:
		if plan, value := n.held(v, e.depth, &e.faults); plan != nil {
			return e.value(b, plan, value)
		}
		return append(b, "null"...)
	case kindOptional:
		if value, state := as[optional](v).parts(); *state == isSet {
			return e.value(b, n.elem, value)
		}
		return append(b, "null"...)
	}
	return b
}

func (e *encoder) container(b []byte, n *node, v reflect.Value) []byte {
	if !checkDepth(e.depth, &e.faults) {
		return b
	}
	e.depth++
	switch n.kind {
	case kindRecord:
		b = e.record(b, n, v)
	case kindMap:
		b = e.object(b, n, v)
	default:
		b = e.list(b, n, v)
	}
	e.depth--
	return b
}

func (e *encoder) number(b []byte, v reflect.Value) []byte {
	switch {
	case v.CanInt():
		return strconv.AppendInt(b, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(b, v.Uint(), 10)
	case math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		e.faults.Add("", CodeType, "must be a finite number")
		return b
	case v.Float() == 0:
		return append(b, '0') // never negative zero
	}
	return jsonx.AppendFloat(b, v.Float(), v.Type().Bits())
}

func (e *encoder) string(b []byte, s string) []byte {
	b, err := jsonx.AppendQuote(b, s)
	e.faults.Check(err == nil, "", CodeSyntax, ruleUTF8)
	return b
}

func (e *encoder) raw(b, data []byte) []byte {
	b, err := jsonx.AppendFormat(b, data, jsonx.PreserveRawStrings(!e.canonical),
		jsonx.CanonicalizeRawInts(e.canonical), jsonx.CanonicalizeRawFloats(e.canonical), jsonx.ReorderRawObjects(e.canonical))
	e.faults.Check(err == nil, "", CodeSyntax, "must be well-formed JSON")
	return b
}

// separate writes a comma unless the array or object has only just been opened.
func separate(b []byte) []byte {
	if last := b[len(b)-1]; last != '[' && last != '{' {
		return append(b, ',')
	}
	return b
}

func (e *encoder) list(b []byte, n *node, v reflect.Value) []byte {
	b = append(b, '[')
	for i := range v.Len() {
		mark := len(e.faults.list)
		b = e.value(separate(b), n.elem, v.Index(i))
		e.faults.prefixIndex(mark, i)
	}
	return append(b, ']')
}

func (e *encoder) object(b []byte, n *node, v reflect.Value) []byte {
	b = append(b, '{')
	for _, member := range n.entries(v, &e.faults) {
		mark := len(e.faults.list)
		b = append(e.string(separate(b), member.name), ':')
		b = e.value(b, n.elem, member.value)
		e.faults.prefixKey(mark, member.name)
	}
	return append(b, '}')
}

func (e *encoder) record(b []byte, n *node, v reflect.Value) []byte {
	b = append(b, '{')
	for _, fd := range n.fields {
		value := fd.of(v)
		if fd.absent(value) {
			// A default such as {} or false is itself zero, and is written out.
			if fd.omitEmpty || !fd.fallback.IsValid() || !fd.fallback.IsZero() {
				continue
			}
		}
		mark := len(e.faults.list)
		b = append(append(separate(b), fd.quoted...), ':')
		b = e.value(b, fd.node, value)
		e.faults.prefix(mark, fd.pointer)
	}
	return append(b, '}')
}
