package schema

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const dialect = "https://json-schema.org/draft/2020-12/schema"

func document(t reflect.Type, share bool) *jsonschema.Schema {
	n, err := planOf(t)
	if err != nil {
		panic(err)
	}
	d := documenter{recursive: map[*node]bool{}, uses: map[*node]int{}, names: map[*node]string{}, defs: map[string]*jsonschema.Schema{}}
	d.findCycles(n, map[*node]bool{})
	if share {
		d.count(n)
	}
	s := d.inline(n) // a tool's schema needs its type at the root, even if it is also in $defs
	s.Schema = dialect
	if len(d.defs) > 0 {
		s.Defs = d.defs
	}
	return s
}

// A documenter writes a plan as JSON Schema. Every schema that it returns is
// new, so callers may change them.
type documenter struct {
	recursive map[*node]bool // cannot be written out in place
	uses      map[*node]int
	names     map[*node]string
	defs      map[string]*jsonschema.Schema
}

// count finds how often each node would be written out.
func (d *documenter) count(n *node) {
	if d.uses[n]++; d.uses[n] > 1 && (n.shared || d.recursive[n]) {
		return
	}
	for _, child := range n.children() {
		d.count(child)
	}
}

// schema returns the schema of n, or a reference to it.
func (d *documenter) schema(n *node) *jsonschema.Schema {
	if !d.recursive[n] && (!n.shared || d.uses[n] < 2) {
		return d.inline(n)
	}
	name, ok := d.names[n]
	if !ok {
		name = n.name()
		for i := 2; d.defs[name] != nil; i++ {
			name = n.name() + strconv.Itoa(i)
		}
		d.names[n], d.defs[name] = name, new(jsonschema.Schema)
		*d.defs[name] = *d.inline(n)
	}
	return &jsonschema.Schema{Ref: "#/$defs/" + name}
}

func (d *documenter) inline(n *node) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: n.jsonType(), Description: n.description}
	switch n.kind {
	case kindBool, kindNumber, kindString, kindText:
		n.describeScalar(s)
	case kindList, kindTuple:
		s.Items, s.UniqueItems = d.schema(n.elem), n.unique
		s.MinItems, s.MaxItems = n.sizes()
	case kindMap:
		if !n.elem.takesAnything() {
			s.AdditionalProperties = d.schema(n.elem)
		}
		s.MinProperties, s.MaxProperties = n.sizes()
		if implements[Constrained](n.key.typ) || n.key.format != nil {
			s.PropertyNames = d.inline(n.key)
		}
	case kindRaw, kindAny:
		if n.takesAnything() {
			// Some clients refuse a list of types, or an array with no items.
			s.AnyOf = []*jsonschema.Schema{
				{Type: "object"}, {Type: "array", Items: alwaysTrue()}, {Type: "string"}, {Type: "number"}, {Type: "boolean"}, {Type: "null"},
			}
		}
	case kindPointer, kindOptional:
		s.AnyOf = []*jsonschema.Schema{d.schema(n.elem), {Type: "null"}}
	case kindRecord:
		d.record(n, s)
	case kindUnion:
		for _, alt := range n.fields {
			s.AnyOf = append(s.AnyOf, d.field(alt))
		}
		if n.discriminator != "" {
			s.OneOf, s.AnyOf = s.AnyOf, nil
		}
	}
	return s
}

// alwaysTrue returns a short schema that every value fits. The empty schema is
// marshalled as a bare true, for which some clients refuse all of a host's tools.
func alwaysTrue() *jsonschema.Schema { return &jsonschema.Schema{MinItems: new(0)} }

func (n *node) takesAnything() bool { return n.kind == kindAny || n.kind == kindRaw && !n.objectOnly }

// jsonType returns the one JSON type that n takes, or "" if it takes several.
func (n *node) jsonType() string {
	switch {
	case n.kind == kindBool:
		return "boolean"
	case n.integer:
		return "integer"
	case n.kind == kindNumber:
		return "number"
	case n.kind == kindString || n.kind == kindText:
		return "string"
	case n.kind == kindList || n.kind == kindTuple:
		return "array"
	case n.kind == kindRecord || n.kind == kindMap || n.discriminator != "" || n.objectOnly:
		return "object"
	}
	return ""
}

func (n *node) sizes() (least, most *int) {
	if n.minSize > 0 {
		least = new(n.minSize)
	}
	if n.maxSize < unbounded {
		most = new(n.maxSize)
	}
	return least, most
}

func (n *node) describeScalar(s *jsonschema.Schema) {
	if n.format != nil {
		s.Format = n.format.name
	}
	if n.base64 {
		s.ContentEncoding = "base64"
	}
	if n.enum != nil {
		setLiterals(s, n.enum)
		return
	}
	s.MinLength, s.MaxLength = n.sizes()
	if !math.IsInf(n.minimum, 0) {
		s.Minimum = new(n.minimum)
	}
	if !math.IsInf(n.maximum, 0) {
		s.Maximum = new(n.maximum)
	}
	if !math.IsInf(n.above, 0) {
		s.ExclusiveMinimum = new(n.above)
	}
	if !math.IsInf(n.below, 0) {
		s.ExclusiveMaximum = new(n.below)
	}
	if n.multipleOf != 0 {
		s.MultipleOf = new(n.multipleOf)
	}
	var forbidden []string
	for _, p := range n.patterns {
		switch {
		case !p.wanted:
			forbidden = append(forbidden, p.Expr)
		case s.Pattern == "":
			s.Pattern = p.Expr
		default:
			s.AllOf = append(s.AllOf, &jsonschema.Schema{Pattern: p.Expr})
		}
	}
	if forbidden != nil {
		s.Not = &jsonschema.Schema{Pattern: strings.Join(forbidden, "|")}
	}
}

func setLiterals(s *jsonschema.Schema, literals []any) {
	if len(literals) == 1 {
		s.Const = new(literals[0])
	} else {
		s.Enum = slices.Clone(literals)
	}
}

func (d *documenter) record(n *node, s *jsonschema.Schema) {
	s.Properties = make(map[string]*jsonschema.Schema, len(n.fields))
	s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	s.MinProperties, s.MaxProperties = n.sizes()
	for _, fd := range n.fields {
		s.Properties[fd.name] = d.field(fd)
		s.PropertyOrder = append(s.PropertyOrder, fd.name)
		if !fd.optional {
			s.Required = append(s.Required, fd.name)
		}
	}
	for _, l := range n.layers {
		for _, t := range l.conditions {
			t.describe(s)
		}
	}
}

func (d *documenter) field(fd *field) *jsonschema.Schema {
	s := d.schema(fd.value())
	s.Title, s.Description = fd.title, cmp.Or(fd.description, s.Description)
	s.Deprecated = fd.deprecated
	var e encoder
	if fd.fallback.IsValid() {
		s.Default = e.value(nil, fd.node, fd.fallback)
	}
	for _, v := range fd.examples {
		var example any
		_ = json.Unmarshal(e.value(nil, fd.value(), v), &example) // it was parsed from JSON
		s.Examples = append(s.Examples, example)
	}
	return s
}
