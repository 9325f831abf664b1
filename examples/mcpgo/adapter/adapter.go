// Package adapter serves a registry through mark3labs/mcp-go.
// Copy it into your host.
package adapter

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/assetmcp/assetmcp/mcp"
)

// Register adds reg to s, whose own tools and resources stay. caller says who
// sent a request. Call it before s serves.
func Register(s *server.MCPServer, reg *mcp.Registry, caller func(context.Context) mcp.Caller) {
	a := adapter{reg, caller}
	if s.GetHooks() == nil {
		server.WithHooks(new(server.Hooks))(s)
	}
	for _, method := range []sdk.MCPMethod{sdk.MethodToolsList, sdk.MethodResourcesTemplatesList, sdk.MethodResourcesRead} {
		server.WithMethodCacheHints(method, 0, sdk.CacheScopePrivate)(s)
	}

	// What is registered only routes. The hooks put the caller's own listing in its place.
	names, hooks := reg.Names(), s.GetHooks()
	for _, name := range names {
		s.AddTool(sdk.NewTool(name), a.call)
	}
	hooks.AddOnError(func(ctx context.Context, _ any, _ sdk.MCPMethod, request any, err error) {
		if r, ok := request.(*sdk.CallToolRequest); ok && errors.Is(err, server.ErrToolNotFound) {
			_, _ = a.call(ctx, *r) // the SDK has answered, but reg must hear of a name that nobody has
		}
	})
	hooks.AddBeforeListTools(func(ctx context.Context, _ any, r *sdk.ListToolsRequest) {
		tools, err := a.tools(ctx)
		prepare(&r.Params, tools, err)
	})
	hooks.AddAfterListTools(func(_ context.Context, _ any, r *sdk.ListToolsRequest, page *sdk.ListToolsResult) {
		page.Tools = replace(page.Tools, names, r.Params, page.NextCursor)
	})

	var templateNames []string
	for _, t := range reg.Templates() {
		templateNames = append(templateNames, t.Name)
		s.AddResourceTemplate(sdk.NewResourceTemplate(t.URITemplate, t.Name), a.read)
	}
	hooks.AddBeforeListResourceTemplates(func(ctx context.Context, _ any, r *sdk.ListResourceTemplatesRequest) {
		list, err := convert[sdk.ListResourceTemplatesResult](reg.ListTemplates(ctx, caller(ctx)))
		prepare(&r.Params, list.ResourceTemplates, err)
	})
	hooks.AddAfterListResourceTemplates(func(_ context.Context, _ any, r *sdk.ListResourceTemplatesRequest, page *sdk.ListResourceTemplatesResult) {
		page.ResourceTemplates = replace(page.ResourceTemplates, templateNames, r.Params, page.NextCursor)
	})
}

const preparedKey = "assetmcp/listing"

// prepare keeps a listing with its request until the SDK has made its page.
// A hook has no way to return err, and clients would cache an empty listing,
// so a cursor that the SDK refuses makes the request fail.
func prepare[T any](params *sdk.PaginatedParams, listing []T, err error) {
	params.Meta = &sdk.Meta{AdditionalFields: map[string]any{preparedKey: listing}}
	if err != nil {
		params.Cursor = "?"
	}
}

// replace takes the routing entries off a page, and adds the prepared listing to the last.
func replace[T sdk.Named](page []T, routing []string, params sdk.PaginatedParams, next sdk.Cursor) []T {
	page = slices.DeleteFunc(page, func(entry T) bool { return slices.Contains(routing, entry.GetName()) })
	if next != "" {
		return page
	}
	return append(page, params.Meta.AdditionalFields[preparedKey].([]T)...)
}

type adapter struct {
	reg    *mcp.Registry
	caller func(context.Context) mcp.Caller
}

func (a adapter) tools(ctx context.Context) ([]sdk.Tool, error) {
	list, err := a.reg.List(ctx, a.caller(ctx))
	var tools []sdk.Tool
	for _, d := range list.Tools {
		// The SDK's typed schemas would change them, and cannot stand beside raw ones.
		input, output := d.InputSchema, d.OutputSchema
		d.InputSchema, d.OutputSchema = nil, nil
		tool, convertErr := convert[sdk.Tool](d, nil)
		tool.RawInputSchema, tool.RawOutputSchema = input, output
		tools, err = append(tools, *tool), cmp.Or(err, convertErr)
	}
	return tools, err
}

func (a adapter) call(ctx context.Context, r sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	result, err := a.reg.Call(ctx, a.caller(ctx), r.Params.Name, r.Params.RawArguments)
	if err != nil {
		// In the SDK's own words, so that a tool that is off looks like one that never was.
		return nil, protocolError(err, fmt.Sprintf("tool '%s' not found: %v", r.Params.Name, server.ErrToolNotFound))
	}
	return convert[sdk.CallToolResult](result, nil)
}

func (a adapter) read(ctx context.Context, r sdk.ReadResourceRequest) (contents []sdk.ResourceContents, _ error) {
	result, err := a.reg.Read(ctx, a.caller(ctx), r.Params.URI)
	if err != nil {
		return nil, protocolError(err, err.Error())
	}
	for _, c := range result.Contents {
		if c.Blob != nil {
			contents = append(contents, sdk.BlobResourceContents{URI: c.URI, MIMEType: c.MIMEType, Blob: base64.StdEncoding.EncodeToString(c.Blob)})
		} else {
			contents = append(contents, sdk.TextResourceContents{URI: c.URI, MIMEType: c.MIMEType, Text: c.Text})
		}
	}
	return contents, nil
}

// convert takes an answer to the SDK's type by way of the protocol's JSON.
func convert[To, From any](answer From, err error) (*To, error) {
	to := new(To)
	data, marshalErr := json.Marshal(answer)
	return to, cmp.Or(err, marshalErr, json.Unmarshal(data, to))
}

// protocolError gives a refusal its code: the SDK sends any other error as -32603.
func protocolError(refusal error, message string) error {
	return server.NewHandlerError(rpcError{Code: int(mcp.Refusal(refusal).RPCCode()), Message: message})
}

type rpcError sdk.JSONRPCErrorDetails

func (e rpcError) Error() string { return e.Message }

func (e rpcError) JSONRPCError() sdk.JSONRPCError {
	return sdk.JSONRPCError{Error: sdk.JSONRPCErrorDetails(e)}
}
