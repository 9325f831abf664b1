package action_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
)

const fixedID = "0f8fad5b-d9cb-469f-a165-70867728950e"

func paged(changes ...func(*action.Spec)) action.Action {
	return action.New(spec("/props/x", append(changes, withPage)...), echo[none])
}

func (h *host) draft(ctx context.Context, caller mcp.Caller) string {
	return overMCP(ctx, h, caller, "x", "").is(h.t, 200, "").at("prepared", "draftId")
}

func (h *host) getDraft(caller mcp.Caller, namespace, id string) reply {
	return replyOf(h.set.GetDraft(h.t.Context(), caller, namespace, id))
}

func (h *host) present(ctx context.Context, caller mcp.Caller, id string) reply {
	return h.callTool(ctx, caller, action.ToolPresent, `{"resultId":"`+id+`"}`)
}

// The bytes of version 1, which every later release must read.
const (
	draftV1 = `{"namespace":"props","actionId":"x","input":{"F":["<a>"]},"output":{"F":["changed"]},"title":"Quote","pageId":"editor",` +
		`"draftId":"` + fixedID + `","expiresAt":"2020-01-01T00:20:00.001Z","href":"/extensions/props/editor?draft=` + fixedID + `"}`
	storedDraftV1 = `{"version":1,"turn":"turn-1","draft":` + draftV1 + `}`
)

func TestDraftIsAPrivateCopy(t *testing.T) {
	var kept []string
	h := newHost(t)
	h.clock.Advance(1500 * time.Microsecond)
	h.opts.NewID = func() string { return fixedID }
	h.serve(props(action.New(spec("/props/x", withPage), func(_ context.Context, _ *action.Call, in field[[]string]) (field[[]string], error) {
		kept, in.F[0] = in.F, "changed"
		return in, nil
	})))
	r := overMCP(action.WithTurn(t.Context(), "turn-1"), h, ada, "x", `{"F":["<a>"]}`)
	kept[0] = "changed again"
	assert.Equal(t, `{"namespace":"props","actionId":"x","input":{"F":["<a>"]},"output":{"F":["changed"]},"prepared":`+draftV1+`}`, r.body)
	assert.Equal(t, draftV1, h.getDraft(ada, "props", fixedID).body)

	stored, err := h.store.Get(t.Context(), action.KindDraft, fixedID)
	require.NoError(t, err)
	assert.Equal(t, storedDraftV1, string(stored.Data))
}

// plant stores a record of ada's as an earlier release would have.
func (h *host) plant(kind action.RecordKind, data string) {
	require.NoError(h.t, h.store.Insert(h.t.Context(), action.Record{
		Kind: kind, ID: fixedID, Owner: action.Actor{Kind: "user", ID: "ada"}, State: "pending",
		ExpiresAt: h.clock.Now().Add(time.Minute), Data: []byte(data),
	}, action.Quota{}, h.clock.Now()))
}

func TestStoredDraftsOpen(t *testing.T) {
	h := newHost(t, paged())
	h.plant("draft", storedDraftV1)
	assert.Equal(t, draftV1, h.getDraft(ada, "props", fixedID).body)
	h.present(action.WithTurn(t.Context(), "turn-1"), ada, fixedID).is(t, 200, "")

	h.plant("draft", strings.Replace(storedDraftV1, `"version":1`, `"version":2`, 1))
	h.getDraft(ada, "props", fixedID).is(t, 500, mcp.CodeUnavailable)
	assert.ErrorContains(t, h.lastEvent().Cause, "from a later release")
}

func TestDraftIsItsOwnersAlone(t *testing.T) {
	h := newHost(t, paged())
	h.clock.Advance(10 * time.Hour)
	id := h.draft(t.Context(), ada)
	assert.Regexp(t, `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`, id)
	h.getDraft(mcp.Caller{}, "props", id).is(t, 401, mcp.CodeUnauthenticated)

	unknown := h.getDraft(ada, "props", fixedID).is(t, 404, mcp.CodeUnavailable)
	for _, r := range []reply{h.getDraft(ada, "props", "../x"), h.getDraft(ada, "other", id), h.getDraft(root, "props", id), h.getDraft(robot, "props", id)} {
		assert.Equal(t, unknown, r)
	}
	h.clock.Advance(20*time.Minute - time.Millisecond)
	assert.Equal(t, "2020-01-01T10:20:00.000Z", h.getDraft(mcp.Caller{Subject: "ada", Kind: mcp.CallerUser}, "props", id).at("expiresAt"))
	h.clock.Advance(time.Millisecond)
	assert.Equal(t, unknown, h.getDraft(ada, "props", id))
}

