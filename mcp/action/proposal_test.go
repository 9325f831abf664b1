package action_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

var trashNotes = connection.Write{Operation: connection.TrashFile, Arguments: []byte(`{"fileId":"notes"}`)}

func proposing(w connection.Write, changes ...func(*action.Spec)) action.Action {
	return action.New(spec("/props/x", changes...), func(ctx context.Context, c *action.Call, _ none) (action.Proposal, error) {
		return c.Connection().ProposeWrite(ctx, w)
	})
}

func (h *host) propose() string {
	return overMCP(h.t.Context(), h, ada, "x", "").is(h.t, 200, "").at("output", "id")
}

func (h *host) confirm(caller mcp.Caller, id string) reply {
	return replyOf(h.set.ConfirmProposal(h.t.Context(), caller, id))
}

func (h *host) cancel(caller mcp.Caller, id string) reply {
	return replyOf(h.set.CancelProposal(h.t.Context(), caller, id))
}

func (h *host) state(id string) string {
	return replyOf(h.set.GetProposal(h.t.Context(), ada, id)).at("state")
}

func TestConnectionGate(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		h := newHost(t, proposing(trashNotes, withGoogle))
		refused := func(caller mcp.Caller) {
			assert.Empty(t, h.listed(caller))
			call(t.Context(), h, caller, "x", "bad").is(t, 403, mcp.CodePermissionDenied)
		}
		assert.Equal(t, []string{"plugin_props__x", action.ToolPresent}, h.listed(ada), "no tool confirms")
		call(t.Context(), h, ada, "x", "").is(t, 200, "")
		refused(robot)
		refused(root)
		h.serve(action.Plugin{Namespace: "props", Approved: []action.Permission{"connections.box"}, Actions: []action.Action{proposing(trashNotes, withGoogle)}})
		refused(ada)

		h.serve(props(proposing(trashNotes)))
		call(t.Context(), h, ada, "x", "").is(t, 403, mcp.CodePermissionDenied) // it declared no connection
	})
}

func TestOperationsBelongToTheProvider(t *testing.T) {
	share := connection.Write{Operation: "share_file", Arguments: []byte(`{}`)}
	h := newHost(t, proposing(share, withGoogle))
	overMCP(t.Context(), h, ada, "x", "").is(t, 400, mcp.CodeInvalidArguments)

	h.opts.Connections["box"] = &h.provider
	h.serve(action.Plugin{
		Namespace: "props", Approved: []action.Permission{action.ConnectionPermission("box")},
		Actions: []action.Action{proposing(share, func(s *action.Spec) { s.Connection = "box" })},
	})
	assert.Equal(t, "box", overMCP(t.Context(), h, ada, "x", "").at("output", "provider"))

	for _, op := range []connection.Operation{"create_text", "update_text", "rename_file", "trash_file", "create_sheet", "update_cells", "append_cells"} {
		h.serve(props(proposing(connection.Write{Operation: op, Arguments: []byte(`{}`)}, withGoogle)))
		h.propose()
	}
	for arguments, status := range map[string]int{`{"fileId":1}`: 400, `[]`: 500, ``: 500} {
		h.serve(props(proposing(connection.Write{Operation: connection.TrashFile, Arguments: []byte(arguments)}, withGoogle)))
		assert.Equal(t, status, overMCP(t.Context(), h, ada, "x", "").status, arguments)
	}
}

func TestBrokerReads(t *testing.T) {
	var h *host
	h = newHost(t, doing(func(ctx context.Context, c *action.Call) error {
		broker := c.Connection()
		files, listErr := broker.ListFiles(ctx, connection.FileQuery{Search: "not"})
		text, textErr := broker.ReadText(ctx, "notes")
		sheet, sheetErr := broker.DescribeSheet(ctx, "notes")
		cells, cellsErr := broker.ReadCells(ctx, "notes", "A1:B2")
		assert.NoError(t, errors.Join(listErr, textErr, sheetErr, cellsErr))
		assert.Equal(t, []connection.File{{ID: "notes", Name: "notes", MIMEType: "text/plain"}}, files.Files)
		assert.Equal(t, "a,b\nc,d\n", text)
		assert.Equal(t, []connection.Tab{{Title: "notes", Rows: 2, Columns: 2}}, sheet.Tabs)
		assert.Equal(t, [][]string{{"a", "b"}, {"c", "d"}}, cells)

		for _, id := range []string{"https://files.example.com/a", "..", "", "a?alt=media", "a%2fb", "a b"} {
			_, err := broker.ReadText(ctx, id)
			assert.Equal(t, 400, action.Status(mcp.Refusal(err)), id)
		}
		h.provider.Links["ada"] = "link-2"
		_, err := broker.ReadText(ctx, "notes")
		return err
	}, withGoogle))
	overMCP(t.Context(), h, ada, "x", "").is(t, 403, mcp.CodePermissionDenied)
}

