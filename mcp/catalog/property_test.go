package catalog_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

// A world is a random catalogue. Every text of record n says "content-n", and
// its guarded field "guarded-n", so that a leak can be found in any answer.
type world struct {
	*rand.Rand
	data catalogtest.Data
}

const worldAssets, worldOthers = 12, 4

var marker = regexp.MustCompile(`(content|guarded)-(\d+)`)

func pick[T any](w world, choices ...T) T { return choices[w.IntN(len(choices))] }

func subset[T any](w world, keep float64, all ...T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(T) bool { return w.Float64() >= keep })
}

func (w world) assetID() catalog.UUID { return id(1 + w.IntN(worldAssets+1)) }

func (w world) owner() catalog.Ref { return pick[catalog.Ref](w, 1, 2, 3) }

func (w world) access() catalogtest.Access {
	return catalogtest.Access{Deleted: w.IntN(8) == 0, Private: w.IntN(4) == 0, SharedWith: subset[catalog.Ref](w, 0.1, 1, 2, 3)}
}

func (w world) fields(n int) ([]catalog.Field, []catalog.GuardedField) {
	guarded := catalog.Field{Code: "g", Type: catalog.FieldText, Text: new(catalog.Text(fmt.Sprint("guarded-", n)))}
	return []catalog.Field{{Code: "r", Type: catalog.FieldReference, Ref: w.assetID()}}, []catalog.GuardedField{{Field: guarded, Capability: "finance.read"}}
}

func newWorld(seed uint64) world {
	w, sample := world{Rand: rand.New(rand.NewPCG(seed, 0))}, catalogtest.Sample()
	content := func(n int) catalog.Text { return catalog.Text(fmt.Sprint("content-", n)) }
	w.data.Events = sample.Events[:1]
	for _, u := range sample.Users {
		u.Teams = subset(w, 0.5, id(900), id(901))
		w.data.Users = append(w.data.Users, u)
	}
	for n := 1; n <= worldAssets; n++ {
		a := sample.Assets[0]
		a.ID, a.Title, a.Description, a.OwnerUserRef, a.Access = id(n), content(n), content(n), w.owner(), w.access()
		a.Sensitivity = pick[catalog.Sensitivity](w, "public", "public", "team", "restricted", "embargo", "unheard-of")
		a.TeamID, a.State = pick(w, "", id(900), id(901)), pick[catalog.Code](w, "", "", "", "draft", "published", "deleted")
		a.Tags, a.Embedding = append(subset[catalog.Tag](w, 0.7, "a", "b"), catalog.Tag(content(n))), []float64{w.NormFloat64(), w.NormFloat64()}
		a.Fields, a.Guarded = w.fields(n)
		if w.IntN(8) == 0 {
			a.Origin, a.OwnerUserRef = sample.Assets[8].Origin, 0
		}
		w.data.Assets = append(w.data.Assets, a)
	}
	for i := range worldOthers {
		k, p := sample.Collections[0], sample.Posts[0]
		k.ID, k.Name, k.OwnerUserRef, k.Access = id(101+i), content(101+i), w.owner(), w.access()
		k.Members = []catalog.UUID{w.assetID(), w.assetID(), w.assetID(), w.assetID()}
		k.Fields, k.Guarded = w.fields(101 + i)
		k.Relationships = []catalog.Relationship{
			{Kind: "cover_asset", ID: w.assetID()}, {Kind: "collection", ID: id(101 + w.IntN(worldOthers))}, {Kind: "post", ID: id(201 + w.IntN(worldOthers))},
		}
		p.ID, p.Title, p.AuthorUserRef, p.Access = id(201+i), content(201+i), w.owner(), w.access()
		p.AssetIDs, p.CoverAssetID = []catalog.UUID{w.assetID(), w.assetID()}, w.assetID()
		w.data.Collections, w.data.Posts = append(w.data.Collections, k), append(w.data.Posts, p)
	}
	return w
}

func (w world) config() catalog.Config {
	tools := catalog.ToolNames()
	c := catalog.Config{
		Enabled: new(w.IntN(15) > 0), Tools: map[catalog.ToolName]bool{pick(w, tools...): false},
		RateLimit:       catalog.RateLimit{PerMinute: 50, Burst: pick(w, 1, 100)},
		TokenAllowlists: map[catalog.TokenID][]catalog.ToolName{"token-bo": subset(w, 0.8, tools...)},
	}
	c.LockSensitiveToLocal, c.LocalProviders = new(w.IntN(6) > 0), subset[catalog.Code](w, 0.7, "ollama", "vllm")
	return c
}

func (w world) request() (catalog.ToolName, string) {
	two := fmt.Sprintf("[%q,%q]", w.assetID(), w.assetID())
	requests := [][2]string{
		{"asset.find_by_tag", pick(w, `{"tags":["a","b"],"match":"any"}`, `{"tags":["a"],"limit":2}`)},
		{"asset_find_similar", pick(w, `{"description":"oak"}`, fmt.Sprintf(`{"asset_id":%q}`, w.assetID()))},
		{"asset.get", fmt.Sprintf(`{"id":"%s%s"}`, pick(w, "", "", "https://peer.example.org/assets/"), w.assetID())},
		{"collection.get", fmt.Sprintf(`{"id":"#%d","limit":%d}`, 101+w.IntN(worldOthers), pick(w, 2, 50, 50))},
		{"collection.search", pick(w, `{}`, `{"limit":1}`)}, {"post.find", pick(w, `{}`, `{"limit":1}`)}, {"audit.query", `{"limit":20}`},
		{"summarise_assets", `{"asset_ids":` + two + `}`},
		{"propose_collection", `{"brief":"a","candidate_asset_ids":` + two + `}`},
		{pick(w, "asset.tag", "asset.get"), `{"id":1}`},
	}
	r := pick(w, requests...)
	return catalog.ToolName(r[0]), r[1]
}

