package model_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func replaceWith[T any](v T) hook[T] { return func(out *T) error { *out = v; return nil } }

// requireHidden checks that a call fails in fixed words, and that the host learns why.
func (h *host) requireHidden(tool string, args []byte, cause string) {
	h.t.Helper()
	require.Equal(h.t, wire(h.t, mcp.ErrorResult(&mcp.Error{Code: mcp.CodeUnavailable})), wire(h.t, h.call(tool, args)))
	require.ErrorContains(h.t, h.last.Cause, cause)
}

func TestASearchAnswersItsInput(t *testing.T) {
	asked := model.SearchInput{Request: mcptest.Request(), Limit: 2}
	asked.Request.Query, asked.Request.RankerID = "wooden furniture", mcptest.RankerDefault
	for name, c := range map[string]struct {
		answered func(*model.SearchInput)
		cause    string
	}{
		"another revision":           {func(in *model.SearchInput) { in.Request.Revision = 1 }, "/requestRevision"},
		"too many":                   {func(in *model.SearchInput) { in.Limit = 3 }, "/matches"},
		"another ranker":             {func(in *model.SearchInput) { in.Request.RankerID = mcptest.RankerTextOnly }, "/rankerSelection"},
		"that ranker as the default": {func(in *model.SearchInput) { in.Request.RankerID = "" }, "/rankerSelection"},
		"another one unavailable":    {func(in *model.SearchInput) { in.Request.RankerID = mcptest.RankerNotReady }, "/rankerSelection"},
	} {
		t.Run(name, func(t *testing.T) {
			h, other := newHost(t), asked
			require.Empty(t, h.code(model.ToolSearch, mcptest.JSON(asked)))
			c.answered(&other)
			out, err := h.backend.Search(t.Context(), model.Call{}, other)
			require.NoError(t, err)
			h.backend.search = replaceWith(out)
			h.requireHidden(model.ToolSearch, mcptest.JSON(asked), c.cause)
		})
	}
}

func TestAnUnavailableRankerIsAResult(t *testing.T) {
	h := newHost(t)
	for id, reason := range map[contracts.LaxID]contracts.ReasonCode{mcptest.RankerNotReady: "not-calibrated", "default": ranker.ReasonNotRegistered} {
		in := model.SearchInput{Request: mcptest.Request()}
		in.Request.RankerID = id
		result := h.call(model.ToolSearch, mcptest.JSON(in))
		require.Contains(t, string(result.StructuredContent), `"reasonCode":"`+reason+`","substituted":false},"matches":[]`)
		require.Equal(t, reason, h.offer(id).Resolution.StateReasonCode)
	}
}

// otherRanker changes the ranker of the candidate, and leaves the output valid.
func otherRanker(out *model.ResolutionOutput) error {
	out.Resolution.BestCandidate.Assessment.Ranker.ID = "other"
	if out.Review != nil {
		out.Review.Assessment.Ranker.ID = "other"
	}
	return nil
}

func TestAResolutionAnswersItsInput(t *testing.T) {
	type rig func(b *rigged, shown, other model.ResolutionOutput)
	swapRanker := func(b *rigged, _, _ model.ResolutionOutput) { b.resolution = otherRanker }
	returnOther := func(b *rigged, _, other model.ResolutionOutput) { b.resolution = replaceWith(other) }
	for _, c := range []struct {
		tool, cause string
		rig         rig
	}{
		{model.ToolResolve, "/ranker/id", swapRanker},
		{model.ToolConfirm, "/ranker/id", swapRanker},
		{model.ToolRetry, "/ranker/id", swapRanker},
		{model.ToolGet, "/ranker/id", func(b *rigged, _, _ model.ResolutionOutput) {
			b.record = func(r *model.Record) error { return otherRanker(&r.Output) }
		}},
		{model.ToolCancel, "/ranker/id", func(b *rigged, _, _ model.ResolutionOutput) {
			b.cancel = func(r *model.Resolution) error { return otherRanker(&model.ResolutionOutput{Resolution: *r}) }
		}},
		{model.ToolResolve, "/requestRevision", func(b *rigged, _, _ model.ResolutionOutput) {
			b.resolution = replaceWith(model.ResolutionOutput{Resolution: model.Resolution{ResolutionID: "r", RequestRevision: 1, State: "processing", Attempts: 1}})
		}},
		{model.ToolResolve, "/resolution/state", func(b *rigged, _, _ model.ResolutionOutput) { b.resolution = replaceWith(model.ResolutionOutput{}) }},
		{model.ToolGet, "/resolutionId", func(b *rigged, _, other model.ResolutionOutput) {
			b.record = func(r *model.Record) error { r.Output = other; return nil }
		}},
		{model.ToolConfirm, "/resolutionId", returnOther},
		{model.ToolConfirm, "/bestCandidate", func(b *rigged, _, _ model.ResolutionOutput) {
			b.resolution = func(out *model.ResolutionOutput) error {
				out.Resolution.BestCandidate.CandidateID = "other"
				return nil
			}
		}},
		{model.ToolConfirm, "/state", func(b *rigged, shown, _ model.ResolutionOutput) { b.resolution = replaceWith(shown) }},
		{model.ToolRetry, "/requestRevision", returnOther},
		{model.ToolCancel, "/resolutionId", func(b *rigged, _, other model.ResolutionOutput) { b.cancel = replaceWith(other.Resolution) }},
		{model.ToolCancel, "/state", func(b *rigged, shown, _ model.ResolutionOutput) { b.cancel = replaceWith(shown.Resolution) }},
		{model.ToolRebuild, "/mode", func(b *rigged, _, _ model.ResolutionOutput) {
			b.rebuild = func(out *model.RebuildOutput) error { out.Mode = model.RebuildRepair; return nil }
		}},
	} {
		t.Run(c.tool+c.cause, func(t *testing.T) {
			h := newHost(t)
			shown, other := h.offer(mcptest.RankerDefault), h.offer(mcptest.RankerDefault)
			args := argumentsFor(c.tool, shown, "k")
			if c.tool == model.ToolResolve {
				args = conformance.Patch(t, args, conformance.Set("/request/rankerId", `"`+mcptest.RankerDefault+`"`))
			}
			c.rig(h.backend, shown, other)
			h.requireHidden(c.tool, args, c.cause)
			if c.tool != model.ToolGet {
				require.Equal(t, mcp.CodeOutcomeUnknown, h.code(c.tool, args), "the backend has run")
			}
		})
	}
}

