package mcpgo_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/mark3labs/mcp-go/server"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcpgo"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func ExampleRegister() {
	reg := modeltest.NewRegistry(&mcp.Options{Portable: true})
	caller := func(context.Context) mcp.Caller { return modeltest.Caller("ada") }

	s := server.NewMCPServer("studio", "1.0.0")
	mcpgo.Register(s, reg, caller, nil)

	// A command would now call server.ServeStdio(s).
	const request = `{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"mcp://models/resolutions/gone"}}`
	response, err := json.Marshal(s.HandleMessage(context.Background(), []byte(request)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(response))
	// Output:
	// {"jsonrpc":"2.0","id":1,"error":{"code":-32002,"message":"NOT_FOUND: It does not exist, or is not the caller's to see.","data":{"uri":"mcp://models/resolutions/gone"}}}
}
