package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// selectRanker chooses the ranker for a request, and never another than it names.
func (e *Engine) selectRanker(ctx context.Context, request contracts.RequestSpec) (ranker.Selection, error) {
	rankers, err := e.cfg.Catalog.Rankers(ctx)
	if err != nil {
		return ranker.Selection{}, err
	}
	if len(rankers) == 0 {
		return ranker.Selection{}, errors.New("workflow: the catalogue has no ranker")
	}
	return ranker.SelectFor(request, rankers[0].ID, rankers)
}

// assess gives c its assessment. If c does not answer q, it returns the reason
// instead. An error means that c is outside the contract.
func (c *candidate) assess(q Query, score contracts.Score) (miss contracts.ReasonCode, err error) {
	if _, err := schema.Normalize(score); err != nil {
		return "", fmt.Errorf("its score: %w", err)
	}
	by := model.AssessedBy(q.Ranker)
	if score < contracts.LowAssuranceScore || by.AssuranceCeiling == contracts.AssuranceNone {
		return reasonNoMatch, nil
	}
	evaluation, err := contracts.Evaluate(q.Request, c.Model.Profile)
	if err != nil || !evaluation.Pass {
		return reasonConstraintFailed, err
	}
	match := contracts.MatchAssessment{
		Score: score, HardConstraintPass: true, ExactMatch: by.EvidenceMode == contracts.EvidenceExactIdentifier,
		Request: q.Request, FidelityWarnings: contracts.Phrases(c.Model.FidelityWarnings),
		CandidateID: contracts.LaxID(c.identifier()), CandidateContentHash: c.Model.ContentHash,
		Ranker: contracts.RankerRef{
			ID: contracts.LaxID(by.ID), Version: by.Version, EvidenceMode: by.EvidenceMode, AssuranceCeiling: by.AssuranceCeiling,
			CalibrationID: contracts.LaxID(by.CalibrationID), CalibrationVersion: by.CalibrationVersion,
		},
	}
	if c.Model.LowFidelity {
		match.ReasonCodes = contracts.LaxIDs{review.ReasonFidelityLowOnly}
		// The contract derives assurance from the score, so that is what must come down.
		if by.AssuranceCeiling == contracts.AssuranceHigh {
			if match.ExactMatch {
				return "", errors.New("the contract cannot show a model of low fidelity as an exact match")
			}
			match.Score = min(score, contracts.HighAssuranceScore-0.01)
		}
	}
	c.Assessment, err = review.AssessmentOf(match)
	return "", err
}

func (c *candidate) isHigh() bool { return c.Assessment.Assurance == contracts.AssuranceHigh }

// compareCandidates puts the better first. One ranker has scored both, so the
// higher assurance goes with the higher score. Of equals, a catalogue model
// comes before an import.
func compareCandidates(a, b *candidate) int {
	switch order := cmp.Compare(b.Assessment.Score, a.Assessment.Score); {
	case a.isHigh() != b.isHigh():
		return firstIf(a.isHigh())
	case order != 0:
		return order
	case a.Ref != nil && b.Ref != nil:
		return a.Ref.compare(*b.Ref)
	case a.Ref != nil || b.Ref != nil:
		return firstIf(a.Ref != nil)
	}
	return cmp.Compare(a.ID, b.ID)
}

func firstIf(first bool) int {
	if first {
		return -1
	}
	return +1
}

func (r Ref) compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.AssetID, other.AssetID), cmp.Compare(r.Version, other.Version))
}

// allows reports whether the flags now allow work on c, or offering it.
func allows(ctx context.Context, call model.Call, c *candidate) (bool, error) {
	if c.Work != "" {
		if ok, err := call.Allows(ctx, c.Work); !ok {
			return false, err
		}
	}
	if c.Model.PVOX {
		return call.Allows(ctx, model.WorkPVOX)
	}
	return true, nil
}

// A catalogSearch finds the best catalogue models for a query. It serves both
// the search tool and resolutions.
type catalogSearch struct {
	*Engine
	call     model.Call
	query    Query
	rejected func(*candidate) bool // nil in a plain search

	miss contracts.ReasonCode // set if a model failed only a hard constraint
}

// best returns up to limit candidates, best first. It reads only as many models
// as it needs, however many hits there are.
func (s *catalogSearch) best(ctx context.Context, limit int) ([]*candidate, error) {
	q := s.query
	q.Request = deepCopy(q.Request)
	hits, err := s.cfg.Catalog.Search(ctx, q)
	if err != nil {
		return nil, fmt.Errorf("workflow: searching the catalogue: %w", err)
	}
	hits = slices.SortedFunc(slices.Values(hits), func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.compare(b.Ref)) })
	var found []*candidate
	for _, hit := range hits {
		if hit.Score < contracts.LowAssuranceScore {
			break
		}
		if len(found) >= limit {
			// Low fidelity can take a model below a later hit, but nothing lifts one.
			if last := found[limit-1]; cmp.Or(cmp.Compare(hit.Score, last.Assessment.Score), last.Ref.compare(hit.Ref)) <= 0 {
				break
			}
		}
		if slices.ContainsFunc(found, func(c *candidate) bool { return *c.Ref == hit.Ref }) {
			continue
		}
		c, err := s.consider(ctx, hit)
		if err != nil {
			return nil, err
		}
		if c != nil {
			at, _ := slices.BinarySearchFunc(found, c, compareCandidates)
			found = slices.Insert(found, at, c)
			found = found[:min(len(found), limit)]
		}
	}
	return found, nil
}

// consider returns the hit as a candidate, or nil if it may not be offered.
func (s *catalogSearch) consider(ctx context.Context, hit Hit) (*candidate, error) {
	m, err := s.cfg.Catalog.Model(ctx, hit.Ref)
	if errors.Is(err, model.ErrNotFound) {
		return nil, nil // the index is behind the catalogue
	}
	if err != nil {
		return nil, fmt.Errorf("workflow: reading a catalogue model: %w", err)
	}
	c := &candidate{Ref: &hit.Ref, Model: m}
	if s.rejected != nil && s.rejected(c) {
		return nil, nil
	}
	if ok, err := allows(ctx, s.call, c); !ok {
		return nil, err
	}
	var miss contracts.ReasonCode
	if _, err = schema.Normalize(hit.Ref); err == nil {
		c.Model, err = m.offerable()
	}
	if err == nil {
		miss, err = c.assess(s.query, hit.Score)
	}
	switch {
	case err != nil:
		s.cfg.Report(ctx, fmt.Errorf("workflow: skipped the catalogue model %q, version %q: %w", hit.AssetID, hit.Version, err))
	case miss == "":
		return c, nil
	case miss == reasonConstraintFailed:
		s.miss = miss
	}
	return nil, nil
}
