package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Resolution is the stored snapshot of one request on its way to an asset.
// Its state decides which of the optional fields it has. Normalizing fills in
// CompatibilityState.
type Resolution struct {
	// ContractVersion is the version of the contract that the record follows.
	ContractVersion ContractVersion `json:"contractVersion"`

	ResolutionID Segment `json:"resolutionId"`

	// RequesterID names whoever asked for the model, and who alone may confirm it.
	RequesterID Token `json:"requesterId"`

	Request Request `json:"request"`

	// Attempts is how many attempts have been made at the request, from 1.
	Attempts int `json:"attempts" minimum:"1" maximum:"12"`

	State State `json:"state"`

	// CompatibilityState is the nearest state of version 1, for clients that know
	// only those.
	CompatibilityState contracts.State `json:"compatibilityState,omitzero"`

	// Candidates are the models found so far, in any order.
	Candidates []Candidate `json:"candidates" maxItems:"20" uniqueBy:"candidateId"`

	// BestCandidate is a whole copy of the one of Candidates that is put forward. It
	// need not have the highest score.
	BestCandidate *Candidate `json:"bestCandidate,omitzero"`

	// Confirmation is the requester's approval of BestCandidate. It is there when
	// the state is promoting or completed.
	Confirmation *Confirmation `json:"confirmation,omitzero"`

	// PromotionReceipt is there when the resolution is completed with a proposed
	// candidate. An existing asset needs no publishing.
	PromotionReceipt *PromotionReceipt `json:"promotionReceipt,omitzero"`

	// RefinementQuestions ask for what would improve the match. A match of low
	// assurance that awaits confirmation needs at least one.
	RefinementQuestions []RefinementQuestion `json:"refinementQuestions" maxItems:"3" uniqueBy:"questionId"`

	// FinalAssetRef names the catalogue's asset, once the resolution is completed.
	FinalAssetRef *contracts.AssetRef `json:"finalAssetRef,omitzero"`

	// StateReasonCode says why the resolution is unresolved, failed or cancelled.
	// Other states have none.
	StateReasonCode contracts.ReasonCode `json:"stateReasonCode,omitzero"`

	CreatedAt contracts.Timestamp `json:"createdAt"`
	UpdatedAt contracts.Timestamp `json:"updatedAt"`
}

// A RefinementQuestion asks the requester for what would improve the match.
type RefinementQuestion struct {
	QuestionID Token `json:"questionId"`

	// Prompt is the question, in words for the requester.
	Prompt Text `json:"prompt" maxLength:"500"`

	// ReasonCodes say why it is asked.
	ReasonCodes ReasonCodes `json:"reasonCodes"`
}

// Conditions implements [schema.Conditional].
func (Resolution) Conditions() []schema.Condition {
	in := func(states ...State) schema.Condition { return schema.Is("/state", states...) }
	return []schema.Condition{
		schema.If(in(StateAwaitingConfirmation, StatePromoting, StateCompleted)).
			Then(schema.Is("/bestCandidate/admissionStatus", AdmissionConfirmable)),
		schema.If(in(StateAwaitingConfirmation), schema.Is("/bestCandidate/match/assurance", contracts.AssuranceLow)).
			Then(schema.NonEmpty("/refinementQuestions")),
		rule.OnlyWhen(in(StatePromoting, StateCompleted), "/confirmation"),
		rule.OnlyWhen(in(StateCompleted), "/finalAssetRef"),
		rule.OnlyWhen(schema.All(in(StateCompleted), schema.Is("/bestCandidate/assetRef/disposition", DispositionProposed)), "/promotionReceipt"),
		rule.OnlyWhen(in(StateUnresolved, StateFailed, StateCancelled), "/stateReasonCode"),
	}
}

// Rules implements [schema.Ruler].
func (r *Resolution) Rules(f *schema.Faults) {
	f.Equal(r.CompatibilityState == "" || r.CompatibilityState == r.State.V1(), "/compatibilityState", "the version 1 form of state")
	r.CompatibilityState = r.State.V1()

	rule.NotBefore(f, "/updatedAt", r.UpdatedAt, r.CreatedAt, "createdAt")
	r.candidateCopies(copier{f})
	if r.BestCandidate != nil {
		r.bestCopy(copier{f})
	}
	if r.Confirmation != nil {
		f.In("/confirmation", func() { r.Confirmation.checkApproves(f, r.BestCandidate) })
		rule.NotBefore(f, "/updatedAt", r.UpdatedAt, r.Confirmation.ConfirmedAt, "confirmation.confirmedAt")
	}
	if r.FinalAssetRef != nil {
		offered := &r.BestCandidate.AssetRef
		rule.FinalAsset(f, r.FinalAssetRef, offered.Asset, offered.Kind, offered.ContentHash)
	}
	if receipt := r.PromotionReceipt; receipt != nil {
		f.In("/promotionReceipt", func() { receipt.copies(copier{f}, r) })
		rule.NotBefore(f, "/promotionReceipt/creditsWrittenAt", receipt.CreditsWrittenAt, r.Confirmation.ConfirmedAt, "confirmation.confirmedAt")
		rule.NotBefore(f, "/updatedAt", r.UpdatedAt, receipt.PromotedAt, "promotionReceipt.promotedAt")
	}
}

// Candidate returns the one of r.Candidates with that id, or nil.
func (r *Resolution) Candidate(id Segment) *Candidate {
	for i := range r.Candidates {
		if r.Candidates[i].CandidateID == id {
			return &r.Candidates[i]
		}
	}
	return nil
}

func (r *Resolution) candidateCopies(c copier) {
	const resolution = "the resolution's"
	for i := range r.Candidates {
		candidate := &r.Candidates[i]
		c.inItem("/candidates", i, func() {
			claim(c, "/resolutionId", &candidate.ResolutionID, r.ResolutionID, resolution)
			claim(c, "/requesterId", &candidate.RequesterID, r.RequesterID, resolution)
			mirrorRecord(c, "/request", &candidate.Request, &r.Request, resolution)
		})
	}
}

func (r *Resolution) bestCopy(c copier) {
	if original := r.Candidate(r.BestCandidate.CandidateID); original != nil {
		mirrorRecord(c, "/bestCandidate", r.BestCandidate, original, "the one of candidates that has its candidateId")
	} else if c != filling {
		c.faults.Equal(false, "/bestCandidate/candidateId", "that of one of candidates")
	}
}
