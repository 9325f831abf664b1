package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// query returns the present revision's query, if its ranker is ready.
func (e *Engine) query(ctx context.Context, r *resolution) (q Query, ready bool, err error) {
	q.Request = deepCopy(r.current().Request)
	selection, err := e.selectRanker(ctx, q.Request)
	if selection.Selected == nil {
		return q, false, err
	}
	q.Ranker, q.Requester, q.ResolutionID = selection.Selected.Identity, r.record.Owner, r.id()
	for _, rev := range r.Revisions {
		q.Answers = append(q.Answers, rev.Answers...)
	}
	return q, true, nil
}

// withQuery calls f with the present revision's query. If its ranker is not
// ready, nothing can be scored, and the revision ends as unresolved instead.
func (e *Engine) withQuery(ctx context.Context, r *resolution, f func(Query) error) error {
	q, ready, err := e.query(ctx, r)
	switch {
	case err != nil:
		return err
	case !ready:
		return r.current().move(unresolved, reasonRankerUnavailable)
	}
	return f(q)
}

// carryOn decides what a revision does next, whenever it has no import in hand:
// it searches the catalogue if that is still to do, and then goes on to the
// providers, offers the best that it has found, or gives up.
func (e *Engine) carryOn(ctx context.Context, r *resolution, q Query) error {
	rev := r.current()
	s := &rev.Search
	s.Import = nil
	if !s.CatalogDone {
		if err := e.searchCatalog(ctx, r, q); err != nil {
			return err
		}
	}
	best, err := e.bestKept(ctx, r)
	if err != nil {
		return err
	}
	if best == nil || !best.isHigh() {
		next, err := e.nextProvider(ctx, r)
		if err != nil {
			return err
		}
		if next != nil {
			return rev.move(searchingProviders, "")
		}
	}
	if best == nil {
		return rev.move(unresolved, cmp.Or(s.Miss, reasonNoMatch))
	}
	rev.Shown, rev.ShownAt = best, e.now()
	if !best.isHigh() {
		rev.Questions = e.questions(ctx, q, best)
	}
	return rev.move(awaitingConfirmation, "")
}

func (e *Engine) searchCatalog(ctx context.Context, r *resolution, q Query) error {
	catalog := catalogSearch{Engine: e, call: e.call(r), query: q, rejected: r.rejects}
	found, err := catalog.best(ctx, 1)
	if err != nil {
		return err
	}
	s := &r.current().Search
	for _, c := range found {
		c.ID = r.candidateID("catalog")
	}
	s.CatalogDone, s.Kept = true, append(s.Kept, found...)
	s.missed(catalog.miss)
	return nil
}

// missed remembers the first reason that says more than "no match".
func (s *search) missed(reason contracts.ReasonCode) {
	if reason != reasonNoMatch {
		s.Miss = cmp.Or(s.Miss, reason)
	}
}

// bestKept returns the best candidate that the flags allow now, or nil.
func (e *Engine) bestKept(ctx context.Context, r *resolution) (*candidate, error) {
	s := &r.current().Search
	for _, c := range slices.SortedFunc(slices.Values(s.Kept), compareCandidates) {
		if ok, err := allows(ctx, e.call(r), c); ok || err != nil {
			return c, err
		}
		s.missed(reasonDisabled)
	}
	return nil, nil
}

func (e *Engine) questions(ctx context.Context, q Query, c *candidate) []model.Question {
	if e.cfg.Questions != nil {
		own, err := schema.Normalize(struct {
			List []model.Question `json:"questions" maxItems:"3" uniqueBy:"questionId"`
		}{e.cfg.Questions(q, deepCopy(c.Model))})
		if err != nil {
			e.cfg.Report(ctx, fmt.Errorf("workflow: Config.Questions: %w", err))
		}
		if len(own.List) > 0 {
			return own.List
		}
	}
	return []model.Question{{QuestionID: "what-to-change", Prompt: "If this is not the model that you want, what should be different?"}}
}
