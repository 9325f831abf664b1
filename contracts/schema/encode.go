package schema

import (
	"bytes"
	"math"
	"reflect"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// An encoder writes JSON from a plan. Fingerprints are hashes of its output, so
// those bytes must never change.
type encoder struct {
	buf    []byte
	faults Faults
	reveal bool

	canonical bool // equal raw values get the same bytes, however spelled
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func marshal[T any](v *T, reveal bool) ([]byte, error) {
	n, err := planOf(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	e := encoders.Get().(*encoder)
	*e = encoder{buf: e.buf[:0], reveal: reveal}
	const maxPooled = 1 << 20
	defer func() {
		if !reveal && cap(e.buf) <= maxPooled {
			encoders.Put(e)
		}
	}()
	e.value(n, reflect.ValueOf(v).Elem())
	if err := e.faults.Err(); err != nil {
		return nil, err
	}
	return bytes.Clone(e.buf), nil
}

// value writes the addressable v, and never changes it.
func (e *encoder) value(n *node, v reflect.Value) {
	if n.isConst && v.IsZero() {
		v = copyOf(v)
		n.fillConst(v)
	}
	switch n.kind {
	case kindBool:
		e.buf = strconv.AppendBool(e.buf, v.Bool())
	case kindNumber:
		e.number(v)
	case kindString:
		e.string(v.String())
	case kindText:
		if n.secret && !e.reveal {
			e.string(Redacted)
		} else {
			e.string(n.textOf(v, &e.faults))
		}
	case kindList, kindTuple:
		e.list(n, v)
	case kindMap:
		e.object(n, v)
	case kindPointer:
		if v.IsNil() {
			e.buf = append(e.buf, "null"...)
		} else {
			e.value(n.elem, v.Elem())
		}
	case kindRecord:
		e.record(n, v)
	case kindUnion:
		if alt, pointer := n.chosen(v, &e.faults); alt != nil {
			e.value(alt.node, pointer)
		}
	case kindRaw:
		var err error
		e.buf, err = jsontext.AppendFormat(e.buf, v.Bytes(), jsontext.PreserveRawStrings(!e.canonical),
			jsontext.CanonicalizeRawInts(e.canonical), jsontext.CanonicalizeRawFloats(e.canonical), jsontext.ReorderRawObjects(e.canonical))
		e.faults.Check(err == nil, "", CodeSyntax, "must be well-formed JSON")
	}
}

func (e *encoder) number(v reflect.Value) {
	switch {
	case v.CanInt():
		e.buf = strconv.AppendInt(e.buf, v.Int(), 10)
	case v.CanUint():
		e.buf = strconv.AppendUint(e.buf, v.Uint(), 10)
	case math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		e.faults.Add("", CodeType, "must be a finite number")
	case v.Float() == 0:
		e.buf = append(e.buf, '0') // never negative zero
	default:
		e.buf = jsontext.AppendFloat(e.buf, v.Float(), v.Type().Bits())
	}
}

func (e *encoder) string(s string) {
	var err error
	e.buf, err = jsontext.AppendQuote(e.buf, s)
	e.faults.Check(err == nil, "", CodeSyntax, ruleUTF8)
}

// separate writes a comma unless the array or object has only just been opened.
func (e *encoder) separate() {
	if last := e.buf[len(e.buf)-1]; last != '[' && last != '{' {
		e.buf = append(e.buf, ',')
	}
}

func (e *encoder) list(n *node, v reflect.Value) {
	e.buf = append(e.buf, '[')
	for i := range v.Len() {
		mark := len(e.faults.list)
		e.separate()
		e.value(n.elem, v.Index(i))
		e.faults.prefixIndex(mark, i)
	}
	e.buf = append(e.buf, ']')
}

func (e *encoder) object(n *node, v reflect.Value) {
	e.buf = append(e.buf, '{')
	for _, key := range sortedKeys(v) {
		mark := len(e.faults.list)
		e.separate()
		e.string(key.String())
		e.buf = append(e.buf, ':')
		e.value(n.elem, copyOf(v.MapIndex(key)))
		e.faults.prefixKey(mark, key.String())
	}
	e.buf = append(e.buf, '}')
}

func (e *encoder) record(n *node, v reflect.Value) {
	e.buf = append(e.buf, '{')
	for _, fd := range n.fields {
		value := fd.of(v)
		if fd.absent(value) {
			// A default such as {} or false is itself zero, and is written out.
			if !fd.fallback.IsValid() || !fd.fallback.IsZero() {
				continue
			}
		}
		mark := len(e.faults.list)
		e.separate()
		e.buf = append(append(e.buf, fd.quoted...), ':')
		e.value(fd.node, value)
		e.faults.prefix(mark, fd.pointer)
	}
	e.buf = append(e.buf, '}')
}
