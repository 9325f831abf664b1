package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// keywords compares what two variants say of one kind of value.
func (c *comparison) keywords(path string, kind tree.Types, v pair[*variant]) {
	if c.budget -= weight(v.before.parts) + weight(v.after.parts); c.budget <= 0 {
		return
	}
	c.annotations(path, v)
	path += v.after.path
	if kind != tree.Null {
		c.values(path, v)
	}
	switch kind {
	case tree.Object:
		c.bounds(path, v, "minProperties", "maxProperties")
		c.required(path, v)
		c.properties(path, v)
	case tree.Array:
		c.bounds(path, v, "minItems", "maxItems")
		c.items(path, v)
	case tree.String:
		c.bounds(path, v, "minLength", "maxLength")
	case tree.Number:
		c.bounds(path, v, "minimum", "maximum")
	}
	c.rules(path, both(v, func(v *variant) []rule { return v.rules(kind) }))
}

func (c *comparison) annotations(path string, v pair[*variant]) {
	// What changed beside a union is reported there, not at each branch.
	report := func(keyword string, class Class, message string) {
		if differ(both(v, func(v *variant) []*tree.Value { return (&variant{parts: v.parts[:v.shared]}).all(keyword) })) {
			c.report(path, class, message)
		} else {
			c.report(path+v.after.path, class, message)
		}
	}
	for _, keyword := range proseKeywords {
		if differ(both(v, func(v *variant) []*tree.Value { return v.all(keyword) })) {
			report(keyword, Prose, keyword+" changed")
		}
	}
	defaults := both(v, func(v *variant) []*tree.Value { return v.all("default") })
	switch {
	case !differ(defaults):
	case defaults.before == nil:
		report("default", Unsure, "default "+quote(defaults.after)+" added; it may not be what absence meant before")
	case defaults.after == nil:
		report("default", Breaking, "default "+quote(defaults.before)+" removed")
	default:
		report("default", Breaking, "default changed from "+quote(defaults.before)+" to "+quote(defaults.after))
	}
}

func differ(p pair[[]*tree.Value]) bool {
	return len(without(p.before, p.after))+len(without(p.after, p.before)) > 0
}

// quote lists values for a message, cut short if they are many or long.
func quote(values []*tree.Value) string {
	const limit = 120
	var texts []string
	for _, v := range values {
		texts = append(texts, string(v.JSON()))
	}
	text := strings.Join(texts, ", ")
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}

func (c *comparison) values(path string, v pair[*variant]) {
	switch {
	case v.before.listed && v.after.listed:
		if lost := without(v.before.values, v.after.values); len(lost) > 0 {
			c.report(path, c.narrower, "no longer allows "+quote(lost))
		}
		if gained := without(v.after.values, v.before.values); len(gained) > 0 {
			c.report(path, c.wider, "now allows "+quote(gained))
		}
		return
	case v.after.listed:
		c.report(path, c.narrower, "now allows only "+quote(v.after.values))
	case v.before.listed:
		c.report(path, c.wider, "no longer limited to "+quote(v.before.values))
	}
	if v.before.types&^v.after.types != 0 && !v.after.listed {
		c.report(path, c.narrower, "now allows only integers")
	}
	if v.after.types&^v.before.types != 0 && !v.before.listed {
		c.report(path, c.wider, "no longer limited to integers")
	}
}

// A bound is a limit in one direction. The zero bound is none.
type bound struct {
	limit     *tree.Value
	exclusive bool
}

func (b bound) String() string {
	switch {
	case b.limit == nil:
		return "none"
	case b.exclusive:
		return string(b.limit.JSON()) + " (exclusive)"
	}
	return string(b.limit.JSON())
}

// tighter reports whether b refuses something that other allows. The direction
// is 1 for lower bounds and -1 for upper ones.
func (b bound) tighter(other bound, direction int) bool {
	if b.limit == nil || other.limit == nil {
		return b.limit != nil
	}
	order := b.limit.Number().Cmp(other.limit.Number()) * direction
	return order > 0 || order == 0 && b.exclusive && !other.exclusive
}

func (v *variant) bound(keyword string, direction int) bound {
	var tightest bound
	consider := func(keyword string, exclusive bool) {
		for _, limit := range v.all(keyword) {
			if b := (bound{limit, exclusive}); limit.Number() != nil && b.tighter(tightest, direction) {
				tightest = b
			}
		}
	}
	consider(keyword, false)
	switch keyword {
	case "minimum":
		consider("exclusiveMinimum", true)
	case "maximum":
		consider("exclusiveMaximum", true)
	case "minLength", "minItems", "minProperties":
		if tightest.limit != nil && tightest.limit.Number().Sign() <= 0 {
			return bound{} // no count is below zero
		}
	}
	return tightest
}

func (c *comparison) bounds(path string, v pair[*variant], lower, upper string) {
	compare := func(keyword string, direction int) {
		b := both(v, func(v *variant) bound { return v.bound(keyword, direction) })
		class := c.narrower
		if b.before.tighter(b.after, direction) {
			class = c.wider
		} else if !b.after.tighter(b.before, direction) {
			return
		}
		c.report(path, class, fmt.Sprintf("%s changed from %v to %v", keyword, b.before, b.after))
	}
	compare(lower, 1)
	compare(upper, -1)
}