func TestReadingADraftRechecksItsAction(t *testing.T) {
	other := action.New(spec("/props/other"), echo[none])
	h := newHost(t, paged(superusers), other)
	id, demoted := h.draft(t.Context(), root), mcp.Caller{Subject: "root"}
	h.getDraft(demoted, "props", id).is(t, 403, mcp.CodePermissionDenied)
	h.present(t.Context(), demoted, id).is(t, 403, mcp.CodePermissionDenied)

	h.serve(props(other))
	h.getDraft(root, "props", id).is(t, 404, mcp.CodeUnknownTool)
	h.present(t.Context(), root, id).is(t, 400, mcp.CodeInvalidArguments)
	assert.Empty(t, h.cards)
}

func TestDraftQuotas(t *testing.T) {
	h := newHost(t, paged(), action.New(spec("/props/write", withPage), func(ctx context.Context, c *action.Call, in none) (none, error) {
		return in, rename(ctx, c)
	}))
	ctx := t.Context()
	first := h.draft(ctx, ada)
	h.clock.Advance(time.Minute)
	for range 31 {
		h.draft(ctx, ada)
	}
	overMCP(ctx, h, ada, "x", "").is(t, 429, mcp.CodeUnavailable)
	overMCP(ctx, h, ada, "write", "").is(t, 429, mcp.CodeOutcomeUnknown)
	h.getDraft(ada, "props", first).is(t, 200, "")

	h.clock.Advance(19 * time.Minute)
	h.draft(ctx, ada)
	for i := range 7 * 32 {
		h.draft(ctx, mcp.Caller{Subject: strconv.Itoa(i % 7)})
	}
	overMCP(ctx, h, bo, "x", "").is(t, 429, mcp.CodeUnavailable)
}

func TestPresent(t *testing.T) {
	h := newHost(t, paged())
	ctx, turn := t.Context(), action.WithTurn(t.Context(), "one")
	plain, inTurn := h.draft(ctx, ada), h.draft(turn, ada)
	for _, r := range []reply{
		h.present(action.WithTurn(ctx, "two"), ada, inTurn), h.present(ctx, ada, inTurn), h.present(turn, ada, plain),
		h.present(ctx, root, plain), h.present(ctx, ada, fixedID), h.present(ctx, ada, secret),
		h.callTool(ctx, ada, action.ToolPresent, `{"resultId":"`+plain+`","href":"/"}`),
	} {
		r.is(t, 400, mcp.CodeInvalidArguments)
	}
	h.present(ctx, mcp.Caller{}, plain).is(t, 401, mcp.CodeUnauthenticated)
	require.Empty(t, h.cards)

	assert.Equal(t, `{"presented":true,"requiresUserClick":true}`, h.present(ctx, ada, plain).body)
	assert.Equal(t, []action.Card{{DraftID: plain, Namespace: "props", Title: "Quote", ExpiresAt: "2020-01-01T00:20:00.000Z"}}, h.cards)
	h.present(turn, ada, inTurn).is(t, 200, "")

	h.opts.Present = func(context.Context, mcp.Caller, action.Card) error { return errors.New(secret) }
	h.serve(props(paged()))
	h.present(ctx, ada, plain).is(t, 500, mcp.CodeUnavailable)
	h.clock.Advance(action.Lifetime)
	h.present(ctx, ada, plain).is(t, 400, mcp.CodeInvalidArguments)

	h.serve(props(paged(superusers)))
	assert.Empty(t, h.listed(ada), "it is offered only beside an action")
}

type brokenStore struct{ action.Store }

func (brokenStore) Insert(context.Context, action.Record, action.Quota, time.Time) error {
	return errors.New(secret)
}

func (brokenStore) Get(context.Context, action.RecordKind, string) (action.Record, error) {
	panic(secret)
}

func TestHostFaultsStayPrivate(t *testing.T) {
	h := newHost(t)
	h.opts.Store = brokenStore{}
	h.serve(props(paged()))
	overMCP(t.Context(), h, ada, "x", "").is(t, 500, mcp.CodeUnavailable)
	h.getDraft(ada, "props", fixedID).is(t, 500, mcp.CodeUnavailable)

	h.opts.Store, h.opts.NewID = &h.store, func() string { return "1&x=y" }
	h.serve(props(paged()))
	overMCP(t.Context(), h, ada, "x", "").is(t, 500, mcp.CodeUnavailable)
	assert.ErrorContains(t, h.lastEvent().Cause, "NewID")
}

// slowStore takes an hour to start an insert.
type slowStore struct{ action.Store }

func (s slowStore) Insert(ctx context.Context, r action.Record, quota action.Quota, now time.Time) error {
	time.Sleep(time.Hour)
	return s.Store.Insert(ctx, r, quota, now)
}

func TestSavingADraftIsPartOfTheCallsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t)
		h.opts.Store = slowStore{&h.store}
		h.serve(props(paged()))
		start := time.Now()
		overMCP(t.Context(), h, ada, "x", "").is(t, 504, mcp.CodeUnavailable)
		assert.Equal(t, action.Timeout, time.Since(start))
		time.Sleep(time.Hour)
		assert.False(t, h.hasDrafts())
	})
}
