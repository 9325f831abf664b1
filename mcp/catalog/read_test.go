package catalog_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

func TestSearches(t *testing.T) {
	h := newHost(t)
	for _, c := range []struct {
		who  string
		tool catalog.ToolName
		args string
		want []int // every id in the answer: 900 is a team and 950 a peer
	}{
		{"ada", catalog.ToolFindByTag, `{"tags":["castle"]}`, []int{4, 3, 2, 1}},
		{"bo", catalog.ToolFindByTag, `{"tags":["castle"]}`, []int{6, 5, 3, 2, 1}},
		{"cy", catalog.ToolFindByTag, `{"tags":["castle"]}`, []int{4, 2, 1}},
		{"guest", catalog.ToolFindByTag, `{"tags":["wood"]}`, []int{10, 9, 950, 8, 1}},
		{"cy", catalog.ToolFindByTag, `{"tags":["garden"]}`, nil},
		{"cy", catalog.ToolFindByTag, `{"tags":["stone","castle"]}`, []int{2}},
		{"cy", catalog.ToolFindByTag, `{"tags":["stone","Garden"],"match":"any"}`, []int{8, 2}},
		{"cy", catalog.ToolFindByTag, `{"tags":["wood"],"status":"draft"}`, []int{8}},
		{"cy", catalog.ToolFindByTag, `{"tags":["wood"],"status":"draft","state":"published"}`, nil},
		{"ada", catalog.ToolFindSimilar, `{"asset_id":"#1"}`, []int{10, 4, 3, 2}},
		{"bo", catalog.ToolFindSimilar, `{"description":"Rock.","limit":2}`, []int{2, 5}},
		{"ada", catalog.ToolSearchCollections, `{}`, []int{103, 900, 101}},
		{"bo", catalog.ToolSearchCollections, `{"name":"ASTLE"}`, []int{102, 101}},
		{"bo", catalog.ToolSearchCollections, `{"sensitivity":"public"}`, nil},
		{"bo", catalog.ToolSearchCollections, `{"team_id":"#900","sensitivity":"team"}`, []int{103, 900}},
		{"cy", catalog.ToolGetCollection, `{"id":"#101"}`, []int{101, 2, 5, 1, 3, 9, 950, 1, 201}},
		{"bo", catalog.ToolGetCollection, `{"id":"#101"}`, []int{101, 2, 6, 5, 1, 3, 9, 950, 1, 201, 202, 102}},
		{"cy", catalog.ToolFindPosts, `{}`, []int{203, 2, 201, 1, 3, 1}},
		{"bo", catalog.ToolFindPosts, `{"author_user_ref":2,"state":"wip"}`, []int{203, 6, 2, 6}},
		{"bo", catalog.ToolFindPosts, `{"tags":["release","castle"]}`, []int{201, 1, 3, 1}},
	} {
		assert.Equal(t, c.want, idsIn(h.text(user(c.who), c.tool, c.args)), "%s %s %s", c.who, c.tool, c.args)
	}
}

func TestPaging(t *testing.T) {
	h := newHost(t)
	first := output[catalog.FindByTagOutput](h, user("cy"), catalog.ToolFindByTag, `{"tags":["castle"],"limit":2}`)
	require.Len(t, first.Items, 2)
	last := h.text(user("cy"), catalog.ToolFindByTag, fmt.Sprintf(`{"tags":["castle"],"limit":1,"cursor":%q}`, first.NextCursor))
	assert.Equal(t, []int{1}, idsIn(last))
	assert.NotContains(t, last, "next_cursor")

	for _, tool := range []catalog.ToolName{catalog.ToolGetCollection, catalog.ToolSearchCollections, catalog.ToolFindPosts, catalog.ToolQueryAudit} {
		args := strings.Replace(`{"limit":1,`+validArguments[tool][1:], ",}", "}", 1)
		assert.NotEmpty(t, output[catalog.Continuation](h, admin(), tool, args).NextCursor, tool)
	}
}

func TestSimilarity(t *testing.T) {
	h := newHost(t)
	out := output[catalog.FindSimilarOutput](h, user("cy"), catalog.ToolFindSimilar, `{"asset_id":"#1"}`)
	assert.True(t, out.AnchorHasEmbedding)
	assert.InDelta(t, 1-4/math.Sqrt(17), out.Results[0].Distance, 1e-12)
	assert.JSONEq(t, `{"results":[],"anchor_has_embedding":false}`, h.text(user("cy"), catalog.ToolFindSimilar, `{"asset_id":"#8"}`))
	assert.Contains(t, h.text(user("cy"), catalog.ToolFindSimilar, `{"description":"zzz"}`), `"anchor_has_embedding":true`)

	text := newHost(t, beCareless).text(user("cy"), catalog.ToolFindSimilar, `{"asset_id":"#1"}`)
	assert.Equal(t, []int{10, 8, 4, 2}, idsIn(text), "sorted, without the anchor or the federated asset")
}

func TestAnAssetOnTheWire(t *testing.T) {
	h := newHost(t)
	assert.JSONEq(t, expand(`{"asset":{"id":"#1","restricted":false,"title":"Oak door","asset_type":1,"status":"active","sensitivity":"public",
		"state":"published","tags":["wood","castle"],"file_extension":"glb","created_at":"2019-12-01T09:00:00Z",
		"description":"Oak door, a game-ready model.","owner_user_ref":1,"processing_status":"ready","mature":false,"updated_at":"2019-12-01T09:00:00Z",
		"tag_details":[{"value":"wood","source":"manual"},{"value":"castle","source":"manual"}],
		"fields":[{"field_code":"triangles","field_label":"Triangles","type":"number","value_num":1840}]}}`),
		h.text(admin(), catalog.ToolGetAsset, `{"id":"#1"}`))
	assert.Contains(t, h.text(user("cy", "finance.read"), catalog.ToolGetAsset, `{"id":"#1"}`), `"field_code":"cost"`)
}

