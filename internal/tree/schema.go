package tree

import (
	"iter"
	"slices"
	"strconv"
)

// First returns the keyword's value in the first of the schemas that has it.
func First(schemas []*Value, keyword string) *Value {
	for _, s := range schemas {
		if v := s.Get(keyword); v != nil {
			return v
		}
	}
	return nil
}

// Branches returns the members of the schema's oneOf, or else of its anyOf.
func Branches(s *Value) []*Value {
	if branches := s.Get("oneOf").Items(); len(branches) > 0 {
		return branches
	}
	return s.Get("anyOf").Items()
}

// Tuple returns the schemas of an array's leading items and of the rest, as
// either 2020-12 or draft-07 spells them.
func Tuple(s *Value) (leading []*Value, rest *Value) {
	if items := s.Get("items"); items.Is(Array) {
		return items.items, s.Get("additionalItems")
	}
	return s.Get("prefixItems").Items(), s.Get("items")
}

// Requires reports whether one of the schemas lists the name as required.
func Requires(schemas []*Value, name string) bool {
	wanted := &Value{kind: String, text: name}
	return slices.ContainsFunc(schemas, func(s *Value) bool { return s.Get("required").Lists(wanted) })
}

// A Holding says how a keyword's value holds subschemas.
type Holding int

// The holdings.
const (
	NoSchemas    Holding = iota
	Schemas              // one schema, or a list of them
	NamedSchemas         // an object of schemas
)

// Holds returns how the keyword holds subschemas.
func Holds(keyword string) Holding {
	switch keyword {
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return NamedSchemas
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema":
		return Schemas
	}
	return NoSchemas
}

// Subschemas yields the schemas directly under one keyword, each with its path.
// The schema that has the keyword is at base.
func Subschemas(base *Path, keyword Member) iter.Seq2[*Path, *Value] {
	return func(yield func(*Path, *Value) bool) {
		holding := Holds(keyword.Name)
		if holding == NoSchemas {
			return
		}
		switch base := base.To(keyword.Name); {
		case holding == NamedSchemas:
			for _, m := range keyword.Value.members {
				if !yield(base.To(m.Name), m.Value) {
					return
				}
			}
		case keyword.Value.Is(Array):
			for i, item := range keyword.Value.items {
				if !yield(base.To(strconv.Itoa(i)), item) {
					return
				}
			}
		default:
			yield(base, keyword.Value)
		}
	}
}

// Walk calls visit for the schema at path and every schema written inside it.
// It follows no reference.
func Walk(path *Path, s *Value, visit func(path *Path, s *Value)) {
	visit(path, s)
	for _, keyword := range s.Members() {
		for path, sub := range Subschemas(path, keyword) {
			Walk(path, sub, visit)
		}
	}
}

// PropertyNames returns the keys that any of the schemas names, once each and
// in the order met.
func PropertyNames(schemas []*Value) []string {
	var names []string
	seen := make(map[string]bool)
	for _, s := range schemas {
		for _, m := range s.Get("properties").Members() {
			if !seen[m.Name] {
				seen[m.Name] = true
				names = append(names, m.Name)
			}
		}
	}
	return names
}
