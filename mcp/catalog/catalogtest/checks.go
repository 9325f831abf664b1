package catalogtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

func adminOnly() []catalog.Viewer { return []catalog.Viewer{admin()} }

// canonical writes a checked record in a form that ignores the order of keys.
func canonical[T any](record T) (string, error) {
	record, err := schema.Normalize(record)
	if err != nil {
		return "", err
	}
	text := jsonx.Value(suite.Must(schema.Marshal(record)))
	err = text.Canonicalize()
	return string(text), err
}

func checkUser(ctx context.Context, p probe) error {
	return p.agree(everyone(), "User", func(s Store, v catalog.Viewer) (string, error) {
		user, err := s.User(ctx, v.Caller)
		user.Teams = slices.Sorted(slices.Values(user.Teams))
		return fmt.Sprintf("%+v", user), err
	})
}

func checkClearance(ctx context.Context, p probe) error {
	return p.agree(everyone(), "Assets", func(s Store, v catalog.Viewer) (string, error) {
		rows, err := s.Assets(ctx, v, allIDs())
		seen := map[catalog.Clearance][]catalog.UUID{}
		for _, row := range rows {
			seen[v.Clearance(row)] = append(seen[v.Clearance(row)], row.ID)
		}
		sorted := func(c catalog.Clearance) []catalog.UUID { return slices.Sorted(slices.Values(seen[c])) }
		return fmt.Sprint("readable ", sorted(catalog.AssetReadable), " and withheld ", sorted(catalog.AssetWithheld)), err
	})
}

// accountants returns a superuser without the sample's guarded fields, and one with them.
func accountants() []catalog.Viewer {
	accountant := admin()
	accountant.Caller.Capabilities = append(accountant.Caller.Capabilities, "finance.read")
	return []catalog.Viewer{admin(), accountant}
}

func checkRecords(ctx context.Context, p probe) error {
	for _, id := range idsOf(1, 3, 4, 5, 8, 9) { // every sensitivity, since routing depends on it
		if err := p.agree(accountants(), "Assets", func(s Store, v catalog.Viewer) (string, error) {
			rows, err := s.Assets(ctx, v, []catalog.UUID{id})
			if err != nil || len(rows) != 1 {
				return fmt.Sprint(len(rows), " rows for ", id), err
			}
			view, _ := v.View(rows[0])
			text, err := canonical(view)
			return fmt.Sprintf("%s of %q", text, rows[0].OwnerUsername), err
		}); err != nil {
			return err
		}
	}
	return nil
}

func checkListRecords(ctx context.Context, p probe) error {
	v := adminOnly()
	return cmp.Or(
		agreeOn(p, v, func(s Store, v catalog.Viewer, in catalog.FindByTagInput) (string, error) {
			page, err := s.FindByTag(ctx, v, in)
			return recordsOf(page, err, func(row catalog.AssetRow) catalog.Card { return row.Card })
		}, `{"tags":["stone"]}`, `{"tags":["metal"]}`),
		agreeOn(p, v, func(s Store, v catalog.Viewer, in catalog.SearchCollectionsInput) (string, error) {
			page, err := s.SearchCollections(ctx, v, in)
			return recordsOf(page, err, func(row catalog.CollectionRow) catalog.Collection { return row.Collection })
		}, `{}`),
		agreeOn(p, v, func(s Store, v catalog.Viewer, in catalog.FindPostsInput) (string, error) {
			page, err := s.FindPosts(ctx, v, in)
			return recordsOf(page, err, func(row catalog.PostRow) catalog.Post { return row.Post })
		}, `{"author_user_ref":2}`), // these name no deleted asset, which a backend may keep or drop
	)
}

func recordsOf[Row, Record any](page catalog.Page[Row], err error, record func(Row) Record) (string, error) {
	var records []Record
	for _, row := range page.Items {
		records = append(records, record(row))
	}
	text, invalid := canonical(records)
	return text, cmp.Or(err, invalid)
}

func checkCollectionFields(ctx context.Context, p probe) error {
	return agreeOn(p, accountants(), func(s Store, v catalog.Viewer, in catalog.GetCollectionInput) (string, error) {
		detail, err := s.Collection(ctx, v, in)
		text, invalid := canonical(v.Fields(detail.Fields, detail.Guarded))
		return text, cmp.Or(err, invalid)
	}, fmt.Sprintf(`{"id":%q}`, ID(101)))
}

