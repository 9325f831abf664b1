package model_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func withRepair(_ *model.Options, o *mcp.Options) { o.Repair = true }

func TestRepairedArgumentsAreTheSameCall(t *testing.T) {
	in := mcptest.ResolveInput()
	args := mcptest.JSON(in)
	edited := func(path, value string) []byte { return conformance.Patch(t, args, conformance.Set(path, value)) }
	strict, mending := newHost(t), newHost(t, withRepair)
	first := mending.resolution(model.ToolResolve, args)
	require.Empty(t, mending.last.Repairs)
	for name, slip := range map[string][]byte{
		"null for an option":    edited("/request/softPreferences/style", `null`),
		"null for a ranker":     edited("/request/rankerId", `null`),
		"an empty option":       edited("/request/locale", `""`),
		"an empty file name":    edited("/sourceFile/file_name", `""`),
		"an object as a string": edited("/request", wire(t, string(mcptest.JSON(in.Request)))),
		"a file as a string":    edited("/sourceFile", wire(t, string(mcptest.JSON(in.SourceFile)))),
		"a list as a string":    edited("/request/exclusions", `"[]"`),
		"all as a string":       []byte(wire(t, string(args))),
		"a number as a string":  edited("/request/revision", `"0"`),
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, mcp.CodeInvalidArguments, strict.code(model.ToolResolve, slip))
			result := mending.call(model.ToolResolve, slip)
			require.Empty(t, faultsOf(result))
			require.JSONEq(t, string(mcptest.JSON(first)), string(result.StructuredContent))
			require.Len(t, mending.last.Repairs, 1)
		})
	}
	require.Len(t, mending.backend.writes, 1)
}

func TestWhatRepairLeavesAlone(t *testing.T) {
	h := newHost(t, withRepair)
	shown := h.offer(mcptest.RankerTextOnly)
	for _, c := range []struct{ tool, path, value, code string }{
		{model.ToolResolve, "/idempotencyKey", `null`, "type"},
		{model.ToolResolve, "/request/rankerId", `""`, "minLength"},
		{model.ToolResolve, "/request/hardConstraints/lod", `""`, "enum"},
		{model.ToolResolve, "/request/hardConstraints", `""`, "type"},
		{model.ToolResolve, "/request/exclusions", `""`, "type"},
		{model.ToolResolve, "/request/revision", `"zero"`, "type"},
		{model.ToolResolve, "/request/softPreferences", `"null"`, "type"},
		{model.ToolResolve, "/query", `"desk"`, "additionalProperties"},
		{model.ToolResolve, "/sourceFile", `"chat_upload://image_0"`, "attachment"},
		{model.ToolResolve, "/rightsAttestation/commercialUseAllowed", `"true"`, "type"},
		{model.ToolResolve, "/rightsAttestation/licenseId", `null`, "type"},
		{model.ToolSearch, "/request/rankerId", `""`, "minLength"},
		{model.ToolConfirm, "/semanticRiskAccepted", `"true"`, "type"},
		{model.ToolRetry, "/excludedCandidateIds", `""`, "type"},
	} {
		args := argumentsFor(c.tool, shown, "k")
		if c.tool == model.ToolResolve {
			args = mcptest.JSON(mcptest.ResolveInput())
		}
		result := h.call(c.tool, conformance.Patch(t, args, conformance.Set(c.path, c.value)))
		require.Equal(t, []string{c.path + " " + c.code}, faultsOf(result), c.value)
		require.Empty(t, h.last.Repairs, c.path)
	}
}

func TestRepairNeverMakesUpARightsStatement(t *testing.T) {
	h, in := newHost(t, withRepair), mcptest.ResolveInput()
	loose := conformance.Patch(t, mcptest.JSON(in.RightsAttestation), conformance.Set("/derivativeWorksAllowed", `"true"`))
	for value, fault := range map[string]string{
		`null`:                 "/rightsAttestation required",
		wire(t, string(loose)): "/rightsAttestation/derivativeWorksAllowed type",
	} {
		args := conformance.Patch(t, mcptest.JSON(in), conformance.Set("/rightsAttestation", value))
		require.Equal(t, []string{fault}, faultsOf(h.call(model.ToolResolve, args)))
	}
}

func TestNullsForNoAttachmentAreRepaired(t *testing.T) {
	h := newHost(t, withRepair)
	args := conformance.Patch(t, argumentsFor(model.ToolResolve, model.ResolutionOutput{}, "k"),
		conformance.Set("/sourceFile", `null`), conformance.Set("/rightsAttestation", `null`))
	require.Empty(t, faultsOf(h.call(model.ToolResolve, args)))
}

func TestAFlatFieldIsToldItsPlace(t *testing.T) {
	result := newHost(t).call(model.ToolSearch, []byte(`{"query":"oak chair","revision":0}`))
	require.Contains(t, result.Refusal.Faults[0].Rule, "request")
}
