package model

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// RetryInput is the input of [ToolRetry]. An empty ExcludedCandidateIDs and an
// absent one have different fingerprints.
type RetryInput struct {
	ResolutionID         contracts.Segment   `json:"resolutionId" description:"Of a resolution that is awaiting-confirmation, unresolved or failed."`
	RefinementAnswers    Answers             `json:"refinementAnswers" description:"The user's answers to its refinementQuestions, one for each question at most. If it has none, exactly one answer under any id, saying what to change."`
	ExcludedCandidateIDs []contracts.Segment `json:"excludedCandidateIds,omitzero" maxItems:"20" uniqueItems:"true" description:"Candidates that the user has rejected."`
	IdempotencyKey       IdempotencyKey      `json:"idempotencyKey"`
}

// Answers are one to three answers, each to another question.
type Answers []Answer

// Constraint implements [schema.Constrained].
func (Answers) Constraint() schema.Constraint {
	return schema.List{MinItems: 1, MaxItems: 3, UniqueBy: "questionId"}
}

// An Answer replies to a [Question].
type Answer struct {
	QuestionID contracts.ID    `json:"questionId" description:"The id of the question."`
	Answer     contracts.Prose `json:"answer" maxLength:"500" description:"One line, with no links."`
}

// CheckRetry decides whether in may start the record's next revision. The wrong
// state or the last revision is a CONFLICT; an answer to a question that this
// revision did not ask is INVALID_ARGUMENTS.
func (r Record) CheckRetry(in RetryInput) error {
	resolution := &r.Output.Resolution
	switch resolution.State {
	case contracts.StateAwaitingConfirmation, contracts.StateUnresolved, contracts.StateFailed:
	default:
		return conflict("Only a resolution that is awaiting-confirmation, unresolved or failed can be retried.")
	}
	if resolution.RequestRevision >= contracts.MaxRevision {
		return &mcp.Error{
			Code:    mcp.CodeConflict,
			Message: "The request has reached its last revision.",
			Hint:    "Confirm or cancel it, or start afresh with " + ToolResolve + ".",
		}
	}
	var f schema.Faults
	if len(resolution.RefinementQuestions) == 0 {
		f.Check(len(in.RefinementAnswers) == 1, "/refinementAnswers", schema.CodeMaxItems, "must have exactly 1 item, because this revision asked no questions")
		return mcp.InvalidArguments(f.Err())
	}
	for i, answer := range in.RefinementAnswers {
		asked := slices.ContainsFunc(resolution.RefinementQuestions, func(q Question) bool { return q.QuestionID == answer.QuestionID })
		f.InItem("/refinementAnswers", i, func() { f.Equal(asked, "/questionId", "the id of one of this revision's refinementQuestions") })
	}
	return mcp.InvalidArguments(f.Err())
}

// Bind checks that a normalized output answers in, given the record as it was
// before: it is the next revision, under the same ranker and hard constraints.
// It may have a new id.
func (in RetryInput) Bind(before Record, out ResolutionOutput) error {
	var f schema.Faults
	f.Equal(out.Resolution.RequestRevision == before.Output.Resolution.RequestRevision+1, "/resolution/requestRevision", "the next revision")
	out.Resolution.checkRequest(before.Request, &f)
	return f.Err()
}
