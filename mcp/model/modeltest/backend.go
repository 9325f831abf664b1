package modeltest

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// The rankers of a [Backend]. They all score by keywords.
const (
	RankerDefault  = "silhouette" // can give high assurance
	RankerTextOnly = "keywords"   // gives low assurance at best
	RankerNotReady = "multimodal"
)

// BackendOptions configure a [Backend]. A zero field takes its default.
type BackendOptions struct {
	// MaxResolutions is how many resolutions are kept; more are refused.
	// The default is 10,000.
	MaxResolutions int

	// Now is the clock by which a confirmation token expires after a day.
	// The default is [time.Now].
	Now func() time.Time
}

// A Backend is a [model.Backend] in memory, safe for concurrent use.
//
// Its catalogue is five pieces of wooden furniture at version 1.0.0, among them
// a walnut bookcase and an oak chair, whose views are really drawn. The bookcase
// also has a version 2.0.0 that is not promoted. A model matches if at least half
// of the query's words describe it.
//
// Every resolution finishes at once. Nothing is downloaded: any attached file
// becomes the same desk, whose gates and rights review are taken as passed.
type Backend struct {
	opts   BackendOptions
	signer *review.Signer

	mu          sync.RWMutex
	promoted    []*asset
	draft       *asset
	resolutions map[contracts.Segment]*resolution
	operations  map[idempotency.OperationID]*model.ResolutionOutput // nil if Recover has shut the operation out
}

// NewBackend returns a backend with no resolutions. Nil options mean the defaults.
func NewBackend(opts *BackendOptions) *Backend {
	b := &Backend{
		signer:      newSigner(),
		resolutions: map[contracts.Segment]*resolution{},
		operations:  map[idempotency.OperationID]*model.ResolutionOutput{},
	}
	if opts != nil {
		b.opts = *opts
	}
	b.opts.MaxResolutions = cmp.Or(b.opts.MaxResolutions, 10_000)
	if b.opts.Now == nil {
		b.opts.Now = time.Now
	}
	for _, s := range catalogueShapes() {
		b.promoted = append(b.promoted, newAsset(s, s.id, "1.0.0", s.keywords))
	}
	first := catalogueShapes()[0]
	b.draft = newAsset(first, first.id, "2.0.0", first.keywords)
	return b
}

func newSigner() *review.Signer {
	return suite.Must(review.NewSigner([]byte(rand.Text() + rand.Text())))
}

func sampleRankers() []ranker.Descriptor {
	identity := func(id contracts.ID, mode contracts.EvidenceMode, ceiling contracts.Assurance) ranker.Identity {
		return ranker.Identity{
			ID: id, EvidenceMode: mode, AssuranceCeiling: ceiling,
			ImplementationVersion: "1.0.0", CalibrationID: "furniture", CalibrationVersion: "2026.03",
		}
	}
	return []ranker.Descriptor{
		{Identity: identity(RankerDefault, contracts.EvidenceVision, contracts.AssuranceHigh), Ready: true},
		{Identity: identity(RankerTextOnly, contracts.EvidenceTextOnly, contracts.AssuranceLow), Ready: true},
		{Identity: identity(RankerNotReady, contracts.EvidenceMultimodal, contracts.AssuranceHigh), UnavailabilityReasonCode: "not-calibrated"},
	}
}

// Rankers implements [model.Backend].
func (b *Backend) Rankers(context.Context, model.Call) ([]ranker.Descriptor, error) {
	return sampleRankers(), nil
}

// Search implements [model.Backend]. The best match comes with its review.
func (b *Backend) Search(_ context.Context, _ model.Call, in model.SearchInput) (model.SearchOutput, error) {
	selection, err := ranker.SelectFor(in.Request, RankerDefault, sampleRankers())
	out := model.SearchOutput{RequestRevision: in.Request.Revision, RankerSelection: selection}
	if selection.Selected == nil {
		return out, err
	}
	b.mu.RLock()
	found := b.find(in.Request)
	b.mu.RUnlock()
	for _, f := range found[:min(len(found), in.MaxMatches())] {
		out.Matches = append(out.Matches, model.Match{
			ModelIdentifier: f.identifier(), Asset: review.AssetOf(f.ref), ReviewAvailable: true,
			Evidence: f.evidence(in.Request, selection.Selected.Identity, f.score),
		})
	}
	if len(found) > 0 {
		out.Review = found[0].review(out.Matches[0].Subject(), out.Matches[0].Evidence)
	}
	return out, nil
}

type scored struct {
	*asset
	score contracts.Score
}

// find returns the promoted assets that match, best first.
func (b *Backend) find(request contracts.RequestSpec) []scored {
	var found []scored
	for _, a := range b.promoted {
		if score := a.score(request); score >= contracts.LowAssuranceScore {
			found = append(found, scored{a, score})
		}
	}
	slices.SortStableFunc(found, func(x, y scored) int { return cmp.Compare(y.score, x.score) })
	return found
}

// Rebuild implements [model.Backend]. There is no index, so it is done at once.
func (b *Backend) Rebuild(_ context.Context, call model.Call, in model.RebuildInput) (model.RebuildOutput, error) {
	return model.RebuildOutput{OperationID: contracts.ID(call.Operation), Mode: in.Mode, State: model.RebuildCompleted}, nil
}
