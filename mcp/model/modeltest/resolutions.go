package modeltest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// A resolution is a record with the assets that its revisions have offered.
type resolution struct {
	model.Record
	upload   *asset
	offered  map[contracts.Segment]*asset
	excluded []*asset
}

// output returns a copy that shares nothing with r.
func (r *resolution) output() (model.ResolutionOutput, error) { return schema.Normalize(r.Output) }

// Resolve implements [model.Backend].
func (b *Backend) Resolve(_ context.Context, call model.Call, in model.ResolveInput) (model.ResolutionOutput, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.isShutOut(call) {
		return model.ResolutionOutput{}, model.ErrChanged
	}
	if len(b.resolutions) >= b.opts.MaxResolutions {
		return model.ResolutionOutput{}, &mcp.Error{Code: mcp.CodeRateLimited, Message: "The server has no room for another resolution."}
	}
	number := len(b.resolutions) + 1
	id := contracts.Segment(fmt.Sprint("res-", number))
	r := &resolution{Record: model.Record{Owner: call.Requester, Request: in.Request}, offered: map[contracts.Segment]*asset{}}
	if in.SourceFile != nil {
		r.upload = newAsset(uploadShape(), contracts.AssetID(fmt.Sprint("upload-", number)), "1.0.0", string(in.Request.Query))
	}
	b.resolutions[id] = r
	b.look(r, id, 1)
	return b.wrote(call, r)
}

// look sets the output of r for its present request.
func (b *Backend) look(r *resolution, id contracts.Segment, attempts int) {
	r.PVOX, r.Output = false, model.ResolutionOutput{Resolution: model.Resolution{
		ResolutionID: id, RequestRevision: r.Request.Revision, Attempts: attempts,
		State: contracts.StateUnresolved, StateReasonCode: "no-match",
	}}
	selection := suite.Must(ranker.SelectFor(r.Request, RankerDefault, sampleRankers()))
	if selection.Selected == nil {
		r.Output.Resolution.StateReasonCode = selection.Unavailable.ReasonCode
		return
	}
	found := b.find(r.Request)
	if r.upload != nil {
		found = []scored{{r.upload, r.upload.score(r.Request)}}
	}
	if i := slices.IndexFunc(found, func(f scored) bool {
		return f.score >= contracts.LowAssuranceScore && !slices.Contains(r.excluded, f.asset)
	}); i >= 0 {
		b.offer(r, found[i], selection.Selected.Identity)
	}
}

// offer makes f the best candidate of r.
func (b *Backend) offer(r *resolution, f scored, by ranker.Identity) {
	now := &r.Output.Resolution
	best := &model.Candidate{
		ResolutionID:    now.ResolutionID,
		CandidateID:     contracts.Segment(fmt.Sprint("cand-", now.RequestRevision)),
		ModelIdentifier: f.identifier(),
		AssetRef:        model.CandidateAsset{Existing: &model.ExistingAsset{Asset: review.AssetOf(f.ref)}},
		Evidence:        f.evidence(r.Request, by, f.score),
	}
	if r.PVOX = f.asset == r.upload; r.PVOX {
		proposal := &model.ProposedAsset{ProposalID: contracts.ID(f.ref.AssetID), Kind: f.ref.Kind, ContentHash: f.ref.ContentHash}
		best.AssetRef = model.CandidateAsset{Proposed: proposal}
	}
	now.State, now.StateReasonCode, now.BestCandidate = contracts.StateAwaitingConfirmation, "", best
	if best.Assessment.Assurance == contracts.AssuranceLow {
		now.RefinementQuestions = []model.Question{{QuestionID: "details", Prompt: "What else should describe the model?"}}
	}
	r.offered[best.CandidateID] = f.asset
	best.ConfirmationToken = b.signer.Sign(r.claims(), b.opts.Now().Add(24*time.Hour))
	r.Output.Review = f.review(best.Subject(), best.Evidence)
}

