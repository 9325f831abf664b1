package mcp_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
)

func TestAsk(t *testing.T) {
	h := newHost(t, mcp.Options{}, notes(noteSteps{Handle: func(ctx context.Context, _ mcp.Caller, _ noteIn) (noteOut, error) {
		if answer, ok := mcp.Answered(ctx); ok && answer.Action == mcp.AnswerAccept && answer.State == "s" {
			return noteOut{Count: 1}, nil
		}
		return noteOut{}, mcp.Ask(ctx, mcp.Question{Message: "Really?", State: "s"})
	}}))
	do := func(canAsk bool, answer *mcp.Answer) mcp.Result {
		result, err := h.Do(t.Context(), mcp.Request{Caller: writer(), Name: "note", CanAsk: canAsk, Answer: answer})
		require.NoError(t, err)
		return result
	}
	yes := &mcp.Answer{Action: mcp.AnswerAccept, State: "s"}

	question := &mcp.Question{Message: "Really?", State: "s", Schema: []byte(`{"type":"object","properties":{}}`)}
	require.Equal(t, mcp.Result{Question: question}, do(true, nil))
	require.Equal(t, mcp.CodeInputRequired, h.events[0].Code)
	require.NotEmpty(t, do(true, yes).StructuredContent)

	plain, _ := h.note(writer(), `{}`)
	for _, result := range []mcp.Result{plain, do(false, yes)} {
		require.Nil(t, result.Question)
		require.Equal(t, mcp.CodePermissionDenied, result.Refusal.Code)
		require.Contains(t, result.Content[0].Text, "cannot ask")
	}
}

func TestARequestAsksForTheTextBlock(t *testing.T) {
	pictured := notes(noteSteps{Images: func(context.Context, mcp.Caller, noteOut) ([]mcp.Content, error) {
		return []mcp.Content{{Type: mcp.ContentImage}}, nil
	}})
	for _, portable := range []bool{false, true} {
		result, err := newHost(t, mcp.Options{Portable: portable}, pictured).Do(t.Context(), mcp.Request{Caller: writer(), Name: "note", TextAfterImages: true})
		require.NoError(t, err)
		require.Equal(t, []mcp.Content{{Type: mcp.ContentImage}, {Type: mcp.ContentText, Text: string(result.StructuredContent)}}, result.Content)
	}
}
