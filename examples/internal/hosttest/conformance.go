// Package hosttest holds the tests that every example host must pass, whatever
// its SDK, and what they need to start a host and speak to it.
package hosttest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp/mcphttptest"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

// A Client connects an SDK's own client to a host.
type Client interface {
	Stream(ctx context.Context, in io.ReadCloser, out io.WriteCloser) (Session, error)
	HTTP(ctx context.Context, url string, client *http.Client) (Session, error)
}

// ClientOptions say how a [Client] behaves.
type ClientOptions struct {
	Protocol string // empty means the newest

	// Ask answers a question for the user. Without it, the client declares no elicitation.
	Ask func(question string) mcp.AnswerAction
}

// A Session makes requests through the typed methods of an SDK's client.
type Session interface {
	Do(ctx context.Context, method string, params Params) error

	// Text calls a tool and returns the text of its last block.
	Text(ctx context.Context, tool string, args json.RawMessage) (string, error)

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
			clientIn, clientOut := stream(t, sdk, reg, caller)
			return client.Stream(t.Context(), w.tap(clientIn), clientOut)
		})
	})
	run("http", func(t *testing.T, reg *mcp.Registry) mcptest.AdapterClient {
		url, token := Web(t, reg, sdk.Handler(reg, false))
		return newSessions(t, func(caller mcp.Caller, w *wire) (Session, error) {
			return client.HTTP(t.Context(), url, w.client(token(caller)))
		})
	})
	for name, c := range map[string]struct {
		protocol string
		sessions bool
	}{
		"http, older protocol":           {"2025-11-25", false},
		"http, older protocol, sessions": {"2025-11-25", true},
		"http, newer protocol, sessions": {"2026-07-28", true},
	} {
		run(name, func(t *testing.T, reg *mcp.Registry) mcptest.AdapterClient {
			url, token := Web(t, reg, sdk.Handler(reg, c.sessions))
			return &mcphttptest.Client{URL: url, Protocol: c.protocol, Token: token}
		})
	}
}

// ConformanceOf runs the adapter suite, on both revisions of the protocol, on a
// handler that takes its caller from [mcphttp.Caller].
func ConformanceOf(t *testing.T, handler func(*mcp.Registry) http.Handler) {
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		require.NoError(t, mcptest.TestAdapter(t.Context(), func(reg *mcp.Registry) (mcptest.AdapterClient, error) {
			url, token := Web(t, reg, handler(reg))
			return &mcphttptest.Client{URL: url, Protocol: protocol, Token: token}, nil
		}), protocol)
	}
}

// stream serves one caller until the test ends, and returns the client's ends.
func stream(t *testing.T, sdk host.SDK, reg *mcp.Registry, caller mcp.Caller) (io.ReadCloser, io.WriteCloser) {
	hostIn, clientOut := io.Pipe()
	clientIn, hostOut := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { _ = sdk.ServeStream(ctx, reg, caller, hostIn, hostOut) }) // it ends by being cut off
	t.Cleanup(func() { cancel(); hostOut.Close(); serving.Wait() })
	return clientIn, clientOut
}

// Web serves an SDK's handler behind a gate until the test ends. It returns the
// URL, and a function that makes a token for any caller.
func Web(t *testing.T, reg *mcp.Registry, handler http.Handler) (url string, token func(mcp.Caller) string) {
	var callers sync.Map
	gate, err := mcphttp.NewGate(reg, mcphttp.Options{
		Resource: "https://assets.example.com" + host.Path,
		Verify: func(_ context.Context, token string) (mcp.Caller, error) {
			held, _ := callers.Load(token)
			caller, _ := held.(mcp.Caller)
			return caller, nil
		},
	})
	require.NoError(t, err)
	mux := http.NewServeMux()
	gate.Mount(mux, handler)
	server := httptest.NewServer(mux)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL + host.Path, func(caller mcp.Caller) string {
		if caller.IsAnonymous() {
			return ""
		}
		token := rand.Text()
		callers.Store(token, caller)
		return token
	}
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

// ProtocolVersion returns the revision that both SDKs' clients prefer.
func (*sessions) ProtocolVersion() string { return "2026-07-28" }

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