func (r *resolution) claims() review.Claims {
	now := &r.Output.Resolution
	_, originals := r.offered[now.BestCandidate.CandidateID].pictures()
	return review.Claims{
		Requester: r.Owner, ResolutionID: now.ResolutionID, Revision: now.RequestRevision,
		CandidateID: now.BestCandidate.CandidateID, Originals: originals.Hashes(),
	}
}

// Record implements [model.Backend].
func (b *Backend) Record(_ context.Context, _ model.Call, id contracts.Segment) (model.Record, error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	r := b.resolutions[id]
	if r == nil {
		return model.Record{}, model.ErrNotFound
	}
	out, err := r.output()
	return model.Record{Owner: r.Owner, Request: suite.Must(schema.Normalize(r.Request)), Output: out, PVOX: r.PVOX}, err
}

// update changes a resolution, if it is still as the workflow rules saw it.
func (b *Backend) update(call model.Call, id contracts.Segment, seen model.Seen, change func(*resolution) error) (model.ResolutionOutput, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.resolutions[id]
	if r == nil || r.Output.Resolution.Seen() != seen || b.isShutOut(call) {
		return model.ResolutionOutput{}, model.ErrChanged
	}
	if err := change(r); err != nil {
		return model.ResolutionOutput{}, err
	}
	return b.wrote(call, r)
}

// Confirm implements [model.Backend].
func (b *Backend) Confirm(_ context.Context, call model.Call, in model.ConfirmInput, seen model.Seen) (model.ResolutionOutput, error) {
	return b.update(call, in.ResolutionID, seen, func(r *resolution) error {
		if err := b.signer.Verify(in.ConfirmationToken, r.claims(), b.opts.Now()); err != nil {
			return &mcp.Error{Code: mcp.CodeConflict, Message: "The confirmation token is no longer good.", Hint: "Retry the resolution.", Cause: err}
		}
		a := r.offered[seen.CandidateID]
		if a == r.upload {
			b.promoted = append(b.promoted, a)
		}
		now := &r.Output.Resolution
		now.State, now.FinalAssetRef, now.RefinementQuestions = contracts.StateCompleted, new(review.AssetOf(a.ref)), nil
		r.Output.Review = nil
		return nil
	})
}

// Retry implements [model.Backend]. The answers are added to the query, and the
// resolution keeps its id.
func (b *Backend) Retry(_ context.Context, call model.Call, in model.RetryInput, seen model.Seen) (model.ResolutionOutput, error) {
	return b.update(call, in.ResolutionID, seen, func(r *resolution) error {
		next, words := r.Request, []string{string(r.Request.Query)}
		for _, a := range in.RefinementAnswers {
			words = append(words, string(a.Answer))
		}
		next.Query, next.Revision = contracts.Phrase(strings.Join(words, " ")), seen.Revision+1
		next, err := schema.Normalize(next)
		if err != nil {
			return &mcp.Error{Code: mcp.CodeInvalidArguments, Message: "The answers cannot be added to the query.", Hint: "Shorten them."}
		}
		r.Request = next
		for _, id := range in.ExcludedCandidateIDs {
			r.excluded = append(r.excluded, r.offered[id])
		}
		b.look(r, in.ResolutionID, r.Output.Resolution.Attempts+1)
		return nil
	})
}

// Cancel implements [model.Backend].
func (b *Backend) Cancel(_ context.Context, call model.Call, in model.CancelInput, seen model.Seen) (model.Resolution, error) {
	out, err := b.update(call, in.ResolutionID, seen, func(r *resolution) error {
		now := &r.Output.Resolution
		now.State, now.StateReasonCode, r.Output.Review = contracts.StateCancelled, in.ReasonCode, nil
		if in.ReasonCode == "" {
			now.StateReasonCode = "cancelled-by-requester"
		}
		return nil
	})
	return out.Resolution, err
}
