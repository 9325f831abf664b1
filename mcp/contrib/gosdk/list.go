package gosdk

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

// The SDK checks the cursor and makes a page of the server's own entries. The
// registry's entries go in front of the first page. They depend on the caller,
// and the protocol wants one cache scope for a whole listing, so every page is private.
const private = "private"

func isFirstPage(req sdk.Request) bool {
	switch r := req.(type) {
	case *sdk.ListToolsRequest:
		return r.Params == nil || r.Params.Cursor == ""
	case *sdk.ListResourcesRequest:
		return r.Params == nil || r.Params.Cursor == ""
	case *sdk.ListResourceTemplatesRequest:
		return r.Params == nil || r.Params.Cursor == ""
	}
	return false
}

func cacheable(c mcp.Caching) sdk.Cacheable {
	return sdk.Cacheable{TTLMs: c.TTLMilliseconds, CacheScope: c.Scope}
}

// A toolList shadows the SDK's tools, whose type would drop securitySchemes.
type toolList struct {
	sdk.ListToolsResult
	Tools []json.RawMessage `json:"tools"`
}

func (a *adapter) listTools(ctx context.Context, caller mcp.Caller, own sdk.ListToolsResult, first bool) (sdk.Result, error) {
	page := &toolList{own, []json.RawMessage{}}
	if page.CacheScope = private; first {
		list, err := a.reg.ListRaw(ctx, caller)
		if err != nil {
			return nil, protocolError(err)
		}
		page.Tools, page.Cacheable = append(page.Tools, list.Tools...), cacheable(list.Caching)
	}
	for _, tool := range own.Tools {
		data, err := json.Marshal(tool)
		if err != nil {
			return nil, protocolError(err)
		}
		if !a.names[tool.Name] {
			page.Tools = append(page.Tools, data)
		}
	}
	return page, nil
}

func (a *adapter) listResources(ctx context.Context, caller mcp.Caller, page sdk.ListResourcesResult, first bool) (sdk.Result, error) {
	page.Resources = slices.DeleteFunc(slices.Clone(page.Resources), func(r *sdk.Resource) bool { return a.reg.Serves(r.URI) })
	if page.CacheScope = private; first {
		list, err := a.reg.ListResources(ctx, caller)
		resources, convertErr := convert[[]*sdk.Resource](list.Resources)
		if err := cmp.Or(err, convertErr); err != nil {
			return nil, protocolError(err)
		}
		page.Resources, page.Cacheable = slices.Insert(page.Resources, 0, resources...), cacheable(list.Caching)
	}
	return &page, nil
}

func (a *adapter) listTemplates(ctx context.Context, caller mcp.Caller, page sdk.ListResourceTemplatesResult, first bool) (sdk.Result, error) {
	if page.CacheScope = private; first {
		list, err := a.reg.ListTemplates(ctx, caller)
		templates, convertErr := convert[[]*sdk.ResourceTemplate](list.Templates)
		if err := cmp.Or(err, convertErr); err != nil {
			return nil, protocolError(err)
		}
		page.ResourceTemplates, page.Cacheable = append(templates, page.ResourceTemplates...), cacheable(list.Caching)
	}
	return &page, nil
}
