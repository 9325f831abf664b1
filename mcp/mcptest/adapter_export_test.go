package mcptest

import (
	"context"
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
)

// AdapterCheckNames lets a test see that it has proved every check.
func AdapterCheckNames() (names []string) {
	for _, c := range adapterChecks() {
		names = append(names, c.name)
	}
	return names
}

// RunAdapterChecks is TestAdapter or, to save time, only the named checks of it.
func RunAdapterChecks(ctx context.Context, only []string, serve func(*mcp.Registry) (AdapterClient, error)) error {
	if only == nil {
		return TestAdapter(ctx, serve)
	}
	checks := slices.DeleteFunc(adapterChecks(), func(c check[*adapterProbe]) bool { return !slices.Contains(only, c.name) })
	return adapterRun(ctx, checks, serve)
}
