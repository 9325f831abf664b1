package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

func TestMain(m *testing.M) { hosttest.Main(m, main) }

const order = `{"users":12,"monthlyPrice":1500,"months":6}`

// bearer is a transport that sends a token.
type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func connect(t *testing.T, transport sdk.Transport) *sdk.ClientSession {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() }) // the host may be gone by then
	return session
}

func withToken(url, token string) sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer(token)}}
}

// A verdict is what both channels say of a call: a result, or a refusal.
type verdict struct {
	Namespace, ActionID string
	Input, Output       json.RawMessage

	Code        mcp.Code
	Error, Hint string
	Faults      json.RawMessage
}

func callTool(t *testing.T, session *sdk.ClientSession, name, args string) (v verdict, draftID string) {
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok && rpc.Code == jsonrpc.CodeInvalidParams {
		return verdict{Code: mcp.CodeUnknownTool}, ""
	}
	require.NoError(t, err)
	var body struct {
		verdict
		Prepared struct{ DraftID string }
	}
	text := result.Content[0].(*sdk.TextContent).Text
	assert.NotContains(t, text, "internal")
	require.NoError(t, json.Unmarshal([]byte(text), &body))
	assert.Equal(t, body.Code != "", result.IsError)
	return body.verdict, body.Prepared.DraftID
}

func request(t *testing.T, method, url, token, args string) (int, verdict) {
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(args))
	require.NoError(t, err)
	response, err := bearer(token).RoundTrip(r)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, "no-store", response.Header.Get("Cache-Control"))
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.NotContains(t, string(data), "internal")
	var body struct {
		verdict
		Data *verdict
	}
	body.Data = &body.verdict
	require.NoError(t, json.Unmarshal(data, &body))
	return response.StatusCode, body.verdict
}

func TestStandardInputAndOutput(t *testing.T) {
	process := hosttest.Command(t)
	session := connect(t, &sdk.CommandTransport{Command: process.Cmd})
	list, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, list.Tools, 3)

	v, draftID := callTool(t, session, "plugin_calculator__calculate", order)
	assert.JSONEq(t, `{"total":108000}`, string(v.Output))
	v, _ = callTool(t, session, action.ToolPresent, `{"resultId":"`+draftID+`"}`)
	assert.Empty(t, v.Code)
	process.Log.Await(t, "card .*"+draftID)
}

func TestDraftFromMCPOpensOverHTTP(t *testing.T) {
	process, url, token := hosttest.Serve(t, nil)
	require.Contains(t, url, "://127.0.0.1:")
	made, draftID := callTool(t, connect(t, withToken(url, token)), "plugin_calculator__calculate", order)

	draftURL := strings.TrimSuffix(url, host.Path) + "/extensions/calculator/drafts/" + draftID
	status, draft := request(t, http.MethodGet, draftURL, token, "")
	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, made, draft)
	status, _ = request(t, http.MethodGet, draftURL, "wrong", "")
	assert.Equal(t, http.StatusUnauthorized, status)

	require.NoError(t, process.Process.Signal(os.Interrupt))
	assert.NoError(t, process.Wait())
}

func TestDraftOutlivesItsHost(t *testing.T) {
	env := []string{hosttest.DatabaseVariable + "=" + hosttest.Database(t).String()}
	first, url, token := hosttest.Serve(t, env)
	made, draftID := callTool(t, connect(t, withToken(url, token)), "plugin_calculator__calculate", order)
	require.NoError(t, first.Process.Kill())

	_, url, token = hosttest.Serve(t, env)
	_, draft := request(t, http.MethodGet, strings.TrimSuffix(url, host.Path)+"/extensions/calculator/drafts/"+draftID, token, "")
	assert.Equal(t, made, draft)
}

// faulty adds to the plugin a superuser's action that goes wrong as it is told.
func faulty(t *testing.T) action.Plugin {
	type fault struct {
		How   string `json:"how"`
		Write bool   `json:"write"`
	}
	type text struct {
		Text string `json:"text" minLength:"1"`
	}
	p := plugin()
	p.Actions = append(p.Actions, action.New(action.Spec{Route: "/calculator/fail", Title: "Fail.", Description: "Fails.", Gate: action.Superuser},
		func(ctx context.Context, call *action.Call, in fault) (text, error) {
			if in.Write {
				_, err := editPlan(ctx, call, planEdit{Name: "Written"})
				assert.NoError(t, err)
			}
			switch in.How {
			case "error":
				return text{}, errors.New("internal")
			case "panic":
				panic("internal")
			case "size":
				return text{strings.Repeat("internal", 6000)}, nil
			case "hang":
				ctx.Value(hangKey{}).(context.CancelFunc)()
				<-t.Context().Done()
			}
			return text{}, nil
		}))
	return p
}

type hangKey struct{}

// impatient gives a handler the means to end its own time, so that no test
// waits ten seconds.
func impatient(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	return context.WithValue(ctx, hangKey{}, cancel), cancel
}

