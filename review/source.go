package review

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Provenance says where a candidate's source came from.
type Provenance struct {
	Kind contracts.ProvenanceKind `json:"kind"`
	// SourceID names the catalogue, provider or generator.
	SourceID contracts.ID `json:"sourceId"`
	// SourceAssetID is that source's own name for the model.
	SourceAssetID contracts.SourceAssetID `json:"sourceAssetId"`
	ContentHash   contracts.Hash          `json:"contentHash" description:"Of the source, before processing."`
	// CapturedAt is when the file was fetched or made.
	CapturedAt contracts.Timestamp `json:"capturedAt"`
}

// ProvenanceOf normalizes p and returns what tools show of it.
func ProvenanceOf(p contracts.Provenance) (Provenance, error) {
	p, err := schema.Normalize(p)
	return Provenance{p.Kind, contracts.ID(p.SourceID), p.SourceAssetID, p.ContentHash, contracts.Timestamp(p.CapturedAt)}, err
}

// Rights is a decision that a source may be used.
type Rights struct {
	DecisionID contracts.ID `json:"decisionId"`
	// PolicyID names the host's rules under which the decision was made.
	PolicyID      contracts.ID      `json:"policyId"`
	PolicyVersion contracts.Version `json:"policyVersion"`
	// SourceID and the next two fields repeat the [Provenance] of the file that was judged.
	SourceID          contracts.ID            `json:"sourceId"`
	SourceAssetID     contracts.SourceAssetID `json:"sourceAssetId"`
	SourceContentHash contracts.Hash          `json:"sourceContentHash"`
	Status            contracts.RightsStatus  `json:"status" enum:"allowed,attribution-required"`
	// LicenseID names the licence, such as "CC0-1.0".
	LicenseID           contracts.ID        `json:"licenseId"`
	ReviewedAt          contracts.Timestamp `json:"reviewedAt"`
	AttributionRequired bool                `json:"attributionRequired" description:"Whether its use must credit the creator."`
}

// Conditions implements [schema.Conditional].
func (Rights) Conditions() []schema.Condition {
	return []schema.Condition{
		schema.If(schema.Is("/status", contracts.RightsAttributionRequired)).
			Then(schema.Is("/attributionRequired", true)).
			Else(schema.Is("/attributionRequired", false)),
	}
}

// RightsOf normalizes r and returns what tools show of it.
// It refuses a source that is quarantined or blocked.
func RightsOf(r contracts.RightsAssessment) (Rights, error) {
	r, err := schema.Normalize(r)
	if err != nil {
		return Rights{}, err
	}
	return schema.Normalize(Rights{
		DecisionID:          contracts.ID(r.DecisionID),
		PolicyID:            contracts.ID(r.PolicyID),
		PolicyVersion:       r.PolicyVersion,
		SourceID:            contracts.ID(r.SourceID),
		SourceAssetID:       r.SourceAssetID,
		SourceContentHash:   r.SourceContentHash,
		Status:              r.Status,
		LicenseID:           contracts.ID(r.LicenseID),
		ReviewedAt:          contracts.Timestamp(r.ReviewedAt),
		AttributionRequired: r.Status == contracts.RightsAttributionRequired,
	})
}
