package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Confirmation is the requester's approval of one confirmable candidate.
// Parsing one alone checks only its fields: see [CheckConfirmation].
type Confirmation struct {
	// ContractVersion is the version of the contract that the record follows.
	ContractVersion ContractVersion `json:"contractVersion"`

	ConfirmationID Token   `json:"confirmationId"`
	ResolutionID   Segment `json:"resolutionId"`

	// RequesterID names whoever asked for the model, and who alone may confirm it.
	RequesterID Token `json:"requesterId"`

	CandidateID Segment `json:"candidateId"`

	// ConfirmationToken must be the candidate's.
	ConfirmationToken contracts.SignedToken `json:"confirmationToken"`

	// ConfirmationBindingHash is the BindingHash of the candidate's
	// [ConfirmationBinding], and so stands for all that was approved.
	ConfirmationBindingHash contracts.Hash `json:"confirmationBindingHash"`

	// ViewSHA256s are the hashes of the front, left, top and isometric images, in
	// that order.
	ViewSHA256s [4]contracts.Hash `json:"viewSha256s"`

	// ConfirmedBy must be the candidate's RequesterID.
	ConfirmedBy Token `json:"confirmedBy"`

	// ConfirmedAt may not be before the candidate's source was captured, its rights
	// reviewed, its views rendered or its gates evaluated.
	ConfirmedAt contracts.Timestamp `json:"confirmedAt"`

	// SemanticRiskAccepted says that the requester takes a model that may not be
	// what was asked for. It must be true if the match's assurance is low, and false
	// if it is high.
	SemanticRiskAccepted bool `json:"semanticRiskAccepted"`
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