func serveFaulty(t *testing.T) (origin string) {
	opts := options()
	opts.Observe = nil
	actions, err := action.NewSet(opts, faulty(t))
	require.NoError(t, err)
	reg, err := mcp.NewRegistry(nil, actions.Tools())
	require.NoError(t, err)
	callers := map[string]mcp.Caller{"local": local, "guest": {Subject: "guest"}, "root": {Subject: "root", Superuser: true}}

	server := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	gosdk.Register(server, reg, mcphttp.Caller, nil)
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			ctx, cancel := impatient(ctx)
			defer cancel()
			return next(ctx, method, req)
		}
	})
	gate, err := mcphttp.NewGate(reg, mcphttp.Options{
		Resource: "http://127.0.0.1" + host.Path,
		Verify:   func(_ context.Context, token string) (mcp.Caller, error) { return callers[token], nil },
	})
	require.NoError(t, err)
	handler := http.NewServeMux()
	gate.Mount(handler, gosdk.NewHandler(server, mcphttp.Caller, nil))
	handler.Handle("/", gate.Protect(mcphttp.Actions(actions, mcphttp.Caller)))
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := impatient(r.Context())
		defer cancel()
		handler.ServeHTTP(w, r.WithContext(ctx))
	}))
	t.Cleanup(web.Close)
	return web.URL
}

func TestBothChannelsGiveTheSameVerdicts(t *testing.T) {
	origin := serveFaulty(t)
	for _, c := range []struct {
		name, token, id, args string
		status                int
		code                  mcp.Code
		output                string
	}{
		{"total", "local", "calculate", order, 200, "", `{"total":108000}`},
		{"largest total", "guest", "calculate", `{"users":1e5,"monthlyPrice":1e8,"months":120.0}`, 200, "", `{"total":1200000000000000}`},
		{"fractional price", "local", "calculate", `{"users":1,"monthlyPrice":19.99,"months":1}`, 400, mcp.CodeInvalidArguments, ""},
		{"number as text", "local", "calculate", `{"users":"5","monthlyPrice":1,"months":1}`, 400, mcp.CodeInvalidArguments, ""},
		{"missing and unknown keys", "local", "calculate", `{"Users":1}`, 400, mcp.CodeInvalidArguments, ""},
		{"repeated key", "local", "calculate", `{"users":1,"users":2,"monthlyPrice":1,"months":1}`, 400, mcp.CodeInvalidArguments, ""},
		{"large input", "local", "edit-plan", `{"name":"` + strings.Repeat("a", 16_000) + `"}`, 413, mcp.CodeInvalidArguments, ""},
		{"unknown action", "local", "other", `{}`, 404, mcp.CodeUnknownTool, ""},
		{"granted field", "local", "edit-plan", `{"name":"Team","monthlyPrice":null}`, 200, "", `{"saved":true}`},
		{"ungranted field", "local", "edit-plan", `{"name":"Team","monthlyPrice":1}`, 403, mcp.CodePermissionDenied, ""},
		{"no grant", "guest", "edit-plan", `{"name":"Team","monthlyPrice":null}`, 403, mcp.CodePermissionDenied, ""},
		{"superuser", "root", "edit-plan", `{"name":"Team","monthlyPrice":1}`, 200, "", `{"saved":true}`},
		{"gate before input", "local", "fail", `{"bad":1}`, 403, mcp.CodePermissionDenied, ""},
		{"error", "root", "fail", `{"how":"error","write":false}`, 500, mcp.CodeUnavailable, ""},
		{"panic", "root", "fail", `{"how":"panic","write":false}`, 500, mcp.CodeUnavailable, ""},
		{"bad output", "root", "fail", `{"how":"output","write":false}`, 500, mcp.CodeUnavailable, ""},
		{"large output", "root", "fail", `{"how":"size","write":false}`, 422, mcp.CodeUnavailable, ""},
		{"hang", "root", "fail", `{"how":"hang","write":false}`, 504, mcp.CodeUnavailable, ""},
		{"bad output after a write", "root", "fail", `{"how":"output","write":true}`, 500, mcp.CodeOutcomeUnknown, ""},
		{"large output after a write", "root", "fail", `{"how":"size","write":true}`, 422, mcp.CodeOutcomeUnknown, ""},
		{"hang after a write", "root", "fail", `{"how":"hang","write":true}`, 504, mcp.CodeOutcomeUnknown, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			status, web := request(t, http.MethodPost, origin+"/calculator/"+c.id, c.token, c.args)
			assert.Equal(t, c.status, status)
			assert.Equal(t, c.code, web.Code)
			assert.Equal(t, c.output, string(web.Output))

			tool, _ := callTool(t, connect(t, withToken(origin+host.Path, c.token)), "plugin_calculator__"+strings.ReplaceAll(c.id, "-", "_"), c.args)
			if c.code == mcp.CodeUnknownTool {
				web = verdict{Code: web.Code} // over MCP it is a protocol error
			}
			assert.Equal(t, web, tool)
		})
	}

	t.Run("no session", func(t *testing.T) {
		status, web := request(t, http.MethodPost, origin+"/calculator/calculate", "wrong", order)
		assert.Equal(t, http.StatusUnauthorized, status)
		assert.Equal(t, mcp.CodeUnauthenticated, web.Code)
		_, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), withToken(origin+host.Path, "wrong"), nil)
		assert.ErrorContains(t, err, "Unauthorized")
	})
}