func TestWhoMayReadAnAsset(t *testing.T) {
	h := newHost(t, func(s *setup) {
		s.asset(2).Sensitivity = "top-secret"
		s.asset(8).State = catalog.StateDeleted
		s.asset(10).Sensitivity = catalog.SensitivityTeam // of no team
	})
	// One letter for each of the assets 1 to 8: readable, withheld or hidden.
	for _, c := range []struct {
		caller mcp.Caller
		want   string
	}{{user("ada"), "rwrrwhhh"}, {user("bo"), "rrrwrrhh"}, {user("cy"), "rwwrwhhh"}, {admin(), "rrrrrrhh"}} {
		got := ""
		for n := 1; n <= 8; n++ {
			switch text := h.call(c.caller, catalog.ToolGetAsset, fmt.Sprintf(`{"id":"#%d"}`, n)).Content[0].Text; {
			case strings.Contains(text, `"restricted":false`):
				got += "r"
			case strings.Contains(text, `"restricted":true`):
				got += "w"
			case strings.Contains(text, "NOT_FOUND"):
				got += "h"
			}
		}
		assert.Equal(t, c.want, got, c.caller.Subject)
	}
	assert.Contains(t, h.text(user("bo"), catalog.ToolGetAsset, `{"id":"#2"}`), `"sensitivity":"restricted"`)
	assert.JSONEq(t, expand(`{"asset":{"id":"#10","restricted":true,"owner_display_name":"cy"}}`), h.text(user("bo"), catalog.ToolGetAsset, `{"id":"#10"}`))

	remote := catalog.AssetRow{Asset: catalog.Asset{Card: catalog.Card{Origin: &catalog.Origin{}}, OwnerUserRef: 1}}
	assert.Equal(t, catalog.AssetWithheld, catalog.Viewer{User: catalog.User{Ref: 1}}.Clearance(remote), "another server's user 1")
	assert.Equal(t, catalog.AssetWithheld, catalog.Viewer{}.Clearance(catalog.AssetRow{}), "nobody owns what has no owner")
}

func TestHiddenAndMissingGetTheSameAnswer(t *testing.T) {
	for _, h := range []*host{
		newHost(t), newHost(t, beCareless), newHost(t, forbid(assert.AnError)), newHost(t, forbid(&mcp.Error{Code: mcp.CodePermissionDenied})),
	} {
		for _, c := range []struct {
			tool catalog.ToolName
			args string
			ids  []int
		}{
			{catalog.ToolGetAsset, `{"id":"#%d"}`, []int{6, 7}},
			{catalog.ToolGetCollection, `{"id":"#%d"}`, []int{102, 104}},
			{catalog.ToolGetCollection, `{"id":"#%d","cursor":"x"}`, []int{102, 104}},
			{catalog.ToolFindSimilar, `{"asset_id":"#%d"}`, []int{5, 6, 7}},
			{catalog.ToolSummarise, `{"asset_ids":["#1","#%d"]}`, []int{5, 6, 7}},
			{catalog.ToolPropose, `{"brief":"a","candidate_asset_ids":["#1","#%d"]}`, []int{5, 6, 7}},
		} {
			missing := h.call(user("cy"), c.tool, fmt.Sprintf(c.args, 999))
			require.Equal(t, mcp.CodeNotFound, codeOf(missing))
			for _, n := range c.ids {
				assert.Equal(t, missing.Content, h.call(user("cy"), c.tool, fmt.Sprintf(c.args, n)).Content, "%s %d", c.tool, n)
			}
		}
		assert.Empty(t, h.models.Sent())
	}
}

func TestMembershipNeverWidensAccess(t *testing.T) {
	out := output[catalog.GetCollectionOutput](newHost(t), user("cy"), catalog.ToolGetCollection, `{"id":"#101"}`)
	assert.Equal(t, catalog.Member{Withheld: &catalog.Withheld{ID: id(5), Restricted: true, OwnerDisplayName: "bo"}}, out.Assets[1])
}

func TestFederatedReferences(t *testing.T) {
	h := newHost(t)
	for args, want := range map[string]mcp.Code{
		`"id":"https://ART.example.com/assets/#1"`:                     ok,
		`"id":"https://art.example.com:443/assets/#1"`:                 ok,
		`"id":"https://art.example.com:8443/assets/#1"`:                mcp.CodeNotFound,
		`"id":"#1","actor_uri":"https://art.example.com/users/ada"`:    ok,
		`"id":"#1","actor_uri":"https://art.example.com/users/bo"`:     mcp.CodeNotFound,
		`"id":"https://peer.example.org/assets/#9"`:                    ok,
		`"id":"#9","actor_uri":"https://peer.example.org/users/mina"`:  ok,
		`"id":"#9","actor_uri":"https://peer.example.org/users/other"`: mcp.CodeNotFound,
		`"id":"https://peer.example.org/assets/#1"`:                    mcp.CodeNotFound,
		`"id":"https://other.example.org/assets/#9"`:                   mcp.CodeNotFound,
		`"id":"#9"`: mcp.CodeNotFound,
	} {
		assert.Equal(t, want, h.code(user("cy"), catalog.ToolGetAsset, "{"+args+"}"), args)
	}
	h = newHost(t, func(s *setup) { s.asset(9).Sensitivity = catalog.SensitivityEmbargo })
	assert.JSONEq(t, expand(`{"asset":{"id":"#9","restricted":true}}`), h.text(user("cy"), catalog.ToolGetAsset, `{"id":"https://peer.example.org/assets/#9"}`))
}
