package workflow

import (
	"cmp"
	"context"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// A Case is an import that waits for a reviewer, because its rights or one of
// its gates is undecided.
type Case struct {
	Import
	Requester string
	Request   contracts.RequestSpec
	Since     time.Time
}

// An Approval is a reviewer's decision that an import may be offered. A field
// that is set replaces the import's own, and afterwards nothing may be undecided.
type Approval struct {
	Rights              *Rights
	Credit              *Credit
	HumanReview         *Pass
	AccessibilityReview *Pass
}

// Waiting returns up to limit cases, the oldest first. They have no contents
// and no source data: [Engine.Inspect] adds those.
//
// It and the reviewer's other methods serve the host's own review page or
// command; there is no tool for them. They need the capability
// [contracts.CapabilityReview], and refuse with an [*mcp.Error].
func (e *Engine) Waiting(ctx context.Context, reviewer mcp.Caller, limit int) ([]Case, error) {
	if err := mayReview(ctx, reviewer); err != nil {
		return nil, err
	}
	records, err := e.cfg.Store.List(ctx, awaitingReview, limit)
	if err != nil {
		return nil, err
	}
	var cases []Case
	for _, record := range records {
		r, err := decode(record)
		if err != nil {
			e.cfg.Report(ctx, err) // one that cannot be read must not hide the rest
			continue
		}
		cases = append(cases, r.caseOf(r.importOf(r.current().Search.Import)))
	}
	return cases, nil
}

// Inspect returns the case of a resolution, with its source, pictures and files.
func (e *Engine) Inspect(ctx context.Context, reviewer mcp.Caller, id contracts.Segment) (Case, error) {
	if err := mayReview(ctx, reviewer); err != nil {
		return Case{}, err
	}
	r, err := e.load(ctx, id)
	if err != nil {
		return Case{}, err
	}
	if r.current().State != awaitingReview {
		return Case{}, errNotWaiting
	}
	in, err := e.open(ctx, r, r.current().Search.Import)
	if err != nil {
		return Case{}, err
	}
	return r.caseOf(in), nil
}

func (r *resolution) caseOf(in *Import) Case {
	return Case{*in, r.record.Owner, r.current().Request, r.record.Written}
}

// Approve lets the candidate of a [Case] be offered to its requester, who still
// has to confirm it. It is a CONFLICT if that candidate no longer waits. A
// reviewer may not decide on their own request, unless [Config].SelfReview is set.
func (e *Engine) Approve(ctx context.Context, reviewer mcp.Caller, id, candidateID contracts.Segment, a Approval) error {
	return e.decideCase(ctx, reviewer, id, Act{Kind: Approved, CandidateID: candidateID}, func(s *search) (err error) {
		m := s.Import.Model
		m.Rights, m.Credit = cmp.Or(a.Rights, m.Rights), *cmp.Or(a.Credit, &m.Credit)
		m.Gates.HumanReview = cmp.Or(a.HumanReview, m.Gates.HumanReview)
		m.Gates.AccessibilityReview = cmp.Or(a.AccessibilityReview, m.Gates.AccessibilityReview)
		s.Import.Model, err = m.offerable()
		s.keepImport()
		return mcp.InvalidArguments(err)
	})
}

// Reject drops the candidate of a [Case], under the same conditions as
// [Engine.Approve]. The search goes on. If it finds nothing else, the revision
// is unresolved with the given reason, which by default is "rights-refused".
func (e *Engine) Reject(ctx context.Context, reviewer mcp.Caller, id, candidateID contracts.Segment, reason contracts.ReasonCode) error {
	return e.decideCase(ctx, reviewer, id, Act{Kind: Rejected, CandidateID: candidateID}, func(s *search) (err error) {
		s.Miss, err = schema.Normalize(cmp.Or(reason, reasonRightsRefused))
		return mcp.InvalidArguments(err)
	})
}

var errNotWaiting = conflict("That candidate is not waiting for a review.")

func (e *Engine) decideCase(ctx context.Context, reviewer mcp.Caller, id contracts.Segment, act Act, apply func(*search) error) error {
	if err := mayReview(ctx, reviewer); err != nil {
		return err
	}
	act.By = e.cfg.Options.Requester(reviewer)
	_, err := e.update(ctx, id, "", func(r *resolution) error {
		rev := r.current()
		if act.By == r.record.Owner && !e.cfg.SelfReview {
			return &mcp.Error{Code: mcp.CodePermissionDenied, Message: "A reviewer may not decide on their own request."}
		}
		if rev.State != awaitingReview || rev.Search.Import.ID != act.CandidateID {
			return errNotWaiting
		}
		if err := apply(&rev.Search); err != nil {
			return err
		}
		e.note(r, act)
		q, ready, err := e.query(ctx, r)
		if !ready { // a ranker that is down for a while must not cost the reviewer's work
			return cmp.Or[error](err, conflict("The request's ranker is unavailable. Decide again when it is ready."))
		}
		return e.carryOn(ctx, r, q)
	})
	return err
}

func mayReview(ctx context.Context, reviewer mcp.Caller) error {
	return mcp.Requirements{Capability: contracts.CapabilityReview}.Check(ctx, nil, reviewer)
}