func TestPreviewsAreThoseOfTheReview(t *testing.T) {
	for name, spoil := range map[string]hook[review.Images]{
		"swapped":   func(images *review.Images) error { images[0], images[3] = images[3], images[0]; return nil },
		"missing":   func(images *review.Images) error { images[2] = nil; return nil },
		"truncated": func(images *review.Images) error { images[1] = images[1][:100]; return nil },
		"refused":   func(*review.Images) error { return model.ErrNotFound },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			shown := h.offer("")
			h.backend.previews = spoil
			for _, tool := range []string{model.ToolSearch, model.ToolResolve, model.ToolGet, model.ToolRetry} {
				h.requireHidden(tool, argumentsFor(tool, shown, "k"), "the previews")
			}
		})
	}
}

func TestABackendThatReusesItsMemoryChangesNoAnswer(t *testing.T) {
	h := newHost(t)
	var out model.ResolutionOutput
	var buffers [][]byte
	h.backend.resolution = func(o *model.ResolutionOutput) error { out = *o; return nil }
	h.backend.previews = func(images *review.Images) error {
		*out.Review, *out.Resolution.BestCandidate = review.Envelope{}, model.Candidate{}
		buffers = append(buffers, images[:]...)
		return nil
	}
	h.backend.original = func(png *[]byte) error { buffers = append(buffers, *png); return nil }

	result := h.call(model.ToolResolve, mcptest.JSON(mcptest.ResolveInput()))
	read, err := h.Read(t.Context(), h.caller, "mcp://models/catalog/oak-chair/versions/1.0.0/views/top/original")
	require.NoError(t, err)
	for _, buffer := range buffers {
		clear(buffer)
	}
	_, err = model.ReviewResult(model.ToolResolve, result.StructuredContent,
		review.Images{result.Content[0].Data, result.Content[1].Data, result.Content[2].Data, result.Content[3].Data})
	require.NoError(t, err)
	require.NoError(t, review.CheckOriginal(read.Contents[0].Blob, nil))
}

func TestABackendThatChangesItsInputChangesNoFingerprint(t *testing.T) {
	h, in := newHost(t), mcptest.ResolveInput()
	in.Request.Exclusions = contracts.Phrases{"glass"}
	h.backend.onResolve = func(in model.ResolveInput) error {
		in.Request.Exclusions[0], in.SourceFile.FileID, in.RightsAttestation.LicenseID = "steel", "other", "MIT"
		return nil
	}
	require.Equal(t, h.resolution(model.ToolResolve, mcptest.JSON(in)), h.resolution(model.ToolResolve, mcptest.JSON(in)))
	require.Len(t, h.backend.writes, 1)
}

func TestResultMethods(t *testing.T) {
	search, previews := mcptest.SearchOutput()
	result, err := search.Result(previews)
	require.NoError(t, err)
	require.Len(t, result.Content, 4)
	_, err = search.Result(review.Images{previews[0], previews[1], previews[2], previews[0]})
	require.Equal(t, []string{"/content/3 mismatch"}, conformance.Faults(t, err))

	search.Review = nil
	result, err = search.Result(previews)
	require.NoError(t, err)
	require.Equal(t, []mcp.Content{{Type: mcp.ContentText, Text: string(result.StructuredContent)}}, result.Content)

	_, err = model.ResolutionOutput{}.Result(previews)
	require.Error(t, err)
}
