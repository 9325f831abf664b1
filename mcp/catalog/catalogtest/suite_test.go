package catalogtest_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/internal/suite/suitetest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

func ExampleTestBackend() {
	err := catalogtest.TestBackend(context.Background(), func(_ context.Context, data catalogtest.Data) (catalogtest.Store, error) {
		return catalogtest.NewCatalog(data), nil // a host loads data into a scratch database
	})
	fmt.Println(err)
	// Output: <nil>
}

func ExampleTools() {
	reg, _ := mcp.NewRegistry(nil, catalogtest.Tools(nil))
	list, err := reg.List(context.Background(), catalogtest.Caller("ada"))
	fmt.Println(len(list.Tools), err)
	// Output: 9 <nil>
}

func TestALocalAssetOutranksACachedNamesake(t *testing.T) {
	data := catalogtest.Sample()
	door, sketch := data.Assets[8], data.Assets[8]
	door.ID, sketch.ID = catalogtest.ID(1), catalogtest.ID(6)
	data.Assets = slices.Concat([]catalogtest.Asset{door}, data.Assets, []catalogtest.Asset{sketch})
	c, cy := catalogtest.NewCatalog(data), catalog.Viewer{User: catalog.User{Ref: 3}}

	rows, err := c.Assets(t.Context(), cy, []catalog.UUID{door.ID})
	require.NoError(t, err)
	require.Len(t, rows, 1)
	assert.EqualValues(t, "Oak door", rows[0].Title)

	visible, err := c.Visible(t.Context(), cy, catalog.KindAsset, []catalog.UUID{sketch.ID})
	require.NoError(t, err)
	assert.Empty(t, visible, "the local sketch is private")
}

// flaws lists, for each check, the flaws of a flawedCatalog that it must catch.
var flaws = map[string][]string{
	"user":              {"no teams"},
	"clearance":         {"everyone is admin", "no shares", "keeps deleted", "no team ids"},
	"records":           {"guarded fields are open", "no usernames", "embargo is team"},
	"list-records":      {"no origins", "no memberships", "no covers"},
	"collection-fields": {"guarded fields are open"},
	"visible":           {"all visible", "everyone is admin"},
	"tag-filters":       {"tags fold case", "all is any", "ignores status"},
	"tag-visibility":    {"filters after paging", "keeps deleted"},
	"paging":            {"oldest first", "ignores limit", "endless pages", "cursor holds the limit"},
	"bad-cursor":        {"ignores cursor", "cursor error of its own"},
	"similarity":        {"other metric", "finds federated", "hides no embedding"},
	"collection":        {"sorts members", "drops withheld members", "everyone is admin", "no relationships"},
	"collection-search": {"wildcards", "absent matches", "everyone is admin"},
	"posts":             {"ignores author", "everyone is admin"},
	"remotes":           {"ignores host"},
	"audit-query":       {"total of page", "ignores token", "exclusive until"},
	"audit-record":      {"loses events", "loses metadata", "pages by offset"},
}

func TestBackendCatchesFlaws(t *testing.T) {
	run := func(flaw string) error {
		return catalogtest.TestBackend(t.Context(), func(_ context.Context, data catalogtest.Data) (catalogtest.Store, error) {
			return newFlawedCatalog(flaw, data), nil
		})
	}
	require.NoError(t, run(""), "without a flaw the store must pass")
	for check, flaws := range flaws {
		for _, flaw := range flaws {
			t.Run(check+"/"+flaw, func(t *testing.T) { assert.Contains(t, suitetest.Failed(t, run(flaw)), check) })
		}
	}
}

func TestBackendReportsPanicsInEveryCheck(t *testing.T) {
	err := catalogtest.TestBackend(t.Context(), func(context.Context, catalogtest.Data) (catalogtest.Store, error) {
		return flawedCatalog{}, nil
	})
	assert.ElementsMatch(t, slices.Collect(maps.Keys(flaws)), suitetest.Failed(t, err), "every check needs a flaw that proves it")
}

