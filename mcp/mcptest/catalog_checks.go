package mcptest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

func catalogAdminOnly() []catalog.Viewer { return []catalog.Viewer{catalogAdmin()} }

// catalogAllIDs returns an id of every record, and one of none.
func catalogAllIDs() []catalog.UUID {
	return catalogIDs(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 101, 102, 103, 104, 201, 202, 203, 204, 999)
}

// catalogJSON writes a checked record in a form that ignores the order of keys.
func catalogJSON[T any](record T) (string, error) {
	record, err := schema.Normalize(record)
	if err != nil {
		return "", err
	}
	text := jsonx.Value(must(schema.Marshal(record)))
	err = text.Canonicalize()
	return string(text), err
}

func catalogCheckUser(ctx context.Context, p catalogProbe) error {
	return p.agree(catalogViewers(), "User", func(s CatalogStore, v catalog.Viewer) (string, error) {
		user, err := s.User(ctx, v.Caller)
		return fmt.Sprintf("%+v", user), err
	})
}

func catalogCheckClearance(ctx context.Context, p catalogProbe) error {
	return p.agree(catalogViewers(), "Assets", func(s CatalogStore, v catalog.Viewer) (string, error) {
		rows, err := s.Assets(ctx, v, catalogAllIDs())
		seen := map[catalog.Clearance][]catalog.UUID{}
		for _, row := range rows {
			seen[v.Clearance(row)] = append(seen[v.Clearance(row)], row.ID)
		}
		sorted := func(c catalog.Clearance) []catalog.UUID { return slices.Sorted(slices.Values(seen[c])) }
		return fmt.Sprint("readable ", sorted(catalog.AssetReadable), " and withheld ", sorted(catalog.AssetWithheld)), err
	})
}

// catalogAccountants returns a superuser without the sample's guarded fields, and one with them.
func catalogAccountants() []catalog.Viewer {
	accountant := catalogAdmin()
	accountant.Caller.Capabilities = append(accountant.Caller.Capabilities, "finance.read")
	return []catalog.Viewer{catalogAdmin(), accountant}
}

func catalogCheckRecords(ctx context.Context, p catalogProbe) error {
	for _, id := range catalogIDs(1, 3, 4, 5, 8, 9) { // every sensitivity, since routing depends on it
		if err := p.agree(catalogAccountants(), "Assets", func(s CatalogStore, v catalog.Viewer) (string, error) {
			rows, err := s.Assets(ctx, v, []catalog.UUID{id})
			if err != nil || len(rows) != 1 {
				return fmt.Sprint(len(rows), " rows for ", id), err
			}
			view, _ := v.View(rows[0])
			text, err := catalogJSON(view)
			return fmt.Sprintf("%s of %q", text, rows[0].OwnerUsername), err
		}); err != nil {
			return err
		}
	}
	return nil
}

func catalogCheckListRecords(ctx context.Context, p catalogProbe) error {
	v := catalogAdminOnly()
	return cmp.Or(
		catalogAgree(p, v, func(s CatalogStore, v catalog.Viewer, in catalog.FindByTagInput) (string, error) {
			page, err := s.FindByTag(ctx, v, in)
			return catalogRecords(page, err, func(row catalog.AssetRow) catalog.Card { return row.Card })
		}, `{"tags":["stone"]}`, `{"tags":["metal"]}`),
		catalogAgree(p, v, func(s CatalogStore, v catalog.Viewer, in catalog.SearchCollectionsInput) (string, error) {
			page, err := s.SearchCollections(ctx, v, in)
			return catalogRecords(page, err, func(row catalog.CollectionRow) catalog.Collection { return row.Collection })
		}, `{}`),
		catalogAgree(p, v, func(s CatalogStore, v catalog.Viewer, in catalog.FindPostsInput) (string, error) {
			page, err := s.FindPosts(ctx, v, in)
			return catalogRecords(page, err, func(row catalog.PostRow) catalog.Post { return row.Post })
		}, `{"author_user_ref":2}`), // these name no deleted asset, which a backend may keep or drop
	)
}

func catalogRecords[Row, Record any](page catalog.Page[Row], err error, record func(Row) Record) (string, error) {
	var records []Record
	for _, row := range page.Items {
		records = append(records, record(row))
	}
	text, invalid := catalogJSON(records)
	return text, cmp.Or(err, invalid)
}

