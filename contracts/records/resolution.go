package records

import (
	"reflect"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Resolution is the stored snapshot of one request on its way to an asset.
// Its state decides which of the optional fields it has.
type Resolution struct {
	ContractVersion contracts.ContractVersion `json:"contractVersion,omitzero"`
	ResolutionID    LaxSegment                `json:"resolutionId"`
	Request         contracts.RequestSpec     `json:"request"` // of its present revision
	Attempts        int                       `json:"attempts" minimum:"1" maximum:"100"`
	State           contracts.State           `json:"state"`

	// Candidates were all assessed for Request, so none is of an earlier revision.
	// BestCandidate is a whole copy of one of them. It must be confirmable while it
	// awaits confirmation, and whenever there is a Confirmation.
	Candidates    []Candidate `json:"candidates" maxItems:"50" uniqueBy:"candidateId"`
	BestCandidate *Candidate  `json:"bestCandidate,omitzero"`

	// Confirmation is required when promoting or completed, and a resolution that
	// has failed or was cancelled may keep it.
	Confirmation *Confirmation `json:"confirmation,omitzero"`

	// PromotionReceipt is present just when a proposed candidate has completed.
	PromotionReceipt *PromotionReceipt `json:"promotionReceipt,omitzero"`

	RefinementQuestions contracts.Phrases      `json:"refinementQuestions,omitzero" maxItems:"3" default:"[]"` // to ask the user before a retry
	FinalAssetRef       *contracts.AssetRef    `json:"finalAssetRef,omitzero"`                                 // present just when completed
	StateReasonCode     contracts.LaxID        `json:"stateReasonCode,omitzero"`                               // required when it ends without an asset
	CreatedAt           contracts.LaxTimestamp `json:"createdAt"`
	UpdatedAt           contracts.LaxTimestamp `json:"updatedAt"` // not before any other time in the record
}

// Conditions implements [schema.Conditional].
func (Resolution) Conditions() []schema.Condition {
	in := func(states ...contracts.State) schema.Condition { return schema.Is("/state", states...) }
	hasBest, confirmed, completed := schema.Has("/bestCandidate"), schema.Has("/confirmation"), in(contracts.StateCompleted)
	return []schema.Condition{
		schema.If(in(contracts.StateAwaitingConfirmation)).Then(hasBest),
		schema.If(in(contracts.StatePromoting, contracts.StateCompleted)).Then(confirmed),
		schema.If(in(contracts.StatePromoting, contracts.StateCompleted, contracts.StateFailed, contracts.StateCancelled)).
			Else(schema.Not(confirmed)),
		schema.If(confirmed).Then(hasBest),
		rule.OnlyWhen(completed, "/finalAssetRef"),
		rule.OnlyWhen(schema.All(completed, schema.Is("/bestCandidate/assetRef/disposition", DispositionProposed)), "/promotionReceipt"),
		schema.If(in(contracts.StateUnresolved, contracts.StateFailed, contracts.StateCancelled)).Then(schema.Has("/stateReasonCode")),
	}
}

// Rules implements [schema.Ruler].
func (r *Resolution) Rules(f *schema.Faults) {
	rule.NotBefore(f, "/updatedAt", r.UpdatedAt, r.CreatedAt, "createdAt")
	r.checkCandidates(f)
	if r.BestCandidate != nil {
		r.checkBest(f)
	}
	if c := r.Confirmation; c != nil {
		f.In("/confirmation", func() { c.checkApproves(f, r.BestCandidate) })
		rule.NotBefore(f, "/confirmation/confirmedAt", c.ConfirmedAt, r.CreatedAt, "createdAt")
		rule.NotBefore(f, "/updatedAt", r.UpdatedAt, c.ConfirmedAt, "confirmation.confirmedAt")
	}
	if r.FinalAssetRef != nil {
		offered := &r.BestCandidate.AssetRef
		rule.FinalAsset(f, r.FinalAssetRef, offered.Asset, offered.Kind, offered.ContentHash)
	}
	if receipt := r.PromotionReceipt; receipt != nil {
		f.In("/promotionReceipt", func() { receipt.check(f, r) })
		rule.NotBefore(f, "/updatedAt", r.UpdatedAt, receipt.PromotedAt, "promotionReceipt.promotedAt")
	}
}

const ofResolution = "the resolution's"

func (r *Resolution) checkCandidates(f *schema.Faults) {
	var last contracts.LaxTimestamp
	tokens := make(map[contracts.SignedToken]bool)
	for i := range r.Candidates {
		c := &r.Candidates[i]
		f.InItem("/candidates", i, func() {
			f.Equal(c.ResolutionID == r.ResolutionID, "/resolutionId", ofResolution)
			f.Equal(reflect.DeepEqual(&c.Match.Request, &r.Request), "/match/request", ofResolution)
			f.Check(!tokens[c.ConfirmationToken], "/confirmationToken", schema.CodeUniqueItems, "must differ from that of every earlier candidate")
		})
		tokens[c.ConfirmationToken], last = true, max(last, c.lastEvidenceAt())
	}
	rule.NotBefore(f, "/updatedAt", r.UpdatedAt, last, "any time in the candidates")
}

func (r *Resolution) checkBest(f *schema.Faults) {
	best, awaiting := r.BestCandidate, r.State == contracts.StateAwaitingConfirmation
	i := slices.IndexFunc(r.Candidates, func(c Candidate) bool { return c.CandidateID == best.CandidateID })
	f.Equal(i >= 0 && reflect.DeepEqual(best, &r.Candidates[i]), "/bestCandidate", "one of candidates, as a whole")
	if awaiting || r.Confirmation != nil {
		f.In("/bestCandidate", func() { best.checkConfirmable(f) })
	}
	f.Check(!awaiting || best.Match.Assurance != contracts.AssuranceLow || len(r.RefinementQuestions) > 0,
		"/refinementQuestions", schema.CodeMinItems, "must not be empty while a candidate of low assurance awaits confirmation")
}
