package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Union marks the struct that embeds it as a choice. Its other fields are
// pointers, one for each alternative, and exactly one of them is set.
//
//	type Shape struct {
//		schema.Union `discriminator:"kind"`
//		Box          *Box
//		Ball         *Ball
//	}
//
// With a discriminator, each alternative is a record that has that key as a
// const of its own; the key may stand anywhere in the JSON. Without one, the
// alternatives are of any type and the first that accepts the value is taken,
// so where two overlap, a value that is written and read again may change sides.
// Such a union may contain itself only where no two of its alternatives would
// read the same inner value.
//
// Package encoding/json knows nothing of unions. To teach it, give the struct a
// MarshalJSON that calls [Marshal] and an UnmarshalJSON that calls
// [UnmarshalUnion].
type Union struct{}

func isUnion(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for sf := range t.Fields() {
		if isMarker(sf) {
			return true
		}
	}
	return false
}

func isMarker(sf reflect.StructField) bool {
	return sf.Anonymous && sf.Type == reflect.TypeFor[Union]()
}

func (p *planner) union(n *node) error {
	marker, _ := n.typ.FieldByName("Union")
	if n.discriminator = marker.Tag.Get("discriminator"); marker.Tag != "" && n.discriminator == "" {
		return fmt.Errorf(`%v: the only tag of Union is discriminator:"key"`, n.typ)
	}
	for sf := range n.typ.Fields() {
		if isMarker(sf) {
			continue
		}
		if err := p.in(n, sf.Name, func() error { return p.alternative(n, sf) }); err != nil {
			return err
		}
	}
	if len(n.fields) == 0 {
		return fmt.Errorf("%v has no alternatives; add a pointer field for each", n.typ)
	}
	if n.discriminator == "" {
		p.later(stageLinks, n.checkBacktracking)
	}
	return nil
}

func (p *planner) alternative(n *node, sf reflect.StructField) error {
	if !sf.IsExported() || sf.Anonymous || sf.Type.Kind() != reflect.Pointer {
		return errors.New("an alternative must be a named, exported pointer field")
	}
	plan, err := p.plan(sf.Type)
	if err != nil {
		return err
	}
	alt := &field{name: sf.Name, index: sf.Index, node: plan, optional: true}
	if err := alt.applyTags(sf.Tag); err != nil {
		return err
	}
	n.fields = append(n.fields, alt)
	if n.discriminator != "" {
		p.later(stageLinks, func() error { return n.addDiscriminator(alt) })
	}
	return nil
}

// addDiscriminator lists the discriminator of alt in the union's own enum.
func (n *node) addDiscriminator(alt *field) error {
	key := alt.value().field(n.discriminator)
	if key == nil || key.optional || len(key.node.enum) != 1 || slices.Contains(n.enum, key.node.enum[0]) {
		return fmt.Errorf("needs a required key %q with a const that no other alternative has", n.discriminator)
	}
	n.enum = append(n.enum, key.node.enum[0])
	return nil
}

// chosen returns the alternative that is set in v, and its pointer.
// Unless there is exactly one, it records a fault and returns nil.
func (n *node) chosen(v reflect.Value, f *Faults) (alt *field, pointer reflect.Value) {
	set := 0
	for _, fd := range n.fields {
		if p := fd.of(v); !p.IsNil() {
			alt, pointer = fd, p
			set++
		}
	}
	if set != 1 {
		f.Add("", CodeAnyOf, "must have exactly one alternative set")
		return nil, reflect.Value{}
	}
	return alt, pointer
}

// UnmarshalUnion decodes data into the alternative of *u that its discriminator
// names. Like json.Unmarshal, which it serves, it checks nothing else and takes
// null to mean no change.
func UnmarshalUnion[U any](data []byte, u *U) error {
	n, err := planOf(reflect.TypeFor[U]())
	if err != nil {
		return err
	}
	if n.discriminator == "" {
		return fmt.Errorf("schema: %v is not a union with a discriminator; use Parse", n.typ)
	}
	if string(data) == "null" {
		return nil
	}
	p := newParser(data)
	defer p.release()
	alt := p.discriminate(n, data)
	if alt == nil {
		p.faults.Check(len(p.faults.list) > 0, "", CodeSyntax, "must be a JSON object")
		return p.faults.Err()
	}
	v := reflect.ValueOf(u).Elem()
	v.SetZero()
	return json.Unmarshal(data, alt.of(v).Addr().Interface())
}
