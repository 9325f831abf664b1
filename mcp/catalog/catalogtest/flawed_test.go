package catalogtest_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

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
		case "ignores the state deleted":
			if a.State == catalog.StateDeleted {
				a.State = "published"
			}
		case "any team reads", "no team is a team", "teammates read restricted", "teammates read embargoed", "teammates see private", "remote owner is local":
			for _, u := range data.Users {
				if letsIn(flaw, u, *a) {
					a.SharedWith = append(a.SharedWith, u.Ref)
				}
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
	case "posts ignore the state deleted":
		data.Posts[4].State = "published"
	case "only the first team":
		data.Users[4].Teams = data.Users[4].Teams[:1]
	case "no teams":
		data.Users[0].Teams = nil
	case "no usernames":
		data.Users = nil
	}
	return flawedCatalog{catalogtest.NewCatalog(data), flaw}
}

// letsIn reports whether a flawed test of access wrongly lets u read a.
func letsIn(flaw string, u catalogtest.User, a catalogtest.Asset) bool {
	inTeam, forTeam := slices.Contains(u.Teams, a.TeamID), a.Sensitivity == catalog.SensitivityTeam && !a.Private
	return map[string]bool{
		"any team reads":            forTeam && a.TeamID != "" && len(u.Teams) > 0,
		"no team is a team":         forTeam && a.TeamID == "" && len(u.Teams) == 0,
		"teammates read restricted": inTeam && a.Sensitivity == catalog.SensitivityRestricted,
		"teammates read embargoed":  inTeam && a.Sensitivity == catalog.SensitivityEmbargo,
		"teammates see private":     inTeam && a.Private,
		"remote owner is local":     a.Origin != nil && a.OwnerUserRef == u.Ref,
	}[flaw]
}

func (f flawedCatalog) as(v catalog.Viewer) catalog.Viewer {
	v.Caller.Superuser = v.Caller.Superuser || f.flaw == "everyone is admin"
	return v
}

func (f flawedCatalog) Assets(ctx context.Context, v catalog.Viewer, ids []catalog.UUID) ([]catalog.AssetRow, error) {
	rows, err := f.Catalog.Assets(ctx, f.as(v), ids)
	for i := range rows {
		if f.flaw == "names a remote owner locally" && rows[i].OwnerUserRef == 3 {
			rows[i].OwnerDisplayName = "cy"
		}
	}
	return rows, err
}

func (f flawedCatalog) Visible(ctx context.Context, v catalog.Viewer, kind catalog.RecordKind, ids []catalog.UUID) ([]catalog.UUID, error) {
	switch {
	case f.flaw == "all visible":
		return ids, nil
	case f.flaw == "fails above 999 ids" && len(ids) > 999, f.flaw == "fails above 10,000 ids" && len(ids) > 10_000:
		return nil, errors.New("too many SQL variables")
	case f.flaw == "drops ids after 999":
		ids = ids[:min(len(ids), 999)]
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
	switch f.flaw {
	case "has no similarity search":
		return catalog.Similar{}, fmt.Errorf("no embeddings: %w", errors.ErrUnsupported)
	case "similarity fails":
		return catalog.Similar{}, errors.New("no such table")
	}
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
