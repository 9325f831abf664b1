// Command mcpgo serves one call through mcp-go.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/client"
	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcpgo"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	s := server.NewMCPServer("host", "1")
	mcpgo.Register(s, modeltest.NewRegistry(nil), func(context.Context) mcp.Caller { return modeltest.Caller("local") }, nil)

	c, err := client.NewInProcessClient(s)
	if err != nil {
		return err
	}
	defer c.Close()
	if _, err := c.Initialize(ctx, sdk.InitializeRequest{}); err != nil {
		return err
	}
	args := json.RawMessage(modeltest.JSON(modeltest.ResolveInput()))
	result, err := c.CallTool(ctx, sdk.CallToolRequest{Params: sdk.CallToolParams{Name: model.ToolResolve, Arguments: args}})
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}
