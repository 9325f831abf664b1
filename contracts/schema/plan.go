package schema

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/pattern"
)

type kind uint8

const (
	kindBool kind = iota
	kindNumber
	kindString
	kindText    // a struct that marshals as a string
	kindList    // a slice
	kindTuple   // an array
	kindMap     // a map with string keys
	kindPointer // nullable, unless an optional field holds it
	kindRecord
	kindUnion
	kindRaw // a json.RawMessage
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
	clean    func(string) string
	patterns []patternRule
	check    func(string) (string, error)

	minimum, maximum float64 // as declared
	lowest, highest  float64 // what the Go type and JSON can both hold
	multipleOf       float64
	integer          bool

	elem     *node // of a list, tuple, map or pointer
	key      *node // of a map
	unique   bool
	uniqueBy *field
	fold     func(string) string

	fields []*field // of a record; of a union, its alternatives
	byName map[string]int
	layers []layer

	discriminator string
	objectOnly    bool // of a raw value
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

var plans sync.Map // reflect.Type to *node

func planOf(t reflect.Type) (*node, error) {
	if n, ok := plans.Load(t); ok {
		return n.(*node), nil
	}
	n, err := planner{}.plan(t)
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	return n, nil
}

// A planner holds the types whose plans are under way.
type planner map[reflect.Type]bool

func (p planner) plan(t reflect.Type) (*node, error) {
	if n, ok := plans.Load(t); ok {
		return n.(*node), nil
	}
	if p[t] {
		return nil, fmt.Errorf("%v contains itself; a record must have a fixed depth", t)
	}
	p[t] = true
	defer delete(p, t)

	n := &node{typ: t, shared: t.PkgPath() != "", maxSize: unbounded, minimum: math.Inf(-1), maximum: math.Inf(1)}
	if err := p.shape(n); err != nil {
		return nil, err
	}
	if err := n.checkMethods(); err != nil {
		return nil, err
	}
	if err := n.constrain(); err != nil {
		return nil, fmt.Errorf("%v: %w", t, err)
	}
	stored, _ := plans.LoadOrStore(t, n)
	return stored.(*node), nil
}

// shape fills in what the Go type alone says of n.
func (p planner) shape(n *node) (err error) {
	t := n.typ
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		n.kind, n.shared = kindRaw, false
		return nil
	case isUnion(t):
		return p.union(n)
	case t.Kind() == reflect.Struct && implements[Constrained](t) && implements[textual](t):
		n.kind, n.secret = kindText, implements[Secret](t)
		return nil
	case hasOwnEncoding(t):
		return fmt.Errorf("%v has an encoding of its own that no schema describes; use a plain type, or make it a Constrained text struct", t)
	}
	switch t.Kind() {
	case reflect.Bool:
		n.kind = kindBool
	case reflect.String:
		n.kind = kindString
	case reflect.Struct:
		err = p.record(n)
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Pointer:
		err = p.container(n)
	default:
		err = n.shapeNumber()
	}
	return err
}

type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

func hasOwnEncoding(t reflect.Type) bool {
	return t == reflect.TypeFor[json.Number]() ||
		implements[json.Marshaler](t) || implements[json.Unmarshaler](t) ||
		implements[encoding.TextMarshaler](t) || implements[encoding.TextUnmarshaler](t)
}

func (p planner) container(n *node) (err error) {
	t := n.typ
	switch t.Kind() {
	case reflect.Slice:
		n.kind = kindList
		if t.Elem().Kind() == reflect.Uint8 {
			return fmt.Errorf("%v is not a JSON list; use a string", t)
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
		if t.Key().Kind() != reflect.String {
			return fmt.Errorf("%v needs keys of a string type", t)
		}
		if n.key, err = p.plan(t.Key()); err != nil {
			return err
		}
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
	if n.minSize > n.maxSize || n.minimum > n.maximum {
		return errors.New("a minimum is above its maximum")
	}
	if n.kind == kindNumber && (n.minimum > n.highest || n.maximum < n.lowest) {
		return fmt.Errorf("no %v is within these limits; change them or the type", n.typ)
	}
	return nil
}
