package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func TestStandardStreamsWithCardApprovalAndTraces(t *testing.T) {
	cfg := newConfig(t)
	write(t, cfg.models, map[string][]byte{"oak_chair.glb": spike(t, 1)})
	spans := filepath.Join(t.TempDir(), "spans.json")
	p := hosttest.Command(t, "-models", cfg.models, "-data", cfg.data, "-licence", "CC0-1.0", "-trace", spans, "-card", "-approval", "-portable")
	var asked string
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			asked = r.Params.Message
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{}}, nil
		},
	}).Connect(t.Context(), &sdk.CommandTransport{Command: p.Cmd, TerminateDuration: patience}, nil)
	require.NoError(t, err)
	c := client{t, func(tool string, args []byte) (result mcp.Result, err error) {
		reply, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
		require.NoError(t, err)
		require.False(t, reply.IsError, p.Log.String())
		result.StructuredContent, err = json.Marshal(reply.StructuredContent)
		return result, err
	}}

	resources, err := session.ListResources(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, resources.Resources, 1)
	assert.True(t, strings.HasPrefix(resources.Resources[0].URI, "ui://"))
	shown := c.call(model.ToolResolve, model.ResolveInput{Request: request("chair"), IdempotencyKey: newKey()})
	confirm := confirmation(shown)
	c.call(model.ToolConfirm, confirm)
	c.call(model.ToolConfirm, confirm)
	assert.Contains(t, asked, "CC0-1.0")
	require.NoError(t, session.Close(), "it ends well when its input does")

	who := "tool=confirm_model_candidate subject=local resolution=" + string(shown.Resolution.ResolutionID)
	trace := p.Log.Await(t, who+` candidate=\S+ operation=\S+ approved=true trace=(\w+)`)[1]
	p.Log.Await(t, who+` .*replayed=true`)
	assert.NotContains(t, p.Log.String(), "level=ERROR")
	written, err := os.ReadFile(spans)
	require.NoError(t, err)
	assert.Contains(t, string(written), `"Name":"tools/call confirm_model_candidate","SpanContext":{"TraceID":"`+trace)
}

func TestWrongCommandLines(t *testing.T) {
	dir := t.TempDir()
	for want, args := range map[string][]string{
		"with -models DIR":   {"-data", dir},
		"with -data DIR":     {"-models", dir},
		"no such file":       {"-models", filepath.Join(dir, "absent"), "-data", dir},
		"-licence takes":     {"-models", dir, "-data", dir, "-licence", "CC BY"},
		"studio list [flags": {"aprove"},
		"] RESOLUTION":       {"approve", "-data", dir},
	} {
		p := hosttest.Command(t, args...)
		assert.Error(t, p.Run())
		assert.Contains(t, p.Log.String(), want)
	}
}
