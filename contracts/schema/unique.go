package schema

import (
	"fmt"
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
	key := n.uniqueKey()
	for i := 0; i < v.Len() && !f.full(); i++ {
		if !seen.add(n.identity(v.Index(i), key)) {
			path, rule := n.uniqueRule()
			f.Add("/"+strconv.Itoa(i)+path, CodeUniqueItems, rule)
		}
	}
}

// uniqueKey returns the field in which the records of the list n must differ, if any.
func (n *node) uniqueKey() *field {
	if n.uniqueBy == "" {
		return nil
	}
	return n.elem.field(n.uniqueBy)
}

func (n *node) checkUniqueBy() error {
	switch key := n.uniqueKey(); {
	case key == nil || key.optional:
		return fmt.Errorf("uniqueBy: the items of %v have no required key %q", n.typ, n.uniqueBy)
	case n.fold != nil && key.node.kind != kindString:
		return fmt.Errorf("%v: its Fold needs a UniqueBy that is a string", n.typ)
	}
	return nil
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
	case n.uniqueBy != "":
		return n.uniqueKey().pointer, "must differ from that of every earlier item"
	case n.fold != nil:
		return "", "must differ from every earlier item in more than form, such as letter case"
	}
	return "", "must differ from every earlier item"
}

// identity returns what tells an item of the unique list n from the others.
func (n *node) identity(item reflect.Value, key *field) string {
	plan := n.elem
	if key != nil {
		plan, item = key.node, key.of(item)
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
