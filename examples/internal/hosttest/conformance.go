// Package hosttest holds the tests that every example host must pass, whatever
// its SDK, and what they need to start a host and speak to it.
package hosttest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

// A Client connects an SDK's own client to a host.
type Client interface {
	Stream(ctx context.Context, in io.ReadCloser, out io.WriteCloser) (Session, error)
	HTTP(ctx context.Context, url string, client *http.Client) (Session, error)
}

// A Session makes requests through the typed methods of an SDK's client.
type Session interface {
	Do(ctx context.Context, method string, params Params) error
	Close() error
}

// Params are those of any request that the tests make.
type Params struct {
	Name      string          `json:"name,omitzero"`
	Arguments json.RawMessage `json:"arguments,omitzero"`
	URI       string          `json:"uri,omitzero"`
	Cursor    string          `json:"cursor,omitzero"`
}

// Conformance runs the adapter suite on each of an SDK's transports.
func Conformance(t *testing.T, sdk host.SDK, client Client) {
	run := func(name string, serve func(*testing.T, *mcp.Registry) mcptest.AdapterClient) {
		t.Run(name, func(t *testing.T) {
			require.NoError(t, mcptest.TestAdapter(t.Context(), func(reg *mcp.Registry) (mcptest.AdapterClient, error) {
				return serve(t, reg), nil
			}))
		})
	}
	run("stream", func(t *testing.T, reg *mcp.Registry) mcptest.AdapterClient {
		return newSessions(t, func(caller mcp.Caller, w *wire) (Session, error) {
			hostIn, clientOut := io.Pipe()
			clientIn, hostOut := io.Pipe()
			ctx, cancel := context.WithCancel(context.Background())
			var serving sync.WaitGroup
			serving.Go(func() { _ = sdk.ServeStream(ctx, reg, caller, hostIn, hostOut) }) // it ends by being cut off
			t.Cleanup(func() { cancel(); hostOut.Close(); serving.Wait() })
			return client.Stream(t.Context(), w.tap(clientIn), clientOut)
		})
	})
	run("http", func(t *testing.T, reg *mcp.Registry) mcptest.AdapterClient {
		web := newWebHost(t, sdk, reg)
		return newSessions(t, func(caller mcp.Caller, w *wire) (Session, error) {
			return client.HTTP(t.Context(), web.url, w.client(web.token(caller)))
		})
	})
	run("http, older protocol", func(t *testing.T, reg *mcp.Registry) mcptest.AdapterClient { return newWebHost(t, sdk, reg) })
}

// A webHost is an SDK's handler behind the gate. As a client it uses [Post].
type webHost struct {
	url    string
	tokens host.Tokens
}

func newWebHost(t *testing.T, sdk host.SDK, reg *mcp.Registry) *webHost {
	h := new(webHost)
	gate, err := host.Gate("https://assets.example.com", reg, h.tokens.Verify, sdk.Handler(reg))
	require.NoError(t, err)
	server := httptest.NewServer(gate)
	t.Cleanup(server.Close)
	h.url = server.URL + host.Path
	return h
}

func (h *webHost) token(caller mcp.Caller) string {
	if caller.IsAnonymous() {
		return ""
	}
	token := rand.Text()
	h.tokens.Add(token, caller)
	return token
}

func (h *webHost) Send(ctx context.Context, caller mcp.Caller, method string, params json.RawMessage) (json.RawMessage, error) {
	body := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	reply, err := Post(ctx, http.DefaultClient, h.url, h.token(caller), body)
	if reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden {
		return nil, &mcptest.HTTPChallenge{Status: reply.Status, Header: reply.Challenge}
	}
	return reply.Body, err
}

// sessions is a client for the adapter suite, with one session for each caller.
type sessions struct {
	t       *testing.T
	connect func(mcp.Caller, *wire) (Session, error)
	open    map[string]*tapped
}

func newSessions(t *testing.T, connect func(mcp.Caller, *wire) (Session, error)) *sessions {
	return &sessions{t, connect, map[string]*tapped{}}
}

func (s *sessions) Send(ctx context.Context, caller mcp.Caller, method string, raw json.RawMessage) (json.RawMessage, error) {
	if s.open[caller.Subject] == nil {
		session, err := connect(s.t, func(w *wire) (Session, error) { return s.connect(caller, w) })
		if err != nil {
			return nil, err
		}
		s.open[caller.Subject] = session
	}
	var params Params
	if err := json.Unmarshal(raw, &params); err != nil {
		return nil, err
	}
	reply, err := s.open[caller.Subject].send(ctx, method, params)
	return reply.Body, err
}
