package model

import (
	"crypto/subtle"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// ConfirmInput is the input of [ToolConfirm].
type ConfirmInput struct {
	ResolutionID         contracts.Segment     `json:"resolutionId" description:"Of a resolution that is awaiting-confirmation."`
	CandidateID          contracts.Segment     `json:"candidateId" description:"resolution.bestCandidate.candidateId."`
	ConfirmationToken    contracts.SignedToken `json:"confirmationToken" description:"resolution.bestCandidate.confirmationToken, unchanged."`
	ViewSHA256s          [4]contracts.Hash     `json:"viewSha256s" description:"original.sha256 (not preview.sha256) of each of review.reviewViews, in order."`
	SemanticRiskAccepted bool                  `json:"semanticRiskAccepted" description:"false when the assurance is high. When it is low: true, once the user has accepted that the model may not be what they asked for."`
	IdempotencyKey       IdempotencyKey        `json:"idempotencyKey"`
}

// CheckConfirm decides whether in confirms the record's best candidate.
// In any state but awaiting-confirmation it is a CONFLICT; a wrong candidate,
// token, hash or statement of risk is INVALID_ARGUMENTS.
func (r Record) CheckConfirm(in ConfirmInput) error {
	best, shown := r.Output.Resolution.BestCandidate, r.Output.Review
	if r.Output.Resolution.State != contracts.StateAwaitingConfirmation || best == nil || shown == nil {
		return conflict("Only a resolution that is awaiting-confirmation can be confirmed.")
	}
	var f schema.Faults
	f.Equal(in.CandidateID == best.CandidateID, "/candidateId", "the id of the resolution's present best candidate")
	isPresent := subtle.ConstantTimeCompare([]byte(in.ConfirmationToken), []byte(best.ConfirmationToken)) == 1
	f.Equal(isPresent || r.AcceptsToken != nil && r.AcceptsToken(in.ConfirmationToken),
		"/confirmationToken", "the best candidate's present token, which can change over time; call "+ToolGet+" for it")
	f.Equal(in.ViewSHA256s == shown.OriginalHashes(), "/viewSha256s", "the original.sha256 of the review's four views, in order")
	if best.Assessment.Assurance == contracts.AssuranceHigh {
		f.Check(!in.SemanticRiskAccepted, "/semanticRiskAccepted", schema.CodeConst, "must be false, because the assurance is high")
	} else {
		f.Check(in.SemanticRiskAccepted && best.Assessment.Assurance == contracts.AssuranceLow, "/semanticRiskAccepted", schema.CodeConst,
			"must be true, because the assurance is low; first ask the user to accept that the model may not match")
	}
	return mcp.InvalidArguments(f.Err())
}

// Bind checks that a normalized output answers in, given the record as it was
// before: it is the same revision of that resolution, with no other candidate,
// and is neither still awaiting confirmation nor cancelled.
func (in ConfirmInput) Bind(before Record, out ResolutionOutput) error {
	var f schema.Faults
	was, is := before.Output.Resolution.Seen(), out.Resolution.Seen()
	out.Resolution.checkID(in.ResolutionID, &f)
	out.Resolution.checkRequest(before.Request, &f)
	in.checkOutcome(&out.Resolution, &f)
	f.Equal(is.Revision == was.Revision, "/resolution/requestRevision", "the revision that was confirmed")
	f.Equal(is.CandidateID != in.CandidateID || is.ContentHash == was.ContentHash, "/resolution/bestCandidate", wasConfirmed)
	return f.Err()
}

const wasConfirmed = "the candidate that was confirmed"

// checkOutcome is the part of Bind that needs no record, and so holds for a replay too.
func (in ConfirmInput) checkOutcome(r *Resolution, f *schema.Faults) {
	r.forbidStates("confirm", f, contracts.StateAwaitingConfirmation, contracts.StateCancelled)
	f.Equal(r.BestCandidate == nil || r.BestCandidate.CandidateID == in.CandidateID, "/resolution/bestCandidate", wasConfirmed)
}
