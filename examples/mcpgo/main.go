// Command mcpgo is an MCP host on mark3labs/mcp-go. It serves sample data on
// standard input and output or, with -http, behind bearer tokens.
// Its flags are described in docs/adapters.md.
package main

import (
	"cmp"
	"context"
	"io"
	"net/http"

	"github.com/mark3labs/mcp-go/server"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/internal/sample"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcpgo"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

func main() { sample.Program(transports{}).Main() }

type transports struct{}

func (transports) ServeStream(ctx context.Context, reg *mcp.Registry, caller mcp.Caller, in io.ReadCloser, out io.WriteCloser) error {
	return server.NewStdioServer(newServer(reg, func(context.Context) mcp.Caller { return caller })).Listen(ctx, in, out)
}

func (transports) Handler(reg *mcp.Registry, sessions bool) http.Handler {
	s := newServer(reg, mcphttp.Caller)
	if sessions {
		return server.NewStreamableHTTPServer(s, server.WithStateful(true), server.WithSessionOwner(owner), server.WithSessionIdleTTL(host.SessionTimeout))
	}
	return server.NewStreamableHTTPServer(s, server.WithStateLess(true))
}

// owner names the only caller who may use a session. A service can have the same subject as a user.
func owner(r *http.Request) string {
	caller := mcphttp.Caller(r.Context())
	return string(cmp.Or(caller.Kind, mcp.CallerUser)) + ":" + caller.Subject
}

func newServer(reg *mcp.Registry, caller func(context.Context) mcp.Caller) *server.MCPServer {
	s := server.NewMCPServer("assetmcp-mcpgo", "0.1.0")
	mcpgo.Register(s, reg, caller, nil)
	return s
}
