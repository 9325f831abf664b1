package legacy_test

import (
	"testing"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/legacy"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestVectors(t *testing.T) {
	conformance.Run(t, map[string]conformance.Op{"legacy-envelope": conformance.Normalizer(schema.Parse[legacy.Envelope])})
}
