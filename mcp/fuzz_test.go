package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// FuzzCall shows that no arguments make a sound host fail, or get a malformed answer.
func FuzzCall(f *testing.F) {
	const secret = "c2lnbmVkLXNlY3JldA" // in the fixture's download URL
	definitions := model.Definitions()
	shown, _ := mcptest.ResolutionOutput()
	for i, args := range [][]byte{
		nil,
		[]byte(`{"request":"{\"query\":\"oak chair\",\"revision\":0,\"locale\":null}","limit":"2"}`),
		mcptest.JSON(mcptest.ResolveInput()),
		[]byte(`{"resolutionId":"res-1"}`),
		mcptest.JSON(mcptest.ConfirmInput(shown, "k")),
		[]byte(`{"resolutionId":"res-1","refinementAnswers":[{"questionId":"q","answer":"red"}],"idempotencyKey":"k"}`),
		[]byte(`{"resolutionId":"res-1","idempotencyKey":"k"}`),
		[]byte(`{"mode":"full","idempotencyKey":"k"}`),
	} {
		f.Add(uint8(i), true, args)
		f.Add(uint8(i), false, args)
	}
	f.Fuzz(func(t *testing.T, tool uint8, repair bool, args []byte) {
		var events []mcp.Event
		reg := mcptest.NewRegistry(&mcp.Options{Repair: repair, Observe: func(_ context.Context, e mcp.Event) { events = append(events, e) }})
		first := model.ResolveInput{Request: mcptest.Request(), IdempotencyKey: "first"}
		_, err := reg.Call(t.Context(), mcptest.Caller("ada"), model.ToolResolve, mcptest.JSON(first))
		require.NoError(t, err)

		d, sent := definitions[int(tool)%len(definitions)], bytes.Clone(args)
		result, err := reg.Call(t.Context(), mcptest.Caller("ada"), d.Name(), args)
		require.NoError(t, err)
		require.Equal(t, sent, args)
		require.Len(t, events, 2)
		if !result.IsError {
			normal, err := d.NormalizeOutput(result.StructuredContent)
			require.NoError(t, err)
			require.Equal(t, normal, result.StructuredContent)
			return
		}
		require.False(t, result.Refusal.IsFailure(), "%v", events[1].Cause)
		require.Nil(t, result.StructuredContent)
		require.Len(t, result.Content, 1)
		require.NotContains(t, result.Content[0].Text, "="+secret)
		var refusal mcp.Error
		require.NoError(t, json.Unmarshal([]byte(result.Content[0].Text), &refusal))
		require.Equal(t, events[1].Code, refusal.Code)
	})
}
