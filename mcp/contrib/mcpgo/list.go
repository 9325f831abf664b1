package mcpgo

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/assetmcp/assetmcp/mcp"
)

// serveListings puts the registry's entries in front of the first page of the
// server's own. They depend on the caller, and the protocol wants one cache scope
// for a whole listing, so every page is private.
func (a *adapter) serveListings(hooks *server.Hooks) {
	for _, method := range []sdk.MCPMethod{sdk.MethodToolsList, sdk.MethodResourcesList, sdk.MethodResourcesTemplatesList} {
		server.WithMethodCacheHints(method, 0, sdk.CacheScopePrivate)(a.server)
	}

	allTools := sync.OnceValues(a.convertTools)
	hooks.AddBeforeListTools(func(ctx context.Context, _ any, r *sdk.ListToolsRequest) {
		prepare(&r.Params, func() (l listing[sdk.Tool], _ error) {
			list, err := a.reg.List(ctx, a.caller(ctx))
			all, convertErr := allTools()
			for _, d := range list.Tools {
				l.entries = append(l.entries, all[d.Name])
			}
			l.caching = list.Caching
			return l, cmp.Or(err, convertErr)
		})
	})
	hooks.AddAfterListTools(func(_ context.Context, _ any, r *sdk.ListToolsRequest, page *sdk.ListToolsResult) {
		own := slices.DeleteFunc(slices.Clone(page.Tools), func(t sdk.Tool) bool { return a.names[t.Name] })
		page.Tools = finish(r.Params, &page.PaginatedResult, own)
	})

	hooks.AddBeforeListResources(func(ctx context.Context, _ any, r *sdk.ListResourcesRequest) {
		prepare(&r.Params, func() (listing[sdk.Resource], error) {
			list, err := a.reg.ListResources(ctx, a.caller(ctx))
			resources, convertErr := convert[[]sdk.Resource](list.Resources)
			return listing[sdk.Resource]{resources, list.Caching}, cmp.Or(err, convertErr)
		})
	})
	hooks.AddAfterListResources(func(_ context.Context, _ any, r *sdk.ListResourcesRequest, page *sdk.ListResourcesResult) {
		own := slices.DeleteFunc(page.Resources, func(r sdk.Resource) bool { return r.URI == a.route || a.reg.Serves(r.URI) })
		page.Resources = finish(r.Params, &page.PaginatedResult, own)
	})

	hooks.AddBeforeListResourceTemplates(func(ctx context.Context, _ any, r *sdk.ListResourceTemplatesRequest) {
		if !isSearch(ctx) {
			prepare(&r.Params, func() (listing[sdk.ResourceTemplate], error) {
				list, err := a.reg.ListTemplates(ctx, a.caller(ctx))
				templates, convertErr := convert[[]sdk.ResourceTemplate](list.Templates)
				return listing[sdk.ResourceTemplate]{templates, list.Caching}, cmp.Or(err, convertErr)
			})
		}
	})
	hooks.AddAfterListResourceTemplates(func(_ context.Context, _ any, r *sdk.ListResourceTemplatesRequest, page *sdk.ListResourceTemplatesResult) {
		page.ResourceTemplates = finish(r.Params, &page.PaginatedResult, page.ResourceTemplates)
	})
}

// convertTools returns every tool of the registry in the SDK's type, by name.
func (a *adapter) convertTools() (map[string]sdk.Tool, error) {
	descriptors, err := a.reg.Descriptors()
	tools := map[string]sdk.Tool{}
	for _, d := range descriptors {
		// The SDK's typed schemas would change ours, and cannot stand beside raw ones.
		input, output := d.InputSchema, d.OutputSchema
		d.InputSchema, d.OutputSchema = nil, nil
		tool, convertErr := convert[sdk.Tool](d)
		tool.RawInputSchema, tool.RawOutputSchema = input, output
		tools[d.Name], err = tool, cmp.Or(err, convertErr)
	}
	return tools, err
}

// A listing is the registry's part of a first page.
type listing[T any] struct {
	entries []T
	caching mcp.Caching
}

const (
	// listingKey is where a request keeps its listing while the SDK makes the page.
	listingKey = "assetmcp/listing"

	// cursorMark starts each cursor that we give out. The SDK takes any base64 for one.
	cursorMark = "after:"

	// badCursor is one that the SDK refuses, which is the only way in which a hook
	// can make a listing fail. Clients would cache an empty one.
	badCursor = "?"
)

// prepare checks a request's cursor and, if it has none, calls list.
func prepare[T any](params *sdk.PaginatedParams, list func() (listing[T], error)) {
	if cursor, ours := strings.CutPrefix(string(params.Cursor), cursorMark); ours && cursor != "" {
		params.Cursor = sdk.Cursor(cursor)
	} else if params.Cursor != "" {
		params.Cursor = badCursor
	} else if l, err := list(); err != nil {
		params.Cursor = badCursor
	} else {
		params.Meta = cmp.Or(params.Meta, new(sdk.Meta))
		params.Meta.SetMetaField(listingKey, l)
	}
}

// finish returns the entries of a page, given the server's own.
func finish[T any](params sdk.PaginatedParams, page *sdk.PaginatedResult, own []T) []T {
	if page.NextCursor != "" {
		page.NextCursor = cursorMark + page.NextCursor
	}
	entries := []T{}
	if l, ok := params.Meta.GetMetaField(listingKey).(listing[T]); ok {
		entries = append(entries, l.entries...)
		setCaching(&page.CacheableResult, l.caching)
	}
	return append(entries, own...)
}

func setCaching(result *sdk.CacheableResult, c mcp.Caching) {
	result.SetCacheHints(int64(c.TTLMilliseconds), sdk.CacheScope(c.Scope))
}
