package modeltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// stagedURIs returns the addresses of a candidate's four originals and of its manifest.
func stagedURIs(resolution, candidate contracts.Segment) (uris [5]contracts.ResourceURI) {
	for i, view := range contracts.ViewKinds() {
		uris[i] = contracts.ResourceURI{Template: contracts.CandidateOriginalTemplate, ResolutionID: resolution, CandidateID: candidate, View: view}
	}
	uris[4] = contracts.ResourceURI{Template: contracts.CandidateManifestTemplate, ResolutionID: resolution, CandidateID: candidate}
	return uris
}

// stagedFiles reads the four originals of a candidate and its manifest, if it has one.
func stagedFiles(ctx context.Context, p *probe, shown model.ResolutionOutput) (files [5]string, err error) {
	for i, uri := range stagedURIs(shown.Resolution.ResolutionID, shown.Resolution.BestCandidate.CandidateID) {
		files[i], err = p.read(ctx, p.Owner, uri)
		if err != nil && (uri.View != "" || !hasCode(err, mcp.CodeNotFound)) {
			return files, err
		}
	}
	return files, nil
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

func checkFourViews(ctx context.Context, p *probe) error {
	for _, in := range p.inputs() {
		shown, err := p.resolve(ctx, p.Owner, in)
		if err != nil {
			return err
		}
		if err := p.fourViews(ctx, shown.Review); err != nil {
			return fmt.Errorf("the candidate: %w", err)
		}
	}
	found, err := callTool[model.SearchOutput](ctx, p, p.Owner, model.ToolSearch, model.SearchInput{Request: p.Request})
	if err != nil {
		return err
	}
	if err := p.fourViews(ctx, found.Review); err != nil {
		return fmt.Errorf("the match of a search: %w", err)
	}
	return nil
}

// fourViews checks the pictures of a review, if there is one.
func (p *probe) fourViews(ctx context.Context, shown *review.Envelope) error {
	if shown == nil {
		return nil
	}
	served, err := p.originalHashes(ctx, shown.Subject.OriginalURI(contracts.ViewFront))
	if err != nil {
		return err
	}
	if served != shown.OriginalHashes() {
		return errors.New("the originals that are served are not those that its review names")
	}
	var previews [4]contracts.Hash
	for i, view := range shown.Views {
		previews[i] = view.Preview.SHA256
	}
	return cmp.Or(differentViews("original", served), differentViews("preview", previews))
}

// originalHashes reads the four views of what uri is about.
func (p *probe) originalHashes(ctx context.Context, uri contracts.ResourceURI) (hashes [4]contracts.Hash, _ error) {
	for i, view := range contracts.ViewKinds() {
		uri.View = view
		png, err := p.read(ctx, p.Owner, uri)
		if err != nil {
			return hashes, err
		}
		hashes[i] = contracts.HashOf([]byte(png))
	}
	return hashes, nil
}

// differentViews compares only the isometric view with the others, since a crate
// looks the same from the front, the left and the top.
func differentViews(what string, hashes [4]contracts.Hash) error {
	if i := slices.Index(hashes[:3], hashes[3]); i >= 0 {
		return fmt.Errorf("the %s %s is the same picture as the isometric one", contracts.ViewKinds()[i], what)
	}
	return nil
}
