package gosdk_test

import (
	"context"
	"fmt"
	"log"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func ExampleRegister() {
	tools := model.Tools(modeltest.NewBackend(nil), modeltest.Options())
	reg, err := mcp.NewRegistry(&mcp.Options{Portable: true}, tools)
	if err != nil {
		log.Fatal(err)
	}
	caller := func(context.Context) mcp.Caller { return modeltest.Caller("ada") }

	server := sdk.NewServer(&sdk.Implementation{Name: "studio", Version: "1.0.0"}, nil)
	gosdk.Register(server, reg, caller, nil)

	// A command would now call server.Run(ctx, &sdk.StdioTransport{}).
	ctx := context.Background()
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	go server.Run(ctx, serverEnd) //nolint:errcheck // it ends when the client hangs up
	session, err := sdk.NewClient(&sdk.Implementation{Name: "agent", Version: "1.0.0"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		log.Fatal(err)
	}
	list, err := session.ListTools(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(list.Tools), "tools", session.Close())
	// Output: 8 tools <nil>
}
