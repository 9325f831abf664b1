package mcptest

import (
	"context"

	"github.com/assetmcp/assetmcp/mcp"
)

// AdapterCheckNames lets a test see that it has proved every check.
func AdapterCheckNames() (names []string) {
	for _, c := range append(adapterChecks(), adapterProtocolChecks()...) {
		names = append(names, c.name)
	}
	return names
}

// RunAdapterChecks is TestAdapter or, to save time, only the named checks of it.
func RunAdapterChecks(ctx context.Context, only []string, serve func(*mcp.Registry) (AdapterClient, error)) error {
	return adapterRun(ctx, serve, only)
}
