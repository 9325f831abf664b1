package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

// A verifier checks the access tokens (RFC 9068) that one issuer signs for one audience.
type verifier struct {
	issuer, audience string
	keys             oidc.KeySet
}

func newVerifier(ctx context.Context, issuer, audience string) (*verifier, error) {
	ctx = oidc.ClientContext(ctx, &http.Client{Timeout: 10 * time.Second})
	provider, err := oidc.NewProvider(ctx, issuer)
	var discovered struct {
		Keys string `json:"jwks_uri"`
	}
	if err == nil {
		err = provider.Claims(&discovered)
	}
	if err != nil {
		return nil, fmt.Errorf("-issuer: %w", err)
	}
	return &verifier{issuer, audience, oidc.NewRemoteKeySet(ctx, discovered.Keys)}, nil
}

func (v *verifier) verify(ctx context.Context, raw string) (mcp.Caller, error) {
	keys := &watchedKeys{KeySet: v.keys}
	config := &oidc.Config{ClientID: v.audience, SupportedSigningAlgs: []string{oidc.RS256, oidc.ES256, oidc.EdDSA}}
	token, err := oidc.NewVerifier(v.issuer, keys, config).Verify(ctx, raw)
	if keys.outage != nil {
		slog.WarnContext(ctx, "a token could not be checked", "cause", keys.outage)
		return mcp.Caller{}, keys.outage
	}
	var claims struct {
		ID           string   `json:"jti"`
		Client       string   `json:"client_id"`
		Scope        string   `json:"scope"`
		Entitlements []string `json:"entitlements"`
	}
	if err != nil || token.Claims(&claims) != nil {
		return mcp.Caller{}, mcphttp.ErrInvalidToken
	}
	caller := mcp.Caller{Subject: token.Subject, TokenID: claims.ID, Scopes: strings.Fields(claims.Scope), Capabilities: claims.Entitlements}
	if token.Subject == claims.Client {
		caller.Kind = mcp.CallerService // a client that acts for itself
	}
	return caller, nil
}

// watchedKeys tells keys that could not be fetched from a wrong signature. The
// key set wraps the cause of the first alone, and go-oidc's verifier drops it.
type watchedKeys struct {
	oidc.KeySet
	outage error
}

func (k *watchedKeys) VerifySignature(ctx context.Context, jwt string) ([]byte, error) {
	payload, err := k.KeySet.VerifySignature(ctx, jwt)
	k.outage = errors.Unwrap(err)
	return payload, err
}
