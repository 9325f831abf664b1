package catalog

import (
	"cmp"
	"context"
	"slices"
)

func (c *call) findByTag(ctx context.Context, in FindByTagInput) (out FindByTagOutput, err error) {
	page, err := fillPage(&in.Paging,
		func() (Page[AssetRow], error) { return c.backend.FindByTag(ctx, c.viewer, in) },
		// Even a stub would show that the asset has these tags.
		func(row AssetRow) bool { return c.viewer.Clearance(row) == AssetReadable })
	for _, row := range page.Items {
		view, _ := c.viewer.View(row)
		out.Items = append(out.Items, view.Asset.Card)
	}
	out.NextCursor = page.Next
	return out, err
}

func (c *call) findSimilar(ctx context.Context, in FindSimilarInput) (out FindSimilarOutput, err error) {
	if in.AssetID != "" {
		anchor, err := c.readable(ctx, []UUID{in.AssetID})
		if err != nil {
			return out, err
		}
		if anchor[0].Origin != nil {
			return out, invalid("/asset_id", "must be an asset of this server; for one with an origin, search by description")
		}
	}
	similar, err := c.backend.FindSimilar(ctx, c.viewer, in)
	if err := checkPage(similar.Rows, in.Limit, err); err != nil || similar.NoEmbedding && in.AssetID != "" {
		return out, err
	}
	out.AnchorHasEmbedding = true
	for _, row := range similar.Rows {
		if view, _ := c.viewer.View(row.AssetRow); view.Asset != nil && row.Origin == nil && row.ID.lower() != in.AssetID {
			out.Results = append(out.Results, Neighbour{view.Asset.Card, row.Distance})
		}
	}
	slices.SortStableFunc(out.Results, func(a, b Neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
	return out, nil
}

func (c *call) getAsset(ctx context.Context, in GetAssetInput) (out GetAssetOutput, err error) {
	ref, err := in.Reference(c.Host)
	if err != nil {
		return out, err
	}
	rows, err := c.lookUp(ctx, ref)
	if err != nil {
		return out, hostError(c.concealed(ctx, err, KindAsset, ref.ID))
	}
	i := slices.IndexFunc(rows, ref.names)
	if i < 0 {
		return out, ErrNotFound
	}
	view, ok := c.viewer.View(rows[i])
	if !ok {
		return out, ErrNotFound
	}
	if view.Asset != nil {
		view.Asset.Fields, err = c.dropHiddenReferences(ctx, view.Asset.Fields)
	}
	return GetAssetOutput{Asset: view}, err
}

func (c *call) lookUp(ctx context.Context, ref Reference) ([]AssetRow, error) {
	switch {
	case ref.Host == "":
		return c.backend.Assets(ctx, c.viewer, []UUID{ref.ID})
	case c.Remotes == nil:
		return nil, nil
	}
	row, err := c.Remotes.RemoteAsset(ctx, c.viewer, ref)
	return []AssetRow{row}, err
}

// readable returns the assets in the order of ids, or NOT_FOUND unless the
// viewer may read them all.
func (c *call) readable(ctx context.Context, ids []UUID) ([]Asset, error) {
	rows, err := c.backend.Assets(ctx, c.viewer, slices.Clone(ids))
	if err != nil {
		return nil, hostError(c.concealed(ctx, err, KindAsset, ids...))
	}
	byID := map[UUID]*Asset{}
	for _, row := range rows {
		if _, seen := byID[row.ID.lower()]; !seen || row.Origin == nil { // a local asset outranks a cached namesake
			view, _ := c.viewer.View(row)
			byID[row.ID.lower()] = view.Asset
		}
	}
	assets := make([]Asset, len(ids))
	for i, id := range ids {
		if byID[id] == nil {
			return nil, ErrNotFound
		}
		assets[i] = *byID[id]
	}
	return assets, nil
}

// dropHiddenReferences removes, in place, the fields that point to hidden assets.
func (c *call) dropHiddenReferences(ctx context.Context, fields []Field) ([]Field, error) {
	var ids []UUID
	for _, f := range fields {
		ids = append(ids, f.Ref)
	}
	visible, err := c.visible(ctx, KindAsset, ids)
	return slices.DeleteFunc(fields, func(f Field) bool { return f.Ref != "" && visible.hides(f.Ref) }), err
}
