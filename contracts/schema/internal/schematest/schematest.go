// Package schematest makes random JSON Schemas and values for property tests,
// and judges them with an independent validator. It draws on so few names and
// numbers that random values often fit.
package schematest

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"
)

// Object is a decoded JSON object.
type Object = map[string]any

// A Source is a repeatable stream of schemas and values.
type Source struct{ *rand.Rand }

// New returns the stream for a seed.
func New(seed uint64) Source { return Source{rand.New(rand.NewPCG(seed, 0))} }

var (
	names   = []string{"a", "b", "c"}
	scalars = []any{nil, true, false, 0.0, 1.0, 2.0, 3.0, 1.5, -1.0, "", "a", "b", "ab", "1", "true"}
	types   = []string{"object", "object", "array", "string", "number", "integer", "boolean", "null"}
)

func pick[T any](s Source, options ...T) T { return options[s.IntN(len(options))] }

func some[T any](s Source, options []T) []any {
	var chosen []any
	for _, i := range s.Perm(len(options))[:1+s.IntN(min(3, len(options)))] {
		chosen = append(chosen, options[i])
	}
	return chosen
}

// Value returns a value nested at most depth deep.
func (s Source) Value(depth int) any {
	switch choice := s.IntN(5); {
	case depth > 0 && choice == 0:
		items := []any{}
		for range s.IntN(4) {
			items = append(items, s.Value(depth-1))
		}
		return items
	case depth > 0 && choice == 1:
		return s.Object(depth)
	}
	return pick(s, scalars...)
}

// Object returns an object nested at most depth deep.
func (s Source) Object(depth int) Object {
	o := Object{}
	for range s.IntN(4) {
		o[pick(s, "a", "a", "b", "b", "c", "other")] = s.Value(depth - 1)
	}
	return o
}

// Schema returns a document with one definition, which may be recursive.
func (s Source) Schema() Object {
	root := s.schema(2, true)
	root["$defs"] = Object{"d": s.schema(2, false)}
	return root
}

// schema uses the definition only if refs is set or a step into the value comes
// first, since a validator would otherwise never return.
func (s Source) schema(depth int, refs bool) Object {
	o := Object{}
	if s.IntN(2) == 0 {
		o["type"] = pick(s, types...)
	}
	for range s.IntN(3) {
		s.addKeyword(o, depth, refs)
	}
	return o
}

