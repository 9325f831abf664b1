package action_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/action/items"
)

var writer = mcp.Caller{Subject: "ada", Scopes: []string{"read", "write"}}

func TestWriteScope(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		h := newHost(t)
		h.opts.WriteScope = "write"
		h.serve(props(doing(rename, withPage), action.New(spec("/props/look", readOnly), echo[none]), action.New(spec("/props/admin", superusers), echo[none])))
		for _, reader := range []mcp.Caller{ada, root, robot, {Subject: "ada", Scopes: []string{"Write"}, Capabilities: []string{"write"}}} {
			assert.Equal(t, []string{"plugin_props__look", action.ToolPresent}, h.listed(reader))
			call(t.Context(), h, reader, "look", "").is(t, 200, "")
			call(t.Context(), h, reader, "x", "bad").is(t, 403, mcp.CodePermissionDenied)
			call(t.Context(), h, reader, "admin", "").is(t, 403, mcp.CodePermissionDenied)
		}
		require.Empty(t, h.items.History())
		assert.Equal(t, []string{"plugin_props__x", "plugin_props__look", action.ToolPresent}, h.listed(writer))
		call(t.Context(), h, writer, "x", "").is(t, 200, "")

		id := h.draft(t.Context(), writer)
		h.getDraft(writer, "props", id).is(t, 200, "")
		h.getDraft(ada, "props", id).is(t, 403, mcp.CodePermissionDenied)
		h.present(t.Context(), ada, id).is(t, 403, mcp.CodePermissionDenied)
	})
}

func TestWriteScopeIsAskedForOnlyIfItWouldHelp(t *testing.T) {
	h := newHost(t)
	h.opts.WriteScope = "write"
	h.serve(props(doing(rename), action.New(spec("/props/admin", superusers), echo[none])))
	reader := mcp.Caller{Subject: "ada", Scopes: []string{"read"}}
	assert.Equal(t, &mcp.Challenge{InsufficientScope: true, Scopes: []string{"write", "read"}}, h.reg.Challenge(t.Context(), reader, "plugin_props__x"))
	assert.Contains(t, h.set.Post(t.Context(), reader, "/props/x", strings.NewReader("")).Header["Www-Authenticate"][0], `scope="write read"`)
	assert.Nil(t, h.reg.Challenge(t.Context(), reader, "plugin_props__admin"))
}

func TestConfirmingNeedsTheWriteScope(t *testing.T) {
	h := newHost(t)
	h.opts.WriteScope = "write"
	h.serve(props(proposing(trashNotes, withGoogle, readOnly)))
	id := h.propose()
	h.confirm(mcp.Caller{Subject: "ada", Superuser: true}, id).is(t, 403, mcp.CodePermissionDenied)
	assert.Equal(t, "pending", h.state(id))
	assert.Empty(t, h.provider.Sent())
	h.confirm(writer, id).is(t, 200, "")
	h.cancel(ada, h.propose()).is(t, 200, "")
}

func TestListingAsksAProviderOnce(t *testing.T) {
	all := []string{"plugin_props__a", "plugin_props__b", action.ToolPresent}
	for name, c := range map[string]struct {
		answer func() error
		listed []string
		status int
	}{
		"not connected": {func() error { return nil }, nil, 403},
		"denies":        {refuses(mcp.CodePermissionDenied), nil, 403},
		"fails":         {func() error { return errors.New(secret) }, all, 500},
		"panics":        {func() error { panic(secret) }, all, 500},
		"throttles":     {refuses(mcp.CodeRateLimited), all, 429},
		"hangs":         {func() error { time.Sleep(time.Hour); return nil }, all, 504},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var asked atomic.Int32
				h := newHost(t)
				h.opts.Timeout = time.Minute
				h.opts.Connections[connection.Google] = faultyProvider{step: "active", fault: func() error { asked.Add(1); return c.answer() }}
				h.serve(props(action.New(spec("/props/a", withGoogle), echo[none]), action.New(spec("/props/b", withGoogle), echo[none])))
				start := time.Now()
				assert.Equal(t, c.listed, h.listed(ada))
				assert.EqualValues(t, 1, asked.Load())
				assert.LessOrEqual(t, time.Since(start), action.Timeout)
				assert.Equal(t, c.status, overMCP(t.Context(), h, ada, "a", "").status)
				assert.EqualValues(t, 2, asked.Load(), "the call asks anew")
				time.Sleep(2 * time.Hour)
			})
		})
	}
}

// scribble changes a caller that it was given, and requires that nobody else has.
func scribble(t *testing.T, caller mcp.Caller) {
	assert.Equal(t, []string{"read", "edit"}, []string{caller.Scopes[0], caller.Capabilities[0]})
	caller.Scopes[0], caller.Capabilities[0] = "changed", "changed"
}

type scribblingItems struct {
	items.Store
	t *testing.T
}

func (s scribblingItems) Grants(_ context.Context, caller mcp.Caller) (items.Grants, error) {
	scribble(s.t, caller)
	return items.Grants{"shelves": {items.Read: {"name"}, items.Update: {"name"}}}, nil
}

func (s scribblingItems) Select(ctx context.Context, caller mcp.Caller, selection items.Selection) ([]items.Item, error) {
	scribble(s.t, caller)
	return s.Store.Select(ctx, caller, selection)
}

func (s scribblingItems) Commit(ctx context.Context, caller mcp.Caller, writes []items.Write) ([]*items.Item, error) {
	scribble(s.t, caller)
	return s.Store.Commit(ctx, caller, writes)
}

func TestNobodySharesTheHostsCaller(t *testing.T) {
	caller := mcp.Caller{Subject: "ada", Scopes: []string{"read"}, Capabilities: []string{"edit"}}
	h := newHost(t)
	h.opts.Items = scribblingItems{&h.items, t}
	h.opts.Observe = func(_ context.Context, e mcp.Event) { scribble(t, e.Caller) }
	h.opts.Present = func(_ context.Context, c mcp.Caller, _ action.Card) error { scribble(t, c); return nil }
	h.serve(props(doing(func(ctx context.Context, c *action.Call) error {
		_, err := c.Items().Get(ctx, "shelves", "1")
		return errors.Join(err, rename(ctx, c))
	}, withPage)))

	overHTTP(t.Context(), h, caller, "x", "").is(t, 200, "")
	overHTTP(t.Context(), h, caller, "unknown", "").is(t, 404, mcp.CodeUnknownTool)
	id := h.draft(t.Context(), caller)
	h.present(t.Context(), caller, id).is(t, 200, "")
	h.getDraft(caller, "props", id).is(t, 200, "")
	h.confirm(caller, id).is(t, 404, mcp.CodeNotFound)
	_, err := items.NewService(h.opts.Items, items.Access{Caller: caller, Read: true}).Get(t.Context(), "shelves", "1")
	require.NoError(t, err)
	scribble(t, caller)
}

func TestHTTPEventsHaveFaultsAndDetails(t *testing.T) {
	h := newHost(t, doing(func(ctx context.Context, _ *action.Call) error {
		mcp.Annotate(ctx, mcp.Details{ResolutionID: "r1"})
		return nil
	}))
	overHTTP(t.Context(), h, ada, "x", `{"a":1}`)
	overHTTP(t.Context(), h, ada, "x", "")
	require.Len(t, h.events, 2)
	assert.Equal(t, "/a", h.events[0].Faults[0].Path)
	assert.Equal(t, "r1", h.events[1].ResolutionID)
}
