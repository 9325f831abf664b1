package mcphttp_test

import (
	"context"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/actiontest"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

type order struct {
	Legs int `json:"legs" minimum:"3" maximum:"4"`
}

// newActions returns a set with an action that leaves a draft and one that proposes a write.
func newActions(t *testing.T) *action.Set {
	quote := action.New(action.Spec{Route: "/props/quote", Title: "Quote", Description: "Prices a stool.", Gate: action.Authenticated, Page: "editor"},
		func(_ context.Context, _ *action.Call, in order) (order, error) { return in, nil })
	trash := action.New(action.Spec{Route: "/props/trash", Title: "Trash", Description: "Drops the notes.", Gate: action.Authenticated, Connection: connection.Google},
		func(ctx context.Context, c *action.Call, _ struct{}) (action.Proposal, error) {
			return c.Connection().ProposeWrite(ctx, connection.Write{Operation: connection.TrashFile, Arguments: []byte(`{"fileId":"notes"}`)})
		})
	provider := &actiontest.Provider{Links: map[string]string{"ada": "link"}, Files: map[string]string{"notes": "text"}}
	set, err := action.NewSet(&action.Options{
		Store:       new(mcptest.ActionStore),
		Connections: map[string]connection.Provider{connection.Google: provider},
		Present:     func(context.Context, mcp.Caller, action.Card) error { return nil },
	}, action.Plugin{Namespace: "props", HasUI: true, Approved: []action.Permission{"connections.google"}, Actions: []action.Action{quote, trash}})
	require.NoError(t, err)
	return set
}

var uuid = regexp.MustCompile(`[0-9a-f-]{36}`)

func TestActions(t *testing.T) {
	actions := newActions(t)
	reg, err := mcp.NewRegistry(nil, actions.Tools())
	require.NoError(t, err)
	gate, err := mcphttp.NewGate(reg, mcphttp.Options{Resource: resource, Verify: verify})
	require.NoError(t, err)
	mux := http.NewServeMux()
	mux.Handle("/", gate.Protect(mcphttp.Actions(actions, mcphttp.Caller)))
	as := func(token, method, path, body string) int {
		return send(mux, method, path, body, "Authorization", "Bearer "+token).Code
	}

	assert.Equal(t, 200, as("good", "POST", "/props/quote", `{"legs":3}`))
	assert.Equal(t, 400, as("good", "POST", "/props/quote", `{"legs":2}`))
	assert.Equal(t, 404, as("good", "POST", "/props/other", `{}`))
	assert.Equal(t, 405, as("good", "GET", "/props/quote", ""))
	assert.Equal(t, 401, as("expired", "POST", "/props/quote", `{"legs":3}`))

	result, err := reg.Call(t.Context(), mcp.Caller{Subject: "ada"}, "plugin_props__quote", []byte(`{"legs":3}`))
	require.NoError(t, err)
	draft := "/extensions/props/drafts/" + uuid.FindString(string(result.StructuredContent))
	assert.Equal(t, 200, as("good", "GET", draft, ""))
	assert.Equal(t, 404, as("narrow", "GET", draft, ""), "it is someone else's")
}

func TestProposals(t *testing.T) {
	actions := newActions(t)
	signedIn := func(context.Context) mcp.Caller { return mcp.Caller{Subject: "ada"} }
	agents, people := mcphttp.Actions(actions, signedIn), mcphttp.Proposals(actions, signedIn)
	for decision, state := range map[string]string{"/confirm": `"succeeded"`, "/cancel": `"cancelled"`} {
		proposal := "/proposals/" + uuid.FindString(send(agents, "POST", "/props/trash", `{}`).Body.String())
		assert.Equal(t, 404, send(agents, "POST", proposal+decision, "").Code)
		assert.Equal(t, 403, send(people, "POST", proposal+decision, "", "Sec-Fetch-Site", "cross-site").Code)
		assert.Contains(t, send(people, "GET", proposal, "").Body.String(), `"pending"`)
		assert.Contains(t, send(people, "POST", proposal+decision, "").Body.String(), state)
	}
}
