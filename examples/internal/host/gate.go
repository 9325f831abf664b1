package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
)

// Where a host serves the protocol, and its protected resource metadata (RFC 9728).
const (
	Path         = "/mcp"
	MetadataPath = "/.well-known/oauth-protected-resource" + Path
)

// maxBody leaves room above the registry's limit, so that arguments somewhat
// too large get a refusal that a model can read.
const maxBody = 2 * mcp.MaxArguments

type callerKey struct{}

// Caller returns who sent the request that a [Gate] let through. For any other
// context it is anonymous.
func Caller(ctx context.Context) mcp.Caller {
	caller, _ := ctx.Value(callerKey{}).(mcp.Caller)
	return caller
}

// Gate puts next, an SDK's handler for reg, behind bearer tokens. verify gives
// the anonymous caller for a token that is no good. origin is the scheme and
// host by which clients reach the server.
func Gate(origin string, reg *mcp.Registry, verify func(token string) mcp.Caller, next http.Handler) (http.Handler, error) {
	metadata, err := describe(origin, reg)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+MetadataPath, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, metadata) })
	mux.HandleFunc("POST "+Path, func(w http.ResponseWriter, r *http.Request) {
		caller := verify(bearerToken(r))
		if caller.IsAnonymous() {
			refuse(w, &mcp.Challenge{ResourceMetadata: origin + MetadataPath})
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, "The request is too large.", http.StatusRequestEntityTooLarge)
			return
		} else if err != nil {
			http.Error(w, "The request could not be read.", http.StatusBadRequest)
			return
		}
		// An SDK answers a refusal with 200, so the 403 must come before it.
		if challenge := challengeFor(r.Context(), reg, caller, body); challenge != nil {
			refuse(w, challenge)
			return
		}
		r = r.WithContext(context.WithValue(r.Context(), callerKey{}, caller))
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
	})
	return http.NewCrossOriginProtection().Handler(mux), nil
}

func bearerToken(r *http.Request) string {
	if fields := strings.Fields(r.Header.Get("Authorization")); len(fields) == 2 && strings.EqualFold(fields[0], "Bearer") {
		return fields[1]
	}
	return ""
}

// challengeFor returns the challenge that the request in body would get, or nil.
// It decides only the status: whatever it misses, the registry still refuses.
func challengeFor(ctx context.Context, reg *mcp.Registry, caller mcp.Caller, body []byte) *mcp.Challenge {
	var request struct {
		Method string
		Params struct{ Name, URI string }
	}
	_ = json.Unmarshal(body, &request) // the SDK answers for a body that is not JSON
	switch request.Method {
	case "tools/call":
		return reg.Challenge(ctx, caller, request.Params.Name)
	case "resources/read":
		return reg.ReadChallenge(ctx, caller, request.Params.URI)
	}
	return nil
}

func refuse(w http.ResponseWriter, challenge *mcp.Challenge) {
	refusal := mcp.Error{Code: mcp.CodeUnauthenticated}
	if challenge.InsufficientScope {
		refusal = mcp.Error{Code: mcp.CodePermissionDenied, Message: "The access token lacks a scope.", Hint: "Authorize again with the scopes in WWW-Authenticate."}
	}
	w.Header().Set("WWW-Authenticate", challenge.Header())
	writeJSON(w, challenge.Status(), refusal)
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}

// resourceMetadata has no authorization_servers, since nothing issues the
// examples' tokens. A real host names its own there.
type resourceMetadata struct {
	Resource      string   `json:"resource"`
	Scopes        []string `json:"scopes_supported,omitempty"`
	BearerMethods []string `json:"bearer_methods_supported"`
}

func describe(origin string, reg *mcp.Registry) (resourceMetadata, error) {
	tools, err := reg.Descriptors()
	var scopes []string
	for _, tool := range tools {
		scopes = append(scopes, tool.Requires.Scopes...)
	}
	slices.Sort(scopes)
	return resourceMetadata{origin + Path, slices.Compact(scopes), []string{"header"}}, err
}
