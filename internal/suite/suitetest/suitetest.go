// Package suitetest helps the conformance suites prove their own checks.
package suitetest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/internal/suite"
)

// Failed returns the names of the checks in a suite's error, and
// requires each finding to be complete.
func Failed(t *testing.T, err error) []string {
	t.Helper()
	var joined interface{ Unwrap() []error }
	require.ErrorAs(t, err, &joined, "the suite found nothing")
	var names []string
	for _, err := range joined.Unwrap() {
		var f *suite.Finding
		require.ErrorAs(t, err, &f)
		for _, part := range []string{f.Check, f.Rule, f.Observed, f.Cure} {
			assert.NotEmpty(t, part)
			assert.Contains(t, f.Error(), part)
		}
		names = append(names, f.Check)
	}
	return names
}
