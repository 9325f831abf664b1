package mcpgo_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcpgo"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/card"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func ada(context.Context) mcp.Caller { return modeltest.Caller("ada") }

// connect returns a client, and what the server declared to it.
func connect(t *testing.T, s *server.MCPServer, protocol string) (*client.Client, *sdk.InitializeResult) {
	c, err := client.NewInProcessClient(s)
	require.NoError(t, err)
	t.Cleanup(func() { c.Close() })
	require.NoError(t, c.Start(t.Context()))
	declared, err := c.Initialize(t.Context(), sdk.InitializeRequest{Params: sdk.InitializeParams{ProtocolVersion: protocol}})
	require.NoError(t, err)
	return c, declared
}

// send returns the response to a request of the older protocol.
func send(t *testing.T, s *server.MCPServer, method, params string) string {
	response, err := json.Marshal(s.HandleMessage(t.Context(), fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)))
	require.NoError(t, err)
	return string(response)
}

func TestAServerKeepsItsOwnTools(t *testing.T) {
	var heard []mcp.Code
	reg := modeltest.NewRegistry(&mcp.Options{Observe: func(_ context.Context, e mcp.Event) {
		if e.Method == "tools/call" {
			heard = append(heard, e.Code)
		}
	}})
	s := server.NewMCPServer("studio", "1.0.0", server.WithPaginationLimit(3))
	for _, name := range []string{"own", model.ToolListRankers} {
		s.AddTool(sdk.NewTool(name), func(context.Context, sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return sdk.NewToolResultText("mine"), nil
		})
	}
	mcpgo.Register(s, reg, ada, nil)

	c, _ := connect(t, s, sdk.LATEST_PROTOCOL_VERSION)
	list, err := c.ListTools(t.Context(), sdk.ListToolsRequest{})
	require.NoError(t, err)
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	assert.ElementsMatch(t, append(reg.Names(), "own"), names)

	assert.Contains(t, send(t, s, "tools/call", `{"name":"own"}`), "mine")
	assert.Empty(t, heard, "the server's own tools are not the registry's business")
	assert.Contains(t, send(t, s, "tools/call", `{"name":"list_model_search_rankers"}`), "rankerId", "the registry has the name")
	assert.Contains(t, send(t, s, "tools/call", `{"name":"nobody's"}`), "-32602")
	assert.Equal(t, []mcp.Code{"", mcp.CodeUnknownTool}, heard)
}

func TestAServerKeepsItsOwnResources(t *testing.T) {
	var seen []string
	hooks := new(server.Hooks)
	hooks.AddAfterListResourceTemplates(func(_ context.Context, _ any, _ *sdk.ListResourceTemplatesRequest, page *sdk.ListResourceTemplatesResult) {
		page.ResourceTemplates = nil // unlisted, but still to be read
	})
	hooks.AddAfterReadResource(func(_ context.Context, _ any, r *sdk.ReadResourceRequest, _ *sdk.ReadResourceResult) {
		seen = append(seen, r.Params.URI)
	})
	s := server.NewMCPServer("studio", "1.0.0", server.WithPaginationLimit(1), server.WithHooks(hooks))
	mcpgo.Register(s, modeltest.NewRegistry(nil), ada, nil)

	mine := func(_ context.Context, r sdk.ReadResourceRequest) ([]sdk.ResourceContents, error) {
		return []sdk.ResourceContents{sdk.TextResourceContents{URI: r.Params.URI, Text: "mine"}}, nil
	}
	s.AddResource(sdk.NewResource("studio://readme", "readme"), mine)
	s.AddResourceTemplate(sdk.NewResourceTemplate("studio://notes/{id}", "note"), mine)
	s.AddResourceTemplate(sdk.NewResourceTemplate("studio://shots/{id}", "shot"), mine)
	read := func(uri string) string { return send(t, s, "resources/read", `{"uri":"`+uri+`"}`) }

	const manifest = "mcp://models/catalog/walnut-bookcase/versions/1.0.0/manifest"
	for _, uri := range []string{"studio://readme", "studio://notes/1", "studio://shots/1"} {
		assert.Contains(t, read(uri), "mine", uri)
	}
	assert.Contains(t, read(manifest), `"result"`)
	assert.Equal(t, []string{"studio://readme", "studio://notes/1", "studio://shots/1", manifest}, seen)
	assert.Contains(t, read("studio://other"), `"data":{"uri":"studio://other"}`)
	assert.Less(t, len(read("studio://notes/"+strings.Repeat("a", mcp.MaxURI))), 200, "it is neither matched nor repeated")

	c, _ := connect(t, s, sdk.LATEST_PROTOCOL_VERSION)
	list, err := c.ListResources(t.Context(), sdk.ListResourcesRequest{})
	require.NoError(t, err)
	assert.Equal(t, []sdk.Resource{sdk.NewResource("studio://readme", "readme")}, list.Resources)
}

func TestCapabilitiesAndLifetimes(t *testing.T) {
	reg, err := mcp.NewRegistry(&mcp.Options{ListLifetime: time.Minute, ImmutableLifetime: time.Hour},
		card.Add(model.Tools(modeltest.NewBackend(nil), modeltest.Options())),
		mcp.Family{Resources: []mcp.Resources{{
			Prefix: "studio://",
			Access: func(context.Context, mcp.Caller) error { return nil },
			Read: func(_ context.Context, _ mcp.Caller, uri string) (mcp.ResourceContents, error) {
				return mcp.ResourceContents{URI: uri, Text: "for good", Immutable: true}, nil
			},
		}}})
	require.NoError(t, err)
	s := server.NewMCPServer("studio", "1.0.0", server.WithExtensions(map[string]any{"com.example/own": struct{}{}}), server.WithCacheHints(5, sdk.CacheScopePublic))
	mcpgo.Register(s, reg, ada, nil)
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		_, declared := connect(t, s, protocol)
		assert.Equal(t, protocol, declared.ProtocolVersion)
		assert.NotNil(t, declared.Capabilities.Tools)
		assert.NotNil(t, declared.Capabilities.Resources)
		assert.Contains(t, declared.Capabilities.Extensions, "io.modelcontextprotocol/ui")
		assert.Contains(t, declared.Capabilities.Extensions, "com.example/own")
	}

	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	assert.Contains(t, send(t, s, "resources/templates/list", `{`+meta+`}`), `"ttlMs":60000,"cacheScope":"private"`)
	assert.Contains(t, send(t, s, "resources/read", `{"uri":"studio://file",`+meta+`}`), `"ttlMs":3600000,"cacheScope":"private"`)
}

func TestTextAfterImages(t *testing.T) {
	search := fmt.Sprintf(`{"name":%q,"arguments":%s}`, model.ToolSearch, modeltest.JSON(model.SearchInput{Request: modeltest.Request()}))
	for _, c := range []struct {
		portable, omit bool
		texts          int
	}{{false, false, 1}, {false, true, 0}, {true, false, 1}} {
		s := server.NewMCPServer("studio", "1.0.0")
		mcpgo.Register(s, modeltest.NewRegistry(&mcp.Options{Portable: c.portable}), ada, &mcpgo.Options{OmitText: c.omit})
		response := send(t, s, "tools/call", search)
		assert.Equal(t, 4, strings.Count(response, `"type":"image"`), c)
		assert.Equal(t, c.texts, strings.Count(response, `"type":"text"`), c)
	}
}
