// Package gosdkhost gives an example host the transports of
// modelcontextprotocol/go-sdk.
package gosdkhost

import (
	"context"
	"io"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

// New returns the transports of a server with that name.
func New(name string) host.SDK { return transports{&sdk.Implementation{Name: name, Version: "0.1.0"}} }

type transports struct{ impl *sdk.Implementation }

func (t transports) ServeStream(ctx context.Context, reg *mcp.Registry, caller mcp.Caller, in io.ReadCloser, out io.WriteCloser) error {
	server := sdk.NewServer(t.impl, nil)
	gosdk.Register(server, reg, func(context.Context) mcp.Caller { return caller }, nil)
	return server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
}

func (t transports) Handler(reg *mcp.Registry, sessions bool) http.Handler {
	server := sdk.NewServer(t.impl, nil)
	gosdk.Register(server, reg, mcphttp.Caller, nil)
	if sessions {
		return gosdk.NewHandler(server, mcphttp.Caller, &sdk.StreamableHTTPOptions{SessionTimeout: host.SessionTimeout})
	}
	return gosdk.NewHandler(server, mcphttp.Caller, nil)
}
