package records

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Confirmation is the requester's approval of one candidate.
// Parsing one alone checks only its fields: see [CheckConfirmation].
type Confirmation struct {
	ContractVersion   contracts.ContractVersion `json:"contractVersion,omitzero"`
	ConfirmationID    contracts.LaxID           `json:"confirmationId"`
	ResolutionID      contracts.Segment         `json:"resolutionId"`
	CandidateID       contracts.Segment         `json:"candidateId"`
	ConfirmationToken contracts.SignedToken     `json:"confirmationToken"`
	ViewSHA256s       [4]contracts.Hash         `json:"viewSha256s"`                 // the candidate's ViewHashes
	ConfirmedBy       contracts.Phrase          `json:"confirmedBy" maxLength:"256"` // the host checks that this is the owner
	ConfirmedAt       contracts.LaxTimestamp    `json:"confirmedAt"`

	// SemanticRiskAccepted says that the requester knows that the model may not
	// be what was asked for. It is true just when the assurance is low.
	SemanticRiskAccepted bool `json:"semanticRiskAccepted"`
}

// CheckConfirmation checks that c approves the candidate, and that the candidate
// is valid, confirmable and of that resolution. It returns c normalized.
// The paths of its faults start with /confirmation, /candidate or /resolutionId.
func CheckConfirmation(c Confirmation, candidate Candidate, resolutionID LaxSegment) (Confirmation, error) {
	checked, err := schema.Normalize(confirmationInContext{c, candidate, resolutionID})
	return checked.Confirmation, err
}

type confirmationInContext struct {
	Confirmation Confirmation `json:"confirmation"`
	Candidate    Candidate    `json:"candidate"`
	ResolutionID LaxSegment   `json:"resolutionId"`
}

func (x *confirmationInContext) Rules(f *schema.Faults) {
	f.Equal(x.Candidate.ResolutionID == x.ResolutionID, "/candidate/resolutionId", "the expected resolutionId")
	f.In("/candidate", func() { x.Candidate.checkConfirmable(f) })
	f.In("/confirmation", func() { x.Confirmation.checkApproves(f, &x.Candidate) })
}

func (c *Confirmation) checkApproves(f *schema.Faults, of *Candidate) {
	f.Equal(c.ResolutionID == contracts.Segment(of.ResolutionID), "/resolutionId", ofCandidate)
	f.Equal(c.CandidateID == contracts.Segment(of.CandidateID), "/candidateId", ofCandidate)
	f.Equal(c.ConfirmationToken == of.ConfirmationToken, "/confirmationToken", ofCandidate)
	f.Equal(c.ViewSHA256s == of.ViewHashes(), "/viewSha256s", ofViews)
	f.Equal(c.SemanticRiskAccepted == (of.Match.Assurance == contracts.AssuranceLow), "/semanticRiskAccepted", "whether the match has low assurance")
	rule.NotBefore(f, "/confirmedAt", c.ConfirmedAt, of.lastEvidenceAt(), "any time in the candidate")
}
