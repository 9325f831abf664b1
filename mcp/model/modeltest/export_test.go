package modeltest

import (
	"context"
	"slices"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// CheckNames lets a test see that it has proved every check.
func CheckNames() (names []string) {
	for _, c := range checks() {
		names = append(names, c.Name)
	}
	return names
}

// RunCheck is [TestBackend] with one check, which keeps the many flaws quick to try.
func RunCheck(ctx context.Context, name string, backend model.Backend, scenario Scenario) error {
	return runChecks(ctx, slices.DeleteFunc(checks(), func(c suite.Check[*probe]) bool { return c.Name != name }), backend, scenario)
}
