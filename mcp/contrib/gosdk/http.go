package gosdk

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

// NewHandler returns streamable HTTP for server, to stand behind whatever
// verifies bearer tokens. caller is the function that was given to [Register].
// Nil options mean a stateless handler that answers in JSON, which suits most hosts.
//
// Clients of protocol 2025-11-25 can be asked a question, as approval does, only
// in a session. If opts is not Stateless, they get one, and newer clients are
// still served without. A session lives in one process, and only the subject who
// opened it may use it. Its requests all get the context of the first, so the
// handler passes on each request's own caller separately.
func NewHandler(server *sdk.Server, caller func(context.Context) mcp.Caller, opts *sdk.StreamableHTTPOptions) http.Handler {
	getServer := func(*http.Request) *sdk.Server { return server }
	opts = cmp.Or(opts, &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	if opts.Stateless {
		return sdk.NewStreamableHTTPHandler(getServer, opts)
	}
	withoutSessions := *opts
	withoutSessions.Stateless = true
	stateless := sdk.NewStreamableHTTPHandler(getServer, &withoutSessions)
	sessions := carryCaller(caller, sdk.NewStreamableHTTPHandler(getServer, opts))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= firstStateless {
			stateless.ServeHTTP(w, r)
		} else {
			sessions.ServeHTTP(w, r)
		}
	})
}

const callerKey = "assetmcp/caller"

// carryCaller puts the caller in the token's information, which is the only
// thing that the SDK both takes from each request and binds a session to.
func carryCaller(callerOf func(context.Context) mcp.Caller, next http.Handler) http.Handler {
	describe := func(ctx context.Context, _ string, _ *http.Request) (*auth.TokenInfo, error) {
		caller := callerOf(ctx)
		info := auth.TokenInfo{Scopes: caller.Scopes, Extra: map[string]any{}}
		if verified := auth.TokenInfoFromContext(ctx); verified != nil {
			info.Scopes, info.UserID, info.Expiration = verified.Scopes, verified.UserID, verified.Expiration
			maps.Copy(info.Extra, verified.Extra)
		}
		info.UserID = cmp.Or(info.UserID, fmt.Sprint(cmp.Or(caller.Kind, mcp.CallerUser), ":", caller.Subject))
		info.Extra[callerKey] = caller
		return &info, nil
	}
	return auth.RequireBearerToken(describe, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(next)
}

// callerOf fails in an HTTP session that NewHandler does not serve, where the
// context would name whoever opened the session, with the rights that they had then.
func (a *adapter) callerOf(ctx context.Context, req sdk.Request) (mcp.Caller, error) {
	extra := req.GetExtra()
	if extra == nil || req.GetSession().ID() == "" {
		return a.caller(ctx), nil
	}
	if extra.TokenInfo != nil {
		if caller, ok := extra.TokenInfo.Extra[callerKey].(mcp.Caller); ok {
			return caller, nil
		}
	}
	return mcp.Caller{}, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "The server is set up wrongly: HTTP with sessions must be served by gosdk.NewHandler."}
}
