package diff

import (
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A variant is one way to fit a schema: the schema with one branch chosen from
// each union that was opened. A value fits the schema when it fits a variant.
type variant struct {
	doc    *reader
	path   []string      // of the chosen branch, relative to the schema
	parts  []*tree.Value // as tree.Document.Parts gives them
	shared int           // how many of the parts lie outside every union
	opened []union
	types  tree.Types
	values *valueSet // if not nil, the only values allowed
}

// A union is an anyOf or oneOf keyword.
type union struct {
	branches *tree.Value
	whole    bool // its variants say all that it does, as they do not for a oneOf that may overlap
}

// maxUnions bounds the unions opened for one schema. The rest stay rules.
const maxUnions = 32

func (r *reader) variants(schemas []*tree.Value) []*variant {
	var all []*variant
	room := maxUnions
	var expand func(outer variant, schemas ...*tree.Value)
	expand = func(v variant, schemas ...*tree.Value) {
		own := r.parts(schemas...)
		if !r.meter.Read(v.parts) {
			return
		}
		v.parts = slices.Concat(v.parts, own)
		if v.opened == nil {
			v.shared = len(own)
		}
		keyword, branches := v.unionAmong(own)
		if branches == nil || room == 0 {
			v.types = tree.AllowedTypes(v.parts...)
			v.values = r.choices(v.parts)
			all = append(all, &v)
			return
		}
		room--
		v.opened = append(slices.Clip(v.opened), union{branches, keyword == "anyOf" || v.disjoint(branches.Items())})
		base := v.path
		for i, branch := range branches.Items() {
			v.path = slices.Concat(base, []string{keyword, strconv.Itoa(i)})
			expand(v, branch)
		}
	}
	expand(variant{doc: r}, schemas...)
	return all
}

// unionAmong finds a union whose branches are kinds of value. One that only
// restricts a value, such as "a or b is required", is better compared as a rule.
func (v *variant) unionAmong(parts []*tree.Value) (keyword string, branches *tree.Value) {
	hasProperties := tree.First(v.parts, "properties") != nil
	onlyRestricts := func(branch *tree.Value) bool {
		b := v.doc.parts(branch)
		shaped := tree.First(b, "properties") != nil || tree.First(b, "anyOf") != nil || tree.First(b, "oneOf") != nil
		return tree.AllowedTypes(b...) == tree.AnyType && (hasProperties || !shaped)
	}
	for _, s := range parts {
		for _, keyword := range []string{"oneOf", "anyOf"} {
			branches := s.Get(keyword)
			_, opened := v.union(branches)
			if len(branches.Items()) > 0 && !opened && !slices.ContainsFunc(branches.Items(), onlyRestricts) {
				return keyword, branches
			}
		}
	}
	return "", nil
}

func (v *variant) union(branches *tree.Value) (u union, opened bool) {
	for _, u := range v.opened {
		if u.branches == branches {
			return u, true
		}
	}
	return union{}, false
}

// disjoint reports whether it is plain that no value fits two of the branches.
func (v *variant) disjoint(branches []*tree.Value) bool {
	for _, kind := range kinds {
		var rivals [][]*tree.Value
		for _, branch := range branches {
			if !v.doc.meter.Spend(len(v.parts)) {
				return false
			}
			if parts := slices.Concat(v.parts, v.doc.parts(branch)); tree.AllowedTypes(parts...)&kind != 0 {
				rivals = append(rivals, parts)
			}
		}
		if len(rivals) > 1 && !v.doc.distinctChoices(rivals) && (kind != tree.Object || !v.discriminated(rivals)) {
			return false
		}
	}
	return true
}

// discriminated reports whether one required property tells the objects apart.
func (v *variant) discriminated(objects [][]*tree.Value) bool {
	return slices.ContainsFunc(requiredNames(objects[0]), func(name string) bool {
		var tags [][]*tree.Value
		for _, parts := range objects {
			if !v.doc.meter.Spend(len(parts)) || !tree.Requires(parts, name) {
				return false
			}
			tags = append(tags, v.doc.parts(propertySchemas(parts, name)...))
		}
		return v.doc.distinctChoices(tags)
	})
}

func (r *reader) distinctChoices(schemas [][]*tree.Value) bool {
	var all []*tree.Value
	for _, parts := range schemas {
		values := r.choices(parts)
		if values == nil || !r.meter.Spend(len(values.list)) {
			return false
		}
		all = append(all, values.list...)
	}
	return len(keySet(all)) == len(all)
}

// all returns the keyword's value in each part that has it.
func (v *variant) all(keyword string) []*tree.Value {
	var values []*tree.Value
	for _, s := range v.parts {
		if value := s.Get(keyword); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// bare reports whether the variant has no rule but its types and values.
func (v *variant) bare() bool {
	for _, s := range v.parts {
		for _, m := range s.Members() {
			if role := v.role(s, m); role != inert && role != prose && role != identity {
				return false
			}
		}
	}
	return true
}
