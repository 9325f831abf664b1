package mcp_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
)

type noteIn struct {
	Text  string          `json:"text,omitzero" minLength:"1"`
	Count int             `json:"count,omitzero" minimum:"1" maximum:"3" default:"1"`
	Extra json.RawMessage `json:"extra,omitzero"`
}

type noteOut struct {
	Count int    `json:"count" minimum:"1" maximum:"3"`
	Unit  string `json:"unit" const:"note"`
}

type noteSteps = mcp.Steps[mcp.Caller, noteIn, noteOut]

func noteContract(name string) mcp.Contract[noteIn, noteOut] {
	return mcp.Contract[noteIn, noteOut]{Descriptor: mcp.Descriptor{
		Name: name, Description: "Takes a note.",
		Requires: mcp.Requirements{Flag: "notes", Scopes: []string{"base", "write"}, Capability: "note"},
	}}
}

// noteTool fills in the two steps that a test leaves out.
func noteTool(c mcp.Contract[noteIn, noteOut], flags mcp.Flags, steps noteSteps) mcp.Tool {
	if steps.Access == nil {
		steps.Access = func(ctx context.Context, caller mcp.Caller) (mcp.Caller, error) {
			return caller, c.Descriptor.Requires.Check(ctx, flags, caller)
		}
	}
	if steps.Handle == nil {
		steps.Handle = func(_ context.Context, _ mcp.Caller, in noteIn) (noteOut, error) {
			return noteOut{Count: in.Count}, nil
		}
	}
	return mcp.NewTool(c, steps)
}

func notes(steps noteSteps) mcp.Family {
	return mcp.Family{Tools: []mcp.Tool{noteTool(noteContract("note"), mcp.FlagsOn("notes"), steps)}}
}

func failing(err error) noteSteps {
	return noteSteps{Handle: func(context.Context, mcp.Caller, noteIn) (noteOut, error) { return noteOut{}, err }}
}

func writer() mcp.Caller {
	return mcp.Caller{Subject: "ada", Scopes: []string{"base", "write"}, Capabilities: []string{"note"}}
}

// A host is a registry with the events that its observer has heard.
type host struct {
	*mcp.Registry
	t      *testing.T
	events []mcp.Event
}

func newHost(t *testing.T, opts mcp.Options, families ...mcp.Family) *host {
	t.Helper()
	h := &host{t: t}
	opts.Observe = func(_ context.Context, e mcp.Event) { h.events = append(h.events, e) }
	var err error
	h.Registry, err = mcp.NewRegistry(&opts, families...)
	require.NoError(t, err)
	return h
}

// note calls that tool, and returns its result and the one event of the call.
func (h *host) note(caller mcp.Caller, args string) (mcp.Result, mcp.Event) {
	h.t.Helper()
	h.events = nil
	result, err := h.Call(h.t.Context(), caller, "note", []byte(args))
	require.NoError(h.t, err)
	require.Len(h.t, h.events, 1)
	return result, h.events[0]
}

func toJSON[T any](t *testing.T, v T) string {
	t.Helper()
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return string(data)
}

// descriptor returns that of the first tool.
func (h *host) descriptor() mcp.Descriptor {
	h.t.Helper()
	all, err := h.Descriptors()
	require.NoError(h.t, err)
	return all[0]
}
