package mcptest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func ExamplePVOXResolution() {
	r := mcptest.PVOXResolution(pvox.StateCompleted)
	fmt.Println(r.FinalAssetRef.AssetID, r.BestCandidate.AdmissionStatus, pvox.Verify(r))
	// Output: oak-stool confirmable <nil>
}

func TestPVOXResolution(t *testing.T) {
	for _, state := range pvox.States() {
		r := mcptest.PVOXResolution(state)
		require.Equal(t, state, r.State)
		require.NoError(t, pvox.Verify(r), state)
		require.Equal(t, r, mcptest.PVOXResolution(state), "the same on every call")
	}
	require.Panics(t, func() { mcptest.PVOXResolution("resting") })
}
