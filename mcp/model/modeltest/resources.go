package modeltest

import (
	"bytes"
	"context"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// lookUp returns the asset that uri is about, promoted or not, or nil.
func (b *Backend) lookUp(uri contracts.ResourceURI) *asset {
	b.mu.RLock()
	defer b.mu.RUnlock()
	if r := b.resolutions[uri.ResolutionID]; r != nil {
		return r.offered[uri.CandidateID]
	}
	named := func(a *asset) bool { return a.ref.AssetID == uri.AssetID && a.ref.Version == uri.Version }
	if i := slices.IndexFunc(b.promoted, named); i >= 0 {
		return b.promoted[i]
	}
	if named(b.draft) {
		return b.draft
	}
	return nil
}

// Promoted implements [model.Backend].
func (b *Backend) Promoted(_ context.Context, _ model.Call, id contracts.AssetID, version contracts.ImmutableVersion) (bool, error) {
	a := b.lookUp(contracts.ResourceURI{AssetID: id, Version: version})
	return a != nil && a != b.draft, nil
}

// Previews implements [model.Backend].
func (b *Backend) Previews(_ context.Context, _ model.Call, subject review.Subject) (review.Images, error) {
	a := b.lookUp(subject.OriginalURI(contracts.ViewFront))
	if a == nil {
		return review.Images{}, model.ErrNotFound
	}
	previews, _ := a.pictures()
	for i := range previews {
		previews[i] = bytes.Clone(previews[i]) // every Backend shares the drawings
	}
	return previews, nil
}

// Original implements [model.Backend].
func (b *Backend) Original(_ context.Context, _ model.Call, uri contracts.ResourceURI) ([]byte, error) {
	a, views := b.lookUp(uri), contracts.ViewKinds()
	i := slices.Index(views[:], uri.View)
	if a == nil || i < 0 {
		return nil, model.ErrNotFound
	}
	_, originals := a.pictures()
	return bytes.Clone(originals[i]), nil
}

// Manifest implements [model.Backend]. The manifest lists the model's boxes.
func (b *Backend) Manifest(_ context.Context, _ model.Call, uri contracts.ResourceURI) (model.Manifest, error) {
	a := b.lookUp(uri)
	if a == nil {
		return model.Manifest{}, model.ErrNotFound
	}
	body, err := schema.Marshal(struct {
		ContentHash contracts.Hash             `json:"contentHash"`
		Coordinates contracts.CoordinateSystem `json:"coordinateSystem"`
		Boxes       []contracts.Bounds         `json:"boxes"`
	}{ContentHash: a.ref.ContentHash, Boxes: a.Boxes})
	return model.Manifest{Vouched: body}, err
}
