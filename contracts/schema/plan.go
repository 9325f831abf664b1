package schema

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/pattern"
)

type kind uint8

const (
	kindBool kind = iota
	kindNumber
	kindString
	kindText    // a string in JSON only: a type with text methods, or bytes
	kindList    // a slice
	kindTuple   // an array
	kindMap     // a map whose keys are strings or text
	kindPointer // nullable, unless an optional field holds it
	kindRecord
	kindUnion
	kindRaw      // a json.RawMessage
	kindAny      // an empty interface
	kindOptional // an Optional
)

const unbounded = math.MaxInt

// A node is the plan for one type under one set of constraints. Parsing,
// normalizing, encoding and the schema all follow it. It is read-only once built.
type node struct {
	kind        kind
	typ         reflect.Type
	shared      bool // the plan of a named type as declared, so fit for $defs
	description string

	enum    []any // of string, float64 or bool
	isConst bool

	// The length of a string or list, or the members of an object.
	minSize, maxSize int

	utf16    bool
	secret   bool
	base64   bool
	format   *format
	clean    func(string) string
	patterns []patternRule
	check    func(string) (string, error)

	minimum, maximum float64 // as declared
	above, below     float64 // as declared, and exclusive
	lowest, highest  float64 // what the Go type and JSON can both hold
	multipleOf       float64
	integer          bool
	exclusive        bool // above or below is set

	elem     *node // of a list, tuple, map, pointer or Optional
	key      *node // of a map
	unique   bool
	uniqueBy string
	fold     func(string) string

	*members

	discriminator string
	objectOnly    bool // of a raw value

	plain map[reflect.Type]*node // of an interface, the plans of what it holds
}

// The members of a record are shared by all its variants, which may be made
// before the members are read.
type members struct {
	fields []*field // of a union, its alternatives
	byName map[string]int
	layers []layer
}

// nullable reports whether n is null or else a value of n.elem.
func (n *node) nullable() bool { return n.kind == kindPointer || n.kind == kindOptional }

// nonNull returns the plan of n's values other than null.
func (n *node) nonNull() *node {
	if n.nullable() {
		return n.elem
	}
	return n
}

type patternRule struct {
	Pattern
	compiled *pattern.Pattern
	wanted   bool
}

// variant returns a copy of n that may be constrained further.
func (n *node) variant() *node {
	c := *n
	c.shared = false
	return &c
}

// shape fills in what the Go type alone says of n.
func (p *planner) shape(n *node) (err error) {
	t := n.typ
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		n.kind, n.shared = kindRaw, false
		return nil
	case isUnion(t):
		n.kind = kindUnion
		return nil
	case isOptional(t):
		return p.optional(n)
	case implements[textual](t):
		return n.shapeText()
	case t.Kind() == reflect.Interface && t.NumMethod() == 0:
		return p.any(n)
	case t.Kind() == reflect.Slice && isByte(t.Elem()):
		n.kind, n.base64 = kindText, true
		return nil
	case hasOwnEncoding(t):
		return fmt.Errorf("%v has an encoding of its own that no schema describes; use a plain type, or give it both MarshalText and UnmarshalText", t)
	}
	switch t.Kind() {
	case reflect.Bool:
		n.kind = kindBool
	case reflect.String:
		n.kind = kindString
	case reflect.Struct:
		n.kind = kindRecord
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Pointer:
		err = p.container(n)
	default:
		err = n.shapeNumber()
	}
	return err
}

func isByte(t reflect.Type) bool {
	return t.Kind() == reflect.Uint8 && !hasOwnEncoding(t) && !implements[Constrained](t)
}

func hasOwnEncoding(t reflect.Type) bool {
	return t == reflect.TypeFor[json.Number]() ||
		implements[json.Marshaler](t) || implements[json.Unmarshaler](t) ||
		implements[encoding.TextMarshaler](t) || implements[encoding.TextUnmarshaler](t)
}

func (p *planner) container(n *node) (err error) {
	t := n.typ
	switch t.Kind() {
	case reflect.Slice:
		n.kind = kindList
		if t.Elem().Kind() == reflect.Uint8 && !hasOwnEncoding(t.Elem()) {
			return fmt.Errorf("%v is not a JSON list, as encoding/json writes it in base64; make its items a wider integer", t)
		}
	case reflect.Array:
		n.kind, n.minSize, n.maxSize = kindTuple, t.Len(), t.Len()
	case reflect.Pointer:
		n.kind = kindPointer
		if t.Elem().Kind() == reflect.Pointer {
			return fmt.Errorf("%v has two ways to be null; use one pointer", t)
		}
	default:
		n.kind = kindMap
		if key := t.Key(); implements[Secret](key) && implements[textual](key) {
			return fmt.Errorf("%v would show its secrets; make them its values", t)
		} else if key.Kind() != reflect.String && !implements[textual](key) {
			return fmt.Errorf("%v needs keys of a string type, or with MarshalText and UnmarshalText", t)
		}
		if n.key, err = p.plan(t.Key()); err != nil {
			return err
		}
	}
	if isOptional(t.Elem()) {
		return fmt.Errorf("only a field can be absent, so %v cannot hold an Optional; use a pointer", t)
	}
	n.elem, err = p.plan(t.Elem())
	return err
}

// maxInteger is the largest integer that every JSON reader keeps exactly.
const maxInteger = 1<<53 - 1

func (n *node) shapeNumber() error {
	n.kind = kindNumber
	switch zero := reflect.Zero(n.typ); {
	case zero.CanInt():
		half := math.Ldexp(1, n.typ.Bits()-1)
		n.integer, n.lowest, n.highest = true, max(-half, -maxInteger), min(half-1, maxInteger)
	case zero.CanUint() && zero.Kind() != reflect.Uintptr:
		n.integer, n.highest = true, min(math.Ldexp(1, n.typ.Bits())-1, maxInteger)
	case zero.Kind() == reflect.Float32:
		n.lowest, n.highest = -maxFloat32, maxFloat32
	case zero.Kind() == reflect.Float64:
		n.lowest, n.highest = -math.MaxFloat64, math.MaxFloat64
	default:
		return fmt.Errorf("%v has no JSON form; use a concrete type", n.typ)
	}
	return nil
}

// maxFloat32 is math.MaxFloat32 as JSON spells it, which is a little more.
const maxFloat32 = 3.4028235e38

func (n *node) checkLimits() error {
	if n.minSize > n.maxSize || n.minimum > n.maximum || max(n.minimum, n.above) >= n.below || n.above >= n.maximum {
		return errors.New("a minimum is above its maximum")
	}
	if n.kind == kindNumber && (n.minimum > n.highest || n.maximum < n.lowest || n.above >= n.highest || n.below <= n.lowest) ||
		n.integer && math.Floor(n.above)+1 >= n.below {
		return fmt.Errorf("no %v is within these limits; change them or the type", n.typ)
	}
	return nil
}
