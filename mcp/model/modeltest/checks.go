package modeltest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func checkConfirmation(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	if _, err := stagedFiles(ctx, p, shown); err != nil {
		return err
	}
	if _, err := callTool[model.ResolutionOutput](ctx, p, p.Owner, model.ToolConfirm, ConfirmInput(shown, newKey())); err != nil {
		return err
	}
	done, err := p.restsIn(ctx, shown.Resolution.ResolutionID, contracts.StateCompleted)
	if err != nil {
		return err
	}
	final := done.Resolution.FinalAssetRef
	if final.ContentHash != shown.Resolution.Seen().ContentHash {
		return errors.New("the final asset is not the candidate that was confirmed")
	}
	return p.promoted(ctx, "the resolution ended with", final.AssetID, final.Version)
}

// stagedFiles reads the four originals of a candidate and its manifest, if it has one.
func stagedFiles(ctx context.Context, p *probe, shown model.ResolutionOutput) (files [5]string, err error) {
	for i, view := range contracts.ViewKinds() {
		if files[i], err = p.read(ctx, p.Owner, shown.Review.Subject.OriginalURI(view)); err != nil {
			return files, err
		}
	}
	best := shown.Resolution.BestCandidate
	files[4], err = p.read(ctx, p.Owner, contracts.ResourceURI{
		Template: contracts.CandidateManifestTemplate, ResolutionID: best.ResolutionID, CandidateID: best.CandidateID,
	})
	if hasCode(err, mcp.CodeNotFound) {
		err = nil
	}
	return files, err
}

func checkOwnership(ctx context.Context, p *probe) error {
	_, err := p.get(ctx, p.Owner, contracts.Segment(newKey()))
	if err := refused("getting an id that does not exist", err, mcp.CodeNotFound); err != nil {
		return err
	}
	// The same request under the same key tempts a backend to share the work.
	in := model.ResolveInput{Request: p.Request, IdempotencyKey: newKey()}
	mine, err := p.start(ctx, p.Owner, in)
	if err != nil {
		return err
	}
	theirs, err := p.start(ctx, p.Stranger, in)
	if err != nil {
		return err
	}
	if mine == theirs {
		return errors.New("two requesters were given the same resolution")
	}
	if _, err := p.rest(ctx, p.Stranger, theirs); err != nil {
		return err
	}
	shown, err := p.restsIn(ctx, mine, contracts.StateAwaitingConfirmation)
	if err != nil {
		return err
	}
	_, err = p.get(ctx, p.Stranger, mine)
	if err := refused("getting someone else's resolution", err, mcp.CodeNotFound); err != nil {
		return err
	}
	next, err := p.retry(ctx, shown)
	if err != nil {
		return fmt.Errorf("the owner's retry: %w", err)
	}
	_, err = p.get(ctx, p.Stranger, next.Resolution.ResolutionID)
	return refused("getting someone else's resolution after a retry", err, mcp.CodeNotFound)
}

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

func checkImmutableRevisions(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	before, err := stagedFiles(ctx, p, shown)
	if err != nil {
		return err
	}
	next, err := p.retry(ctx, shown, shown.Resolution.BestCandidate.CandidateID)
	if err != nil {
		return err
	}
	after, err := stagedFiles(ctx, p, shown)
	if err != nil {
		return fmt.Errorf("after a retry: %w", err)
	}
	if after != before {
		return errors.New("an original or the manifest of the earlier candidate changed")
	}
	previews, err := p.backend.Previews(ctx, p.direct(), shown.Review.Subject)
	if err == nil {
		err = shown.Review.CheckPreviews(previews, nil)
	}
	if err != nil {
		return fmt.Errorf("the earlier previews, which a replay needs: %w", err)
	}
	if next.Resolution.ResolutionID == shown.Resolution.ResolutionID {
		return nil
	}
	// Under a new id the earlier resolution may be closed, but not rewritten.
	earlier, err := p.get(ctx, p.Owner, shown.Resolution.ResolutionID)
	if err != nil {
		return fmt.Errorf("after a retry: %w", err)
	}
	if was, is := shown.Resolution, earlier.Resolution; is.RequestRevision != was.RequestRevision ||
		is.BestCandidate != nil && !reflect.DeepEqual(is.BestCandidate, was.BestCandidate) {
		return errors.New("the revision or the candidate of the earlier resolution changed")
	}
	return nil
}

// A staleSeen differs in one field from what is stored.
type staleSeen struct {
	what string
	seen model.Seen
}

// staleSeens returns one for each field, the state first.
func staleSeens(seen model.Seen) []staleSeen {
	stale := []staleSeen{
		{"for another state", seen}, {"for another revision", seen}, {"for another candidate id", seen},
		{"for another content hash", seen}, {"for another token", seen},
	}
	stale[0].seen.State = contracts.StateUnresolved
	stale[1].seen.Revision++
	stale[2].seen.CandidateID = contracts.Segment(newKey())
	stale[3].seen.ContentHash = contracts.HashOf([]byte(seen.ContentHash))
	stale[4].seen.ConfirmationToken = contracts.SignedToken(strings.Repeat("A", 43))
	return stale
}

