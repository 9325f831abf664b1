package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

var errHiccup = errors.New("hiccup")

// Each read of a record or a flag fails in turn, before the write or after it.
func TestOneFailedReadCostsNothing(t *testing.T) {
	for name, fail := range map[string]func() error{
		"an error": func() error { return errHiccup },
		"a panic":  func() error { panic(errHiccup) },
		"a lag":    func() error { return fmt.Errorf("hiccup: %w", model.ErrNotFound) },
	} {
		for _, tool := range mutatingTools {
			t.Run(name+"/"+tool, func(t *testing.T) {
				for failing, reached := 1, true; reached; failing++ {
					left := 0
					read := func() error {
						if left--; left == 0 {
							return fail()
						}
						return nil
					}
					h := newHost(t, func(o *model.Options, _ *mcp.Options) {
						o.Flags = func(context.Context, mcp.Caller, string) (bool, error) { return true, read() }
					})
					args := argumentsFor(tool, h.offer(""), "k")
					h.backend.record = func(r *model.Record) error { r.PVOX = true; return read() }
					h.backend.writes, left = nil, failing

					code := h.code(tool, args)
					if reached, left = left <= 0, 0; code != "" {
						require.ErrorContains(t, h.last.Cause, "hiccup")
						require.True(t, code == mcp.CodeUnavailable || len(h.backend.writes) == 0, "a refusal promises that nothing changed")
					}
					require.Empty(t, h.code(tool, args), "after read %d failed", failing)
					require.Len(t, h.backend.writes, 1)
				}
			})
		}
	}
}

func TestTheObserverHearsWhatTheClientDoesNot(t *testing.T) {
	for name, write := range map[string]func(context.Context, model.Call) error{
		"down":                    failWrites(model.Down(errHiccup)),
		"a wrapped refusal":       failWrites(fmt.Errorf("%w: %w", errHiccup, model.ErrNotFound)),
		"a refusal after a write": failAfterWrite(fmt.Errorf("%w: %w", errHiccup, model.ErrNotFound)),
		"down after a write":      failAfterWrite(model.Down(errHiccup)),
	} {
		t.Run(name, func(t *testing.T) {
			eachOperation(t, func(t *testing.T, h *host, tool string, args []byte) {
				h.backend.beforeWrite = write
				require.NotContains(t, wire(t, h.call(tool, args)), "hiccup")
				require.ErrorContains(t, h.last.Cause, "hiccup")
			})
		})
	}
}

func TestAFullStoreIsNotTheCallersFault(t *testing.T) {
	h := newHost(t, func(o *model.Options, _ *mcp.Options) {
		o.Replays = idempotency.NewMemoryStore(&idempotency.MemoryOptions{MaxRecords: 1})
	})
	shown := h.offer("")
	h.caller = modeltest.Caller("eve")
	require.Equal(t, mcp.CodeUnavailable, h.code(model.ToolResolve, argumentsFor(model.ToolResolve, shown, "k")))
	require.ErrorIs(t, h.last.Cause, idempotency.ErrStoreFull)
}

// recovers has every unknown outcome turn out to have had that output.
func recovers(output *[]byte) func(*model.Options, *mcp.Options) {
	return func(o *model.Options, _ *mcp.Options) {
		o.ReplayOptions.Recover = func(context.Context, idempotency.Key, idempotency.OperationID) (idempotency.Outcome, []byte, error) {
			return idempotency.Happened, *output, nil
		}
	}
}

func TestARecoveredOutputNeedNotBeNormalized(t *testing.T) {
	for name, marshal := range map[string]func(model.ResolutionOutput) ([]byte, error){
		"encoding/json":  func(out model.ResolutionOutput) ([]byte, error) { return json.Marshal(out) },
		"schema.Marshal": schema.Marshal[model.ResolutionOutput],
	} {
		t.Run(name, func(t *testing.T) {
			var kept, want []byte
			h := newHost(t, recovers(&kept))
			h.backend.resolution = func(out *model.ResolutionOutput) (err error) {
				want = modeltest.JSON(*out)
				asset := out.Resolution.BestCandidate.AssetRef.Existing
				out.Resolution.ContractVersion, out.Resolution.RefinementQuestions, asset.Disposition, asset.Asset.ContractVersion = "", nil, "", ""
				out.Review.Subject.Candidate.Kind, out.Review.Views[0].Preview.Width = "", 0
				kept, err = marshal(*out)
				return errors.Join(err, errHiccup)
			}
			args := argumentsFor(model.ToolResolve, model.ResolutionOutput{}, "k")
			require.Equal(t, mcp.CodeUnavailable, h.code(model.ToolResolve, args))
			require.Equal(t, string(want), string(h.call(model.ToolResolve, args).StructuredContent), "%v", h.last.Cause)
		})
	}
}

func TestAnothersResolutionIsNeverPassedOn(t *testing.T) {
	for _, tool := range []string{model.ToolResolve, model.ToolRetry} {
		t.Run(tool, func(t *testing.T) {
			h := newHost(t)
			others := h.offer("")
			if tool == model.ToolRetry {
				others = h.resolution(tool, argumentsFor(tool, others, "k"))
			}
			h.caller = modeltest.Caller("eve")
			args := argumentsFor(tool, h.offer(""), "k")
			h.backend.resolution, h.backend.writes = replaceWith(others), nil
			h.requireHidden(tool, args, "requester's")
			require.Equal(t, mcp.CodeNotFound, h.code(tool, args))
			require.Len(t, h.backend.writes, 1)
		})
	}
}

