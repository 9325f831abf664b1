package diff

import (
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/internal/tree"
)

func (c *comparison) required(path *tree.Path, v pair[*variant]) {
	names := both(v, func(v *variant) []string { return requiredNames(v.parts) })
	for _, name := range missing(names.after, names.before) {
		c.report(path.To("properties", name), c.narrower, "now required")
	}
	for _, name := range missing(names.before, names.after) {
		c.report(path.To("properties", name), c.wider, "no longer required")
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
		c.report(path, c.narrower, "now requires "+tree.Clip(need))
	}
	for _, need := range missing(needs.before, needs.after) {
		c.report(path, c.wider, "no longer requires "+tree.Clip(need))
	}
}

func (c *comparison) properties(path *tree.Path, v pair[*variant]) {
	names := both(v, func(v *variant) []string { return tree.PropertyNames(v.parts) })
	added, removed := missing(names.after, names.before), missing(names.before, names.after)
	each := func(names []string, compare func(task)) {
		for _, name := range names {
			if c.meter.Spend((1 + tree.TextSteps(name)) * (len(v.before.parts) + len(v.after.parts))) {
				schemas := both(v, func(v *variant) []*tree.Value { return propertySchemas(v.parts, name) })
				compare(task{path.To("properties", name), schemas, tree.Requires(v.before.parts, name)})
			}
		}
	}
	each(missing(names.after, added), c.enqueue)
	each(added, c.propertyAdded)
	each(removed, c.propertyRemoved)

	others := both(v, func(v *variant) []*tree.Value { return otherSchemas(v.parts...) })
	// Keys that an object neither names nor invites were never part of its contract.
	unspoken := v.before.all("additionalProperties") == nil && (len(names.before) > 0 || path == nil)
	if c.Declared && c.side == input && unspoken && forbids(others.after) {
		c.report(path.To("additionalProperties"), Additive, "now refuses the keys that were never declared")
	} else {
		c.rest(path.To("additionalProperties"), "other keys", others)
	}
	if keys := both(v, func(v *variant) []*tree.Value { return v.all("propertyNames") }); keys.before != nil || keys.after != nil {
		c.enqueue(task{path: path.To("propertyNames"), pair: both(keys, func(schemas []*tree.Value) []*tree.Value { return append(schemas, c.anyText) })})
	}
}

func (c *comparison) propertyAdded(t task) {
	switch {
	case forbids(t.before) && !forbids(t.after):
		c.report(t.path, c.wider, "property added")
	case c.Declared && c.docs.before.allowsAnything(t.before):
		c.report(t.path, Additive, "property added")
	case len(t.before) == 0 && !c.docs.after.allowsAnything(t.after):
		c.report(t.path, c.narrower, "property added where any value was allowed")
	case len(t.before) == 0:
		c.report(t.path, Additive, "property added")
	default:
		c.enqueue(t)
	}
}

// An output that drops a property promises less, even an optional one.
func (c *comparison) propertyRemoved(t task) {
	switch {
	case (c.Declared || forbids(t.after)) && !forbids(t.before):
		c.report(t.path, Breaking, "property removed")
	case len(t.after) == 0:
		c.report(t.path, c.wider, "property removed, so any value is allowed")
	default:
		c.enqueue(t)
	}
}

// lost reports the properties that were declared only inside the schemas,
// which are gone. The parts are what stands in their place.
func (c *comparison) lost(path *tree.Path, schemas, parts []*tree.Value) {
	if !c.Declared || !c.meter.Read(parts) {
		return
	}
	for _, name := range missing(tree.PropertyNames(c.docs.before.parts(schemas...)), tree.PropertyNames(parts)) {
		c.report(path.To("properties", name), Breaking, "property removed")
	}
}

func forbids(schemas []*tree.Value) bool { return slices.ContainsFunc(schemas, (*tree.Value).IsFalse) }

func (r *reader) allowsAnything(schemas []*tree.Value) bool {
	v := variant{doc: r, parts: r.parts(schemas...)}
	return r.choices(v.parts) == nil && tree.AllowedTypes(v.parts...) == tree.AnyType && v.bare()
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
