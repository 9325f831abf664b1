package mcphttp_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

const (
	resource = "https://assets.example.com/mcp"
	metadata = `resource_metadata="https://assets.example.com/.well-known/oauth-protected-resource/mcp"`
	rankers  = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_model_search_rankers"}}`
)

func verify(_ context.Context, token string) (mcp.Caller, error) {
	switch token {
	case "good":
		return modeltest.Caller("ada"), nil
	case "narrow":
		return mcp.Caller{Subject: "bo", Scopes: []string{"profile", "offline_access"}}, nil
	case "expired":
		return modeltest.Caller("ada"), fmt.Errorf("secret cause: %w", mcphttp.ErrInvalidToken)
	case "unchecked":
		return modeltest.Caller("ada"), errors.New("secret cause")
	}
	return mcp.Caller{}, nil
}

// newHost returns a gate in front of a handler that says who sent what.
func newHost(t testing.TB, opts mcphttp.Options) http.Handler {
	opts.Resource, opts.Verify = cmp.Or(opts.Resource, resource), verify
	gate, err := mcphttp.NewGate(modeltest.NewRegistry(nil), opts)
	require.NoError(t, err)
	mux := http.NewServeMux()
	gate.Mount(mux, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusAccepted)
		_, _ = io.Copy(w, io.MultiReader(strings.NewReader(mcphttp.Caller(r.Context()).Subject+" sent "), r.Body))
	}))
	return mux
}

// send makes a request, with headers given as names and values.
func send(h http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	h.ServeHTTP(w, r)
	return w
}

func post(h http.Handler, token, body string, headers ...string) *httptest.ResponseRecorder {
	return send(h, http.MethodPost, "/mcp", body, append(headers, "Authorization", "Bearer "+token)...)
}

func TestTokens(t *testing.T) {
	const first = `scope="mcp:access asset.catalog.request", ` + metadata
	host := newHost(t, mcphttp.Options{})
	for authorization, c := range map[string]struct {
		status          int
		challenge, says string
	}{
		"bearer  good":     {202, `^$`, "ada sent " + rankers},
		"":                 {401, `^Bearer ` + first + `$`, "UNAUTHENTICATED"},
		"Bearer":           {401, `^Bearer ` + first + `$`, "UNAUTHENTICATED"},
		"Basic good":       {401, `^Bearer ` + first + `$`, "UNAUTHENTICATED"},
		"Bearer Good":      {401, `error="invalid_token".*` + first, "UNAUTHENTICATED"},
		"Bearer expired":   {401, `error="invalid_token".*` + first, "UNAUTHENTICATED"},
		"Bearer unchecked": {503, `^$`, "REQUEST_UNAVAILABLE"},
		"Bearer narrow":    {403, `error="insufficient_scope".*scope="mcp:access asset.catalog.request profile", ` + metadata, "PERMISSION_DENIED"},
	} {
		w := send(host, http.MethodPost, "/mcp", rankers, "Authorization", authorization)
		assert.Equal(t, c.status, w.Code, authorization)
		assert.Regexp(t, c.challenge, w.Header().Get("WWW-Authenticate"), authorization)
		assert.Equal(t, c.status == 503, w.Header().Get("Retry-After") != "", authorization)
		assert.Contains(t, w.Body.String(), c.says, authorization)
		assert.NotContains(t, w.Body.String(), "secret", authorization)
	}
	assert.Equal(t, 401, send(host, http.MethodGet, "/mcp?access_token=good", "").Code, "a stream needs a token too, and in the header")
}

func TestAMissingScope(t *testing.T) {
	const read = `{"id":1,"method":"resources/read","params":{"uri":"mcp://models/resolutions/r"}}`
	host, forChatGPT := newHost(t, mcphttp.Options{}), newHost(t, mcphttp.Options{ChallengeInResult: true})
	assert.Equal(t, 403, post(host, "narrow", read).Code)
	assert.Equal(t, 202, post(host, "narrow", `{"id":1,"method":"tools/list"}`).Code)
	assert.Equal(t, 202, post(forChatGPT, "narrow", rankers).Code)
	assert.Equal(t, 403, post(forChatGPT, "narrow", read).Code, "a refused read has no result to hold a challenge")
}

func TestOtherSites(t *testing.T) {
	host := newHost(t, mcphttp.Options{TrustedOrigins: []string{"https://app.example.com"}})
	assert.Equal(t, 403, post(host, "good", rankers, "Origin", "https://other.example.com").Code)
	assert.Equal(t, 202, post(host, "good", rankers, "Origin", "https://app.example.com").Code)
}

func TestMetadata(t *testing.T) {
	const wellKnown = "/.well-known/oauth-protected-resource"
	for _, c := range []struct {
		opts       mcphttp.Options
		path, want string
	}{
		{mcphttp.Options{Resource: resource}, "/mcp", `"scopes_supported":["mcp:access","asset.catalog.request"]`},
		{mcphttp.Options{Resource: resource, Scopes: []string{"a", "offline_access"}}, "/mcp", `"scopes_supported":["a"]`},
		{mcphttp.Options{Resource: "https://assets.example.com", Scopes: []string{}, AuthorizationServers: []string{"https://id.example.com"}}, "", `"authorization_servers":["https://id.example.com"]`},
		{mcphttp.Options{Resource: "https://assets.example.com/a%20b/{c}/", Scopes: []string{"a"}}, "/a%20b/%7Bc%7D/", `"scopes_supported":["a"]`},
	} {
		host := newHost(t, c.opts)
		assert.Equal(t, "https://assets.example.com"+wellKnown+c.path, mcphttp.MetadataURL(c.opts.Resource))
		assert.JSONEq(t, `{"resource":"`+c.opts.Resource+`","bearer_methods_supported":["header"],`+c.want+`}`, send(host, http.MethodGet, wellKnown+c.path, "").Body.String())
		assert.Equal(t, 401, send(host, http.MethodPost, cmp.Or(c.path, "/"), "").Code)
		assert.Equal(t, 404, send(host, http.MethodPost, strings.TrimSuffix(c.path, "/")+"/below", "").Code)
	}
}

func TestMistakesInTheOptions(t *testing.T) {
	reg := modeltest.NewRegistry(nil)
	for _, bad := range []string{"", "/mcp", "assets.example.com/mcp", "ftp://a/mcp", "https://u:p@a/mcp", "https://a/mcp?b", "https://a/mcp#", "https://a//mcp", "https://a/../mcp"} {
		_, err := mcphttp.NewGate(reg, mcphttp.Options{Resource: bad, Verify: verify})
		assert.ErrorContains(t, err, "Options.Resource", bad)
		assert.Empty(t, mcphttp.MetadataURL(bad))
	}
	for says, opts := range map[string]mcphttp.Options{
		"Verify":         {Resource: resource},
		"MaxBody":        {Resource: resource, Verify: verify, MaxBody: -1},
		"TrustedOrigins": {Resource: resource, Verify: verify, TrustedOrigins: []string{"app.example.com"}},
	} {
		_, err := mcphttp.NewGate(reg, opts)
		assert.ErrorContains(t, err, says)
	}
}
