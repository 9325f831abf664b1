package schema

import (
	"cmp"
	"encoding"
	"encoding/base64"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// This file handles the values that are a string in JSON and something else in
// Go: those with text methods of their own, and bytes.

type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

var timeType = reflect.TypeFor[time.Time]()

func (n *node) shapeText() error {
	t := n.typ
	n.kind, n.secret = kindText, implements[Secret](t)
	if implements[Constrained](t) {
		return nil
	}
	n.shared = false // a reference would be longer than the schema
	if t == timeType {
		n.format = formatNamed("date-time")
	} else if !n.decodeText(reflect.New(t).Elem(), "") {
		n.minSize = 1 // which tells argument repair that "" is no value of this type
	}
	if t.Kind() == reflect.Struct && t.NumField() > 1 && !declares(t, marshalTextMethod) {
		return fmt.Errorf("%v inherits MarshalText, so its other fields would be lost; give the embedded field a name", t)
	}
	return nil
}

// setText checks s and stores what it stands for in v.
func (n *node) setText(v reflect.Value, s string, f *Faults) {
	if n.secret && s == Redacted {
		f.Add("", CodePlaceholder, "must be the secret itself, not the placeholder that logs and JSON show for it")
		return
	}
	mark := len(f.list)
	if s = n.checkString(s, f); len(f.list) == mark && !n.decodeText(v, s) {
		n.textFault(f)
	}
}

// textOf returns the string that v is in JSON, or records a fault.
func (n *node) textOf(v reflect.Value, f *Faults) (string, bool) {
	s, ok := n.encodeText(v)
	if !ok {
		n.textFault(f)
	}
	return s, ok
}

func (n *node) textFault(f *Faults) {
	if n.base64 {
		f.Add("", CodeFormat, "must be base64 in the standard alphabet, with padding and no line breaks")
	} else {
		f.Add("", CodeFormat, "must be a valid "+n.name())
	}
}

// name returns the name of n's type without its package or type arguments.
func (n *node) name() string {
	name, _, _ := strings.Cut(n.typ.Name(), "[")
	return cmp.Or(name, "value")
}

// contain stops a panic in a type's own method when it is deferred. Like the
// method's error, the panic may quote the value, so only the failure is kept.
func contain() { _ = recover() }

func (n *node) decodeText(v reflect.Value, s string) (ok bool) {
	if n.base64 {
		data, err := base64.StdEncoding.Strict().DecodeString(s)
		v.SetBytes(data)
		return err == nil && len(s) == base64.StdEncoding.EncodedLen(len(data)) // even Strict skips line breaks
	}
	defer contain()
	v.SetZero() // UnmarshalText may reuse memory that v shares
	err := as[textual](v).UnmarshalText([]byte(s))
	if n.typ == timeType {
		// An offset of +00:00 is written back as Z, so the two must be one value.
		// So must all spellings of the zero time, which encoding/json omits.
		t := as[*time.Time](v)
		if _, offset := t.Zone(); offset == 0 || t.IsZero() {
			*t = t.UTC()
		}
	}
	return err == nil
}

func (n *node) encodeText(v reflect.Value) (s string, ok bool) {
	if n.base64 {
		return base64.StdEncoding.EncodeToString(v.Bytes()), true
	}
	defer contain()
	if n.secret {
		return as[Secret](v).Reveal(), true
	}
	text, err := as[textual](v).MarshalText()
	return string(text), err == nil
}
