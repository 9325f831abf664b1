package main

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

const origin = "https://assets.example.com"

// An issuer is the test's own authorization server, on loopback.
type issuer struct {
	url  string
	key  ed25519.PrivateKey
	down atomic.Bool
}

func newIssuer(t *testing.T) *issuer {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	i := &issuer{key: private}
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: public, KeyID: "current", Algorithm: oidc.EdDSA}}}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close") // the soak test waits for every connection to end
		if i.down.Load() {
			http.Error(w, "down for repairs", http.StatusBadGateway)
		} else {
			provider.ServeHTTP(w, r)
		}
	}))
	i.url = "http://" + server.Listener.Addr().String()
	provider.SetIssuer(i.url) // before Start, because the handler reads it without a lock
	server.Start()
	t.Cleanup(server.Close)
	return i
}

type claims = map[string]any

// sign returns a token for caller under the named key, with some claims changed.
func (i *issuer) sign(keyID string, caller mcp.Caller, changes claims) string {
	c := claims{
		"iss": i.url, "aud": origin + host.Path, "exp": time.Now().Add(24 * time.Hour).Unix(), "jti": caller.Subject + "-token",
		"sub": caller.Subject, "client_id": "an-agent", "scope": strings.Join(caller.Scopes, " "), "entitlements": caller.Capabilities,
	}
	maps.Copy(c, changes)
	payload, _ := json.Marshal(c) // strings and numbers cannot fail
	return oidctest.SignIDToken(i.key, keyID, oidc.EdDSA, string(payload))
}

func TestJWTs(t *testing.T) {
	i, ada := newIssuer(t), modeltest.Caller("ada")
	_, url, printed := hosttest.Serve(t, nil, "-issuer", i.url, "-origin", origin)
	assert.Empty(t, printed, "only the issuer's tokens are good")
	post := func(token string) hosttest.Reply {
		reply, err := hosttest.Post(t.Context(), http.DefaultClient, url, token, hosttest.Call(model.ToolListRankers, []byte(`{}`)))
		require.NoError(t, err)
		return reply
	}
	good := i.sign("current", ada, nil)

	i.down.Store(true)
	outage := post(good)
	assert.Equal(t, http.StatusServiceUnavailable, outage.Status)
	assert.Empty(t, outage.Challenge, "signing in again would not help")
	assert.NotContains(t, string(outage.Body), "repairs")
	i.down.Store(false)
	// go-oidc may hand the failed fetch to a request that follows it closely.
	require.Eventually(t, func() bool { return post(good).Status == http.StatusOK }, time.Minute, 10*time.Millisecond)

	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(good, ".")[1] + "."
	for name, c := range map[string]struct {
		token  string
		status int
		says   string
	}{
		"good":             {good, 200, `"rankerId"`},
		"no entitlement":   {i.sign("current", ada, claims{"entitlements": nil}), 200, "PERMISSION_DENIED"},
		"too few scopes":   {i.sign("current", ada, claims{"scope": "mcp:access"}), 403, "insufficient_scope"},
		"expired":          {i.sign("current", ada, claims{"exp": time.Now().Add(-time.Hour).Unix()}), 401, "invalid_token"},
		"no expiry":        {i.sign("current", ada, claims{"exp": 0}), 401, "invalid_token"},
		"no subject":       {i.sign("current", ada, claims{"sub": ""}), 401, "invalid_token"},
		"another audience": {i.sign("current", ada, claims{"aud": "https://other.example.com/mcp"}), 401, "invalid_token"},
		"another issuer":   {i.sign("current", ada, claims{"iss": "https://other.example.com"}), 401, "invalid_token"},
		"another's key":    {newIssuer(t).sign("current", ada, claims{"iss": i.url}), 401, "invalid_token"},
		"an unknown key":   {i.sign("next", ada, nil), 401, "invalid_token"},
		"unsigned":         {unsigned, 401, "invalid_token"},
		"not a JWT":        {"opaque", 401, "invalid_token"},
	} {
		reply := post(c.token)
		assert.Equal(t, c.status, reply.Status, name)
		assert.Contains(t, reply.Challenge+string(reply.Body), c.says, name)
	}

	i.down.Store(true)
	assert.Equal(t, http.StatusOK, post(good).Status, "the keys are kept")

	resp, err := http.Get(strings.TrimSuffix(url, host.Path) + "/.well-known/oauth-protected-resource/mcp")
	require.NoError(t, err)
	defer resp.Body.Close()
	metadata, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	assert.Contains(t, string(metadata), `"authorization_servers":["`+i.url+`"]`)
}

func TestAClientThatActsForItselfIsAService(t *testing.T) {
	i := newIssuer(t)
	v, err := newVerifier(t.Context(), i.url, origin+host.Path)
	require.NoError(t, err)
	caller, err := v.verify(t.Context(), i.sign("current", mcp.Caller{Subject: "an-agent", Scopes: []string{"a", "b"}}, nil))
	require.NoError(t, err)
	assert.Equal(t, mcp.Caller{Subject: "an-agent", Kind: mcp.CallerService, TokenID: "an-agent-token", Scopes: []string{"a", "b"}}, caller)
}
