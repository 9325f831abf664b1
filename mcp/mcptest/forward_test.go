package mcptest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func TestTheForwardedSuitesPassTheForwardedFakes(t *testing.T) {
	require.NoError(t, mcptest.TestActionStore(t.Context(), new(mcptest.ActionStore)))

	var clock mcptest.Clock
	store := idempotency.NewMemoryStore(&idempotency.MemoryOptions{Now: clock.Now})
	err := mcptest.TestReplayStore(context.Background(), store, &clock)
	require.NoError(t, err)

	err = mcptest.TestCatalog(t.Context(), func(_ context.Context, data mcptest.CatalogData) (mcptest.CatalogStore, error) {
		return mcptest.NewCatalog(data), nil
	})
	require.NoError(t, err)
	require.Error(t, mcptest.TestCatalog(t.Context(), nil))
}

func TestAForwardedSuiteReturnsThisPackagesFindings(t *testing.T) {
	var finding *mcptest.Finding
	require.ErrorAs(t, mcptest.TestReplayStore(t.Context(), idempotency.NewMemoryStore(nil), new(mcptest.Clock)), &finding)
	require.Equal(t, "age", finding.Check, "the store does not read the suite's clock")
	require.ErrorContains(t, finding, finding.Cure)
}

func ExampleTestBackend() {
	backend := mcptest.NewBackend(nil) // yours, on scratch storage

	err := mcptest.TestBackend(context.Background(), backend, mcptest.BackendScenario{
		Request:    contracts.RequestSpec{Query: "tall walnut bookcase"},
		Unpromoted: mcptest.UnpromotedVersion{AssetID: "walnut-bookcase", Version: "2.0.0", Query: "walnut bookcase"},
		Attachment: new(mcptest.ResolveInput()),
	})
	fmt.Println(err)
	// Output: <nil>
}
