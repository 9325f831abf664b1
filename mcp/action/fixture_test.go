package action_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/actiontest"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/action/items"
)

var (
	ada   = mcp.Caller{Subject: "ada"}
	bo    = mcp.Caller{Subject: "bo"}
	root  = mcp.Caller{Subject: "root", Superuser: true}
	robot = mcp.Caller{Subject: "ada", Kind: mcp.CallerService} // not ada, though it has her id
)

// secret is planted wherever text must not reach a client.
const secret = "s3cr3t text"

type none = struct{}

type text struct {
	S string `json:"s"`
}

func spec(route string, changes ...func(*action.Spec)) action.Spec {
	s := action.Spec{Route: route, Title: "Quote", Description: "Prices an order.", Gate: action.Authenticated}
	for _, change := range changes {
		change(&s)
	}
	return s
}

func withPage(s *action.Spec)   { s.Page = "editor" }
func readOnly(s *action.Spec)   { s.ReadOnly = true }
func superusers(s *action.Spec) { s.Gate = action.Superuser }
func withGoogle(s *action.Spec) { s.Connection = connection.Google }

func echo[T any](_ context.Context, _ *action.Call, in T) (T, error) { return in, nil }

// doing declares /props/x, which takes and gives nothing.
func doing(f func(context.Context, *action.Call) error, changes ...func(*action.Spec)) action.Action {
	return action.New(spec("/props/x", changes...), func(ctx context.Context, c *action.Call, _ none) (none, error) { return none{}, f(ctx, c) })
}

func rename(ctx context.Context, c *action.Call) error {
	_, err := c.Items().Update(ctx, "shelves", "1", items.Fields{"name": "renamed"})
	return err
}

func props(actions ...action.Action) action.Plugin {
	return action.Plugin{
		Namespace: "props", HasUI: true, Actions: actions,
		Approved: []action.Permission{action.ItemsRead, action.ItemsWrite, "connections.google"},
	}
}

// A host serves one plugin from memory.
type host struct {
	t        *testing.T
	clock    suite.Clock
	store    action.MemoryStore
	items    actiontest.Items
	provider actiontest.Provider
	opts     action.Options
	set      *action.Set
	reg      *mcp.Registry

	mu     sync.Mutex
	cards  []action.Card
	events []mcp.Event
}

func newHost(t *testing.T, actions ...action.Action) *host {
	h := &host{t: t}
	h.items.Model = items.Collections{
		"shelves": {PrimaryKey: "id", Fields: []string{"name", "cost"}, Published: true},
		"ledger":  {PrimaryKey: "id"},
	}
	h.items.Rows = map[string]map[string]items.Fields{"shelves": {"1": {"name": "oak"}}}
	h.items.Granted = map[string]items.Grants{"ada": {"shelves": {items.Update: {"name"}}}}
	h.provider.Links, h.provider.Files = map[string]string{"ada": "link-1"}, map[string]string{"notes": "a,b\nc,d\n"}
	h.opts = action.Options{
		Store: &h.store, Items: &h.items, Now: h.clock.Now, Observe: h.observe,
		Connections: map[string]connection.Provider{connection.Google: &h.provider},
		Present: func(_ context.Context, _ mcp.Caller, card action.Card) error {
			h.cards = append(h.cards, card)
			return nil
		},
	}
	h.serve(props(actions...))
	return h
}

// serve starts the host again with its present options and these plugins.
func (h *host) serve(plugins ...action.Plugin) {
	var err error
	h.set, err = action.NewSet(&h.opts, plugins...)
	require.NoError(h.t, err)
	h.reg, err = mcp.NewRegistry(&mcp.Options{Observe: h.observe}, h.set.Tools())
	require.NoError(h.t, err)
}

func (h *host) observe(_ context.Context, e mcp.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events = append(h.events, e)
}

func (h *host) lastEvent() mcp.Event { return h.events[len(h.events)-1] }

func (h *host) listed(caller mcp.Caller) (names []string) {
	list, err := h.reg.List(h.t.Context(), caller)
	require.NoError(h.t, err)
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// A reply is an answer in either channel. body is the result or the refusal.
type reply struct {
	status int
	code   mcp.Code
	body   string
}

func (r reply) is(t *testing.T, status int, code mcp.Code) reply {
	t.Helper()
	assert.Equal(t, reply{status, code, r.body}, r)
	assert.NotContains(t, r.body, secret)
	return r
}

// at returns the JSON at a path of keys in the body, a string without its quotes.
func (r reply) at(keys ...string) string {
	value := json.RawMessage(r.body)
	for _, key := range keys {
		var object map[string]json.RawMessage
		if json.Unmarshal(value, &object) != nil {
			return ""
		}
		value = object[key]
	}
	return strings.Trim(string(value), `"`)
}

func replyOf(response action.Response) reply {
	r := reply{status: response.Status, body: string(response.Body)}
	if r.code = mcp.Code(r.at("code")); r.code == "" {
		r.body = r.at("data")
	}
	return r
}

// A channel calls the action /props/id.
type channel func(ctx context.Context, h *host, caller mcp.Caller, id, args string) reply

func overHTTP(ctx context.Context, h *host, caller mcp.Caller, id, args string) reply {
	return replyOf(h.set.Post(ctx, caller, "/props/"+id, strings.NewReader(args)))
}

func overMCP(ctx context.Context, h *host, caller mcp.Caller, id, args string) reply {
	return h.callTool(ctx, caller, "plugin_props__"+id, args)
}

func (h *host) callTool(ctx context.Context, caller mcp.Caller, name, args string) reply {
	result, err := h.reg.Call(ctx, caller, name, []byte(args))
	if err != nil {
		result = mcp.ErrorResult(err)
	}
	assert.Len(h.t, result.Content, 1)
	r := reply{status: action.Status(result.Refusal), body: result.Content[0].Text}
	if result.IsError {
		r.code = result.Refusal.Code
		assert.Nil(h.t, result.StructuredContent)
	} else {
		assert.Equal(h.t, r.body, string(result.StructuredContent))
	}
	return r
}

func inBothChannels(t *testing.T, test func(t *testing.T, call channel)) {
	t.Run("HTTP", func(t *testing.T) { test(t, overHTTP) })
	t.Run("MCP", func(t *testing.T) { test(t, overMCP) })
}

// hasDrafts reports whether the store holds any live draft.
func (h *host) hasDrafts() bool {
	probe := action.Record{Kind: action.KindDraft, ExpiresAt: h.clock.Now()}
	return h.store.Insert(h.t.Context(), probe, action.Quota{Total: 1}, h.clock.Now()) != nil
}
