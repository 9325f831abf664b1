package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// kinds are the types whose values are compared apart, since each has keywords
// of its own.
var kinds = [...]tree.Types{tree.Object, tree.Array, tree.String, tree.Number, tree.Boolean, tree.Null}

func (c *comparison) schemas(t task) {
	all := pair[[]*variant]{c.variants(c.docs.before, t.before), c.variants(c.docs.after, t.after)}
	var lost, gained tree.Types
	for _, kind := range kinds {
		of := both(all, func(variants []*variant) []*variant { return ofKind(variants, kind) })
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
func ofKind(variants []*variant, kind tree.Types) []*variant {
	var narrowed []*variant
	for _, original := range variants {
		v := *original
		if v.types &= kind; v.types == 0 {
			continue
		}
		if kind == tree.Boolean && !v.listed {
			v.values, v.listed = []*tree.Value{tree.NewBool(true), tree.NewBool(false)}, true
		}
		v.values = slices.DeleteFunc(slices.Clone(v.values), func(value *tree.Value) bool { return value.Type()&v.types == 0 })
		if !v.listed || len(v.values) > 0 {
			narrowed = append(narrowed, &v)
		}
	}
	if len(narrowed) < 2 || slices.ContainsFunc(narrowed, func(v *variant) bool { return !v.listed || !v.bare() }) {
		return narrowed
	}
	list := &variant{doc: narrowed[0].doc, types: typesOf(narrowed), listed: true}
	for _, v := range narrowed {
		list.values = append(list.values, v.values...)
		for _, s := range v.parts {
			list.parts = append(list.parts, proseOf(s))
		}
	}
	return []*variant{list}
}

// match pairs old variants with new ones and compares each pair. Any pairing
// is sound; a good one reports less.
func (c *comparison) match(path string, kind tree.Types, left pair[[]*variant]) {
	allowsAll := both(left, func(variants []*variant) bool {
		return slices.ContainsFunc(variants, func(v *variant) bool { return v.types == kind && !v.listed && v.bare() })
	})
	if len(left.before) == 1 && len(left.after) == 1 {
		c.keywords(path, kind, pair[*variant]{left.before[0], left.after[0]})
		return
	}
	for _, label := range []func(*variant) string{(*variant).spelling, (*variant).outline, (*variant).tags} {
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
		left = both(left, func(variants []*variant) []*variant {
			return slices.DeleteFunc(variants, func(v *variant) bool { return paired[v] })
		})
	}
	for _, v := range left.before {
		if !allowsAll.after {
			c.report(path+v.path, c.narrower, "alternative removed")
		}
	}
	for _, v := range left.after {
		if !allowsAll.before {
			c.report(path+v.path, c.wider, "alternative added")
		}
	}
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
		if values, _ := choices(v.doc.Parts(propertySchemas(v.parts, name)...)); len(values) == 1 {
			tags = append(tags, name+values[0].Key())
		}
	}
	slices.Sort(tags)
	return strings.Join(tags, ",")
}
