package catalog_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

// A scribbler overwrites the lists of every caller that it is given.
type scribbler struct{ *catalogtest.Catalog }

func (s scribbler) User(ctx context.Context, caller mcp.Caller) (catalog.User, error) {
	clear(caller.Scopes)
	clear(caller.Capabilities)
	return s.Catalog.User(ctx, caller)
}

func TestABackendCannotChangeTheHostsCaller(t *testing.T) {
	h := newHost(t, func(s *setup) { s.wrap = func(c *catalogtest.Catalog) catalog.Backend { return scribbler{c} } })
	caller := admin()
	caller.Scopes = []string{"mcp:access"}
	for _, tool := range []catalog.ToolName{catalog.ToolFindPosts, catalog.ToolGetAsset, "no.such_tool"} {
		h.call(caller, tool, `{}`) // a success, a refusal and an unknown name each ask who the user is
		assert.Equal(t, []string{"mcp:access"}, caller.Scopes, tool)
		assert.Equal(t, admin().Capabilities, caller.Capabilities, tool)
	}
}
