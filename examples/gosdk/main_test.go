package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/gosdk"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

func TestMain(m *testing.M) {
	if os.Getenv(runsVariable) != "" {
		hosttest.Main(m, replicaMain)
	} else {
		hosttest.Main(m, main)
	}
}

func TestConformance(t *testing.T) { hosttest.Conformance(t, gosdkhost.New("test"), client{}) }

func TestConformanceBesideOwnToolsInPages(t *testing.T) {
	hosttest.ConformanceOf(t, func(reg *mcp.Registry) http.Handler {
		server := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1.0.0"}, &sdk.ServerOptions{PageSize: 1})
		for _, name := range []string{"first", "second"} {
			server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
			server.AddResource(&sdk.Resource{Name: name, URI: "studio://" + name}, nil)
			server.AddResourceTemplate(&sdk.ResourceTemplate{Name: name, URITemplate: "studio://" + name + "/{id}"}, nil)
		}
		gosdk.Register(server, reg, mcphttp.Caller, nil)
		return gosdk.NewHandler(server, mcphttp.Caller, nil)
	})
}

func TestCommand(t *testing.T) { hosttest.Commands(t, client{}) }

func TestApproval(t *testing.T) {
	hosttest.Approval(t, gosdkhost.New("test"), func(opts hosttest.ClientOptions) hosttest.Client { return client(opts) })
}

// client is the SDK's own.
type client hosttest.ClientOptions

func (c client) Stream(ctx context.Context, in io.ReadCloser, out io.WriteCloser) (hosttest.Session, error) {
	return c.connect(ctx, &sdk.IOTransport{Reader: in, Writer: out})
}

func (c client) HTTP(ctx context.Context, url string, web *http.Client) (hosttest.Session, error) {
	return c.connect(ctx, &sdk.StreamableClientTransport{Endpoint: url, HTTPClient: web})
}

func (c client) connect(ctx context.Context, transport sdk.Transport) (hosttest.Session, error) {
	var opts sdk.ClientOptions
	if c.Ask != nil {
		opts.ElicitationHandler = func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: string(c.Ask(r.Params.Message))}, nil
		}
	}
	s, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1.0.0"}, &opts).Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: c.Protocol})
	return session{s}, err
}

type session struct{ *sdk.ClientSession }

func (s session) Text(ctx context.Context, tool string, args json.RawMessage) (string, error) {
	result, err := s.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return "", err
	}
	return result.Content[len(result.Content)-1].(*sdk.TextContent).Text, nil
}

func (s session) Do(ctx context.Context, method string, p hosttest.Params) (err error) {
	switch method {
	case "tools/list":
		_, err = s.ListTools(ctx, &sdk.ListToolsParams{Cursor: p.Cursor})
	case "tools/call":
		_, err = s.CallTool(ctx, &sdk.CallToolParams{Name: p.Name, Arguments: p.Arguments})
	case "resources/templates/list":
		_, err = s.ListResourceTemplates(ctx, &sdk.ListResourceTemplatesParams{Cursor: p.Cursor})
	case "resources/list":
		_, err = s.ListResources(ctx, &sdk.ListResourcesParams{Cursor: p.Cursor})
	case "resources/read":
		_, err = s.ReadResource(ctx, &sdk.ReadResourceParams{URI: p.URI})
	default:
		err = errors.ErrUnsupported
	}
	return err
}
