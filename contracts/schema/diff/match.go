package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// kinds are the types whose values are compared apart, since each has keywords
// of its own.
var kinds = [...]tree.Types{tree.Object, tree.Array, tree.String, tree.Number, tree.Boolean, tree.Null}

func (c *comparison) schemas(t task) {
	all := pair[[]*variant]{c.docs.before.variants(t.before), c.docs.after.variants(t.after)}
	var lost, gained tree.Types
	for _, kind := range kinds {
		of := both(all, func(variants []*variant) []*variant { return c.ofKind(variants, kind) })
		switch {
		case len(of.after) == 0:
			lost |= typesOf(of.before)
		case len(of.before) == 0:
			gained |= typesOf(of.after)
		default:
			c.match(t.path, kind, of)
		}
	}
	if lost != 0 {
		c.report(t.path, c.narrower, "no longer allows type "+strings.Join(lost.Names(), ", "))
	}
	if gained != 0 {
		c.report(t.path, c.wider, "now allows type "+strings.Join(gained.Names(), ", "))
	}
}

func typesOf(variants []*variant) (types tree.Types) {
	for _, v := range variants {
		types |= v.types
	}
	return types
}

// ofKind narrows the variants to one kind. A union of constants becomes one
// list, so that it equals the enum that says the same.
func (c *comparison) ofKind(variants []*variant, kind tree.Types) []*variant {
	var narrowed []*variant
	for _, original := range variants {
		if original.types&kind == 0 {
			continue
		}
		v := *original
		v.types &= kind
		if kind == tree.Boolean && v.values == nil {
			v.values = c.booleans
		}
		if v.values != nil {
			v.values = v.values.of(v.types)
		}
		if v.values == nil || len(v.values.list) > 0 {
			narrowed = append(narrowed, &v)
		}
	}
	if len(narrowed) < 2 || slices.ContainsFunc(narrowed, func(v *variant) bool { return v.values == nil || !v.bare() }) {
		return narrowed
	}
	list := &variant{doc: narrowed[0].doc, types: typesOf(narrowed), values: newValueSet(c.meter)}
	for _, v := range narrowed {
		if c.meter.Spend(len(v.values.list)) {
			list.values.list = append(list.values.list, v.values.list...)
		}
		for _, s := range v.parts {
			if words := proseOf(s); len(words.Members()) > 0 {
				list.parts = append(list.parts, words)
			}
		}
	}
	return []*variant{list}
}

// match pairs old variants with new ones and compares each pair. Any pairing
// is sound; a good one reports less.
func (c *comparison) match(path *tree.Path, kind tree.Types, left pair[[]*variant]) {
	allowsAll := both(left, func(variants []*variant) bool {
		return slices.ContainsFunc(variants, func(v *variant) bool { return v.types == kind && v.values == nil && v.bare() })
	})
	if len(left.before) == 1 && len(left.after) == 1 {
		c.keywords(path, kind, pair[*variant]{left.before[0], left.after[0]})
		return
	}
	hosts := slices.Clone(left.after)
	left = c.pairBy(path, kind, left, (*variant).spelling)
	left = c.pairBy(path, kind, left, (*variant).outline)
	if c.Declared && c.side == input {
		left = c.absorb(path, kind, left, hosts)
	}
	left = c.pairBy(path, kind, left, (*variant).tags)
	for _, v := range left.before {
		if !allowsAll.after {
			c.report(path.To(v.path...), c.narrower, "alternative removed")
		} else if kind == tree.Object {
			c.lost(path.To(v.path...), v.parts, nil)
		}
	}
	for _, v := range left.after {
		if !allowsAll.before {
			c.report(path.To(v.path...), c.wider, "alternative added")
		}
	}
}

// pairBy compares the variants that have the same label, and returns the rest.
func (c *comparison) pairBy(path *tree.Path, kind tree.Types, left pair[[]*variant], label func(*variant) string) pair[[]*variant] {
	waiting := make(map[string][]*variant)
	for _, v := range left.after {
		key := label(v)
		waiting[key] = append(waiting[key], v)
	}
	paired := make(map[*variant]bool)
	for _, before := range left.before {
		if key := label(before); len(waiting[key]) > 0 {
			after := waiting[key][0]
			waiting[key] = waiting[key][1:]
			paired[before], paired[after] = true, true
			c.keywords(path, kind, pair[*variant]{before, after})
		}
	}
	return unpaired(left, paired)
}

// absorb pairs each old variant with a new one that safely takes all its values,
// as when a union is merged into one looser schema. It returns the rest.
func (c *comparison) absorb(path *tree.Path, kind tree.Types, left pair[[]*variant], hosts []*variant) pair[[]*variant] {
	const maxTries, maxNesting = 8, 3
	if c.nesting == maxNesting {
		return left
	}
	hosts = slices.Concat(left.after, hosts) // those without a partner are the likeliest
	paired := make(map[*variant]bool)
	for _, before := range left.before {
		for _, after := range hosts[:min(len(hosts), maxTries)] {
			if c.meter.Spent() {
				return left
			}
			trial := c.fork()
			trial.keywords(path, kind, pair[*variant]{before, after})
			if trial.pending = trial.pending[1:]; trial.runWhileSafe() {
				for _, change := range trial.changes {
					c.add(change)
				}
				paired[before], paired[after] = true, true
				break
			}
		}
	}
	return unpaired(left, paired)
}

func unpaired(all pair[[]*variant], paired map[*variant]bool) pair[[]*variant] {
	return both(all, func(variants []*variant) []*variant {
		return slices.DeleteFunc(variants, func(v *variant) bool { return paired[v] })
	})
}

// spelling is the same for variants whose own keywords are written alike.
func (v *variant) spelling() string {
	var words []string
	for _, s := range v.parts {
		for _, m := range s.Members() {
			if role := v.role(s, m); role != inert && role != prose && m.Name != "oneOf" {
				words = append(words, m.Name+m.Value.Key())
			}
		}
	}
	slices.Sort(words)
	return strings.Join(words, ",")
}

// outline is the same for variants with the same tags and property names.
func (v *variant) outline() string {
	return fmt.Sprint(v.tags(), slices.Sorted(slices.Values(tree.PropertyNames(v.parts))))
}

// tags is the same for variants whose constant properties agree.
func (v *variant) tags() string {
	var tags []string
	for _, name := range tree.PropertyNames(v.parts) {
		if !v.doc.meter.Spend(len(v.parts)) {
			break
		}
		if values := v.doc.choices(v.doc.parts(propertySchemas(v.parts, name)...)); values != nil && len(values.list) == 1 {
			tags = append(tags, name+values.list[0].Key())
		}
	}
	slices.Sort(tags)
	return strings.Join(tags, ",")
}
