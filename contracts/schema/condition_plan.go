package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/pattern"
)

type predicate func(reflect.Value) bool

// A test is a Condition bound to the plan of its record.
type test struct {
	op              operator
	path            string
	literals        []any
	parts           []*test
	then, otherwise []*test
	rule            string
	leaf            predicate // of a statement about one path
}

func (c Condition) compile(record *node) (*test, error) {
	if c.op == 0 || (c.op == opIf) != (c.then != nil || c.otherwise != nil) || c.op >= opNot && c.parts == nil {
		return nil, errors.New("a condition is incomplete; If needs Then or Else, and nothing else takes them")
	}
	t := &test{op: c.op, path: c.path, literals: c.literals, rule: c.rule}
	var err error
	compileAll := func(conditions []Condition) (tests []*test) {
		for _, c := range conditions {
			part, partErr := c.compile(record)
			tests, err = append(tests, part), errors.Join(err, partErr)
		}
		return tests
	}
	if c.op >= opNot {
		t.parts, t.then, t.otherwise = compileAll(c.parts), compileAll(c.then), compileAll(c.otherwise)
		return t, err
	}
	if !strings.HasPrefix(c.path, "/") {
		return nil, fmt.Errorf("the path %q must start with a slash", c.path)
	}
	t.leaf, err = t.follow(record, t.steps())
	// A misspelt value would be silently false, even among good ones.
	for i := 0; err == nil && len(c.literals) > 1 && i < len(c.literals); i++ {
		one := test{op: c.op, literals: c.literals[i : i+1]}
		_, err = one.follow(record, t.steps())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.path, err)
	}
	return t, nil
}

// A neverError is about a statement that is false of every value of a type.
// That is a mistake, unless another alternative of a union can meet it.
type neverError struct{ error }

func (t *test) steps() []string { return strings.Split(t.path[1:], "/") }

// follow returns the statement of t about the value at path below n.
func (t *test) follow(n *node, path []string) (predicate, error) {
	switch {
	case n.kind == kindOptional && len(path) == 0 && t.op == opHas:
		return t.statement(n)
	case n.nullable():
		return nil, errors.New("a nullable value cannot be tested here; use Rules")
	case len(path) == 0:
		return t.statement(n)
	case n.kind == kindUnion:
		return t.followUnion(n, path)
	case n.kind == kindList || n.kind == kindTuple:
		i, err := strconv.Atoi(path[0])
		if err != nil || i < 0 || i >= n.maxSize {
			return nil, fmt.Errorf("%v has no item %s", n.typ, path[0])
		}
		rest, err := t.follow(n.elem, path[1:])
		return func(v reflect.Value) bool { return i < v.Len() && rest(v.Index(i)) }, err
	}
	if n.kind != kindRecord {
		return nil, fmt.Errorf("%v is not a record; use Rules", n.typ)
	}
	if _, err := strconv.Atoi(path[0]); err == nil {
		return nil, fmt.Errorf("the key %q would be taken for an index; use Rules", path[0])
	}
	fd := n.field(path[0])
	if fd == nil {
		return nil, neverError{fmt.Errorf("%v has no key %q", n.typ, path[0])}
	}
	if fd.defaulted {
		return nil, errors.New("a schema sees a field before its default is filled in; use Rules")
	}
	return t.followField(fd, path[1:])
}

func (t *test) followField(fd *field, path []string) (predicate, error) {
	rest, err := t.follow(fd.value(), path)
	if err == nil && fd.omitEmpty && fd.node.kind != kindPointer && t.op != opHas && rest(reflect.Zero(fd.node.typ)) {
		return nil, errors.New("with omitempty a zero is absent, so this would not hold for it; use omitzero or a pointer")
	}
	return func(v reflect.Value) bool {
		v = fd.of(v)
		return !fd.absent(v) && rest(reflect.Indirect(v))
	}, err
}

// followUnion follows path into each alternative that has it.
func (t *test) followUnion(n *node, path []string) (predicate, error) {
	var ways []predicate
	var lastErr error
	for _, alt := range n.fields {
		switch way, err := t.followField(alt, path); {
		case err == nil:
			ways = append(ways, way)
		case errors.As(err, new(neverError)):
			lastErr = err
		default:
			return nil, err
		}
	}
	if ways == nil {
		return nil, lastErr
	}
	return func(v reflect.Value) bool {
		return slices.ContainsFunc(ways, func(way predicate) bool { return way(v) })
	}, nil
}

func (t *test) statement(n *node) (predicate, error) {
	isList := n.kind == kindList || n.kind == kindTuple
	switch {
	case t.op == opHas:
		return func(reflect.Value) bool { return true }, nil
	case t.op == opIs:
		return t.equality(n)
	case t.op == opAtLeast && n.kind == kindNumber:
		return func(v reflect.Value) bool { return numberOf(v) >= t.literals[0].(float64) }, nil
	case t.op == opAtMost && n.kind == kindNumber:
		return func(v reflect.Value) bool { return numberOf(v) <= t.literals[0].(float64) }, nil
	case t.op == opNonEmpty && isList:
		return func(v reflect.Value) bool { return v.Len() > 0 }, nil
	case t.op == opContains && isList:
		equal, err := t.equality(n.elem)
		return func(v reflect.Value) bool {
			for i := range v.Len() {
				if equal(v.Index(i)) {
					return true
				}
			}
			return false
		}, err
	case t.op == opMatches && n.kind == kindString:
		p, err := pattern.Compile(t.literals[0].(string))
		return func(v reflect.Value) bool { return p.Match(v.String()) }, err
	}
	return nil, fmt.Errorf("the condition does not apply to %v", n.typ)
}

func (t *test) equality(n *node) (predicate, error) {
	possible := func(l any) bool { return n.enum == nil || slices.Contains(n.enum, l) }
	if n.kind > kindString || !slices.ContainsFunc(t.literals, possible) ||
		reflect.TypeOf(t.literals[0]) != reflect.TypeOf(literalOf(reflect.Zero(n.typ))) {
		return nil, neverError{fmt.Errorf("%v can never be %s", n.typ, spellChoice(t.literals))}
	}
	switch n.kind {
	case kindString:
		return func(v reflect.Value) bool { return isAmong(t.literals, v.String()) }, nil
	case kindBool:
		return func(v reflect.Value) bool { return isAmong(t.literals, v.Bool()) }, nil
	}
	return func(v reflect.Value) bool { return isAmong(t.literals, numberOf(v)) }, nil
}

// holds reports whether the record v meets t.
func (t *test) holds(v reflect.Value) bool {
	switch t.op {
	case opNot:
		return !t.parts[0].holds(v)
	case opAll:
		return allHold(t.parts, v)
	case opAny:
		return slices.ContainsFunc(t.parts, func(part *test) bool { return part.holds(v) })
	case opIf:
		if allHold(t.parts, v) {
			return allHold(t.then, v)
		}
		return allHold(t.otherwise, v)
	}
	return t.leaf(v)
}

func allHold(tests []*test, v reflect.Value) bool {
	for _, t := range tests {
		if !t.holds(v) {
			return false
		}
	}
	return true
}
