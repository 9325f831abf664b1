package schema

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// A field is one key of a record, or one alternative of a union.
type field struct {
	name               string
	quoted             string // name as a JSON string
	pointer            string // name as a JSON Pointer
	title, description string
	index              []int
	node               *node

	optional     bool
	nullIsAbsent bool
	fallback     reflect.Value // the default, if there is one
}

// of returns the field of the struct v.
func (fd *field) of(v reflect.Value) reflect.Value {
	if len(fd.index) == 1 {
		return v.Field(fd.index[0])
	}
	return v.FieldByIndex(fd.index)
}

// value returns the plan of a value that is present. The pointer of an optional
// field stands for absence, so it takes no null.
func (fd *field) value() *node {
	if fd.optional && fd.node.kind == kindPointer {
		return fd.node.elem
	}
	return fd.node
}

// absent reports whether v, the field's value, stands for a missing key.
func (fd *field) absent(v reflect.Value) bool { return fd.optional && v.IsZero() }

// A layer holds the rules that one struct, the record or one embedded in it,
// has between its fields.
type layer struct {
	index      []int // of the struct in the record
	conditions []*test
	hasRules   bool
}

func (n *node) field(name string) *field {
	if i, ok := n.byName[name]; ok {
		return n.fields[i]
	}
	return nil
}

func (n *node) addField(fd *field) error {
	if n.field(fd.name) != nil {
		return fmt.Errorf("the key %q is declared twice; rename one field", fd.name)
	}
	n.byName[fd.name] = len(n.fields)
	n.fields = append(n.fields, fd)
	return nil
}

func (p planner) record(n *node) error {
	n.kind, n.byName = kindRecord, map[string]int{}
	for sf := range n.typ.Fields() {
		if err := p.member(n, sf); err != nil {
			return fmt.Errorf("%v.%s: %w", n.typ, sf.Name, err)
		}
	}
	own := layer{hasRules: implements[Ruler](n.typ) && declares(n.typ, rulesMethod)}
	if implements[Conditional](n.typ) && declares(n.typ, conditionsMethod) {
		for _, c := range reflect.New(n.typ).Interface().(Conditional).Conditions() {
			t, err := c.compile(n)
			if err != nil {
				return fmt.Errorf("%v.Conditions: %w", n.typ, err)
			}
			own.conditions = append(own.conditions, t)
		}
	}
	if own.hasRules || own.conditions != nil {
		n.layers = append(n.layers, own)
	}
	return nil
}

func (p planner) member(n *node, sf reflect.StructField) error {
	tag := sf.Tag.Get("json")
	name, options, _ := strings.Cut(tag, ",")
	switch {
	case tag == "-":
		return nil
	case sf.Anonymous && name == "" && sf.Type.Kind() == reflect.Pointer:
		return errors.New("an embedded pointer cannot be flattened; embed the struct itself")
	case sf.Anonymous && name == "" && sf.Type.Kind() == reflect.Struct:
		return p.embed(n, sf)
	case !sf.IsExported():
		return errors.New(`an unexported field would be lost; export it, or tag it json:"-"`)
	case options != "" && options != "omitzero":
		return errors.New("the only json option is omitzero")
	}
	plan, err := p.plan(sf.Type)
	if err != nil {
		return err
	}
	fd := &field{name: cmp.Or(name, sf.Name), index: sf.Index, node: plan, optional: options != ""}
	quoted, err := jsonx.AppendQuote(nil, fd.name)
	if err != nil {
		return errors.New("a key must be valid UTF-8")
	}
	fd.quoted, fd.pointer = string(quoted), string(jsonx.Pointer("").AppendToken(fd.name))
	if err := fd.applyTags(sf.Tag); err != nil {
		return err
	}
	return n.addField(fd)
}

// embed flattens the fields and rules of an embedded record into n.
func (p planner) embed(n *node, sf reflect.StructField) error {
	inner, err := p.plan(sf.Type)
	if err != nil {
		return err
	}
	if inner.kind != kindRecord || sf.Tag != "" {
		return errors.New("only a record without tags can be flattened; give the field a name")
	}
	for _, fd := range inner.fields {
		flat := *fd
		flat.index = slices.Concat(sf.Index, fd.index)
		if err := n.addField(&flat); err != nil {
			return err
		}
	}
	for _, l := range inner.layers {
		l.index = slices.Concat(sf.Index, l.index)
		n.layers = append(n.layers, l)
	}
	return nil
}

// fillDefault gives an absent field its default, if it has one.
func (fd *field) fillDefault(v reflect.Value, f *Faults) {
	if !fd.fallback.IsValid() {
		return
	}
	v.Set(fd.fallback)
	if fd.node.kind >= kindText {
		fd.node.normalize(v, 0, f) // for the copy that it makes
	}
}

// checkRecord applies the rules between the fields of v, which are valid.
func (n *node) checkRecord(v reflect.Value, f *Faults) {
	mark := len(f.list)
	if n.minSize > 0 || n.maxSize < unbounded {
		present := 0
		for _, fd := range n.fields {
			if !fd.absent(fd.of(v)) {
				present++
			}
		}
		n.checkSize(present, f)
	}
	for _, l := range n.layers {
		part := v
		if l.index != nil {
			part = v.FieldByIndex(l.index)
		}
		for _, t := range l.conditions {
			if !t.holds(part) {
				t.explain(part, "", f)
			}
		}
		if l.hasRules && len(f.list) == mark {
			as[Ruler](part).Rules(f)
		}
		if len(f.list) > mark {
			return
		}
	}
}

// unknownKeyRule says where key belongs, or else which keys n has.
func (n *node) unknownKeyRule(key string) string {
	if path := n.pathTo(key); path != "" {
		return "is not a key of this object; it belongs inside it, at " + path[1:]
	}
	if len(n.fields) == 0 {
		return "is not allowed; this object has no keys"
	}
	names := make([]string, len(n.fields))
	for i, fd := range n.fields {
		names[i] = fd.name
	}
	return "is not a key of this object; its keys are " + strings.Join(names, ", ")
}

// pathTo finds key in the records nested in n.
func (n *node) pathTo(key string) string {
	if fd := n.field(key); fd != nil {
		return fd.pointer
	}
	for _, fd := range n.fields {
		if inner := fd.value(); inner.kind == kindRecord {
			if path := inner.pathTo(key); path != "" {
				return fd.pointer + path
			}
		}
	}
	return ""
}
