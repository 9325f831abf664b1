package model

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review"
)

// ResolutionOutput is the output of [ToolResolve], [ToolGet], [ToolConfirm] and
// [ToolRetry].
type ResolutionOutput struct {
	Resolution Resolution       `json:"resolution" description:"Where the request stands: its resolutionId, state, best candidate and questions."`
	Review     *review.Envelope `json:"review,omitzero" description:"Describes the four images of this result, which show the best candidate."`
}

// Conditions implements [schema.Conditional].
func (ResolutionOutput) Conditions() []schema.Condition {
	hasReview := schema.Has("/review")
	return []schema.Condition{
		schema.If(schema.Is("/resolution/state", contracts.StateAwaitingConfirmation)).Then(hasReview),
		schema.If(hasReview).Then(schema.Has("/resolution/bestCandidate"), schema.Is("/review/subject/kind", "resolution-candidate")),
	}
}

// Rules implements [schema.Ruler].
func (o *ResolutionOutput) Rules(f *schema.Faults) {
	if o.Review == nil {
		return
	}
	const other = "that of the best candidate"
	subject, best := o.Review.Subject.Candidate, o.Resolution.BestCandidate
	f.Equal(subject.ResolutionID == best.ResolutionID, "/review/subject/resolutionId", other)
	f.Equal(subject.CandidateID == best.CandidateID, "/review/subject/candidateId", other)
	f.Equal(subject.ModelIdentifier == best.ModelIdentifier, "/review/subject/modelIdentifier", other)
	f.Equal(subject.ConfirmationToken == best.ConfirmationToken, "/review/subject/confirmationToken", other)
	f.In("/review", func() { o.Review.CheckCopyOf(&best.Evidence, f) })
}

// A Resolution is the progress of one request towards a catalogue asset.
type Resolution struct {
	ContractVersion contracts.ContractVersion `json:"contractVersion"`
	ResolutionID    contracts.Segment         `json:"resolutionId" description:"Pass it to the get, confirm, retry and cancel tools."`
	RequestRevision contracts.Revision        `json:"requestRevision" description:"At 3 it cannot be retried again."`
	State           contracts.State           `json:"state" description:"awaiting-confirmation needs the user's decision. completed, unresolved, failed and cancelled are final. In any other state, get it again shortly."`
	// Attempts counts, from 1, how often the backend has looked for a candidate.
	Attempts            int                  `json:"attempts" minimum:"1" maximum:"100"`
	BestCandidate       *Candidate           `json:"bestCandidate,omitzero"`
	RefinementQuestions []Question           `json:"refinementQuestions" maxItems:"3" uniqueBy:"questionId" description:"Ask the user these before a retry."`
	FinalAssetRef       *review.Asset        `json:"finalAssetRef,omitzero" description:"The catalogue asset to use, once completed."`
	StateReasonCode     contracts.ReasonCode `json:"stateReasonCode,omitzero" description:"Why it is in this state."`
}

// Conditions implements [schema.Conditional].
func (Resolution) Conditions() []schema.Condition {
	in := func(states ...contracts.State) schema.Condition { return schema.Is("/state", states...) }
	hasFinalAsset := schema.Has("/finalAssetRef")
	return []schema.Condition{
		schema.If(in(contracts.StateAwaitingConfirmation, contracts.StatePromoting, contracts.StateCompleted)).
			Then(schema.Has("/bestCandidate")),
		schema.If(in(contracts.StateCompleted)).Then(hasFinalAsset).Else(schema.Not(hasFinalAsset)),
		schema.If(in(contracts.StateUnresolved, contracts.StateFailed, contracts.StateCancelled)).
			Then(schema.Has("/stateReasonCode")),
		schema.If(in(contracts.StateAwaitingConfirmation), schema.Is("/bestCandidate/assessment/assurance", contracts.AssuranceLow)).
			Then(schema.NonEmpty("/refinementQuestions")),
	}
}

// Rules implements [schema.Ruler].
func (r *Resolution) Rules(f *schema.Faults) {
	best := r.BestCandidate
	if best == nil {
		return
	}
	f.Equal(best.ResolutionID == r.ResolutionID, "/bestCandidate/resolutionId", "that of the resolution")
	f.Equal(best.Assessment.RequestRevision == r.RequestRevision, "/bestCandidate/assessment/requestRevision", "that of the resolution")
	if final := r.FinalAssetRef; final != nil {
		const other = "that of the best candidate"
		kind, content := best.AssetRef.content()
		f.Equal(final.Kind == kind, "/finalAssetRef/kind", other)
		f.Equal(final.ContentHash == content, "/finalAssetRef/contentHash", other)
		if existing := best.AssetRef.Existing; existing != nil {
			f.Equal(final.AssetID == existing.Asset.AssetID, "/finalAssetRef/assetId", other)
			f.Equal(final.Version == existing.Asset.Version, "/finalAssetRef/version", other)
		}
	}
}

// checkRequest records a fault if the candidate misses the request's hard
// constraints, or another ranker than the request's assessed it.
func (r *Resolution) checkRequest(request contracts.RequestSpec, f *schema.Faults) {
	if best := r.BestCandidate; best != nil {
		f.In("/resolution/bestCandidate", func() {
			f.Equal(request.RankerID == "" || best.Assessment.Ranker.ID == contracts.ID(request.RankerID), "/assessment/ranker/id", "the rankerId of the request")
			checkConstraints(request, best.TechnicalProfile, f)
		})
	}
}

// checkConstraints records a fault unless hardConstraintPass, which is always
// true in an output, is true of the profile.
func checkConstraints(request contracts.RequestSpec, profile contracts.TechnicalProfile, f *schema.Faults) {
	if verdict, err := contracts.Evaluate(request, profile); !verdict.Pass {
		rule := "must meet the hard constraints of the request: " + strings.Join(verdict.ReasonCodes, ", ")
		if err != nil {
			rule = "must be valid, and be held against a valid request"
		}
		f.Add("/technicalProfile", schema.CodeMismatch, rule)
	}
}

func (r *Resolution) checkID(id contracts.Segment, f *schema.Faults) {
	f.Equal(r.ResolutionID == id, "/resolution/resolutionId", "the one asked for")
}

// forbidStates records a fault if r is in a state that the decision cannot lead to.
func (r *Resolution) forbidStates(decision string, f *schema.Faults, states ...contracts.State) {
	if slices.Contains(states, r.State) {
		f.Add("/resolution/state", schema.CodeForbidden, "must not be "+string(r.State)+" after a "+decision)
	}
}

// A Question asks the user for what would improve the next revision.
type Question struct {
	QuestionID contracts.ID    `json:"questionId"`
	Prompt     contracts.Prose `json:"prompt" maxLength:"500"`
}
