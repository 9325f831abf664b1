package catalog_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

// Hosts store events and query them by token, so these bytes must not change.
func TestStoredEvent(t *testing.T) {
	h := newHost(t, func(s *setup) {
		s.options = func(o *catalog.Options) { o.NewID = func() catalog.UUID { return id(77) } }
	})
	h.text(user("bo"), catalog.ToolSummarise, `{"asset_ids":["#5","#1"],"focus":"private words"}`)
	assert.Equal(t, expand(`{"id":"#77","event_type":"mcp.tool.invoked","occurred_at":"2020-01-01T00:00:00Z","actor_user_ref":2,"metadata":`+
		`{"token_id":"1595c0dc-27b8-8940-af18-b95c2112a989","tool":"summarise_assets","outcome":"ok","asset_ids":["#1","#5"],"collection_ids":[],"provider":"ollama"}}`),
		string(marshal(t, h.lastEvent())))
}

func TestWhatAnEventRecords(t *testing.T) {
	h, cy := newHost(t), user("cy")
	cy.TokenID = string(id(800))
	for _, c := range []struct {
		tool                      catalog.ToolName
		args, outcome, assets, in string
	}{
		{catalog.ToolFindByTag, `{"tags":["castle"]}`, "ok", `"#1","#2","#4"`, ``},
		{catalog.ToolFindSimilar, `{"asset_id":"#1","limit":1}`, "ok", `"#1","#10"`, ``},
		{catalog.ToolGetAsset, `{"id":"https://peer.example.org/assets/#9"}`, "ok", `"#9"`, ``},
		{catalog.ToolGetAsset, `{"id":"#6"}`, "NOT_FOUND", `"#6"`, ``},
		{catalog.ToolGetAsset, `{"id":"#1","x":1}`, "INVALID_ARGUMENTS", ``, ``},
		{catalog.ToolGetCollection, `{"id":"#101","limit":3}`, "ok", `"#1","#2","#5"`, `"#101"`},
		{catalog.ToolSearchCollections, `{}`, "ok", ``, `"#101","#103"`},
		{catalog.ToolFindPosts, `{}`, "ok", ``, ``},
		{catalog.ToolPropose, `{"brief":"a","candidate_asset_ids":["#5","#1"]}`, "NOT_FOUND", `"#1","#5"`, ``},
		{catalog.ToolQueryAudit, `{}`, "PERMISSION_DENIED", ``, ``},
		{"asset.tag", `{}`, "UNKNOWN_TOOL", ``, ``},
	} {
		h.call(cy, c.tool, c.args)
		assert.EqualValues(t, 3, h.lastEvent().ActorUserRef)
		assert.JSONEq(t, expand(`{"token_id":"#800","tool":"`+string(c.tool)+`","outcome":"`+c.outcome+`","asset_ids":[`+c.assets+`],"collection_ids":[`+c.in+`]}`),
			string(h.lastEvent().Metadata))
	}
	h.call(mcp.Caller{}, catalog.ToolName("a\x00\xff "+strings.Repeat("b", 100)), ``)
	assert.Zero(t, h.lastEvent().ActorUserRef)
	assert.JSONEq(t, `{"tool":"a???`+strings.Repeat("b", 60)+`","outcome":"UNKNOWN_TOOL","asset_ids":[],"collection_ids":[]}`, string(h.lastEvent().Metadata))
}

func TestAChallengeInPlaceOfACallIsAudited(t *testing.T) {
	h := newHost(t)
	before := len(h.store.Events())
	require.Nil(t, h.reg.Challenge(t.Context(), user("cy"), catalog.ToolQueryAudit))
	require.NotNil(t, h.reg.Challenge(t.Context(), mcp.Caller{TokenID: "revoked"}, catalog.ToolGetAsset))
	assert.Len(t, h.store.Events(), before+1)
	assert.Contains(t, string(h.lastEvent().Metadata), "UNAUTHENTICATED")
}

