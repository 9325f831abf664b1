package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/legacy"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func unusedHandler(context.Context, mcp.Caller, legacy.Envelope) (json.RawMessage, error) {
	return nil, errors.ErrUnsupported
}

func TestValidateArguments(t *testing.T) {
	const (
		search  = "validate --tool search_model_catalog"
		resolve = "validate --tool resolve_model_request"
		sloppy  = `{"request": ` + requestSpec + `, "limit": "5"}`
	)
	attached := func(url string) string {
		workload := conformance.Workload(t, "resolve-input")
		return string(conformance.Patch(t, workload, conformance.Set("/sourceFile/download_url", `"`+url+`"`)))
	}
	runCalls(t, nil, []call{
		{"normalized", search, `{"request": {"query": " oak   chair ", "revision": 0}}`, 0, `"query": "oak chair"`, ""},
		{"refused", search, `{"request": ` + requestSpec + `, "limit": "` + secret + `"}`, 1, "/limit must be", ""},
		{"refused, for programs", search + " --format json", sloppy, 1, "\"path\": \"/limit\",\n      \"code\": \"type\"", ""},
		{"repaired", search + " --repair", sloppy, 0, `"limit": 5`, `repaired "/limit": literal-decoded`},
		{"repaired, for programs", search + " --repair --format json", sloppy, 0, `"kind": "literal-decoded"`, ""},
		{"many faults", search, `{"request": {"exclusions": [` + strings.Repeat("1,", 15) + `1]}` + unknownKeys(40) + `}`, 1, "and more faults", ""},
		{"too large", search, `{"request": "` + strings.Repeat("a", mcp.MaxArguments) + `"}`, 1, "(size)", ""},
		{"download URL", resolve, attached("https://files.example.com/a.glb?sig=" + secret), 0, `"download_url": "[redacted]"`, ""},
		{"download URL in a record", "validate --record resolve-input --format json", attached("https://files.example.com/a.glb?sig=" + secret), 0, "[redacted]", ""},
		{"refused download URL", resolve + " --repair", attached("ftp://files.example.com/?sig=" + secret), 1, "/sourceFile/download_url", ""},
		{"dotted name", "validate --tool asset.promote", `{"requestId": "r1"}`, 0, "r1", ""},
		{"alias", "validate --tool asset_promote", `{"requestId": "r1", "payload": "\u009b2J"}`, 0, `"\u009b2J"`, ""},
		{"catalogue tool", "validate --tool asset_get", `{"id": "` + secret + `"}`, 1, "/id must", ""},
		{"action tool", "validate --tool present_plugin_result", "{}", 1, "(required)", ""},
		{"configuration", "validate --record catalog-config", "{}", 0, `"per_minute": 120`, ""},
		{"configuration of no tool", "validate --record catalog-config", `{"tools": {"mesh.melt": false}}`, 1, "must name one of the tools", ""},
		{"unknown tool", "validate --tool search", "{}", 2, "", "search_model_catalog"},
		{"unknown record", "validate --record spec", "{}", 2, "", "request-spec"},
		{"neither", "validate", "{}", 2, "", "either"},
		{"both", search + " --record request-spec", "{}", 2, "", "either"},
		{"repair an output", search + " --output --repair", "{}", 2, "", "not outputs"},
		{"repair a record", "validate --record request-spec --repair", "{}", 2, "", "with --tool"},
		{"verify a tool", search + " --verify", "{}", 2, "", "with --record"},
		{"verify without hashes", "validate --record request-spec --verify", requestSpec, 2, "", "PVOX"},
	})
}

func unknownKeys(n int) (text string) {
	for i := range n {
		text += fmt.Sprintf(`, "key%d": 0`, i)
	}
	return text
}