// The bytes of version 1, which every later release must read.
const (
	proposalV1 = `{"id":"` + fixedID + `","provider":"google","operation":"trash_file","title":"trash_file","target":"notes",` +
		`"content":"{\"fileId\":\"notes\"}","expiresAt":"2020-01-01T00:20:00.000Z"}`
	storedProposalV1 = `{"version":1,"connection":"link-1","fingerprint":"eafde52e304486ad92291694fa17012481621e71d08c45a643e23ed504d061cd",` +
		`"arguments":{"fileId":"notes"},"proposal":` + proposalV1 + `}`
)

func TestStoredProposals(t *testing.T) {
	h := newHost(t)
	h.opts.NewID = func() string { return fixedID }
	h.serve(props(proposing(trashNotes, withGoogle)))
	assert.Equal(t, proposalV1, overMCP(t.Context(), h, ada, "x", "").at("output"))
	stored, err := h.store.Get(t.Context(), action.KindProposal, fixedID)
	require.NoError(t, err)
	assert.Equal(t, storedProposalV1, string(stored.Data))
	assert.Empty(t, h.provider.Sent(), "proposing changes nothing")

	h = newHost(t)
	h.plant("proposal", storedProposalV1)
	assert.Equal(t, proposalV1[:len(proposalV1)-1]+`,"state":"succeeded"}`, h.confirm(ada, fixedID).body)
	assert.Equal(t, []connection.Write{trashNotes}, h.provider.Sent())
}

func TestProposalIsSentOnce(t *testing.T) {
	h := newHost(t, proposing(trashNotes, withGoogle))
	id := h.propose()
	require.Equal(t, "pending", h.state(id))
	statuses := make([]int, 4)
	var wg sync.WaitGroup
	for i := range statuses {
		wg.Go(func() { statuses[i] = h.confirm(ada, id).status })
	}
	wg.Wait()
	assert.ElementsMatch(t, []int{200, 404, 404, 404}, statuses)
	h.cancel(ada, id).is(t, 404, mcp.CodeNotFound)
	assert.Equal(t, "succeeded", h.state(id))
	assert.Len(t, h.provider.Sent(), 1)
}

func TestProposalsOutOfReach(t *testing.T) {
	h := newHost(t, proposing(trashNotes, withGoogle))
	gone := func(caller mcp.Caller, id string) {
		t.Helper()
		h.confirm(caller, id).is(t, 404, mcp.CodeNotFound)
		h.cancel(caller, id).is(t, 404, mcp.CodeNotFound)
	}
	id, cancelled := h.propose(), h.propose()
	assert.Equal(t, "cancelled", h.cancel(ada, cancelled).at("state"))
	gone(ada, cancelled)
	gone(ada, "x")
	gone(robot, id)
	h.provider.Links["root"] = "link-1"
	gone(root, id)
	h.confirm(mcp.Caller{}, id).is(t, 401, mcp.CodeUnauthenticated)
	h.getDraft(ada, "props", id).is(t, 404, mcp.CodeUnavailable)
	for _, link := range []string{"", "link-2"} {
		h.provider.Links["ada"] = link
		gone(ada, id)
	}
	id = h.propose()
	h.clock.Advance(20 * time.Minute)
	gone(ada, id)
	assert.Empty(t, h.provider.Sent())
}

func TestProposalQuota(t *testing.T) {
	h := newHost(t, proposing(trashNotes, withGoogle))
	var last string
	for range 32 {
		last = h.propose()
	}
	overMCP(t.Context(), h, ada, "x", "").is(t, 429, mcp.CodeRateLimited)
	overHTTP(t.Context(), h, ada, "x", "").is(t, 429, mcp.CodeRateLimited)
	h.cancel(ada, last).is(t, 200, "")
	h.propose()
}

func TestChangedTargetFailsTheProposal(t *testing.T) {
	h := newHost(t, proposing(trashNotes, withGoogle))
	id := h.propose()
	h.provider.Files["notes"] = "edited"
	assert.Contains(t, h.confirm(ada, id).is(t, 409, mcp.CodeConflict).at("faults"), `"code":"connection_target_changed"`)
	assert.Equal(t, action.CodeTargetChanged, h.lastEvent().Faults[0].Code)
	assert.Equal(t, "failed", h.state(id))
	h.confirm(ada, id).is(t, 404, mcp.CodeNotFound)
	assert.Empty(t, h.provider.Sent())
}

