// Package adapter serves a registry through modelcontextprotocol/go-sdk.
// Copy it into your host.
package adapter

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

// NewServer returns a server for reg. caller says who sent a request.
func NewServer(impl *sdk.Implementation, reg *mcp.Registry, caller func(context.Context, sdk.Request) mcp.Caller) *sdk.Server {
	capabilities := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}}
	server := sdk.NewServer(impl, &sdk.ServerOptions{Capabilities: capabilities})
	server.AddReceivingMiddleware(Middleware(reg, caller))
	return server
}

// Middleware adds reg to a server that you already have. The server's own tools
// and resources stay listed, and get whatever reg does not know.
func Middleware(reg *mcp.Registry, caller func(context.Context, sdk.Request) mcp.Caller) sdk.Middleware {
	names := reg.Names()
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			switch r := req.(type) {
			case *sdk.CallToolRequest:
				if !slices.Contains(names, r.Params.Name) { // reg hears of a name that nobody has, too
					if own, err := next(ctx, method, r); err == nil || err.Error() != fmt.Sprintf("unknown tool %q", r.Params.Name) {
						return own, err
					}
				}
				return toolResult(reg.Call(ctx, caller(ctx, r), r.Params.Name, r.Params.Arguments))
			case *sdk.ReadResourceRequest:
				if read, err := reg.Read(ctx, caller(ctx, r), r.Params.URI); err == nil || mcp.Refusal(err).Code != mcp.CodeNotFound {
					return convert[sdk.ReadResourceResult](read, err)
				}
			}
			own, err := next(ctx, method, req)
			if page, ok := own.(*sdk.ListToolsResult); ok && err == nil && page.NextCursor == "" {
				ours, err := convert[toolList](reg.List(ctx, caller(ctx, req)))
				theirs, theirErr := convert[toolList](page, nil)
				ours.Tools = append(ours.Tools, theirs.Tools...)
				return ours, cmp.Or(err, theirErr)
			}
			if page, ok := own.(*sdk.ListResourceTemplatesResult); ok && err == nil && page.NextCursor == "" {
				ours, err := convert[sdk.ListResourceTemplatesResult](reg.ListTemplates(ctx, caller(ctx, req)))
				ours.ResourceTemplates = append(ours.ResourceTemplates, page.ResourceTemplates...)
				return ours, err
			}
			return own, err
		}
	}
}

// toolList shadows the SDK's tools, whose type would drop securitySchemes.
type toolList struct {
	sdk.ListToolsResult
	Tools []json.RawMessage `json:"tools"`
}

// toolResult does without convert, to spare each call a second encoding of its images.
func toolResult(r mcp.Result, err error) (*sdk.CallToolResult, error) {
	if err != nil {
		return convert[sdk.CallToolResult](r, err)
	}
	result := &sdk.CallToolResult{IsError: r.IsError}
	if !r.IsError {
		result.StructuredContent = r.StructuredContent
	} else if r.Meta != nil {
		result.Meta = sdk.Meta{"mcp/www_authenticate": r.Meta.Authenticate}
	}
	for _, c := range r.Content {
		if c.Type == mcp.ContentImage {
			result.Content = append(result.Content, &sdk.ImageContent{Data: c.Data, MIMEType: c.MIMEType})
		} else {
			result.Content = append(result.Content, &sdk.TextContent{Text: c.Text})
		}
	}
	return result, nil
}

// convert takes an answer to the SDK's type by way of the protocol's JSON, and
// a refusal to a protocol error.
func convert[To, From any](answer From, err error) (*To, error) {
	to := new(To)
	data, marshalErr := json.Marshal(answer)
	if refusal := mcp.Refusal(cmp.Or(err, marshalErr)); refusal != nil {
		return to, &jsonrpc.Error{Code: refusal.RPCCode(), Message: refusal.Error()}
	}
	return to, json.Unmarshal(data, to)
}
