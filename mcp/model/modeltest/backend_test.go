package modeltest_test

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
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func ExampleNewRegistry() {
	reg := modeltest.NewRegistry(nil)
	result, err := reg.Call(context.Background(), modeltest.Caller("ada"), model.ToolResolve, modeltest.JSON(modeltest.ResolveInput()))
	fmt.Println(result.IsError, len(result.Content), err)
	// Output: false 4 <nil>
}

func ExampleSearchOutput() {
	out, previews := modeltest.SearchOutput()
	fmt.Println(len(out.Matches), out.Review.Subject.Catalog.AssetID, out.Review.CheckPreviews(previews, nil))
	// Output: 5 walnut-bookcase <nil>
}

func modelRequireNormal[T any](t *testing.T, v T) {
	t.Helper()
	parsed, err := schema.Parse[T](modeltest.JSON(v))
	require.NoError(t, err)
	require.Equal(t, v, parsed)
}

func TestFixturesAreNormalAndFresh(t *testing.T) {
	for range 2 {
		search, found := modeltest.SearchOutput()
		shown, previews := modeltest.ResolutionOutput()
		in, caller := modeltest.ResolveInput(), modeltest.Caller("ada")
		modelRequireNormal(t, modeltest.Request())
		modelRequireNormal(t, in)
		modelRequireNormal(t, search)
		modelRequireNormal(t, shown)
		modelRequireNormal(t, modeltest.ConfirmInput(shown, "k"))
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

func TestViewsAreDrawn(t *testing.T) {
	_, previews := modeltest.ResolutionOutput()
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

func TestSearch(t *testing.T) {
	b := modeltest.NewBackend(nil)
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

func TestAttachmentEntersTheCatalogueWhenConfirmed(t *testing.T) {
	var clock suite.Clock
	ctx, call, in := t.Context(), model.Call{Requester: "ada"}, modeltest.ResolveInput()
	b := modeltest.NewBackend(&modeltest.BackendOptions{Now: clock.Now, MaxResolutions: 2})
	expired, err := b.Resolve(ctx, call, in)
	require.NoError(t, err)
	clock.Advance(24 * time.Hour)
	fresh, err := b.Resolve(ctx, call, in)
	require.NoError(t, err)
	_, err = b.Resolve(ctx, call, in)
	require.Equal(t, mcp.CodeRateLimited, mcp.Refusal(err).Code)

	_, err = b.Confirm(ctx, call, modeltest.ConfirmInput(expired, "k"), expired.Resolution.Seen())
	require.Equal(t, mcp.CodeConflict, mcp.Refusal(err).Code)
	done, err := b.Confirm(ctx, call, modeltest.ConfirmInput(fresh, "k"), fresh.Resolution.Seen())
	require.NoError(t, err)
	found, err := b.Search(ctx, call, model.SearchInput{Request: in.Request})
	require.NoError(t, err)
	require.Len(t, found.Matches, 1)
	require.Equal(t, *done.Resolution.FinalAssetRef, found.Matches[0].Asset)
}

func TestRetryExcludesACandidate(t *testing.T) {
	ctx, b, request := t.Context(), modeltest.NewBackend(nil), modeltest.Request()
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
