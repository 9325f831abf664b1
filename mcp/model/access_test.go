package model_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func without(list []string, item string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return s == item })
}

func TestAccessToEachTool(t *testing.T) {
	const request = "asset.catalog.request"
	for tool, capability := range map[string]string{
		model.ToolListRankers: request, model.ToolSearch: request, model.ToolResolve: request, model.ToolGet: request,
		model.ToolConfirm: "asset.catalog.confirm", model.ToolRetry: request, model.ToolCancel: request, model.ToolRebuild: "asset.pipeline.mcp.manage",
	} {
		for name, c := range map[string]struct {
			spoil             func(*host)
			code              mcp.Code
			challenge, listed bool
		}{
			"anonymous":       {func(h *host) { h.caller.Subject = "" }, mcp.CodeUnauthenticated, true, false},
			"flag off":        {func(h *host) { h.off[contracts.FlagUnifiedAssets] = true }, mcp.CodeDisabled, false, false},
			"flags down":      {func(h *host) { h.broken[contracts.FlagUnifiedAssets] = errors.New("down") }, mcp.CodeUnavailable, false, false},
			"no access scope": {func(h *host) { h.caller.Scopes = without(h.caller.Scopes, "mcp:access") }, mcp.CodePermissionDenied, true, true},
			"no scope":        {func(h *host) { h.caller.Scopes = without(h.caller.Scopes, capability) }, mcp.CodePermissionDenied, true, true},
			"no capability":   {func(h *host) { h.caller.Capabilities = without(h.caller.Capabilities, capability) }, mcp.CodePermissionDenied, false, false},
		} {
			t.Run(tool+"/"+name, func(t *testing.T) {
				h := newHost(t)
				args := argumentsFor(tool, h.offer(""), "k")
				h.caller = mcp.Caller{Subject: "ada", Scopes: []string{"mcp:access", capability}, Capabilities: []string{capability}, Superuser: true}
				require.Empty(t, h.code(tool, args))

				// The call is now a replay, and is refused before the store hears of it.
				c.spoil(h)
				h.store.written = nil
				result := h.call(tool, args)
				require.Equal(t, c.code, codeOf(result))
				require.Equal(t, c.challenge, result.Meta != nil)
				require.Empty(t, h.store.written)

				list, err := h.List(t.Context(), h.caller)
				require.Equal(t, c.code == mcp.CodeUnavailable, err != nil)
				require.Equal(t, c.listed, slices.ContainsFunc(list.Tools, func(d mcp.Descriptor) bool { return d.Name == tool }))
				if tool == model.ToolGet {
					_, err = h.Read(t.Context(), h.caller, "mcp://models/catalog/oak-chair/versions/1.0.0/manifest")
					require.Equal(t, c.code, mcp.Refusal(err).Code)
					templates, _ := h.ListTemplates(t.Context(), h.caller)
					require.Equal(t, c.listed, len(templates.Templates) == 5)
				}
			})
		}
	}
}

func TestThePVOXFlagGatesAttachmentsAndTheirCandidates(t *testing.T) {
	for code, spoil := range map[mcp.Code]func(*host){
		mcp.CodeDisabled:    func(h *host) { h.off[contracts.FlagPVOX] = true },
		mcp.CodeUnavailable: func(h *host) { h.broken[contracts.FlagPVOX] = errors.New("down") },
	} {
		h := newHost(t)
		resolve := mcptest.JSON(mcptest.ResolveInput())
		confirmed := argumentsFor(model.ToolConfirm, h.resolution(model.ToolResolve, resolve), "k1")
		require.Empty(t, h.code(model.ToolConfirm, confirmed))
		second := conformance.Patch(t, resolve, conformance.Set("/idempotencyKey", `"second"`))
		pending := argumentsFor(model.ToolConfirm, h.resolution(model.ToolResolve, second), "k2")

		spoil(h)
		h.store.written = nil
		require.Equal(t, code, h.code(model.ToolResolve, resolve), "a replay")
		require.Equal(t, code, h.code(model.ToolResolve, conformance.Patch(t, resolve, conformance.Set("/idempotencyKey", `"new"`))))
		require.Equal(t, code, h.code(model.ToolConfirm, confirmed), "a replay")
		require.Equal(t, code, h.code(model.ToolConfirm, pending))
		require.Empty(t, h.store.written)
		require.Equal(t, mcp.CodeInvalidArguments, h.code(model.ToolResolve, conformance.Patch(t, resolve, conformance.Remove("/request"))))
		require.Empty(t, h.code(model.ToolConfirm, argumentsFor(model.ToolConfirm, h.offer(""), "k3")), "other work does not need the flag")

		h.caller = mcptest.Caller("eve")
		require.Equal(t, mcp.CodeNotFound, h.code(model.ToolConfirm, pending))
	}
}

