package model_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// eachOperation runs test for every mutating tool, with valid arguments.
func eachOperation(t *testing.T, test func(t *testing.T, h *host, tool string, args []byte), configure ...func(*model.Options, *mcp.Options)) {
	for _, tool := range mutatingTools {
		t.Run(tool, func(t *testing.T) {
			h := newHost(t, configure...)
			args := argumentsFor(tool, h.offer(""), "k")
			h.backend.writes = nil
			test(t, h, tool, args)
		})
	}
}

func failWrites(err error) func(context.Context, model.Call) error {
	return func(context.Context, model.Call) error { return err }
}

func failAfterWrite(err error) func(context.Context, model.Call) error {
	return func(_ context.Context, call model.Call) error {
		model.Call{}.BeginWrite() // harmless
		call.BeginWrite()
		return err
	}
}

func TestARepeatGetsTheFirstResult(t *testing.T) {
	eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
		first := h.call(tool, args)
		require.Nil(t, first.Refusal)
		h.clock.Advance(24*time.Hour - time.Second)
		want := strings.ReplaceAll(wire(t, first), `Replay":false`, `Replay":true`)
		want = strings.ReplaceAll(want, `Replay\":false`, `Replay\":true`)
		require.Equal(t, want, wire(t, h.call(tool, args)))
		require.Len(t, h.backend.writes, 1)

		var stored idempotency.Record
		require.NoError(t, stored.UnmarshalBinary(h.store.written[len(h.store.written)-2]))
		require.Equal(t, string(first.StructuredContent), string(stored.Result), "the output alone is stored")
		require.Equal(t, h.backend.writes[0].Operation, stored.Operation)
	})
}

func TestAKeyWithOtherArgumentsConflicts(t *testing.T) {
	other := map[string]conformance.Edit{
		model.ToolResolve: conformance.Set("/request/revision", `1`), model.ToolConfirm: conformance.Set("/semanticRiskAccepted", `true`),
		model.ToolRetry: conformance.Set("/excludedCandidateIds", `["a"]`), model.ToolCancel: conformance.Set("/reasonCode", `"a"`),
		model.ToolRebuild: conformance.Set("/mode", `"repair"`),
	}
	eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
		require.Empty(t, h.code(tool, args))
		refusal := h.call(tool, conformance.Patch(t, args, other[tool])).Refusal
		require.ErrorContains(t, refusal, "CONFLICT: The idempotency key")
		require.Len(t, h.backend.writes, 1)
	})
}

func TestWhatMakesAResolveTheSame(t *testing.T) {
	h := newHost(t)
	args := mcptest.JSON(mcptest.ResolveInput())
	first := h.resolution(model.ToolResolve, args)
	for path, value := range map[string]string{
		"/sourceFile/download_url": `"https://other.example/fresh?sig=1"`, "/sourceFile/file_name": `"b.glb"`,
		"/sourceFile/mime_type": `"model/obj"`, "/request/query": `" blue  writing desk"`, "/request/hardConstraints": `{}`,
	} {
		require.Equal(t, first, h.resolution(model.ToolResolve, conformance.Patch(t, args, conformance.Set(path, value))), path)
	}
	for path, value := range map[string]string{
		"/sourceFile/file_id": `"file-2"`, "/request/query": `"Blue writing desk"`,
		"/rightsAttestation/basis": `"public-domain"`, "/rightsAttestation/licenseId": `"MIT"`,
	} {
		require.Equal(t, mcp.CodeConflict, h.code(model.ToolResolve, conformance.Patch(t, args, conformance.Set(path, value))), path)
	}
	require.Len(t, h.backend.writes, 1)

	require.Empty(t, h.code(model.ToolCancel, argumentsFor(model.ToolCancel, first, mcptest.ResolveInput().IdempotencyKey)), "another tool")
	require.Equal(t, first, h.resolution(model.ToolResolve, args), "the first result, not the present state")

	for _, caller := range []mcp.Caller{mcptest.Caller("eve"), {Subject: "ada", Kind: mcp.CallerService, Scopes: h.caller.Scopes, Capabilities: h.caller.Capabilities}} {
		h.caller = caller
		require.NotEqual(t, first.Resolution.ResolutionID, h.resolution(model.ToolResolve, args).Resolution.ResolutionID)
	}
	h.caller = mcptest.Caller("ada")
	h.clock.Advance(24 * time.Hour)
	require.NotEqual(t, first.Resolution.ResolutionID, h.resolution(model.ToolResolve, args).Resolution.ResolutionID, "the record has expired")
}

