// Command gosdk is an MCP host on modelcontextprotocol/go-sdk. It serves the
// model tools on standard input and output, from a sample catalogue in memory.
package main

import (
	"context"
	"log"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/examples/gosdk/adapter"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func main() {
	server := adapter.NewServer(&sdk.Implementation{Name: "assetmcp-gosdk", Version: "0.1.0"}, mcptest.NewRegistry(nil),
		func(context.Context, sdk.Request) mcp.Caller { return mcptest.Caller("local") })
	if err := server.Run(context.Background(), &sdk.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