func TestBackendNeedsItsData(t *testing.T) {
	failure := errors.New("no database")
	assert.Error(t, catalogtest.TestBackend(t.Context(), nil))
	assert.ErrorIs(t, catalogtest.TestBackend(t.Context(), func(context.Context, catalogtest.Data) (catalogtest.Store, error) {
		return nil, failure
	}), failure)
}

type flawedCatalog struct {
	*catalogtest.Catalog
	flaw string
}

func newFlawedCatalog(flaw string, data catalogtest.Data) flawedCatalog {
	for i := range data.Assets {
		switch a := &data.Assets[i]; flaw {
		case "no shares":
			a.SharedWith = nil
		case "keeps deleted":
			a.Deleted = false
		case "no team ids":
			a.TeamID = ""
		case "embargo is team":
			if a.Sensitivity == catalog.SensitivityEmbargo {
				a.Sensitivity = catalog.SensitivityTeam
			}
		case "finds federated", "no origins":
			a.Origin = nil
		case "guarded fields are open":
			for _, g := range a.Guarded {
				a.Fields, a.Guarded = append(a.Fields, g.Field), nil
			}
		case "tags fold case":
			for _, tag := range a.Tags {
				a.Tags = append(a.Tags, catalog.Tag(strings.ToLower(string(tag))))
			}
		}
	}
	for i := range data.Collections {
		switch k := &data.Collections[i]; flaw {
		case "sorts members":
			slices.Sort(k.Members)
		case "no relationships":
			k.Relationships = nil
		case "absent matches":
			k.Sensitivity = cmp.Or(k.Sensitivity, catalog.SensitivityPublic)
		case "no memberships":
			k.Membership = ""
		case "guarded fields are open":
			for _, g := range k.Guarded {
				k.Fields, k.Guarded = append(k.Fields, g.Field), nil
			}
		}
	}
	switch flaw {
	case "no covers":
		data.Posts[2].CoverAssetID = ""
	case "no teams":
		data.Users[0].Teams = nil
	case "no usernames":
		data.Users = nil
	}
	return flawedCatalog{catalogtest.NewCatalog(data), flaw}
}

func (f flawedCatalog) as(v catalog.Viewer) catalog.Viewer {
	v.Caller.Superuser = v.Caller.Superuser || f.flaw == "everyone is admin"
	return v
}

func (f flawedCatalog) Assets(ctx context.Context, v catalog.Viewer, ids []catalog.UUID) ([]catalog.AssetRow, error) {
	return f.Catalog.Assets(ctx, f.as(v), ids)
}

func (f flawedCatalog) Visible(ctx context.Context, v catalog.Viewer, kind catalog.RecordKind, ids []catalog.UUID) ([]catalog.UUID, error) {
	if f.flaw == "all visible" {
		return ids, nil
	}
	return f.Catalog.Visible(ctx, f.as(v), kind, ids)
}

func (f flawedCatalog) FindByTag(ctx context.Context, v catalog.Viewer, in catalog.FindByTagInput) (catalog.Page[catalog.AssetRow], error) {
	reader := v
	switch f.flaw {
	case "all is any":
		in.Match = catalog.MatchAny
	case "ignores status":
		in.Status = ""
	case "ignores limit":
		in.Limit = 50
	case "ignores cursor", "endless pages":
		in.Cursor = ""
	case "filters after paging":
		reader.Caller.Superuser = true
	case "cursor holds the limit":
		in.Cursor = catalog.Cursor(strings.TrimPrefix(string(in.Cursor), strconv.Itoa(in.Limit)))
	}
	page, err := f.Catalog.FindByTag(ctx, reader, in)
	switch {
	case f.flaw == "cursor holds the limit" && page.Next != "":
		page.Next = catalog.Cursor(strconv.Itoa(in.Limit)) + page.Next
	case f.flaw == "oldest first":
		slices.Reverse(page.Items)
	case f.flaw == "cursor error of its own" && err != nil:
		err = errors.New("illegal base64")
	case f.flaw == "filters after paging":
		page.Items = slices.DeleteFunc(page.Items, func(row catalog.AssetRow) bool {
			own, _ := f.Catalog.Assets(ctx, v, []catalog.UUID{row.ID})
			return len(own) == 0 || v.Clearance(own[0]) != catalog.AssetReadable
		})
	}
	return page, err
}

