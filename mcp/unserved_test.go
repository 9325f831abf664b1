package mcp_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
)

func TestFamiliesHearOfUnknownNames(t *testing.T) {
	var heard []string
	listener := mcp.Family{Unknown: func(_ context.Context, caller mcp.Caller, name string) error {
		heard = append(heard, caller.Subject+" "+name)
		return assert.AnError
	}}
	panics := mcp.Family{Unknown: func(context.Context, mcp.Caller, string) error { panic("no log") }}
	h := newHost(t, mcp.Options{}, notes(noteSteps{}), panics, listener)
	h.note(writer(), `{}`)

	_, err := h.Call(t.Context(), writer(), "other", nil)
	assert.Equal(t, mcp.Refusal(&mcp.Error{Code: mcp.CodeUnknownTool}), err)
	assert.Equal(t, []string{"ada other"}, heard)
	assert.ErrorIs(t, h.events[1].Cause, assert.AnError)
}

func TestAChallengeFinishesTheCallThatItReplaces(t *testing.T) {
	var finished []mcp.Code
	h := newHost(t, mcp.Options{}, notes(noteSteps{Finish: func(_ context.Context, _ mcp.Caller, refusal *mcp.Error) error {
		finished = append(finished, refusal.Code)
		return assert.AnError
	}}))
	require.Nil(t, h.Challenge(t.Context(), writer(), "note"))
	require.NotNil(t, h.Challenge(t.Context(), mcp.Caller{}, "note"))
	assert.Equal(t, []mcp.Code{mcp.CodeUnauthenticated}, finished)
	assert.ErrorIs(t, h.events[0].Cause, assert.AnError)
}
