package action_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

func routed(namespace string, routes ...string) action.Plugin {
	p := action.Plugin{Namespace: namespace}
	for _, route := range routes {
		p.Actions = append(p.Actions, action.New(spec(route), echo[none]))
	}
	return p
}

func TestNamesFromRoutes(t *testing.T) {
	n31, id24, id32 := strings.Repeat("n", 31), strings.Repeat("i", 24), strings.Repeat("i", 32)
	for _, c := range []struct{ namespace, route, id, tool string }{
		{"props", "/props/price/quote", "price-quote", "plugin_props__price_quote"},
		{"props", "/props/index", "index", "plugin_props__index"},
		{"props", "/props", "index", "plugin_props__index"},
		{"props", "/props/price/index", "price", "plugin_props__price"},
		{"props", "/props/index/a-1", "index-a-1", "plugin_props__index_a_1"},
		{"props", "/props/" + id32, id32, "plugin_props__" + id32},
		{"index", "/index", "index", "plugin_index__index"},
		{n31, "/" + n31 + "/" + id24, id24, "plugin_" + n31 + "__" + id24},
	} {
		t.Run(c.route, func(t *testing.T) {
			h := newHost(t)
			h.serve(routed(c.namespace, c.route))
			assert.Equal(t, []string{c.tool, action.ToolPresent}, h.listed(ada))
			assert.Equal(t, c.id, replyOf(h.set.Post(t.Context(), ada, c.route, strings.NewReader("{}"))).at("actionId"))
		})
	}
}

func TestIndexRouteAnswersWithoutItsLastSegment(t *testing.T) {
	h := newHost(t, action.New(spec("/props/price/index"), echo[none]))
	overHTTP(t.Context(), h, ada, "price", "{}").is(t, 200, "")
	overHTTP(t.Context(), h, ada, "price/", "{}").is(t, 404, mcp.CodeUnknownTool)
}

func TestMistakesStopRegistration(t *testing.T) {
	n31 := strings.Repeat("n", 31)
	with := func(change func(*action.Spec)) []action.Plugin {
		return []action.Plugin{{Namespace: "props", Actions: []action.Action{action.New(spec("/props/x", change), echo[none])}}}
	}
	one := func(p action.Plugin) []action.Plugin { return []action.Plugin{p} }
	for name, c := range map[string]struct {
		plugins []action.Plugin
		want    string
	}{
		"collision":          {one(routed("props", "/props/a/b", "/props/a-b")), `"/props/a/b" has the id a-b too`},
		"underscore":         {one(routed("my_props", "/my_props/x")), "a namespace is"},
		"api":                {one(routed("api", "/api/x")), "a namespace is"},
		"asmblyr":            {one(routed("asmblyr")), "a namespace is"},
		"digit first":        {one(routed("3d")), "a namespace is"},
		"long namespace":     {one(routed(n31 + "n")), "a namespace is"},
		"shared namespace":   {[]action.Plugin{routed("props", "/props/a"), routed("props", "/props/b")}, "another plugin"},
		"foreign route":      {one(routed("props", "/propsx/a")), "must start with /props"},
		"relative route":     {one(routed("props", "props/a")), "must start with /props"},
		"empty segment":      {one(routed("props", "/props/a//b")), "no empty segment"},
		"upper case":         {one(routed("props", "/props/Quote")), "its id"},
		"underscore in id":   {one(routed("props", "/props/a_b")), "its id"},
		"parameter":          {one(routed("props", "/props/:id")), "its id"},
		"long id":            {one(routed("props", "/props/"+n31+"nn")), "its id"},
		"long name":          {one(routed(n31, "/"+n31+"/"+strings.Repeat("i", 25))), "more than 64"},
		"blank title":        {with(func(s *action.Spec) { s.Title = " " }), "needs a Title"},
		"blank description":  {with(func(s *action.Spec) { s.Description = "\n" }), "a Description"},
		"no gate":            {with(func(s *action.Spec) { s.Gate = "" }), "needs a Gate"},
		"bad page":           {with(func(s *action.Spec) { s.Page = "a/b" }), "its Page must be"},
		"page without a UI":  {with(withPage), "set HasUI"},
		"bad connection":     {with(func(s *action.Spec) { s.Connection = "a.b" }), "its Connection must be"},
		"nil handler":        {one(props(action.New[none, none](spec("/props/x"), nil))), "handler is nil"},
		"zero action":        {one(props(action.Action{})), "must come from New"},
		"bad output":         {one(props(action.New[none, string](spec("/props/x"), nil))), "output: string is not a JSON object"},
		"every mistake told": {one(routed("props", "/props/A", "/props/B")), `"/props/B"`},
	} {
		t.Run(name, func(t *testing.T) {
			set, err := action.NewSet(&newHost(t).opts, c.plugins...)
			assert.ErrorContains(t, err, c.want)
			assert.Nil(t, set)
		})
	}
}

