package mcphttp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
)

// ErrInvalidToken is what a verifier returns, wrapped or not, for a token that
// is malformed, expired, forged or meant for another server.
var ErrInvalidToken = errors.New("mcphttp: the access token is not valid")

// Options configure a [Gate]. Resource and Verify are required.
type Options struct {
	// Resource is the URL at which clients reach the protocol, such as
	// "https://assets.example.com/mcp". Tokens should have it as their audience.
	Resource string

	// Verify returns the holder of a bearer token. [ErrInvalidToken] and the
	// anonymous caller are answered with status 401, which makes a client sign in
	// again. Any other error means that the token could not be checked, as when a
	// key server is down, and is answered with 503. No client sees the error, so
	// log it here.
	Verify func(ctx context.Context, token string) (mcp.Caller, error)

	// AuthorizationServers are the issuer URLs at which clients can get a token.
	AuthorizationServers []string

	// Scopes are what a client asks for when it first signs in. It is told of any
	// other scope when a call needs it. If Scopes is nil, they are those of the
	// read-only tool that needs the fewest, among the tools that need any.
	Scopes []string

	// ChallengeInResult leaves a tool call that lacks a scope to the registry,
	// which puts the challenge in the result's _meta, instead of answering it with
	// status 403. ChatGPT expects the challenge there. Set
	// [mcp.Options.ResourceMetadata] too, with [MetadataURL].
	ChallengeInResult bool

	// TrustedOrigins are the other sites, such as "https://app.example.com",
	// whose pages may send requests. Requests from any other site's pages are
	// refused. The gate adds no CORS headers to the protocol's answers.
	TrustedOrigins []string

	// MaxBody is the size of the largest message, in bytes. The default is twice
	// [mcp.MaxArguments], so that arguments that are somewhat too large get a
	// refusal that a model can read.
	MaxBody int64
}

// A Gate lets a request through only with a good bearer token. It is safe for
// concurrent use.
type Gate struct {
	reg      *mcp.Registry
	opts     Options
	resource *url.URL
	origins  *http.CrossOriginProtection
}

// NewGate returns a gate for a host that serves reg.
func NewGate(reg *mcp.Registry, opts Options) (*Gate, error) {
	if reg == nil || opts.Verify == nil || opts.MaxBody < 0 {
		return nil, errors.New("mcphttp: a gate needs a registry, Options.Verify, and a MaxBody that is not negative")
	}
	resource, err := parseResource(opts.Resource)
	if err != nil {
		return nil, err
	}
	g := &Gate{reg: reg, opts: opts, resource: resource, origins: http.NewCrossOriginProtection()}
	g.opts.MaxBody = cmp.Or(opts.MaxBody, 2*mcp.MaxArguments)
	g.opts.AuthorizationServers = append([]string(nil), opts.AuthorizationServers...)
	if g.opts.Scopes, err = firstScopes(reg, opts.Scopes); err != nil {
		return nil, err
	}
	for _, origin := range opts.TrustedOrigins {
		if err := g.origins.AddTrustedOrigin(origin); err != nil {
			return nil, fmt.Errorf("mcphttp: Options.TrustedOrigins: %w", err)
		}
	}
	return g, nil
}

// Mount adds two routes to mux. At the path of [Options.Resource] it serves
// protocol, an SDK's streamable HTTP handler, and at the path of [MetadataURL]
// the document that tells clients where to sign in.
//
// Besides what [Gate.Protect] does, the first route refuses a body that is too
// large, a batch, a message that two JSON parsers could read differently, and a
// resource URI longer than [mcp.MaxURI]. It answers a request whose token lacks a
// scope with status 403 and the scopes to ask for.
func (g *Gate) Mount(mux *http.ServeMux, protocol http.Handler) {
	mux.Handle(exactly(g.resource.EscapedPath()), g.Protect(g.screen(protocol)))
	mux.HandleFunc("GET "+exactly(metadataPath(g.resource)), g.serveMetadata)
}

// exactly returns the pattern that matches path and nothing below it.
func exactly(path string) string {
	if path = cmp.Or(path, "/"); strings.HasSuffix(path, "/") {
		return path + "{$}"
	}
	return path
}

// Protect returns a handler that passes a request to next only if it has a good
// token and does not come from another site's page. In next, [Caller] returns
// the token's holder. What that caller may do is for next to decide.
func (g *Gate) Protect(next http.Handler) http.Handler {
	return g.origins.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if token = strings.TrimSpace(token); token == "" || !strings.EqualFold(scheme, "Bearer") {
			g.challenge(w, mcp.Challenge{NoToken: true, Scopes: g.opts.Scopes})
			return
		}
		switch caller, err := g.opts.Verify(r.Context(), token); {
		case err != nil && !errors.Is(err, ErrInvalidToken):
			w.Header().Set("Retry-After", "5")
			writeJSON(w, http.StatusServiceUnavailable, mcp.Error{Code: mcp.CodeUnavailable, Message: "The access token could not be checked."})
		case err != nil || caller.IsAnonymous():
			g.challenge(w, mcp.Challenge{Scopes: g.opts.Scopes})
		default:
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
		}
	}))
}

type callerKey struct{}

// Caller returns who sent a request that a [Gate] has let through, given the
// request's context. For any other context it returns the anonymous caller.
func Caller(ctx context.Context) mcp.Caller {
	caller, _ := ctx.Value(callerKey{}).(mcp.Caller)
	return caller
}

func (g *Gate) challenge(w http.ResponseWriter, c mcp.Challenge) {
	refusal := mcp.Error{Code: mcp.CodeUnauthenticated}
	if c.InsufficientScope {
		refusal = mcp.Error{Code: mcp.CodePermissionDenied, Message: "The access token lacks a scope.", Hint: "Authorize again with the scopes in WWW-Authenticate."}
	}
	c.ResourceMetadata = cmp.Or(c.ResourceMetadata, MetadataURL(g.opts.Resource))
	w.Header().Set("WWW-Authenticate", c.Header())
	writeJSON(w, c.Status(), refusal)
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}
