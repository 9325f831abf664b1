package model_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// inState makes a record that awaits confirmation seem to be in another state.
func inState(state contracts.State) hook[model.Record] {
	return func(r *model.Record) error {
		now := &r.Output.Resolution
		if now.State, now.StateReasonCode = state, "rigged"; state == contracts.StateCompleted {
			now.FinalAssetRef = &now.BestCandidate.AssetRef.Existing.Asset
		}
		return nil
	}
}

func TestEachToolInEachState(t *testing.T) {
	for _, state := range contracts.States() {
		in := func(states ...contracts.State) bool { return slices.Contains(states, state) }
		for tool, allowed := range map[string]bool{
			model.ToolGet:     true,
			model.ToolConfirm: in("awaiting-confirmation"),
			model.ToolRetry:   in("awaiting-confirmation", "unresolved", "failed"),
			model.ToolCancel:  !in("promoting", "completed", "failed"),
		} {
			t.Run(string(state)+"/"+tool, func(t *testing.T) {
				h := newHost(t)
				args := argumentsFor(tool, h.offer(""), "k")
				h.backend.record = inState(state)
				h.backend.beforeWrite = failWrites(&mcp.Error{Code: mcp.CodePrivacyBlocked}) // shows that the backend was reached
				want := mcp.CodePrivacyBlocked
				switch {
				case !allowed:
					want = mcp.CodeConflict
				case tool == model.ToolGet, tool == model.ToolCancel && in("cancelled"):
					want = ""
				}
				require.Equal(t, want, h.code(tool, args))
			})
		}
	}
}

func TestSomeoneElsesIsMissing(t *testing.T) {
	h := newHost(t)
	shown := h.offer("")
	h.caller = mcptest.Caller("eve")
	h.caller.Superuser = true
	for _, tool := range []string{model.ToolGet, model.ToolConfirm, model.ToolRetry, model.ToolCancel} {
		args := argumentsFor(tool, shown, "k")
		want := wire(t, mcp.ErrorResult(model.ErrNotFound))
		for _, record := range []hook[model.Record]{
			nil,
			func(*model.Record) error { return &mcp.Error{Code: mcp.CodeNotFound, Message: "No such row."} },
			func(r *model.Record) error { r.Output = model.ResolutionOutput{}; return nil }, // nor does a broken record show
		} {
			h.backend.record = record
			require.Equal(t, want, wire(t, h.call(tool, args)))
		}
		require.Equal(t, want, wire(t, h.call(tool, conformance.Patch(t, args, conformance.Set("/resolutionId", `"res-99"`)))))
	}
	require.Len(t, h.backend.writes, 1)
}

func TestConfirmRepeatsWhatWasShown(t *testing.T) {
	for _, rankerID := range []contracts.LaxID{mcptest.RankerDefault, mcptest.RankerTextOnly} {
		h := newHost(t)
		shown := h.offer(rankerID)
		good := mcptest.ConfirmInput(shown, "k")
		require.Equal(t, rankerID == mcptest.RankerTextOnly, good.SemanticRiskAccepted)
		for i, c := range []struct {
			fault string
			spoil func(*model.ConfirmInput)
		}{
			{"/candidateId mismatch", func(in *model.ConfirmInput) { in.CandidateID = "other" }},
			{"/confirmationToken mismatch", func(in *model.ConfirmInput) { in.ConfirmationToken += "A" }},
			{"/confirmationToken mismatch", func(in *model.ConfirmInput) {
				in.ConfirmationToken = h.offer(rankerID).Resolution.Seen().ConfirmationToken
			}},
			{"/viewSha256s mismatch", func(in *model.ConfirmInput) { slices.Reverse(in.ViewSHA256s[:]) }},
			{"/viewSha256s mismatch", func(in *model.ConfirmInput) { in.ViewSHA256s[3] = shown.Review.Views[3].Preview.SHA256 }},
			{"/semanticRiskAccepted const", func(in *model.ConfirmInput) { in.SemanticRiskAccepted = !in.SemanticRiskAccepted }},
		} {
			in := good
			c.spoil(&in)
			result := h.call(model.ToolConfirm, mcptest.JSON(in))
			require.Equal(t, []string{c.fault}, faultsOf(result), i)
			require.NotContains(t, wire(t, result), good.ConfirmationToken)
		}
		require.Equal(t, contracts.StateCompleted, h.resolution(model.ToolConfirm, mcptest.JSON(good)).Resolution.State, "the key is still free")
	}
}