func TestMissingOptionsStopRegistration(t *testing.T) {
	plugin := props(action.New(spec("/props/x", withPage, withGoogle), echo[none]))
	for name, drop := range map[string]func(*action.Options){
		"Store":                 func(o *action.Options) { o.Store = nil },
		"Present":               func(o *action.Options) { o.Present = nil },
		"Items":                 func(o *action.Options) { o.Items = nil },
		`Connections["google"]`: func(o *action.Options) { o.Connections = nil },
	} {
		opts := newHost(t).opts
		drop(&opts)
		_, err := action.NewSet(&opts, plugin)
		assert.ErrorContains(t, err, "needs Options."+name)
	}
}

func TestDescriptors(t *testing.T) {
	h := newHost(t, action.New(spec("/props/read", readOnly), echo[text]), action.New(spec("/props/write", withPage), echo[text]))
	tools, err := h.reg.Descriptors()
	require.NoError(t, err)
	read, write := tools[0], tools[1]

	assert.Equal(t, "Quote Prices an order.", read.Description)
	assert.Equal(t, mcp.Annotations{ReadOnly: true, OpenWorld: true}, read.Annotations)
	const object = `{"type":"object","properties":{"s":{"type":"string"}},"required":["s"],"additionalProperties":false}`
	assert.Equal(t, object, string(read.InputSchema))
	assert.JSONEq(t, `{"type":"object","required":["namespace","actionId","input","output"],"additionalProperties":false,
		"properties":{"namespace":{"type":"string"},"actionId":{"type":"string"},"input":`+object+`,"output":`+object+`}}`, string(read.OutputSchema))

	assert.Regexp(t, `^Quote Prices an order\. .*only when the user asks.*never repeat.*present_plugin_result\.$`, write.Description)
	assert.Equal(t, mcp.Annotations{Destructive: true, OpenWorld: true}, write.Annotations)
	assert.NoError(t, validate(t, write.OutputSchema, overMCP(t.Context(), h, ada, "write", `{"s":""}`).is(t, 200, "").body))
	assert.NoError(t, validate(t, read.OutputSchema, overMCP(t.Context(), h, ada, "read", `{"s":""}`).is(t, 200, "").body))

	require.Len(t, action.Definitions(), 1)
	assert.Equal(t, action.Definitions()[0].Descriptor(), tools[2])
	assert.Empty(t, newHost(t).listed(root), "with no action there is nothing to present")
}

func TestPortableListingHasNoFinding(t *testing.T) {
	h := newHost(t, action.New(spec("/props/x", withPage), echo[everything]))
	reg, err := mcp.NewRegistry(&mcp.Options{Portable: true}, h.set.Tools())
	require.NoError(t, err)
	list, err := reg.List(t.Context(), ada)
	require.NoError(t, err)
	data, err := json.Marshal(list)
	require.NoError(t, err)
	parsed, err := listing.Parse(data)
	require.NoError(t, err)
	assert.Len(t, parsed.Tools, 2)
	assert.Empty(t, listing.Lint(parsed))
}

func TestShortRouteNeverHidesADeclaredOne(t *testing.T) {
	one, two := action.New(spec("/props/a/index"), echo[none]), action.New(spec("/props/a/index/index"), echo[none])
	for _, h := range []*host{newHost(t, one, two), newHost(t, two, one)} {
		for path, id := range map[string]string{"a": "a", "a/index": "a", "a/index/index": "a-index"} {
			assert.Equal(t, id, overHTTP(t.Context(), h, ada, path, "{}").at("actionId"), path)
		}
	}
}
