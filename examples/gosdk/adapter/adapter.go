// Package adapter serves a registry through modelcontextprotocol/go-sdk.
// Copy it into your host.
package adapter

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

// NewServer returns a server for reg. caller says who sent a request.
func NewServer(impl *sdk.Implementation, reg *mcp.Registry, caller func(context.Context, sdk.Request) mcp.Caller) *sdk.Server {
	server := sdk.NewServer(impl, &sdk.ServerOptions{
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}},
	})
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			switch r := req.(type) {
			case *sdk.ListToolsRequest:
				list, err := reg.List(ctx, caller(ctx, r))
				return &toolList{&sdk.ListToolsResult{Cacheable: sdk.Cacheable{CacheScope: list.Scope}}, list.Tools}, protocolError(err)
			case *sdk.CallToolRequest:
				result, err := reg.Call(ctx, caller(ctx, r), r.Params.Name, r.Params.Arguments)
				return toolResult(result), protocolError(err)
			case *sdk.ListResourceTemplatesRequest:
				list, err := reg.ListTemplates(ctx, caller(ctx, r))
				return convert(list, new(sdk.ListResourceTemplatesResult), err)
			case *sdk.ReadResourceRequest:
				contents, err := reg.Read(ctx, caller(ctx, r), r.Params.URI)
				return convert(contents, new(sdk.ReadResourceResult), err)
			}
			return next(ctx, method, req)
		}
	})
	return server
}

// toolList shadows the SDK's tools, whose type would drop securitySchemes.
type toolList struct {
	*sdk.ListToolsResult
	Tools []mcp.Descriptor `json:"tools"`
}

func toolResult(r mcp.Result) *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: r.IsError}
	if r.StructuredContent != nil {
		result.StructuredContent = r.StructuredContent
	}
	if r.Meta != nil {
		result.Meta = sdk.Meta{"mcp/www_authenticate": r.Meta.Authenticate}
	}
	for _, c := range r.Content {
		if c.Type == mcp.ContentImage {
			result.Content = append(result.Content, &sdk.ImageContent{Data: c.Data, MIMEType: c.MIMEType})
		} else {
			result.Content = append(result.Content, &sdk.TextContent{Text: c.Text})
		}
	}
	return result
}

// convert takes an answer to the SDK's type by way of the protocol's JSON.
func convert[T any](answer T, result sdk.Result, err error) (sdk.Result, error) {
	if err != nil {
		return nil, protocolError(err)
	}
	data, err := json.Marshal(answer)
	if err != nil {
		return nil, err
	}
	return result, json.Unmarshal(data, result)
}

func protocolError(err error) error {
	if err == nil {
		return nil
	}
	return &jsonrpc.Error{Code: mcp.Refusal(err).RPCCode(), Message: err.Error()}
}
