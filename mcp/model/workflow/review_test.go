package workflow_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

func held(t *testing.T, h *enginetest.Host) (model.ResolutionOutput, workflow.Case) {
	out := h.Rest(h.Must(h.Attach("desk", "unreviewed desk")))
	require.Equal(t, "awaiting-rights-review", standing(out))
	cases, err := h.Waiting(t.Context(), rex, 10)
	require.NoError(t, err)
	require.Len(t, cases, 1)
	return out, cases[0]
}

func codeOf(err error) mcp.Code {
	if err == nil {
		return ""
	}
	return mcp.Refusal(err).Code
}

func TestAReviewerApproves(t *testing.T) {
	studio := enginetest.NewStudio()
	h, ctx := newHost(t, studio), t.Context()
	start := h.Clock.Now()
	out, c := held(t, h)
	assert.Equal(t, contracts.BasisRequesterOwned, c.Attestation.Basis)
	assert.Empty(t, c.Contents)

	c, err := h.Inspect(ctx, rex, c.ResolutionID)
	require.NoError(t, err)
	assert.Equal(t, "unreviewed desk", string(c.Source.Data))
	assert.Equal(t, c.Views[0].Original, contracts.HashOf(c.Contents[c.Views[0].Original]))

	h.Clock.Advance(time.Hour)
	require.NoError(t, h.Approve(ctx, rex, c.ResolutionID, c.CandidateID, enginetest.Approval()))
	assert.Equal(t, mcp.CodeConflict, codeOf(h.Reject(ctx, rex, c.ResolutionID, c.CandidateID, "")))
	h.Rest(h.Must(h.Confirm(h.Must(h.Get(out)))))

	history, err := h.History(ctx, c.ResolutionID)
	require.NoError(t, err)
	assert.Equal(t, []workflow.Act{
		{Kind: workflow.Requested, By: "ada", At: start},
		{Kind: workflow.Approved, By: "rex", At: start.Add(time.Hour), CandidateID: c.CandidateID},
		{Kind: workflow.Confirmed, By: "ada", At: start.Add(time.Hour), CandidateID: c.CandidateID},
	}, history)
	assert.Equal(t, history, studio.Publications()[0].History)
}

func TestAReviewerRejects(t *testing.T) {
	h := newHost(t, enginetest.NewStudio())
	out, c := held(t, h)
	require.NoError(t, h.Reject(t.Context(), rex, c.ResolutionID, c.CandidateID, "stolen"))
	assert.Equal(t, "unresolved stolen", standing(h.Rest(out)))
}

func TestWhoMayDecideWhat(t *testing.T) {
	h, ctx := newHost(t, enginetest.NewStudio()), t.Context()
	out, c := held(t, h)
	approve := func(who mcp.Caller, candidate contracts.Segment, a workflow.Approval) mcp.Code {
		return codeOf(h.Approve(ctx, who, c.ResolutionID, candidate, a))
	}
	whole, superuser := enginetest.Approval(), mcp.Caller{Subject: "root", Superuser: true}
	assert.Equal(t, mcp.CodeUnauthenticated, approve(mcp.Caller{}, c.CandidateID, whole))
	assert.Equal(t, mcp.CodePermissionDenied, approve(superuser, c.CandidateID, whole))
	assert.Equal(t, mcp.CodePermissionDenied, approve(enginetest.Reviewer("ada"), c.CandidateID, whole))
	assert.Equal(t, mcp.CodeConflict, approve(rex, "another", whole))
	assert.Equal(t, mcp.CodeInvalidArguments, approve(rex, c.CandidateID, workflow.Approval{Rights: whole.Rights}))
	_, err := h.Waiting(ctx, superuser, 10)
	assert.Equal(t, mcp.CodePermissionDenied, codeOf(err))
	_, err = h.Inspect(ctx, superuser, c.ResolutionID)
	assert.Equal(t, mcp.CodePermissionDenied, codeOf(err))
	assert.Equal(t, out, h.Must(h.Get(out)))

	h = newHost(t, enginetest.NewStudio(), func(c *workflow.Config) { c.SelfReview = true })
	_, c = held(t, h)
	assert.Empty(t, approve(enginetest.Reviewer("ada"), c.CandidateID, whole))
}

func TestOneUnreadableCaseHidesNoOther(t *testing.T) {
	h := newHost(t, enginetest.NewStudio())
	later := workflow.Record{ID: "later", Version: 1, Owner: "eve", State: contracts.StateAwaitingRightsReview, Data: []byte(`{"format":"assetmcp-resolution/2"}`)}
	require.NoError(t, h.Store.Commit(t.Context(), workflow.Write{Record: later, Quota: workflow.Quota{Unfinished: 1}}))
	held(t, h)
	assert.ErrorContains(t, h.Reports[0], "later release")
}
