package schema

import "reflect"

// Truncate returns v with each list cut to its maxItems, and each string of type
// Text cut to its maxLength in code points. It reports whether it cut anything.
// It is for results in which a shortened text is better than a refusal.
//
// Truncate checks nothing and leaves v unchanged. If T does not compile, it
// returns v as it is, for [Normalize] to report the mistake.
func Truncate[Text ~string, T any](v T) (cut T, changed bool) {
	n, err := planOf(reflect.TypeFor[T]())
	if err != nil {
		return v, false
	}
	t := truncator{text: reflect.TypeFor[Text]()}
	t.value(n, reflect.ValueOf(&v).Elem(), 0)
	return v, t.changed
}

type truncator struct {
	text    reflect.Type
	changed bool
	faults  Faults // of depth, which end the walk of a value that holds itself
}

// value cuts the addressable v. Like normalize, it first replaces each pointer,
// slice and map with a copy.
func (t *truncator) value(n *node, v reflect.Value, depth int) {
	switch n.kind {
	case kindString:
		if n.typ == t.text && v.Len() > n.maxSize {
			t.string(v, n.maxSize)
		}
	case kindPointer:
		if !v.IsNil() {
			v.Set(copyOf(v.Elem()).Addr())
			t.value(n.elem, v.Elem(), depth)
		}
	case kindOptional:
		value, _ := as[optional](v).parts()
		t.value(n.elem, value, depth)
	case kindUnion:
		for _, alt := range n.fields {
			t.value(alt.node, alt.of(v), depth)
		}
	case kindRecord, kindList, kindTuple, kindMap:
		if !v.IsZero() && checkDepth(depth, &t.faults) {
			t.container(n, v, depth+1)
		}
	}
}

func (t *truncator) container(n *node, v reflect.Value, depth int) {
	switch n.kind {
	case kindRecord:
		for _, fd := range n.fields {
			t.value(fd.node, fd.of(v), depth)
		}
		return
	case kindMap:
		own := reflect.MakeMapWithSize(n.typ, v.Len())
		for key, value := range v.Seq2() {
			value = copyOf(value)
			t.value(n.elem, value, depth)
			own.SetMapIndex(key, value)
		}
		v.Set(own)
		return
	case kindList:
		size := min(v.Len(), n.maxSize)
		own := reflect.MakeSlice(n.typ, size, size)
		t.changed = reflect.Copy(own, v) < v.Len() || t.changed
		v.Set(own)
	}
	for i := range v.Len() {
		t.value(n.elem, v.Index(i), depth)
	}
}

func (t *truncator) string(v reflect.Value, limit int) {
	for i := range v.String() {
		if limit--; limit < 0 {
			v.SetString(v.String()[:i])
			t.changed = true
			return
		}
	}
}