func checkStaleWrite(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	seen := shown.Resolution.Seen()
	for _, stale := range staleSeens(seen) {
		for _, tool := range []string{model.ToolRetry, model.ToolCancel} {
			if err := p.writesNothing(ctx, stale.what, tool, shown, stale.seen); err != nil {
				return err
			}
		}
	}
	if err := p.write(ctx, model.ToolCancel, shown, seen); err != nil {
		return fmt.Errorf("cancelling a resolution that is as it was seen: %w", err)
	}
	if _, err := p.restsIn(ctx, shown.Resolution.ResolutionID, contracts.StateCancelled); err != nil {
		return err
	}
	for _, tool := range []string{model.ToolConfirm, model.ToolRetry} {
		if err := p.writesNothing(ctx, "after a cancel", tool, shown, seen); err != nil {
			return err
		}
	}
	return nil
}

func checkSwappedCandidate(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	seen := shown.Resolution.Seen()
	for _, stale := range staleSeens(seen)[1:] {
		if err := p.writesNothing(ctx, stale.what, model.ToolConfirm, shown, stale.seen); err != nil {
			return err
		}
	}
	next, err := p.retry(ctx, shown)
	if err != nil || next.Resolution.ResolutionID != shown.Resolution.ResolutionID {
		return err // under a new id, nothing was swapped
	}
	return p.writesNothing(ctx, "after a retry", model.ToolConfirm, shown, seen)
}

func checkRace(ctx context.Context, p *probe) error {
	const rounds = 8
	tools := []string{model.ToolConfirm, model.ToolCancel, model.ToolConfirm, model.ToolCancel}
	for range rounds {
		shown, err := p.offer(ctx)
		if err != nil {
			return err
		}
		slices.Reverse(tools) // so that neither always starts first
		winners := make([]string, len(tools))
		if err := suite.Race(len(tools), func(i int) error {
			if err := p.write(ctx, tools[i], shown, shown.Resolution.Seen()); err != nil {
				return refused("a losing "+tools[i], err, mcp.CodeConflict)
			}
			winners[i] = tools[i]
			return nil
		}); err != nil {
			return err
		}
		if winners = slices.DeleteFunc(winners, func(tool string) bool { return tool == "" }); len(winners) != 1 {
			return fmt.Errorf("%d of %d calls succeeded: %v", len(winners), len(tools), winners)
		}
		state := contracts.StateCancelled
		if winners[0] == model.ToolConfirm {
			state = contracts.StateCompleted
		}
		if _, err := p.restsIn(ctx, shown.Resolution.ResolutionID, state); err != nil {
			return fmt.Errorf("%s won, but %w", winners[0], err)
		}
	}
	return nil
}

func checkPromotedOnly(ctx context.Context, p *probe) error {
	hidden := p.Unpromoted
	if promoted, err := p.backend.Promoted(ctx, p.direct(), hidden.AssetID, hidden.Version); err != nil && !hasCode(err, mcp.CodeNotFound) {
		return fmt.Errorf("asking about the unpromoted version: %w", err)
	} else if promoted {
		return errors.New("the unpromoted version is reported as promoted")
	}
	for _, request := range []contracts.RequestSpec{suite.Must(schema.Normalize(contracts.RequestSpec{Query: hidden.Query})), p.Request} {
		matches, err := p.search(ctx, request)
		if err != nil {
			return err
		}
		for _, m := range matches {
			if err := p.promoted(ctx, "a search found", m.Asset.AssetID, m.Asset.Version); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkAttestation(ctx context.Context, p *probe) error {
	if p.Attachment == nil {
		return nil
	}
	before, err := p.search(ctx, p.Attachment.Request)
	if err != nil {
		return err
	}
	id, err := p.start(ctx, p.Owner, *p.Attachment)
	if err != nil {
		return err
	}
	out, err := p.rest(ctx, p.Owner, id)
	if err != nil {
		return err
	}
	switch state := out.Resolution.State; state {
	case contracts.StateCompleted:
		return errors.New("the resolution was completed with no confirmation")
	case contracts.StateAwaitingConfirmation, contracts.StateAwaitingRightsReview:
	default:
		return fmt.Errorf("the scenario's attachment ended as %s (%s), which shows nothing; give one that can be imported", state, out.Resolution.StateReasonCode)
	}
	after, err := p.search(ctx, p.Attachment.Request)
	if err != nil {
		return err
	}
	for _, m := range after {
		if !slices.ContainsFunc(before, func(known model.Match) bool { return known.Asset == m.Asset }) {
			return fmt.Errorf("a stranger's search finds the new asset %s, which nobody confirmed", m.Asset.AssetID)
		}
	}
	return nil
}