func TestADecisionDoesNotEndAsItsOpposite(t *testing.T) {
	for _, c := range []struct {
		tool  string
		state contracts.State
	}{
		{model.ToolCancel, contracts.StateCompleted}, {model.ToolCancel, contracts.StatePromoting}, {model.ToolCancel, contracts.StateFailed},
		{model.ToolConfirm, contracts.StateCancelled},
	} {
		t.Run(c.tool+"/"+string(c.state), func(t *testing.T) {
			var kept []byte
			h := newHost(t, recovers(&kept))
			r := model.Record{Output: h.offer("")}
			args := argumentsFor(c.tool, r.Output, "k")
			require.NoError(t, inState(c.state)(&r))
			h.backend.cancel, h.backend.resolution = replaceWith(r.Output.Resolution), replaceWith(r.Output)
			h.requireHidden(c.tool, args, "/state must not be "+string(c.state))

			kept = modeltest.JSON(model.CancelOutput{Resolution: r.Output.Resolution})
			require.Equal(t, mcp.CodeOutcomeUnknown, h.code(c.tool, args))
			require.ErrorContains(t, h.last.Cause, "/state must not be", "nor is it recovered")
		})
	}
}

func TestHardConstraintsHoldInEveryOutput(t *testing.T) {
	request := modeltest.Request()
	request.HardConstraints.MaxTriangles = 5000
	const cause = "/technicalProfile must meet the hard constraints of the request: triangle-budget-exceeded"
	heavier := func(out *model.ResolutionOutput) error {
		best := out.Resolution.BestCandidate
		if best.TechnicalProfile.TriangleCount = 5001; out.Review != nil {
			out.Review.Evidence = best.Evidence
		}
		return nil
	}
	resolve := func(key model.IdempotencyKey) []byte {
		return modeltest.JSON(model.ResolveInput{Request: request, IdempotencyKey: key})
	}

	for _, tool := range []string{model.ToolResolve, model.ToolGet, model.ToolConfirm, model.ToolRetry, model.ToolCancel} {
		t.Run(tool, func(t *testing.T) {
			h := newHost(t)
			args := argumentsFor(tool, h.resolution(model.ToolResolve, resolve("first")), "k")
			h.backend.resolution = heavier
			h.backend.cancel = func(r *model.Resolution) error { return heavier(&model.ResolutionOutput{Resolution: *r}) }
			switch tool {
			case model.ToolResolve:
				args = resolve("k")
			case model.ToolGet:
				h.backend.record = func(r *model.Record) error { return heavier(&r.Output) }
			}
			h.requireHidden(tool, args, cause)
		})
	}
	t.Run("search", func(t *testing.T) {
		h, in := newHost(t), model.SearchInput{Request: request}
		in.Request.Query = "wooden furniture"
		h.backend.search = func(out *model.SearchOutput) error { out.Matches[2].TechnicalProfile.TriangleCount = 5001; return nil }
		h.requireHidden(model.ToolSearch, modeltest.JSON(in), "/matches/2"+cause)
	})
	t.Run("replay", func(t *testing.T) {
		h := newHost(t)
		stored := h.offer("")
		require.NoError(t, heavier(&stored))
		fingerprint, err := model.ResolveInput{Request: request, IdempotencyKey: "k"}.Fingerprint("ada")
		require.NoError(t, err)
		require.NoError(t, idempotency.Import(t.Context(), h.store, idempotency.Row{
			Key:         idempotency.Key{Requester: "ada", Tool: model.ToolResolve, IdempotencyKey: "k"},
			Fingerprint: fingerprint, ExpiresAt: h.clock.Now().Add(idempotency.DefaultRetention), Result: modeltest.JSON(stored),
		}))
		h.requireHidden(model.ToolResolve, resolve("k"), cause)
	})
}

func TestAWrongTokenSaysWhereToGetThePresentOne(t *testing.T) {
	h := newHost(t)
	in := modeltest.ConfirmInput(h.offer(""), "k")
	in.ConfirmationToken += "A"
	require.Contains(t, h.call(model.ToolConfirm, modeltest.JSON(in)).Refusal.Faults[0].Rule, model.ToolGet)
}

// A backend may turn an answer such as "fewer triangles" into a tighter constraint.
func TestAReplayIsNotHeldToALaterRevisionsConstraints(t *testing.T) {
	h := newHost(t)
	args := argumentsFor(model.ToolResolve, model.ResolutionOutput{}, "k")
	first := h.resolution(model.ToolResolve, args)
	h.backend.record = func(r *model.Record) error {
		r.Request.Revision, r.Request.HardConstraints.MaxTriangles = 1, 1
		r.Output = model.ResolutionOutput{Resolution: model.Resolution{
			ResolutionID: first.Resolution.ResolutionID, RequestRevision: 1, Attempts: 1, State: contracts.StateUnresolved, StateReasonCode: "no-match",
		}}
		return nil
	}
	require.Equal(t, first, h.resolution(model.ToolResolve, args))
}
