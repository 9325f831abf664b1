package model_test

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/review"
)

// An approvingHost requires approval, and has a candidate that awaits it.
type approvingHost struct {
	*host
	opts  model.Options
	shown model.ResolutionOutput
	args  []byte
}

func signerOf(t *testing.T, fill byte) *review.Signer {
	signer, err := review.NewSigner(bytes.Repeat([]byte{fill}, 32))
	require.NoError(t, err)
	return signer
}

func newApprovingHost(t *testing.T, configure ...func(*model.Options, *mcp.Options)) *approvingHost {
	h := &approvingHost{}
	h.host = newHost(t, append(configure, func(o *model.Options, _ *mcp.Options) {
		o.Approval = &model.ApprovalOptions{Signer: signerOf(t, 1), Now: func() time.Time { return h.clock.Now() }}
		h.opts = *o
	})...)
	h.shown = h.offer("")
	h.args, h.backend.writes, h.store.written = argumentsFor(model.ToolConfirm, h.shown, "k"), nil, nil
	return h
}

// confirm calls as a client that can ask its user.
func (h *approvingHost) confirm(args []byte, answer *mcp.Answer) mcp.Result {
	result, _ := h.Do(h.t.Context(), mcp.Request{Caller: h.caller, Name: model.ToolConfirm, Arguments: args, CanAsk: true, Answer: answer})
	return result
}

// yes gets the question about a call, and returns the answer that accepts it.
func (h *approvingHost) yes(args []byte) *mcp.Answer {
	h.t.Helper()
	result := h.confirm(args, nil)
	require.NotNil(h.t, result.Question, "%v", result.Refusal)
	return &mcp.Answer{Action: mcp.AnswerAccept, State: result.Question.State}
}

func (h *approvingHost) requireDenied(result mcp.Result, words string) {
	h.t.Helper()
	require.ErrorContains(h.t, result.Refusal, words)
	require.Equal(h.t, mcp.CodePermissionDenied, codeOf(result))
	require.Empty(h.t, h.backend.writes)
	require.False(h.t, h.last.Approved)
}

func TestAnAcceptedConfirmRunsOnceAndIsNotAskedAgain(t *testing.T) {
	h := newApprovingHost(t, func(o *model.Options, _ *mcp.Options) { o.ReplayOptions.Quota = 1 })
	h.yes(argumentsFor(model.ToolConfirm, h.shown, "another-key")) // would use up the quota if it claimed
	yes := h.yes(h.args)
	require.Empty(t, h.backend.writes)

	first := h.confirm(h.args, yes)
	require.Nil(t, first.Refusal)
	require.True(t, h.backend.writes[0].Approved)
	want := mcp.Details{
		Operation: h.backend.writes[0].Operation, Approved: true,
		ResolutionID: string(h.shown.Resolution.ResolutionID), CandidateID: string(h.shown.Resolution.BestCandidate.CandidateID),
	}
	require.Equal(t, want, h.last.Details)

	h.clock.Advance(time.Hour)
	want.Replayed, want.Approved = true, false
	for _, answer := range []*mcp.Answer{nil, yes, {Action: mcp.AnswerDecline}} {
		require.Equal(t, first, h.confirm(h.args, answer))
		require.Equal(t, want, h.last.Details)
	}
	require.Equal(t, first, h.call(model.ToolConfirm, h.args), "a replay needs no client that can ask")
	require.Len(t, h.backend.writes, 1)
}

func TestWithoutAYesNothingChanges(t *testing.T) {
	h := newApprovingHost(t)
	yes := h.yes(h.args)
	for _, action := range []mcp.AnswerAction{mcp.AnswerDecline, mcp.AnswerCancel, "", "Accept"} {
		h.requireDenied(h.confirm(h.args, &mcp.Answer{Action: action, State: yes.State}), "did not approve")
	}
	h.requireDenied(h.call(model.ToolConfirm, h.args), "cannot ask")
	require.Nil(t, h.confirm(h.args, h.yes(h.args)).Refusal, "the key is still free")
}

func TestAnAnswerFitsOnlyItsQuestion(t *testing.T) {
	h := newApprovingHost(t)
	other := h.offer("")
	h.caller = modeltest.Caller("eve")
	eves := h.yes(argumentsFor(model.ToolConfirm, h.offer(""), "k"))
	h.caller, h.backend.writes = modeltest.Caller("ada"), nil
	yes, best := h.yes(h.args), h.shown.Resolution.BestCandidate

	for _, state := range []string{
		"", yes.State[:len(yes.State)-1], yes.State[:4] + "B" + yes.State[5:], eves.State,
		h.yes(argumentsFor(model.ToolConfirm, other, "k")).State,
		h.yes(argumentsFor(model.ToolConfirm, h.shown, "another-key")).State,
		string(best.ConfirmationToken),
		string(signerOf(t, 1).Sign(review.Claims{ // a confirmation token under the same keys
			Requester: "ada", ResolutionID: best.ResolutionID, CandidateID: best.CandidateID, Originals: h.shown.Review.OriginalHashes(),
		}, h.clock.Now().Add(time.Hour))),
	} {
		h.requireDenied(h.confirm(h.args, &mcp.Answer{Action: mcp.AnswerAccept, State: state}), "not to a question")
		require.ErrorContains(t, h.last.Cause, "forged")
	}

	h.backend.record = func(r *model.Record) error { return relicense(&r.Output) }
	h.requireDenied(h.confirm(h.args, yes), "not to a question")
	reads := 0
	h.backend.record = func(r *model.Record) error {
		if reads++; reads == 1 {
			return nil
		}
		return relicense(&r.Output)
	}
	require.ErrorIs(t, h.confirm(h.args, yes).Refusal, model.ErrChanged, "it changed after the answer was verified")
	h.backend.record = nil

	h.clock.Advance(10 * time.Minute)
	h.requireDenied(h.confirm(h.args, yes), "expired")
}

