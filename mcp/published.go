package mcp

import (
	"encoding/json"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

type schemaKey struct {
	typ    reflect.Type
	shared bool
}

var publishedSchemas sync.Map // schemaKey to json.RawMessage, which is never changed

// published returns the schema of T as a descriptor has it.
func published[T any](shared bool) json.RawMessage {
	key := schemaKey{reflect.TypeFor[T](), shared}
	if data, ok := publishedSchemas.Load(key); ok {
		return data.(json.RawMessage)
	}
	var doc *jsonschema.Schema
	if shared {
		doc = schema.ForShared[T]()
	} else {
		doc = schema.For[T]()
		constToEnum(doc)
	}
	doc.Schema = "" // 2020-12 is the protocol's default, and naming it has made clients drop tools
	data, err := json.Marshal(doc)
	if err != nil {
		panic(err) // package schema writes only valid documents
	}
	publishedSchemas.Store(key, json.RawMessage(data))
	return data
}

// constToEnum respells the constants among the arguments, since Gemini refuses
// a tool whose input has const.
func constToEnum(s *jsonschema.Schema) {
	if s.Const != nil {
		s.Enum, s.Const = []any{*s.Const}, nil
	}
	for _, property := range s.Properties {
		constToEnum(property)
	}
	for _, def := range s.Defs { // only a recursive type has these
		constToEnum(def)
	}
	if s.Items != nil {
		constToEnum(s.Items)
	}
}
