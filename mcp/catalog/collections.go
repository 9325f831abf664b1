package catalog

import (
	"context"
	"slices"
)

func (c *call) getCollection(ctx context.Context, in GetCollectionInput) (out GetCollectionOutput, err error) {
	var detail CollectionDetail
	members, err := fillPage(&in.Paging, func() (_ Page[AssetRow], err error) {
		detail, err = c.backend.Collection(ctx, c.viewer, in)
		if err == nil && (detail.Hidden || detail.ID.lower() != in.ID) {
			err = ErrNotFound
		}
		return detail.Members, c.concealed(ctx, err, KindCollection, in.ID)
	}, func(row AssetRow) bool { return c.viewer.Clearance(row) != AssetHidden })
	if err != nil {
		return out, err
	}
	out.Collection, out.NextCursor = detail.record(), members.Next
	for _, row := range members.Items {
		if view, _ := c.viewer.View(row); view.Asset != nil {
			out.Assets = append(out.Assets, Member{Card: &view.Asset.Card})
		} else {
			out.Assets = append(out.Assets, Member{Withheld: view.Withheld})
		}
	}
	if out.Fields, err = c.dropHiddenReferences(ctx, c.viewer.Fields(detail.Fields, detail.Guarded)); err != nil {
		return out, err
	}
	out.Relationships, err = c.visibleRelationships(ctx, detail.Relationships)
	return out, err
}

func (row CollectionRow) record() Collection {
	if row.Sensitivity != "" {
		row.Sensitivity = row.Sensitivity.orRestricted()
	}
	return row.Collection
}

func (c *call) visibleRelationships(ctx context.Context, all []Relationship) ([]Relationship, error) {
	kinds := map[Relation]RecordKind{RelationPost: KindPost, RelationCollection: KindCollection, RelationCoverAsset: KindAsset}
	kept := slices.Clone(all)
	for relation, kind := range kinds {
		var ids []UUID
		for _, r := range all {
			if r.Kind == relation {
				ids = append(ids, r.ID)
			}
		}
		visible, err := c.visible(ctx, kind, ids)
		if err != nil {
			return nil, err
		}
		kept = slices.DeleteFunc(kept, func(r Relationship) bool { return r.Kind == relation && visible.hides(r.ID) })
	}
	return kept, nil
}

func (c *call) searchCollections(ctx context.Context, in SearchCollectionsInput) (out SearchCollectionsOutput, err error) {
	page, err := fillPage(&in.Paging,
		func() (Page[CollectionRow], error) { return c.backend.SearchCollections(ctx, c.viewer, in) },
		func(row CollectionRow) bool { return !row.Hidden })
	for _, row := range page.Items {
		out.Items = append(out.Items, row.record())
	}
	out.NextCursor = page.Next
	return out, err
}

func (c *call) findPosts(ctx context.Context, in FindPostsInput) (out FindPostsOutput, err error) {
	page, err := fillPage(&in.Paging,
		func() (Page[PostRow], error) { return c.backend.FindPosts(ctx, c.viewer, in) },
		func(row PostRow) bool { return !row.Hidden && row.State != StateDeleted })
	if err != nil {
		return out, err
	}
	var ids []UUID
	for _, row := range page.Items {
		out.Items = append(out.Items, row.Post)
		ids = append(append(ids, row.AssetIDs...), row.CoverAssetID)
	}
	visible, err := c.visible(ctx, KindAsset, ids)
	for i := range out.Items {
		post := &out.Items[i]
		post.AssetIDs = slices.DeleteFunc(slices.Clone(post.AssetIDs), visible.hides)
		if visible.hides(post.CoverAssetID) {
			post.CoverAssetID = ""
		}
	}
	out.NextCursor = page.Next
	return out, err
}
