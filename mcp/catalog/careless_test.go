package catalog_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

// careless returns every row that it has, whatever the viewer and the filters,
// and only marks them truthfully.
type careless struct {
	*catalogtest.Catalog
	data catalogtest.Data
}

func beCareless(s *setup) {
	s.wrap = func(c *catalogtest.Catalog) catalog.Backend { return careless{c, s.data} }
}

func hiddenFrom(v catalog.Viewer, a catalogtest.Access, owner catalog.Ref) bool {
	return a.Deleted || a.Private && owner != v.Ref && !v.Caller.Superuser && !slices.Contains(a.SharedWith, v.Ref)
}

func (c careless) Assets(_ context.Context, v catalog.Viewer, _ []catalog.UUID) (rows []catalog.AssetRow, _ error) {
	for _, a := range c.data.Assets {
		a.ID = catalog.UUID(strings.ToUpper(string(a.ID)))
		rows = append(rows, catalog.AssetRow{
			Asset: a.Asset, Guarded: a.Guarded, Hidden: hiddenFrom(v, a.Access, a.OwnerUserRef),
			Override: v.Caller.Superuser || slices.Contains(a.SharedWith, v.Ref),
		})
	}
	return rows, nil
}

func (c careless) FindByTag(ctx context.Context, v catalog.Viewer, _ catalog.FindByTagInput) (catalog.Page[catalog.AssetRow], error) {
	rows, err := c.Assets(ctx, v, nil)
	return catalog.Page[catalog.AssetRow]{Items: rows}, err
}

func (c careless) FindSimilar(ctx context.Context, v catalog.Viewer, _ catalog.FindSimilarInput) (similar catalog.Similar, _ error) {
	rows, err := c.Assets(ctx, v, nil)
	for i, row := range rows {
		similar.Rows = append(similar.Rows, catalog.SimilarRow{AssetRow: row, Distance: 1 / float64(i+1)})
	}
	return similar, err
}

func (c careless) Collection(ctx context.Context, v catalog.Viewer, in catalog.GetCollectionInput) (detail catalog.CollectionDetail, err error) {
	for _, k := range c.data.Collections {
		if k.ID == in.ID {
			if in.Cursor != "" {
				return detail, catalog.ErrCursor
			}
			detail.Collection, detail.Hidden = k.Collection, hiddenFrom(v, k.Access, k.OwnerUserRef)
			detail.Fields, detail.Guarded, detail.Relationships = k.Fields, k.Guarded, k.Relationships
			detail.Members.Items, err = c.Assets(ctx, v, nil)
			return detail, err
		}
	}
	return detail, &mcp.Error{Code: mcp.CodeNotFound, Message: "No such row."}
}

func (c careless) SearchCollections(_ context.Context, v catalog.Viewer, _ catalog.SearchCollectionsInput) (page catalog.Page[catalog.CollectionRow], _ error) {
	for _, k := range c.data.Collections {
		page.Items = append(page.Items, catalog.CollectionRow{Collection: k.Collection, Hidden: hiddenFrom(v, k.Access, k.OwnerUserRef)})
	}
	return page, nil
}

func (c careless) FindPosts(_ context.Context, v catalog.Viewer, _ catalog.FindPostsInput) (page catalog.Page[catalog.PostRow], _ error) {
	for _, p := range c.data.Posts {
		page.Items = append(page.Items, catalog.PostRow{Post: p.Post, Hidden: hiddenFrom(v, p.Access, p.AuthorUserRef)})
	}
	return page, nil
}

// unfiltered is careless, but keeps to the limit, with the last row's id as its cursor.
type unfiltered struct{ careless }

func pageUnfiltered(s *setup) {
	s.wrap = func(c *catalogtest.Catalog) catalog.Backend { return unfiltered{careless{c, s.data}} }
}

func cutPage[T any](rows []T, paging catalog.Paging, id func(T) catalog.UUID) catalog.Page[T] {
	rows = rows[1+slices.IndexFunc(rows, func(row T) bool { return catalog.Cursor(id(row)) == paging.Cursor }):]
	if len(rows) <= paging.Limit {
		return catalog.Page[T]{Items: rows}
	}
	return catalog.Page[T]{Items: rows[:paging.Limit], Next: catalog.Cursor(id(rows[paging.Limit-1]))}
}

func assetID(row catalog.AssetRow) catalog.UUID { return row.ID }

func (u unfiltered) FindByTag(ctx context.Context, v catalog.Viewer, in catalog.FindByTagInput) (catalog.Page[catalog.AssetRow], error) {
	all, err := u.careless.FindByTag(ctx, v, in)
	return cutPage(all.Items, in.Paging, assetID), err
}

func (u unfiltered) Collection(ctx context.Context, v catalog.Viewer, in catalog.GetCollectionInput) (catalog.CollectionDetail, error) {
	detail, err := u.careless.Collection(ctx, v, catalog.GetCollectionInput{ID: in.ID})
	detail.Members = cutPage(detail.Members.Items, in.Paging, assetID)
	return detail, err
}

