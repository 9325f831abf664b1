package portable

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
	"github.com/assetmcp/assetmcp/internal/tree"
)

// What one writer writes, whatever references fan out to. Both are far more than
// can fit the budget.
const (
	maxSchemas = 2500
	maxText    = 50 * clients.CodexBudget // descriptions, enums and defaults
)

// A writer builds the portable form. It works on parts (see
// [tree.Document.Parts]), all of which a value must fit; leaving out any of
// their rules is therefore always looser.
type writer struct {
	source
	meter    *tree.Meter
	maxDepth int                  // objects and arrays this deep are left open
	textRoom int                  // what is left of maxText
	entered  map[*tree.Value]bool // the schemas being written, to cut recursion
	typesOf  map[*tree.Value]tree.Types
	sizes    map[*tree.Value]int
	written  []*draft
	unread   []*tree.Path // the schemas that were left open because a bound was reached
}

func newWriter(s source, maxDepth int) *writer {
	return &writer{
		source: s, meter: tree.NewMeter(s.size), maxDepth: maxDepth, textRoom: maxText,
		entered: map[*tree.Value]bool{}, typesOf: map[*tree.Value]tree.Types{}, sizes: map[*tree.Value]int{},
	}
}

func (w *writer) parts(schemas ...*tree.Value) []*tree.Value { return w.meter.Parts(w.doc, schemas...) }

func (w *writer) overflowed() bool { return len(w.written) > maxSchemas || w.meter.Spent() }

// affords reports whether there is room to copy v, and takes that room.
func (w *writer) affords(v *tree.Value) bool {
	size, known := w.sizes[v]
	if !known {
		text, _ := v.Excerpt(clients.CodexBudget + 1)
		size, w.sizes[v] = len(text), len(text)
	}
	return v != nil && size <= clients.CodexBudget-utf8.UTFMax && w.takeRoom(size)
}

func (w *writer) takeRoom(size int) bool {
	if size > w.textRoom {
		return false
	}
	w.textRoom -= size
	return true
}

// A place is where a subschema stands.
type place struct {
	path      *tree.Path
	depth     int
	explained bool // the prose of an enclosing list or union covers it
}

func (at place) under(keys ...string) place {
	at.path = at.path.To(keys...)
	return at
}

func (w *writer) root() *tree.Value {
	parts := w.rootParts()
	w.entered[w.doc.Root] = true
	out := outline(tree.Object)
	w.written = append(w.written, w.newDraft(out, parts, nil, place{}))
	w.object(out, parts, place{})
	return out.Add("properties", tree.NewObject()) // some clients want the key even when it is empty
}

