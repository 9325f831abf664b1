package model_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func FuzzResolveInput(f *testing.F) { conformance.Fuzz(f, "resolve-input", model.ParseResolveInput) }
func FuzzAnswers(f *testing.F) {
	conformance.Fuzz(f, "refinement-answers", schema.Parse[model.Answers])
}
func FuzzSearchOutput(f *testing.F) {
	conformance.Fuzz(f, "search-output", schema.Parse[model.SearchOutput])
}
func FuzzResolutionOutput(f *testing.F) {
	conformance.Fuzz(f, "resolution-output", schema.Parse[model.ResolutionOutput])
}

func FuzzSearchInput(f *testing.F) {
	fuzzSide(f, model.ToolSearch, "input", mcp.ParseArguments[model.SearchInput])
}
func FuzzGetInput(f *testing.F) {
	fuzzSide(f, model.ToolGet, "input", mcp.ParseArguments[model.GetInput])
}
func FuzzConfirmInput(f *testing.F) {
	fuzzSide(f, model.ToolConfirm, "input", mcp.ParseArguments[model.ConfirmInput])
}
func FuzzRetryInput(f *testing.F) {
	fuzzSide(f, model.ToolRetry, "input", mcp.ParseArguments[model.RetryInput])
}
func FuzzCancelInput(f *testing.F) {
	fuzzSide(f, model.ToolCancel, "input", mcp.ParseArguments[model.CancelInput])
}
func FuzzRebuildInput(f *testing.F) {
	fuzzSide(f, model.ToolRebuild, "input", mcp.ParseArguments[model.RebuildInput])
}
func FuzzRankersOutput(f *testing.F) {
	fuzzSide(f, model.ToolListRankers, "output", schema.Parse[model.RankersOutput])
}
func FuzzCancelOutput(f *testing.F) {
	fuzzSide(f, model.ToolCancel, "output", schema.Parse[model.CancelOutput])
}
func FuzzRebuildOutput(f *testing.F) {
	fuzzSide(f, model.ToolRebuild, "output", schema.Parse[model.RebuildOutput])
}

var toolSchemaCases []conformance.Case // slow to read

// fuzzSide fuzzes a parser that has no vectors of its own, from those of the tool's schema.
func fuzzSide[T any](f *testing.F, tool, side string, parse func([]byte) (T, error)) {
	if toolSchemaCases == nil {
		toolSchemaCases = conformance.Cases(f, "tool-schema")
	}
	for _, c := range toolSchemaCases {
		var in struct {
			Tool, Side string
			Value      json.RawMessage
		}
		if c.Accept && len(c.Input) < 8<<10 {
			require.NoError(f, json.Unmarshal(c.Input, &in))
		}
		if in.Tool == tool && in.Side == side {
			f.Add([]byte(in.Value))
		}
	}
	conformance.Fuzz(f, "refinement-answers", parse)
}
