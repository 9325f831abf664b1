package tree

import (
	"errors"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// A Document is a JSON Schema whose local references are resolved.
type Document struct {
	Root *Value
	// Bundled reports that a subschema has an $id, by which a reference that
	// has no [Document.Target] may yet stay inside the document.
	Bundled bool
	targets map[*Value]*Value
}

// ParseDocument reads a schema. It never fetches anything.
func ParseDocument(data []byte) (*Document, error) {
	const maxDepth = 256
	root, err := Parse(data, maxDepth)
	if err != nil {
		return nil, err
	}
	if !root.Is(Object | Boolean) {
		return nil, errors.New("a schema is an object or a boolean")
	}
	d := &Document{Root: root, targets: make(map[*Value]*Value)}
	d.link(root)
	return d, nil
}

// link resolves the references of one resource: the root, or a subschema that
// starts afresh with an $id of its own.
func (d *Document) link(resource *Value) {
	var referrers []*Value
	anchors := make(map[string]*Value)
	var visit func(v *Value)
	visit = func(v *Value) {
		if id := v.Get("$id").Text(); v != resource && id != "" {
			d.Bundled = true
			if id[0] != '#' {
				d.link(v)
				return
			}
		}
		if v.Get("$ref").Is(String) {
			referrers = append(referrers, v)
		}
		if anchor := v.Get("$anchor").Text(); anchor != "" {
			anchors[anchor] = v
		}
		for _, m := range v.members {
			visit(m.Value)
		}
		for _, item := range v.items {
			visit(item)
		}
	}
	visit(resource)

	for _, v := range referrers {
		base, fragment, _ := strings.Cut(v.Get("$ref").text, "#")
		fragment, err := url.PathUnescape(fragment)
		if err != nil || base != "" && base != resource.Get("$id").Text() {
			continue
		}
		target := anchors[fragment]
		if pointer := jsonx.Pointer(fragment); pointer.IsValid() {
			target = resource.at(pointer)
		}
		if target.Is(Object | Boolean) {
			d.targets[v] = target
		}
	}
}

func (v *Value) at(pointer jsonx.Pointer) *Value {
	for token := range pointer.Tokens() {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(v.Items()) {
			v = v.items[i]
		} else {
			v = v.Get(token)
		}
	}
	return v
}

// Target returns the schema that the $ref of s names, or nil if s has no $ref
// or it leads out of the document or nowhere.
func (d *Document) Target(s *Value) *Value { return d.targets[s] }

// Parts returns the schemas and all that they bring in by $ref and allOf, each
// once. A value fits the schemas when it fits the other keywords of every part.
func (d *Document) Parts(schemas ...*Value) []*Value {
	var parts []*Value
	seen := make(map[*Value]bool)
	for pending := slices.Clone(schemas); len(pending) > 0; pending = pending[1:] {
		if s := pending[0]; s != nil && !seen[s] {
			seen[s] = true
			parts = append(parts, s)
			pending = append(append(pending, d.targets[s]), s.Get("allOf").Items()...)
		}
	}
	return parts
}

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
	return slices.ContainsFunc(schemas, func(s *Value) bool {
		return slices.ContainsFunc(s.Get("required").Items(), func(v *Value) bool { return v.text == name })
	})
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

// Subschemas yields the schemas directly under one keyword, each with its JSON
// Pointer relative to the schema that has the keyword.
func Subschemas(keyword Member) iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		base := "/" + keyword.Name
		switch holding := Holds(keyword.Name); {
		case holding == NamedSchemas:
			for _, m := range keyword.Value.members {
				if !yield(Pointer(base, m.Name), m.Value) {
					return
				}
			}
		case holding == Schemas && keyword.Value.Is(Array):
			for i, item := range keyword.Value.items {
				if !yield(base+"/"+strconv.Itoa(i), item) {
					return
				}
			}
		case holding == Schemas:
			yield(base, keyword.Value)
		}
	}
}

// Walk calls visit for a schema and every schema written inside it, with its
// JSON Pointer. It follows no reference.
func Walk(root *Value, visit func(path string, s *Value)) { walk("", root, visit) }

func walk(path string, s *Value, visit func(string, *Value)) {
	visit(path, s)
	for _, keyword := range s.Members() {
		for step, sub := range Subschemas(keyword) {
			walk(path+step, sub, visit)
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
