package mcphttp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func ExampleGate() {
	gate, err := mcphttp.NewGate(modeltest.NewRegistry(nil), mcphttp.Options{
		Resource:             "https://assets.example.com/mcp",
		AuthorizationServers: []string{"https://id.example.com"},
		Verify: func(_ context.Context, token string) (mcp.Caller, error) {
			if token != "good" { // yours checks a signature, or asks the issuer
				return mcp.Caller{}, mcphttp.ErrInvalidToken
			}
			return modeltest.Caller("ada"), nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	// Yours is an SDK's streamable HTTP handler.
	protocol := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		fmt.Println("serving", mcphttp.Caller(r.Context()).Subject)
	})
	mux := http.NewServeMux()
	gate.Mount(mux, protocol)

	request := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	refused := httptest.NewRecorder()
	mux.ServeHTTP(refused, request)
	fmt.Println(refused.Code, refused.Header().Get("WWW-Authenticate"))

	request.Header.Set("Authorization", "Bearer good")
	mux.ServeHTTP(httptest.NewRecorder(), request)
	// Output:
	// 401 Bearer scope="mcp:access asset.catalog.request", resource_metadata="https://assets.example.com/.well-known/oauth-protected-resource/mcp"
	// serving ada
}
