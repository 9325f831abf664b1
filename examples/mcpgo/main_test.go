package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"

	sdkclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	sdk "github.com/mark3labs/mcp-go/mcp"

	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m, main) }

func TestConformance(t *testing.T) { hosttest.Conformance(t, transports{}, client{}) }

func TestCommand(t *testing.T) { hosttest.Commands(t, client{}) }

// client is the SDK's own.
type client struct{}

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

func (client) connect(ctx context.Context, t transport.Interface) (hosttest.Session, error) {
	c := sdkclient.NewClient(t)
	if err := c.Start(ctx); err != nil {
		return nil, err
	}
	_, err := c.Initialize(ctx, sdk.InitializeRequest{Params: sdk.InitializeParams{
		ProtocolVersion: sdk.LATEST_PROTOCOL_VERSION, ClientInfo: sdk.Implementation{Name: "test", Version: "1.0.0"},
	}})
	return session{c}, err
}

type session struct{ *sdkclient.Client }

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
