package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// published returns a catalogue model, or [model.ErrNotFound].
func (e *Engine) published(ctx context.Context, ref Ref) (*candidate, error) {
	if _, err := schema.Normalize(ref); err != nil {
		return nil, fmt.Errorf("workflow: the name of a catalogue version: %w", err)
	}
	m, err := e.cfg.Catalog.Model(ctx, ref)
	if err != nil {
		return nil, err
	}
	if m, err = m.offerable(); err != nil {
		return nil, fmt.Errorf("workflow: the catalogue model %s, version %s: %w", ref.AssetID, ref.Version, err)
	}
	return &candidate{Ref: &ref, Model: m}, nil
}

// at returns the model that a URI speaks of. A candidate is looked up in its
// resolution, so one from another resolution, or one never offered, is not found.
func (e *Engine) at(ctx context.Context, call model.Call, uri contracts.ResourceURI) (*candidate, error) {
	if uri.ResolutionID == "" {
		return e.published(ctx, Ref{uri.AssetID, uri.Version})
	}
	r, err := e.load(ctx, uri.ResolutionID)
	if err != nil {
		return nil, err
	}
	if c := r.shown(uri.CandidateID); c != nil && r.record.Owner == call.Requester {
		return c, nil
	}
	return nil, model.ErrNotFound
}

// fetch returns one of the contents of c, which if it is an import is staged
// under the resolution with that id.
func (e *Engine) fetch(ctx context.Context, id contracts.Segment, c *candidate, hash contracts.Hash) ([]byte, error) {
	if c.Ref != nil {
		return e.cfg.Catalog.Read(ctx, *c.Ref, hash)
	}
	return e.cfg.Store.File(ctx, id, hash)
}

// read is like fetch, and checks the hash.
func (e *Engine) read(ctx context.Context, id contracts.Segment, c *candidate, hash contracts.Hash) ([]byte, error) {
	data, err := e.fetch(ctx, id, c, hash)
	if err == nil && contracts.HashOf(data) != hash {
		return nil, fmt.Errorf("workflow: a file of %s does not have the hash %s", c.identifier(), hash)
	}
	return data, err
}

func (b backend) Promoted(ctx context.Context, _ model.Call, id contracts.AssetID, version contracts.ImmutableVersion) (bool, error) {
	_, err := b.cfg.Catalog.Model(ctx, Ref{id, version})
	if errors.Is(err, model.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Previews leaves the hashes to the registry, which checks them against the review.
func (b backend) Previews(ctx context.Context, call model.Call, subject review.Subject) (images review.Images, err error) {
	uri := subject.OriginalURI(contracts.ViewFront)
	c, err := b.at(ctx, call, uri)
	for i := 0; err == nil && i < len(images); i++ {
		images[i], err = b.fetch(ctx, uri.ResolutionID, c, c.Model.Views[i].Preview)
	}
	return images, err
}

func (b backend) Original(ctx context.Context, call model.Call, uri contracts.ResourceURI) ([]byte, error) {
	kinds := contracts.ViewKinds()
	view := slices.Index(kinds[:], uri.View)
	if view < 0 {
		return nil, model.ErrNotFound
	}
	c, err := b.at(ctx, call, uri)
	if err != nil {
		return nil, err
	}
	return b.read(ctx, uri.ResolutionID, c, c.Model.Views[view].Original)
}
