package mcp_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
)

func TestEventHasDetailsFaultsAndURI(t *testing.T) {
	h := newHost(t, mcp.Options{}, shelf("notes://"), notes(noteSteps{Handle: func(ctx context.Context, _ mcp.Caller, _ noteIn) (noteOut, error) {
		mcp.Annotate(ctx, mcp.Details{ResolutionID: "old", CandidateID: "c", Approved: true})
		mcp.Annotate(ctx, mcp.Details{ResolutionID: "r", Operation: "op", Replayed: true})
		mcp.Annotate(ctx, mcp.Details{})
		return noteOut{Count: 1}, nil
	}}))
	_, event := h.note(writer(), `{}`)
	require.Equal(t, mcp.Details{Replayed: true, Operation: "op", ResolutionID: "r", CandidateID: "c", Approved: true}, event.Details)

	result, event := h.note(writer(), `{"count":9}`)
	require.Zero(t, event.Details)
	require.Len(t, event.Faults, 1)
	require.Equal(t, result.Refusal.Faults, event.Faults)

	longest := "notes://" + strings.Repeat("a", mcp.MaxURI-len("notes://"))
	for uri, want := range map[string]string{"notes://1": "notes://1", longest: longest, longest + "a": "", "other://1": ""} {
		_, err := h.Read(t.Context(), writer(), uri)
		require.Equal(t, want == "", err != nil)
		require.Equal(t, want, h.events[len(h.events)-1].URI)
	}
}

func TestBeginEnclosesEveryRequestOnce(t *testing.T) {
	type spanKey struct{}
	var log []string
	hear := func(ctx context.Context, what string) { log = append(log, what+" in "+ctx.Value(spanKey{}).(string)) }
	reg, err := mcp.NewRegistry(&mcp.Options{
		Begin: func(ctx context.Context, e mcp.Event) context.Context {
			log = append(log, "begin")
			return context.WithValue(ctx, spanKey{}, e.Method+" "+e.Tool+e.URI)
		},
		Observe: func(ctx context.Context, _ mcp.Event) { hear(ctx, "end") },
	}, shelf("notes://"), notes(noteSteps{Admit: func(ctx context.Context, _ mcp.Caller) error { hear(ctx, "work"); return nil }}))
	require.NoError(t, err)

	ctx := t.Context()
	require.Nil(t, reg.Challenge(ctx, writer(), "note"))
	require.Nil(t, reg.ReadChallenge(ctx, writer(), "notes://1"))
	_, _ = reg.Call(ctx, writer(), "note", nil)
	_, _ = reg.ListRaw(ctx, writer())
	require.NotNil(t, reg.ReadChallenge(ctx, mcp.Caller{}, "notes://1"))
	require.Equal(t, []string{
		"begin", "work in tools/call note", "end in tools/call note",
		"begin", "end in tools/list ",
		"begin", "end in resources/read notes://1",
	}, log)
}

func TestNobodySharesTheHostsCaller(t *testing.T) {
	spoiled := 0
	spoil := func(c mcp.Caller) { c.Scopes[0], c.Capabilities[0], spoiled = "x", "x", spoiled+1 }
	flags := mcp.Flags(func(_ context.Context, c mcp.Caller, _ string) (bool, error) { spoil(c); return true, nil })
	family := notes(noteSteps{Access: func(_ context.Context, c mcp.Caller) (mcp.Caller, error) { spoil(c); return c, nil }})
	family.Unknown = func(_ context.Context, c mcp.Caller, _ string) error { spoil(c); return nil }
	family.Resources = []mcp.Resources{{
		Prefix: "a://", Fixed: []mcp.Resource{{URI: "a://1", Name: "a"}},
		Access: func(_ context.Context, c mcp.Caller) error { spoil(c); return nil },
		Read: func(_ context.Context, c mcp.Caller, _ string) (mcp.ResourceContents, error) {
			spoil(c)
			return mcp.ResourceContents{}, nil
		},
	}}
	reg, err := mcp.NewRegistry(&mcp.Options{
		Begin:   func(ctx context.Context, e mcp.Event) context.Context { spoil(e.Caller); return ctx },
		Observe: func(_ context.Context, e mcp.Event) { spoil(e.Caller) },
	}, family)
	require.NoError(t, err)

	ctx, caller := t.Context(), writer()
	require.NoError(t, noteContract("").Descriptor.Requires.Check(ctx, flags, caller))
	_, _ = reg.Call(ctx, caller, "note", nil)
	_, _ = reg.Call(ctx, caller, "other", nil)
	_, _ = reg.List(ctx, caller)
	_, _ = reg.ListResources(ctx, caller)
	_, _ = reg.Read(ctx, caller, "a://1")
	_, _ = reg.Challenge(ctx, caller, "note"), reg.ReadChallenge(ctx, caller, "a://1")
	require.Equal(t, writer(), caller)
	require.Equal(t, 19, spoiled)
}
