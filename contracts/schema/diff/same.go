package diff

import (
	"slices"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// sameRule reports whether two rules are written alike, prose aside, in all
// that their references lead to.
func (c *comparison) sameRule(before, after rule) bool {
	if !c.meter.Spend(1) {
		return true // which ends the search; the task's changes are thrown away
	}
	if before.name != after.name {
		return false
	}
	m := matcher{c, make(map[pair[*tree.Value]]bool)}
	parts := pair[*tree.Value]{before.part, after.part}
	if before.keywords == nil && !m.schemas(parts) || !m.keywords(parts, before.keywords) {
		return false
	}
	for p := range m.assumed {
		c.alike[p] = true
	}
	return true
}

// A matcher takes two schemas to be alike while it checks that they are, which
// ends recursion. What it assumed holds only if the whole match succeeds.
type matcher struct {
	*comparison
	assumed map[pair[*tree.Value]]bool
}

func (m matcher) schemas(s pair[*tree.Value]) bool {
	if !m.meter.Spend(1) {
		return false
	}
	if m.alike[s] || m.assumed[s] {
		return true
	}
	m.assumed[s] = true
	if !s.before.Is(tree.Object) || !s.after.Is(tree.Object) {
		return s.before.Key() == s.after.Key()
	}
	if !m.meter.Read([]*tree.Value{s.before, s.after}) {
		return false
	}
	names := both(s, significant)
	// A bare reference is its target.
	if target := m.docs.before.Target(s.before); target != nil && len(names.before) == 1 && s.after.Get("$ref") == nil {
		return target.Get("$ref") == nil && m.schemas(pair[*tree.Value]{target, s.after})
	}
	if target := m.docs.after.Target(s.after); target != nil && len(names.after) == 1 && s.before.Get("$ref") == nil {
		return target.Get("$ref") == nil && m.schemas(pair[*tree.Value]{s.before, target})
	}
	return len(names.before) == len(names.after) && m.keywords(s, names.before)
}

func significant(s *tree.Value) (keywords []string) {
	for _, m := range s.Members() {
		if m.Name != "$defs" && m.Name != "definitions" && m.Name != "$schema" && !slices.Contains(proseKeywords, m.Name) {
			keywords = append(keywords, m.Name)
		}
	}
	return keywords
}

func (m matcher) keywords(s pair[*tree.Value], keywords []string) bool {
	return !slices.ContainsFunc(keywords, func(keyword string) bool { return !m.keyword(s, keyword) })
}

func (m matcher) keyword(s pair[*tree.Value], keyword string) bool {
	values := both(s, func(s *tree.Value) *tree.Value { return s.Get(keyword) })
	switch {
	case values.before == nil || values.after == nil:
		return values.before == values.after
	case keyword == "$dynamicRef" || keyword == "$recursiveRef":
		return false // where it leads is not known
	case keyword == "$ref":
		targets := pair[*tree.Value]{m.docs.before.Target(s.before), m.docs.after.Target(s.after)}
		if targets.before != nil || targets.after != nil {
			return m.schemas(targets)
		}
		return !m.docs.before.Bundled && !m.docs.after.Bundled && values.before.Key() == values.after.Key()
	case isSet(keyword, values):
		return values.before.Key() == values.after.Key() ||
			m.meter.Spend(len(values.before.Items())+len(values.after.Items())) && !differ(both(values, (*tree.Value).Items))
	case tree.Holds(keyword) == tree.NoSchemas:
		return values.before.Key() == values.after.Key()
	case keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf":
		if branches, ok := m.reordered(values); ok {
			return !slices.ContainsFunc(branches, func(b pair[*tree.Value]) bool { return !m.schemas(b) })
		}
	}
	return m.subschemas(keyword, values)
}

// subschemas reports whether the two values of a keyword hold like schemas in
// the same places.
func (m matcher) subschemas(keyword string, values pair[*tree.Value]) bool {
	before, after := values.before, values.after
	switch {
	case tree.Holds(keyword) == tree.NamedSchemas:
		return len(before.Members()) == len(after.Members()) && !slices.ContainsFunc(before.Members(), func(named tree.Member) bool {
			return !m.schemas(pair[*tree.Value]{named.Value, after.Get(named.Name)})
		})
	case before.Is(tree.Array) && after.Is(tree.Array):
		return slices.EqualFunc(before.Items(), after.Items(), func(a, b *tree.Value) bool { return m.schemas(pair[*tree.Value]{a, b}) })
	}
	return m.schemas(values)
}

// isSet reports whether both values are lists whose order means nothing.
func isSet(keyword string, values pair[*tree.Value]) bool {
	return (keyword == "enum" || keyword == "required" || keyword == "type") && values.before.Is(tree.Array) && values.after.Is(tree.Array)
}

// reordered pairs the branches of two lists that differ in order at most.
// Branches written alike may still refer to definitions that changed.
func (m matcher) reordered(lists pair[*tree.Value]) (branches []pair[*tree.Value], ok bool) {
	unpaired := make(map[string][]*tree.Value)
	for _, after := range lists.after.Items() {
		key := after.Key()
		unpaired[key] = append(unpaired[key], after)
	}
	for _, before := range lists.before.Items() {
		key := before.Key()
		if len(unpaired[key]) == 0 {
			return nil, false
		}
		branches = append(branches, pair[*tree.Value]{before, unpaired[key][0]})
		unpaired[key] = unpaired[key][1:]
	}
	return branches, len(branches) > 0 && len(branches) == len(lists.after.Items())
}
