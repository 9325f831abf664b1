package mcp

import (
	"fmt"
	"slices"
	"strings"
)

// A Challenge tells a client which OAuth token to get. The registry puts it in
// the refusal's _meta, where ChatGPT looks for it; a host on HTTP also answers
// with [Challenge.Status] and [Challenge.Header].
type Challenge struct {
	InsufficientScope bool     // there is a token, but it lacks a scope
	Scopes            []string // all that the new token should have
	ResourceMetadata  string   // the URL of the server's protected resource metadata
}

// Status returns the HTTP status: 403 for a missing scope, otherwise 401.
func (c Challenge) Status() int {
	if c.InsufficientScope {
		return 403
	}
	return 401
}

// Header returns the value of the WWW-Authenticate header. A scope that the
// header's grammar cannot hold is left out, and the URL is percent-encoded.
func (c Challenge) Header() string {
	header := `Bearer error="invalid_token", error_description="Sign in to use this server"`
	if c.InsufficientScope {
		header = `Bearer error="insufficient_scope", error_description="The access token lacks a scope"`
	}
	var scopes []string
	for _, scope := range c.Scopes {
		if scope != "" && escapeParameter(scope) == scope && !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	if scopes != nil {
		header += `, scope="` + strings.Join(scopes, " ") + `"`
	}
	if c.ResourceMetadata != "" {
		header += `, resource_metadata="` + escapeParameter(c.ResourceMetadata) + `"`
	}
	return header
}

// escapeParameter percent-encodes the bytes that RFC 6750 keeps out of a scope or URL.
func escapeParameter(s string) string {
	var b []byte
	for _, c := range []byte(s) {
		if c <= ' ' || c > '~' || c == '"' || c == '\\' {
			b = fmt.Appendf(b, "%%%02X", c)
		} else {
			b = append(b, c)
		}
	}
	return string(b)
}
