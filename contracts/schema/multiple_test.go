package schema_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

func TestWholeMultiples(t *testing.T) {
	type offset struct {
		Bytes float64 `json:"bytes" multipleOf:"250"`
	}
	for bytes, valid := range map[float64]bool{0: true, 750: true, -500: true, 1e300: true, 751: false, -1: false, 250.5: false} {
		_, err := schema.Normalize(offset{bytes})
		require.Equal(t, valid, err == nil, bytes)
	}
}
