package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
)

func TestMain(m *testing.M) {
	if os.Getenv(runsVariable) != "" {
		hosttest.Main(m, replicaMain)
	} else {
		hosttest.Main(m, main)
	}
}

func TestConformance(t *testing.T) { hosttest.Conformance(t, gosdkhost.New("test"), client{}) }

func TestCommand(t *testing.T) { hosttest.Commands(t, client{}) }

// client is the SDK's own.
type client struct{}

func (c client) Stream(ctx context.Context, in io.ReadCloser, out io.WriteCloser) (hosttest.Session, error) {
	return c.connect(ctx, &sdk.IOTransport{Reader: in, Writer: out})
}

func (c client) HTTP(ctx context.Context, url string, web *http.Client) (hosttest.Session, error) {
	return c.connect(ctx, &sdk.StreamableClientTransport{Endpoint: url, HTTPClient: web})
}

func (client) connect(ctx context.Context, transport sdk.Transport) (hosttest.Session, error) {
	s, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1.0.0"}, nil).Connect(ctx, transport, nil)
	return session{s}, err
}

type session struct{ *sdk.ClientSession }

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