// schema writes one schema that accepts whatever fits all the given ones.
func (w *writer) schema(at place, schemas ...*tree.Value) *tree.Value {
	out := tree.NewObject()
	parts := w.parts(schemas...)
	if w.overflowed() {
		w.unread = append(w.unread, at.path)
		return out
	}
	union, types := w.union(parts), w.types(parts)
	d := w.newDraft(out, parts, union, at)
	w.written = append(w.written, d)
	at.explained = at.explained || d.prose != ""

	if slices.ContainsFunc(parts, func(s *tree.Value) bool { return w.entered[s] && nests(s) }) {
		out.Replace(outline(types))
		d.say("Shaped like the value that encloses it")
		return out
	}
	for _, s := range parts {
		if !w.entered[s] {
			w.entered[s] = true
			defer delete(w.entered, s)
		}
	}
	if union != nil {
		if folded := w.fold(union, types, d); folded != nil {
			parts, union = append(parts, folded), nil
		}
	}
	w.sayChoices(d, parts, types)

	switch names := types.Names(); {
	case union != nil:
		out.Replace(w.alternatives(union, at))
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
	if v := ownDefault(parts); w.affords(v) {
		out.Add("default", v)
	}
	return out
}

// ownDefault returns the default, unless it is that of a record, whose
// properties have their own, or null, which invites a model to send "null".
func ownDefault(parts []*tree.Value) *tree.Value {
	v := tree.First(parts, "default")
	if tree.First(parts, "properties") != nil || v.Is(tree.Null) {
		return nil
	}
	return v
}

// choices returns the parts' values of the given types as a list, or nil if
// they list none or there is no room.
func (w *writer) choices(parts []*tree.Value, types tree.Types) *tree.Value {
	for _, s := range parts {
		if values, listed := tree.Choices(s); listed && w.affords(cmp.Or(s.Get("const"), s.Get("enum"))) {
			return tree.NewArray(slices.DeleteFunc(slices.Clone(values), func(v *tree.Value) bool { return v.Type()&types == 0 })...)
		}
	}
	return nil
}

// nests reports whether writing s leads to other schemas.
func nests(s *tree.Value) bool {
	return slices.ContainsFunc(s.Members(), func(m tree.Member) bool { return tree.Holds(m.Name) != tree.NoSchemas })
}

// keywords adds what the parts say of values of the given types.
func (w *writer) keywords(out *tree.Value, parts []*tree.Value, types tree.Types, at place) {
	if types == tree.String {
		if enum := w.choices(parts, types); len(enum.Items()) > 0 && !clients.ListsEmptyText(enum) {
			out.Add("enum", enum)
		}
	}
	keep := func(as string, keywords ...string) {
		for _, keyword := range keywords {
			if v := tree.First(parts, keyword); v.Is(tree.Number) {
				out.Add(as, v)
			}
		}
	}
	keepCounts := func(keywords ...string) {
		for _, keyword := range keywords {
			if v := tree.First(parts, keyword); v.Type() == tree.Integer && v.Number().Sign() >= 0 {
				out.Add(keyword, v)
			}
		}
	}
	if types&tree.Number != 0 {
		keep("minimum", "minimum", "exclusiveMinimum")
		keep("maximum", "maximum", "exclusiveMaximum")
	}
	if types&tree.String != 0 {
		keepCounts("minLength", "maxLength")
		if pattern := tree.First(parts, "pattern"); pattern.Is(tree.String) && worthListing(pattern.Text()) {
			out.Add("pattern", pattern)
		}
	}
	if types&tree.Array != 0 {
		if items := w.items(parts, at); types == tree.Array || len(items.Members()) > 0 {
			out.Add("items", items)
		}
		keepCounts("minItems", "maxItems")
	}
	if types&tree.Object != 0 {
		w.object(out, parts, at)
	}
}

// maxPattern is the length up to which a pattern tells a model more than it costs.
const maxPattern = 56

// worthListing reports whether a pattern is short, and every client takes it.
func worthListing(pattern string) bool {
	if len(pattern) > maxPattern {
		return false
	}
	_, err := syntax.Parse(pattern, syntax.Perl) // compiling finds no further fault, and can take megabytes
	p := clients.ReadPattern(pattern)
	return err == nil && p.Unicode && p.Anchored
}

// items writes one schema that every item of the array fits.
func (w *writer) items(parts []*tree.Value, at place) *tree.Value {
	if at.depth++; at.depth > w.maxDepth {
		return tree.NewObject()
	}
	at = at.under("items")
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
	inside := place{path: at.path, depth: at.depth + 1}
	if names := tree.PropertyNames(parts); len(names) > 0 {
		properties := tree.NewObject()
		for _, name := range names {
			properties.Add(name, w.schema(inside.under("properties", name), w.propertySchemas(parts, name)...))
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
			extra = w.schema(place{at.path.To("additionalProperties"), inside.depth, at.explained}, extra)
		}
		out.Add("additionalProperties", extra)
		return
	}
}

func (w *writer) propertySchemas(parts []*tree.Value, name string) []*tree.Value {
	if !w.meter.Spend(len(parts)) {
		return nil
	}
	return propertySchemas(parts, name)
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
	return tree.NewArray(tree.Distinct(names)...)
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
