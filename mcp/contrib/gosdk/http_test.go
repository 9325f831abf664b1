package gosdk_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

type callerKey struct{}

func callerIn(ctx context.Context) mcp.Caller { return ctx.Value(callerKey{}).(mcp.Caller) }

// post sends a message as a gate would pass it on.
func post(handler http.Handler, caller mcp.Caller, session, message string) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(context.WithValue(context.Background(), callerKey{}, caller), http.MethodPost, "/mcp", strings.NewReader(message))
	r.Header = http.Header{
		"Authorization": {"Bearer verified"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2025-11-25"}, "Mcp-Session-Id": {session},
	}
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	return w
}

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	rankers    = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_model_search_rankers"}}`
)

func TestEachRequestOfASessionHasItsOwnCaller(t *testing.T) {
	server := sdk.NewServer(impl, nil)
	gosdk.Register(server, modeltest.NewRegistry(nil), callerIn, nil)
	handler := gosdk.NewHandler(server, callerIn, &sdk.StreamableHTTPOptions{JSONResponse: true})

	opener := modeltest.Caller("ada")
	session := post(handler, opener, "", initialize).Header().Get("Mcp-Session-Id")
	require.NotEmpty(t, session)
	assert.Contains(t, post(handler, opener, session, rankers).Body.String(), "rankerId")

	demoted, service := opener, opener
	demoted.Capabilities, service.Kind = nil, mcp.CallerService
	assert.Contains(t, post(handler, demoted, session, rankers).Body.String(), "PERMISSION_DENIED")
	assert.Equal(t, http.StatusForbidden, post(handler, modeltest.Caller("bo"), session, rankers).Code)
	assert.Equal(t, http.StatusForbidden, post(handler, service, session, rankers).Code)
}

func TestSessionsOfAnotherHandlerAreRefused(t *testing.T) {
	server := sdk.NewServer(impl, nil)
	gosdk.Register(server, modeltest.NewRegistry(nil), callerIn, nil)
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	assert.Contains(t, post(handler, modeltest.Caller("ada"), "", initialize).Body.String(), "gosdk.NewHandler")
}
