package workflow_test

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/review"
)

func TestAnExpiredTokenIsNoDeadEnd(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak chair"))
	first := h.Must(h.Resolve(asking("oak chair")))
	h.Clock.Advance(12*time.Hour - time.Millisecond)
	assert.Equal(t, first, h.Must(h.Get(first)))
	h.Clock.Advance(12*time.Hour + time.Millisecond)
	refused(t, mcp.CodeInvalidArguments)(h.Try(h.Confirm(first)))
	fresh := h.Must(h.Get(first))
	assert.Equal(t, first.Resolution.Seen().CandidateID, fresh.Resolution.Seen().CandidateID)
	assert.Equal(t, "completed", standing(h.Must(h.Confirm(fresh))))
	assert.False(t, h.Step())
}

func TestATokenLastsAtLeastHalfItsLifetime(t *testing.T) {
	for _, age := range []time.Duration{0, 12*time.Hour - time.Second, 24*time.Hour - time.Second, 100 * time.Hour} {
		h := newHost(t, enginetest.NewStudio("oak chair"))
		out := h.Must(h.Resolve(asking("oak chair")))
		h.Clock.Advance(age)
		out = h.Must(h.Get(out))
		h.Clock.Advance(12 * time.Hour)
		assert.Equal(t, "completed", standing(h.Must(h.Confirm(out))), age)
	}
}

func TestAFreshTokenIsNoChange(t *testing.T) {
	h, next := interceptable(t, enginetest.NewStudio("oak chair"))
	out := h.Must(h.Resolve(asking("oak chair")))
	*next = func(func() error) error { h.Clock.Advance(48 * time.Hour); return workflow.ErrStale }
	assert.Equal(t, "cancelled cancelled-by-requester", standing(h.Must(h.Cancel(out))))
}

func TestRotatingTheSigningKey(t *testing.T) {
	studio := enginetest.NewStudio("oak chair")
	before := newHost(t, studio)
	out := before.Must(before.Resolve(asking("oak chair")))
	signingWith := func(keys ...[]byte) *enginetest.Host {
		signer, err := review.NewSigner(keys...)
		require.NoError(t, err)
		return newHost(t, studio, func(c *workflow.Config) { c.Store, c.Signer = before.Store, signer })
	}
	oldKey, newKey := make([]byte, 32), bytes.Repeat([]byte{1}, 32)
	h := signingWith(newKey)
	refused(t, mcp.CodeInvalidArguments)(h.Try(h.Confirm(out)))
	h = signingWith(newKey, oldKey)
	assert.Equal(t, "completed", standing(h.Must(h.Confirm(out))))
}

func TestAnApprovalOutlivesAFreshToken(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak chair"), func(c *workflow.Config) {
		c.Options.Approval = &model.ApprovalOptions{Signer: c.Signer, Now: c.Now}
	})
	request := mcp.Request{Caller: h.Caller, CanAsk: true}
	request.Name, request.Arguments = h.Confirm(h.Must(h.Resolve(asking("oak chair"))))
	h.Clock.Advance(12*time.Hour - time.Minute)
	asked, _ := h.Registry.Do(t.Context(), request)
	require.NotNil(t, asked.Question)
	h.Clock.Advance(2 * time.Minute)
	request.Answer = &mcp.Answer{Action: mcp.AnswerAccept, State: asked.Question.State}
	result, _ := h.Registry.Do(t.Context(), request)
	assert.Nil(t, result.Refusal)
}

func TestAVersionThatHasChangedIsNotConfirmed(t *testing.T) {
	studio := enginetest.NewStudio("oak chair")
	h := newHost(t, studio)
	out := h.Must(h.Resolve(asking("oak chair")))
	studio.Add(enginetest.Ref("oak chair"), enginetest.Bundle("vase"))
	refused(t, mcp.CodeConflict)(h.Try(h.Confirm(out)))
}

func TestExclusionsAddUpAndHoldUnderAnyID(t *testing.T) {
	studio := enginetest.NewStudio("a chair", "b chair", "c chair")
	studio.Add(enginetest.Ref("a copy"), enginetest.Bundle("b chair"))
	h := newHost(t, studio, with(studio.Provider("shop", "a chair")))
	out := h.Must(h.Resolve(asking("chair")))
	for _, words := range []string{"a chair", "b chair", "c chair"} {
		offers(t, words, out)
		out = h.Rest(h.Must(h.Retry(out, "chair", out.Resolution.BestCandidate.CandidateID)))
	}
	assert.Equal(t, "unresolved no-match", standing(out))
	assert.EqualValues(t, 3, out.Resolution.RequestRevision)
}

