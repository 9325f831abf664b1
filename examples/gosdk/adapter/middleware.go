package adapter

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

// Middleware adds reg to a server that you already have. The server's own tools
// and resources stay listed, and get whatever reg does not know.
func Middleware(reg *mcp.Registry, caller func(context.Context, sdk.Request) mcp.Caller) sdk.Middleware {
	names := reg.Names()
	return func(server sdk.MethodHandler) sdk.MethodHandler {
		registry := handler(reg, caller, server)
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			switch r := req.(type) {
			case *sdk.CallToolRequest:
				if !slices.Contains(names, r.Params.Name) {
					// A name that nobody has goes on to reg, whose audit must hear of it.
					// The SDK tells it from other bad parameters only by these words.
					if own, err := server(ctx, method, r); err == nil || err.Error() != fmt.Sprintf("unknown tool %q", r.Params.Name) {
						return own, err
					}
				}
				return registry(ctx, method, r)
			case *sdk.ReadResourceRequest:
				if read, err := reg.Read(ctx, caller(ctx, r), r.Params.URI); err == nil || mcp.Refusal(err).Code != mcp.CodeNotFound {
					return convert[sdk.ReadResourceResult](read, err)
				}
			}
			own, err := server(ctx, method, req)
			if err != nil {
				return nil, err
			}
			switch r := own.(type) {
			case *sdk.InitializeResult:
				declare(r.Capabilities)
			case *sdk.DiscoverResult:
				declare(r.Capabilities)
			}
			return extend(own, func() (sdk.Result, error) { return registry(ctx, method, req) })
		}
	}
}

// declare adds tools and resources to what a server says it has. The SDK names
// only those registered with it, and clients ask for nothing that is not named.
func declare(c *sdk.ServerCapabilities) {
	c.Tools = cmp.Or(c.Tools, &sdk.ToolCapabilities{})
	c.Resources = cmp.Or(c.Resources, &sdk.ResourceCapabilities{})
}

// extend adds the registry's listing to own, if that is the last page of one.
func extend(own sdk.Result, list func() (sdk.Result, error)) (sdk.Result, error) {
	if page, ok := own.(*sdk.ListToolsResult); ok && page.NextCursor == "" {
		result, err := list()
		last, convertErr := convert[toolList](page, nil)
		merged := result.(*toolList)
		merged.Tools = append(merged.Tools, last.Tools...)
		return merged, cmp.Or(err, convertErr)
	}
	if page, ok := own.(*sdk.ListResourceTemplatesResult); ok && page.NextCursor == "" {
		result, err := list()
		merged := result.(*sdk.ListResourceTemplatesResult)
		merged.ResourceTemplates = append(merged.ResourceTemplates, page.ResourceTemplates...)
		return merged, err
	}
	return own, nil
}
