// Package validate checks a value against any JSON Schema, for tools that have
// no Go declaration. Unlike a general validator it gives every fault with its
// path, quotes no value, and bounds its work. It does not assert formats.
package validate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/tree"
)

var errEntangled = errors.New("the schema is too entangled to check a value against")

// Value returns a [*schema.Error] if the value breaks the schema. It also names
// the keywords that it met and could not apply, which it takes to allow anything.
func Value(doc, value []byte) (unchecked []string, err error) {
	d, err := tree.ParseDocument(doc)
	if err != nil {
		return nil, fmt.Errorf("the schema cannot be read: %w", err)
	}
	var f schema.Faults
	v, err := tree.Parse(value, schema.MaxDepth)
	if err != nil {
		f.Add("", schema.CodeDepth, fmt.Sprintf("must be JSON that is nested at most %d deep", schema.MaxDepth))
		return nil, f.Err()
	}
	const stepsPerByte = 10 // each part of a value may meet many schemas
	c := checker{doc: d, dialect: d.Dialect(), meter: tree.NewMeter(len(doc) + stepsPerByte*len(value))}
	if c.check(&f, nil, d.Root, v); c.meter.Spent() || c.patterns.Spent() || c.tooDeep {
		return nil, errEntangled
	}
	return c.unchecked, f.Err()
}

type checker struct {
	doc       *tree.Document
	dialect   tree.Dialect
	meter     *tree.Meter
	patterns  tree.Patterns
	unchecked []string
	depth     int
	tooDeep   bool
}

// A step applies one schema to one value.
type step struct {
	*checker
	faults    *schema.Faults // nil when only the verdict counts
	path      *tree.Path
	s, v      *tree.Value
	failed    bool
	evaluated []*tree.Value // the members or items of v that some schema judged
}

func (c *checker) check(faults *schema.Faults, path *tree.Path, s, v *tree.Value) *step {
	const maxDepth = 50_000 // only a loop of references goes deeper
	t := &step{checker: c, faults: faults, path: path, s: s, v: v}
	c.depth++
	defer func() { c.depth-- }()
	c.tooDeep = c.tooDeep || c.depth > maxDepth
	if c.tooDeep || !c.meter.Read([]*tree.Value{s}) || !c.meter.Spend(len(v.Items())+len(v.Members())) {
		return t
	}
	t.need(!s.IsFalse(), schema.CodeForbidden, "must be absent")
	if t.reference() && c.dialect != tree.UnknownDialect && c.dialect <= tree.Draft7 {
		return t // these dialects ignore what stands beside $ref
	}
	t.scalar()
	t.combinations()
	if v.Is(tree.Object) {
		t.object()
	} else if v.Is(tree.Array) {
		t.array()
	}
	return t
}

// get returns a keyword, if the dialect has it.
func (t *step) get(keyword string) *tree.Value {
	if t.dialect != tree.UnknownDialect && !t.dialect.Knows(keyword) {
		return nil
	}
	return t.s.Get(keyword)
}

func (t *step) need(ok bool, code schema.Code, rule string) { t.needAt(t.path, ok, code, rule) }

func (t *step) needAt(path *tree.Path, ok bool, code schema.Code, rule string) {
	if t.failed = t.failed || !ok; !ok && t.faults != nil {
		t.faults.Add(path.String(), code, rule)
	}
}

func (c *checker) skip(what string) {
	if !slices.Contains(c.unchecked, what) {
		c.unchecked = append(c.unchecked, what)
	}
}

// also applies another schema to the same value.
func (t *step) also(s *tree.Value) {
	if s != nil {
		other := t.check(t.faults, t.path, s, t.v)
		t.failed, t.evaluated = t.failed || other.failed, append(t.evaluated, other.evaluated...)
	}
}

// try reports whether the value fits another schema, and adds no fault.
func (t *step) try(s *tree.Value) bool {
	other := t.check(nil, t.path, s, t.v)
	if !other.failed {
		t.evaluated = append(t.evaluated, other.evaluated...)
	}
	return !other.failed
}

// inner applies a schema to a member or an item.
func (t *step) inner(key string, s, v *tree.Value) {
	if s != nil {
		t.failed = t.check(t.faults, t.path.To(key), s, v).failed || t.failed
		t.evaluated = append(t.evaluated, v)
	}
}

func (t *step) reference() bool {
	if t.get("$dynamicRef") != nil || t.get("$recursiveRef") != nil {
		t.skip("a dynamic reference")
	}
	if t.get("$ref") == nil {
		return false
	}
	target := t.doc.Resolve(t.s)
	if t.also(target); target == nil {
		t.skip("a $ref that leads out of the schema")
	}
	return true
}

func (t *step) combinations() {
	for _, s := range t.get("allOf").Items() {
		t.also(s)
	}
	if branches := t.get("anyOf").Items(); branches != nil && t.fitting(branches) == 0 {
		t.noneFits(branches, "must fit at least one of its alternatives")
	}
	if branches := t.get("oneOf").Items(); branches != nil {
		if n := t.fitting(branches); n == 0 {
			t.noneFits(branches, "must fit one of its alternatives")
		} else {
			t.need(n == 1, schema.CodeAnyOf, "must fit only one of its alternatives")
		}
	}
	if s := t.get("not"); s != nil {
		t.need(t.check(nil, t.path, s, t.v).failed, schema.CodeForbidden, "must not fit the schema under not")
	}
	if condition := t.get("if"); condition != nil && t.try(condition) {
		t.also(t.get("then"))
	} else if condition != nil {
		t.also(t.get("else"))
	}
}

func (t *step) fitting(branches []*tree.Value) (n int) {
	for _, s := range branches {
		if t.try(s) {
			n++
		}
	}
	return n
}

// noneFits gives the faults of the only branch that has the value's type, as in
// a nullable field, and else the rule.
func (t *step) noneFits(branches []*tree.Value, rule string) {
	meant := slices.DeleteFunc(slices.Clone(branches), func(s *tree.Value) bool { return tree.AllowedTypes(s)&t.v.Type() == 0 })
	if len(meant) == 1 && t.faults != nil {
		t.also(meant[0])
	} else {
		t.need(false, schema.CodeAnyOf, rule)
	}
}
