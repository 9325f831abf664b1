// Command gosdk serves one call through the official Go SDK.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "host", Version: "1"}, nil)
	gosdk.Register(server, modeltest.NewRegistry(nil), func(context.Context) mcp.Caller { return modeltest.Caller("local") }, nil)

	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	if _, err := server.Connect(ctx, serverEnd, nil); err != nil {
		return err
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "client", Version: "1"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	args := json.RawMessage(modeltest.JSON(modeltest.ResolveInput()))
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: model.ToolResolve, Arguments: args})
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}
