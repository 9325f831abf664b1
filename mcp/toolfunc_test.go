package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
)

type keyedIn struct {
	Key   mcp.IdempotencyKey `json:"key"`
	Count int                `json:"count,omitzero" minimum:"1" default:"1"`
}

func funcFamily[In any](opts *mcp.ToolOptions, fn func(context.Context, *mcp.Call, In) (noteOut, error)) mcp.Family {
	return mcp.Family{Tools: []mcp.Tool{mcp.ToolFunc("note", "Takes a note.", fn, opts)}}
}

func succeed[In any](context.Context, *mcp.Call, In) (noteOut, error) { return noteOut{Count: 1}, nil }

func TestToolFuncEnforcesWhatItAdvertises(t *testing.T) {
	needs := noteContract("").Descriptor.Requires
	for code, c := range map[mcp.Code]struct {
		caller mcp.Caller
		flag   string
	}{
		"":                       {writer(), "notes"},
		mcp.CodeUnauthenticated:  {mcp.Caller{}, "notes"},
		mcp.CodeDisabled:         {writer(), "other"},
		mcp.CodePermissionDenied: {mcp.Caller{Subject: "ada", Scopes: needs.Scopes}, "notes"},
	} {
		h := newHost(t, mcp.Options{}, funcFamily(&mcp.ToolOptions{Requires: needs, Flags: mcp.FlagsOn(c.flag)}, succeed[noteIn]))
		_, event := h.note(c.caller, `{}`)
		require.Equal(t, code, event.Code)
		require.Equal(t, needs, h.descriptor().Requires)
	}

	h := newHost(t, mcp.Options{}, funcFamily(nil, succeed[struct{}]))
	_, event := h.note(mcp.Caller{}, `{}`)
	require.Equal(t, mcp.CodeUnauthenticated, event.Code, "even with no options")
	require.Equal(t, mcp.Annotations{Destructive: true, OpenWorld: true}, h.descriptor().Annotations)
}

func TestToolFuncMistakes(t *testing.T) {
	type optionalKey struct {
		Key mcp.IdempotencyKey `json:"key,omitzero"`
	}
	type nullableKey struct {
		Key *mcp.IdempotencyKey `json:"key"`
	}
	once := &mcp.ToolOptions{Replays: idempotency.NewMemoryStore(nil)}
	for i, c := range []struct {
		want   string
		family mcp.Family
	}{
		{"a function", funcFamily[noteIn](nil, nil)},
		{"structs", funcFamily(once, succeed[string])},
		{"JSON objects", funcFamily(nil, succeed[time.Time])},
		{"JSON objects", funcFamily(nil, succeed[schema.Optional[noteIn]])},
		{"ToolOptions.Flags", funcFamily(&mcp.ToolOptions{Requires: mcp.Requirements{Flag: "f"}}, succeed[noteIn])},
		{"negative", funcFamily(&mcp.ToolOptions{Timeout: -1}, succeed[noteIn])},
		{"Burst", funcFamily(&mcp.ToolOptions{RateLimit: mcp.RateLimit{PerMinute: 1}}, succeed[noteIn])},
		{"does nothing without", funcFamily(nil, succeed[keyedIn])},
		{"one required field", funcFamily(once, succeed[noteIn])},
		{"one required field", funcFamily(once, succeed[optionalKey])},
		{"one required field", funcFamily(once, succeed[nullableKey])},
		{"idempotency:", funcFamily(&mcp.ToolOptions{Replays: once.Replays, ReplayOptions: idempotency.Options{Quota: -1}}, succeed[keyedIn])},
	} {
		_, err := mcp.NewRegistry(nil, c.family)
		require.ErrorContains(t, err, c.want, i)
	}
}

func TestToolFuncRunsOncePerKey(t *testing.T) {
	var operations []idempotency.OperationID
	opts := &mcp.ToolOptions{Replays: idempotency.NewMemoryStore(nil), ReplayOptions: idempotency.Options{Quota: 1}}
	h := newHost(t, mcp.Options{}, funcFamily(opts, func(_ context.Context, call *mcp.Call, _ keyedIn) (noteOut, error) {
		operations = append(operations, call.Operation)
		return noteOut{Count: len(operations)}, nil
	}))
	require.True(t, h.descriptor().Annotations.Idempotent)

	first, event := h.note(writer(), `{"key":"k"}`)
	require.Equal(t, mcp.Details{Operation: operations[0]}, event.Details)
	again, event := h.note(writer(), `{"count":1.0,"key":"k"}`)
	require.Equal(t, first, again)
	require.Equal(t, mcp.Details{Operation: operations[0], Replayed: true}, event.Details)

	_, event = h.note(writer(), `{"key":"k","count":2}`)
	require.Equal(t, mcp.CodeConflict, event.Code)
	_, event = h.note(writer(), `{"key":"another"}`)
	require.Equal(t, mcp.CodeRateLimited, event.Code)
	require.Len(t, operations, 1)

	h.note(mcp.Caller{Subject: "ada", Kind: mcp.CallerService}, `{"key":"k"}`)
	require.Len(t, operations, 2, "a service with a user's subject is another caller")
}

