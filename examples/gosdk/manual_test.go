package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp/mcphttptest"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

// newHost is the host that the manual shows.
func newHost(reg *mcp.Registry, verify func(context.Context, string) (mcp.Caller, error)) (http.Handler, error) {
	server := sdk.NewServer(&sdk.Implementation{Name: "studio", Version: "1.0.0"}, nil)
	gosdk.Register(server, reg, mcphttp.Caller, nil)

	gate, err := mcphttp.NewGate(reg, mcphttp.Options{
		Resource:             "https://assets.example.com/mcp",
		AuthorizationServers: []string{"https://id.example.com"},
		Verify:               verify,
	})
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	gate.Mount(mux, gosdk.NewHandler(server, mcphttp.Caller, nil))
	return mux, nil
}

func TestTheManualsHost(t *testing.T) {
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		err := mcptest.TestAdapter(t.Context(), func(reg *mcp.Registry) (mcptest.AdapterClient, error) {
			client := &mcphttptest.Client{Protocol: protocol}
			handler, err := newHost(reg, client.Verify)
			if err != nil {
				return nil, err
			}
			web := httptest.NewServer(handler)
			t.Cleanup(web.Close)
			client.URL = web.URL + "/mcp"
			return client, nil
		})
		require.NoError(t, err, protocol)
	}
}
