package model_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func TestAnEventSaysWhatACallWasAbout(t *testing.T) {
	eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
		require.Empty(t, h.code(tool, args))
		want := map[string]mcp.Details{
			model.ToolResolve: {ResolutionID: "res-2", CandidateID: "cand-0"},
			model.ToolConfirm: {ResolutionID: "res-1", CandidateID: "cand-0"},
			model.ToolRetry:   {ResolutionID: "res-1", CandidateID: "cand-1"},
			model.ToolCancel:  {ResolutionID: "res-1"},
		}[tool]
		want.Operation = h.backend.writes[0].Operation
		require.Equal(t, want, h.last.Details)

		require.Empty(t, h.code(tool, args))
		want.Replayed = true
		require.Equal(t, want, h.last.Details)
	})
	h := newHost(t)
	require.Equal(t, mcp.CodeNotFound, h.code(model.ToolGet, []byte(`{"resolutionId":"res-9"}`)))
	require.Equal(t, mcp.Details{ResolutionID: "res-9"}, h.last.Details)
}

func TestAnUnknownOutcomeNamesItsOperation(t *testing.T) {
	eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
		h.backend.beforeWrite = failWrites(errHiccup)
		for _, code := range []mcp.Code{mcp.CodeUnavailable, mcp.CodeOutcomeUnknown} {
			require.Equal(t, code, h.code(tool, args))
			require.Equal(t, h.backend.writes[0].Operation, h.last.Operation)
			require.False(t, h.last.Replayed)
		}
	})
}

func TestAListingReadsTheFlagOnce(t *testing.T) {
	var read []string
	h := newHost(t, func(o *model.Options, _ *mcp.Options) {
		o.Flags = func(_ context.Context, _ mcp.Caller, flag string) (bool, error) {
			read = append(read, flag)
			return true, nil
		}
	})
	list, err := h.List(t.Context(), h.caller)
	require.NoError(t, err)
	require.Len(t, list.Tools, 8)
	require.Equal(t, []string{contracts.FlagUnifiedAssets}, read)
}

func TestOnlyPromotedFilesMayBeCached(t *testing.T) {
	h := newHost(t, func(_ *model.Options, o *mcp.Options) { o.ImmutableLifetime = time.Second })
	shown := h.offer("")
	const promoted = "mcp://models/catalog/walnut-bookcase/versions/1.0.0/"
	for uri, want := range map[string]int{
		promoted + "manifest": 1000, promoted + "views/top/original": 1000,
		"mcp://models/resolutions/res-1": 0, string(shown.Review.Views[0].Original.URI): 0,
	} {
		result, err := h.Read(t.Context(), h.caller, uri)
		require.NoError(t, err)
		require.Equal(t, mcp.Caching{TTLMilliseconds: want, Scope: "private"}, result.Caching, uri)
	}
}
