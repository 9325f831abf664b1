// Package gosdkhost gives an example host the transports of
// modelcontextprotocol/go-sdk.
package gosdkhost

import (
	"context"
	"io"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/examples/gosdk/adapter"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
)

// New returns the transports of a server with that name.
func New(name string) host.SDK { return transports{&sdk.Implementation{Name: name, Version: "0.1.0"}} }

type transports struct{ impl *sdk.Implementation }

func (t transports) ServeStream(ctx context.Context, reg *mcp.Registry, caller mcp.Caller, in io.ReadCloser, out io.WriteCloser) error {
	server := adapter.NewServer(t.impl, reg, func(context.Context, sdk.Request) mcp.Caller { return caller })
	return server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
}

func (t transports) Handler(reg *mcp.Registry) http.Handler {
	// Only a stateless server gives each call the context of its own request.
	// With sessions, every call would have the caller who opened the session.
	server := adapter.NewServer(t.impl, reg, func(ctx context.Context, _ sdk.Request) mcp.Caller { return host.Caller(ctx) })
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server },
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}
