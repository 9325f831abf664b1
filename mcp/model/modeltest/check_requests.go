package modeltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func checkRankerKept(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	// Ask by name for the ranker that the scenario is known to work with.
	p.Request.RankerID = contracts.LaxID(shown.Resolution.BestCandidate.Assessment.Ranker.ID)
	kept := func(when string, out model.ResolutionOutput) error {
		r, err := p.backend.Record(ctx, p.direct(), out.Resolution.ResolutionID)
		if err == nil && r.Request.RankerID != p.Request.RankerID {
			err = fmt.Errorf("%s, the record's request has the rankerId %q, not %q", when, r.Request.RankerID, p.Request.RankerID)
		}
		return err
	}
	if shown, err = p.offer(ctx); err != nil {
		return err
	}
	if err := kept("after a resolve", shown); err != nil {
		return err
	}
	next, err := p.retry(ctx, shown)
	if err != nil {
		return err
	}
	return kept("after a retry", next)
}

// rulingOut returns variants of request, each with one hard constraint that a
// model with that profile misses.
func rulingOut(request contracts.RequestSpec, profile contracts.TechnicalProfile) (variants []contracts.RequestSpec) {
	size, bounds := profile.Dimensions, profile.Bounds
	size.Height *= 2
	bounds.Max[0]++
	for _, c := range []contracts.HardConstraints{
		{MaxTriangles: profile.TriangleCount - 1}, {MaxBytes: int(profile.ByteLength) - 1},
		{MaxTextureBytes: int(profile.TextureByteLength) - 1}, {MaxTextureDimensionPx: profile.MaxTextureDimensionPx - 1},
		{MaxPartitionCellMetres: profile.PartitionCellMetres / 2},
		{LOD: contracts.PolicyRequired}, {LOD: contracts.PolicyForbidden},
		{Collision: contracts.PolicyRequired}, {Collision: contracts.PolicyForbidden},
		{Partition: contracts.PartitionSingle}, {Partition: contracts.PartitionRequired},
		{Dimensions: &size}, {Bounds: &bounds},
	} {
		request.HardConstraints = c
		if variant, err := schema.Normalize(request); err == nil && meets(variant, profile) != nil {
			variants = append(variants, variant)
		}
	}
	return variants
}

func meets(request contracts.RequestSpec, profile contracts.TechnicalProfile) error {
	evaluation, err := contracts.Evaluate(request, profile)
	if err == nil && !evaluation.Pass {
		err = fmt.Errorf("a model was offered in spite of %v", evaluation.ReasonCodes)
	}
	return err
}

// candidateMeets holds the candidate, if there is one, to the request as it was
// sent. The registry knows only the request that the backend says it has.
func candidateMeets(request contracts.RequestSpec, out model.ResolutionOutput) error {
	if best := out.Resolution.BestCandidate; best != nil {
		return meets(request, best.TechnicalProfile)
	}
	return nil
}

