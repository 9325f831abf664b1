package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	sdkclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcpgo"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func TestMain(m *testing.M) { hosttest.Main(m, main) }

func TestConformance(t *testing.T) { hosttest.Conformance(t, transports{}, client{}) }

func TestConformanceBesideOwnToolsInPages(t *testing.T) {
	hosttest.ConformanceOf(t, func(reg *mcp.Registry) http.Handler {
		s := server.NewMCPServer("test", "1.0.0", server.WithPaginationLimit(1), server.WithCacheHints(60_000, sdk.CacheScopePublic),
			server.WithInputSchemaValidation(), server.WithOutputSchemaValidation())
		for _, name := range []string{"first", "second"} {
			s.AddTool(sdk.NewTool(name), nil)
			s.AddResource(sdk.NewResource("studio://"+name, name), nil)
			s.AddResourceTemplate(sdk.NewResourceTemplate("studio://"+name+"/{id}", name), nil)
		}
		mcpgo.Register(s, reg, mcphttp.Caller, nil)
		return server.NewStreamableHTTPServer(s, server.WithStateLess(true))
	})
}

func TestASessionServesOnlyItsOwner(t *testing.T) {
	reg := modeltest.NewRegistry(nil)
	url, token := hosttest.Web(t, reg, transports{}.Handler(reg, true))
	post := func(caller mcp.Caller, session, message string) (http.Header, string) {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(message))
		require.NoError(t, err)
		req.Header = http.Header{"Authorization": {"Bearer " + token(caller)}, "Content-Type": {"application/json"}, "Mcp-Session-Id": {session}}
		resp, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		require.NoError(t, err)
		return resp.Header, string(body)
	}
	opener := modeltest.Caller("ada")
	opened, _ := post(opener, "", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	call := func(caller mcp.Caller) string {
		_, body := post(caller, opened.Get("Mcp-Session-Id"), `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_model_search_rankers"}}`)
		return body
	}

	demoted, service := opener, opener
	demoted.Capabilities, service.Kind = nil, mcp.CallerService
	require.Contains(t, call(opener), "rankerId")
	require.Contains(t, call(demoted), "PERMISSION_DENIED")
	require.NotContains(t, call(modeltest.Caller("bo")), `"result"`)
	require.NotContains(t, call(service), `"result"`)
}

func TestCommand(t *testing.T) { hosttest.Commands(t, client{}) }

func TestApproval(t *testing.T) {
	hosttest.Approval(t, transports{}, func(opts hosttest.ClientOptions) hosttest.Client { return client(opts) })
}

// client is the SDK's own.
type client hosttest.ClientOptions

func (c client) Stream(ctx context.Context, in io.ReadCloser, out io.WriteCloser) (hosttest.Session, error) {
	return c.connect(ctx, transport.NewIO(in, out, nil))
}

func (c client) HTTP(ctx context.Context, url string, web *http.Client) (hosttest.Session, error) {
	t, err := transport.NewStreamableHTTP(url, transport.WithHTTPBasicClient(web))
	if err != nil {
		return nil, err
	}
	return c.connect(ctx, t)
}

func (c client) connect(ctx context.Context, t transport.Interface) (hosttest.Session, error) {
	var opts []sdkclient.ClientOption
	if c.Ask != nil {
		opts = append(opts, sdkclient.WithElicitationHandler(c))
	}
	s := session{sdkclient.NewClient(t, opts...)}
	if err := s.Start(ctx); err != nil {
		return nil, err
	}
	_, err := s.Initialize(ctx, sdk.InitializeRequest{Params: sdk.InitializeParams{
		ProtocolVersion: cmp.Or(c.Protocol, sdk.LATEST_PROTOCOL_VERSION), ClientInfo: sdk.Implementation{Name: "test", Version: "1.0.0"},
	}})
	return s, err
}

func (c client) Elicit(_ context.Context, r sdk.ElicitationRequest) (*sdk.ElicitationResult, error) {
	return &sdk.ElicitationResult{ElicitationResponse: sdk.ElicitationResponse{Action: sdk.ElicitationResponseAction(c.Ask(r.Params.Message))}}, nil
}

type session struct{ *sdkclient.Client }

func (s session) Text(ctx context.Context, tool string, args json.RawMessage) (string, error) {
	result, err := s.CallTool(ctx, sdk.CallToolRequest{Params: sdk.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return "", err
	}
	return result.Content[len(result.Content)-1].(sdk.TextContent).Text, nil
}

func (s session) Do(ctx context.Context, method string, p hosttest.Params) (err error) {
	page := sdk.PaginatedRequest{Params: sdk.PaginatedParams{Cursor: sdk.Cursor(p.Cursor)}}
	switch method {
	case "tools/list":
		_, err = s.ListToolsByPage(ctx, sdk.ListToolsRequest{PaginatedRequest: page})
	case "tools/call":
		_, err = s.CallTool(ctx, sdk.CallToolRequest{Params: sdk.CallToolParams{Name: p.Name, Arguments: p.Arguments}})
	case "resources/templates/list":
		_, err = s.ListResourceTemplatesByPage(ctx, sdk.ListResourceTemplatesRequest{PaginatedRequest: page})
	case "resources/list":
		_, err = s.ListResourcesByPage(ctx, sdk.ListResourcesRequest{PaginatedRequest: page})
	case "resources/read":
		_, err = s.ReadResource(ctx, sdk.ReadResourceRequest{Params: sdk.ReadResourceParams{URI: p.URI}})
	default:
		err = errors.ErrUnsupported
	}
	return err
}
