package workflow_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

func search(t *testing.T, h *enginetest.Host, query string) (found []string) {
	t.Helper()
	result, err := h.Registry.Call(t.Context(), h.Caller, model.ToolSearch, fmt.Appendf(nil, `{"request":{"query":%q,"revision":0}}`, query))
	require.NoError(t, err)
	require.Nil(t, result.Refusal, "%v", h.Cause)
	out, err := schema.Parse[model.SearchOutput](result.StructuredContent)
	require.NoError(t, err)
	for _, m := range out.Matches {
		found = append(found, fmt.Sprint(m.Asset.AssetID, " ", m.Assessment.Assurance))
	}
	return found
}

func TestResolveIsAnsweredAtOnce(t *testing.T) {
	studio := enginetest.NewStudio("oak chair", "heavy iron gate")
	for name, c := range map[string]struct {
		request   contracts.RequestSpec
		standing  string
		questions int
	}{
		"high":          {asking("oak chair"), "awaiting-confirmation", 0},
		"low":           {asking("red chair"), "awaiting-confirmation", 1},
		"ceiling":       {contracts.RequestSpec{Query: "oak chair", RankerID: "text"}, "awaiting-confirmation", 1},
		"too weak":      {asking("big red chair"), "unresolved no-match", 0},
		"constraint":    {contracts.RequestSpec{Query: "iron gate", HardConstraints: contracts.HardConstraints{MaxTriangles: 500}}, "unresolved hard-constraint-failed", 0},
		"cold ranker":   {contracts.RequestSpec{Query: "oak chair", RankerID: "cold"}, "unresolved ranker-unavailable", 0},
		"absent ranker": {contracts.RequestSpec{Query: "oak chair", RankerID: "other"}, "unresolved ranker-unavailable", 0},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, studio)
			out := h.Must(h.Resolve(c.request))
			assert.Equal(t, c.standing, standing(out))
			assert.Len(t, out.Resolution.RefinementQuestions, c.questions)
			assert.False(t, h.Step(), "there is background work")
		})
	}
}

func TestResolveStartsAtRevisionZero(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak chair"))
	refusal := refused(t, mcp.CodeInvalidArguments)(h.Try(h.Resolve(contracts.RequestSpec{Query: "oak chair", Revision: 1})))
	assert.Equal(t, "/request/revision", refusal.Faults[0].Path)
}

func TestOrderOfCandidates(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("a lossy big red oak chair", "d red oak chair", "c red oak chair", "z big red oak chair", "b oak chair", "y oak chair"))
	assert.Equal(t, []string{
		"z-big-red-oak-chair high", "c-red-oak-chair high", "d-red-oak-chair high", "a-lossy-big-red-oak-chair low", "b-oak-chair low",
	}, search(t, h, "big red oak chair"))
	offers(t, "z big red oak chair", h.Must(h.Resolve(asking("big red oak chair"))))
}

func TestAnUnfitModelIsSkippedAndReported(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("a flat chair", "an unreviewed chair", "oak chair"))
	assert.Equal(t, []string{"oak-chair high"}, search(t, h, "chair"))
	require.Len(t, h.Reports, 2)
	assert.ErrorContains(t, h.Reports[0], `"a-flat-chair"`)
	assert.ErrorContains(t, h.Reports[0], "/technicalProfile")
	assert.ErrorContains(t, h.Reports[1], "human-review")
}

func TestASearchReadsOnlyWhatItShows(t *testing.T) {
	studio := enginetest.NewStudio()
	for i := range 100 {
		studio.Add(enginetest.Ref(fmt.Sprint("crate ", i)), enginetest.Bundle(fmt.Sprint("crate ", i)))
	}
	h, calls := newHost(t, studio), counting(studio, nil)
	assert.Len(t, search(t, h, "crate"), 5)
	assert.Equal(t, 5+1, calls["Model"], "the matches, and once more for the previews")
	assert.Equal(t, 4, calls["Read"], "the previews, and no original")
}

func TestOwnQuestions(t *testing.T) {
	own := []model.Question{{QuestionID: "wood", Prompt: "Which wood?"}}
	h := newHost(t, enginetest.NewStudio("oak chair"), func(c *workflow.Config) {
		c.Questions = func(workflow.Query, workflow.Model) []model.Question { return own }
	})
	assert.Equal(t, own, h.Must(h.Resolve(asking("red chair"))).Resolution.RefinementQuestions)
	own[0].Prompt = "See https://example.com"
	assert.EqualValues(t, "what-to-change", h.Must(h.Resolve(asking("red chair"))).Resolution.RefinementQuestions[0].QuestionID)
	assert.Len(t, h.Reports, 1)
}

func TestAPVOXModelNeedsItsFlag(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("pvox chair"))
	shown := h.Must(h.Resolve(asking("chair")))
	h.Off = []string{contracts.FlagPVOX}
	assert.Empty(t, search(t, h, "chair"))
	refused(t, mcp.CodeDisabled)(h.Try(h.Confirm(shown)))
}

func TestACatalogueThatIsDownLeavesTheKeyFree(t *testing.T) {
	studio := enginetest.NewStudio("oak chair")
	for err, message := range map[error]string{
		errDown: "The server could not complete the request.",
		&mcp.Error{Code: mcp.CodeUnavailable, Message: "Still indexing.", Cause: errDown}: "Still indexing.",
	} {
		counting(studio, failing("Search", 1, err))
		// Without recovery, only a key that was freed can be used again.
		h := newHost(t, studio)
		var setup error
		h.Registry, setup = mcp.NewRegistry(nil, model.Tools(h.Backend(), modeltest.Options()))
		require.NoError(t, setup)
		tool, args := h.Resolve(asking("oak chair"))
		refusal := refused(t, mcp.CodeUnavailable)(h.Try(tool, args))
		assert.Equal(t, message, refusal.Message)
		assert.ErrorIs(t, refusal.Cause, errDown)
		offers(t, "oak chair", h.Must(tool, args))
	}
}

func TestModelCheck(t *testing.T) {
	require.NoError(t, enginetest.Bundle("oak chair").Check())
	for want, edit := range map[string]func(*workflow.Model){
		"/rights":                   func(m *workflow.Model) { m.Rights.Status = contracts.RightsQuarantined },
		"/credit":                   func(m *workflow.Model) { m.Rights.Status = contracts.RightsAttributionRequired },
		"malware-scan":              func(m *workflow.Model) { m.Gates.MalwareScan = nil },
		"/closureHash":              func(m *workflow.Model) { m.Kind = contracts.KindAssembly },
		"/fidelityWarnings":         func(m *workflow.Model) { m.LowFidelity = true },
		"/files/0/name":             func(m *workflow.Model) { m.Files[0].Name = "../model.glb" },
		"/views/2/original":         func(m *workflow.Model) { m.Views[2].Original = "" },
		"/technicalProfile/lodCoun": func(m *workflow.Model) { m.Profile.LODCount = 5 },
		"triangle-budget-exceeded":  func(m *workflow.Model) { m.Profile.TriangleCount = 1_000_001 },
	} {
		b := enginetest.Bundle("oak chair")
		edit(&b.Model)
		assert.ErrorContains(t, b.Check(), want)
	}
}