func TestToolFuncFreesAKeyOnlyIfNothingChanged(t *testing.T) {
	refusal, down := &mcp.Error{Code: mcp.CodeNotFound}, idempotency.Unchanged(errors.New("down"))
	for name, c := range map[string]struct {
		err           error
		wrote         bool
		first, second mcp.Code
	}{
		"a refusal":               {refusal, false, mcp.CodeNotFound, mcp.CodeNotFound},
		"a refusal after a write": {fmt.Errorf("reading back: %w", refusal), true, mcp.CodeOutcomeUnknown, mcp.CodeOutcomeUnknown},
		"a failure":               {errors.New("disk full"), false, mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
		"an invalid output":       {nil, false, mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
		"an outage":               {down, false, mcp.CodeUnavailable, mcp.CodeUnavailable},
		"an outage after a write": {down, true, mcp.CodeUnavailable, mcp.CodeOutcomeUnknown},
	} {
		runs := 0
		h := newHost(t, mcp.Options{}, funcFamily(&mcp.ToolOptions{Replays: idempotency.NewMemoryStore(nil)},
			func(_ context.Context, call *mcp.Call, _ keyedIn) (noteOut, error) {
				if runs++; c.wrote {
					call.BeginWrite()
				}
				return noteOut{}, c.err
			}))
		for _, want := range []mcp.Code{c.first, c.second} {
			_, event := h.note(writer(), `{"key":"k"}`)
			require.Equal(t, want, event.Code, name)
		}
		require.Equal(t, c.second == mcp.CodeOutcomeUnknown, runs == 1, name)
	}
}

func TestToolFuncChecksARecoveredOutput(t *testing.T) {
	var recovered string
	opts := &mcp.ToolOptions{Replays: idempotency.NewMemoryStore(nil)}
	opts.ReplayOptions.Recover = func(context.Context, idempotency.Key, idempotency.OperationID) (idempotency.Outcome, []byte, error) {
		return idempotency.Happened, []byte(recovered), nil
	}
	h := newHost(t, mcp.Options{}, funcFamily(opts, func(context.Context, *mcp.Call, keyedIn) (noteOut, error) { panic("lost") }))
	h.note(writer(), `{"key":"k"}`)

	recovered = `{"count":9,"unit":"note"}`
	_, event := h.note(writer(), `{"key":"k"}`)
	require.Equal(t, mcp.CodeOutcomeUnknown, event.Code)
	recovered = `{"unit":"note", "count":2}`
	result, _ := h.note(writer(), `{"key":"k"}`)
	require.JSONEq(t, recovered, string(result.StructuredContent))
}

// The key and the record are stored data, which every later release must find.
func TestToolFuncStoredForm(t *testing.T) {
	store := idempotency.NewMemoryStore(nil)
	_, event := newHost(t, mcp.Options{}, funcFamily(&mcp.ToolOptions{Replays: store}, succeed[keyedIn])).note(writer(), `{"key":"k"}`)
	entry, err := store.Claim(t.Context(), idempotency.Claim{Key: idempotency.Key{Requester: "user:ada", Tool: "note", IdempotencyKey: "k"}})
	require.NoError(t, err)
	const sum = "28fdfacfef0f6c0697a7c6f2c4d5d8da20705cf20552cd5f99bfb7b1f91f682f" // of "assetmcp.tool.v1\x00" and {"count":1,"key":"k"}
	require.Equal(t, "assetmcp-replay/1 done "+sum+" "+string(event.Operation)+"\n"+`{"count":1,"unit":"note"}`, string(entry.Record))
}

func TestToolFuncTimeout(t *testing.T) {
	for name, fn := range map[string]func(context.Context, *mcp.Call, noteIn) (noteOut, error){
		"heeded": func(ctx context.Context, _ *mcp.Call, _ noteIn) (noteOut, error) {
			<-ctx.Done()
			return noteOut{}, ctx.Err()
		},
		"ignored": func(context.Context, *mcp.Call, noteIn) (noteOut, error) {
			time.Sleep(time.Minute)
			return noteOut{Count: 1}, nil
		},
	} {
		for readOnly, want := range map[bool]mcp.Code{true: mcp.CodeUnavailable, false: mcp.CodeOutcomeUnknown} {
			synctest.Test(t, func(t *testing.T) {
				opts := &mcp.ToolOptions{Timeout: time.Second, Hints: &mcp.Annotations{ReadOnly: readOnly}}
				_, event := newHost(t, mcp.Options{}, funcFamily(opts, fn)).note(writer(), `{}`)
				require.Equal(t, want, event.Code, name)
				require.Equal(t, time.Second, event.Duration)
				require.ErrorIs(t, event.Cause, context.DeadlineExceeded)
				time.Sleep(time.Minute)
			})
		}
	}
}

func TestToolFuncKeepsALateResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := &mcp.ToolOptions{Timeout: time.Second, Replays: idempotency.NewMemoryStore(nil)}
		h := newHost(t, mcp.Options{}, funcFamily(opts, func(ctx context.Context, _ *mcp.Call, _ keyedIn) (noteOut, error) {
			<-ctx.Done()
			time.Sleep(15 * time.Second)
			return noteOut{Count: 1}, nil
		}))
		for _, want := range []mcp.Code{mcp.CodeUnavailable, mcp.CodeInProgress, ""} {
			_, event := h.note(writer(), `{"key":"k"}`)
			require.Equal(t, want, event.Code)
			time.Sleep(10 * time.Second)
		}
	})
}

