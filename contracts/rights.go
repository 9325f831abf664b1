package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// A RightsAssessment is a reviewer's decision on whether a source may be used.
type RightsAssessment struct {
	DecisionID LaxID `json:"decisionId"`
	// DecisionToken is the host's signature of this decision. Tools never show it.
	DecisionToken SignedToken `json:"decisionToken"`
	// PolicyID names the host's rules under which the decision was made.
	PolicyID      LaxID   `json:"policyId"`
	PolicyVersion Version `json:"policyVersion"`
	// SourceID and the next two fields repeat the [Provenance] of the file that was judged.
	SourceID          LaxID         `json:"sourceId"`
	SourceAssetID     SourceAssetID `json:"sourceAssetId"`
	SourceContentHash Hash          `json:"sourceContentHash"`
	Status            RightsStatus  `json:"status"`
	// LicenseID names the licence, such as "CC0-1.0".
	LicenseID LaxID `json:"licenseId"`
	// EvidencePageURI is the page on which the licence was found.
	EvidencePageURI PublicURL `json:"evidencePageUri"`
	// Attribution is required, with its page, if the status demands credit.
	Attribution *Attribution `json:"attribution,omitzero"`
	ReviewedAt  LaxTimestamp `json:"reviewedAt"`
}

// Conditions implements [schema.Conditional].
func (RightsAssessment) Conditions() []schema.Condition {
	return []schema.Condition{
		schema.If(schema.Is("/status", RightsAttributionRequired)).Then(schema.Has("/attribution/sourcePageUri")),
	}
}

// An Attribution is the credit to show with a model.
type Attribution struct {
	Title   Text `json:"title" maxLength:"256"`
	Creator Text `json:"creator" maxLength:"256"`
	// Notice is the line of credit to display.
	Notice        Text      `json:"notice" maxLength:"512"`
	SourcePageURI PublicURL `json:"sourcePageUri,omitzero"`
}

// A RightsStatus is the outcome of a rights review.
type RightsStatus string

// The outcomes of a rights review.
const (
	RightsAllowed             RightsStatus = "allowed"
	RightsAttributionRequired RightsStatus = "attribution-required"
	RightsQuarantined         RightsStatus = "quarantined"
	RightsBlocked             RightsStatus = "blocked"
)

// Constraint implements [schema.Constrained].
func (RightsStatus) Constraint() schema.Constraint {
	return schema.Enum(RightsAllowed, RightsAttributionRequired, RightsQuarantined, RightsBlocked)
}
