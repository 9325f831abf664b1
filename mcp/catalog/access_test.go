package catalog_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

func TestTheFirstFailureDecides(t *testing.T) {
	// Everything is wrong at first; each step mends the one thing that decided.
	h := newHost(t)
	h.models.Order = []catalog.Code{"cloud"}
	h.models.Failures = map[catalog.Code]error{"ollama": assert.AnError}
	config := catalog.Config{
		Enabled: new(false), RateLimit: catalog.RateLimit{PerMinute: 1, Burst: 1},
		TokenAllowlists: map[catalog.TokenID][]catalog.ToolName{"t": {catalog.ToolGetAsset}},
	}
	require.NoError(t, h.settings.Set(catalog.Config{RateLimit: config.RateLimit}))
	h.text(admin(), catalog.ToolFindPosts, `{}`)
	caller, args := mcp.Caller{Superuser: true}, `{}`
	for _, step := range []struct {
		want  mcp.Code
		words string
		mend  func()
	}{
		{mcp.CodeDisabled, "", func() { config.Enabled = nil }},
		{mcp.CodeUnauthenticated, "", func() { caller.Subject = "ada" }},
		{mcp.CodeUnauthenticated, "", func() { caller.TokenID, caller.Capabilities = "t", []string{"MCP.USE", "mcp.*"} }},
		{mcp.CodePermissionDenied, "mcp.use", func() { caller.Capabilities = []string{"mcp.use"} }},
		{mcp.CodePermissionDenied, "This token", func() { config.TokenAllowlists["t"][0] = catalog.ToolSummarise }},
		{mcp.CodePermissionDenied, "mcp.ai.use", func() { caller.Capabilities = []string{"mcp.use", "mcp.ai.use"} }},
		{mcp.CodeRateLimited, "", func() { config.RateLimit.Burst = 100 }},
		{mcp.CodeInvalidArguments, "", func() { args = `{"asset_ids":["#5","#7"]}` }},
		{mcp.CodeNotFound, "", func() { args = `{"asset_ids":["#5"]}` }},
		{mcp.CodePrivacyBlocked, "", func() { h.models.Order = nil }},
		{mcp.CodeUnavailable, "", func() { h.models.Failures = nil }},
		{ok, "summary", func() {}},
	} {
		require.NoError(t, h.settings.Set(config))
		result := h.call(caller, catalog.ToolSummarise, args)
		require.Equal(t, step.want, codeOf(result))
		assert.Contains(t, result.Content[0].Text, step.words)
		assert.Contains(t, string(h.lastEvent().Metadata), `"outcome":"`+string(step.want)+`"`)
		step.mend()
	}
}

func TestEachToolNeedsItsCapabilityAndTheUmbrella(t *testing.T) {
	h := newHost(t)
	for tool, args := range validArguments {
		for _, capability := range []string{tool.Capability(), catalog.CapabilityUse} {
			assert.Equal(t, mcp.CodePermissionDenied, h.code(without(admin(), capability), tool, args), tool)
			assert.NotContains(t, h.listed(without(admin(), capability)), tool)
		}
	}
	assert.Equal(t, mcp.CodePermissionDenied, h.code(user("ada"), catalog.ToolQueryAudit, `{}`), "it needs a superuser too")
	assert.Empty(t, h.listed(mcp.Caller{}))
}

func TestAToolThatIsOffLooksLikeOneThatNeverWas(t *testing.T) {
	h := newHost(t)
	h.configure(`{"tools":{"asset.get":false,"post.find":true}}`)
	assert.NotContains(t, h.listed(admin()), catalog.ToolName("asset.get"))
	assert.Len(t, h.listed(admin()), 8)

	h.configure(`{"enabled":false,"tools":{"asset.get":false}}`)
	assert.Empty(t, h.listed(admin()))
	for _, caller := range []mcp.Caller{admin(), {}} {
		_, off := h.reg.Call(t.Context(), caller, "asset.get", nil)
		require.ErrorContains(t, off, "UNKNOWN_TOOL")
		for _, deferred := range []string{"asset.tag", "asset.set_sensitivity", "collection.create"} {
			_, unknown := h.reg.Call(t.Context(), caller, deferred, nil)
			assert.Equal(t, unknown, off)
		}
	}
}

func TestAccessAloneAsksAboutTheToolFourth(t *testing.T) {
	off := catalog.Config{Tools: map[catalog.ToolName]bool{catalog.ToolGetAsset: false}}
	assert.ErrorContains(t, off.Access(mcp.Caller{}, catalog.ToolGetAsset), "UNAUTHENTICATED")
	assert.ErrorContains(t, off.Access(without(admin(), "mcp.use"), catalog.ToolGetAsset), "PERMISSION_DENIED")
	assert.ErrorContains(t, off.Access(admin(), catalog.ToolGetAsset), "UNKNOWN_TOOL")
	assert.ErrorContains(t, off.Access(admin(), "nothing"), "UNKNOWN_TOOL")
	assert.NoError(t, off.Access(admin(), catalog.ToolFindPosts))
}

func TestAllowlistsOnlyNarrow(t *testing.T) {
	h := newHost(t)
	h.configure(`{"token_allowlists":{"token-ada":["post.find","audit.query"],"token-bo":[],"ABCDEF00-0000-4000-8000-000000000001":[]}}`)
	assert.Equal(t, []catalog.ToolName{"post.find"}, h.listed(user("ada")))
	assert.Empty(t, h.listed(user("bo")))
	cy := user("cy")
	assert.Len(t, h.listed(cy), 8)
	cy.TokenID = "abcdef00-0000-4000-8000-000000000001"
	assert.Empty(t, h.listed(cy))
}

