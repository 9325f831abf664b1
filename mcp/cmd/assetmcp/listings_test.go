package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/legacy"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func TestTools(t *testing.T) {
	runCalls(t, nil, []call{
		{"model by default", "tools", "", 0, `"name": "search_model_catalog"`, ""},
		{"legacy", "tools --family legacy --format json", "", 0, `"name": "asset_create_job"`, ""},
		{"unknown family", "tools --family mesh", "", 2, "", "choose from model, legacy"},
		{"operand", "tools legacy", "", 2, "", "only flags"},
	})
}

func TestToolsAreWhatARegistryLists(t *testing.T) {
	opts, archive := mcptest.ModelOptions(), mcptest.NewCatalog(mcptest.CatalogData{})
	for name, family := range map[string]mcp.Family{
		"model":   model.Tools(mcptest.NewBackend(nil), opts),
		"catalog": catalog.Tools(archive, catalog.Options{Audit: archive, Inference: new(mcptest.CatalogInference)}),
		"legacy":  legacy.Tools(unusedHandler, legacy.Options{Flags: opts.Flags}),
	} {
		for _, portable := range []bool{false, true} {
			reg, err := mcp.NewRegistry(&mcp.Options{Portable: portable}, family)
			require.NoError(t, err)
			descriptors, err := reg.Descriptors()
			require.NoError(t, err)
			want, err := json.Marshal(descriptors)
			require.NoError(t, err)
			got := assetmcp(t, "", fmt.Sprintf("tools --family %s --portable=%t", name, portable), "")
			assert.JSONEq(t, string(want), string(members([]byte(got.stdout))["tools"]))
		}
	}
}

func TestPortableFamiliesHaveNoFinding(t *testing.T) {
	for _, f := range families() {
		tools := assetmcp(t, "", "tools --portable --family "+f.name, "").stdout
		call{f.name, "lint", tools, 0, ": 0 errors, 0 warnings\n", ""}.check(t, "")
	}
}

// listingOf returns a listing of one tool whose argument has that schema.
func listingOf(property string) string {
	return `{"tools":[{"name":"add_shelf","inputSchema":{"type":"object","properties":{"label":` + property + `}}}]}`
}

// hostileListing tries to clear the screen, forge a line and reverse the text.
const hostileListing = `{"tools":[{"name":"a\u001b[2J\n0 errors\u009b\u202e\udb40\udc01","inputSchema":{"type":"object",
	"properties":{"\u001b]0;x\u0007\u007f":{"const":"\u0085\u2028","type":"\u001b[31m"}}}}]}`

func TestLint(t *testing.T) {
	clean, refused := listingOf(`{"type":"string"}`), listingOf(`{"const":"a"}`)
	runCalls(t, map[string]string{"refused.json": refused}, []call{
		{"clean", "lint", clean, 0, "1 tool: 0 errors, 0 warnings", ""},
		{"clean, for programs", "lint --format json", clean, 0, `"findings": []`, ""},
		{"error", "lint refused.json", "", 1, `tool "add_shelf": error at "/inputSchema/properties/label/const"`, ""},
		{"error, for programs", "lint refused.json --format json", "", 1, `"rule": "refused-keyword"`, ""},
		{"warning alone", "lint", listingOf(`{"type":"string","maxLength":3}`), 0, "0 errors, 1 warning", ""},
		{"in a response", "lint -", `{"jsonrpc":"2.0","id":1,"result":` + refused + `}`, 1, "Gemini", ""},
		{"error response", "lint", `{"jsonrpc":"2.0","id":1,"error":{"code":-1,"message":"` + secret + `"}}`, 2, "", "JSON-RPC error"},
		{"no listing", "lint", requestSpec, 2, "", `"tools"`},
		{"hostile", "lint", hostileListing, 1, "error at", ""},
		{"hostile, for programs", "lint --format json", hostileListing, 1, `"a\u001b[2J\n0 errors\u009b\u202e\udb40\udc01"`, ""},
	})
}

func TestDiff(t *testing.T) {
	old := listingOf(`{"type":"string","maxLength":40}`)
	runCalls(t, map[string]string{"old.json": old, "hostile.json": hostileListing}, []call{
		{"same", "diff old.json -", old, 0, "no changes", ""},
		{"same, for programs", "diff --format json - old.json", old, 0, `"changes": []`, ""},
		{"breaking", "diff old.json -", listingOf(`{"type":"string","maxLength":20}`), 1, `tool "add_shelf": breaking at "/inputSchema/properties/label"`, ""},
		{"unsure", "diff old.json -", listingOf(`{"type":"string","maxLength":40,"x-unit":"cm"}`), 1, "0 breaking, 1 unsure", ""},
		{"additive", "diff old.json -", listingOf(`{"type":"string"}`), 0, "1 additive", ""},
		{"prose", "diff old.json -", listingOf(`{"type":"string","maxLength":40,"title":"Label"}`), 0, "1 prose", ""},
		{"removed, for programs", "diff old.json - --format json", `{"tools":[]}`, 1,
			"\"tool\": \"add_shelf\",\n      \"path\": \"\",\n      \"class\": \"breaking\"", ""},
		{"hostile", "diff hostile.json old.json", "", 1, "removed", ""},
		{"one file", "diff old.json", old, 2, "", "OLD and NEW"},
		{"standard input twice", "diff - -", old, 2, "", "only one"},
	})
}