func TestRetryAnswersThisRevisionsQuestions(t *testing.T) {
	for name, c := range map[string]struct {
		rankerID  contracts.LaxID // the text-only one leads to the question "details"
		questions string
		faults    []string
	}{
		"the question":       {mcptest.RankerTextOnly, "details", nil},
		"another question":   {mcptest.RankerTextOnly, "details Details", []string{"/refinementAnswers/1/questionId mismatch"}},
		"a free refinement":  {"", "anything", nil},
		"two free ones":      {"", "one two", []string{"/refinementAnswers maxItems"}},
		"no answer, no help": {"", "", []string{"/refinementAnswers minItems"}},
	} {
		h := newHost(t)
		in := model.RetryInput{ResolutionID: h.offer(c.rankerID).Resolution.ResolutionID, IdempotencyKey: "k"}
		for id := range strings.FieldsSeq(c.questions) {
			in.RefinementAnswers = append(in.RefinementAnswers, model.Answer{QuestionID: contracts.ID(id), Answer: "wooden"})
		}
		result := h.call(model.ToolRetry, mcptest.JSON(in))
		require.Equal(t, c.faults, faultsOf(result), name)
		require.Equal(t, c.faults != nil, result.IsError, name)
	}
}

func TestRevisionThreeIsTheLast(t *testing.T) {
	h := newHost(t)
	shown := h.offer("")
	for revision := range contracts.MaxRevision {
		shown = h.resolution(model.ToolRetry, argumentsFor(model.ToolRetry, shown, newKey()))
		require.Equal(t, revision+1, shown.Resolution.RequestRevision)
	}
	require.Equal(t, mcp.CodeConflict, h.code(model.ToolRetry, argumentsFor(model.ToolRetry, shown, newKey())))
	require.Empty(t, h.code(model.ToolConfirm, argumentsFor(model.ToolConfirm, shown, newKey())))
}

func TestCancellingAgainChangesNothing(t *testing.T) {
	h := newHost(t)
	shown := h.offer("")
	first := h.resolution(model.ToolCancel, argumentsFor(model.ToolCancel, shown, "k1"))
	again := model.CancelInput{ResolutionID: shown.Resolution.ResolutionID, ReasonCode: "other", IdempotencyKey: "k2"}
	require.Equal(t, first, h.resolution(model.ToolCancel, mcptest.JSON(again)))
	require.Len(t, h.backend.writes, 2)
}

func TestACallThatSlipsInAfterTheChecksWins(t *testing.T) {
	for _, pair := range [][2]string{
		{model.ToolConfirm, model.ToolCancel}, {model.ToolCancel, model.ToolConfirm}, {model.ToolConfirm, model.ToolRetry}, {model.ToolRetry, model.ToolRetry},
	} {
		h := newHost(t)
		shown := h.offer("")
		var winner model.ResolutionOutput
		h.backend.beforeWrite = func(context.Context, model.Call) error {
			h.backend.beforeWrite = nil
			winner = h.resolution(pair[1], argumentsFor(pair[1], shown, "fast"))
			return nil
		}
		require.Equal(t, mcp.CodeConflict, h.code(pair[0], argumentsFor(pair[0], shown, "slow")), pair)
		require.Equal(t, winner, h.resolution(model.ToolGet, argumentsFor(model.ToolGet, shown, "")))
	}
}