func catalogCheckCollectionFields(ctx context.Context, p catalogProbe) error {
	return catalogAgree(p, catalogAccountants(), func(s CatalogStore, v catalog.Viewer, in catalog.GetCollectionInput) (string, error) {
		detail, err := s.Collection(ctx, v, in)
		text, invalid := catalogJSON(v.Fields(detail.Fields, detail.Guarded))
		return text, cmp.Or(err, invalid)
	}, fmt.Sprintf(`{"id":%q}`, CatalogID(101)))
}

func catalogCheckVisible(ctx context.Context, p catalogProbe) error {
	for _, kind := range []catalog.RecordKind{catalog.KindAsset, catalog.KindCollection, catalog.KindPost} {
		if err := p.agree(catalogViewers(), "Visible for kind "+string(kind), func(s CatalogStore, v catalog.Viewer) (string, error) {
			ids, err := s.Visible(ctx, v, kind, catalogAllIDs())
			return fmt.Sprint(slices.Sorted(slices.Values(ids))), err
		}); err != nil {
			return err
		}
	}
	return nil
}

func catalogCheckTags(ctx context.Context, p catalogProbe) error {
	return catalogAgree(p, catalogAdminOnly(), catalogAskTags(ctx),
		`{"tags":["Garden"]}`, `{"tags":["garden"]}`, `{"tags":["woo"]}`, `{"tags":["stone","castle"]}`,
		`{"tags":["stone","Garden"],"match":"any"}`, `{"tags":["wood"],"status":"draft"}`, `{"tags":["wood"],"state":"pending_review"}`)
}

func catalogCheckTagVisibility(ctx context.Context, p catalogProbe) error {
	return catalogAgree(p, catalogViewers(), catalogAskTags(ctx), `{"tags":["castle"]}`, `{"tags":["wood"]}`, `{"tags":["castle"],"limit":2}`)
}

func catalogCheckPaging(ctx context.Context, p catalogProbe) error {
	v := catalogAdminOnly()
	return cmp.Or(
		catalogAgree(p, v, catalogAskTags(ctx), `{"tags":["wood"],"limit":1}`, `{"tags":["wood"],"limit":2}`),
		catalogAgree(p, v, catalogAskCollections(ctx), `{"limit":1}`),
		catalogAgree(p, v, catalogAskPosts(ctx), `{"limit":1}`),
		catalogAgree(p, v, catalogAskAudit(ctx), `{"limit":2}`),
		catalogAgree(p, v, func(s CatalogStore, v catalog.Viewer, in catalog.FindByTagInput) (string, error) {
			first, err := s.FindByTag(ctx, v, in)
			in.Paging = catalog.Paging{Limit: 2, Cursor: first.Next}
			rest, restErr := catalogAskTags(ctx)(s, v, in)
			return "with a limit of 2 from the second page, " + rest, cmp.Or(err, restErr)
		}, `{"tags":["wood"],"limit":1}`),
	)
}

func catalogCheckCursor(ctx context.Context, p catalogProbe) error {
	const cursor = `"cursor":"% not a cursor %"}`
	v := catalogAdminOnly()
	return cmp.Or(
		catalogAgree(p, v, catalogAskTags(ctx), `{"tags":["wood"],`+cursor),
		catalogAgree(p, v, catalogAskCollection(ctx), fmt.Sprintf(`{"id":%q,%s`, CatalogID(101), cursor)),
		catalogAgree(p, v, catalogAskCollections(ctx), "{"+cursor),
		catalogAgree(p, v, catalogAskPosts(ctx), "{"+cursor),
		catalogAgree(p, v, catalogAskAudit(ctx), "{"+cursor),
	)
}

func catalogCheckSimilar(ctx context.Context, p catalogProbe) error {
	anchor := func(n, limit int) string { return fmt.Sprintf(`{"asset_id":%q,"limit":%d}`, CatalogID(n), limit) }
	return catalogAgree(p, catalogViewers(), func(s CatalogStore, v catalog.Viewer, in catalog.FindSimilarInput) (string, error) {
		similar, err := s.FindSimilar(ctx, v, in)
		var found []string
		for _, row := range similar.Rows {
			found = append(found, fmt.Sprintf("%s at %.2f", row.ID, row.Distance))
			if in.Description != "" { // the distance depends on the host's model
				found[len(found)-1] = string(row.ID)
				slices.Sort(found)
			}
		}
		return fmt.Sprintf("%q with NoEmbedding %t", found, similar.NoEmbedding), err
	}, anchor(1, 50), anchor(1, 2), anchor(8, 50), `{"description":"wooden door"}`)
}

