package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

func TestRouting(t *testing.T) {
	all := []catalog.Code{"cloud", "busy", "cloud", "busy", "vllm", "ollama"}
	for _, c := range []struct {
		config, ids string
		order       []catalog.Code
		tried, want string
	}{
		{`{}`, `"#1","#3"`, all, "[cloud]", `{"provider":"cloud","privacy":"any"}`},
		{`{}`, `"#1","#4"`, all, "[vllm]", `{"provider":"vllm","privacy":"local_only"}`},
		{`{}`, `"#5"`, all, "[vllm]", "local_only"},
		{`{}`, `"#10"`, all, "[vllm]", "local_only"},
		{`{"lock_sensitive_to_local":false}`, `"#5"`, all, "[cloud]", `"any"`},
		{`{"local_providers":["ollama","busy"]}`, `"#5"`, all, "[busy ollama]", `"provider":"ollama"`},
		{`{"local_providers":["busy"]}`, `"#5"`, all, "[busy]", "REQUEST_UNAVAILABLE"},
		{`{"local_providers":[]}`, `"#5"`, all, "[]", "PRIVACY_BLOCKED"},
		{`{}`, `"#5"`, []catalog.Code{"cloud", "Ollama"}, "[]", "PRIVACY_BLOCKED"},
		{`{}`, `"#1"`, []catalog.Code{"broke", "cloud"}, "[broke]", "REQUEST_UNAVAILABLE"},
		{`{}`, `"#1"`, []catalog.Code{""}, "[]", "REQUEST_UNAVAILABLE"},
	} {
		for tool, args := range map[catalog.ToolName]string{
			catalog.ToolSummarise: `{"asset_ids":[%s]}`, catalog.ToolPropose: `{"brief":"a","candidate_asset_ids":[%s]}`,
		} {
			h := newHost(t, func(s *setup) { s.asset(10).Sensitivity = "unheard-of" })
			h.configure(c.config)
			h.models.Order = c.order
			h.models.Failures = map[catalog.Code]error{"busy": fmt.Errorf("429: %w", catalog.ErrTransient), "broke": errors.New("budget spent")}
			assert.Contains(t, h.call(admin(), tool, fmt.Sprintf(args, c.ids)).Content[0].Text, c.want, c)
			var tried []catalog.Code
			for _, d := range h.models.Sent() {
				tried = append(tried, d.Provider)
			}
			assert.Equal(t, c.tried, fmt.Sprint(tried), c)
		}
	}
}

func TestNoFallbackAfterTheCallerHasGone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	routing, err := catalog.Route{Providers: []catalog.Code{"a", "b"}}.Run(ctx, func(catalog.Code) error {
		cancel()
		return catalog.ErrTransient
	})
	assert.ErrorIs(t, err, context.Canceled)
	assert.EqualValues(t, "a", routing.Provider)
}

func TestSummaryAndProposal(t *testing.T) {
	h := newHost(t)
	assert.JSONEq(t, expand(`{"summary":"Assets: Stone wall; Oak door.","asset_ids":["#2","#1"],"routing":{"provider":"cloud","privacy":"any"}}`),
		h.text(user("cy"), catalog.ToolSummarise, `{"asset_ids":["#2","#1","#2"]}`))
	assert.Len(t, h.models.Sent()[0].Assets[1].Fields, 1, "the guarded field is not sent")

	before := h.text(user("cy"), catalog.ToolSearchCollections, `{}`)
	assert.Equal(t, []int{1}, idsIn(h.text(user("cy"), catalog.ToolPropose, `{"brief":"wood","candidate_asset_ids":["#2","#1","#10"],"max_assets":1}`)))
	assert.Equal(t, before, h.text(user("cy"), catalog.ToolSearchCollections, `{}`))
}

type fixedProposal struct {
	*catalogtest.Inference
	proposal catalog.Proposal
}

func (f fixedProposal) Propose(context.Context, catalog.Viewer, catalog.Code, catalog.ProposeInput, []catalog.Asset) (catalog.Proposal, error) {
	return f.proposal, nil
}

func TestAProposalIsBoundToItsInput(t *testing.T) {
	propose := func(picks ...int) mcp.Result {
		proposal := catalog.Proposal{Name: text(201), Rationale: "r"}
		for _, n := range picks {
			proposal.Items = append(proposal.Items, catalog.Pick{AssetID: id(n)})
		}
		h := newHost(t, func(s *setup) {
			s.options = func(o *catalog.Options) { o.Inference = fixedProposal{new(catalogtest.Inference), proposal} }
		})
		return h.call(admin(), catalog.ToolPropose, `{"brief":"a","candidate_asset_ids":["#1","#2","#3"],"max_assets":2}`)
	}
	assert.Contains(t, string(propose(3, 1).StructuredContent), `"truncated":true`)
	for _, picks := range [][]int{{1, 1}, {4}, {1, 2, 3}} {
		assert.Equal(t, mcp.CodeUnavailable, codeOf(propose(picks...)), picks)
	}
}
