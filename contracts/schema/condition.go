package schema

import "reflect"

// A Conditional is a record with rules between its fields that JSON Schema can
// express. Each is stated once: the parser applies it, words its faults, and the
// document shows it. Embedded records keep theirs, as with [Ruler].
type Conditional interface {
	// Conditions is called once, on the zero value. All of them must hold.
	Conditions() []Condition
}

// A Condition is a statement about a record.
//
// Its paths are JSON Pointers from that record. They may lead through nested
// records, lists and unions, but not to a field with a default or through a
// nullable one. A step that is a number is always a list's index. A statement
// about a value that is absent is false.
type Condition struct {
	op              operator
	path            string
	literals        []any
	parts           []Condition
	then, otherwise []Condition
	rule            string // words a fault, if the declaration gave any
}

type operator uint8

const (
	opHas operator = iota + 1
	opIs
	opAtLeast
	opAtMost
	opNonEmpty
	opContains
	opMatches
	opNot
	opAll
	opAny
	opIf
)

// Literal is the set of types that a condition can compare a value with.
type Literal interface {
	~string | ~bool | ~int | ~int64 | ~float64
}

func about[V Literal](op operator, path string, values ...V) Condition {
	c := Condition{op: op, path: path}
	for _, v := range values {
		c.literals = append(c.literals, literalOf(reflect.ValueOf(v)))
	}
	return c
}

// Has says that the value at path is present.
func Has(path string) Condition { return Condition{op: opHas, path: path} }

// Is says that the value at path is one of the given values.
func Is[V Literal](path string, values ...V) Condition { return about(opIs, path, values...) }

// AtLeast says that the number at path is limit or more.
func AtLeast(path string, limit float64) Condition { return about(opAtLeast, path, limit) }

// AtMost says that the number at path is limit or less.
func AtMost(path string, limit float64) Condition { return about(opAtMost, path, limit) }

// NonEmpty says that the list at path has an item.
func NonEmpty(path string) Condition { return Condition{op: opNonEmpty, path: path} }

// Contains says that the list at path holds value.
func Contains[V Literal](path string, value V) Condition { return about(opContains, path, value) }

// Matches says that p is found in the string at path. Its Rule, if it has one,
// words the fault; directly under [Not], it should say what must not be found.
func Matches(path string, p Pattern) Condition {
	c := about(opMatches, path, p.Expr)
	c.rule = p.Rule
	return c
}

// Not says that c is false.
func Not(c Condition) Condition { return Condition{op: opNot, parts: []Condition{c}, rule: c.rule} }

// All says that every one of the conditions holds.
func All(conditions ...Condition) Condition { return Condition{op: opAll, parts: conditions} }

// Any says that at least one of the conditions holds.
func Any(conditions ...Condition) Condition { return Condition{op: opAny, parts: conditions} }

// If starts a rule that depends on whether all the conditions hold.
// Complete it with [Condition.Then], [Condition.Else] or both.
func If(conditions ...Condition) Condition { return Condition{op: opIf, parts: conditions} }

// Then returns the [If] with what must hold when its conditions do.
func (c Condition) Then(conditions ...Condition) Condition {
	c.then = conditions
	return c
}

// Else returns the [If] with what must hold when its conditions do not.
func (c Condition) Else(conditions ...Condition) Condition {
	c.otherwise = conditions
	return c
}
