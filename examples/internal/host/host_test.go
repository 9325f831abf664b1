package host_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

const origin = "https://assets.example.com"

var rankers = hosttest.Call(model.ToolListRankers, []byte(`{}`))

func newGate(t *testing.T) http.Handler {
	var tokens host.Tokens
	tokens.Add("good", mcptest.Caller("ada"))
	tokens.Add("narrow", mcp.Caller{Subject: "bo", Scopes: []string{"profile"}})
	reg := mcptest.NewRegistry(&mcp.Options{ResourceMetadata: origin + host.MetadataPath})
	gate, err := host.Gate(origin, reg, tokens.Verify, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(w, io.MultiReader(strings.NewReader(host.Caller(r.Context()).Subject+" sent "), r.Body))
	}))
	require.NoError(t, err)
	return gate
}

func TestGate(t *testing.T) {
	const metadata = `resource_metadata="` + origin + host.MetadataPath + `"`
	gate := newGate(t)
	for name, c := range map[string]struct {
		authorization, site string
		body                []byte
		status              int
		challenge, says     string
	}{
		"a good token":          {authorization: "bearer good", body: rankers, status: 200, says: "ada sent " + string(rankers)},
		"no token":              {body: rankers, status: 401, challenge: metadata, says: "UNAUTHENTICATED"},
		"an unknown token":      {authorization: "Bearer Good", status: 401, challenge: `error="invalid_token"`},
		"another scheme":        {authorization: "Basic good", status: 401, challenge: "Bearer"},
		"a missing scope":       {authorization: "Bearer narrow", body: rankers, status: 403, challenge: `scope="mcp:access asset.catalog.request profile", ` + metadata},
		"a listing needs none":  {authorization: "Bearer narrow", body: []byte(`{"method":"tools/list"}`), status: 200, says: "bo sent"},
		"the largest body":      {authorization: "Bearer good", body: make([]byte, 2<<20), status: 200},
		"a larger body":         {authorization: "Bearer good", body: make([]byte, 2<<20+1), status: 413},
		"another site's script": {authorization: "Bearer good", site: "cross-site", body: rankers, status: 403},
	} {
		t.Run(name, func(t *testing.T) {
			req, w := httptest.NewRequest(http.MethodPost, host.Path, bytes.NewReader(c.body)), httptest.NewRecorder()
			req.Header.Set("Authorization", c.authorization)
			req.Header.Set("Sec-Fetch-Site", c.site)
			gate.ServeHTTP(w, req)
			assert.Equal(t, c.status, w.Code)
			assert.Contains(t, w.Header().Get("WWW-Authenticate"), c.challenge)
			assert.Contains(t, w.Body.String(), c.says)
		})
	}
}

func TestMetadataNeedsNoToken(t *testing.T) {
	w := httptest.NewRecorder()
	newGate(t).ServeHTTP(w, httptest.NewRequest(http.MethodGet, host.MetadataPath, nil))
	assert.JSONEq(t, `{"resource":"https://assets.example.com/mcp","bearer_methods_supported":["header"],
		"scopes_supported":["asset.catalog.confirm","asset.catalog.request","asset.pipeline.mcp.manage","mcp:access"]}`, w.Body.String())
}

var program = host.Program{SDK: gosdkhost.New("test"), Families: func(context.Context) ([]mcp.Family, error) {
	return []mcp.Family{model.Tools(mcptest.NewBackend(nil), mcptest.ModelOptions())}, nil
}}

const (
	secret = "a-token-that-is-long-enough"
	grant  = `{"token":"` + secret + `","id":"1","subject":"ada"}`
)

func TestTokensSavedOnWindows(t *testing.T) {
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{\"tokens\":[\r\n" + grant + "]}\r\n")
	require.NoError(t, err)
	var log hosttest.Log
	args, done := []string{"-http", ":0", "-origin", origin + "/", "-tokens", hosttest.File(t, text)}, make(chan error)
	go func() { done <- program.Run(t.Context(), args, &log) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })

	url, token := log.Serving(t)
	assert.Empty(t, token, "only the file's tokens are good")
	reply, err := hosttest.Post(t.Context(), http.DefaultClient, url, secret, rankers)
	require.NoError(t, err)
	assert.Equal(t, http.StatusForbidden, reply.Status)
	assert.Contains(t, reply.Challenge, origin+host.MetadataPath)
}

func TestMistakesStopTheHost(t *testing.T) {
	for says, args := range map[string][]string{
		"/tokens":         {"-tokens", hosttest.File(t, `{"tokens":[]}`)},
		"/tokens/1":       {"-tokens", hosttest.File(t, `{"tokens":[`+grant+`,`+grant+`]}`)},
		"/tokens/0/token": {"-tokens", hosttest.File(t, `{"tokens":[{"token":"short","id":"1","subject":"ada"}]}`)},
		"/tokens/0/id":    {"-tokens", hosttest.File(t, `{"tokens":[{"token":"`+secret+`","subject":"ada"}]}`)},
		"-origin":         {"-origin", origin + "/mcp"},
	} {
		err := program.Run(t.Context(), append(args, "-http", ":0"), io.Discard)
		require.ErrorContains(t, err, says)
		assert.NotContains(t, err.Error(), secret)
	}
}