type sinkFunc func(context.Context, catalog.Event) error

func (f sinkFunc) Record(ctx context.Context, e catalog.Event) error { return f(ctx, e) }

func TestAFailedAuditWriteWithholdsTheResult(t *testing.T) {
	var cause error
	h := newHost(t, func(s *setup) {
		s.registry.Observe = func(_ context.Context, e mcp.Event) { cause = e.Cause }
		s.options = func(o *catalog.Options) {
			o.Audit = sinkFunc(func(context.Context, catalog.Event) error { return assert.AnError })
		}
	})
	h.configure(`{"tools":{"post.find":false}}`)
	for tool, want := range map[catalog.ToolName]mcp.Code{"asset.get": mcp.CodeUnavailable, "post.find": mcp.CodeUnknownTool, "none": mcp.CodeUnknownTool} {
		result := h.call(admin(), tool, `{"id":"#1"}`)
		assert.Equal(t, want, codeOf(result))
		assert.Nil(t, result.StructuredContent)
		assert.ErrorIs(t, cause, assert.AnError)
	}
}

func TestTheAuditWriteOutlivesTheCaller(t *testing.T) {
	h := newHost(t, func(s *setup) {
		s.options = func(o *catalog.Options) {
			o.Audit = sinkFunc(func(ctx context.Context, _ catalog.Event) error { return ctx.Err() })
		}
	})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := h.reg.Call(ctx, admin(), catalog.ToolFindPosts, nil)
	require.NoError(t, err)
	assert.False(t, result.IsError)
}

type userFunc struct {
	catalog.Backend
	find func(context.Context) (catalog.User, error)
}

func (b userFunc) User(ctx context.Context, _ mcp.Caller) (catalog.User, error) { return b.find(ctx) }

func findUsers(find func(context.Context) (catalog.User, error)) func(*setup) {
	return func(s *setup) { s.wrap = func(c *catalogtest.Catalog) catalog.Backend { return userFunc{c, find} } }
}

func TestABackendThatHangsCostsNoEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		recorded := 0
		h := newHost(t, findUsers(func(ctx context.Context) (catalog.User, error) {
			<-ctx.Done()
			return catalog.User{}, ctx.Err()
		}), func(s *setup) {
			s.options = func(o *catalog.Options) {
				o.Audit = sinkFunc(func(ctx context.Context, _ catalog.Event) error {
					recorded++
					return ctx.Err()
				})
			}
		})
		assert.Equal(t, mcp.CodePermissionDenied, h.code(user("cy"), catalog.ToolQueryAudit, `{}`))
		assert.Equal(t, 1, recorded)
	})
}

func TestAUserNumberOutOfRangeIsAuditedAndSendsNothing(t *testing.T) {
	h := newHost(t, findUsers(func(context.Context) (catalog.User, error) { return catalog.User{Ref: 1 << 60}, nil }))
	assert.Equal(t, mcp.CodeUnavailable, h.code(admin(), catalog.ToolSummarise, `{"asset_ids":["#1"]}`))
	assert.Empty(t, h.models.Sent())
	assert.Contains(t, string(h.lastEvent().Metadata), `"tool":"summarise_assets","outcome":"REQUEST_UNAVAILABLE"`)
}

func TestABackendThatFailsIsAuditedAndNotQuoted(t *testing.T) {
	for _, fail := range []func() error{
		func() error { return &mcp.Error{Code: mcp.CodeUnavailable, Message: planted} },
		func() error { panic(planted) },
	} {
		h := newHost(t, findUsers(func(context.Context) (catalog.User, error) { return catalog.User{}, fail() }))
		result := h.call(admin(), catalog.ToolGetAsset, `{"id":"#1"}`)
		assert.Equal(t, mcp.CodeUnavailable, codeOf(result))
		assert.NotContains(t, result.Content[0].Text, planted)
		assert.Contains(t, string(h.lastEvent().Metadata), expand(`"outcome":"REQUEST_UNAVAILABLE","asset_ids":["#1"]`))
	}
}

