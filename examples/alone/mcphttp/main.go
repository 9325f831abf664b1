// Command mcphttp serves one call behind the bearer gate. A few lines stand in
// for an SDK's handler.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func main() {
	const address = "https://assets.example.com/mcp"
	reg := modeltest.NewRegistry(nil)
	gate, err := mcphttp.NewGate(reg, mcphttp.Options{Resource: address, Verify: verify})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	gate.Mount(mux, callTool(reg))

	const message = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`
	body := fmt.Sprintf(message, model.ToolResolve, modeltest.JSON(modeltest.ResolveInput()))
	request, response := httptest.NewRequest(http.MethodPost, address, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer sample")
	mux.ServeHTTP(response, request)
	if _, err := response.Body.WriteTo(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func verify(_ context.Context, token string) (mcp.Caller, error) {
	if token != "sample" {
		return mcp.Caller{}, mcphttp.ErrInvalidToken
	}
	return modeltest.Caller("local"), nil
}

func callTool(reg *mcp.Registry) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var message struct {
			Params struct {
				Name      string
				Arguments json.RawMessage
			}
		}
		var result mcp.Result
		err := json.NewDecoder(r.Body).Decode(&message)
		if err == nil {
			result, err = reg.Call(r.Context(), mcphttp.Caller(r.Context()), message.Params.Name, message.Params.Arguments)
		}
		if err != nil {
			http.Error(w, "not a call of a known tool", http.StatusBadRequest)
		} else if err := json.NewEncoder(w).Encode(result); err != nil {
			log.Print(err)
		}
	}
}
