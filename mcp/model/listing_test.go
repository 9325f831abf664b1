package model_test

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/lint"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/legacy"
	"github.com/assetmcp/assetmcp/mcp/listing"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func readReference(t *testing.T, name string) []byte {
	data, err := os.ReadFile(conformance.Reference(t, name))
	require.NoError(t, err)
	return data
}

// metadata returns a list of descriptors without their prose and schemas, which are our own.
func metadata(t *testing.T, list []byte) string {
	var descriptors []map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(list, &descriptors))
	for _, d := range descriptors {
		for _, key := range []string{"title", "description", "inputSchema", "outputSchema"} {
			delete(d, key)
		}
	}
	return wire(t, descriptors)
}

func TestMetadataEqualsTheReferences(t *testing.T) {
	reg := mcptest.NewRegistry(nil)
	tools, err := reg.Descriptors()
	require.NoError(t, err)
	require.JSONEq(t, metadata(t, readReference(t, "model-tools.json")), metadata(t, []byte(wire(t, tools))))
	require.JSONEq(t, metadata(t, readReference(t, "resource-templates.json")), metadata(t, []byte(wire(t, reg.Templates()))))
}

func TestDefinitionsAreWhatTheRegistryLists(t *testing.T) {
	tools, err := mcptest.NewRegistry(nil).Descriptors()
	require.NoError(t, err)
	require.Len(t, tools, 8)
	for i, d := range model.Definitions() {
		require.Equal(t, tools[i], d.Descriptor())
	}
}

func TestListingSizes(t *testing.T) {
	for portable, limit := range map[bool]int{false: 403_646 / 2, true: 40_000} {
		list, err := mcptest.NewRegistry(&mcp.Options{Portable: portable}).List(t.Context(), mcptest.Caller("ada"))
		require.NoError(t, err)
		size := len(wire(t, list))
		t.Logf("portable=%v: %d bytes", portable, size)
		require.LessOrEqual(t, size, limit)
	}
}

func TestTheTypeScriptClientTakesTheCanonicalListing(t *testing.T) {
	list, err := mcptest.NewRegistry(nil).List(t.Context(), mcptest.Caller("ada"))
	require.NoError(t, err)
	parsed, err := listing.Parse([]byte(wire(t, list)))
	require.NoError(t, err)
	for _, finding := range listing.Lint(parsed) {
		require.False(t, finding.Severity == lint.Error && slices.Contains([]string{"TypeScript SDK", "every client"}, finding.Clients[0]), "%v", finding)
	}
}

func withLegacy(t *testing.T, opts *mcp.Options) *mcp.Registry {
	handle := func(context.Context, mcp.Caller, legacy.Envelope) (json.RawMessage, error) { return []byte(`{}`), nil }
	tools := mcptest.ModelOptions()
	reg, err := mcp.NewRegistry(opts, model.Tools(mcptest.NewBackend(nil), tools), legacy.Tools(handle, legacy.Options{Flags: tools.Flags, ListDottedNames: true}))
	require.NoError(t, err)
	return reg
}

func TestThePortableListingHasNoFinding(t *testing.T) {
	list, err := withLegacy(t, &mcp.Options{Portable: true}).List(t.Context(), mcptest.Caller("ada"))
	require.NoError(t, err)
	require.Len(t, list.Tools, 17)
	parsed, err := listing.Parse([]byte(wire(t, list)))
	require.NoError(t, err)
	require.Empty(t, listing.Lint(parsed))
}

// answers returns every kind of answer that a registry gives, by its name in the protocol.
func answers(t *testing.T, opts *mcp.Options) map[string][]string {
	h := &host{Registry: withLegacy(t, opts), t: t, caller: mcptest.Caller("ada")}
	all := map[string][]string{}
	add := func(kind string, answer any, err error) {
		require.NoError(t, err)
		all[kind] = append(all[kind], wire(t, answer))
	}
	tools, err := h.List(t.Context(), h.caller)
	add("ListToolsResult", tools, err)
	templates, err := h.ListTemplates(t.Context(), h.caller)
	add("ListResourceTemplatesResult", templates, err)
	for _, d := range tools.Tools[:8] {
		result := h.call(d.Name, argumentsFor(d.Name, h.offer(""), "k"))
		add("CallToolResult", result, validator(t, d.OutputSchema)(t, result.StructuredContent))
	}
	add("CallToolResult", h.call("asset_review", []byte(`{"requestId":"1"}`)), nil)
	add("CallToolResult", h.call(model.ToolGet, nil), nil)
	for _, uri := range resourceURIs {
		read, err := h.Read(t.Context(), h.caller, uri)
		add("ReadResourceResult", read, err)
	}
	h.caller = mcp.Caller{}
	add("CallToolResult", h.call(model.ToolGet, nil), nil)
	return all
}

func TestAnswersFitTheProtocol(t *testing.T) {
	forms := []map[string][]string{answers(t, nil), answers(t, &mcp.Options{Portable: true})}
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			var protocol jsonschema.Schema
			require.NoError(t, json.Unmarshal(readReference(t, "mcp-schema-"+version+".json"), &protocol))
			for kind := range forms[0] {
				fits := conformance.Validator(func() *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/$defs/" + kind, Defs: protocol.Defs} })
				require.Error(t, fits(t, []byte(`{"resultType":"complete"}`)))
				for _, answer := range append(forms[0][kind], forms[1][kind]...) {
					require.NoError(t, fits(t, []byte(`{"resultType":"complete",`+answer[1:])), kind) // which the SDK adds
				}
			}
		})
	}
}
