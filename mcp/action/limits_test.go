package action_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func TestLimitsAreOptions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t)
		h.opts.Timeout, h.opts.Lifetime, h.opts.MaxPerOwner, h.opts.MaxDrafts = time.Minute, time.Hour, 2, 3
		h.serve(props(paged(), action.New(spec("/props/slow"), func(_ context.Context, _ *action.Call, in field[int]) (none, error) {
			time.Sleep(time.Duration(in.F) * time.Second)
			return none{}, nil
		})))
		ctx := t.Context()
		overHTTP(ctx, h, ada, "slow", `{"F":59}`).is(t, 200, "")
		overHTTP(ctx, h, ada, "slow", `{"F":61}`).is(t, 504, mcp.CodeUnavailable)
		time.Sleep(time.Minute)

		id, _ := h.draft(ctx, ada), h.draft(ctx, ada)
		assert.Contains(t, overMCP(ctx, h, ada, "x", "").is(t, 429, mcp.CodeUnavailable).at("hint"), "60 minutes")
		h.draft(ctx, bo)
		overMCP(ctx, h, bo, "x", "").is(t, 429, mcp.CodeUnavailable)
		h.clock.Advance(time.Hour - time.Millisecond)
		h.getDraft(ada, "props", id).is(t, 200, "")
		h.clock.Advance(time.Millisecond)
		h.getDraft(ada, "props", id).is(t, 404, mcp.CodeUnavailable)
	})
}

func TestBadOptions(t *testing.T) {
	for _, opts := range []action.Options{
		{Timeout: -time.Second}, {Lifetime: 20}, {MaxPerOwner: -1}, {MaxDrafts: -1}, {MaxProposalsKept: -1}, {WriteScope: "a b"},
	} {
		_, err := action.NewSet(&opts)
		assert.ErrorContains(t, err, "action: Options.")
	}
}

// Programs convert a Quota, or write it without keys, so it gains no field.
var _ = action.Quota(struct{ PerOwner, Total int }{})

// An olderStore is no RecordCounter.
type olderStore struct{ action.Store }

func TestEndedProposalsAreBounded(t *testing.T) {
	for _, older := range []bool{false, true} {
		h := newHost(t)
		h.provider.Links["bo"] = "link-2"
		if older {
			h.opts.Store = olderStore{&h.store}
		}
		plugin := props(proposing(trashNotes, withGoogle))
		h.serve(plugin)
		for range 64 {
			h.cancel(ada, h.propose()).is(t, 200, "")
			h.confirm(ada, h.propose()).is(t, 200, "")
		}
		if !older {
			h.serve(plugin) // the store's count outlasts a restart
		}
		overMCP(t.Context(), h, ada, "x", "").is(t, 429, mcp.CodeRateLimited)
		overMCP(t.Context(), h, bo, "x", "").is(t, 200, "")
		h.clock.Advance(action.Lifetime)
		h.propose()
	}
}

func TestProposalsThatWereNotStoredDoNotCount(t *testing.T) {
	h := newHost(t)
	h.opts.MaxPerOwner, h.opts.MaxProposalsKept = 1, 2
	down := true
	r := h.replica(func(step string, _ bool) error {
		if down && step == "insert" {
			return errDown
		}
		return nil
	}, proposing(trashNotes, withGoogle))
	for range 3 {
		overMCP(t.Context(), r, ada, "x", "").is(t, 500, mcp.CodeUnavailable)
	}
	down = false
	id := r.propose()
	for range 3 {
		overMCP(t.Context(), r, ada, "x", "").is(t, 429, mcp.CodeRateLimited)
	}
	r.cancel(ada, id).is(t, 200, "")
	r.propose()
}

func (h *host) storedState() action.State {
	r, err := h.store.Get(h.t.Context(), action.KindProposal, fixedID)
	require.NoError(h.t, err)
	return r.State
}

