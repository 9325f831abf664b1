// Package adapter serves a registry through modelcontextprotocol/go-sdk.
// Copy this file into your host, and middleware.go too if it has tools of its own.
package adapter

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

// NewServer returns a server for reg. caller says who sent a request.
func NewServer(impl *sdk.Implementation, reg *mcp.Registry, caller func(context.Context, sdk.Request) mcp.Caller) *sdk.Server {
	capabilities := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}}
	server := sdk.NewServer(impl, &sdk.ServerOptions{Capabilities: capabilities})
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler { return handler(reg, caller, next) })
	return server
}

// handler answers for tools and resources, and leaves the rest to next.
func handler(reg *mcp.Registry, caller func(context.Context, sdk.Request) mcp.Caller, next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		switch r := req.(type) {
		case *sdk.ListToolsRequest:
			return convert[toolList](reg.List(ctx, caller(ctx, r)))
		case *sdk.CallToolRequest:
			return toolResult(reg.Call(ctx, caller(ctx, r), r.Params.Name, r.Params.Arguments))
		case *sdk.ListResourceTemplatesRequest:
			return convert[sdk.ListResourceTemplatesResult](reg.ListTemplates(ctx, caller(ctx, r)))
		case *sdk.ReadResourceRequest:
			return convert[sdk.ReadResourceResult](reg.Read(ctx, caller(ctx, r), r.Params.URI))
		}
		return next(ctx, method, req)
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
