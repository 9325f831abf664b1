// Package portable rewrites a tool's JSON Schemas so that every known MCP
// client accepts them.
//
//	listed, err := portable.Input(canonical)
//
// Some clients drop a tool, or a whole server, over one keyword. The portable
// form keeps to the keywords that all of them take, and is only ever looser:
// it accepts every object that the original does. So list the portable form,
// and go on checking calls against the original.
//
// Schemas are read as JSON Schema 2020-12. Properties keep their order. Local
// references are inlined, and a remote one allows anything.
package portable

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// Input returns the portable form of a tool's input schema, as compact JSON.
//
// A rule that is dropped, or that some client hides from the model, is said in
// the description. The result fits the 5,000 bytes that Codex shows a model: if
// it would not, descriptions are shortened, and after that the most deeply
// nested structure is left open.
//
// It fails if doc is not a schema, or is one that no object fits.
func Input(doc json.RawMessage) (json.RawMessage, error) {
	d, err := parse(doc)
	if err != nil {
		return nil, err
	}
	return fit(d).JSON(), nil
}

// Output returns the portable form of a tool's output schema, as compact JSON:
// its top-level keys with their types and descriptions, and which are required.
//
// It fails if doc is not a schema, or is one that no object fits.
func Output(doc json.RawMessage) (json.RawMessage, error) {
	d, err := parse(doc)
	if err != nil {
		return nil, err
	}
	w := newWriter(d, 1)
	parts := w.rootParts()
	properties := tree.NewObject()
	for _, name := range tree.PropertyNames(parts) {
		property := d.Parts(propertySchemas(parts, name)...)
		out := outline(w.types(property))
		properties.Add(name, out.Add("description", tree.First(property, "description")))
	}
	out := outline(tree.Object).Add("description", tree.First(parts, "description"))
	return out.Add("properties", properties).Add("required", required(parts)).JSON(), nil
}

func parse(doc json.RawMessage) (*tree.Document, error) {
	d, err := tree.ParseDocument(doc)
	if err != nil {
		return nil, fmt.Errorf("portable: %w", err)
	}
	if newWriter(d, 0).types(d.Parts(d.Root))&tree.Object == 0 {
		return nil, errors.New("portable: the root of a tool's schema must allow an object")
	}
	return d, nil
}
