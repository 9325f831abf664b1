package schema

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/pattern"
)

// Constrained is implemented by a named type that brings its own rule.
// On a field, a tag for a limit replaces the type's, even with a looser one;
// a pattern is added to the type's, and an enum narrows it.
//
// A type that implements [encoding.TextMarshaler] and [encoding.TextUnmarshaler]
// is constrained as a [String], whatever it is in Go.
type Constrained interface {
	// Constraint is called once, on the zero value.
	Constraint() Constraint
}

// A Constraint is a [String], a [Number] or a [List].
type Constraint interface {
	apply(*node) error
}

// String constrains a string. Its steps run in the order of its fields, and the
// first that fails ends them. The schema shows all but Clean and Check.
type String struct {
	Description string // for fields that have none of their own

	// Clean tidies the text before it is checked.
	Clean func(string) string

	// MinLength and MaxLength count code points, or UTF-16 code units if UTF16
	// is set, as do the tags that replace them. Zero means no limit.
	MinLength, MaxLength int
	UTF16                bool

	Match  Pattern   // must be found in the text
	Forbid []Pattern // must not be found in it

	// Check applies a rule that no pattern can, and returns the text in its
	// normal form. Its error's text becomes the fault's rule, so it must not
	// quote the input.
	Check func(string) (string, error)

	enum    []any
	isConst bool
}

// A Pattern is a regular expression that means the same in RE2 and ECMAScript,
// and the rule that it stands for, in words.
type Pattern struct {
	Expr string
	Rule string // such as "must be 64 hex digits"
}

// Enum returns the constraint that admits exactly the given values.
func Enum[S ~string](values ...S) String {
	var c String
	for _, v := range values {
		c.enum = append(c.enum, string(v))
	}
	return c
}

// Const returns the constraint that admits one value and, like the const tag,
// fills it in where it was left out.
func Const[S ~string](value S) String {
	return String{enum: []any{string(value)}, isConst: true}
}

func (c String) apply(n *node) error {
	if n.kind != kindString && n.kind != kindText {
		return errors.New("a String constraint needs a string type")
	}
	if c.isConst && n.kind == kindText {
		return errors.New("a Const needs a string type, not a struct")
	}
	n.description, n.clean, n.check = c.Description, c.Clean, c.Check
	n.minSize, n.maxSize, n.utf16 = c.MinLength, cmp.Or(c.MaxLength, unbounded), c.UTF16
	n.enum, n.isConst = c.enum, c.isConst
	var err error
	if c.Match.Expr != "" {
		err = n.addPattern(c.Match, true)
	}
	for _, p := range c.Forbid {
		err = errors.Join(err, n.addPattern(p, false))
	}
	return err
}

func (n *node) addPattern(p Pattern, wanted bool) error {
	compiled, err := pattern.Compile(p.Expr)
	if wanted {
		p.Rule = cmp.Or(p.Rule, "must match "+p.Expr)
	} else {
		p.Rule = cmp.Or(p.Rule, "must not match "+p.Expr)
	}
	// The full slice expression keeps a field's pattern out of its type's node.
	n.patterns = append(n.patterns[:len(n.patterns):len(n.patterns)], patternRule{p, compiled, wanted})
	return err
}

// Number constrains a number. See [Range].
type Number struct {
	Description string // for fields that have none of their own

	minimum, maximum *float64
}

// Range returns the constraint that admits the numbers from minimum to maximum,
// both included. An infinite end is no limit.
func Range(minimum, maximum float64) Number { return Number{minimum: &minimum, maximum: &maximum} }

func (c Number) apply(n *node) error {
	if n.kind != kindNumber {
		return errors.New("a Number constraint needs a numeric type")
	}
	n.description = c.Description
	if c.minimum != nil {
		n.minimum, n.maximum = *c.minimum, *c.maximum
	}
	return nil
}

// List constrains a slice.
type List struct {
	Description        string     // for fields that have none of their own
	Items              Constraint // may be nil; replaces the item type's limits and adds to its patterns
	MinItems, MaxItems int        // zero means no limit
	UniqueItems        bool
	UniqueBy           string // a key in which the records of the list must differ

	// Fold, if set, maps the strings of a unique list to the form in which they
	// must differ, such as lower case.
	Fold func(string) string
}

func (c List) apply(n *node) error {
	if n.kind != kindList {
		return errors.New("a List constraint needs a slice type")
	}
	n.description, n.unique, n.fold = c.Description, c.UniqueItems, c.Fold
	n.minSize, n.maxSize = c.MinItems, cmp.Or(c.MaxItems, unbounded)
	if c.UniqueBy != "" {
		n.unique, n.uniqueBy = true, c.UniqueBy
	} else if c.Fold != nil && (!n.unique || n.elem.kind != kindString) {
		return errors.New("its Fold needs strings that are unique; set UniqueItems or UniqueBy")
	}
	if c.Items == nil {
		return nil
	}
	if n.elem.kind == kindList && n.elem.elem == nil { // its plan is still under way
		return fmt.Errorf("its Items would constrain %v, which contains it; leave it out", n.elem.typ)
	}
	if n.elem.enum != nil || n.elem.check != nil {
		return fmt.Errorf("its Items would replace the rule of %v; leave it out, or use a plain item type", n.elem.typ)
	}
	n.elem = n.elem.variant()
	return errors.Join(c.Items.apply(n.elem), n.elem.checkLimits())
}

// A Ruler is a record with rules between its fields.
//
// Rules runs once the fields are valid and normalized and the record's
// conditions hold. It may fill in derived fields, which are not checked again.
// The Rules of each embedded record run once, innermost first, whether or not
// the outer record has its own; the first that records a fault is the last.
type Ruler interface {
	Rules(*Faults)
}

// Redacted is what stands in the place of a [Secret].
const Redacted = "[redacted]"

// A Secret is a [Constrained] struct that holds a string and shows [Redacted]
// in its place. Only [MarshalRevealed] writes the string, and [Parse] refuses
// the placeholder with [CodePlaceholder].
type Secret interface {
	encoding.TextMarshaler
	Reveal() string
}

// implements reports whether t or its pointer has the methods of I.
func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

// as returns the addressable v as an I.
func as[I any](v reflect.Value) I {
	if !v.CanInterface() { // an embedded record of an unexported type
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Interface().(I)
	}
	return v.Addr().Interface().(I)
}