func TestToolFuncGivesAGuardedRunItsWholeTimeout(t *testing.T) {
	slow := func(ctx context.Context, _ *mcp.Call, _ keyedIn) (noteOut, error) {
		time.Sleep(4*time.Minute + time.Second) // past the default HandlerTimeout
		return noteOut{Count: 1}, ctx.Err()
	}
	synctest.Test(t, func(t *testing.T) {
		opts := &mcp.ToolOptions{Timeout: 4*time.Minute + 30*time.Second, Replays: idempotency.NewMemoryStore(nil)}
		_, event := newHost(t, mcp.Options{}, funcFamily(opts, slow)).note(writer(), `{"key":"k"}`)
		require.Empty(t, event.Code)
	})
	_, err := mcp.NewRegistry(nil, funcFamily(&mcp.ToolOptions{Timeout: time.Hour, Replays: idempotency.NewMemoryStore(nil)}, slow))
	require.ErrorContains(t, err, "Lease")
}

func TestToolFuncKeepsAKeyThatNeverRan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		delay := 2 * time.Second
		opts := &mcp.ToolOptions{Timeout: time.Second, Replays: slowClaims{idempotency.NewMemoryStore(nil), &delay}}
		h := newHost(t, mcp.Options{}, funcFamily(opts, func(ctx context.Context, _ *mcp.Call, _ keyedIn) (noteOut, error) {
			return noteOut{Count: 1}, ctx.Err()
		}))
		_, event := h.note(writer(), `{"key":"k"}`)
		require.Equal(t, mcp.CodeUnavailable, event.Code)

		time.Sleep(time.Minute)
		synctest.Wait()
		delay = 0
		_, event = h.note(writer(), `{"key":"k"}`)
		require.Empty(t, event.Code)
	})
}

type slowClaims struct {
	idempotency.Store
	delay *time.Duration
}

func (s slowClaims) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Entry, error) {
	time.Sleep(*s.delay)
	return s.Store.Claim(ctx, c)
}

func TestToolFuncFindsAKeyWithNoTag(t *testing.T) {
	opts := &mcp.ToolOptions{Replays: idempotency.NewMemoryStore(nil)}
	_, event := newHost(t, mcp.Options{}, funcFamily(opts, succeed[struct{ Key mcp.IdempotencyKey }])).note(writer(), `{"Key":"k"}`)
	require.NotEmpty(t, event.Operation)
}

func TestGuardRefusal(t *testing.T) {
	require.NoError(t, mcp.GuardRefusal(nil))
	refusal := &mcp.Error{Code: mcp.CodeNotFound}
	for err, want := range map[error]mcp.Code{
		idempotency.ErrConflict:                               mcp.CodeConflict,
		idempotency.ErrQuota:                                  mcp.CodeRateLimited,
		idempotency.ErrStoreFull:                              mcp.CodeUnavailable,
		idempotency.ErrOutcomeUnknown:                         mcp.CodeOutcomeUnknown,
		&idempotency.InProgressError{RetryAfter: time.Second}: mcp.CodeInProgress,
		refusal: mcp.CodeNotFound,
		fmt.Errorf("idempotency: claiming the key: %w", refusal): mcp.CodeUnavailable,
	} {
		got := mcp.Refusal(mcp.GuardRefusal(err))
		require.Equal(t, want, got.Code, err)
		require.Equal(t, got.IsFailure(), errors.Is(got.Cause, err), "the operator learns why it failed")
		require.Equal(t, want == mcp.CodeInProgress, got.RetryAfter == time.Second)
	}
}