// A faultyProvider runs fault in place of one of its steps.
type faultyProvider struct {
	connection.Provider
	step  string
	fault func() error
}

func (p faultyProvider) Active(ctx context.Context, user string) (string, error) {
	if p.step == "active" {
		return "", p.fault()
	}
	return p.Provider.Active(ctx, user)
}

func (p faultyProvider) Preview(ctx context.Context, link connection.Link, w connection.Write) (connection.Preview, error) {
	if p.step == "preview" {
		return connection.Preview{}, p.fault()
	}
	return p.Provider.Preview(ctx, link, w)
}

func (p faultyProvider) Send(context.Context, connection.Link, connection.Write, string) error {
	return p.fault()
}

func refuses(code mcp.Code) func() error { return func() error { return &mcp.Error{Code: code} } }

func TestProviderFaults(t *testing.T) {
	fails := func() error { return errors.New(secret) }
	hangs := func() error { time.Sleep(time.Hour); return nil }
	for name, c := range map[string]struct {
		step   string
		fault  func() error
		status int
		code   mcp.Code
		state  string
	}{
		"look-up fails":        {"active", fails, 500, mcp.CodeUnavailable, "pending"},
		"preview fails":        {"preview", fails, 500, mcp.CodeUnavailable, "pending"},
		"preview panics":       {"preview", func() error { panic(secret) }, 500, mcp.CodeUnavailable, "pending"},
		"preview is throttled": {"preview", refuses(mcp.CodeRateLimited), 429, mcp.CodeRateLimited, "pending"},
		"preview is denied":    {"preview", refuses(mcp.CodePermissionDenied), 403, mcp.CodePermissionDenied, "pending"},
		"preview is in doubt":  {"preview", refuses(mcp.CodeOutcomeUnknown), 500, mcp.CodeUnavailable, "pending"},
		"target is gone":       {"preview", refuses(mcp.CodeNotFound), 404, mcp.CodeNotFound, "failed"},
		"preview hangs":        {"preview", hangs, 504, mcp.CodeUnavailable, "pending"},
		"send fails":           {"send", fails, 500, mcp.CodeOutcomeUnknown, "uncertain"},
		"send refuses":         {"send", refuses(mcp.CodeNotFound), 500, mcp.CodeOutcomeUnknown, "uncertain"},
		"send panics":          {"send", func() error { panic(secret) }, 500, mcp.CodeOutcomeUnknown, "uncertain"},
		"send hangs":           {"send", hangs, 504, mcp.CodeOutcomeUnknown, "uncertain"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				h := newHost(t, proposing(trashNotes, withGoogle))
				id, sound := h.propose(), h.set
				h.opts.Connections[connection.Google] = faultyProvider{&h.provider, c.step, c.fault}
				h.serve()
				h.confirm(ada, id).is(t, c.status, c.code)
				time.Sleep(time.Hour)

				h.set = sound
				assert.Equal(t, c.state, h.state(id))
				assert.Equal(t, c.state == "pending", h.confirm(ada, id).status == 200, "only a pending proposal is ever sent")
			})
		})
	}
}

// lastMoment is a context whose deadline passes as a preview returns, and whose
// timer is late.
type lastMoment struct {
	context.Context
	connection.Provider
	over atomic.Bool
}

func (m *lastMoment) Deadline() (time.Time, bool) {
	if m.over.Load() {
		return time.Unix(0, 0), true
	}
	return time.Now().Add(time.Second), true
}

func (m *lastMoment) Preview(ctx context.Context, link connection.Link, w connection.Write) (connection.Preview, error) {
	defer m.over.Store(true)
	return m.Provider.Preview(ctx, link, w)
}

func TestProposalOutOfTimeBeforeSendingStaysPending(t *testing.T) {
	h := newHost(t, proposing(trashNotes, withGoogle))
	id, moment := h.propose(), &lastMoment{Context: t.Context(), Provider: &h.provider}
	h.opts.Connections[connection.Google] = moment
	h.serve(props())
	replyOf(h.set.ConfirmProposal(moment, ada, id)).is(t, 504, mcp.CodeUnavailable)
	assert.Equal(t, "pending", h.state(id))
	assert.Empty(t, h.provider.Sent())
}