func (c *comparison) required(path string, v pair[*variant]) {
	names := both(v, func(v *variant) []string { return requiredNames(v.parts) })
	for _, name := range missing(names.after, names.before) {
		c.report(tree.Pointer(path+"/properties", name), c.narrower, "now required")
	}
	for _, name := range missing(names.before, names.after) {
		c.report(tree.Pointer(path+"/properties", name), c.wider, "no longer required")
	}
	needs := both(v, func(v *variant) (needs []string) {
		for _, dependencies := range v.all("dependentRequired") {
			for _, m := range dependencies.Members() {
				for _, name := range m.Value.Items() {
					needs = append(needs, fmt.Sprintf("%q with %q", name.Text(), m.Name))
				}
			}
		}
		return needs
	})
	for _, need := range missing(needs.after, needs.before) {
		c.report(path, c.narrower, "now requires "+need)
	}
	for _, need := range missing(needs.before, needs.after) {
		c.report(path, c.wider, "no longer requires "+need)
	}
}

func (c *comparison) properties(path string, v pair[*variant]) {
	names := both(v, func(v *variant) []string { return tree.PropertyNames(v.parts) })
	added, removed := missing(names.after, names.before), missing(names.before, names.after)
	schemasOf := func(name string) (string, pair[[]*tree.Value]) {
		c.budget -= len(v.before.parts) + len(v.after.parts)
		return tree.Pointer(path+"/properties", name), both(v, func(v *variant) []*tree.Value { return propertySchemas(v.parts, name) })
	}
	for _, name := range missing(names.after, added) {
		c.enqueue(schemasOf(name))
	}
	for _, name := range added {
		switch at, schemas := schemasOf(name); {
		case forbids(schemas.before) && !forbids(schemas.after):
			c.report(at, c.wider, "property added")
		case len(schemas.before) == 0 && !v.after.allowsAnything(schemas.after):
			c.report(at, c.narrower, "property added where any value was allowed")
		case len(schemas.before) == 0:
			c.report(at, Additive, "property added")
		default:
			c.enqueue(at, schemas)
		}
	}
	for _, name := range removed {
		// An output that drops a property promises less, even an optional one.
		switch at, schemas := schemasOf(name); {
		case forbids(schemas.after) && !forbids(schemas.before):
			c.report(at, Breaking, "property removed")
		case len(schemas.after) == 0:
			c.report(at, c.wider, "property removed, so any value is allowed")
		default:
			c.enqueue(at, schemas)
		}
	}
	c.rest(path+"/additionalProperties", "other keys", both(v, func(v *variant) []*tree.Value { return otherSchemas(v.parts...) }))
	if keys := both(v, func(v *variant) []*tree.Value { return v.all("propertyNames") }); keys.before != nil || keys.after != nil {
		text := tree.NewObject().Add("type", tree.NewString("string"))
		c.enqueue(path+"/propertyNames", both(keys, func(schemas []*tree.Value) []*tree.Value { return append(schemas, text) }))
	}
}

func (c *comparison) items(path string, v pair[*variant]) {
	length := 0
	for _, s := range slices.Concat(v.before.parts, v.after.parts) {
		leading, _ := tree.Tuple(s)
		length = max(length, len(leading))
	}
	at := func(index int) pair[[]*tree.Value] {
		return both(v, func(v *variant) (schemas []*tree.Value) {
			for _, s := range v.parts {
				if leading, rest := tree.Tuple(s); index < len(leading) {
					schemas = append(schemas, leading[index])
				} else if rest != nil {
					schemas = append(schemas, rest)
				}
			}
			return schemas
		})
	}
	for i := range length {
		c.enqueue(path+"/prefixItems/"+strconv.Itoa(i), at(i))
	}
	if !v.before.endsBy(length) && !v.after.endsBy(length) { // else maxItems tells the difference
		c.rest(path+"/items", "further items", at(length))
	}
}

// endsBy reports whether maxItems allows no more items than length.
func (v *variant) endsBy(length int) bool {
	limit := v.bound("maxItems", -1).limit.Number()
	if limit == nil {
		return false
	}
	n, _ := limit.Int64()
	return n <= int64(length)
}

// rest compares the schemas for the keys or items that have none of their own.
func (c *comparison) rest(path, what string, schemas pair[[]*tree.Value]) {
	switch closed := both(schemas, forbids); {
	case closed.before == closed.after:
		c.enqueue(path, schemas)
	case closed.after:
		c.report(path, c.narrower, "no longer allows "+what)
	default:
		c.report(path, c.wider, "now allows "+what)
	}
}

func forbids(schemas []*tree.Value) bool { return slices.ContainsFunc(schemas, (*tree.Value).IsFalse) }

func (v *variant) allowsAnything(schemas []*tree.Value) bool {
	inner := variant{doc: v.doc, parts: v.doc.Parts(schemas...)}
	_, listed := choices(inner.parts)
	return !listed && tree.AllowedTypes(inner.parts...) == tree.AnyType && inner.bare()
}

func requiredNames(parts []*tree.Value) (names []string) {
	for _, s := range parts {
		for _, name := range s.Get("required").Items() {
			names = append(names, name.Text())
		}
	}
	return names
}

// propertySchemas returns the schemas that the value of a key must fit.
func propertySchemas(parts []*tree.Value, name string) (schemas []*tree.Value) {
	for _, s := range parts {
		if own := s.Get("properties").Get(name); own != nil {
			schemas = append(schemas, own)
		} else {
			schemas = append(schemas, otherSchemas(s)...)
		}
	}
	return schemas
}

// otherSchemas returns the schemas for keys that no part names. Beside
// patternProperties, additionalProperties is part of that rule instead.
func otherSchemas(parts ...*tree.Value) (schemas []*tree.Value) {
	for _, s := range parts {
		if other := s.Get("additionalProperties"); other != nil && !other.IsTrue() && s.Get("patternProperties") == nil {
			schemas = append(schemas, other)
		}
	}
	return schemas
}
