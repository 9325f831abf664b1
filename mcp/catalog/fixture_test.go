package catalog_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

// A host is a registry over a catalogue in memory.
type host struct {
	t        testing.TB
	reg      *mcp.Registry
	store    *catalogtest.Catalog
	models   *catalogtest.Inference
	settings *catalog.Settings
	clock    *suite.Clock
}

// A setup is what a test may change before the host starts.
type setup struct {
	data     catalogtest.Data
	wrap     func(*catalogtest.Catalog) catalog.Backend
	options  func(*catalog.Options)
	registry mcp.Options
}

func (s *setup) asset(n int) *catalogtest.Asset { return &s.data.Assets[n-1] }

func newHost(t testing.TB, changes ...func(*setup)) *host {
	s := setup{data: catalogtest.Sample(), wrap: func(c *catalogtest.Catalog) catalog.Backend { return c }, options: func(*catalog.Options) {}}
	for _, change := range changes {
		change(&s)
	}
	h := &host{t: t, store: catalogtest.NewCatalog(s.data), models: new(catalogtest.Inference), clock: new(suite.Clock)}
	opts := h.store.Options()
	opts.Inference, opts.Settings, opts.Now = h.models, catalog.NewSettings(), h.clock.Now
	require.NoError(t, opts.Settings.Set(catalog.Config{RateLimit: catalog.RateLimit{PerMinute: 1, Burst: 100000}}))
	s.options(&opts)
	reg, err := mcp.NewRegistry(&s.registry, catalog.Tools(s.wrap(h.store), opts))
	require.NoError(t, err)
	h.reg, h.settings = reg, opts.Settings
	return h
}

var (
	id      = catalogtest.ID
	shortID = regexp.MustCompile(`#\d+`)
	longID  = regexp.MustCompile(`00000000-0000-4000-8000-0*(\d+)`)
)

// expand writes out ids such as #5.
func expand(s string) string {
	return shortID.ReplaceAllStringFunc(s, func(short string) string {
		n, _ := strconv.Atoi(short[1:])
		return string(id(n))
	})
}

// idsIn returns the number of each sample id in text, in order.
func idsIn(text string) []int {
	var numbers []int
	for _, match := range longID.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(match[1])
		numbers = append(numbers, n)
	}
	return numbers
}

func admin() mcp.Caller { return catalogtest.Caller("ada") }

// user returns a caller with all seven capabilities who is no superuser.
func user(name string, more ...string) mcp.Caller {
	return mcp.Caller{Subject: name, TokenID: "token-" + name, Capabilities: append(catalog.Capabilities(), more...)}
}

func without(caller mcp.Caller, capability string) mcp.Caller {
	caller.Capabilities = slices.DeleteFunc(slices.Clone(caller.Capabilities), func(c string) bool { return c == capability })
	return caller
}

var validArguments = map[catalog.ToolName]string{
	catalog.ToolFindByTag: `{"tags":["wood"]}`, catalog.ToolFindSimilar: `{"asset_id":"#1"}`, catalog.ToolGetAsset: `{"id":"#1"}`,
	catalog.ToolGetCollection: `{"id":"#101"}`, catalog.ToolSearchCollections: `{}`, catalog.ToolFindPosts: `{}`,
	catalog.ToolSummarise: `{"asset_ids":["#1"]}`, catalog.ToolPropose: `{"brief":"wood","candidate_asset_ids":["#1"]}`, catalog.ToolQueryAudit: `{}`,
}

func (h *host) call(caller mcp.Caller, tool catalog.ToolName, args string) mcp.Result {
	result, err := h.reg.Call(h.t.Context(), caller, string(tool), []byte(expand(args)))
	if err != nil {
		return mcp.ErrorResult(err)
	}
	return result
}

func (h *host) code(caller mcp.Caller, tool catalog.ToolName, args string) mcp.Code {
	return codeOf(h.call(caller, tool, args))
}

func codeOf(result mcp.Result) mcp.Code {
	if result.Refusal == nil {
		return ok
	}
	return result.Refusal.Code
}

const ok mcp.Code = "ok"

func (h *host) text(caller mcp.Caller, tool catalog.ToolName, args string) string {
	h.t.Helper()
	result := h.call(caller, tool, args)
	if result.IsError {
		require.FailNow(h.t, "refused", "%s, because of %v", result.Content[0].Text, result.Refusal.Cause)
	}
	return string(result.StructuredContent)
}

func output[Out any](h *host, caller mcp.Caller, tool catalog.ToolName, args string) (out Out) {
	h.t.Helper()
	require.NoError(h.t, json.Unmarshal([]byte(h.text(caller, tool, args)), &out))
	return out
}

func (h *host) listed(caller mcp.Caller) (names []catalog.ToolName) {
	list, err := h.reg.List(h.t.Context(), caller)
	require.NoError(h.t, err)
	for _, d := range list.Tools {
		names = append(names, catalog.ToolName(d.Name))
	}
	return names
}

func (h *host) configure(config string) { require.NoError(h.t, h.settings.Load([]byte(config))) }

func (h *host) lastEvent() catalog.Event {
	events := h.store.Events()
	return events[len(events)-1]
}

func marshal(t testing.TB, v any) []byte {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return data
}