func TestACallerWhoIsNoUserIsUnauthenticated(t *testing.T) {
	h := newHost(t, findUsers(func(context.Context) (catalog.User, error) { return catalog.User{}, catalog.ErrNotFound }))
	assert.Equal(t, mcp.CodeUnauthenticated, h.code(admin(), catalog.ToolFindPosts, `{}`))
}

func TestQueryingTheLog(t *testing.T) {
	h := newHost(t)
	for args, want := range map[string][]int{
		`{"event_type":"user.login"}`: {301}, `{"subject_user_ref":3}`: {302}, `{"actor_user_ref":2}`: {304, 802, 301},
		`{"tool":"post_find"}`: {303, 801}, `{"token_id":"#802"}`: {304, 802},
		`{"since":"2019-12-21T10:00:00+01:00","until":"2019-12-22T09:00:00Z"}`: {302, 301},
	} {
		assert.Equal(t, want, idsIn(h.text(admin(), catalog.ToolQueryAudit, args)), args)
	}
	own := output[catalog.QueryAuditOutput](h, admin(), catalog.ToolQueryAudit, `{"limit":1,"token_id":"`+string(catalog.TokenID(admin().TokenID).UUID())+`"}`)
	assert.EqualValues(t, 6, own.Total)

	officer := admin()
	officer.Capabilities = append(officer.Capabilities, "system.audit.pii.read")
	assert.NotContains(t, h.text(admin(), catalog.ToolQueryAudit, `{}`), `"ip"`)
	assert.Contains(t, h.text(officer, catalog.ToolQueryAudit, `{}`), `"ip":"192.0.2.7"`)
}

func TestAnAuditAnswerHidesWhatTheLogKeeps(t *testing.T) {
	stored := expand(`{"asset_ids":["#1","#7"],"collection_ids":["#104"],"changeset":{"apiKey":{"before":1,"after":2},"name":{"before":3,"after":4}}}`)
	h := newHost(t, func(s *setup) { s.data.Events[0].Metadata = []byte(stored) })
	out := output[catalog.QueryAuditOutput](h, admin(), catalog.ToolQueryAudit, `{"event_type":"user.login"}`)
	assert.JSONEq(t, expand(`{"asset_ids":["#1"],"collection_ids":[],"changeset":{"name":{"before":3,"after":4}}}`), string(out.Items[0].Metadata))
	assert.Equal(t, stored, string(h.store.Events()[0].Metadata))
}

func TestChangeset(t *testing.T) {
	changeset := func(before, after string) string {
		var b, a map[string]json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(before), &b))
		require.NoError(t, json.Unmarshal([]byte(after), &a))
		changes, err := catalog.Changeset(b, a)
		require.NoError(t, err)
		return string(marshal(t, changes))
	}
	assert.Equal(t, `null`, changeset(`{"a":{"x":1,"y":"\u0041"}}`, `{"a":{"y":"A", "x":1.0}}`))
	assert.Equal(t, `{"a":{"before":1,"after":null},"b":{"before":null,"after":2}}`, changeset(`{"a":1}`, `{"b":2}`))
	assert.Contains(t, changeset(`{"id":9007199254740992}`, `{"id":9007199254740993}`), `"after":9007199254740993`)
	for _, name := range []string{"Password", "fileHash", "secret", "PrivateKey", "a_token", "APIKey", "api_key", "X-Api-Key", "Private key", "masterKey", "encryption", "signingKey"} {
		assert.Equal(t, `null`, changeset(`{}`, `{"`+name+`":1}`), name)
	}
	_, err := catalog.Changeset(nil, map[string]json.RawMessage{"a": []byte(planted)})
	require.Error(t, err)
	assert.NotContains(t, err.Error(), planted)
}