func checkRemoteOwner(ctx context.Context, p probe) error {
	for _, v := range everyone() {
		rows, err := p.host.Assets(ctx, v, idsOf(remoteNamesake))
		if err != nil {
			return err
		}
		for _, row := range rows {
			if row.OwnerUsername == "cy" || row.OwnerDisplayName == "cy" {
				return errors.New("an asset of another server has the name of the local user with its owner's number")
			}
		}
	}
	return nil
}

func agreeOnVisible(ctx context.Context, p probe, viewers []catalog.Viewer, kind catalog.RecordKind, ids []catalog.UUID) error {
	return p.agree(viewers, fmt.Sprintf("Visible for %d ids of kind %s", len(ids), kind), func(s Store, v catalog.Viewer) (string, error) {
		visible, err := s.Visible(ctx, v, kind, slices.Clone(ids))
		const mostShown = 50 // more than there are records
		return fmt.Sprint(slices.Sorted(slices.Values(visible))[:min(len(visible), mostShown)]), err
	})
}

func checkVisible(ctx context.Context, p probe) error {
	return cmp.Or(
		agreeOnVisible(ctx, p, everyone(), catalog.KindAsset, allIDs()),
		agreeOnVisible(ctx, p, everyone(), catalog.KindCollection, allIDs()),
		agreeOnVisible(ctx, p, everyone(), catalog.KindPost, allIDs()),
	)
}

func checkManyIDs(ctx context.Context, p probe) error {
	const inPosts, inLinks = 200 * 101, 2500 // a page of 200 posts, each with 100 assets and a cover
	return cmp.Or(
		agreeOnVisible(ctx, p, adminOnly(), catalog.KindAsset, amongUnknownIDs(inPosts)),
		agreeOnVisible(ctx, p, adminOnly(), catalog.KindCollection, amongUnknownIDs(inLinks)),
		agreeOnVisible(ctx, p, adminOnly(), catalog.KindPost, amongUnknownIDs(inLinks)),
	)
}

func checkTags(ctx context.Context, p probe) error {
	return agreeOn(p, adminOnly(), askTags(ctx),
		`{"tags":["Garden"]}`, `{"tags":["garden"]}`, `{"tags":["woo"]}`, `{"tags":["stone","castle"]}`,
		`{"tags":["stone","Garden"],"match":"any"}`, `{"tags":["wood"],"status":"draft"}`, `{"tags":["wood"],"state":"pending_review"}`)
}

func checkTagVisibility(ctx context.Context, p probe) error {
	return agreeOn(p, everyone(), askTags(ctx), `{"tags":["castle"]}`, `{"tags":["wood"]}`, `{"tags":["castle"],"limit":2}`,
		`{"tags":["wood"],"state":"deleted"}`)
}

func checkPaging(ctx context.Context, p probe) error {
	v := adminOnly()
	return cmp.Or(
		agreeOn(p, v, askTags(ctx), `{"tags":["wood"],"limit":1}`, `{"tags":["wood"],"limit":2}`),
		agreeOn(p, v, askCollections(ctx), `{"limit":1}`),
		agreeOn(p, v, askPosts(ctx), `{"limit":1}`),
		agreeOn(p, v, askAudit(ctx), `{"limit":2}`),
		agreeOn(p, v, func(s Store, v catalog.Viewer, in catalog.FindByTagInput) (string, error) {
			first, err := s.FindByTag(ctx, v, in)
			in.Paging = catalog.Paging{Limit: 2, Cursor: first.Next}
			rest, restErr := askTags(ctx)(s, v, in)
			return "with a limit of 2 from the second page, " + rest, cmp.Or(err, restErr)
		}, `{"tags":["wood"],"limit":1}`),
	)
}

func checkCursor(ctx context.Context, p probe) error {
	const cursor = `"cursor":"% not a cursor %"}`
	v := adminOnly()
	return cmp.Or(
		agreeOn(p, v, askTags(ctx), `{"tags":["wood"],`+cursor),
		agreeOn(p, v, askCollection(ctx), fmt.Sprintf(`{"id":%q,%s`, ID(101), cursor)),
		agreeOn(p, v, askCollections(ctx), "{"+cursor),
		agreeOn(p, v, askPosts(ctx), "{"+cursor),
		agreeOn(p, v, askAudit(ctx), "{"+cursor),
	)
}

