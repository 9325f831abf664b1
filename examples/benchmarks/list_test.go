package benchmarks_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

// BenchmarkList measures the host's side of one tools/list over HTTP, with the
// model and catalogue tools in the canonical form. The floor is the SDK sending
// the same bytes, which a middleware has ready.
func BenchmarkList(b *testing.B) {
	reg, err := mcp.NewRegistry(nil, model.Tools(modeltest.NewBackend(nil), modeltest.Options()), catalogtest.Tools(nil))
	require.NoError(b, err)
	caller := mcptest.CatalogCaller("ada")
	ours := gosdk.NewHandler(newServer(reg, caller), nil, nil)

	list, err := reg.ListRaw(b.Context(), caller)
	require.NoError(b, err)
	require.Len(b, list.Tools, 17)
	ready := &struct {
		sdk.ListToolsResult
		Tools []json.RawMessage `json:"tools"`
	}{sdk.ListToolsResult{Cacheable: sdk.Cacheable{CacheScope: "private"}}, list.Tools}
	bare := sdk.NewServer(implementation, nil)
	bare.AddReceivingMiddleware(func(sdk.MethodHandler) sdk.MethodHandler {
		return func(context.Context, string, sdk.Request) (sdk.Result, error) { return ready, nil }
	})
	floor := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return bare }, &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})

	want := listThrough(floor)
	require.Equal(b, want, listThrough(ours))
	run := func(name string, handler http.Handler) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(want)))
			for b.Loop() {
				if len(listThrough(handler)) != len(want) {
					b.Fatal("another listing")
				}
			}
		})
	}
	run("assetmcp", ours)
	run("floor", floor)
}

func listThrough(handler http.Handler) []byte {
	r := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	r.Header.Set("Mcp-Protocol-Version", "2025-11-25")
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	return w.Body.Bytes()
}