func TestAnAllowlistMayUseTheIDInTheAuditLog(t *testing.T) {
	h := newHost(t)
	h.text(user("cy"), catalog.ToolFindPosts, `{}`)
	var logged struct {
		TokenID string `json:"token_id"`
	}
	require.NoError(t, json.Unmarshal(h.lastEvent().Metadata, &logged))
	h.configure(`{"token_allowlists":{"` + logged.TokenID + `":["asset.get","post.find"],"token-cy":["asset.get","collection.get"]}}`)
	assert.Equal(t, []catalog.ToolName{"asset.get"}, h.listed(user("cy")), "both entries narrow")
	assert.Len(t, h.listed(user("bo")), 8)
}

func TestOneTokenCannotHaveTwoAllowlistsByCase(t *testing.T) {
	const upper, lower = "ABCDEF00-0000-4000-8000-000000000001", "abcdef00-0000-4000-8000-000000000001"
	assert.Error(t, catalog.NewSettings().Load([]byte(`{"token_allowlists":{"`+upper+`":[],"`+lower+`":["asset.get"]}}`)))
	assert.Error(t, catalog.NewSettings().Set(catalog.Config{TokenAllowlists: map[catalog.TokenID][]catalog.ToolName{upper: {}, lower: {"asset.get"}}}))
}

func TestANilAllowlistAllowsNothing(t *testing.T) {
	h := newHost(t)
	require.NoError(t, h.settings.Set(catalog.Config{TokenAllowlists: map[catalog.TokenID][]catalog.ToolName{"token-cy": nil}}))
	assert.Empty(t, h.listed(user("cy")))
}

func TestDefaults(t *testing.T) {
	data, err := json.Marshal(new(catalog.Settings).Config())
	require.NoError(t, err)
	assert.JSONEq(t, `{"enabled":true,"rate_limit":{"per_minute":120,"burst":30},"lock_sensitive_to_local":true,
		"local_providers":["ollama","vllm","whisper_local","clip_local"]}`, string(data))
}

func settingsSchema(t testing.TB) []byte {
	data, err := json.Marshal(catalog.NewSettings().Schema())
	require.NoError(t, err)
	return data
}

func TestABadConfigurationIsRefusedAndTheOldOneStays(t *testing.T) {
	h, doc := newHost(t), resolve(t, settingsSchema(t))
	const good = `{"tools":{"post.find":false},"token_allowlists":{"t":["asset.get"]},"tool_rate_limits":{"asset.get":{"per_minute":1,"burst":100000}}}`
	h.configure("\xef\xbb\xbf" + good + "\r\n")
	require.NoError(t, fits(doc, []byte(good)))
	for config, path := range map[string]string{
		``:                              "",
		`{"enable":true}`:               "/enable",
		`{"enabled":null}`:              "/enabled",
		`{"tools":{"asset.gte":false}}`: "/tools/asset.gte",
		`{"tools":{"asset_get":false}}`: "/tools/asset_get",
		`{"rate_limit":{"burst":1}}`:    "/rate_limit/per_minute",
		`{"local_providers":[""]}`:      "/local_providers/0",
		`{"rate_limit":{"per_minute":0,"burst":1}}`:             "/rate_limit/per_minute",
		`{"caller_rate_limit":{"per_minute":1,"burst":100001}}`: "/caller_rate_limit/burst",
		`{"tool_rate_limits":{"x":{"per_minute":1,"burst":1}}}`: "/tool_rate_limits/x",
		`{"token_allowlists":{"grant-7":["asset.get","x"]}}`:    "/token_allowlists/grant-7/1",
		`{"token_allowlists":{"#7":["x"]}}`:                     "/token_allowlists/#7/0",
		`{"token_allowlists":{"pat_7f3a91c04b":["x"]}}`:         "/token_allowlists",
		`{"token_allowlists":{"pat_7f3a91c04b":[""]}}`:          "/token_allowlists",
		`{"tools":{"pat_7f3a91c04b":false}}`:                    "/tools",
		`{"enabled":true,}`:                                     "",
	} {
		config, path = expand(config), expand(path)
		var refusal *schema.Error
		require.ErrorAs(t, h.settings.Load([]byte(config)), &refusal, config)
		assert.Equal(t, path, refusal.Faults[0].Path, config)
		assert.Error(t, fits(doc, []byte(config)), config)
		assert.Equal(t, mcp.CodeUnknownTool, h.code(admin(), catalog.ToolFindPosts, `{}`))
	}
	h.configure(`{}`)
	assert.Equal(t, ok, h.code(admin(), catalog.ToolFindPosts, `{}`))
}

func TestSettingsShareNothing(t *testing.T) {
	h, config := newHost(t), catalog.Config{Tools: map[catalog.ToolName]bool{catalog.ToolFindPosts: true}}
	require.NoError(t, h.settings.Set(config))
	config.Tools[catalog.ToolFindPosts] = false
	h.settings.Config().Tools[catalog.ToolFindPosts] = false
	assert.Equal(t, ok, h.code(admin(), catalog.ToolFindPosts, `{}`))
}

func TestTheSchemaLabelsEveryControl(t *testing.T) {
	doc := catalog.NewSettings("user.get").Schema()
	for key, control := range doc.Properties {
		assert.NotEmpty(t, control.Title, key)
		assert.NotEmpty(t, control.Description, key)
	}
	assert.Len(t, doc.Properties["tools"].Properties, 10)
	assert.Equal(t, "Get an asset", doc.Properties["tools"].Properties["asset.get"].Title)
}
