package schema

import (
	"reflect"
	"slices"
	"strconv"
)

// checkUnique finds the repeats in the list v, whose items are valid.
func (n *node) checkUnique(v reflect.Value, f *Faults) {
	if !n.unique || v.Len() < 2 {
		return
	}
	var seen stringSet
	for i := 0; i < v.Len() && !f.full(); i++ {
		if !seen.add(n.identity(v.Index(i))) {
			path, rule := n.uniqueRule()
			f.Add("/"+strconv.Itoa(i)+path, CodeUniqueItems, rule)
		}
	}
}

// A stringSet does without hashing while it is as small as most lists are.
type stringSet struct {
	first [4]string
	size  int
	rest  map[string]bool
}

// add reports whether s was new.
func (set *stringSet) add(s string) bool {
	switch {
	case slices.Contains(set.first[:set.size], s) || set.rest[s]:
		return false
	case set.size < len(set.first):
		set.first[set.size] = s
		set.size++
	case set.rest == nil:
		set.rest = map[string]bool{s: true}
	default:
		set.rest[s] = true
	}
	return true
}

func (n *node) uniqueRule() (path, rule string) {
	switch {
	case n.uniqueBy != nil:
		return n.uniqueBy.pointer, "must differ from that of every earlier item"
	case n.fold != nil:
		return "", "must differ from every earlier item in more than form, such as letter case"
	}
	return "", "must differ from every earlier item"
}

// identity returns what tells an item of the unique list n from the others.
func (n *node) identity(item reflect.Value) string {
	plan := n.elem
	if n.uniqueBy != nil {
		plan, item = n.uniqueBy.node, n.uniqueBy.of(item)
	}
	switch {
	case plan.kind != kindString:
		e := encoder{reveal: true, canonical: true}
		return string(e.value(nil, plan, item))
	case n.fold != nil:
		return n.fold(item.String())
	}
	return item.String()
}
