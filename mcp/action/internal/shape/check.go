// Package shape holds the types of actions to a subset of what package schema
// can declare, and writes their schemas in the one form that actions publish.
package shape

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Limits on one schema. The root is a node at depth 0.
const (
	maxDepth = 20
	maxNodes = 1000
)

var errTooManyNodes = fmt.Errorf("the schema has more than %d nodes; split the action", maxNodes)

// check reports the first thing in root that an action may not use.
func check(root reflect.Type) error {
	if !isRecord(root) {
		return fmt.Errorf("%v is not a JSON object; make it a field of a struct", root)
	}
	w := walker{open: map[reflect.Type]bool{}}
	return w.node(root, 0, 0)
}

// A walker visits a type as its schema would be written, and so stops early on
// one whose schema would be vast.
type walker struct {
	nodes int
	open  map[reflect.Type]bool // the types on the way to this node
}

func (w *walker) count(depth int) error {
	switch w.nodes++; {
	case depth > maxDepth:
		return fmt.Errorf("the schema is nested more than %d deep; flatten the type", maxDepth)
	case w.nodes > maxNodes:
		return errTooManyNodes
	}
	return nil
}

// node visits the schema of t. literals is the length of its enum.
func (w *walker) node(t reflect.Type, literals, depth int) error {
	if t.Kind() == reflect.Pointer || isUnion(t) || literals > 1 {
		if err := w.count(depth); err != nil {
			return err
		}
		depth++
	}
	return w.members(t, literals, depth)
}

// members visits the one schema of t, or each that t adds to a flattened anyOf.
func (w *walker) members(t reflect.Type, literals, depth int) error {
	return w.inside(t, func() error {
		switch {
		case t.Kind() == reflect.Pointer:
			return cmp.Or(w.members(t.Elem(), literals, depth), w.count(depth))
		case isUnion(t):
			return eachField(t, func(sf reflect.StructField) error { return w.alternative(sf, depth) })
		}
		for range max(literals, 1) {
			if err := w.count(depth); err != nil {
				return err
			}
		}
		switch t.Kind() {
		case reflect.Slice:
			return w.node(t.Elem(), 0, depth+1)
		case reflect.Struct:
			return w.properties(t, depth+1)
		}
		return nil
	})
}

// inside checks t itself, then visits what it holds.
func (w *walker) inside(t reflect.Type, visit func() error) error {
	if w.open[t] {
		return fmt.Errorf("%v contains itself; refer to the inner value by an id", t)
	}
	if err := checkType(t); err != nil {
		return err
	}
	w.open[t] = true
	defer delete(w.open, t)
	return visit()
}

func (w *walker) properties(t reflect.Type, depth int) error {
	return eachField(t, func(sf reflect.StructField) error {
		name, options, _ := strings.Cut(sf.Tag.Get("json"), ",")
		switch key := cmp.Or(name, sf.Name); {
		case sf.Tag.Get("json") == "-":
			return nil
		case options != "":
			return errors.New("json options are not allowed: every key is required and has its own type; for a value that may be missing, use a pointer")
		case sf.Anonymous && name == "" && sf.Type.Kind() == reflect.Struct:
			if sf.Tag != "" {
				return errors.New("only a record without tags can be flattened; give the field a name")
			}
			return w.inside(sf.Type, func() error { return w.properties(sf.Type, depth) })
		case slices.Contains([]string{"__proto__", "prototype", "constructor"}, key):
			return fmt.Errorf("the key %q is unsafe in JavaScript clients; rename it", key)
		}
		literals, err := checkTags(sf)
		if err != nil {
			return err
		}
		return w.node(sf.Type, literals, depth)
	})
}

func (w *walker) alternative(sf reflect.StructField, depth int) error {
	switch {
	case isMarker(sf) && sf.Tag != "":
		return errors.New("an action's union takes the first alternative that fits; remove the tag")
	case isMarker(sf):
		return nil
	case sf.Type.Kind() != reflect.Pointer || sf.Tag.Get("json") != "":
		return errors.New("an alternative has no key of its own; make it a pointer without a json tag")
	}
	literals, err := checkTags(sf)
	if err != nil {
		return err
	}
	return w.inside(sf.Type, func() error { return w.members(sf.Type.Elem(), literals, depth) })
}

func eachField(t reflect.Type, visit func(reflect.StructField) error) error {
	for sf := range t.Fields() {
		if err := visit(sf); err != nil {
			return fmt.Errorf("%s.%s: %w", typeName(t), sf.Name, err)
		}
	}
	return nil
}

// typeName spares the reader the whole text of an unnamed struct.
func typeName(t reflect.Type) string {
	if t.Name() == "" {
		return "struct{…}"
	}
	return t.String()
}

// checkType refuses what package schema would accept but an action's schema
// cannot show. That package refuses the rest, such as channels.
func checkType(t reflect.Type) error {
	switch {
	case t.Kind() == reflect.Interface || t == reflect.TypeFor[json.RawMessage]():
		return fmt.Errorf("%v could hold anything; use a concrete type or a Union", t)
	case isOptional(t):
		return fmt.Errorf("%v may be absent, but every key is required; for a value that may be missing, use a pointer", t)
	// Methods come before kinds: a UUID is an array in Go, but text in JSON.
	case has[encoding.TextMarshaler](t) || has[encoding.TextUnmarshaler](t):
		return fmt.Errorf("%v has a text form of its own; use a string, and convert it in the handler", t)
	case has[json.Marshaler](t) || has[json.Unmarshaler](t) || t == reflect.TypeFor[json.Number]():
		return fmt.Errorf("%v has an encoding of its own; use a plain type such as string, and convert it in the handler", t)
	case t.Kind() == reflect.Map:
		return fmt.Errorf("%v has no fixed keys; use a struct, or a slice of structs", t)
	case t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Uint8:
		return fmt.Errorf("%v is raw bytes; use a string, and convert it in the handler", t)
	case t.Kind() == reflect.Array:
		return fmt.Errorf("%v is a tuple; use a slice with minItems and maxItems", t)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return fmt.Errorf("%v is not a JSON list; use a string", t)
	case has[schema.Constrained](t) || has[schema.Ruler](t) || has[schema.Conditional](t):
		return fmt.Errorf("%v has rules that an action's schema cannot show; use a plain type with tags, and check the rest in the handler", t)
	}
	return nil
}

func has[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func isOptional(t reflect.Type) bool {
	return t.PkgPath() == reflect.TypeFor[schema.Union]().PkgPath() && strings.HasPrefix(t.Name(), "Optional[")
}

func isRecord(t reflect.Type) bool { return t.Kind() == reflect.Struct && !isUnion(t) }

func isUnion(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(slices.Collect(t.Fields()), isMarker)
}

func isMarker(sf reflect.StructField) bool {
	return sf.Anonymous && sf.Type == reflect.TypeFor[schema.Union]()
}
