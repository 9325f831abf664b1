package catalog_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

func TestDescriptors(t *testing.T) {
	want := [][2]string{
		{"asset.find_by_tag", "mcp.assets.read"}, {"asset.find_similar", "mcp.assets.similarity"}, {"asset.get", "mcp.assets.read"},
		{"collection.get", "mcp.collections.read"}, {"collection.search", "mcp.collections.read"}, {"post.find", "mcp.posts.read"},
		{"summarise_assets", "mcp.ai.use"}, {"propose_collection", "mcp.ai.use"}, {"audit.query", "mcp.audit.read"},
	}
	list, err := newHost(t).reg.List(t.Context(), admin())
	require.NoError(t, err)
	require.Len(t, list.Tools, len(want))
	for i, d := range list.Tools {
		ai := want[i][1] == "mcp.ai.use"
		assert.Equal(t, want[i], [2]string{d.Name, d.Requires.Capability})
		assert.Equal(t, mcp.Annotations{ReadOnly: true, Idempotent: !ai, OpenWorld: ai}, d.Annotations, d.Name)
		assert.Equal(t, d, catalog.Definitions()[i].Descriptor())
		for name, property := range resolve(t, d.InputSchema).Schema().Properties {
			assert.NotEmpty(t, property.Description, "%s %s", d.Name, name)
		}
	}
}

func resolve(t testing.TB, data []byte) *jsonschema.Resolved {
	var doc jsonschema.Schema
	require.NoError(t, json.Unmarshal(data, &doc))
	resolved, err := doc.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	require.NoError(t, err)
	return resolved
}

func fits(doc *jsonschema.Resolved, data []byte) error {
	var v any
	if err := json.Unmarshal(data, &v); err != nil {
		return err
	}
	return doc.Validate(v)
}

func TestEveryToolAnswersToBothNamesWithinItsSchema(t *testing.T) {
	h := newHost(t)
	for _, d := range catalog.Definitions() {
		args := validArguments[catalog.ToolName(d.Name())]
		assert.NoError(t, fits(resolve(t, d.Descriptor().InputSchema), []byte(expand(args))), d.Name())
		for _, name := range []string{d.Name(), strings.ReplaceAll(d.Name(), ".", "_")} {
			text := []byte(h.text(admin(), catalog.ToolName(name), args))
			assert.NoError(t, fits(resolve(t, d.Descriptor().OutputSchema), text), name)
			again, err := d.NormalizeOutput(text)
			require.NoError(t, err, name)
			assert.JSONEq(t, string(text), string(again))
			assert.Contains(t, string(h.lastEvent().Metadata), `"tool":"`+d.Name()+`"`)
		}
	}
}

func TestThePortableListingHasNoLintFinding(t *testing.T) {
	h := newHost(t, func(s *setup) { s.registry.Portable = true })
	list, err := h.reg.List(t.Context(), admin())
	require.NoError(t, err)
	data, err := json.Marshal(list)
	require.NoError(t, err)
	parsed, err := listing.Parse(data)
	require.NoError(t, err)
	assert.Len(t, parsed.Tools, 9)
	assert.Equal(t, "asset_find_by_tag", list.Tools[0].Name)
	assert.Empty(t, listing.Lint(parsed))
}

func TestTheBaseRoleOpensFiveTools(t *testing.T) {
	assert.Len(t, catalog.Capabilities(), 7)
	assert.Equal(t, []string{"mcp.use", "mcp.assets.read", "mcp.collections.read", "mcp.posts.read"}, catalog.BaseRole())
	caller := mcp.Caller{Subject: "cy", TokenID: "t", Capabilities: catalog.BaseRole(), Superuser: true}
	assert.Equal(t, []catalog.ToolName{"asset.find_by_tag", "asset.get", "collection.get", "collection.search", "post.find"}, newHost(t).listed(caller))
}

func TestOptionalPartsMayBeAbsent(t *testing.T) {
	h := newHost(t, func(s *setup) { s.options = func(o *catalog.Options) { *o = catalog.Options{Audit: o.Audit} } })
	assert.Len(t, h.listed(admin()), 7)
	assert.Equal(t, mcp.CodeUnknownTool, h.code(admin(), catalog.ToolSummarise, `{"asset_ids":["#1"]}`))
	assert.Equal(t, mcp.CodeNotFound, h.code(admin(), catalog.ToolGetAsset, `{"id":"https://peer.example.org/assets/#9"}`))
}

