package schema

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

const ruleUTF8 = "must be valid UTF-8"

// normalize checks the addressable v and rewrites it in place. It replaces each
// pointer, slice and map with a copy first, so whatever v shared is untouched.
// In JSON, depth arrays and objects would lie around v.
func (n *node) normalize(v reflect.Value, depth int, f *Faults) {
	n.fillConst(v)
	switch n.kind {
	case kindBool:
		checkEnum(n, v.Bool(), f)
	case kindNumber:
		n.setNumber(v, numberOf(v), f)
	case kindString:
		if s := v.String(); !utf8.ValidString(s) {
			f.Add("", CodeSyntax, ruleUTF8)
		} else if normal := n.checkString(s, f); normal != s {
			v.SetString(normal)
		}
	case kindText:
		if s := n.textOf(v, f); utf8.ValidString(s) {
			n.setText(v, s, f)
		} else {
			f.Add("", CodeSyntax, ruleUTF8)
		}
	case kindList, kindTuple:
		n.normalizeList(v, depth, f)
	case kindMap:
		n.normalizeMap(v, depth, f)
	case kindPointer:
		if !v.IsNil() {
			v.Set(copyOf(v.Elem()).Addr())
			n.elem.normalize(v.Elem(), depth, f)
		}
	case kindRecord:
		n.normalizeRecord(v, depth, f)
	case kindUnion:
		if alt, pointer := n.chosen(v, f); alt != nil {
			alt.node.normalize(pointer, depth, f)
		}
	case kindRaw:
		f.Include("", parse(n, v, v.Bytes(), depth))
	}
}

// copyOf returns an addressable, shallow copy of v.
func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func (n *node) normalizeList(v reflect.Value, depth int, f *Faults) {
	start := len(f.list)
	if !n.checkSize(v.Len(), f) && v.Len() > n.maxSize {
		return
	}
	if n.kind == kindList {
		items := reflect.MakeSlice(n.typ, v.Len(), v.Len())
		reflect.Copy(items, v)
		v.Set(items)
	}
	for i := 0; i < v.Len() && !f.full(); i++ {
		mark := len(f.list)
		n.elem.normalize(v.Index(i), depth+1, f)
		f.prefixIndex(mark, i)
	}
	if len(f.list) == start {
		n.checkUnique(v, f)
	}
}

func (n *node) normalizeMap(v reflect.Value, depth int, f *Faults) {
	if !n.checkSize(v.Len(), f) {
		return
	}
	members := reflect.MakeMapWithSize(n.typ, v.Len())
	for _, key := range sortedKeys(v) {
		mark := len(f.list)
		value := copyOf(v.MapIndex(key))
		n.elem.normalize(value, depth+1, f)
		n.setMember(members, key.String(), value, f)
		f.prefixKey(mark, key.String())
	}
	v.Set(members)
}

// setMember checks name and adds it to the map m.
func (n *node) setMember(m reflect.Value, name string, value reflect.Value, f *Faults) {
	key := reflect.New(n.key.typ).Elem()
	key.SetString(name)
	mark := len(f.list)
	n.key.normalize(key, 0, f)
	for i := mark; i < len(f.list); i++ {
		f.list[i].Rule = "has a key that " + f.list[i].Rule
	}
	f.Check(!m.MapIndex(key).IsValid(), "", CodeDuplicateKey, ruleOnce)
	m.SetMapIndex(key, value)
}

func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return keys
}

func (n *node) normalizeRecord(v reflect.Value, depth int, f *Faults) {
	start := len(f.list)
	for _, fd := range n.fields {
		mark := len(f.list)
		if value := fd.of(v); fd.absent(value) {
			fd.fillDefault(value, f)
		} else {
			fd.node.normalize(value, depth+1, f)
		}
		f.prefix(mark, fd.pointer)
	}
	if len(f.list) == start && !f.full() {
		n.checkRecord(v, f)
	}
}