func TestValidateOutput(t *testing.T) {
	output, previews := mcptest.ResolutionOutput()
	result, err := output.Result(previews)
	require.NoError(t, err)
	captured, err := json.Marshal(result)
	require.NoError(t, err)
	edited := func(edits ...conformance.Edit) string { return string(conformance.Patch(t, captured, edits...)) }
	response := func(result string) string { return `{"jsonrpc": "2.0", "id": 7, "result": ` + result + `}` }
	swapped := edited(conformance.Edit{Op: "move", From: "/content/1", Path: "/content/0"})
	set, remove := conformance.Set, conformance.Remove
	running := set("/structuredContent/resolution/state", `"evaluating"`)

	const line, text = "validate --tool get_model_resolution --output", `{"type": "text", "text": "{}"}`
	bare := call{"", line, string(result.StructuredContent), 0, `"reviewViews"`, ""}.check(t, "").stdout
	runCalls(t, nil, []call{
		{"result", line, string(captured), 0, bare, ""},
		{"response", line, response(string(captured)), 0, bare, ""},
		{"as an SDK sends it", line, edited(set("/content/-", text), set("/isError", "false"), set("/resultType", `"complete"`)), 0, bare, ""},
		{"no review", line, edited(running, remove("/structuredContent/review"), set("/content", "["+text+"]")), 0, `"bestCandidate"`, ""},
		{"bad bare output", line, `{"resolution": "` + secret + `"}`, 1, "/resolution must be", ""},
		{"bad output", line, response(edited(set("/structuredContent/resolution/attempts", "0"))), 1, "/result/structuredContent/resolution/attempts ", ""},
		{"swapped images", line, swapped, 1, "/content/0 must have the sha256", ""},
		{"swapped in a response", line + " --format json", response(swapped), 1, `"path": "/result/content/1"`, ""},
		{"no PNG", line, edited(set("/content/2/data", `"AAAA"`)), 1, "/content/2 ", ""},
		{"no base64", line, edited(set("/content/2/data", `"`+secret+`!"`)), 1, "/content/2/data must be padded", ""},
		{"no media type", line, edited(remove("/content/3/mimeType")), 1, "/content/3/mimeType must be image/png", ""},
		{"three images", line, edited(remove("/content/3")), 1, "/content must start with the four images", ""},
		{"five images", line, edited(conformance.Edit{Op: "copy", From: "/content/0", Path: "/content/-"}), 1, "/content/4/type", ""},
		{"text first", line, edited(conformance.Edit{Op: "add", Path: "/content/0", Value: []byte(text)}), 1, "/content/0/type must be image", ""},
		{"images without a review", line, edited(running, remove("/structuredContent/review")), 1, "/content must have no image", ""},
		{"no content", line, edited(remove("/content")), 1, "/content must be a list", ""},
		{"no structured content", line, edited(remove("/structuredContent")), 1, "/structuredContent is required", ""},
		{"refusal", line, `{"isError": true, "content": [` + text + `]}`, 1, "/isError must be false", ""},
		{"JSON-RPC error", line, `{"jsonrpc": "2.0", "id": 7, "error": {"message": "` + secret + `"}}`, 1, "/error must be absent", ""},
		{"request", line, `{"jsonrpc": "2.0", "id": 7, "method": "tools/call"}`, 1, "/result must be a tool result", ""},
	})
}

func TestValidateVerifies(t *testing.T) {
	const line = "validate --record pvox-resolution"
	valid := mcptest.JSON(mcptest.PVOXResolution(pvox.StateAwaitingConfirmation))
	call{"", line + " --verify", string(valid), 0, `"resolutionId"`, ""}.check(t, "")

	// A valid record that verifying refuses has a false hash.
	forged := 0
	for _, c := range conformance.Cases(t, "pvox-verify") {
		in := members(c.Input)
		args := []string{"validate", "--record", "pvox-" + strings.Trim(string(in["record"]), `"`)}
		if !c.Accept && inProcess(in["value"], args...).status == exitOK {
			forged++
			assert.Equal(t, exitFindings, inProcess(in["value"], append(args, "--verify")...).status, c.ID)
		}
	}
	assert.Positive(t, forged)
}

// Each package runs all of its vectors; a few of each show that the name leads
// to the right parser.
func TestRecordsAreTheVectorOps(t *testing.T) {
	for _, r := range records() {
		if r.name == catalogConfig {
			continue // it has no vectors
		}
		t.Run(r.name, func(t *testing.T) {
			cases := conformance.Cases(t, r.name)
			for _, accept := range []bool{true, false} {
				i := slices.IndexFunc(cases, func(c conformance.Case) bool { return c.Accept == accept && c.Quirk == "" })
				require.GreaterOrEqual(t, i, 0)
				got := inProcess(cases[i].Input, "validate", "--record", r.name)
				if !accept {
					assert.Equal(t, exitFindings, got.status, cases[i].ID)
				} else if assert.Equal(t, exitOK, got.status, cases[i].ID) && !strings.Contains(got.stdout, "[redacted]") {
					assert.JSONEq(t, string(cases[i].Output), got.stdout, cases[i].ID)
				}
			}
		})
	}
}
