package catalog_test

import (
	"encoding/json"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

func TestCaseDoesNotFollowTheToolchainsUnicode(t *testing.T) {
	// Unicode 16 gave U+A7CB the lower case U+0264, which Go 1.27 knows and Go 1.26 does not.
	assert.Equal(t, "id-\uA7CB", catalog.LowerCase("ID-\uA7CB"))

	secrets := map[string]json.RawMessage{"TO\u212AEN": []byte(`1`), "AP\u0130_KEY": []byte(`1`)}
	changes, err := catalog.Changeset(nil, secrets)
	require.NoError(t, err)
	assert.Empty(t, changes)
}

func TestAQueryIsTrimmedOfExactlyWhiteSpace(t *testing.T) {
	for r := range rune(0x3100) {
		query, err := schema.Normalize(catalog.Query(string(r) + "oak" + string(r)))
		require.NoError(t, err)
		require.Equal(t, unicode.Is(unicode.White_Space, r), query == "oak", "%U", r)
	}
}
