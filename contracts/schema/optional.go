package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// An Optional is a field that tells a missing key from null, and both from a
// value. A tool that changes a record needs all three: leave the field alone,
// clear it, or set it.
//
//	type Change struct {
//		Title schema.Optional[string] `json:"title,omitzero" maxLength:"80"`
//	}
//
// The zero Optional is absent. The field needs the omitzero option, without
// which encoding/json would write it as null. Its other tags apply to the value.
type Optional[T any] struct {
	value T
	state presence
}

type presence uint8

const (
	isAbsent presence = iota
	isNull
	isSet
)

// Some returns the Optional that holds value.
func Some[T any](value T) Optional[T] { return Optional[T]{value, isSet} }

// Null returns the Optional that is null.
func Null[T any]() Optional[T] { return Optional[T]{state: isNull} }

// Get returns the value, and whether there is one.
func (o Optional[T]) Get() (T, bool) { return o.value, o.state == isSet }

// IsNull reports whether the key is present and null.
func (o Optional[T]) IsNull() bool { return o.state == isNull }

// IsZero reports whether the key is absent.
func (o Optional[T]) IsZero() bool { return o.state == isAbsent }

// MarshalJSON writes the value, or null if there is none.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if o.state != isSet {
		return []byte("null"), nil
	}
	return json.Marshal(&o.value)
}

// UnmarshalJSON reads null or a value. Unlike [Parse], it checks no rule.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	if *o = Null[T](); string(data) == "null" {
		return nil
	}
	o.state = isSet
	return json.Unmarshal(data, &o.value)
}

// optional is an *Optional of any type.
type optional interface {
	parts() (value reflect.Value, state *presence)
}

func (o *Optional[T]) parts() (reflect.Value, *presence) {
	return reflect.ValueOf(&o.value).Elem(), &o.state
}

// isOptional tells an Optional from a struct that embeds one.
func isOptional(t reflect.Type) bool {
	return implements[optional](t) && t.PkgPath() == reflect.TypeFor[optional]().PkgPath()
}

func (p *planner) optional(n *node) (err error) {
	n.kind, n.shared = kindOptional, false
	value, _ := as[optional](reflect.New(n.typ).Elem()).parts()
	if n.elem, err = p.plan(value.Type()); err != nil {
		return err
	}
	switch n.elem.kind {
	case kindPointer, kindOptional:
		return fmt.Errorf("%v has two ways to be null; make it an Optional of the value itself", n.typ)
	case kindAny, kindRaw:
		return fmt.Errorf("%v has two ways to be null; use a json.RawMessage with omitzero, which keeps null", n.typ)
	}
	return nil
}
