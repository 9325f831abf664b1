package adapter_test

import (
	"context"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/mcpgo/adapter"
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
	caller := func(context.Context) mcp.Caller { return mcptest.Caller("ada") }

	s := server.NewMCPServer("studio", "1.0.0", server.WithPaginationLimit(3))
	s.AddTool(sdk.NewTool("own"), func(context.Context, sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return sdk.NewToolResultText("mine"), nil
	})
	s.AddResourceTemplate(sdk.NewResourceTemplate("studio://notes/{id}", "note"), func(_ context.Context, r sdk.ReadResourceRequest) ([]sdk.ResourceContents, error) {
		return []sdk.ResourceContents{sdk.TextResourceContents{URI: r.Params.URI, Text: "a note"}}, nil
	})
	adapter.Register(s, reg, caller)

	ctx := t.Context()
	c, err := client.NewInProcessClient(s)
	require.NoError(t, err)
	defer c.Close()
	require.NoError(t, c.Start(ctx))
	_, err = c.Initialize(ctx, sdk.InitializeRequest{})
	require.NoError(t, err)

	list, err := c.ListTools(ctx, sdk.ListToolsRequest{})
	require.NoError(t, err)
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	assert.ElementsMatch(t, append(reg.Names(), "own"), names)
	templates, err := c.ListResourceTemplates(ctx, sdk.ListResourceTemplatesRequest{})
	require.NoError(t, err)
	assert.Len(t, templates.ResourceTemplates, len(reg.Templates())+1)

	result, err := c.CallTool(ctx, sdk.CallToolRequest{Params: sdk.CallToolParams{Name: "own"}})
	require.NoError(t, err)
	assert.Equal(t, []sdk.Content{sdk.NewTextContent("mine")}, result.Content)
	_, err = c.CallTool(ctx, sdk.CallToolRequest{Params: sdk.CallToolParams{Name: model.ToolListRankers}})
	require.NoError(t, err)
	assert.Equal(t, []mcp.Code{""}, heard, "the server's own tool is not the registry's business")

	note, err := c.ReadResource(ctx, sdk.ReadResourceRequest{Params: sdk.ReadResourceParams{URI: "studio://notes/1"}})
	require.NoError(t, err)
	assert.Equal(t, []sdk.ResourceContents{sdk.TextResourceContents{URI: "studio://notes/1", Text: "a note"}}, note.Contents)
}
