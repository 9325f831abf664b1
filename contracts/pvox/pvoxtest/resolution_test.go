package pvoxtest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/pvox/pvoxtest"
)

func ExampleResolution() {
	r := pvoxtest.Resolution(pvox.StateCompleted)
	fmt.Println(r.FinalAssetRef.AssetID, r.BestCandidate.AdmissionStatus, pvox.Verify(r))
	// Output: oak-stool confirmable <nil>
}

func TestResolution(t *testing.T) {
	for _, state := range pvox.States() {
		r := pvoxtest.Resolution(state)
		require.Equal(t, state, r.State)
		require.NoError(t, pvox.Verify(r), state)
		require.Equal(t, r, pvoxtest.Resolution(state), "the same on every call")
	}
	require.Panics(t, func() { pvoxtest.Resolution("resting") })
}
