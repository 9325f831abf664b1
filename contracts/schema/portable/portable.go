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
// references are inlined, and a remote one allows anything. The one lint
// finding that no rewrite can cure is a parameter's name.
package portable

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/internal/tree"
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
	s, err := parse(doc)
	if err != nil {
		return nil, err
	}
	out, _ := fit(s)
	return out.JSON(), nil
}

// ExplainInput is like [Input], and also returns what was dropped or shortened.
func ExplainInput(doc json.RawMessage) (json.RawMessage, []Loss, error) {
	s, err := parse(doc)
	if err != nil {
		return nil, nil, err
	}
	out, w := fit(s)
	return out.JSON(), w.losses(), nil
}

// Output returns the portable form of a tool's output schema, as compact JSON:
// its top-level keys with their types and descriptions, and which are required.
//
// It fails if doc is not a schema, or is one that no object fits.
func Output(doc json.RawMessage) (json.RawMessage, error) {
	out, _, err := ExplainOutput(doc)
	return out, err
}

// ExplainOutput is like [Output], and also returns what was dropped.
func ExplainOutput(doc json.RawMessage) (json.RawMessage, []Loss, error) {
	s, err := parse(doc)
	if err != nil {
		return nil, nil, err
	}
	w := newWriter(s, 1)
	sketch := func(at place, parts []*tree.Value, types tree.Types) *tree.Value {
		out := outline(types)
		if description := tree.First(parts, "description"); description.Is(tree.String) && w.takeRoom(len(description.Text())) {
			out.Add("description", description)
		}
		w.written = append(w.written, &draft{place: at, schema: out, parts: parts})
		return out
	}
	parts := w.rootParts()
	out, properties := sketch(place{}, parts, tree.Object), tree.NewObject()
	for _, name := range tree.PropertyNames(parts) {
		at, property := place{depth: 1}.under("properties", name), w.parts(w.propertySchemas(parts, name)...)
		if properties.Add(name, sketch(at, property, w.types(property))); property == nil {
			w.unread = append(w.unread, at.path)
		}
	}
	return out.Add("properties", properties).Add("required", required(parts)).JSON(), w.losses(), nil
}

// A source is the schema to rewrite.
type source struct {
	doc  *tree.Document
	size int // in bytes, which bound the work
}

func parse(doc json.RawMessage) (source, error) {
	d, err := tree.ParseDocument(doc)
	if err != nil {
		return source{}, fmt.Errorf("portable: %w", err)
	}
	s := source{d, len(doc)}
	if newWriter(s, 0).types(d.Parts(d.Root))&tree.Object == 0 {
		return source{}, errors.New("portable: the root of a tool's schema must allow an object")
	}
	return s, nil
}
