package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Confirmation is the requester's approval of one confirmable candidate.
// Parsing one alone checks only its fields: see [CheckConfirmation].
type Confirmation struct {
	ContractVersion         ContractVersion       `json:"contractVersion"`
	ConfirmationID          Token                 `json:"confirmationId"`
	ResolutionID            Segment               `json:"resolutionId"`
	RequesterID             Token                 `json:"requesterId"`
	CandidateID             Segment               `json:"candidateId"`
	ConfirmationToken       contracts.SignedToken `json:"confirmationToken"`
	ConfirmationBindingHash contracts.Hash        `json:"confirmationBindingHash"`
	ViewSHA256s             [4]contracts.Hash     `json:"viewSha256s"`
	ConfirmedBy             Token                 `json:"confirmedBy"`
	ConfirmedAt             contracts.Timestamp   `json:"confirmedAt"`
	SemanticRiskAccepted    bool                  `json:"semanticRiskAccepted"` // true just when assurance is low
}

// CheckConfirmation checks that c approves the candidate, and that the candidate
// is valid, confirmable and of that resolution. It returns c normalized.
// The paths of its faults start with /confirmation, /candidate or /resolutionId.
func CheckConfirmation(c Confirmation, candidate Candidate, resolutionID Segment) (Confirmation, error) {
	checked, err := schema.Normalize(confirmationInContext{c, candidate, resolutionID})
	return checked.Confirmation, err
}

type confirmationInContext struct {
	Confirmation Confirmation `json:"confirmation"`
	Candidate    Candidate    `json:"candidate"`
	ResolutionID Segment      `json:"resolutionId"`
}

func (confirmationInContext) Conditions() []schema.Condition {
	return []schema.Condition{schema.Is("/candidate/admissionStatus", AdmissionConfirmable)}
}

func (x *confirmationInContext) Rules(f *schema.Faults) {
	f.Equal(x.Candidate.ResolutionID == x.ResolutionID, "/candidate/resolutionId", "the expected resolutionId")
	f.In("/confirmation", func() { x.Confirmation.checkApproves(f, &x.Candidate) })
}

// copies ties c to a confirmable candidate.
func (c *Confirmation) copies(cp copier, of *Candidate) {
	const candidate = "the candidate's"
	claim(cp, "/resolutionId", &c.ResolutionID, of.ResolutionID, candidate)
	claim(cp, "/requesterId", &c.RequesterID, of.RequesterID, candidate)
	claim(cp, "/candidateId", &c.CandidateID, of.CandidateID, candidate)
	mirror(cp, "/confirmationToken", &c.ConfirmationToken, of.ConfirmationToken, candidate)
	mirror(cp, "/confirmationBindingHash", &c.ConfirmationBindingHash, of.ConfirmationBinding.BindingHash, candidate+" bindingHash")
	mirror(cp, "/viewSha256s", &c.ViewSHA256s, of.ViewHashes(), "the hashes of the candidate's views, in order")
}

func (c *Confirmation) checkApproves(f *schema.Faults, of *Candidate) {
	c.copies(copier{f}, of)
	f.Equal(c.ConfirmedBy == of.RequesterID, "/confirmedBy", "the candidate's requesterId")
	f.Equal(c.SemanticRiskAccepted == (of.Match.Assurance == contracts.AssuranceLow), "/semanticRiskAccepted", "whether the match has low assurance")

	latest := max(contracts.Timestamp(max(of.Provenance.CapturedAt, of.Rights.ReviewedAt)), of.RenderEvidence.RenderedAt)
	for i := range of.HardGates {
		latest = max(latest, of.HardGates[i].EvaluatedAt)
	}
	rule.NotBefore(f, "/confirmedAt", c.ConfirmedAt, latest, "the candidate's capture, rights review, rendering or any of its gates")
}
