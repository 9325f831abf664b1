// Package tree holds JSON as a tree that keeps the order of keys and the
// spelling of scalars, and reads such a tree as a JSON Schema.
//
// The methods that only read a Value accept nil, which stands for absence.
// Some remember their answer, so a Value is not for concurrent use.
package tree

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A Value is one JSON value.
type Value struct {
	kind    Types
	listed  Types // of an array, once asked for: the types of its items
	named   Types // the same for the types that its items name, with counted set
	offset  int32
	key     string
	raw     string // a scalar as it was spelled
	text    string // a string, unquoted
	items   []*Value
	members []Member
	byName  map[string]*Value // only for objects and arrays too large to scan
}

// A Member is one key of an object, with its value.
type Member struct {
	Name  string
	Value *Value
}

const (
	scanLimit = 16
	maxDigits = 400
)

// NewObject returns an empty object.
func NewObject() *Value { return &Value{kind: Object} }

// NewArray returns an array of the items.
func NewArray(items ...*Value) *Value { return &Value{kind: Array, items: items} }

// NewString returns a string.
func NewString(s string) *Value {
	return &Value{kind: String, text: s, raw: string(quote(nil, s))}
}

// NewNull returns null.
func NewNull() *Value { return &Value{kind: Null, raw: "null"} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{kind: Boolean, raw: strconv.FormatBool(b)} }

// Is reports whether v is of one of the types. It does not tell integers from
// other numbers; [Value.Type] does.
func (v *Value) Is(t Types) bool { return v != nil && v.kind&t != 0 }

// Type returns the narrowest type of v.
func (v *Value) Type() Types {
	if v == nil {
		return 0
	}
	if v.kind == Number && len(v.raw) <= maxDigits && !strings.ContainsAny(v.raw, ".eE") {
		return Integer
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
	const precision = 256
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
	if v.Is(Object) && v.byName != nil {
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

// Offset returns the index of v's first byte in the JSON that it was read from.
func (v *Value) Offset() int { return int(v.offset) }

// Lists reports whether v is an array with an item that is equal to item.
func (v *Value) Lists(item *Value) bool {
	if len(v.Items()) <= scanLimit {
		return slices.ContainsFunc(v.Items(), func(own *Value) bool { return own.Key() == item.Key() })
	}
	if v.byName == nil {
		v.byName = make(map[string]*Value, len(v.items))
		for _, own := range v.items {
			v.byName[own.Key()] = own
		}
	}
	return v.byName[item.Key()] != nil
}
