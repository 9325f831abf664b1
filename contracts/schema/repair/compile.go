package repair

import (
	"regexp"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// maxUnions bounds the unions that are opened for one schema, however they
// nest or refer to each other. The rest are taken to allow anything.
const maxUnions = 32

type compiler struct {
	doc    *tree.Document
	shapes map[*tree.Value]*shape
}

func compile(doc *tree.Document) *shape {
	c := compiler{doc, make(map[*tree.Value]*shape)}
	return c.shape(doc.Root)
}

func (c *compiler) shape(schema *tree.Value) *shape {
	if s, ok := c.shapes[schema]; ok || schema == nil {
		return s
	}
	s := &shape{texts: make(map[string]bool)}
	c.shapes[schema] = s
	for _, parts := range c.alternatives(schema) {
		types := tree.AllowedTypes(parts...)
		s.types |= types
		if types&tree.String != 0 {
			s.addStrings(parts)
		}
		if types&(tree.Object|tree.Array) != 0 {
			s.forms = append(s.forms, c.form(parts, types))
		}
	}
	return s
}

// alternatives returns lists of parts, such that a valid value fits every part
// of at least one list.
func (c *compiler) alternatives(schema *tree.Value) [][]*tree.Value {
	var all [][]*tree.Value
	opened := 0
	var expand func(outer []*tree.Value, s *tree.Value)
	expand = func(outer []*tree.Value, s *tree.Value) {
		own := c.doc.Parts(s)
		parts := slices.Concat(outer, own)
		i := slices.IndexFunc(own, func(part *tree.Value) bool { return len(tree.Branches(part)) > 0 })
		if i < 0 || opened == maxUnions {
			all = append(all, parts)
			return
		}
		opened++
		for _, branch := range tree.Branches(own[i]) {
			expand(parts, branch)
		}
	}
	expand(nil, schema)
	return all
}

func (s *shape) addStrings(parts []*tree.Value) {
	s.allowsEmpty = s.allowsEmpty || !slices.ContainsFunc(parts, refusesEmpty)
	values, listed := tree.Choices(parts...)
	if !listed || s.texts == nil {
		s.texts = nil
		return
	}
	for _, v := range values {
		s.texts[v.Text()] = true
	}
}

func refusesEmpty(s *tree.Value) bool {
	if n := s.Get("minLength").Number(); n != nil && n.Sign() > 0 {
		return true
	}
	if values, listed := tree.Choices(s); listed {
		return !slices.ContainsFunc(values, func(v *tree.Value) bool { return v.Is(tree.String) && v.Text() == "" })
	}
	switch s.Get("format").Text() {
	case "date-time", "date", "time", "duration", "email", "hostname", "uri", "uuid":
		return true
	}
	matches, err := regexp.MatchString(s.Get("pattern").Text(), "")
	return err == nil && !matches
}

func (c *compiler) form(parts []*tree.Value, types tree.Types) *form {
	f := &form{types: types, fields: make(map[string]field)}
	for _, s := range parts {
		for _, m := range s.Get("properties").Members() {
			if _, known := f.fields[m.Name]; !known {
				f.fields[m.Name] = field{shape: c.shape(m.Value), named: true, optional: !tree.Requires(parts, m.Name)}
			}
		}
		if other := s.Get("additionalProperties"); other != nil && s.Get("patternProperties") == nil {
			f.closed, f.other = other.IsFalse(), c.shape(other)
		}
		if leading, rest := tree.Tuple(s); f.leading == nil && f.rest == nil {
			for _, item := range leading {
				f.leading = append(f.leading, c.shape(item))
			}
			f.rest = c.shape(rest)
		}
	}
	return f
}