func TestACandidateThatTurnsPVOXDuringTheCallIsNotConfirmed(t *testing.T) {
	h := newHost(t)
	args, reads := argumentsFor(model.ToolConfirm, h.offer(""), "k"), 0
	h.off[contracts.FlagPVOX] = true
	h.backend.record = func(r *model.Record) error { reads++; r.PVOX = reads > 1; return nil }
	require.Equal(t, mcp.CodeDisabled, h.code(model.ToolConfirm, args))
}

func TestAllowsNeedsBothFlags(t *testing.T) {
	works := []model.Work{model.WorkPVOX, model.WorkHarvest, model.WorkGeneration}
	for _, work := range works {
		for _, parent := range []string{contracts.FlagUnifiedAssets, "other"} {
			for _, on := range works {
				allowed, err := model.Call{Flags: mcp.FlagsOn(parent, string(on))}.Allows(t.Context(), work)
				require.NoError(t, err)
				require.Equal(t, parent != "other" && on == work, allowed)
			}
		}
	}
	h := newHost(t)
	h.offer("")
	h.broken[contracts.FlagHarvest] = errors.New("down")
	for _, work := range []model.Work{model.WorkHarvest, "painting"} {
		allowed, err := h.backend.writes[0].Allows(t.Context(), work)
		require.Error(t, err)
		require.False(t, allowed)
	}
}

func TestRequesterID(t *testing.T) {
	require.Empty(t, model.RequesterID(mcp.Caller{Kind: mcp.CallerService}))
	for _, subject := range []string{"user|4471", " Ada ", strings.Repeat("a", 256)} {
		require.Equal(t, subject, model.RequesterID(mcp.Caller{Subject: subject}))
		require.Equal(t, subject, model.RequesterID(mcp.Caller{Subject: subject, Kind: mcp.CallerUser, TokenID: "t"}))
	}
	// Derived ids are stored as owners, so these bytes never change.
	service := model.RequesterID(mcp.Caller{Subject: "ada", Kind: mcp.CallerService})
	require.Equal(t, "assetmcp.derived:"+string(contracts.HashOf([]byte("service\x00ada"))), service)
	require.Equal(t, "assetmcp.derived:"+string(contracts.HashOf([]byte("user\x00https://id.example/7"))), model.RequesterID(mcp.Caller{Subject: "https://id.example/7"}))

	ids := map[string]bool{}
	for _, subject := range []string{"ada", service, "https://id.example/7", strings.Repeat("a", 257), " ", "a\nb", "\xff", "\xfe"} {
		for _, kind := range []mcp.CallerKind{mcp.CallerUser, mcp.CallerService} {
			h := newHost(t)
			h.caller.Subject, h.caller.Kind = subject, kind
			require.Empty(t, h.code(model.ToolRebuild, argumentsFor(model.ToolRebuild, model.ResolutionOutput{}, "k")))
			id := h.backend.writes[0].Requester
			require.NotContains(t, ids, id)
			ids[id] = true
		}
	}
}

func TestAHostsOwnRequester(t *testing.T) {
	h := newHost(t, func(o *model.Options, _ *mcp.Options) { o.Requester = func(c mcp.Caller) string { return c.TokenID } })
	get := argumentsFor(model.ToolGet, h.offer(""), "")
	h.caller.Subject = "renamed"
	require.Empty(t, h.code(model.ToolGet, get))
	for id, code := range map[string]mcp.Code{"other": mcp.CodeNotFound, "": mcp.CodeUnavailable, "https://id.example/7": mcp.CodeUnavailable} {
		h.caller.TokenID = id
		require.Equal(t, code, h.code(model.ToolGet, get))
	}
}

func TestABackendCannotChangeTheCaller(t *testing.T) {
	h := newHost(t)
	h.backend.beforeWrite = func(_ context.Context, call model.Call) error {
		clear(call.Caller.Scopes)
		clear(call.Caller.Capabilities)
		return nil
	}
	h.offer("")
	require.Equal(t, mcptest.Caller("ada"), h.caller)
}

func TestToolsNeedTheirParts(t *testing.T) {
	backend, good := mcptest.NewBackend(nil), mcptest.ModelOptions()
	for _, family := range []mcp.Family{
		model.Tools(nil, good),
		model.Tools(backend, model.Options{Flags: good.Flags}),
		model.Tools(backend, model.Options{Replays: good.Replays}),
		model.Tools(backend, model.Options{Flags: good.Flags, Replays: good.Replays, ReplayOptions: idempotency.Options{Lease: 1, HandlerTimeout: 2}}),
	} {
		_, err := mcp.NewRegistry(nil, family)
		require.Error(t, err)
	}
}
