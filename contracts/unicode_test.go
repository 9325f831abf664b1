package contracts_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Go 1.26 has Unicode 15 and Go 1.27 has Unicode 17, which pairs more letters.
func TestListsDoNotDependOnTheToolchain(t *testing.T) {
	for _, c := range []struct {
		list     contracts.Phrases
		distinct bool
	}{
		{contracts.Phrases{"É", "é"}, false},
		{contracts.Phrases{"\ua7cb", "\u0264"}, true},
		{contracts.Phrases{"\U00010d50", "\U00010d70"}, true},
		{contracts.Phrases{"İ\u1c89É", "i\u0307\u1c89é"}, false},
		{contracts.Phrases{"\u1c8aΣ", "\u1c8aς"}, true},
		{contracts.Phrases{"\u0295Σ", "\u0295σ"}, true},
		{contracts.Phrases{"a\U0001171eΣ", "a\U0001171eς"}, false},
	} {
		_, err := schema.Normalize(contracts.RequestSpec{Query: "chair", Exclusions: c.list})
		require.Equal(t, c.distinct, err == nil, "%+q", c.list)
	}
}
