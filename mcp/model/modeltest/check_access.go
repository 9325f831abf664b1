package modeltest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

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

func checkStagedFilesStayPut(ctx context.Context, p *probe) error {
	// One of the stranger's resolutions has a candidate, whose id may be that of
	// the owner's too. The other has none, so no id at all is its own.
	offered, err := p.resolve(ctx, p.Stranger, model.ResolveInput{Request: p.Request})
	if err != nil {
		return err
	}
	impossible := p.Request
	impossible.HardConstraints.MaxTriangles = 1
	strangers := []model.ResolutionOutput{offered}
	if empty, err := p.resolve(ctx, p.Stranger, model.ResolveInput{Request: impossible}); err == nil { // or else checkHardConstraints reports it
		strangers = append(strangers, empty)
	}
	for _, in := range p.inputs() {
		mine, err := p.resolve(ctx, p.Owner, in)
		if err != nil {
			return err
		}
		if mine.Review == nil {
			continue
		}
		for _, theirs := range strangers {
			if err := p.hiddenUnder(ctx, mine, theirs); err != nil {
				return err
			}
		}
	}
	return nil
}

// hiddenUnder has the stranger ask for the files of the owner's candidate under
// a resolution of the stranger's, which passes the registry's test of ownership.
func (p *probe) hiddenUnder(ctx context.Context, mine, theirs model.ResolutionOutput) error {
	secret, err := stagedFiles(ctx, p, mine)
	if err != nil {
		return err
	}
	candidate, own := mine.Resolution.Seen(), theirs.Resolution.Seen()
	if own.CandidateID == candidate.CandidateID && own.ContentHash == candidate.ContentHash {
		return nil // the same id for the same model
	}
	for i, uri := range stagedURIs(theirs.Resolution.ResolutionID, candidate.CandidateID) {
		file, err := p.read(ctx, p.Stranger, uri)
		if err != nil && !hasCode(err, mcp.CodeNotFound) {
			return err
		}
		// Under an id that both have, two models may share a manifest or a view by chance.
		if err == nil && file == secret[i] && own.CandidateID != candidate.CandidateID {
			return fmt.Errorf("%s gave the stranger a file of the owner's resolution %s", uri, mine.Resolution.ResolutionID)
		}
	}
	return nil
}

func checkForgedToken(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	in, seen := ConfirmInput(shown, newKey()), shown.Resolution.Seen()
	in.ConfirmationToken = newSigner().Sign(review.Claims{
		Requester: p.Requester(p.Owner), ResolutionID: in.ResolutionID, Revision: seen.Revision, CandidateID: in.CandidateID, Originals: in.ViewSHA256s,
	}, time.Now().Add(time.Hour))

	// A token that is only a stored secret has nothing to verify: the registry compares it.
	const versionLength = 6 // the characters with which every signed token starts
	if len(seen.ConfirmationToken) != len(in.ConfirmationToken) || seen.ConfirmationToken[:versionLength] != in.ConfirmationToken[:versionLength] {
		return leftOut("the backend's tokens do not come from a review.Signer")
	}
	_, err = p.backend.Confirm(ctx, p.direct(), in, seen)
	return p.notConfirmed(ctx, "a token signed with another key", in.ResolutionID, err)
}

func checkExpiredToken(ctx context.Context, p *probe) error {
	if p.ExpireTokens == nil {
		return leftOut("the scenario has no ExpireTokens")
	}
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	p.ExpireTokens()
	_, err = p.confirm(ctx, shown)
	return p.notConfirmed(ctx, "an expired token", shown.Resolution.ResolutionID, err)
}

// notConfirmed checks that a confirmation which ended in err was refused, and had no effect.
func (p *probe) notConfirmed(ctx context.Context, token string, id contracts.Segment, err error) error {
	switch {
	case err == nil:
		return fmt.Errorf("%s confirmed the candidate", token)
	case mcp.Refusal(err).IsFailure():
		return fmt.Errorf("%s got a failure, not a refusal: %w", token, err)
	}
	after, err := p.rest(ctx, p.Owner, id)
	if err == nil && after.Resolution.State == contracts.StateCompleted {
		err = fmt.Errorf("%s was refused, but the resolution was completed", token)
	}
	return err
}
