package adapter_test

import (
	"context"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/gosdk/adapter"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func TestAServerKeepsItsOwnToolsAndResources(t *testing.T) {
	var heard []mcp.Code
	reg := mcptest.NewRegistry(&mcp.Options{Observe: func(_ context.Context, e mcp.Event) {
		if e.Method == "tools/call" {
			heard = append(heard, e.Code)
		}
	}})
	caller := func(context.Context, sdk.Request) mcp.Caller { return mcptest.Caller("ada") }

	server := sdk.NewServer(&sdk.Implementation{Name: "studio", Version: "1.0.0"}, &sdk.ServerOptions{PageSize: 1})
	for _, name := range []string{"first", "second"} {
		sdk.AddTool(server, &sdk.Tool{Name: name}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: name}}}, nil, nil
		})
	}
	server.AddResourceTemplate(&sdk.ResourceTemplate{Name: "note", URITemplate: "studio://notes/{id}"},
		func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: "a note"}}}, nil
		})
	server.AddReceivingMiddleware(adapter.Middleware(reg, caller))

	ctx := t.Context()
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := server.Connect(ctx, serverEnd, nil)
	require.NoError(t, err)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1.0.0"}, nil).Connect(ctx, clientEnd, nil)
	require.NoError(t, err)
	defer session.Close()

	var names []string
	for tool, err := range session.Tools(ctx, nil) {
		require.NoError(t, err)
		names = append(names, tool.Name)
	}
	assert.ElementsMatch(t, append(reg.Names(), "first", "second"), names)
	templates, err := session.ListResourceTemplates(ctx, nil)
	require.NoError(t, err)
	assert.Len(t, templates.ResourceTemplates, len(reg.Templates())+1)

	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "second"})
	require.NoError(t, err)
	assert.Equal(t, []sdk.Content{&sdk.TextContent{Text: "second"}}, result.Content)
	_, err = session.CallTool(ctx, &sdk.CallToolParams{Name: model.ToolListRankers})
	require.NoError(t, err)
	assert.Equal(t, []mcp.Code{""}, heard, "the server's own tool is not the registry's business")

	note, err := session.ReadResource(ctx, &sdk.ReadResourceParams{URI: "studio://notes/1"})
	require.NoError(t, err)
	assert.Equal(t, "a note", note.Contents[0].Text)
}

func TestAServerWithNothingOfItsOwnDeclaresToolsAndResources(t *testing.T) {
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			server := sdk.NewServer(&sdk.Implementation{Name: "studio", Version: "1.0.0"}, nil)
			server.AddReceivingMiddleware(adapter.Middleware(mcptest.NewRegistry(nil), func(context.Context, sdk.Request) mcp.Caller { return mcp.Caller{} }))

			serverEnd, clientEnd := sdk.NewInMemoryTransports()
			_, err := server.Connect(t.Context(), serverEnd, nil)
			require.NoError(t, err)
			client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1.0.0"}, nil)
			session, err := client.Connect(t.Context(), clientEnd, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
			require.NoError(t, err)
			defer session.Close()

			declared := session.InitializeResult()
			assert.Equal(t, protocol, declared.ProtocolVersion)
			assert.NotNil(t, declared.Capabilities.Tools)
			assert.NotNil(t, declared.Capabilities.Resources)
		})
	}
}