func TestARunThatOutlastsItsLeaseAndItsCaller(t *testing.T) {
	eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
		callerCtx, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		var running, late mcp.Result
		h.backend.beforeWrite = func(ctx context.Context, _ model.Call) error {
			if deadline, ok := ctx.Deadline(); !ok || time.Until(deadline) >= 5*time.Minute {
				return errors.New("the deadline must fall inside the lease")
			}
			h.clock.Advance(5*time.Minute - time.Second)
			running = h.call(tool, args)
			h.clock.Advance(time.Second)
			late = h.call(tool, args)
			hangUp()
			return ctx.Err()
		}
		result, err := h.Call(callerCtx, h.caller, tool, args)
		require.NoError(t, err)
		require.Nil(t, result.Refusal)
		require.Equal(t, mcp.CodeInProgress, codeOf(running))
		require.Contains(t, running.Content[0].Text, `"retry_after_seconds":1`)
		require.Equal(t, mcp.CodeOutcomeUnknown, codeOf(late))
		require.Contains(t, late.Refusal.Hint, "new idempotency key")
		require.Empty(t, h.code(tool, args))
		require.Len(t, h.backend.writes, 1)
	})
}

func TestWhichErrorsFreeTheKey(t *testing.T) {
	for name, c := range map[string]struct {
		write         func(context.Context, model.Call) error
		first, second mcp.Code
	}{
		"a refusal":               {failWrites(&mcp.Error{Code: mcp.CodeRateLimited}), mcp.CodeRateLimited, ""},
		"an error":                {failWrites(errors.New("timeout")), mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
		"unavailable":             {failWrites(&mcp.Error{Code: mcp.CodeUnavailable, Cause: model.ErrChanged}), mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
		"outcome unknown":         {failWrites(&mcp.Error{Code: mcp.CodeOutcomeUnknown}), mcp.CodeOutcomeUnknown, mcp.CodeOutcomeUnknown},
		"an inner guard":          {failWrites(idempotency.Unchanged(idempotency.ErrConflict)), mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
		"down":                    {failWrites(model.Down(errors.New("no connection"))), mcp.CodeUnavailable, ""},
		"down, wrapped":           {failWrites(fmt.Errorf("opening: %w", model.Down(nil))), mcp.CodeUnavailable, ""},
		"down as a cause":         {failWrites(&mcp.Error{Code: mcp.CodeUnavailable, Cause: model.Down(nil)}), mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
		"a wrapped refusal":       {failWrites(fmt.Errorf("reading: %w", model.ErrNotFound)), mcp.CodeNotFound, ""},
		"a refusal after a write": {failAfterWrite(fmt.Errorf("reading back: %w", model.ErrNotFound)), mcp.CodeOutcomeUnknown, mcp.CodeOutcomeUnknown},
		"down after a write":      {failAfterWrite(model.Down(nil)), mcp.CodeOutcomeUnknown, mcp.CodeOutcomeUnknown},
		"an error after a write":  {failAfterWrite(errors.New("timeout")), mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
		"a panic":                 {func(context.Context, model.Call) error { panic(model.ErrChanged) }, mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
				h.backend.beforeWrite = c.write
				require.Equal(t, c.first, h.code(tool, args))
				h.backend.beforeWrite = nil
				require.Equal(t, c.second, h.code(tool, args))
			})
		})
	}
}

func TestAStoreThatFails(t *testing.T) {
	eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
		h.store.claimErr = &mcp.Error{Code: mcp.CodeNotFound, Message: "private"}
		require.Equal(t, mcp.CodeUnavailable, h.code(tool, args))
		require.Empty(t, h.backend.writes)

		h.store.claimErr, h.store.swapErr = nil, errors.New("down")
		require.Empty(t, h.code(tool, args), "the result is given though it could not be stored")
		require.Equal(t, mcp.CodeInProgress, h.code(tool, args))
	}, func(o *model.Options, _ *mcp.Options) { o.ReplayOptions.StoreTimeout = 10 * time.Millisecond })
}

