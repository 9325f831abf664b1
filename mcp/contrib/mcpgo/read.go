package mcpgo

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"slices"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/assetmcp/assetmcp/mcp"
)

// A read is a request that has been sent to the adapter's route.
type read struct {
	uri     string // as the client sent it
	caching mcp.Caching
}

// readKey is where a request keeps its read, among the template's variables.
const readKey = "assetmcp/read"

// serveReads sends every read that is not the server's own to one fixed resource,
// whose handler asks the registry. That keeps the SDK from matching the registry's
// URIs against templates, which is slow on long ones, and from refusing a URI
// itself, which it does without naming the URI in the error's data.
func (a *adapter) serveReads(hooks *server.Hooks) {
	a.server.AddResource(sdk.NewResource(a.route, "assetmcp"), a.read)
	hooks.AddBeforeReadResource(func(ctx context.Context, _ any, r *sdk.ReadResourceRequest) {
		if uri := r.Params.URI; len(uri) > mcp.MaxURI || uri == a.route || a.reg.Serves(uri) || !a.serverHas(ctx, uri) {
			r.Params.URI, r.Params.Arguments = a.route, map[string]any{readKey: &read{uri: uri}}
		}
	})
	hooks.AddAfterReadResource(func(_ context.Context, _ any, r *sdk.ReadResourceRequest, result *sdk.ReadResourceResult) {
		if routed := restore(r); routed != nil {
			setCaching(&result.CacheableResult, routed.caching)
		}
	})

	// These go first, so that the server's own hooks see the client's URI again,
	// and cannot hide a template from a search.
	hooks.OnSuccess = slices.Insert(hooks.OnSuccess, 0, func(ctx context.Context, _ any, _ sdk.MCPMethod, request, result any) {
		restore(request)
		if page, ok := result.(*sdk.ListResourceTemplatesResult); ok && isSearch(ctx) {
			ctx.Value(searchKey{}).(*search).look(page)
		}
	})
	hooks.OnError = slices.Insert(hooks.OnError, 0, func(_ context.Context, _ any, _ sdk.MCPMethod, request any, _ error) {
		restore(request)
	})
}

// restore gives a routed request its URI back, and returns its read. For any
// other request it returns nil.
func restore(request any) *read {
	r, ok := request.(*sdk.ReadResourceRequest)
	if !ok {
		return nil
	}
	routed, ok := r.Params.Arguments[readKey].(*read)
	if ok {
		r.Params.URI = routed.uri
	}
	return routed
}

func (a *adapter) read(ctx context.Context, r sdk.ReadResourceRequest) (contents []sdk.ResourceContents, _ error) {
	routed := restore(&r)
	if routed == nil {
		return nil, server.ErrResourceNotFound
	}
	result, err := a.reg.Read(ctx, a.caller(ctx), routed.uri)
	if refusal := mcp.Refusal(err); refusal != nil {
		revision := sdk.ProtocolVersion20251125
		if server.IsModernRequest(ctx) {
			revision = server.RequestProtocolVersion(ctx)
		}
		code, data := refusal.ReadRPC(routed.uri, revision)
		return nil, protocolError(code, refusal.Error(), data)
	}
	routed.caching = result.Caching
	for _, c := range result.Contents {
		if c.Blob != nil {
			contents = append(contents, sdk.BlobResourceContents{URI: c.URI, MIMEType: c.MIMEType, Meta: untyped(c.Meta), Blob: base64.StdEncoding.EncodeToString(c.Blob)})
		} else {
			contents = append(contents, sdk.TextResourceContents{URI: c.URI, MIMEType: c.MIMEType, Meta: untyped(c.Meta), Text: c.Text})
		}
	}
	return contents, nil
}

// serverHas reports whether the server has a resource or template of its own for
// uri. The SDK shows its templates only in a listing, so this asks for one.
func (a *adapter) serverHas(ctx context.Context, uri string) bool {
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithResources); ok {
		if _, found := session.GetSessionResources()[uri]; found {
			return true
		}
	}
	s := &search{uri: uri, found: a.server.ListResources()[uri] != nil}
	ctx = context.WithValue(ctx, searchKey{}, s)
	for more := true; more && !s.found; more = s.next != "" {
		const request = `{"jsonrpc":"2.0","id":%q,"method":"resources/templates/list","params":{"cursor":%q}}`
		if _, listed := a.server.HandleMessage(ctx, fmt.Appendf(nil, request, rand.Text(), s.next)).(sdk.JSONRPCResponse); !listed {
			return true // it cannot be told, so the SDK decides
		}
	}
	return s.found
}

// A search looks through the server's own templates for one that matches a URI.
type search struct {
	uri   string
	found bool
	next  sdk.Cursor
}

type searchKey struct{}

func isSearch(ctx context.Context) bool { return ctx.Value(searchKey{}) != nil }

func (s *search) look(page *sdk.ListResourceTemplatesResult) {
	s.next = page.NextCursor
	s.found = slices.ContainsFunc(page.ResourceTemplates, func(t sdk.ResourceTemplate) bool { return t.URITemplate.Regexp().MatchString(s.uri) })
}
