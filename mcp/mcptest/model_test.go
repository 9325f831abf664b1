package mcptest_test

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func ExampleNewRegistry() {
	reg := mcptest.NewRegistry(nil)
	result, err := reg.Call(context.Background(), mcptest.Caller("ada"), model.ToolResolve, mcptest.JSON(mcptest.ResolveInput()))
	fmt.Println(result.IsError, len(result.Content), err)
	// Output: false 4 <nil>
}

func ExampleSearchOutput() {
	out, previews := mcptest.SearchOutput()
	fmt.Println(len(out.Matches), out.Review.Subject.Catalog.AssetID, out.Review.CheckPreviews(previews, nil))
	// Output: 5 walnut-bookcase <nil>
}

func modelRequireNormal[T any](t *testing.T, v T) {
	t.Helper()
	parsed, err := schema.Parse[T](mcptest.JSON(v))
	require.NoError(t, err)
	require.Equal(t, v, parsed)
}

func TestModelFixturesAreNormalAndFresh(t *testing.T) {
	for range 2 {
		search, found := mcptest.SearchOutput()
		shown, previews := mcptest.ResolutionOutput()
		in, caller := mcptest.ResolveInput(), mcptest.Caller("ada")
		modelRequireNormal(t, mcptest.Request())
		modelRequireNormal(t, in)
		modelRequireNormal(t, search)
		modelRequireNormal(t, shown)
		modelRequireNormal(t, mcptest.ConfirmInput(shown, "k"))
		require.NoError(t, in.Bind(shown))
		require.NoError(t, search.Review.CheckPreviews(found, nil))
		require.NoError(t, shown.Review.CheckPreviews(previews, nil))
		require.True(t, caller.Can(contracts.CapabilityRequest))

		clear(found[0])
		clear(previews[0])
		clear(caller.Capabilities)
		clear(search.Matches)
		in.SourceFile.FileID = ""
	}
}

func TestModelViewsAreDrawn(t *testing.T) {
	_, previews := mcptest.ResolutionOutput()
	distinct := map[string]bool{}
	for _, data := range previews {
		img, err := png.Decode(bytes.NewReader(data))
		require.NoError(t, err)
		painted := 0
		for x := range 512 {
			if img.At(x, x) != img.At(0, 0) {
				painted++
			}
		}
		require.Positive(t, painted)
		distinct[string(data)] = true
	}
	require.Len(t, distinct, 4)
}

func TestModelSearch(t *testing.T) {
	b := mcptest.NewBackend(nil)
	for args, want := range map[string][]contracts.AssetID{
		`"query":"OAK dining chair"`:                                {"oak-chair"},
		`"query":"dining table"`:                                    {"pine-table", "oak-chair"},
		`"query":"seat","exclusions":["Red"]`:                       {"oak-chair", "park-bench"},
		`"query":"furniture","hardConstraints":{"maxTriangles":60}`: {"pine-table", "bar-stool"},
		`"query":"steel spaceship"`:                                 nil,
		`"query":"\u0085"`:                                          nil,
	} {
		in, err := mcp.ParseArguments[model.SearchInput]([]byte(`{"request":{"revision":0,` + args + `}}`))
		require.NoError(t, err)
		out, err := b.Search(t.Context(), model.Call{}, in)
		require.NoError(t, err)
		var found []contracts.AssetID
		for _, m := range out.Matches {
			found = append(found, m.Asset.AssetID)
		}
		require.Equal(t, want, found, args)
	}
}

func TestModelAttachmentEntersTheCatalogueWhenConfirmed(t *testing.T) {
	var clock mcptest.Clock
	ctx, call, in := t.Context(), model.Call{Requester: "ada"}, mcptest.ResolveInput()
	b := mcptest.NewBackend(&mcptest.BackendOptions{Now: clock.Now, MaxResolutions: 2})
	expired, err := b.Resolve(ctx, call, in)
	require.NoError(t, err)
	clock.Advance(24 * time.Hour)
	fresh, err := b.Resolve(ctx, call, in)
	require.NoError(t, err)
	_, err = b.Resolve(ctx, call, in)
	require.Equal(t, mcp.CodeRateLimited, mcp.Refusal(err).Code)

	_, err = b.Confirm(ctx, call, mcptest.ConfirmInput(expired, "k"), expired.Resolution.Seen())
	require.Equal(t, mcp.CodeConflict, mcp.Refusal(err).Code)
	done, err := b.Confirm(ctx, call, mcptest.ConfirmInput(fresh, "k"), fresh.Resolution.Seen())
	require.NoError(t, err)
	found, err := b.Search(ctx, call, model.SearchInput{Request: in.Request})
	require.NoError(t, err)
	require.Len(t, found.Matches, 1)
	require.Equal(t, *done.Resolution.FinalAssetRef, found.Matches[0].Asset)
}

func TestModelRetryExcludesACandidate(t *testing.T) {
	ctx, b, request := t.Context(), mcptest.NewBackend(nil), mcptest.Request()
	request.Query = "dining"
	out, err := b.Resolve(ctx, model.Call{}, model.ResolveInput{Request: request})
	for _, want := range []contracts.ID{"model:oak-chair", "model:pine-table"} {
		require.NoError(t, err)
		best := out.Resolution.BestCandidate
		require.Equal(t, want, best.ModelIdentifier)
		out, err = b.Retry(ctx, model.Call{}, model.RetryInput{
			ResolutionID: best.ResolutionID, RefinementAnswers: model.Answers{{QuestionID: "q", Answer: "wooden"}},
			ExcludedCandidateIDs: []contracts.Segment{best.CandidateID, "unknown"},
		}, out.Resolution.Seen())
	}
	require.NoError(t, err)
	require.Equal(t, contracts.AssuranceLow, out.Resolution.BestCandidate.Assessment.Assurance)
}
