package contracts_test

import (
	"crypto/sha256"
	"fmt"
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

// A locale is hashed into fingerprints, and its canonical form comes from x/text.
// The digest is what the first release gave on Go 1.26.
func TestLocalesDoNotDependOnTheToolchain(t *testing.T) {
	h := sha256.New()
	add := func(tag string) {
		locale, err := schema.Normalize(contracts.Locale(tag))
		if err != nil {
			locale = "refused"
		}
		fmt.Fprintln(h, locale)
	}
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for _, a := range letters {
		for _, b := range letters {
			two := string(a) + string(b)
			add(two)
			add("en-" + two)
			for _, c := range letters {
				add(two + string(c))
			}
		}
	}
	for region := range 1000 {
		add(fmt.Sprintf("en-%03d", region))
	}
	for _, script := range []string{"Latn", "Kawi", "Nagm", "Gara", "Todr", "Berf", "Qaai"} {
		add("en-" + script)
	}
	require.Equal(t, "75332b8cef0e16173b4d15a88d8dfa147b76366251ee665b01b1091280c570ab", fmt.Sprintf("%x", h.Sum(nil)))
}