func (s Source) addKeyword(o Object, depth int, refs bool) {
	if depth > 0 && s.IntN(3) > 0 {
		s.addApplicator(o, depth-1, refs)
		return
	}
	switch s.IntN(11) {
	case 0:
		o["type"] = some(s, types[1:])
	case 1:
		o["enum"] = some(s, scalars)
	case 2:
		o["const"] = s.Value(1)
	case 3:
		o[pick(s, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")] = pick(s, 0, 1, 1.5, 2)
	case 4:
		o[pick(s, "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")] = s.IntN(3)
	case 5:
		o["pattern"] = pick(s, "^a", "b$", "^.$")
	case 6:
		o["required"] = some(s, names)
	case 7:
		o["dependentRequired"] = Object{pick(s, names...): some(s, names)}
	case 8:
		maps.Copy(o, pick(s, Object{"uniqueItems": true}, Object{"multipleOf": 2}, Object{"description": "Words."}))
	case 9:
		o[pick(s, "additionalProperties", "additionalProperties", "items", "unevaluatedProperties", "unevaluatedItems")] = s.IntN(4) == 0
	case 10:
		if refs {
			o["$ref"] = "#/$defs/d"
		}
	}
}

func (s Source) addApplicator(o Object, depth int, refs bool) {
	list := func(refs bool) (schemas []any) {
		for range 1 + s.IntN(3) {
			schemas = append(schemas, s.schema(depth, refs))
		}
		return schemas
	}
	switch s.IntN(11) {
	case 0, 1, 2:
		properties := Object{}
		for _, name := range some(s, names) {
			properties[name.(string)] = s.schema(depth, true)
		}
		o["properties"] = properties
	case 3:
		o[pick(s, "items", "items", "additionalProperties", "contains", "propertyNames")] = s.schema(depth, true)
	case 4:
		o["prefixItems"] = list(true)
	case 5, 6:
		o[pick(s, "anyOf", "oneOf", "allOf")] = list(refs)
	case 7:
		o["not"] = s.schema(depth, refs)
	case 8:
		o["if"], o[pick(s, "then", "else")] = s.schema(depth, refs), s.schema(depth, refs)
	case 9:
		o["patternProperties"] = Object{pick(s, "^a", "^[bo]"): s.schema(depth, true)}
	case 10:
		var branches []any
		for _, tag := range []string{"a", "b"} {
			branches = append(branches, Object{
				"type": "object", "required": []any{"a"}, "additionalProperties": s.IntN(2) == 0,
				"properties": Object{"a": Object{"const": tag}, pick(s, "b", "c"): s.schema(depth, true)},
			})
		}
		o["oneOf"] = branches
	}
}

// Mutate returns a copy of the document with one keyword added, changed or removed.
func (s Source) Mutate(t testing.TB, doc Object) Object {
	var mutant Object
	require.NoError(t, json.Unmarshal(JSON(t, doc), &mutant))
	target := pick(s, subschemas(mutant)...)
	keywords := slices.DeleteFunc(slices.Sorted(maps.Keys(target)), func(k string) bool { return k == "$defs" })
	if len(keywords) == 0 || s.IntN(2) == 0 {
		s.addKeyword(target, 1, false)
		return mutant
	}
	keyword := pick(s, keywords...)
	switch v := target[keyword].(type) {
	case float64:
		target[keyword] = v + 1
	case []any:
		if len(v) > 1 {
			i := s.IntN(len(v))
			target[keyword] = slices.Delete(v, i, i+1)
		} else {
			delete(target, keyword)
		}
	default:
		if properties, ok := v.(Object); ok && keyword == "properties" {
			delete(properties, pick(s, names...))
		} else {
			delete(target, keyword)
		}
	}
	return mutant
}

func subschemas(v any) (all []Object) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			all = append(all, subschemas(item)...)
		}
	case Object:
		all = append(all, v)
		for _, keyword := range slices.Sorted(maps.Keys(v)) {
			switch keyword {
			case "const", "enum", "dependentRequired":
			case "properties", "patternProperties", "$defs":
				named := v[keyword].(Object)
				for _, name := range slices.Sorted(maps.Keys(named)) {
					all = append(all, subschemas(named[name])...)
				}
			default:
				all = append(all, subschemas(v[keyword])...)
			}
		}
	}
	return all
}

// JSON encodes v.
func JSON(t testing.TB, v any) json.RawMessage {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return data
}

// Judge returns a function that reports whether a decoded value fits the schema.
func Judge(t testing.TB, doc json.RawMessage) func(v any) bool {
	var s jsonschema.Schema
	require.NoError(t, json.Unmarshal(doc, &s), "%s", doc)
	resolved, err := s.Resolve(nil)
	require.NoError(t, err, "%s", doc)
	return func(v any) bool { return resolved.Validate(v) == nil }
}

// FanOut returns a small document that would be huge with its references
// inlined. Each of its levels is the template, with NEXT for a reference to the
// level below; the last is leaf.
func FanOut(levels int, template, leaf string) json.RawMessage {
	var defs strings.Builder
	for i := range levels {
		next := `{"$ref":"#/$defs/` + strconv.Itoa(i+1) + `"}`
		defs.WriteString(`"` + strconv.Itoa(i) + `":` + strings.ReplaceAll(template, "NEXT", next) + ",")
	}
	return json.RawMessage(`{"type":"object","properties":{"x":{"$ref":"#/$defs/0"}},"$defs":{` +
		defs.String() + `"` + strconv.Itoa(levels) + `":` + leaf + `}}`)
}

// FanOutTemplates are the ways for [FanOut] to double at every level.
var FanOutTemplates = map[string]string{
	"properties": `{"type":"object","properties":{"a":NEXT,"b":NEXT}}`,
	"anyOf":      `{"anyOf":[NEXT,NEXT]}`,
	"oneOf":      `{"oneOf":[NEXT,NEXT]}`,
	"allOf":      `{"allOf":[NEXT,NEXT]}`,
	"tuple":      `{"type":"array","prefixItems":[NEXT,{"items":NEXT}],"items":NEXT}`,
	"conditions": `{"if":NEXT,"then":NEXT,"not":NEXT}`,
}
