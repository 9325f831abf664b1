package repair_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/repair"
)

func TestCrowdedArgumentsAreLeftAlone(t *testing.T) {
	r, err := repair.New([]byte(`{"type":"object","properties":{"n":{"type":"array","items":{"type":"integer"}}}}`), nil)
	require.NoError(t, err)
	for commas, want := range map[int]int{19_998: 1, 19_999: 0} {
		_, changes := r.Repair([]byte(`{"n":[` + strings.Repeat("0,", commas) + `"5"]}`))
		require.Len(t, changes, want)
	}
}
