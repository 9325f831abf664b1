package repair

import (
	"regexp"
	"slices"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// maxUnions bounds the unions that are opened for one schema, however they
// nest or refer to each other. The rest are taken to allow anything.
const maxUnions = 32

type compiler struct {
	doc      *tree.Document
	meter    *tree.Meter
	shapes   map[*tree.Value]*shape
	pending  []*tree.Value // the schemas whose shapes are still empty, outermost first
	choices  map[*tree.Value]map[string]bool
	patterns map[*tree.Value]*regexp.Regexp
	regexps  tree.Patterns
}

// compile returns the shape of the document's root, and whether all of it was
// read. What there is no room to read is taken to allow anything.
func compile(doc *tree.Document, meter *tree.Meter) (root *shape, complete bool) {
	c := compiler{
		doc: doc, meter: meter,
		shapes:   make(map[*tree.Value]*shape),
		choices:  make(map[*tree.Value]map[string]bool),
		patterns: make(map[*tree.Value]*regexp.Regexp),
	}
	root = c.shape(doc.Root)
	for ; len(c.pending) > 0; c.pending = c.pending[1:] {
		c.fill(c.shapes[c.pending[0]], c.pending[0])
	}
	return root, !meter.Spent() && !c.regexps.Spent()
}

// shape returns the shape of a schema, which may be filled in later. Every link
// in a chain of plain references shares the shape of its end.
func (c *compiler) shape(schema *tree.Value) *shape {
	if s, ok := c.shapes[schema]; ok || schema == nil {
		return s
	}
	fresh := new(shape)
	var links []*tree.Value
	for c.shapes[schema] == nil {
		c.shapes[schema], links = fresh, append(links, schema)
		if next := c.forward(schema); next != nil {
			schema = next
		}
	}
	s := c.shapes[schema]
	if s == fresh {
		c.pending = append(c.pending, schema)
	}
	for _, link := range links {
		c.shapes[link] = s
	}
	return s
}

// forward returns the one schema that s only stands for, or nil.
func (c *compiler) forward(s *tree.Value) *tree.Value {
	keywords := slices.DeleteFunc(slices.Clone(s.Members()), func(m tree.Member) bool { return tree.IsAnnotation(m.Name) })
	if len(keywords) != 1 {
		return nil
	}
	if members := s.Get("allOf").Items(); len(members) == 1 {
		return members[0]
	}
	return c.doc.Target(s)
}

func (c *compiler) fill(s *shape, schema *tree.Value) {
	for _, parts := range c.alternatives(schema) {
		types := tree.AllowedTypes(parts...)
		s.types |= types
		if types&tree.String != 0 {
			s.texts = append(s.texts, c.textRule(parts))
		}
		if types&(tree.Object|tree.Array) != 0 {
			s.forms = append(s.forms, c.form(parts, types))
		}
	}
}

// alternatives returns lists of parts, such that a valid value fits every part
// of at least one list.
func (c *compiler) alternatives(schema *tree.Value) [][]*tree.Value {
	var all [][]*tree.Value
	opened := 0
	var expand func(outer []*tree.Value, s *tree.Value)
	expand = func(outer []*tree.Value, s *tree.Value) {
		own := c.meter.Parts(c.doc, s)
		if !c.meter.Read(outer) {
			return
		}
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
	if expand(nil, schema); c.meter.Spent() {
		return [][]*tree.Value{nil}
	}
	return all
}

func (c *compiler) form(parts []*tree.Value, types tree.Types) *form {
	f := &form{types: types, fields: make(map[string]field)}
	required := make(map[string]bool)
	for _, s := range parts {
		for _, name := range s.Get("required").Items() {
			required[name.Text()] = true
		}
	}
	for _, s := range parts {
		for _, m := range s.Get("properties").Members() {
			if _, known := f.fields[m.Name]; !known {
				f.fields[m.Name] = field{shape: c.shape(m.Value), named: true, optional: !required[m.Name]}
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