func catalogCheckCollection(ctx context.Context, p catalogProbe) error {
	get := func(n int) string { return fmt.Sprintf(`{"id":%q,"limit":2}`, CatalogID(n)) }
	return catalogAgree(p, catalogViewers(), catalogAskCollection(ctx), get(101), get(102), get(104), get(999))
}

func catalogCheckCollectionSearch(ctx context.Context, p catalogProbe) error {
	return catalogAgree(p, catalogViewers(), catalogAskCollections(ctx),
		`{}`, `{"name":"ASTLE"}`, `{"name":"%"}`, `{"name":"c_stle"}`, `{"sensitivity":"team"}`, `{"sensitivity":"public"}`,
		fmt.Sprintf(`{"team_id":%q}`, CatalogID(900)), `{"name":"castle","sensitivity":"team"}`)
}

func catalogCheckPosts(ctx context.Context, p catalogProbe) error {
	return catalogAgree(p, catalogViewers(), catalogAskPosts(ctx),
		`{}`, `{"tags":["castle","release"]}`, `{"tags":["none","release"],"match":"any"}`, `{"tags":["Castle"]}`,
		`{"state":"wip"}`, `{"author_user_ref":2}`, `{"author_user_ref":1,"state":"wip"}`)
}

func catalogCheckRemotes(ctx context.Context, p catalogProbe) error {
	if _, ok := p.host.(catalog.Remotes); !ok {
		return nil
	}
	get := func(host string, n int) string {
		return fmt.Sprintf(`{"id":"https://%s/assets/%s"}`, host, CatalogID(n))
	}
	return catalogAgree(p, catalogAdminOnly(), func(s CatalogStore, v catalog.Viewer, in catalog.GetAssetInput) (string, error) {
		row, err := s.(catalog.Remotes).RemoteAsset(ctx, v, must(in.Reference(CatalogHost)))
		return fmt.Sprintf("%s from %+v", row.ID, row.Origin), err
	}, get("peer.example.org", 9), get("other.example.org", 9), get("peer.example.org", 1))
}

func catalogCheckAuditQuery(ctx context.Context, p catalogProbe) error {
	return catalogAgree(p, catalogAdminOnly(), catalogAskAudit(ctx),
		`{"limit":3}`, `{"event_type":"user.login"}`, `{"actor_user_ref":1}`, `{"subject_user_ref":3}`, `{"tool":"post.find"}`,
		fmt.Sprintf(`{"token_id":%q}`, CatalogID(802)), fmt.Sprintf(`{"since":%q,"until":%q}`, catalogDay(22), catalogDay(23)),
		`{"actor_user_ref":2,"tool":"post.find"}`)
}

func catalogCheckAuditRecord(ctx context.Context, p catalogProbe) error {
	call := catalog.Invocation{Actor: 3, TokenID: "a-token", Tool: catalog.ToolSummarise, AssetIDs: catalogIDs(1, 2), Provider: "ollama"}
	event := must(call.Event(CatalogID(399), catalogDay(30).Time()))
	return p.agree(catalogAdminOnly(), "Record", func(s CatalogStore, v catalog.Viewer) (string, error) {
		first, _, err := s.QueryAudit(ctx, v, catalog.QueryAuditInput{Limit: 2})
		if err = cmp.Or(err, s.Record(ctx, event)); err != nil {
			return "", err
		}
		rest, restErr := catalogAskAudit(ctx)(s, v, catalog.QueryAuditInput{Limit: 2, Cursor: first.Next})
		found, _, err := s.QueryAudit(ctx, v, catalog.QueryAuditInput{Limit: 2, Tool: catalog.ToolSummarise})
		text, invalid := catalogJSON(found.Items)
		return text + ", and after the first page " + rest, cmp.Or(restErr, err, invalid)
	})
}
