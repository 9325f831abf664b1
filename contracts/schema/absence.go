package schema

import (
	"errors"
	"reflect"
	"slices"
)

// absent reports whether v, the field's value, stands for a missing key.
func (fd *field) absent(v reflect.Value) bool {
	return fd.optional && (v.IsZero() || fd.omitEmpty && isEmpty(v))
}

func isEmpty(v reflect.Value) bool {
	return (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}

// fillDefault gives an absent field its default, or else its zero value.
// In JSON, depth arrays and objects would lie around v.
func (fd *field) fillDefault(v reflect.Value, depth int, f *Faults) {
	if !fd.fallback.IsValid() {
		if fd.omitEmpty {
			v.SetZero()
		}
		return
	}
	v.Set(fd.fallback)
	if fd.node.kind >= kindText {
		fd.node.normalize(v, depth, f) // for the copy that it makes
	}
}

// checkOptional makes sure that absence cannot be confused with a value, unless
// the declaration says that the two mean the same.
func (fd *field) checkOptional() error {
	n := fd.node
	var f Faults
	fd.fillDefault(reflect.New(n.typ).Elem(), 0, &f)
	switch {
	case slices.ContainsFunc(f.list, func(f Fault) bool { return f.Code == CodeDepth }):
		return errors.New("its default holds itself without end; remove it")
	case fd.nullIsAbsent && n.kind == kindOptional:
		return errors.New("an Optional tells null from absence; remove the null tag, or use a pointer")
	case fd.nullIsAbsent && !fd.optional:
		return errors.New("only an optional field can be absent; add omitzero or a default")
	case !fd.optional:
		return nil
	}
	switch n.typ.Kind() {
	case reflect.Pointer, reflect.Interface:
		return nil
	case reflect.Slice, reflect.Map:
		if fd.omitEmpty && fd.defaulted && fd.fallback.Len() > 0 && n.minSize == 0 && n.kind != kindRaw {
			return errors.New("with omitempty, an empty value would become the default; use omitzero")
		}
		return nil
	}
	// The zero of a time or a UUID is no value that anybody means.
	opaque := n.kind == kindText && !implements[Constrained](n.typ) && (n.typ.Kind() == reflect.Struct || n.typ.Kind() == reflect.Array)
	if n.kind == kindUnion || n.kind == kindOptional || (fd.omitEmpty || opaque) && !fd.defaulted {
		return nil
	}
	f = Faults{}
	zero := reflect.New(n.typ).Elem()
	n.normalize(zero, 0, &f)
	switch {
	case len(f.list) > 0 || fd.defaulted && reflect.DeepEqual(zero.Interface(), fd.fallback.Interface()):
		return nil
	case fd.defaulted:
		return errors.New("its zero value is legal, so it cannot stand for absence; make the field a pointer, or add a rule, such as a minimum, that refuses zero")
	}
	return errors.New("its zero value is legal, so it cannot stand for absence; make the field a pointer, or use omitempty if the two mean the same")
}