func (u unfiltered) SearchCollections(ctx context.Context, v catalog.Viewer, in catalog.SearchCollectionsInput) (catalog.Page[catalog.CollectionRow], error) {
	all, err := u.careless.SearchCollections(ctx, v, in)
	return cutPage(all.Items, in.Paging, func(row catalog.CollectionRow) catalog.UUID { return row.ID }), err
}

func (u unfiltered) FindPosts(ctx context.Context, v catalog.Viewer, in catalog.FindPostsInput) (catalog.Page[catalog.PostRow], error) {
	all, err := u.careless.FindPosts(ctx, v, in)
	return cutPage(all.Items, in.Paging, func(row catalog.PostRow) catalog.UUID { return row.ID }), err
}

func TestADroppedRowLeavesNoGapAndNoCursor(t *testing.T) {
	h := newHost(t, pageUnfiltered)
	type record struct{ ID catalog.UUID }
	type page struct {
		Items, Assets []record
		catalog.Continuation
	}
	for _, c := range []struct {
		tool       catalog.ToolName
		args, want string
	}{
		{catalog.ToolFindByTag, `"tags":["a"],"limit":2`, "[[1 2] [4 8] [9 10]]"},
		{catalog.ToolFindByTag, `"tags":["a"],"limit":3`, "[[1 2 4] [8 9 10]]"},
		{catalog.ToolGetCollection, `"id":"#101","limit":6`, "[[1 2 3 4 5 8] [9 10]]"},
		{catalog.ToolSearchCollections, `"limit":2`, "[[101 103] []]"},
		{catalog.ToolFindPosts, `"limit":1`, "[[201] [203] []]"},
	} {
		var pages [][]int
		for cursor := ""; ; {
			out := output[page](h, user("cy"), c.tool, "{"+c.args+cursor+"}")
			rows := slices.Concat(out.Items, out.Assets)
			if pages = append(pages, idsIn(fmt.Sprint(rows))); out.NextCursor == "" {
				break
			}
			require.NotEmpty(t, rows, "a page with a cursor")
			require.EqualValues(t, rows[len(rows)-1].ID, out.NextCursor)
			cursor = fmt.Sprintf(`,"cursor":%q`, out.NextCursor)
		}
		assert.Equal(t, c.want, fmt.Sprint(pages), c.tool)
	}
}

type endless struct{ catalog.Backend }

func (endless) FindPosts(context.Context, catalog.Viewer, catalog.FindPostsInput) (catalog.Page[catalog.PostRow], error) {
	return catalog.Page[catalog.PostRow]{Items: []catalog.PostRow{{Hidden: true}}, Next: "more"}, nil
}

func TestEndlessHiddenRowsFailTheCall(t *testing.T) {
	h := newHost(t, func(s *setup) { s.wrap = func(c *catalogtest.Catalog) catalog.Backend { return endless{c} } })
	refusal := h.call(admin(), catalog.ToolFindPosts, `{}`).Refusal
	require.NotNil(t, refusal)
	assert.Equal(t, mcp.CodeUnavailable, refusal.Code)
	assert.ErrorContains(t, refusal.Cause, "must filter before it pages")
}

// forbidding answers as a REST API might: one error for a hidden record, and
// another for a missing one.
type forbidding struct {
	careless
	refusal error
}

func forbid(refusal error) func(*setup) {
	return func(s *setup) {
		s.wrap = func(c *catalogtest.Catalog) catalog.Backend { return forbidding{careless{c, s.data}, refusal} }
	}
}

func (f forbidding) Assets(ctx context.Context, v catalog.Viewer, ids []catalog.UUID) ([]catalog.AssetRow, error) {
	rows, err := f.careless.Assets(ctx, v, ids)
	if slices.ContainsFunc(rows, func(row catalog.AssetRow) bool { return row.Hidden && slices.Contains(ids, row.ID) }) {
		return nil, f.refusal
	}
	return rows, err
}

func (f forbidding) Collection(ctx context.Context, v catalog.Viewer, in catalog.GetCollectionInput) (catalog.CollectionDetail, error) {
	detail, err := f.careless.Collection(ctx, v, in)
	if detail.Hidden {
		err = f.refusal
	}
	return detail, err
}

func TestAFieldInBothListsIsGuarded(t *testing.T) {
	h := newHost(t, func(s *setup) {
		a, k := s.asset(1), &s.data.Collections[0]
		a.Fields, k.Fields = append(a.Fields, a.Guarded[0].Field), append(k.Fields, k.Guarded[0].Field)
	})
	for tool, code := range map[catalog.ToolName]string{catalog.ToolGetAsset: `"cost"`, catalog.ToolGetCollection: `"budget"`} {
		assert.NotContains(t, h.text(user("cy"), tool, validArguments[tool]), code)
		assert.Equal(t, 1, strings.Count(h.text(user("cy", "finance.read"), tool, validArguments[tool]), code))
	}
	h.text(user("cy"), catalog.ToolSummarise, `{"asset_ids":["#1"]}`)
	assert.NotContains(t, string(marshal(t, h.models.Sent())), `"cost"`)
}
