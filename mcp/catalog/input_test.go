package catalog_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

func definition(name catalog.ToolName) *mcp.Definition {
	for _, d := range catalog.Definitions() {
		if d.Name() == string(name) {
			return d
		}
	}
	return nil
}

func list(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func quoted(n int) string { return `"` + strings.Repeat("😀", n) + `"` }

func TestInputsAreNormalized(t *testing.T) {
	const upper, lower = "ABCDEF00-0000-4000-8000-00000000000A", "abcdef00-0000-4000-8000-00000000000a"
	h := newHost(t)
	for _, c := range []struct {
		tool     catalog.ToolName
		in, want string
	}{
		{catalog.ToolFindByTag, `{"tags":["\u3000b\u0085","a","b","B"],"limit":1.0}`, `{"tags":["b","a","B"],"match":"all","limit":1}`},
		{catalog.ToolFindByTag, `{"tags":` + list(20, quoted(64)) + `}`, `{"tags":[` + quoted(64) + `],"match":"all","limit":50}`},
		{catalog.ToolFindSimilar, `{"description":" old  oak "}`, `{"description":"old  oak","limit":12}`},
		{catalog.ToolGetAsset, `{"id":"https://A.Example:8443/assets/` + upper + `"}`, `{"id":"https://a.example:8443/assets/` + lower + `"}`},
		{catalog.ToolGetAsset, `{"id":"#1","actor_uri":"https://A.Example/users/Mi_na"}`, `{"id":"#1","actor_uri":"https://a.example/users/Mi_na"}`},
		{catalog.ToolGetCollection, `{"id":"` + upper + `","limit":200}`, `{"id":"` + lower + `","limit":200}`},
		{catalog.ToolSearchCollections, `null`, `{"limit":50}`},
		{catalog.ToolFindPosts, `{"tags":["a"," a"]}`, `{"tags":["a"],"match":"all","limit":50}`},
		{catalog.ToolFindPosts, `{"author_user_ref":9007199254740991}`, `{"author_user_ref":9007199254740991,"match":"all","limit":50}`},
		{catalog.ToolSummarise, `{"asset_ids":["` + upper + `","#1","` + lower + `"]}`, `{"asset_ids":["` + lower + `","#1"]}`},
		{catalog.ToolPropose, `{"brief":"x\n","candidate_asset_ids":` + list(200, `"#1"`) + `}`, `{"brief":"x","candidate_asset_ids":["#1"],"max_assets":20}`},
		{catalog.ToolQueryAudit, `{"since":"2026-01-01t01:00:00.50+02:00","until":"2025-12-31T23:00:00.5z","tool":"asset_get"}`,
			`{"since":"2025-12-31T23:00:00.5Z","until":"2025-12-31T23:00:00.5Z","tool":"asset.get","limit":100}`},
	} {
		got, err := definition(c.tool).NormalizeInput([]byte(expand(c.in)))
		require.NoError(t, err, c.in)
		assert.JSONEq(t, expand(c.want), string(got))
		assert.Contains(t, []mcp.Code{ok, mcp.CodeNotFound}, h.code(admin(), c.tool, c.in), c.in)
	}
}

func TestBadInputsAreRefusedWithTheirPath(t *testing.T) {
	h := newHost(t)
	for tool, cases := range map[catalog.ToolName][][2]string{
		catalog.ToolFindByTag: {
			{`{}`, "/tags"}, {`{"tags":[]}`, "/tags"}, {`{"tags":` + list(21, `"a"`) + `}`, "/tags"}, {`{"tags":["\u00a0"]}`, "/tags/0"},
			{`{"tags":[` + quoted(65) + `]}`, "/tags/0"}, {`{"tags":[" ` + quoted(64)[1:] + `]}`, "/tags/0"},
			{`{"tags":["a"],"status":null}`, "/status"}, {`{"tags":["a"],"status":"gone"}`, "/status"}, {`{"tags":["a"],"match":"or"}`, "/match"},
			{`{"tags":["a"],"limit":0}`, "/limit"}, {`{"tags":["a"],"limit":201}`, "/limit"}, {`{"tags":["a"],"page":2}`, "/page"},
			{`{"tags":["a"],"cursor":"made up"}`, "/cursor"}, {`{"tags":["a"],"cursor":""}`, "/cursor"},
		},
		catalog.ToolFindSimilar: {
			{`{}`, "/description"}, {`{"asset_id":"#1","description":"a"}`, "/description"}, {`{"description":` + quoted(1001) + `}`, "/description"},
			{`{"asset_id":"#1","limit":51}`, "/limit"}, {`{"asset_id":"#9"}`, "/asset_id"},
		},
		catalog.ToolGetAsset:          {{`{"id":"https://a.example/assets/#1","actor_uri":"https://a.example/users/b"}`, "/actor_uri"}},
		catalog.ToolGetCollection:     {{`{"id":"101"}`, "/id"}, {`{"id":"#101","cursor":"x"}`, "/cursor"}},
		catalog.ToolSearchCollections: {{`{"name":" "}`, "/name"}, {`{"name":` + quoted(201) + `}`, "/name"}, {`{"sensitivity":"top"}`, "/sensitivity"}},
		catalog.ToolFindPosts: {
			{`{"tags":[]}`, "/tags"}, {`{"author_user_ref":0}`, "/author_user_ref"}, {`{"author_user_ref":9007199254740992}`, "/author_user_ref"},
		},
		catalog.ToolSummarise: {{`{"asset_ids":[]}`, "/asset_ids"}, {`{"asset_ids":` + list(51, `"#1"`) + `}`, "/asset_ids"}},
		catalog.ToolPropose: {
			{`{"brief":"a","candidate_asset_ids":` + list(201, `"#1"`) + `}`, "/candidate_asset_ids"},
			{`{"brief":"a","candidate_asset_ids":["#1"],"max_assets":201}`, "/max_assets"},
			{`{"brief":` + quoted(4001) + `,"candidate_asset_ids":["#1"]}`, "/brief"},
		},
		catalog.ToolQueryAudit: {
			{`{"limit":501}`, "/limit"}, {`{"since":"2026-02-30T00:00:00Z"}`, "/since"}, {`{"since":"2026-02-03"}`, "/since"},
			{`{"since":"9999-12-31T23:00:00-02:00"}`, "/since"}, {`{"since":"2026-01-01T00:00:00.5Z","until":"2026-01-01T00:00:00Z"}`, "/until"},
		},
	} {
		for _, c := range cases {
			result := h.call(admin(), tool, c[0])
			require.Equal(t, mcp.CodeInvalidArguments, codeOf(result), c[0])
			assert.Equal(t, c[1], result.Refusal.Faults[0].Path, c[0])
		}
	}
}

func TestBadURIsAreRefused(t *testing.T) {
	h := newHost(t)
	for _, uri := range []string{
		"http://a.example/X", "https://u@a.example/X", "https://a.example/X/", "https://a.example/X?q", "https://a.example/X#f",
		"https://a%2eexample/X", "https://a.example:0/X", "https://a.example:65536/X", "https://a.example:/X", "https:///X",
		"https://192.0.2.1/X", "https://[2001:db8::1]/X", "https://-a.example/X", "https://a..example/X", "https://a.example./X",
		"https://a.example/b/X", "https://a.example/X\\n", "https://" + strings.Repeat("a", 64) + ".example/X",
		"https://" + strings.Repeat("a.", 130) + "example/X", "https://a.example/users/.b", "https://a.example/users/" + strings.Repeat("b", 65),
	} {
		assert.Equal(t, mcp.CodeInvalidArguments, h.code(admin(), catalog.ToolGetAsset, `{"id":"`+strings.Replace(uri, "X", "assets/#1", 1)+`"}`), uri)
		assert.Equal(t, mcp.CodeInvalidArguments, h.code(admin(), catalog.ToolGetAsset, `{"id":"#1","actor_uri":"`+strings.Replace(uri, "X", "users/b", 1)+`"}`), uri)
	}
}

func TestRepairNeverDropsAFilter(t *testing.T) {
	h := newHost(t, func(s *setup) { s.registry.Repair = true })
	assert.Equal(t, ok, h.code(admin(), catalog.ToolSearchCollections, `{"cursor":"","limit":"5","name":null}`))
	for tool, args := range map[catalog.ToolName]string{
		catalog.ToolSearchCollections: `{"team_id":""}`, catalog.ToolFindPosts: `{"state":""}`,
		catalog.ToolFindByTag: `{"tags":["a"],"status":""}`, catalog.ToolQueryAudit: `{"since":""}`,
	} {
		assert.Equal(t, mcp.CodeInvalidArguments, h.code(admin(), tool, args), args)
	}
}

// planted has too many digits for a fault to name it, even as a key.
const planted = "secret_0123456789"

func FuzzInputs(f *testing.F) {
	definitions := catalog.Definitions()
	for i, d := range definitions {
		f.Add(uint8(i), expand(validArguments[catalog.ToolName(d.Name())]))
	}
	f.Add(uint8(2), expand(`{"id":"https://A.example:443/assets/#1"}`))
	f.Add(uint8(2), `{"id":"https://`+planted+`","actor_uri":"https://a.example/users/b"}`)
	f.Add(uint8(8), `{"since":"2026-01-01T01:00:00.50+02:00","until":"`+planted+`"}`)
	fit := make([]func([]byte) error, len(definitions))
	for i, d := range definitions {
		doc := resolve(f, d.Descriptor().InputSchema)
		fit[i] = func(data []byte) error { return fits(doc, data) }
	}
	f.Fuzz(func(t *testing.T, which uint8, args string) {
		i := int(which) % len(definitions)
		once, err := definitions[i].NormalizeInput([]byte(args))
		if err != nil {
			require.NotContains(t, err.Error(), planted)
			return
		}
		twice, err := definitions[i].NormalizeInput(once)
		require.NoError(t, err)
		require.Equal(t, once, twice)
		require.NoError(t, fit[i](once))
	})
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"tools":{"asset.get":false},"token_allowlists":{"t":["post.find"]},"local_providers":[]}`)
	f.Add(`{"token_allowlists":{"t":["` + planted + `"]}}`)
	f.Add(`{"token_allowlists":{"` + planted + `":["x"]}}`)
	f.Add(`{"tools":{"` + planted + `":true}}`)
	doc := resolve(f, settingsSchema(f))
	f.Fuzz(func(t *testing.T, config string) {
		var first, second catalog.Settings
		if err := first.Load([]byte(config)); err != nil {
			require.NotContains(t, err.Error(), planted)
			return
		}
		saved := marshal(t, first.Config())
		require.NoError(t, second.Load(saved))
		require.Equal(t, first.Config(), second.Config())
		require.NoError(t, fits(doc, saved))
	})
}