func TestRefusedCallLeavesNoProposal(t *testing.T) {
	type word struct {
		S string `json:"s" minLength:"1"`
	}
	for name, c := range map[string]struct {
		then   func(hangUp func()) (word, error)
		status int
	}{
		"too large":  {func(func()) (word, error) { return word{strings.Repeat("a", action.MaxResult)}, nil }, 422},
		"bad output": {func(func()) (word, error) { return word{}, nil }, 500},
		"refusal":    {func(func()) (word, error) { return word{}, &mcp.Error{Code: mcp.CodeConflict} }, 409},
		"panic":      {func(func()) (word, error) { panic(secret) }, 500},
		"time-out":   {func(func()) (word, error) { time.Sleep(time.Minute); return word{"a"}, nil }, 504},
		"hang-up":    {func(hangUp func()) (word, error) { hangUp(); time.Sleep(time.Second); return word{"a"}, nil }, 504},
	} {
		t.Run(name, func(t *testing.T) {
			inBothChannels(t, func(t *testing.T, call channel) {
				synctest.Test(t, func(t *testing.T) {
					ctx, hangUp := context.WithCancel(t.Context())
					defer hangUp()
					h := newHost(t)
					h.opts.NewID = func() string { return fixedID }
					h.serve(props(action.New(spec("/props/x", withGoogle), func(ctx context.Context, call *action.Call, _ none) (word, error) {
						_, err := call.Connection().ProposeWrite(ctx, trashNotes)
						assert.NoError(t, err)
						return c.then(hangUp)
					})))
					assert.Equal(t, c.status, call(ctx, h, ada, "x", "").status)
					assert.Equal(t, action.Cancelled, h.storedState())
					time.Sleep(time.Hour)
				})
			})
		})
	}
}

func TestRefusedDraftLeavesNoProposal(t *testing.T) {
	h := newHost(t)
	h.opts.MaxDrafts, h.opts.NewID = 1, func() string { return fixedID }
	h.plant(action.KindDraft, storedDraftV1)
	h.serve(props(proposing(trashNotes, withGoogle, withPage)))
	overMCP(t.Context(), h, ada, "x", "").is(t, 429, mcp.CodeUnavailable)
	assert.Equal(t, action.Cancelled, h.storedState())
}

func TestProposalWhoseInsertWasNotAnsweredIsCancelled(t *testing.T) {
	for _, delay := range []time.Duration{0, time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			h := newHost(t)
			h.opts.NewID = func() string { return fixedID }
			r := h.replica(func(step string, after bool) error {
				if step != "insert" || !after {
					return nil
				}
				time.Sleep(delay)
				return errDown
			}, proposing(trashNotes, withGoogle))
			assert.Equal(t, mcp.CodeUnavailable, overMCP(t.Context(), r, ada, "x", "").code)
			time.Sleep(time.Hour)
			assert.Equal(t, action.Cancelled, h.storedState())
		})
	}
}

func TestTestKitsStoreHasNoLimit(t *testing.T) {
	large := action.Record{Data: make([]byte, 64<<20)}
	assert.NoError(t, new(mcptest.ActionStore).Insert(t.Context(), large, action.Quota{}, time.Now()))
}

func TestMemoryStoreIsBounded(t *testing.T) {
	store, now := &action.MemoryStore{MaxBytes: 100_000}, time.Now()
	insert := func(i int, lasts time.Duration) error {
		return store.Insert(t.Context(), action.Record{
			Kind: action.KindDraft, ID: fmt.Sprint(i), State: action.Cancelled, ExpiresAt: now.Add(lasts), Data: make([]byte, 30_000),
		}, action.Quota{}, now)
	}
	require.NoError(t, errors.Join(insert(0, time.Hour), insert(1, time.Minute), insert(2, time.Hour)))
	err := insert(3, time.Hour)
	require.ErrorContains(t, err, "MaxBytes")
	assert.NotErrorIs(t, err, action.ErrQuota, "the caller is not to blame")

	now = now.Add(time.Minute)
	require.NoError(t, insert(3, time.Hour))
	for id, want := range map[string]error{"0": nil, "1": action.ErrNoRecord, "2": nil, "3": nil} {
		_, err := store.Get(t.Context(), action.KindDraft, id)
		assert.Equal(t, want, err, id)
	}
}