func (f flawedCatalog) FindSimilar(ctx context.Context, v catalog.Viewer, in catalog.FindSimilarInput) (catalog.Similar, error) {
	similar, err := f.Catalog.FindSimilar(ctx, v, in)
	similar.NoEmbedding = similar.NoEmbedding && f.flaw != "hides no embedding"
	if f.flaw == "other metric" {
		for i := range similar.Rows {
			similar.Rows[i].Distance *= 2
		}
	}
	return similar, err
}

func (f flawedCatalog) Collection(ctx context.Context, v catalog.Viewer, in catalog.GetCollectionInput) (catalog.CollectionDetail, error) {
	detail, err := f.Catalog.Collection(ctx, f.as(v), in)
	detail.Members.Items = slices.DeleteFunc(detail.Members.Items, func(row catalog.AssetRow) bool {
		return f.flaw == "drops withheld members" && v.Clearance(row) == catalog.AssetWithheld
	})
	return detail, err
}

func (f flawedCatalog) SearchCollections(ctx context.Context, v catalog.Viewer, in catalog.SearchCollectionsInput) (catalog.Page[catalog.CollectionRow], error) {
	if f.flaw == "wildcards" {
		in.Name = catalog.Query(strings.Trim(string(in.Name), "%"))
	}
	return f.Catalog.SearchCollections(ctx, f.as(v), in)
}

func (f flawedCatalog) FindPosts(ctx context.Context, v catalog.Viewer, in catalog.FindPostsInput) (catalog.Page[catalog.PostRow], error) {
	if f.flaw == "ignores author" {
		in.AuthorUserRef = 0
	}
	return f.Catalog.FindPosts(ctx, f.as(v), in)
}

func (f flawedCatalog) RemoteAsset(ctx context.Context, v catalog.Viewer, ref catalog.Reference) (catalog.AssetRow, error) {
	if f.flaw == "ignores host" {
		ref.Host = "peer.example.org"
	}
	return f.Catalog.RemoteAsset(ctx, v, ref)
}

func (f flawedCatalog) QueryAudit(ctx context.Context, v catalog.Viewer, in catalog.QueryAuditInput) (catalog.Page[catalog.Event], catalog.Count, error) {
	switch {
	case f.flaw == "ignores token":
		in.TokenID = ""
	case f.flaw == "exclusive until" && in.Until != "":
		in.Until = catalog.TimeOf(in.Until.Time().Add(-1))
	case f.flaw == "pages by offset":
		offset, _ := strconv.Atoi(string(in.Cursor))
		in.Cursor, in.Limit = "", offset+in.Limit
		page, total, err := f.Catalog.QueryAudit(ctx, v, in)
		if page.Items = page.Items[offset:]; page.Next != "" {
			page.Next = catalog.Cursor(strconv.Itoa(in.Limit))
		}
		return page, total, err
	}
	page, total, err := f.Catalog.QueryAudit(ctx, v, in)
	if f.flaw == "total of page" {
		total = catalog.Count(len(page.Items))
	}
	return page, total, err
}

func (f flawedCatalog) Record(ctx context.Context, e catalog.Event) error {
	switch f.flaw {
	case "loses events":
		return nil
	case "loses metadata":
		e.Metadata = []byte(`{"tool":"summarise_assets"}`)
	}
	return f.Catalog.Record(ctx, e)
}
