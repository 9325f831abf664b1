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
	omitEmpty    bool // an empty value is absent too
	deprecated   bool
	defaulted    bool          // it has a default, though that may not be parsed yet
	fallback     reflect.Value // the default
	examples     []reflect.Value
	tag          reflect.StructTag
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

func (p *planner) record(n *node) error {
	n.byName = map[string]int{}
	for sf := range n.typ.Fields() {
		if err := p.in(n, sf.Name, func() error { return p.member(n, sf) }); err != nil {
			return err
		}
	}
	var conditions []Condition
	if implements[Conditional](n.typ) && declares(n.typ, conditionsMethod) {
		conditions = reflect.New(n.typ).Interface().(Conditional).Conditions()
	}
	own := layer{hasRules: implements[Ruler](n.typ) && declares(n.typ, rulesMethod), conditions: make([]*test, len(conditions))}
	if own.hasRules || len(conditions) > 0 {
		n.layers = append(n.layers, own)
	}
	p.later(stageLinks, func() error {
		return p.in(n, "Conditions", func() (err error) {
			for i := 0; i < len(conditions) && err == nil; i++ {
				own.conditions[i], err = conditions[i].compile(n)
			}
			return err
		})
	})
	return nil
}

func (p *planner) member(n *node, sf reflect.StructField) error {
	tag := sf.Tag.Get("json")
	name, rest, _ := strings.Cut(tag, ",")
	options := strings.FieldsFunc(rest, func(r rune) bool { return r == ',' })
	switch {
	case tag == "-":
		return nil
	case sf.Anonymous && name == "" && sf.Type.Kind() == reflect.Pointer:
		return errors.New("an embedded pointer cannot be flattened; embed the struct itself")
	case sf.Anonymous && name == "" && sf.Type.Kind() == reflect.Struct:
		return p.embed(n, sf)
	case !sf.IsExported():
		return errors.New(`an unexported field would be lost; export it, or tag it json:"-"`)
	case slices.ContainsFunc(options, func(o string) bool { return o != "omitzero" && o != "omitempty" }):
		return errors.New("the only json options are omitzero and omitempty")
	case isOptional(sf.Type) && !slices.Contains(options, "omitzero"):
		return errors.New("encoding/json would write an absent Optional as null; add omitzero")
	}
	plan, err := p.plan(sf.Type)
	if err != nil {
		return err
	}
	fd := &field{name: cmp.Or(name, sf.Name), index: sf.Index, node: plan, optional: len(options) > 0, omitEmpty: slices.Contains(options, "omitempty")}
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
func (p *planner) embed(n *node, sf reflect.StructField) error {
	inner, err := p.plan(sf.Type)
	if err != nil {
		return err
	}
	keys, err := tagKeys(sf.Tag)
	if err != nil {
		return err
	}
	if onlyInline := len(keys) == 1 && sf.Tag.Get("json") == ",inline"; inner.kind != kindRecord || len(keys) > 0 && !onlyInline {
		return errors.New("only a record without tags can be flattened; give the field a name")
	}
	if err := p.read(inner); err != nil {
		return err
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
	if path := n.pathTo(key, map[*node]bool{}); path != "" {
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
func (n *node) pathTo(key string, searched map[*node]bool) string {
	searched[n] = true
	if fd := n.field(key); fd != nil {
		return fd.pointer
	}
	for _, fd := range n.fields {
		if inner := fd.value(); inner.kind == kindRecord && !searched[inner] {
			if path := inner.pathTo(key, searched); path != "" {
				return fd.pointer + path
			}
		}
	}
	return ""
}
