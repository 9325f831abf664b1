package action_test

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
)

type apiResponse struct {
	Ref     string `json:"$ref"`
	Content map[string]struct{ Schema json.RawMessage }
}

type api struct {
	Paths map[string]map[string]struct {
		Security  []map[string][]string
		Responses map[string]apiResponse
	}
	Components struct {
		Schemas   json.RawMessage
		Responses map[string]apiResponse
	}
}

func apiOf(t *testing.T, set *action.Set, opts *action.OpenAPIOptions) (a api) {
	require.NoError(t, json.Unmarshal(set.OpenAPI(opts), &a))
	return a
}

// check validates a response against what its route declares for that very status.
func (a api) check(t *testing.T, route string, response action.Response) error {
	method, path, _ := strings.Cut(route, " ")
	declared, ok := a.Paths[path][method].Responses[strconv.Itoa(response.Status)]
	require.True(t, ok, "%s does not declare %d", route, response.Status)
	if name, ok := strings.CutPrefix(declared.Ref, "#/components/responses/"); ok {
		declared = a.Components.Responses[name]
	}
	document := `{"allOf":[` + string(declared.Content["application/json"].Schema) + `],"$defs":` + string(a.Components.Schemas) + `}`
	return validate(t, []byte(strings.ReplaceAll(document, "#/components/schemas/", "#/$defs/")), string(response.Body))
}

func TestResponsesFitTheOpenAPIDocument(t *testing.T) {
	h := newHost(t, proposing(trashNotes, withGoogle), action.New(spec("/props/echo", withPage), echo[text]), action.New(spec("/props/blank", withPage), echo[none]),
		action.New(spec("/props/refuse"), func(_ context.Context, _ *action.Call, in text) (text, error) {
			if in.S == "" {
				return text{strings.Repeat("a", action.MaxResult)}, nil
			}
			return in, &mcp.Error{Code: mcp.Code(in.S), RetryAfter: time.Second}
		}))
	ctx, a, statuses := t.Context(), apiOf(t, h.set, nil), map[int]bool{}
	fits := func(route string, response action.Response) {
		statuses[response.Status] = true
		assert.NoError(t, a.check(t, route, response), "%s: %s", route, response.Body)
	}
	post := func(ctx context.Context, path, body string) {
		fits("post "+path, h.set.Post(ctx, ada, path, strings.NewReader(body)))
	}
	for _, body := range []string{`{"s":"a"}`, `{"s":1,"t":2}`, strings.Repeat(" ", 20_000)} {
		post(ctx, "/props/echo", body)
	}
	for _, code := range []mcp.Code{
		"", mcp.CodeDisabled, mcp.CodeUnauthenticated, mcp.CodePermissionDenied, mcp.CodeUnknownTool, mcp.CodeRateLimited, mcp.CodeInvalidArguments,
		mcp.CodeNotFound, mcp.CodeConflict, mcp.CodeInProgress, mcp.CodeOutcomeUnknown, mcp.CodePrivacyBlocked, mcp.CodeUnavailable,
	} {
		post(ctx, "/props/refuse", `{"s":"`+string(code)+`"}`)
	}
	ended, cancel := context.WithCancel(ctx)
	cancel()
	post(ended, "/props/x", "")
	assert.Len(t, statuses, len(a.Paths["/props/x"]["post"].Responses)-1, "each status was met, the default aside")

	for _, id := range []string{overMCP(ctx, h, ada, "echo", `{"s":"a"}`).at("prepared", "draftId"), overMCP(ctx, h, ada, "blank", "").at("prepared", "draftId"), fixedID} {
		fits("get /extensions/{namespace}/drafts/{id}", h.set.GetDraft(ctx, ada, "props", id))
	}
	sent, cancelled, stale := h.propose(), h.propose(), h.propose()
	for range 2 {
		fits("get /proposals/{id}", h.set.GetProposal(ctx, ada, sent))
		fits("post /proposals/{id}/confirm", h.set.ConfirmProposal(ctx, ada, sent))
		fits("post /proposals/{id}/cancel", h.set.CancelProposal(ctx, ada, cancelled))
	}
	h.provider.Files["notes"] = "edited"
	fits("post /proposals/{id}/confirm", h.set.ConfirmProposal(ctx, ada, stale))

	assert.Error(t, a.check(t, "post /props/refuse", h.set.Post(ctx, ada, "/props/echo", strings.NewReader(`{"s":"a"}`))), "another action's result")
}

func TestOpenAPIHasOnlyWhatTheSetServes(t *testing.T) {
	h := newHost(t, doing(rename))
	a := apiOf(t, h.set, nil)
	assert.Equal(t, []string{"/props/x"}, slices.Sorted(maps.Keys(a.Paths)))

	h.opts.WriteScope = "write"
	h.serve(props(doing(rename, withGoogle), action.New(spec("/props/look", readOnly), echo[none])))
	scopes := map[string][]string{}
	for path, methods := range apiOf(t, h.set, &action.OpenAPIOptions{Proposals: "/me/writes/"}).Paths {
		for _, operation := range methods {
			scopes[path] = operation.Security[0]["bearer"]
		}
	}
	assert.Equal(t, map[string][]string{
		"/props/x": {"write"}, "/props/look": {}, "/me/writes/{id}": {}, "/me/writes/{id}/cancel": {}, "/me/writes/{id}/confirm": {"write"},
	}, scopes)
}
