package model_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func TestReadChallenge(t *testing.T) {
	var heard []mcp.Code
	reg := mcptest.NewRegistry(&mcp.Options{
		ResourceMetadata: "https://example.com/metadata",
		Observe:          func(_ context.Context, e mcp.Event) { heard = append(heard, e.Code) },
	})
	const uri = "mcp://models/resolutions/res-1"
	unscoped, incapable := mcptest.Caller("ada"), mcptest.Caller("ada")
	unscoped.Scopes, incapable.Capabilities = nil, nil

	require.Nil(t, reg.ReadChallenge(t.Context(), mcptest.Caller("ada"), uri))
	require.Nil(t, reg.ReadChallenge(t.Context(), incapable, uri), "a new token would not help")
	require.Nil(t, reg.ReadChallenge(t.Context(), unscoped, "file:///other"))
	require.Equal(t, 401, reg.ReadChallenge(t.Context(), mcp.Caller{}, uri).Status())
	require.Equal(t, &mcp.Challenge{
		InsufficientScope: true, Scopes: []string{"mcp:access", "asset.catalog.request"}, ResourceMetadata: "https://example.com/metadata",
	}, reg.ReadChallenge(t.Context(), unscoped, uri))
	require.Equal(t, []mcp.Code{mcp.CodeUnauthenticated, mcp.CodePermissionDenied}, heard)
}
