package portable

import (
	"regexp"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// maxSchemas bounds the work of one writer, whatever references fan out to. It
// is more than can fit the budget.
const maxSchemas = 2500

// A writer builds the portable form. It works on parts (see
// [tree.Document.Parts]), all of which a value must fit; leaving out any of
// their rules is therefore always looser.
type writer struct {
	doc      *tree.Document
	maxDepth int                  // objects and arrays this deep are left open
	entered  map[*tree.Value]bool // the schemas being written, to cut recursion
	typesOf  map[*tree.Value]tree.Types
	written  []*draft
}

func newWriter(doc *tree.Document, maxDepth int) *writer {
	return &writer{doc: doc, maxDepth: maxDepth, entered: map[*tree.Value]bool{}, typesOf: map[*tree.Value]tree.Types{}}
}

// A place is where a subschema stands.
type place struct {
	depth     int
	explained bool // the prose of an enclosing list or union covers it
}

func (w *writer) root() *tree.Value {
	parts := w.rootParts()
	w.entered[w.doc.Root] = true
	out := outline(tree.Object)
	w.object(out, parts, place{})
	out.Add("properties", tree.NewObject()) // some clients want the key even when it is empty
	w.written = append(w.written, newDraft(out, parts, nil, place{}))
	return out
}

// schema writes one schema that accepts whatever fits all the given ones.
func (w *writer) schema(at place, schemas ...*tree.Value) *tree.Value {
	if len(w.written) > maxSchemas {
		return tree.NewObject()
	}
	parts := w.doc.Parts(schemas...)
	out := tree.NewObject()
	union := w.union(parts)
	d := newDraft(out, parts, union, at)
	w.written = append(w.written, d)
	at.explained = at.explained || d.prose != ""

	types := w.types(parts)
	if slices.ContainsFunc(parts, func(s *tree.Value) bool { return w.entered[s] && nests(s) }) {
		out.Replace(outline(types))
		d.rules = append(d.rules, "Shaped like the value that encloses it.")
		return out
	}
	for _, s := range parts {
		if !w.entered[s] {
			w.entered[s] = true
			defer delete(w.entered, s)
		}
	}

	switch names := types.Names(); {
	case union != nil:
		out.Replace(w.alternatives(parts, union, at))
	case types == tree.AnyType || types == 0:
		w.keywords(out, parts, types, at)
	default:
		var branches []*tree.Value
		for _, name := range names {
			branch := tree.NewObject().Add("type", tree.NewString(name))
			w.keywords(branch, parts, tree.TypeNamed(name), at)
			branches = append(branches, branch)
		}
		out.Replace(anyOf(branches))
	}
	return out.Add("default", ownDefault(parts))
}

// ownDefault returns the default, unless it is that of a record, whose
// properties have their own.
func ownDefault(parts []*tree.Value) *tree.Value {
	if tree.First(parts, "properties") != nil {
		return nil
	}
	return tree.First(parts, "default")
}

// nests reports whether writing s leads to other schemas.
func nests(s *tree.Value) bool {
	return slices.ContainsFunc(s.Members(), func(m tree.Member) bool { return tree.Holds(m.Name) != tree.NoSchemas })
}

// keywords adds what the parts say of values of the given types.
func (w *writer) keywords(out *tree.Value, parts []*tree.Value, types tree.Types, at place) {
	if values, ok := tree.Choices(parts...); ok {
		values = slices.DeleteFunc(slices.Clone(values), func(v *tree.Value) bool { return v.Type()&types == 0 })
		if len(values) > 0 && types != tree.Null {
			out.Add("enum", tree.NewArray(values...))
		}
	}
	keep := func(as string, keywords ...string) {
		for _, keyword := range keywords {
			if v := tree.First(parts, keyword); v.Is(tree.Number) {
				out.Add(as, v)
			}
		}
	}
	if types&tree.Number != 0 {
		keep("minimum", "minimum", "exclusiveMinimum")
		keep("maximum", "maximum", "exclusiveMaximum")
	}
	if types&tree.String != 0 {
		keep("minLength", "minLength")
		keep("maxLength", "maxLength")
		if pattern := tree.First(parts, "pattern"); pattern.Is(tree.String) && worthListing(pattern.Text()) {
			out.Add("pattern", pattern)
		}
	}
	if types&tree.Array != 0 {
		if items := w.items(parts, at); types == tree.Array || len(items.Members()) > 0 {
			out.Add("items", items)
		}
		keep("minItems", "minItems")
		keep("maxItems", "maxItems")
	}
	if types&tree.Object != 0 {
		w.object(out, parts, at)
	}
}

// worthListing reports whether every client compiles the pattern, and it is
// short enough to tell a model more than it costs.
func worthListing(pattern string) bool {
	const maxPattern = 56
	if len(pattern) > maxPattern {
		return false
	}
	_, err := regexp.Compile(pattern)
	return err == nil && clients.ReadPattern(pattern).Unicode
}

// items writes one schema that every item of the array fits.
func (w *writer) items(parts []*tree.Value, at place) *tree.Value {
	if at.depth++; at.depth > w.maxDepth {
		return tree.NewObject()
	}
	for _, s := range parts {
		leading, rest := tree.Tuple(s)
		longest := 0.0
		if n := s.Get("maxItems").Number(); n != nil {
			longest, _ = n.Float64()
		}
		switch {
		case len(leading) > 0 && (rest.IsFalse() || longest > 0 && longest <= float64(len(leading))):
			return w.schema(at, eitherOf(leading))
		case rest != nil:
			return w.schema(at, eitherOf(append(slices.Clone(leading), rest)))
		}
	}
	return tree.NewObject()
}

func (w *writer) object(out *tree.Value, parts []*tree.Value, at place) {
	if at.depth >= w.maxDepth {
		return
	}
	inside := place{depth: at.depth + 1}
	if names := tree.PropertyNames(parts); len(names) > 0 {
		properties := tree.NewObject()
		for _, name := range names {
			properties.Add(name, w.schema(inside, propertySchemas(parts, name)...))
		}
		out.Add("properties", properties)
	}
	out.Add("required", required(parts))
	for _, s := range parts {
		// Without its patternProperties, the keyword would judge more keys.
		extra := s.Get("additionalProperties")
		if s.Get("patternProperties") != nil || extra == nil || extra.IsTrue() {
			continue
		}
		if !extra.IsFalse() {
			extra = w.schema(place{inside.depth, at.explained}, extra)
		}
		out.Add("additionalProperties", extra)
		return
	}
}

func propertySchemas(parts []*tree.Value, name string) []*tree.Value {
	var schemas []*tree.Value
	for _, s := range parts {
		if property := s.Get("properties").Get(name); property != nil {
			schemas = append(schemas, property)
		}
	}
	return schemas
}

// required returns the names that any part requires, or nil if there are none.
func required(parts []*tree.Value) *tree.Value {
	var names []*tree.Value
	for _, s := range parts {
		names = append(names, s.Get("required").Items()...)
	}
	names = slices.DeleteFunc(names, func(name *tree.Value) bool { return !name.Is(tree.String) })
	if len(names) == 0 {
		return nil
	}
	return tree.NewArray(distinct(names)...)
}

// outline writes a schema that names the types and nothing else.
func outline(types tree.Types) *tree.Value {
	if types == tree.AnyType || types == 0 {
		return tree.NewObject()
	}
	var branches []*tree.Value
	for _, name := range types.Names() {
		branch := tree.NewObject().Add("type", tree.NewString(name))
		if name == "array" {
			branch.Add("items", tree.NewObject())
		}
		branches = append(branches, branch)
	}
	return anyOf(branches)
}