func checkSimilar(ctx context.Context, p probe) error {
	anchor := func(n, limit int) string { return fmt.Sprintf(`{"asset_id":%q,"limit":%d}`, ID(n), limit) }
	inputs := slices.DeleteFunc([]string{anchor(1, 50), anchor(1, 2), anchor(8, 50), `{"description":"wooden door","limit":50}`}, func(input string) bool {
		_, err := p.host.FindSimilar(ctx, admin(), suite.Must(schema.Parse[catalog.FindSimilarInput]([]byte(input))))
		return errors.Is(err, errors.ErrUnsupported)
	})
	return agreeOn(p, everyone(), func(s Store, v catalog.Viewer, in catalog.FindSimilarInput) (string, error) {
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
	}, inputs...)
}

func checkCollection(ctx context.Context, p probe) error {
	get := func(n int) string { return fmt.Sprintf(`{"id":%q,"limit":2}`, ID(n)) }
	return agreeOn(p, everyone(), askCollection(ctx), get(101), get(102), get(104), get(999))
}

func checkCollectionSearch(ctx context.Context, p probe) error {
	return agreeOn(p, everyone(), askCollections(ctx),
		`{}`, `{"name":"ASTLE"}`, `{"name":"%"}`, `{"name":"c_stle"}`, `{"sensitivity":"team"}`, `{"sensitivity":"public"}`,
		fmt.Sprintf(`{"team_id":%q}`, ID(900)), `{"name":"castle","sensitivity":"team"}`)
}

func checkPosts(ctx context.Context, p probe) error {
	return agreeOn(p, everyone(), askPosts(ctx),
		`{}`, `{"tags":["castle","release"]}`, `{"tags":["none","release"],"match":"any"}`, `{"tags":["Castle"]}`,
		`{"state":"wip"}`, `{"state":"deleted"}`, `{"author_user_ref":2}`, `{"author_user_ref":1,"state":"wip"}`)
}

func checkRemotes(ctx context.Context, p probe) error {
	if _, ok := p.host.(catalog.Remotes); !ok {
		return nil
	}
	get := func(host string, n int) string {
		return fmt.Sprintf(`{"id":"https://%s/assets/%s"}`, host, ID(n))
	}
	return agreeOn(p, everyone(), func(s Store, v catalog.Viewer, in catalog.GetAssetInput) (string, error) {
		row, err := s.(catalog.Remotes).RemoteAsset(ctx, v, suite.Must(in.Reference(Host)))
		if err == nil && v.Clearance(row) == catalog.AssetHidden {
			err = catalog.ErrNotFound
		}
		return fmt.Sprintf("%s from %+v with clearance %d", row.ID, row.Origin, v.Clearance(row)), err
	}, get("peer.example.org", 9), get("peer.example.org", remoteNamesake), get("other.example.org", 9), get("peer.example.org", 1))
}

func checkAuditQuery(ctx context.Context, p probe) error {
	return agreeOn(p, adminOnly(), askAudit(ctx),
		`{"limit":3}`, `{"event_type":"user.login"}`, `{"actor_user_ref":1}`, `{"subject_user_ref":3}`, `{"tool":"post.find"}`,
		fmt.Sprintf(`{"token_id":%q}`, ID(802)), fmt.Sprintf(`{"since":%q,"until":%q}`, december(22), december(23)),
		`{"actor_user_ref":2,"tool":"post.find"}`)
}

func checkAuditRecord(ctx context.Context, p probe) error {
	call := catalog.Invocation{Actor: 3, TokenID: "a-token", Tool: catalog.ToolSummarise, AssetIDs: idsOf(1, 2), Provider: "ollama"}
	event := suite.Must(call.Event(ID(399), december(30).Time()))
	return p.agree(adminOnly(), "Record", func(s Store, v catalog.Viewer) (string, error) {
		first, _, err := s.QueryAudit(ctx, v, catalog.QueryAuditInput{Limit: 2})
		if err = cmp.Or(err, s.Record(ctx, event)); err != nil {
			return "", err
		}
		rest, restErr := askAudit(ctx)(s, v, catalog.QueryAuditInput{Limit: 2, Cursor: first.Next})
		found, _, err := s.QueryAudit(ctx, v, catalog.QueryAuditInput{Limit: 2, Tool: catalog.ToolSummarise})
		text, invalid := canonical(found.Items)
		return text + ", and after the first page " + rest, cmp.Or(restErr, err, invalid)
	})
}
