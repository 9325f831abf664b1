package review

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Subject is the model under review. Exactly one field is set.
type Subject struct {
	schema.Union `discriminator:"kind"`
	Catalog      *CatalogSubject
	Candidate    *CandidateSubject
}

// MarshalJSON writes the alternative that is set.
func (s Subject) MarshalJSON() ([]byte, error) { return schema.Marshal(s) }

// UnmarshalJSON reads the alternative that the kind names, unchecked.
func (s *Subject) UnmarshalJSON(data []byte) error { return schema.UnmarshalUnion(data, s) }

// OriginalURI returns where the full-size image of that view is read.
func (s Subject) OriginalURI(view contracts.ViewKind) contracts.ResourceURI {
	uri := contracts.ResourceURI{View: view}
	if c := s.Catalog; c != nil {
		uri.Template, uri.AssetID, uri.Version = contracts.CatalogOriginalTemplate, c.AssetID, contracts.ImmutableVersion(c.Version)
	} else if c := s.Candidate; c != nil {
		uri.Template, uri.ResolutionID, uri.CandidateID = contracts.CandidateOriginalTemplate, c.ResolutionID, c.CandidateID
	}
	return uri
}

// A CatalogSubject is a match of a search.
type CatalogSubject struct {
	// Kind has one legal value, which normalizing fills in.
	Kind    string            `json:"kind" const:"catalog"`
	AssetID contracts.AssetID `json:"assetId"`
	Version contracts.Version `json:"version"`
	// ModelIdentifier is the host's own name for the model. A person may be shown it.
	ModelIdentifier contracts.ID `json:"modelIdentifier"`
}

// A CandidateSubject is the best candidate of a resolution.
type CandidateSubject struct {
	// Kind has one legal value, which normalizing fills in.
	Kind         string            `json:"kind" const:"resolution-candidate"`
	ResolutionID contracts.Segment `json:"resolutionId"`
	CandidateID  contracts.Segment `json:"candidateId"`
	// ModelIdentifier is the host's own name for the model. A person may be shown it.
	ModelIdentifier   contracts.ID          `json:"modelIdentifier"`
	ConfirmationToken contracts.SignedToken `json:"confirmationToken"`
}
