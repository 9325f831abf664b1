package model

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review"
)

// A Candidate is a model that a resolution offers for confirmation.
type Candidate struct {
	ResolutionID contracts.Segment `json:"resolutionId"`
	CandidateID  contracts.Segment `json:"candidateId"`
	// ModelIdentifier is the host's own name for the model. A person may be shown it.
	ModelIdentifier contracts.ID   `json:"modelIdentifier"`
	AssetRef        CandidateAsset `json:"assetRef" description:"Already in the catalogue, or proposed for it."`
	review.Evidence
	ConfirmationToken contracts.SignedToken `json:"confirmationToken" description:"Pass it unchanged to confirm_model_candidate."`
}

// Rules implements [schema.Ruler].
func (c *Candidate) Rules(f *schema.Faults) {
	kind, content := c.AssetRef.content()
	c.CheckAsset(kind, content, f)
}

// Subject returns the subject of a review of c.
func (c *Candidate) Subject() review.Subject {
	return review.Subject{Candidate: &review.CandidateSubject{
		ResolutionID: c.ResolutionID, CandidateID: c.CandidateID, ModelIdentifier: c.ModelIdentifier, ConfirmationToken: c.ConfirmationToken,
	}}
}

// A CandidateAsset is the asset behind a candidate. Exactly one field is set.
type CandidateAsset struct {
	schema.Union `discriminator:"disposition"`
	Existing     *ExistingAsset
	Proposed     *ProposedAsset
}

// MarshalJSON writes the alternative that is set.
func (a CandidateAsset) MarshalJSON() ([]byte, error) { return schema.Marshal(a) }

// UnmarshalJSON reads the alternative that the disposition names, unchecked.
func (a *CandidateAsset) UnmarshalJSON(data []byte) error { return schema.UnmarshalUnion(data, a) }

func (a CandidateAsset) content() (contracts.AssetKind, contracts.Hash) {
	if a.Existing != nil {
		return a.Existing.Asset.Kind, a.Existing.Asset.ContentHash
	}
	return a.Proposed.Kind, a.Proposed.ContentHash
}

// An ExistingAsset is already in the catalogue.
type ExistingAsset struct {
	// Disposition has one legal value, which normalizing fills in.
	Disposition string       `json:"disposition" const:"existing"`
	Asset       review.Asset `json:"asset"`
}

// A ProposedAsset is staged, and enters the catalogue if it is confirmed.
type ProposedAsset struct {
	// Disposition has one legal value, which normalizing fills in.
	Disposition string `json:"disposition" const:"proposed"`
	// ProposalID is the host's name for the model until it has a catalogue version.
	ProposalID  contracts.ID        `json:"proposalId"`
	Kind        contracts.AssetKind `json:"kind"`
	ContentHash contracts.Hash      `json:"contentHash"`
}
