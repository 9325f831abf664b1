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

	// NoToken says that the request had no token at all, so there is none for the
	// header to call invalid (RFC 6750, section 3.1).
	NoToken bool
}

// offlineAccess is the scope that asks for a refresh token. That is between the
// client and the authorization server, and no resource needs it.
const offlineAccess = "offline_access"

// Status returns the HTTP status: 403 for a missing scope, otherwise 401.
func (c Challenge) Status() int {
	if c.InsufficientScope {
		return 403
	}
	return 401
}

// Header returns the value of the WWW-Authenticate header. It leaves out
// offline_access and any scope that the header's grammar cannot hold, and it
// percent-encodes the URL.
func (c Challenge) Header() string {
	var params, scopes []string
	switch {
	case c.InsufficientScope:
		params = []string{`error="insufficient_scope"`, `error_description="The access token lacks a scope"`}
	case !c.NoToken:
		params = []string{`error="invalid_token"`, `error_description="Sign in to use this server"`}
	}
	for _, scope := range c.Scopes {
		if scope != "" && scope != offlineAccess && escapeParameter(scope) == scope && !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	if scopes != nil {
		params = append(params, `scope="`+strings.Join(scopes, " ")+`"`)
	}
	if c.ResourceMetadata != "" {
		params = append(params, `resource_metadata="`+escapeParameter(c.ResourceMetadata)+`"`)
	}
	return strings.TrimSpace("Bearer " + strings.Join(params, ", "))
}

// metaValue returns the challenge as a result's _meta has it. That form always
// names an error, because ChatGPT offers no sign-in without one.
func (c Challenge) metaValue() string {
	c.NoToken = false
	return c.Header()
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
