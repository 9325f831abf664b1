package model_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestVectors(t *testing.T) {
	conformance.Run(t, map[string]conformance.Op{
		"resolve-input":      conformance.Normalizer(model.ParseResolveInput),
		"refinement-answers": conformance.Normalizer(schema.Parse[model.Answers]),
		"search-output":      conformance.Normalizer(schema.Parse[model.SearchOutput]),
		"resolution-output":  conformance.Normalizer(schema.Parse[model.ResolutionOutput]),
		"review-result":      reviewResult,
		"fingerprint": conformance.Function(func(in struct {
			Requester string `json:"requesterId"`
			model.ResolveInput
		}) (string, error) {
			fp, err := in.Fingerprint(in.Requester)
			return fp.String(), err
		}),
	})
	toolSchemaVectors(t)
}

func reviewResult(_ *testing.T, input []byte) ([]byte, error) {
	in, err := schema.Parse[struct {
		Tool   string                 `json:"toolName"`
		Output json.RawMessage        `json:"structuredContent"`
		Images [4]review.EncodedImage `json:"images"`
	}](input)
	if err != nil {
		return nil, err
	}
	previews, err := review.DecodePreviews(in.Images)
	if err != nil {
		return nil, err
	}
	result, err := model.ReviewResult(in.Tool, in.Output, previews)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// A side is the input or the output of one tool.
type side struct {
	normalize           func([]byte) (json.RawMessage, error)
	canonical, portable func(testing.TB, []byte) error
}

func sides(t *testing.T) map[string]side {
	all := map[string]side{}
	for _, d := range model.Definitions() {
		canonical := d.Descriptor()
		portable, err := canonical.Portable()
		require.NoError(t, err)
		all[d.Name()+" input"] = side{d.NormalizeInput, validator(t, canonical.InputSchema), validator(t, portable.InputSchema)}
		all[d.Name()+" output"] = side{d.NormalizeOutput, validator(t, canonical.OutputSchema), validator(t, portable.OutputSchema)}
	}
	return all
}

func validator(t *testing.T, doc json.RawMessage) func(testing.TB, []byte) error {
	var s jsonschema.Schema
	require.NoError(t, json.Unmarshal(doc, &s))
	return conformance.Validator(func() *jsonschema.Schema { return &s })
}

// toolSchemaVectors holds our schemas to the reference's wherever our parser
// agrees with it. The cases where it does not are kept in a snapshot.
func toolSchemaVectors(t *testing.T) {
	// For these the reference has only a schema, so our parser must give its verdicts.
	schemaOnly := []string{
		model.ToolListRankers + " input", model.ToolListRankers + " output", model.ToolGet + " input", model.ToolConfirm + " input",
		model.ToolCancel + " input", model.ToolRebuild + " input", model.ToolRebuild + " output",
	}
	all, ran := sides(t), 0
	var differences strings.Builder
	conformance.Each(t, "tool-schema", func(t *testing.T, c conformance.Case) {
		var in struct {
			Tool, Side string
			Value      json.RawMessage
		}
		require.NoError(t, json.Unmarshal(c.Input, &in))
		name := in.Tool + " " + in.Side
		require.Contains(t, all, name)
		s := all[name]
		ran++

		output, err := s.normalize(in.Value)
		if string(in.Value) == "null" {
			_, err = schema.Parse[struct{}](in.Value) // only a call takes null arguments for {}
		}
		c.CheckPin(t, err)
		fits := s.canonical(t, in.Value) == nil
		if fits {
			require.NoError(t, s.portable(t, in.Value), "the portable form is never stricter")
		}
		if err == nil && !strings.Contains(string(output), schema.Redacted) {
			require.NoError(t, s.canonical(t, output), "the parser's output fits the schema")
		}
		switch {
		case (err == nil) == c.Accept:
			require.True(t, fits == c.Accept || c.Quirk != "", "the schema gives the verdict of the vector and the parser: %v", err)
		case slices.Contains(schemaOnly, name):
			t.Fatalf("the parser must give the schema's verdict: %v", err)
		case err == nil:
			fmt.Fprintf(&differences, "%s: accepted\n", c.ID)
		default:
			fmt.Fprintf(&differences, "%s: refused, %s\n", c.ID, conformance.Faults(t, err)[0])
		}
	})
	if conformance.Bundled() && ran == len(conformance.Cases(t, "tool-schema")) {
		conformance.Snapshot(t, "tool-schema-differences.txt", differences.String())
	}
}
