package contracts_test

import (
	"testing"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestVectors(t *testing.T) {
	conformance.Run(t, map[string]conformance.Op{
		"request-spec":      conformance.Normalizer(schema.Parse[contracts.RequestSpec]),
		"technical-profile": conformance.Normalizer(schema.Parse[contracts.TechnicalProfile]),
		"asset-ref":         conformance.Normalizer(schema.Parse[contracts.AssetRef]),
		"immutable-version": conformance.Normalizer(schema.Parse[contracts.ImmutableVersion]),
		"match-assessment":  conformance.Normalizer(schema.Parse[contracts.MatchAssessment]),
		"provenance":        conformance.Normalizer(schema.Parse[contracts.Provenance]),
		"rights-assessment": conformance.Normalizer(schema.Parse[contracts.RightsAssessment]),
		"assurance":         conformance.Function(contracts.AssuranceFactors.Assurance),
		"hard-constraints": conformance.Function(func(in struct {
			Request contracts.RequestSpec      `json:"request"`
			Profile contracts.TechnicalProfile `json:"profile"`
		}) (contracts.Evaluation, error) {
			return contracts.Evaluate(in.Request, in.Profile)
		}),
		"resource-uri": conformance.Function(func(s string) (string, error) {
			uri, err := contracts.ParseResourceURI(s)
			return uri.String(), err
		}),
	})
}

func FuzzRequestSpec(f *testing.F) {
	conformance.Fuzz(f, "request-spec", schema.Parse[contracts.RequestSpec])
}

func FuzzMatchAssessment(f *testing.F) {
	conformance.Fuzz(f, "match-assessment", schema.Parse[contracts.MatchAssessment])
}

func FuzzRightsAssessment(f *testing.F) {
	conformance.Fuzz(f, "rights-assessment", schema.Parse[contracts.RightsAssessment])
}