func TestAFloodOfResolvesBlocksNothingElse(t *testing.T) {
	h := newHost(t, func(o *model.Options, _ *mcp.Options) { o.ReplayOptions.Quota = 2 })
	shown := h.offer("")
	resolve := func(key model.IdempotencyKey) mcp.Code {
		return h.code(model.ToolResolve, argumentsFor(model.ToolResolve, shown, key))
	}
	require.Empty(t, resolve("second"))
	require.Equal(t, mcp.CodeRateLimited, resolve("third"))
	require.Empty(t, resolve("second"))
	require.Empty(t, h.code(model.ToolCancel, argumentsFor(model.ToolCancel, shown, "third")))
	h.caller = mcptest.Caller("eve")
	require.Empty(t, resolve("third"))
}

func TestConcurrentRepeatsRunOnce(t *testing.T) {
	eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
		results := make([]mcp.Result, 16)
		var wg sync.WaitGroup
		for i := range results {
			wg.Go(func() { results[i], _ = h.Call(t.Context(), h.caller, tool, args) })
		}
		wg.Wait()
		for _, result := range results {
			require.True(t, result.StructuredContent != nil || codeOf(result) == mcp.CodeInProgress)
		}
		require.Len(t, h.backend.writes, 1)
	})
}

func TestAReplayIsCheckedAgain(t *testing.T) {
	eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
		first := h.call(tool, args)
		if tool != model.ToolRebuild {
			h.backend.record = func(r *model.Record) error { r.Owner = "eve"; return nil }
			require.Equal(t, mcp.CodeNotFound, h.code(tool, args))
			h.backend.record = nil
		}
		if len(first.Content) == 4 {
			h.backend.previews = func(images *review.Images) error { images[0] = images[3]; return nil }
			require.Equal(t, mcp.CodeUnavailable, h.code(tool, args))
			h.backend.previews = nil
		}
		require.Empty(t, h.code(tool, args))
		require.Len(t, h.backend.writes, 1)
	})
}

func TestMissingPreviewsDoNotFreeTheKey(t *testing.T) {
	h := newHost(t)
	args := mcptest.JSON(mcptest.ResolveInput())
	h.backend.previews = func(*review.Images) error { return model.ErrNotFound }
	require.Equal(t, mcp.CodeUnavailable, h.code(model.ToolResolve, args))
	h.backend.previews = nil
	require.Len(t, h.call(model.ToolResolve, args).Content, 4)
	require.Len(t, h.backend.writes, 1)
}

func TestRecovery(t *testing.T) {
	const done = `{"operationId":"op","mode":"full","state":"running","idempotentReplay":false}`
	for name, c := range map[string]struct {
		outcome      idempotency.Outcome
		output       string
		code         mcp.Code
		asked, wrote int
	}{
		"happened":         {idempotency.Happened, done, "", 1, 1},
		"nothing happened": {idempotency.NothingHappened, "", "", 1, 2},
		"still unknown":    {idempotency.StillUnknown, "", mcp.CodeOutcomeUnknown, 2, 1},
		"an invalid one":   {idempotency.Happened, `{}`, mcp.CodeOutcomeUnknown, 2, 1},
		"another's":        {idempotency.Happened, strings.Replace(done, "full", "repair", 1), mcp.CodeOutcomeUnknown, 2, 1},
	} {
		t.Run(name, func(t *testing.T) {
			var asked []idempotency.OperationID
			h := newHost(t, func(o *model.Options, _ *mcp.Options) {
				o.ReplayOptions.Recover = func(_ context.Context, key idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
					require.Equal(t, idempotency.Key{Requester: "ada", Tool: model.ToolRebuild, IdempotencyKey: "k"}, key)
					asked = append(asked, op)
					return c.outcome, []byte(c.output), nil
				}
			})
			args := argumentsFor(model.ToolRebuild, model.ResolutionOutput{}, "k")
			h.backend.beforeWrite = failWrites(errors.New("timeout"))
			require.Equal(t, mcp.CodeUnavailable, h.code(model.ToolRebuild, args))
			h.backend.beforeWrite = nil
			require.Equal(t, c.code, h.code(model.ToolRebuild, args))
			require.Equal(t, c.code, h.code(model.ToolRebuild, args))
			require.Len(t, asked, c.asked)
			require.Equal(t, h.backend.writes[0].Operation, asked[0])
			require.Len(t, h.backend.writes, c.wrote)
		})
	}
}

