package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// isAsSeen reports whether r is unchanged. The passing of time gives a candidate
// a new token, which is no change.
func (e *Engine) isAsSeen(r *resolution, seen model.Seen) bool {
	present := e.output(r, r.current()).Resolution.Seen()
	if !errors.Is(e.verify(r, seen.ConfirmationToken), review.ErrTokenInvalid) {
		present.ConfirmationToken = seen.ConfirmationToken
	}
	return present == seen
}

// decide is [Engine.update] for a tool call.
func (b backend) decide(ctx context.Context, call model.Call, id contracts.Segment, change func(*resolution) error) (model.ResolutionOutput, error) {
	r, err := b.update(ctx, id, call.Operation, change)
	if err != nil {
		return model.ResolutionOutput{}, err
	}
	return b.output(r, r.current()), nil
}

func (b backend) Confirm(ctx context.Context, call model.Call, in model.ConfirmInput, seen model.Seen) (model.ResolutionOutput, error) {
	return b.decide(ctx, call, in.ResolutionID, func(r *resolution) error {
		rev := r.current()
		if !b.isAsSeen(r, seen) || rev.State != awaitingConfirmation {
			return model.ErrChanged
		}
		if b.verify(r, in.ConfirmationToken) != nil {
			return invalid("/confirmationToken", schema.CodeMismatch, "must be the token that "+model.ToolGet+" gives now")
		}
		c := rev.Shown
		if ok, err := allows(ctx, call, c); !ok {
			return cmp.Or[error](err, &mcp.Error{Code: mcp.CodeDisabled, Message: "Models of this candidate's kind have been switched off."})
		}
		b.note(r, Act{Kind: Confirmed, By: call.Requester, CandidateID: c.ID, InPerson: call.Approved})
		rev.Confirmation = call.Operation
		if c.Ref == nil {
			return rev.move(promoting, "")
		}
		published, err := b.published(ctx, *c.Ref)
		if errors.Is(err, model.ErrNotFound) || err == nil && published.Model.ContentHash != c.Model.ContentHash {
			return conflict("The candidate has been withdrawn from the catalogue. Retry the resolution, or cancel it.")
		}
		if err != nil {
			return err
		}
		rev.Final = c.Ref
		return rev.move(completed, "")
	})
}

func (b backend) Retry(ctx context.Context, call model.Call, in model.RetryInput, seen model.Seen) (model.ResolutionOutput, error) {
	return b.decide(ctx, call, in.ResolutionID, func(r *resolution) error {
		last := r.current()
		if !b.isAsSeen(r, seen) {
			return model.ErrChanged
		}
		if last.Confirmation != "" {
			// Publishing may have got through, so another candidate could make two.
			return conflict("A resolution that has been confirmed cannot be retried. Search the catalogue, or start afresh.")
		}
		for i, id := range in.ExcludedCandidateIDs {
			if r.shown(id) == nil {
				return invalid(fmt.Sprintf("/excludedCandidateIds/%d", i), schema.CodeMismatch, "must be a candidate that this resolution has offered")
			}
		}
		next := &revision{Request: last.Request, Answers: in.RefinementAnswers, Excluded: in.ExcludedCandidateIDs, State: searchingCatalog}
		next.Request.Revision++
		r.begin(call.Caller, next)
		b.note(r, Act{Kind: Retried, By: call.Requester})
		return b.withQuery(ctx, r, func(q Query) error {
			if err := b.reconsider(ctx, r, q, last.Shown); err != nil {
				return err
			}
			return b.carryOn(ctx, r, q)
		})
	})
}

// reconsider lets the import that the last revision offered compete again, since
// an attached file cannot be fetched twice.
func (e *Engine) reconsider(ctx context.Context, r *resolution, q Query, shown *candidate) error {
	if shown == nil || shown.Ref != nil {
		return nil
	}
	again, s := *shown, &r.current().Search
	miss, err := e.assessImport(ctx, r, q, &again)
	if miss == "" && err == nil {
		s.Kept = append(s.Kept, &again)
	}
	s.missed(miss)
	if isVerdict(err) {
		e.reportStage(ctx, r, err)
		return nil
	}
	return err
}

func (b backend) Cancel(ctx context.Context, call model.Call, in model.CancelInput, seen model.Seen) (model.Resolution, error) {
	out, err := b.decide(ctx, call, in.ResolutionID, func(r *resolution) error {
		rev := r.current()
		// A cancel wins over running work, so that work's progress is no change.
		wasWorking := seen.Revision == rev.Request.Revision && seen.CandidateID == "" && !isFinal(seen.State) && seen.State != awaitingConfirmation
		if !wasWorking && !b.isAsSeen(r, seen) {
			return model.ErrChanged
		}
		if isFinal(rev.State) || rev.State == promoting {
			return conflict("A resolution that is " + string(rev.State) + " cannot be cancelled.")
		}
		b.note(r, Act{Kind: Cancelled, By: call.Requester})
		return rev.move(cancelled, cmp.Or(in.ReasonCode, reasonCancelled))
	})
	return out.Resolution, err
}