func TestOnlyAnOfferedCandidateCanBeExcluded(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak chair"))
	mine, other := h.Must(h.Resolve(asking("chair"))), h.Must(h.Resolve(asking("chair")))
	refusal := refused(t, mcp.CodeInvalidArguments)(h.Try(h.Retry(mine, "pine", other.Resolution.BestCandidate.CandidateID)))
	assert.Equal(t, "/excludedCandidateIds/0", refusal.Faults[0].Path)
	assert.Equal(t, mine, h.Must(h.Get(mine)))
}

func TestARetryKeepsTheRequestAndAddsTheAnswers(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("a chair", "b red heavy tall chair", "c red chair", "d red tall chair"))
	out := h.Must(h.Resolve(contracts.RequestSpec{Query: "chair", RankerID: "text", HardConstraints: contracts.HardConstraints{MaxTriangles: 500}}))
	out = h.Must(h.Retry(out, "red"))
	offers(t, "c red chair", out)
	out = h.Must(h.Retry(out, "tall"))
	offers(t, "d red tall chair", out)
	assert.EqualValues(t, "text", out.Review.Assessment.Ranker.ID)
}

func TestAnAttachmentCompetesAgainUnlessExcluded(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak desk"))
	out := h.Must(h.Retry(h.Rest(h.Must(h.Attach("desk", "blue desk"))), "blue"))
	offers(t, "blue desk", out)
	offers(t, "oak desk", h.Must(h.Retry(out, "desk", out.Resolution.BestCandidate.CandidateID)))
}

func TestAnUnresolvedRevisionCannotBeCancelled(t *testing.T) {
	h := newHost(t, enginetest.NewStudio())
	refused(t, mcp.CodeConflict)(h.Try(h.Cancel(h.Must(h.Resolve(asking("chair"))))))
}

func TestACancelWinsOverRunningWork(t *testing.T) {
	for _, method := range []string{"Scan", "Process", "Render", "Score"} {
		studio := enginetest.NewStudio()
		h := newHost(t, studio)
		out := h.Must(h.Attach("desk", "desk"))
		counting(studio, func(called string, _ int) error {
			if called == method {
				h.Must(h.Cancel(out))
			}
			return nil
		})
		assert.Equal(t, "cancelled cancelled-by-requester", standing(h.Rest(out)))
	}
}

// An intercepted store hands each write to a function of the test's.
type intercepted struct {
	workflow.Store
	commit *func(write func() error) error
}

func (s intercepted) Commit(ctx context.Context, w workflow.Write) error {
	write := func() error { return s.Store.Commit(ctx, w) }
	if commit := *s.commit; commit != nil {
		*s.commit = nil
		return commit(write)
	}
	return write()
}

// interceptable returns a host, and a variable whose function gets its next write.
func interceptable(t *testing.T, studio *enginetest.Studio) (*enginetest.Host, *func(write func() error) error) {
	next := new(func(func() error) error)
	return newHost(t, studio, func(c *workflow.Config) { c.Store = intercepted{c.Store, next} }), next
}

func TestACancelWinsOverWorkThatOvertakesIt(t *testing.T) {
	h, next := interceptable(t, enginetest.NewStudio())
	out := h.Must(h.Attach("desk", "desk"))
	*next = func(write func() error) error { h.Step(); return write() }
	assert.Equal(t, "cancelled cancelled-by-requester", standing(h.Must(h.Cancel(out))))
}

func TestALostAnswerIsRecovered(t *testing.T) {
	h, next := interceptable(t, enginetest.NewStudio("oak chair"))
	recovered := func(tool string, args []byte) model.ResolutionOutput {
		*next = func(write func() error) error { require.NoError(t, write()); return errDown }
		_, refusal := h.Try(tool, args)
		require.NotNil(t, refusal)
		return h.Must(tool, args)
	}
	out := recovered(h.Retry(recovered(h.Resolve(asking("chair"))), "oak"))
	assert.EqualValues(t, 1, out.Resolution.RequestRevision)
	assert.Equal(t, "completed", standing(recovered(h.Confirm(out))))
	assert.Equal(t, "cancelled cancelled-by-requester", standing(recovered(h.Cancel(h.Must(h.Resolve(asking("chair")))))))
}

func TestALateWriterIsShutOut(t *testing.T) {
	h, next := interceptable(t, enginetest.NewStudio("oak chair"))
	tool, args := h.Resolve(asking("chair"))
	*next = func(write func() error) error {
		h.Clock.Advance(time.Hour)
		h.Must(tool, args)
		return write()
	}
	_, refusal := h.Try(tool, args)
	require.NotNil(t, refusal)
	waiting, err := h.Store.List(t.Context(), contracts.StateAwaitingConfirmation, 10)
	require.NoError(t, err)
	require.Len(t, waiting, 1)
	assert.Equal(t, waiting[0].ID, h.Must(tool, args).Resolution.ResolutionID)
}