func TestRowsOfATypeScriptHost(t *testing.T) {
	const args = `{"request":{"query":"tall walnut bookcase","revision":0},"idempotencyKey":"order-5521"}`
	fingerprint, err := idempotency.ParseFingerprint("f35aeebec86e346fe3b56e8cbb08a4d1b0ca69a11140fc68f02ba7d233f7538a")
	require.NoError(t, err)
	for code, result := range map[mcp.Code]func(model.ResolutionOutput) []byte{
		"":                     mcptest.JSON[model.ResolutionOutput],
		mcp.CodeOutcomeUnknown: func(model.ResolutionOutput) []byte { return nil },
		mcp.CodeUnavailable:    func(model.ResolutionOutput) []byte { return []byte(`{"resolution":{}}`) },
	} {
		h := newHost(t)
		h.caller = mcptest.Caller("user|4471")
		earlier := h.offer("")
		require.NoError(t, idempotency.Import(t.Context(), h.store, idempotency.Row{
			Key:         idempotency.Key{Requester: "user|4471", Tool: model.ToolResolve, IdempotencyKey: "order-5521"},
			Fingerprint: fingerprint, ExpiresAt: h.clock.Now().Add(time.Hour), Result: result(earlier),
		}))
		require.Equal(t, code, h.code(model.ToolResolve, []byte(args)))
		if code == "" {
			require.Equal(t, earlier, h.resolution(model.ToolResolve, []byte(args)))
		}
		require.Equal(t, mcp.CodeConflict, h.code(model.ToolResolve, []byte(strings.Replace(args, "tall", "low", 1))))
		require.Len(t, h.backend.writes, 1)
	}
}

// Fingerprints are stored, so these texts never change.
func TestFingerprintBytes(t *testing.T) {
	hash, token := contracts.Hash(strings.Repeat("a", 64)), strings.Repeat("T", 32)
	quoted := `"` + string(hash) + `"`
	type input interface {
		Fingerprint(string) (idempotency.Fingerprint, error)
	}
	answers := model.Answers{{QuestionID: "q", Answer: "<é> \"\u2028"}}
	for text, in := range map[string]input{
		`"confirm_model_candidate","input":{"resolutionId":"r","candidateId":"c","confirmationToken":"` + token + `","viewSha256s":[` +
			strings.Repeat(quoted+",", 3) + quoted + `],"semanticRiskAccepted":false,"idempotencyKey":"k"}`: model.ConfirmInput{
			ResolutionID: "r", CandidateID: "c", ConfirmationToken: contracts.SignedToken(token), ViewSHA256s: [4]contracts.Hash{hash, hash, hash, hash}, IdempotencyKey: "k",
		},
		`"retry_model_resolution","input":{"resolutionId":"r","refinementAnswers":[{"questionId":"q","answer":"<é> \"` + "\u2028" +
			`"}],"excludedCandidateIds":["b","a"],"idempotencyKey":"k"}`: model.RetryInput{
			ResolutionID: "r", RefinementAnswers: answers, ExcludedCandidateIDs: []contracts.Segment{"b", "a"}, IdempotencyKey: "k",
		},
		`"cancel_model_resolution","input":{"resolutionId":"r","idempotencyKey":"k"}`:                  model.CancelInput{ResolutionID: "r", IdempotencyKey: "k"},
		`"cancel_model_resolution","input":{"resolutionId":"r","reasonCode":"x","idempotencyKey":"k"}`: model.CancelInput{ResolutionID: "r", ReasonCode: "x", IdempotencyKey: "k"},
		`"rebuild_model_catalog_index","input":{"mode":"full","idempotencyKey":"k"}`:                   model.RebuildInput{Mode: "full", IdempotencyKey: "k"},
	} {
		got, err := in.Fingerprint("ada")
		require.NoError(t, err)
		want := contracts.HashOf([]byte("assetmcp:model-tool-call:v1\x00" + `{"requesterId":"ada","toolName":` + text + `}`))
		require.Equal(t, string(want), got.String(), text)
		_, err = in.Fingerprint("")
		require.Error(t, err)
	}
}
