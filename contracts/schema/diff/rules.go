package diff

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A role says how a keyword is compared.
type role int

const (
	inert     role = iota // it says nothing, or the variant's parts say it
	prose                 // it is for people
	identity              // it gives the variant's types or values
	ordered               // it has a comparison of its own, which tells narrower from wider
	restricts             // it can only refuse values, and is compared as a whole
	unknown               // it may mean anything
)

var proseKeywords = []string{"title", "description", "examples", "$comment", "deprecated"}

// role classifies a keyword of the part s. One whose value has the wrong type
// is unknown.
func (v *variant) role(s *tree.Value, keyword tree.Member) role {
	value := keyword.Value
	when := func(ok bool, r role) role {
		if ok {
			return r
		}
		return unknown
	}
	switch keyword.Name {
	case "$defs", "definitions", "$anchor":
		return inert
	case "$schema":
		return when(s == v.doc.Root || strings.Contains(tree.Clip(value.Text()), "/2020-12/"), inert)
	case "$id":
		return when(s == v.doc.Root && v.doc.Declared && !v.doc.Bundled, inert)
	case "$ref":
		return when(v.doc.Target(s) != nil, inert)
	case "allOf":
		return when(value.Is(tree.Array), inert)
	case "anyOf", "oneOf":
		if u, _ := v.union(value); u.whole {
			return inert
		}
		return restricts
	case "uniqueItems":
		if value.IsFalse() {
			return inert
		}
		return restricts
	case "type":
		return when(value.Is(tree.Array) || tree.TypeNamed(value.Text()) != 0, identity)
	case "const":
		return identity
	case "enum":
		return when(value.Is(tree.Array), identity)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
		"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return when(value.Number() != nil, ordered)
	case "required", "prefixItems":
		return when(value.Is(tree.Array), ordered)
	case "properties", "dependentRequired":
		return when(value.Is(tree.Object), ordered)
	case "additionalItems":
		return when(s.Get("items").Is(tree.Array), ordered)
	case "default", "items", "additionalProperties", "propertyNames":
		return ordered
	case "pattern", "format", "multipleOf", "not", "if", "then", "else", "contains", "minContains", "maxContains",
		"patternProperties", "dependentSchemas", "dependencies", "unevaluatedProperties", "unevaluatedItems":
		return restricts
	}
	return when(slices.Contains(proseKeywords, keyword.Name), prose)
}

func proseOf(s *tree.Value) *tree.Value {
	words := tree.NewObject()
	for _, keyword := range proseKeywords {
		words.Add(keyword, s.Get(keyword))
	}
	return words
}

// A rule is a keyword that is compared as a whole, with those that it works with.
type rule struct {
	name      string
	restricts bool
	part      *tree.Value
	keywords  []string // nil for all of the part's
}

// rules returns the variant's rules that bear on one kind of value.
func (v *variant) rules(kind tree.Types) []rule {
	var rules []rule
	for _, s := range v.parts {
		for _, m := range s.Members() {
			role := v.role(s, m)
			if role != restricts && role != unknown {
				continue
			}
			r, bearsOn := rule{m.Name, role == restricts, s, []string{m.Name}}, tree.AnyType
			switch m.Name {
			case "then", "else", "minContains", "maxContains":
				continue
			case "if":
				r.keywords = []string{"if", "then", "else"}
			case "contains":
				r.keywords, bearsOn = []string{"contains", "minContains", "maxContains"}, tree.Array
			case "patternProperties":
				r.keywords, bearsOn = []string{"patternProperties", "additionalProperties", "properties"}, tree.Object
				if v.doc.Declared { // the properties are compared by name
					r.keywords = r.keywords[:2]
				}
			case "unevaluatedProperties":
				if !v.doc.Declared {
					r.keywords = nil
				}
			case "unevaluatedItems":
				r.keywords = nil
			case "pattern":
				bearsOn = tree.String
			case "multipleOf":
				bearsOn = tree.Number
			case "uniqueItems":
				bearsOn = tree.Array
			}
			if bearsOn&kind != 0 {
				rules = append(rules, r)
			}
		}
	}
	return rules
}

func (c *comparison) rules(path *tree.Path, kind tree.Types, v pair[*variant]) {
	rules := both(v, func(v *variant) []rule { return v.rules(kind) })
	removed := lacking(rules.before, rules.after, c.sameRule)
	added := lacking(rules.after, rules.before, func(after, before rule) bool { return c.sameRule(before, after) })
	lost, changed := make(map[string]bool), make(map[string]bool)
	for _, r := range removed {
		lost[r.name] = true
	}
	for _, r := range added {
		if changed[r.name] = lost[r.name]; lost[r.name] {
			c.report(path, Unsure, r.label()+" changed")
		} else {
			c.report(path, r.class(c.narrower), r.label()+" added")
		}
	}
	for _, r := range removed {
		if !changed[r.name] {
			c.report(path, r.class(c.wider), r.label()+" removed")
			if kind == tree.Object {
				c.lost(path, r.branches(), v.after.parts)
			}
		}
	}
}

// lacking returns the rules of a that have no like in b. Rules mostly keep
// their order, so each search starts after the last match.
func lacking(a, b []rule, same func(a, b rule) bool) []rule {
	next := 0
	return slices.DeleteFunc(slices.Clone(a), func(r rule) bool {
		for range b {
			next++
			if same(r, b[(next-1)%len(b)]) {
				return true
			}
		}
		return false
	})
}

// branches returns the rule's subschemas that may add properties to an object.
func (r rule) branches() (schemas []*tree.Value) {
	for _, keyword := range r.keywords {
		switch keyword {
		case "anyOf", "oneOf", "then", "else", "dependentSchemas", "dependencies":
			if value := r.part.Get(keyword); value != nil {
				for _, s := range tree.Subschemas(nil, tree.Member{Name: keyword, Value: value}) {
					schemas = append(schemas, s)
				}
			}
		}
	}
	return schemas
}

func (r rule) label() string {
	if r.restricts && r.name != "not" && r.name != "if" { // "not changed" would say the opposite
		return r.name
	}
	return "keyword " + quote([]*tree.Value{tree.NewString(tree.Clip(r.name))})
}

func (r rule) class(ifRestricts Class) Class {
	if r.restricts {
		return ifRestricts
	}
	return Unsure
}
