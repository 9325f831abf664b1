// Package mcpgo serves a registry through github.com/mark3labs/mcp-go.
//
// [Register] adds a registry's tools and resources to a server, which may have
// its own as well. Serve it on any of the SDK's transports.
package mcpgo

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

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

// Register makes s answer for the tools and resources of reg. Call it once,
// before s serves. caller returns who sent a request, given the request's context.
//
// The server's own tools and resources stay listed and callable, unless reg has
// the same name or URI. The registry does not guard them. The adapter works through
// the server's hooks, so do not replace those afterwards.
func Register(s *server.MCPServer, reg *mcp.Registry, caller func(context.Context) mcp.Caller, opts *Options) {
	if s.GetHooks() == nil {
		server.WithHooks(new(server.Hooks))(s)
	}
	a := &adapter{server: s, reg: reg, caller: caller, opts: *cmp.Or(opts, new(Options)), route: "assetmcp:" + rand.Text()}
	a.names = map[string]bool{}
	for _, name := range reg.Names() {
		a.names[name] = true
	}
	hooks := s.GetHooks()
	a.serveCalls(hooks)
	a.serveReads(hooks)
	a.serveListings(hooks)
	hooks.AddAfterInitialize(func(_ context.Context, _ any, _ *sdk.InitializeRequest, r *sdk.InitializeResult) {
		a.declare(&r.Capabilities)
	})
	hooks.AddAfterDiscover(func(_ context.Context, _ any, _ *sdk.DiscoverRequest, r *sdk.DiscoverResult) {
		a.declare(&r.Capabilities)
	})
}

type adapter struct {
	server *server.MCPServer
	reg    *mcp.Registry
	names  map[string]bool // of the registry's tools
	caller func(context.Context) mcp.Caller
	opts   Options
	route  string // the URI of the resource whose handler reads from the registry
}

// declare adds the registry's extensions. The SDK's option would replace the server's own.
func (a *adapter) declare(c *sdk.ServerCapabilities) {
	all := untyped(a.reg.Extensions())
	maps.Copy(all, c.Extensions)
	c.Extensions = all
}

func untyped(values map[string]json.RawMessage) map[string]any {
	m := make(map[string]any, len(values))
	for key, value := range values {
		m[key] = value
	}
	return m
}

// convert takes a value to the SDK's type by way of the protocol's JSON.
func convert[To, From any](from From) (to To, err error) {
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, &to)
	}
	return to, err
}

// protocolError returns an error that keeps its code: the SDK sends any other as -32603.
func protocolError(code int64, message string, data json.RawMessage) error {
	e := rpcError{Code: int(code), Message: message}
	if data != nil {
		e.Data = data
	}
	return server.NewHandlerError(e)
}

type rpcError sdk.JSONRPCErrorDetails

func (e rpcError) Error() string { return e.Message }

func (e rpcError) JSONRPCError() sdk.JSONRPCError {
	return sdk.JSONRPCError{Error: sdk.JSONRPCErrorDetails(e)}
}
