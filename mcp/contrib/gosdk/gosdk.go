// Package gosdk serves a registry through the official Go SDK,
// github.com/modelcontextprotocol/go-sdk.
//
// [Register] adds a registry's tools and resources to a server, which may have
// its own as well. [NewHandler] puts that server on HTTP.
package gosdk

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

// Options configure [Register]. Nil options mean the zero value.
type Options struct {
	// OmitText stops the adapter from adding a result's JSON as a text block after
	// its images. Many clients show a model only the content blocks, and without
	// that one the model never sees an id or a token. A registry that is set up
	// with Portable or TextAfterImages adds the block whatever this says.
	OmitText bool
}

// Register makes server answer for the tools and resources of reg. Call it once,
// before the server is connected. caller returns who sent a request, given the
// request's context.
//
// The server's own tools and resources stay listed and callable, unless reg has
// the same name or URI. The registry does not guard them. Receiving middleware
// that should see the registry's requests must be added after Register.
func Register(server *sdk.Server, reg *mcp.Registry, caller func(context.Context) mcp.Caller, opts *Options) {
	names := map[string]bool{}
	for _, name := range reg.Names() {
		names[name] = true
	}
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		a := &adapter{reg: reg, names: names, caller: caller, opts: *cmp.Or(opts, new(Options)), server: next}
		return a.handle
	})
}

type adapter struct {
	reg    *mcp.Registry
	names  map[string]bool // of the registry's tools
	caller func(context.Context) mcp.Caller
	opts   Options
	server sdk.MethodHandler // answers for the server's own
}

func (a *adapter) handle(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
	caller, err := a.callerOf(ctx, req)
	if err != nil {
		return nil, err
	}
	switch r := req.(type) {
	case *sdk.CallToolRequest:
		return a.callTool(ctx, caller, r)
	case *sdk.ReadResourceRequest:
		return a.readResource(ctx, caller, r)
	}
	first := isFirstPage(req)
	own, err := a.server(ctx, method, req)
	if err != nil {
		return nil, err
	}
	switch r := own.(type) {
	case *sdk.InitializeResult:
		a.declare(r.Capabilities)
	case *sdk.DiscoverResult:
		a.declare(r.Capabilities)
	case *sdk.ListToolsResult:
		return a.listTools(ctx, caller, *r, first)
	case *sdk.ListResourcesResult:
		return a.listResources(ctx, caller, *r, first)
	case *sdk.ListResourceTemplatesResult:
		return a.listTemplates(ctx, caller, *r, first)
	}
	return own, nil
}

// declare adds to what the server says it has. The SDK names only what is
// registered with it, and clients ask for nothing that is not named.
func (a *adapter) declare(c *sdk.ServerCapabilities) {
	c.Tools = cmp.Or(c.Tools, &sdk.ToolCapabilities{})
	c.Resources = cmp.Or(c.Resources, &sdk.ResourceCapabilities{})
	for name, settings := range a.reg.Extensions() {
		if c.Extensions[name] == nil {
			c.AddExtension(name, nil)
			c.Extensions[name] = settings
		}
	}
}

// The revisions of the protocol that the adapter tells apart.
const (
	lastWithHandshake = "2025-11-25"
	firstStateless    = "2026-07-28"
)

// revision returns the revision that a request names in its _meta, as all do
// that have had no handshake.
func revision(meta sdk.Meta) string {
	named, _ := meta[sdk.MetaKeyProtocolVersion].(string)
	return max(named, lastWithHandshake)
}

// protocolError returns a refusal of the registry's as a JSON-RPC error.
func protocolError(err error) error {
	refusal := mcp.Refusal(err)
	return &jsonrpc.Error{Code: refusal.RPCCode(), Message: refusal.Error()}
}

// convert takes a value to the SDK's type by way of the protocol's JSON.
func convert[To, From any](from From) (to To, err error) {
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, &to)
	}
	return to, err
}
