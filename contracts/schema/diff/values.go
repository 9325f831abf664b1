package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A valueSet is the values of a const or an enum. Thousands of references may
// lead to one long list, so it remembers what was worked out from it.
type valueSet struct {
	meter *tree.Meter
	list  []*tree.Value
	keys  map[string]bool
	typed map[tree.Types]*valueSet
	less  map[*valueSet]*valueSet
}

func newValueSet(meter *tree.Meter, values ...*tree.Value) *valueSet {
	meter.Spend(len(values))
	return &valueSet{meter: meter, list: values}
}

func (s *valueSet) filter(keep func(*tree.Value) bool) *valueSet {
	var kept []*tree.Value
	if s.meter.Spend(len(s.list)) {
		kept = slices.DeleteFunc(slices.Clone(s.list), func(v *tree.Value) bool { return !keep(v) })
	}
	if len(kept) == len(s.list) {
		return s
	}
	return &valueSet{meter: s.meter, list: kept}
}

// of returns the values that have one of the types.
func (s *valueSet) of(types tree.Types) *valueSet {
	if s.typed == nil {
		s.typed = make(map[tree.Types]*valueSet)
	}
	if s.typed[types] == nil {
		s.typed[types] = s.filter(func(v *tree.Value) bool { return v.Type()&types != 0 })
	}
	return s.typed[types]
}

// without returns the values that other lacks.
func (s *valueSet) without(other *valueSet) *valueSet {
	if s.less == nil {
		s.less = make(map[*valueSet]*valueSet)
	}
	if other.keys == nil {
		other.keys = keySet(other.list)
	}
	if s.less[other] == nil {
		s.less[other] = s.filter(func(v *tree.Value) bool { return !other.keys[v.Key()] })
	}
	return s.less[other]
}

// choices returns the values that every const and enum of the parts allows, or
// nil if they have none.
func (r *reader) choices(parts []*tree.Value) (values *valueSet) {
	narrow := func(keyword *tree.Value, allowed ...*tree.Value) {
		if r.sets[keyword] == nil {
			r.sets[keyword] = newValueSet(r.meter, allowed...)
		}
		if values == nil {
			values = r.sets[keyword]
		} else {
			values = values.without(values.without(r.sets[keyword]))
		}
	}
	for _, s := range parts {
		if c := s.Get("const"); c != nil {
			narrow(c, c)
		}
		if enum := s.Get("enum"); enum.Is(tree.Array) {
			narrow(enum, enum.Items()...)
		}
	}
	return values
}

func keySet(values []*tree.Value) map[string]bool {
	keys := make(map[string]bool, len(values))
	for _, v := range values {
		keys[v.Key()] = true
	}
	return keys
}

// differ reports whether two lists hold different values, in whatever order.
func differ(p pair[[]*tree.Value]) bool {
	if slices.EqualFunc(p.before, p.after, func(a, b *tree.Value) bool { return a.Key() == b.Key() }) {
		return false
	}
	return !maps.Equal(keySet(p.before), keySet(p.after))
}

// quote lists values for a message, cut short if they are many or long.
func quote(values []*tree.Value) string {
	const limit = 120
	var text string
	for i, v := range values {
		if i > 0 {
			text += ", "
		}
		excerpt, whole := v.Excerpt(limit)
		if text += excerpt; !whole || len(text) > limit {
			return strings.ToValidUTF8(text[:min(limit, len(text))], "") + tree.Cut
		}
	}
	return text
}

// missing returns the members of a that b lacks, each once.
func missing(a, b []string) []string {
	seen := make(map[string]bool, len(b))
	for _, s := range b {
		seen[s] = true
	}
	var rest []string
	for _, s := range a {
		if !seen[s] {
			seen[s] = true
			rest = append(rest, s)
		}
	}
	return rest
}
