// Package callers keeps a host's [mcp.Caller] safe from the code that is told of it.
package callers

import (
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
)

// Clone returns a copy of c that shares no memory with it.
func Clone(c mcp.Caller) mcp.Caller {
	c.Scopes, c.Capabilities = slices.Clone(c.Scopes), slices.Clone(c.Capabilities)
	return c
}