// rights is a second, plain statement of who may know of record n and read it.
func (w world) rights(v catalog.Viewer, n int) (know, read bool) {
	switch {
	case n >= 300: // events, teams and peers
		return true, true
	case n > 200:
		p := w.data.Posts[n-201]
		know = !hiddenFrom(v, p.Access, p.AuthorUserRef)
		return know, know
	case n > 100:
		k := w.data.Collections[n-101]
		know = !hiddenFrom(v, k.Access, k.OwnerUserRef)
		return know, know
	case n > worldAssets:
		return false, false
	}
	a := w.data.Assets[n-1]
	know = !hiddenFrom(v, a.Access, a.OwnerUserRef) && a.State != "deleted"
	return know, know && (a.OwnerUserRef == v.Ref || v.Caller.Superuser || slices.Contains(a.SharedWith, v.Ref) ||
		a.Sensitivity == "public" || a.Sensitivity == "team" && slices.Contains(v.Teams, a.TeamID))
}

func (w world) leaks(v catalog.Viewer, text string) (leaks []string) {
	for _, n := range idsIn(text) {
		if know, _ := w.rights(v, n); !know {
			leaks = append(leaks, fmt.Sprint("id ", n))
		}
	}
	for _, match := range marker.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(match[2])
		if _, read := w.rights(v, n); !read || match[1] == "guarded" && !v.Caller.Can("finance.read") {
			leaks = append(leaks, match[0])
		}
	}
	if strings.Contains(text, "192.0.2.7") && !v.Caller.Can(catalog.CapabilityReadPII) {
		leaks = append(leaks, "an address")
	}
	return leaks
}

func (w world) viewer() catalog.Viewer {
	u := pick(w, w.data.Users...)
	caller := user(u.Name)
	caller.Capabilities = append(subset(w, 0.95, caller.Capabilities...), subset(w, 0.4, "finance.read", catalog.CapabilityReadPII)...)
	if caller.Superuser = w.IntN(4) == 0; w.IntN(30) == 0 {
		caller.Subject = ""
	}
	return catalog.Viewer{Caller: caller, User: u.User}
}

func TestNothingLeaksAndEveryCallIsAudited(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(100) {
		w := newWorld(seed)
		backends := []func(*setup){func(*setup) {}, beCareless, pageUnfiltered}
		h := newHost(t, func(s *setup) { s.data = w.data }, backends[seed%3])
		for call := range 60 {
			config, v := w.config(), w.viewer()
			require.NoError(t, h.settings.Set(config))
			h.clock.Advance(time.Second)
			h.models.Order = subset[catalog.Code](w, 0.7, "cloud", "ollama", "cloud2", "vllm")
			h.models.Failures = map[catalog.Code]error{pick[catalog.Code](w, "cloud", "ollama"): pick(w, nil, catalog.ErrTransient, assert.AnError)}
			events, sent := len(h.store.Events()), len(h.models.Sent())

			tool, args := w.request()
			result := h.call(v.Caller, tool, args)
			where := fmt.Sprintf("seed %d, call %d: %s %s", seed, call, tool, args)

			require.Empty(t, w.leaks(v, string(marshal(t, result))), where)
			require.Len(t, h.store.Events(), events+1, where)
			require.Contains(t, string(h.lastEvent().Metadata), `"outcome":"`+string(codeOf(result))+`"`, where)
			require.NotRegexp(t, marker, string(h.lastEvent().Metadata), where)
			for _, d := range h.models.Sent()[sent:] {
				text := string(marshal(t, d.Assets))
				require.Empty(t, w.leaks(v, text), where)
				sensitive := slices.ContainsFunc(idsIn(text), func(n int) bool {
					return n <= worldAssets && !slices.Contains([]catalog.Sensitivity{"public", "team"}, w.data.Assets[n-1].Sensitivity)
				})
				if sensitive && *config.LockSensitiveToLocal {
					require.Contains(t, config.LocalProviders, d.Provider, where)
					seen["a sensitive delivery"]++
				}
			}
			seen[string(codeOf(result))]++
			if !result.IsError {
				seen[string(tool)]++
				seen["a stub"] += strings.Count(result.Content[0].Text, `"restricted":true`)
				seen["a guarded field"] += strings.Count(result.Content[0].Text, "guarded-")
			}
		}
	}
	// The run must have met every tool, every outcome and the three cases above.
	assert.Len(t, seen, 9+len([]mcp.Code{
		ok, mcp.CodeDisabled, mcp.CodeUnauthenticated, mcp.CodePermissionDenied, mcp.CodeUnknownTool, mcp.CodeRateLimited,
		mcp.CodeInvalidArguments, mcp.CodeNotFound, mcp.CodePrivacyBlocked, mcp.CodeUnavailable,
	})+3)
	for what, count := range seen {
		assert.GreaterOrEqual(t, count, 10, what)
	}
	t.Log(seen)
}
