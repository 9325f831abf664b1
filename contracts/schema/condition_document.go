package schema

import (
	"slices"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// describe adds t to the schema of its record.
func (t *test) describe(record *jsonschema.Schema) {
	// Some clients refuse allOf at the root of an input, but take this.
	if t.op == opIf && len(t.parts) == 1 && t.otherwise == nil && asksForKeys(t.parts) && asksForKeys(t.then) {
		if record.DependentRequired == nil {
			record.DependentRequired = map[string][]string{}
		}
		key := t.parts[0].path[1:]
		for _, duty := range t.then {
			record.DependentRequired[key] = append(record.DependentRequired[key], duty.path[1:])
		}
		return
	}
	s := t.schema()
	s.Description = t.sentence()
	record.AllOf = append(record.AllOf, s)
}

// asksForKeys reports whether each test only says that the record has a key.
func asksForKeys(tests []*test) bool {
	return !slices.ContainsFunc(tests, func(t *test) bool { return t.op != opHas || len(t.steps()) > 1 })
}

func (t *test) schema() *jsonschema.Schema {
	s := new(jsonschema.Schema)
	switch t.op {
	case opNot:
		return &jsonschema.Schema{Not: t.parts[0].schema()}
	case opAll:
		return allOf(t.parts)
	case opAny:
		return &jsonschema.Schema{AnyOf: schemasOf(t.parts)}
	case opIf:
		return &jsonschema.Schema{If: allOf(t.parts), Then: allOf(t.then), Else: allOf(t.otherwise)}
	case opHas:
		s = nil
	case opIs:
		setLiterals(s, t.literals)
	case opAtLeast:
		s.Minimum = new(t.literals[0].(float64))
	case opAtMost:
		s.Maximum = new(t.literals[0].(float64))
	case opNonEmpty:
		s.MinItems = new(1)
	case opContains:
		s.Contains = &jsonschema.Schema{Const: new(t.literals[0])}
	case opMatches:
		s.Pattern = t.literals[0].(string)
	}
	for _, step := range slices.Backward(t.steps()) {
		s = below(step, s)
	}
	return s
}

// below returns the schema of a value whose key or item step is present and
// fits inner, which may be nil.
func below(step string, inner *jsonschema.Schema) *jsonschema.Schema {
	i, err := strconv.Atoi(step)
	if err != nil {
		s := &jsonschema.Schema{Required: []string{step}}
		if inner != nil {
			s.Properties = map[string]*jsonschema.Schema{step: inner}
		}
		return s
	}
	s := &jsonschema.Schema{MinItems: new(i + 1)}
	if inner != nil {
		for range i {
			s.PrefixItems = append(s.PrefixItems, alwaysTrue())
		}
		s.PrefixItems = append(s.PrefixItems, inner)
	}
	return s
}

func allOf(tests []*test) *jsonschema.Schema {
	switch len(tests) {
	case 0:
		return nil
	case 1:
		return tests[0].schema()
	}
	return &jsonschema.Schema{AllOf: schemasOf(tests)}
}

func schemasOf(tests []*test) []*jsonschema.Schema {
	schemas := make([]*jsonschema.Schema, len(tests))
	for i, t := range tests {
		schemas[i] = t.schema()
	}
	return schemas
}
