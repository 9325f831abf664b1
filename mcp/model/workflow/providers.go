package workflow

import (
	"context"
	"errors"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// What one revision may ask of providers.
const (
	maxProviders = 5
	maxFetches   = 3
)

type provider struct {
	Provider
	work model.Work
	kind contracts.ProvenanceKind
}

// nextProvider returns the provider to ask or to fetch from next, or nil if
// there is none. It drops the leads of a provider whose flag has gone off.
func (e *Engine) nextProvider(ctx context.Context, r *resolution) (*provider, error) {
	s := &r.current().Search
	if s.Fetches >= maxFetches {
		return nil, nil
	}
	if len(s.Leads) > 0 {
		p, err := e.firstProvider(ctx, r, func(id contracts.ID) bool { return id == s.Asked[len(s.Asked)-1] })
		if p != nil || err != nil {
			return p, err
		}
		s.Leads = nil
	}
	return e.firstProvider(ctx, r, func(id contracts.ID) bool { return len(s.Asked) < maxProviders && !slices.Contains(s.Asked, id) })
}

// firstProvider returns the first provider that is wanted and whose flag is on.
func (e *Engine) firstProvider(ctx context.Context, r *resolution, wanted func(contracts.ID) bool) (*provider, error) {
	for _, p := range e.providers {
		if !wanted(p.ID()) {
			continue
		}
		if ok, err := e.call(r).Allows(ctx, p.work); ok || err != nil {
			return &p, err
		}
	}
	return nil, nil
}

// askProviders is the stage searching-providers. It makes one call to one provider.
func (e *Engine) askProviders(ctx context.Context, r *resolution) error {
	return e.withQuery(ctx, r, func(q Query) error {
		p, err := e.nextProvider(ctx, r)
		if err != nil {
			return err
		}
		if p == nil {
			return e.carryOn(ctx, r, q)
		}
		if len(r.current().Search.Leads) > 0 {
			return e.fetchLead(ctx, r, q, p)
		}
		return e.askProvider(ctx, r, q, p)
	})
}

func (e *Engine) askProvider(ctx context.Context, r *resolution, q Query, p *provider) error {
	s := &r.current().Search
	var leads []contracts.SourceAssetID
	err := catchPanic(func() (err error) {
		if leads, err = p.Search(ctx, q); err == nil {
			leads, err = schema.Normalize(leads[:min(len(leads), maxFetches)])
			err = unfit(err)
		}
		return err
	})
	if err != nil {
		if passOver, err := e.providerFailed(ctx, r, p, err); !passOver {
			return err
		}
		leads = nil
	}
	s.Asked, s.Leads = append(s.Asked, p.ID()), leads
	return e.afterProvider(ctx, r, q)
}

// afterProvider carries on even if the provider has hung until the stage's deadline.
func (e *Engine) afterProvider(ctx context.Context, r *resolution, q Query) error {
	ctx, cancel := overtime(ctx)
	defer cancel()
	return e.carryOn(ctx, r, q)
}

func (e *Engine) fetchLead(ctx context.Context, r *resolution, q Query, p *provider) error {
	rev := r.current()
	s, lead := &rev.Search, rev.Search.Leads[0]
	var d Delivery
	fetchErr := catchPanic(func() (err error) {
		if d, err = p.Fetch(ctx, q, lead); err == nil && len(d.Source.Data) == 0 {
			err = unfit(errors.New("the source is empty"))
		}
		return err
	})
	if fetchErr != nil {
		if passOver, err := e.providerFailed(ctx, r, p, fetchErr); !passOver {
			return err
		}
	}
	s.Leads, s.Fetches = s.Leads[1:], s.Fetches+1
	c := e.newImport(r, p.work, d.Source, review.Provenance{Kind: p.kind, SourceID: p.ID(), SourceAssetID: lead})
	c.Model.Credit, c.Model.Rights = d.Credit, d.Rights
	if c.Model.isBlocked() {
		s.missed(reasonRightsRefused)
	}
	if fetchErr != nil || c.Model.isBlocked() || r.rejects(c) {
		return e.afterProvider(ctx, r, q)
	}
	s.Import = c
	r.stage(c.Model.Provenance.ContentHash, d.Source.Data)
	return rev.move(quarantining, "")
}

// providerFailed reports whether to pass over the call to p that gave err. If
// not, the stage ends with the error that it returns.
func (e *Engine) providerFailed(ctx context.Context, r *resolution, p *provider, err error) (passOver bool, _ error) {
	rev := r.current()
	switch s := &rev.Search; {
	case errors.Is(err, ErrAuthorization):
		if !slices.Contains(s.Authorized, p.ID()) {
			s.Authorized = append(s.Authorized, p.ID())
			return false, rev.move(awaitingProviderAuth, reasonAuthorization)
		}
	case !isVerdict(err) && (rev.Tries+1 < e.cfg.MaxAttempts || errors.Is(ctx.Err(), context.Canceled)):
		return false, err
	}
	e.reportStage(ctx, r, err)
	return true, nil
}

// Resume lets a resolution go on that is awaiting-provider-auth. Call it once
// the requester has authorized the provider, or has declined to. In any other
// state it is a CONFLICT. It checks no access.
func (e *Engine) Resume(ctx context.Context, id contracts.Segment) error {
	_, err := e.update(ctx, id, "", func(r *resolution) error {
		if r.current().State != awaitingProviderAuth {
			return conflict("The resolution is not waiting for authorization.")
		}
		return r.current().move(searchingProviders, "")
	})
	return err
}