func relicense(out *model.ResolutionOutput) error {
	out.Resolution.BestCandidate.Rights.LicenseID, out.Review.Rights.LicenseID = "GPL-3.0", "GPL-3.0"
	return nil
}

func TestAnyReplicaTakesTheAnswer(t *testing.T) {
	h := newApprovingHost(t)
	yes := h.yes(h.args)
	replica := func(key byte) {
		h.opts.Approval = &model.ApprovalOptions{Signer: signerOf(t, key), Now: h.clock.Now}
		var err error
		h.Registry, err = mcp.NewRegistry(nil, model.Tools(h.backend, h.opts))
		require.NoError(t, err)
	}
	replica(2)
	h.requireDenied(h.confirm(h.args, yes), "not to a question")
	replica(1)
	require.Nil(t, h.confirm(h.args, yes).Refusal)
}

func TestAFreedKeyIsAskedAboutAgain(t *testing.T) {
	for name, failure := range map[string]error{"by the backend": model.Down(nil), "by recovery": errors.New("timeout")} {
		t.Run(name, func(t *testing.T) {
			h := newApprovingHost(t, func(o *model.Options, _ *mcp.Options) {
				o.ReplayOptions.Recover = func(context.Context, idempotency.Key, idempotency.OperationID) (idempotency.Outcome, []byte, error) {
					return idempotency.NothingHappened, nil, nil
				}
			})
			h.backend.beforeWrite = failWrites(failure)
			require.Equal(t, mcp.CodeUnavailable, codeOf(h.confirm(h.args, h.yes(h.args))))
			h.backend.beforeWrite, h.backend.writes = nil, nil
			h.requireDenied(h.call(model.ToolConfirm, h.args), "cannot ask")
			require.Nil(t, h.confirm(h.args, h.yes(h.args)).Refusal)
		})
	}
}

func TestNobodyIsAskedInVain(t *testing.T) {
	h := newApprovingHost(t)
	wrong := modeltest.ConfirmInput(h.shown, "k")
	wrong.CandidateID = "other"
	require.Equal(t, mcp.CodeInvalidArguments, codeOf(h.confirm(modeltest.JSON(wrong), nil)))

	h.store.claimErr = errors.New("down")
	require.Equal(t, mcp.CodeUnavailable, codeOf(h.confirm(h.args, nil)))
	h.store.claimErr = nil

	var twin mcp.Result
	h.backend.beforeWrite = func(context.Context, model.Call) error { twin = h.confirm(h.args, nil); return nil }
	require.Nil(t, h.confirm(h.args, h.yes(h.args)).Refusal)
	require.Equal(t, mcp.CodeInProgress, codeOf(twin))

	h.caller = modeltest.Caller("eve")
	require.Equal(t, mcp.CodeNotFound, codeOf(h.confirm(h.args, nil)))
}

func TestUnansweredCallsNeverRunBesideAnAcceptedOne(t *testing.T) {
	h := newApprovingHost(t)
	yes := h.yes(h.args)
	h.backend.beforeWrite = failWrites(model.Down(nil)) // so the key is claimed and freed over and over
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 10 {
				h.confirm(h.args, nil)
			}
		})
	}
	for range 10 {
		h.confirm(h.args, yes)
	}
	wg.Wait()
	require.Len(t, h.backend.writes, 10)
}

func TestTheQuestionNamesEachRisk(t *testing.T) {
	h := newApprovingHost(t)
	require.NotContains(t, h.confirm(h.args, nil).Question.Message, "Risk")

	in := modeltest.ResolveInput()
	in.Request.RankerID = modeltest.RankerTextOnly
	shown := h.resolution(model.ToolResolve, modeltest.JSON(in))
	h.backend.record = func(r *model.Record) error {
		e := &r.Output.Resolution.BestCandidate.Evidence
		e.Rights.LicenseID, e.Rights.Status, e.Rights.AttributionRequired = "CC-BY-4.0", contracts.RightsAttributionRequired, true
		e.Provenance.Kind, e.Assessment.FidelityWarnings = contracts.ProvenanceGenerated, contracts.Lines{"The textures were halved."}
		r.Output.Review.Evidence = *e
		return nil
	}
	question := h.confirm(argumentsFor(model.ToolConfirm, shown, "k"), nil).Question.Message
	for _, words := range []string{
		string(shown.Resolution.BestCandidate.ModelIdentifier), "publish", "CC-BY-4.0", "credit", "generated", "low assurance", "The textures were halved.",
	} {
		require.Contains(t, question, words)
	}
}

func TestApprovalIsAnOption(t *testing.T) {
	h := &approvingHost{host: newHost(t)}
	require.Nil(t, h.confirm(argumentsFor(model.ToolConfirm, h.offer(""), "k"), &mcp.Answer{Action: mcp.AnswerAccept}).Refusal)
	require.False(t, h.last.Approved || h.backend.writes[1].Approved)

	for _, wrong := range []model.ApprovalOptions{{}, {Signer: signerOf(t, 1), Lifetime: -time.Minute}} {
		opts := modeltest.Options()
		opts.Approval = &wrong
		require.ErrorContains(t, model.Tools(h.backend, opts).Err, "Options.Approval")
	}
}
