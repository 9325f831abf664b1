package lexical_test

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
)

// The digest is that of x/text's own lower-casing on Go 1.26, which has Unicode
// 15.0. If a newer toolchain changes it, add to standIn; never change the digest.
func TestLowerIsThatOfUnicode15(t *testing.T) {
	h := sha256.New()
	for r := range unicode.MaxRune + 1 {
		// The other planes hold ideographs, private use or nothing.
		if plane := r >> 16; plane <= 1 || plane == 14 {
			c := string(r)
			fmt.Fprintln(h, lexical.Lower(c+"Σ İ"+c+"Σ aΣ"+c+" aΣ"+c+"a"))
		}
	}
	require.Equal(t, "fd381cc3c090b5948b145ac35225989f44765d459b099b59a9c7dfec5abf9fc3", fmt.Sprintf("%x", h.Sum(nil)))
}
