package shape

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Schema has the few keywords that an action publishes.
type Schema struct {
	Ref                  string     `json:"$ref,omitzero"`
	Type                 string     `json:"type,omitzero"`
	Title                string     `json:"title,omitzero"`
	Description          string     `json:"description,omitzero"`
	Const                *any       `json:"const,omitzero"`
	Minimum              *float64   `json:"minimum,omitzero"`
	Maximum              *float64   `json:"maximum,omitzero"`
	MultipleOf           *float64   `json:"multipleOf,omitzero"`
	MinLength            *int       `json:"minLength,omitzero"`
	MaxLength            *int       `json:"maxLength,omitzero"`
	MinItems             *int       `json:"minItems,omitzero"`
	MaxItems             *int       `json:"maxItems,omitzero"`
	Items                *Schema    `json:"items,omitzero"`
	AnyOf                []*Schema  `json:"anyOf,omitzero"`
	Properties           properties `json:"properties,omitzero"`
	Required             []string   `json:"required,omitzero"`
	AdditionalProperties *bool      `json:"additionalProperties,omitzero"`
}

// Check reports the first mistake in T, naming the type, the field and the cure.
func Check[T any]() error {
	t := reflect.TypeFor[T]()
	err := check(t)
	switch {
	case err == nil:
		return schema.Compile[T]()
	case isRecord(t) && !errors.Is(err, errTooManyNodes) && schema.Compile[T]() == nil:
		return fmt.Errorf("%w (or make it a tool with mcp.ToolFunc, which takes this type as it is)", err)
	}
	return err
}

// Of returns the schema of T, which must compile. Optional keys are left out.
func Of[T any]() *Schema { return reshape(schema.For[T]()) }

func reshape(from *jsonschema.Schema) *Schema {
	s := &Schema{
		Type: from.Type, Title: from.Title, Description: from.Description, Const: from.Const,
		Minimum: from.Minimum, Maximum: from.Maximum, MultipleOf: from.MultipleOf,
		MinLength: from.MinLength, MaxLength: from.MaxLength, MinItems: from.MinItems, MaxItems: from.MaxItems,
	}
	for _, literal := range from.Enum {
		s.Type, s.AnyOf = "", append(s.AnyOf, &Schema{Type: from.Type, Const: &literal})
	}
	for _, alternative := range from.AnyOf {
		s.AnyOf = append(s.AnyOf, reshape(alternative).flatten()...)
	}
	switch from.Type {
	case "array":
		s.Items = reshape(from.Items)
	case "object":
		s.Properties, s.Required, s.AdditionalProperties = properties{}, []string{}, new(false)
		for _, key := range from.Required {
			s.Add(key, reshape(from.Properties[key]))
		}
	}
	return s
}

// flatten returns what s adds to an anyOf. Its members take over its prose.
func (s *Schema) flatten() []*Schema {
	if s.AnyOf == nil {
		return []*Schema{s}
	}
	for _, member := range s.AnyOf {
		member.Title, member.Description = cmp.Or(member.Title, s.Title), cmp.Or(member.Description, s.Description)
	}
	return s.AnyOf
}

// Add gives the object s one more required key.
func (s *Schema) Add(key string, value *Schema) {
	s.Properties, s.Required = append(s.Properties, property{key, value}), append(s.Required, key)
}

// Constant returns the schema of exactly that string.
func Constant(s string) *Schema { return &Schema{Type: "string", Const: new(any(s))} }

// Replace gives a key of the object s another schema.
func (s *Schema) Replace(key string, value *Schema) {
	s.Properties[slices.Index(s.Required, key)].value = value
}

// JSON returns s as a document.
func (s *Schema) JSON() json.RawMessage {
	data, _ := json.Marshal(s) // its numbers are finite
	return data
}

type property struct {
	key   string
	value *Schema
}

// properties is a JSON object that keeps the order of the fields.
type properties []property

func (ps properties) MarshalJSON() ([]byte, error) {
	data := []byte{'{'}
	for i, p := range ps {
		if i > 0 {
			data = append(data, ',')
		}
		key, _ := json.Marshal(p.key) // a string cannot fail
		data = append(append(append(data, key...), ':'), p.value.JSON()...)
	}
	return append(data, '}'), nil
}
