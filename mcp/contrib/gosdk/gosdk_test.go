package gosdk_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/card"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

var impl = &sdk.Implementation{Name: "test", Version: "1.0.0"}

func ada(context.Context) mcp.Caller { return modeltest.Caller("ada") }

func connect(t *testing.T, server *sdk.Server, protocol string) *sdk.ClientSession {
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), serverEnd, nil)
	require.NoError(t, err)
	session, err := sdk.NewClient(impl, nil).Connect(t.Context(), clientEnd, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
	require.NoError(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

func rpcError(t *testing.T, err error) *jsonrpc.Error {
	t.Helper()
	var rpc *jsonrpc.Error
	require.ErrorAs(t, err, &rpc)
	return rpc
}

func TestAServerKeepsItsOwnTools(t *testing.T) {
	var heard []mcp.Code
	reg := modeltest.NewRegistry(&mcp.Options{Observe: func(_ context.Context, e mcp.Event) {
		if e.Method == "tools/call" {
			heard = append(heard, e.Code)
		}
	}})
	server := sdk.NewServer(impl, &sdk.ServerOptions{PageSize: 1})
	for _, name := range []string{"first", "picky", model.ToolListRankers} {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			if name == "picky" {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: `unknown tool "picky"`} // the SDK's own words
			}
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "mine"}}}, nil
		})
	}
	gosdk.Register(server, reg, ada, nil)
	ctx, session := t.Context(), connect(t, server, "")

	var names []string
	for tool, err := range session.Tools(ctx, nil) {
		require.NoError(t, err)
		names = append(names, tool.Name)
	}
	assert.ElementsMatch(t, append(reg.Names(), "first", "picky"), names)

	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "first"})
	require.NoError(t, err)
	assert.Equal(t, []sdk.Content{&sdk.TextContent{Text: "mine"}}, result.Content)
	_, err = session.CallTool(ctx, &sdk.CallToolParams{Name: "picky"})
	assert.Equal(t, `unknown tool "picky"`, rpcError(t, err).Message)
	assert.Empty(t, heard, "the server's own tools are not the registry's business")

	result, err = session.CallTool(ctx, &sdk.CallToolParams{Name: model.ToolListRankers})
	require.NoError(t, err)
	assert.NotNil(t, result.StructuredContent, "the registry has the name")
	_, err = session.CallTool(ctx, &sdk.CallToolParams{Name: "nobody's"})
	assert.EqualValues(t, jsonrpc.CodeInvalidParams, rpcError(t, err).Code)
	assert.Equal(t, []mcp.Code{"", mcp.CodeUnknownTool}, heard)
}

func TestAServerKeepsItsOwnResources(t *testing.T) {
	reg, server := modeltest.NewRegistry(nil), sdk.NewServer(impl, nil)
	gosdk.Register(server, reg, ada, nil)
	server.AddResourceTemplate(&sdk.ResourceTemplate{Name: "note", URITemplate: "studio://notes/{id}"},
		func(_ context.Context, r *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			switch r.Params.URI {
			case "studio://notes/gone":
				return nil, sdk.ResourceNotFoundError(r.Params.URI)
			case "studio://notes/bad":
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "not a note's id"}
			}
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: "a note"}}}, nil
		})
	session := connect(t, server, "2025-11-25")
	read := func(id string) (*sdk.ReadResourceResult, error) {
		return session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "studio://notes/" + id})
	}

	templates, err := session.ListResourceTemplates(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, templates.ResourceTemplates, len(reg.Templates())+1)
	note, err := read("1")
	require.NoError(t, err)
	assert.Equal(t, "a note", note.Contents[0].Text)

	_, err = read("gone")
	assert.EqualValues(t, -32002, rpcError(t, err).Code)
	assert.JSONEq(t, `{"uri":"studio://notes/gone"}`, string(rpcError(t, err).Data))
	_, err = read("bad")
	assert.Equal(t, "not a note's id", rpcError(t, err).Message)
	_, err = read(strings.Repeat("a", mcp.MaxURI))
	assert.Empty(t, rpcError(t, err).Data, "it is neither matched nor repeated")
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
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		own := new(sdk.ServerCapabilities)
		own.AddExtension("com.example/own", nil)
		server := sdk.NewServer(impl, &sdk.ServerOptions{Capabilities: own})
		gosdk.Register(server, reg, ada, nil)
		session := connect(t, server, protocol)

		declared := session.InitializeResult()
		assert.Equal(t, protocol, declared.ProtocolVersion)
		assert.NotNil(t, declared.Capabilities.Tools)
		assert.NotNil(t, declared.Capabilities.Resources)
		assert.Contains(t, declared.Capabilities.Extensions, "io.modelcontextprotocol/ui")
		assert.Contains(t, declared.Capabilities.Extensions, "com.example/own")
		assert.Len(t, own.Extensions, 1, "the server's options are left alone")

		list, err := session.ListTools(t.Context(), nil)
		require.NoError(t, err)
		assert.Equal(t, sdk.Cacheable{TTLMs: 60_000, CacheScope: "private"}, list.Cacheable)
		read, err := session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "studio://file"})
		require.NoError(t, err)
		assert.Equal(t, sdk.Cacheable{TTLMs: 3_600_000, CacheScope: "private"}, read.Cacheable)
	}
}

func TestAnOlderClientThatFailsToAsk(t *testing.T) {
	asking := mcp.ToolFunc("ask", "Asks.", func(ctx context.Context, _ *mcp.Call, _ struct{}) (struct{}, error) {
		return struct{}{}, mcp.Ask(ctx, mcp.Question{Message: "Sure?"})
	}, nil)
	reg, err := mcp.NewRegistry(nil, mcp.Family{Tools: []mcp.Tool{asking}})
	require.NoError(t, err)
	server := sdk.NewServer(impl, nil)
	gosdk.Register(server, reg, ada, nil)
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), serverEnd, nil)
	require.NoError(t, err)
	broken := func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) { return nil, assert.AnError }
	session, err := sdk.NewClient(impl, &sdk.ClientOptions{ElicitationHandler: broken}).Connect(t.Context(), clientEnd, &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	require.NoError(t, err)
	defer session.Close()

	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "ask"})
	require.NoError(t, err)
	assert.True(t, result.IsError)
	assert.Contains(t, result.Content[0].(*sdk.TextContent).Text, "no usable answer")
}

func TestTextAfterImages(t *testing.T) {
	for _, c := range []struct {
		portable, omit bool
		blocks         int
	}{{false, false, 5}, {false, true, 4}, {true, false, 5}} {
		server := sdk.NewServer(impl, nil)
		gosdk.Register(server, modeltest.NewRegistry(&mcp.Options{Portable: c.portable}), ada, &gosdk.Options{OmitText: c.omit})
		result, err := connect(t, server, "").CallTool(t.Context(), &sdk.CallToolParams{Name: model.ToolSearch, Arguments: model.SearchInput{Request: modeltest.Request()}})
		require.NoError(t, err)
		assert.Len(t, result.Content, c.blocks, c)
	}
}