type whoami struct {
	Ref catalog.Ref `json:"ref"`
}

func extra(name string, changes ...func(*mcp.Descriptor)) catalog.Extra {
	d := mcp.Descriptor{Name: name, Annotations: mcp.Annotations{ReadOnly: true}, Requires: mcp.Requirements{Capability: "studio.read"}}
	for _, change := range changes {
		change(&d)
	}
	return catalog.NewExtra(mcp.Contract[struct{}, whoami]{Descriptor: d}, func(_ context.Context, v catalog.Viewer, _ struct{}) (whoami, error) {
		return whoami{v.Ref}, nil
	})
}

func TestMistakesFailAtSetUp(t *testing.T) {
	store := catalogtest.NewCatalog(catalogtest.Data{})
	with := func(extras ...catalog.Extra) catalog.Options { return catalog.Options{Audit: store, Extra: extras} }
	for want, opts := range map[string]catalog.Options{
		"Options.Audit": {},
		"Options.Host":  {Audit: store, Host: "https://art.example.com"},
		"at most 12":    with(extra("a"), extra("b"), extra("c"), extra("d")),
		`"a": the name`: with(extra("a"), extra("a")),
		"taken":         with(extra("asset_get")),
		"reserved":      with(extra("asset.tag")),
		"read-only":     with(extra("a", func(d *mcp.Descriptor) { d.Annotations.ReadOnly = false })),
		"capability":    with(extra("a", func(d *mcp.Descriptor) { d.Requires.Capability = "" })),
		"NewExtra":      with(catalog.Extra{}),
		"NewSettings":   {Audit: store, Settings: catalog.NewSettings(), Extra: []catalog.Extra{extra("a")}},
	} {
		_, err := mcp.NewRegistry(nil, catalog.Tools(store, opts))
		assert.ErrorContains(t, err, want)
	}
	assert.Error(t, catalog.Tools(nil, with()).Err)

	_, err := mcp.NewRegistry(nil, catalog.Tools(store, with(extra("a"), extra("b"), extra("c"))))
	assert.NoError(t, err)
}

func TestAnExtraToolMayReturnTheBackendsRefusals(t *testing.T) {
	d := mcp.Descriptor{Name: "user.get", Annotations: mcp.Annotations{ReadOnly: true}, Requires: mcp.Requirements{Capability: catalog.CapabilityUse}}
	for want, refusal := range map[mcp.Code]error{mcp.CodeNotFound: catalog.ErrNotFound, mcp.CodeInvalidArguments: catalog.ErrCursor} {
		tool := catalog.NewExtra(mcp.Contract[struct{}, whoami]{Descriptor: d}, func(context.Context, catalog.Viewer, struct{}) (whoami, error) {
			return whoami{}, refusal
		})
		h := newHost(t, func(s *setup) {
			s.options = func(o *catalog.Options) { o.Extra, o.Settings = []catalog.Extra{tool}, nil }
		})
		assert.Equal(t, want, h.code(admin(), "user.get", `{}`))
	}
}

func TestAnExtraToolIsGovernedLikeTheRest(t *testing.T) {
	h := newHost(t, func(s *setup) {
		s.options = func(o *catalog.Options) {
			o.Extra, o.Settings = []catalog.Extra{extra("user.get")}, catalog.NewSettings("user.get")
		}
	})
	bo := user("bo", "studio.read")
	assert.Equal(t, mcp.CodePermissionDenied, h.code(user("bo"), "user.get", `{}`))
	h.configure(`{"tool_rate_limits":{"user.get":{"per_minute":1,"burst":1}}}`)
	assert.JSONEq(t, `{"ref":2}`, h.text(bo, "user.get", `{}`))
	assert.Contains(t, string(h.lastEvent().Metadata), `"tool":"user.get","outcome":"ok"`)
	assert.Equal(t, mcp.CodeRateLimited, h.code(bo, "user.get", `{}`))
	h.configure(`{"tools":{"user.get":false}}`)
	assert.Equal(t, mcp.CodeUnknownTool, h.code(bo, "user.get", `{}`))
}