func checkHardConstraints(ctx context.Context, p *probe) error {
	for _, in := range p.inputs() {
		shown, err := p.resolve(ctx, p.Owner, in)
		if err != nil {
			return err
		}
		if shown.Resolution.BestCandidate == nil {
			continue
		}
		variants := rulingOut(in.Request, shown.Resolution.BestCandidate.TechnicalProfile)
		if in.SourceFile != nil {
			variants = variants[:1] // an import is slow
		}
		for _, in.Request = range variants {
			if err := p.keepsTo(ctx, in); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepsTo checks that neither a search nor a resolve for in breaks its hard constraints.
func (p *probe) keepsTo(ctx context.Context, in model.ResolveInput) error {
	matches, err := p.search(ctx, in.Request)
	for _, m := range matches {
		err = cmp.Or(err, meets(in.Request, m.TechnicalProfile))
	}
	if err != nil {
		return fmt.Errorf("in a search: %w", err)
	}
	out, err := p.resolve(ctx, p.Owner, in)
	return cmp.Or(err, candidateMeets(in.Request, out))
}

func checkRequestKept(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	variants := rulingOut(p.Request, shown.Resolution.BestCandidate.TechnicalProfile)
	// One has a limit, and the other the bounds, which are stored in another way.
	for _, request := range []contracts.RequestSpec{variants[0], variants[len(variants)-1]} {
		if len(request.Exclusions) == 0 {
			request.Exclusions = contracts.Phrases{"neon tubes"}
		}
		out, err := p.resolve(ctx, p.Owner, model.ResolveInput{Request: request})
		for err == nil {
			if err = p.stillAsks(ctx, request, out); err != nil || !canRetry(out) {
				break
			}
			out, err = p.retry(ctx, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func canRetry(out model.ResolutionOutput) bool {
	return model.Record{Output: out}.CheckRetry(retryInput(out, "again")) == nil
}

// stillAsks checks that a revision has the constraints and exclusions of request.
func (p *probe) stillAsks(ctx context.Context, request contracts.RequestSpec, out model.ResolutionOutput) error {
	r, err := p.backend.Record(ctx, p.direct(), out.Resolution.ResolutionID)
	if err == nil {
		r.Request, err = schema.Normalize(r.Request)
	}
	switch {
	case err != nil:
	case !reflect.DeepEqual(r.Request.HardConstraints, request.HardConstraints):
		err = errors.New("the record's request has other hard constraints than were sent")
	case !slices.Contains(r.Request.Exclusions, request.Exclusions[0]):
		err = errors.New("the record's request has lost an exclusion")
	default:
		err = candidateMeets(request, out)
	}
	if err != nil {
		return fmt.Errorf("at revision %d: %w", out.Resolution.RequestRevision, err)
	}
	return nil
}

// offers reports whether the best candidate of out is the model that shown had, under any id.
func offers(out, shown model.ResolutionOutput) bool {
	return out.Resolution.Seen().ContentHash == shown.Resolution.Seen().ContentHash
}

func checkExcludedCandidate(ctx context.Context, p *probe) error {
	for _, in := range p.inputs() {
		shown, err := p.resolve(ctx, p.Owner, in)
		if err != nil {
			return err
		}
		if shown.Review == nil {
			continue
		}
		// Only the first retry names the candidate: the user has rejected it for good.
		excluded := []contracts.Segment{shown.Resolution.BestCandidate.CandidateID}
		for out := shown; canRetry(out); excluded = nil {
			if out, err = p.retryWith(ctx, out, neutralAnswer(in.Request), excluded...); err != nil {
				return err
			}
			if offers(out, shown) {
				return fmt.Errorf("revision %d offers the model that was excluded after revision %d",
					out.Resolution.RequestRevision, shown.Resolution.RequestRevision)
			}
		}
	}
	return nil
}

func checkExclusions(ctx context.Context, p *probe) error {
	if p.Exclusion == "" {
		return leftOut("the scenario has no Exclusion")
	}
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	request := p.Request
	request.Exclusions = append(slices.Clone(request.Exclusions), string(p.Exclusion))
	matches, err := p.search(ctx, request)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(matches, func(m model.Match) bool { return m.Asset.ContentHash == shown.Resolution.Seen().ContentHash }) {
		return errors.New("a search with the scenario's Exclusion still finds the model")
	}
	out, err := p.resolve(ctx, p.Owner, model.ResolveInput{Request: request})
	if err == nil && !offers(out, shown) && canRetry(out) {
		out, err = p.retry(ctx, out)
	}
	if err == nil && offers(out, shown) {
		err = fmt.Errorf("revision %d of a request with the scenario's Exclusion still offers the model", out.Resolution.RequestRevision)
	}
	return err
}

func checkAnswers(ctx context.Context, p *probe) error {
	if p.Refinement == (Refinement{}) {
		return leftOut("the scenario has no Refinement")
	}
	isWanted := func(out model.ResolutionOutput) bool {
		best := out.Resolution.BestCandidate
		return best != nil && best.AssetRef.Existing != nil && best.AssetRef.Existing.Asset.AssetID == p.Refinement.AssetID
	}
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	if isWanted(shown) {
		return errors.New("the scenario's Request leads to the asset of its Refinement without the answer, which shows nothing")
	}
	next, err := p.retryWith(ctx, shown, p.Refinement.Answer)
	if err == nil && !isWanted(next) {
		err = fmt.Errorf("a retry with the scenario's answer is %s, and does not offer %s", next.Resolution.State, p.Refinement.AssetID)
	}
	return err
}
