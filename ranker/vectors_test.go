package ranker_test

import (
	"testing"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestVectors(t *testing.T) {
	conformance.Run(t, map[string]conformance.Op{
		"ranker-selection": conformance.Function(func(in struct {
			ID      string              `json:"requestedRankerId"`
			Rankers []ranker.Descriptor `json:"rankers"`
		}) (ranker.Selection, error) {
			return ranker.Select(contracts.ID(in.ID), in.Rankers)
		}),
	})
}
