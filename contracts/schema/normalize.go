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
		if s, ok := n.textOf(v, f); ok && utf8.ValidString(s) {
			n.setText(v, s, f)
		} else if ok {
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
	case kindAny:
		plan, value := n.held(v, depth, f)
		if plan != nil {
			plan.normalize(value, depth, f)
		}
		v.Set(value)
	case kindOptional:
		if value, state := as[optional](v).parts(); *state == isSet {
			n.elem.normalize(value, depth, f)
		}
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
	if !checkDepth(depth, f) || !n.checkSize(v.Len(), f) && v.Len() > n.maxSize {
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
	if !checkDepth(depth, f) || !n.checkSize(v.Len(), f) {
		return
	}
	normal := reflect.MakeMapWithSize(n.typ, v.Len())
	var textKeys stringSet
	for _, e := range n.entries(v, f) {
		mark := len(f.list)
		n.elem.normalize(e.value, depth+1, f)
		n.setMember(normal, e.name, e.value, &textKeys, f)
		f.prefixKey(mark, e.name)
	}
	v.Set(normal)
}

// setMember checks name and adds it to the map m. Keys of a text type may differ
// in Go and yet be written alike, so textKeys holds how those in m are written.
func (n *node) setMember(m reflect.Value, name string, value reflect.Value, textKeys *stringSet, f *Faults) {
	key, mark, repeated := reflect.New(n.key.typ).Elem(), len(f.list), false
	switch {
	case n.key.kind == kindString:
		key.SetString(name)
		n.key.normalize(key, 0, f)
		repeated = m.MapIndex(key).IsValid()
	case utf8.ValidString(name):
		if n.key.setText(key, name, f); len(f.list) == mark {
			written, _ := n.key.textOf(key, f)
			repeated = !textKeys.add(written)
		}
	default:
		f.Add("", CodeSyntax, ruleUTF8)
	}
	for i := mark; i < len(f.list); i++ {
		f.list[i].Rule = "has a key that " + f.list[i].Rule
	}
	f.Check(!repeated, "", CodeDuplicateKey, ruleOnce)
	m.SetMapIndex(key, value)
}

// An entry is a member of a map, with a shallow copy of its value.
type entry struct {
	name  string
	value reflect.Value
}

// entries returns the members of the map m, sorted by name.
func (n *node) entries(m reflect.Value, f *Faults) []entry {
	entries := make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		if n.key.kind == kindString {
			entries = append(entries, entry{key.String(), copyOf(value)})
		} else if name, ok := n.key.encodeText(copyOf(key)); ok {
			entries = append(entries, entry{name, copyOf(value)})
		} else {
			f.Add("", CodeFormat, "has a key that must be a valid "+n.key.name())
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return entries
}

func (n *node) normalizeRecord(v reflect.Value, depth int, f *Faults) {
	if !checkDepth(depth, f) {
		return
	}
	start := len(f.list)
	for _, fd := range n.fields {
		mark := len(f.list)
		if value := fd.of(v); fd.absent(value) {
			fd.fillDefault(value, depth+1, f)
		} else {
			fd.node.normalize(value, depth+1, f)
		}
		f.prefix(mark, fd.pointer)
	}
	if len(f.list) == start && !f.full() {
		n.checkRecord(v, f)
	}
}
