package mcp_test

import (
	"context"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
)

func named(names ...string) (family mcp.Family) {
	for _, name := range names {
		family.Tools = append(family.Tools, noteTool(noteContract(name), mcp.FlagsOn("notes"), noteSteps{}))
	}
	return family
}

func shelf(prefix string) mcp.Family {
	needs := noteContract("").Descriptor.Requires
	return mcp.Family{Resources: []mcp.Resources{{
		Prefix:    prefix,
		Templates: []mcp.ResourceTemplate{{Name: "note", URITemplate: prefix + "{id}", RequiredScopes: needs.Scopes}},
		Access: func(ctx context.Context, caller mcp.Caller) error {
			return needs.Check(ctx, mcp.FlagsOn("notes"), caller)
		},
		Read: func(_ context.Context, _ mcp.Caller, uri string) (mcp.ResourceContents, error) {
			contents := mcp.ResourceContents{URI: uri, MIMEType: "text/plain", Text: "hello"}
			switch strings.TrimPrefix(uri, prefix) {
			case "panic":
				panic("private")
			case "nil":
				return contents, (*fs.PathError)(nil)
			}
			return contents, nil
		},
	}}}
}

func TestMistakesFailAtSetUp(t *testing.T) {
	type mistagged struct {
		N int `json:"n" minLength:"1"`
	}
	broken := noteContract("note")
	broken.Descriptor.Extensions = []mcp.Extension{{Key: "k", Value: []byte(`{`)}}
	only := func(tool mcp.Tool) []mcp.Family { return []mcp.Family{{Tools: []mcp.Tool{tool}}} }
	for i, c := range []struct {
		want     string
		families []mcp.Family
	}{
		{"1 to 128", []mcp.Family{named("")}},
		{"1 to 128", []mcp.Family{named("a b")}},
		{"1 to 128", []mcp.Family{named(strings.Repeat("a", 129))}},
		{"taken", []mcp.Family{named("a"), named("a")}},
		{"taken", []mcp.Family{named("a.b", "a_b")}},
		{"taken", []mcp.Family{named("a_b", "a.b")}},
		{"from NewTool", only(mcp.Tool{})},
		{"Access and Handle", only(mcp.NewTool(noteContract("note"), noteSteps{}))},
		{"must be JSON", only(noteTool(broken, nil, noteSteps{}))},
		{"structs", only(mcp.NewTool(mcp.Contract[string, noteOut]{Descriptor: mcp.Descriptor{Name: "a"}}, mcp.Steps[int, string, noteOut]{}))},
		{"minLength", only(mcp.NewTool(mcp.Contract[mistagged, noteOut]{Descriptor: mcp.Descriptor{Name: "a"}}, mcp.Steps[int, mistagged, noteOut]{}))},
		{"prefix of their own", []mcp.Family{shelf("a://"), shelf("a://b/")}},
		{"prefix of their own", []mcp.Family{shelf("")}},
		{"permission denied", []mcp.Family{{Err: fs.ErrPermission}}},
	} {
		reg, err := mcp.NewRegistry(nil, c.families...)
		require.ErrorContains(t, err, c.want, i)
		require.Nil(t, reg)
	}
}

func TestListingsKeepOrderAndEitherSpellingIsCalled(t *testing.T) {
	aliased := named("a.b")
	aliased.ListAliases = true
	for portable, want := range map[bool][]string{false: {"z.y", "m", "a_b"}, true: {"z_y", "m", "a_b"}} {
		h := newHost(t, mcp.Options{Portable: portable}, named("z.y", "m"), aliased)
		list, err := h.List(t.Context(), writer())
		require.NoError(t, err)
		var names []string
		for _, d := range list.Tools {
			names = append(names, d.Name)
		}
		require.Equal(t, want, names)
		require.Equal(t, []string{"a.b", "a_b", "m", "z.y", "z_y"}, h.Names())
		for _, name := range h.Names() {
			result, err := h.Call(t.Context(), writer(), name, nil)
			require.NoError(t, err)
			require.False(t, result.IsError)
		}
		require.Equal(t, "z.y", h.events[len(h.events)-1].Tool)
	}
}

func TestEmptyListingsAreArrays(t *testing.T) {
	h := newHost(t, mcp.Options{}, named("note"), shelf("notes://"))
	tools, err := h.List(t.Context(), mcp.Caller{})
	require.NoError(t, err)
	require.JSONEq(t, `{"tools":[],"ttlMs":0,"cacheScope":"private"}`, toJSON(t, tools))
	templates, err := h.ListTemplates(t.Context(), mcp.Caller{})
	require.NoError(t, err)
	require.JSONEq(t, `{"resourceTemplates":[],"ttlMs":0,"cacheScope":"private"}`, toJSON(t, templates))
	require.Equal(t, []string{"tools/list", "resources/templates/list"}, []string{h.events[0].Method, h.events[1].Method})
}

func TestListingsShareNothing(t *testing.T) {
	for _, portable := range []bool{false, true} {
		c := noteContract("note")
		c.Descriptor.ConditionalFlags, c.Descriptor.FileParams = []string{"more"}, []string{"extra"}
		c.Descriptor.Extensions = []mcp.Extension{{Key: "k", Value: []byte(`1`)}}
		tool := noteTool(c, mcp.FlagsOn("notes"), noteSteps{})
		h := newHost(t, mcp.Options{Portable: portable}, mcp.Family{Tools: []mcp.Tool{tool}}, shelf("notes://"))
		spoil := func() string {
			list, err := h.List(t.Context(), writer())
			require.NoError(t, err)
			all, err := h.Descriptors()
			require.NoError(t, err)
			templates, err := h.ListTemplates(t.Context(), writer())
			require.NoError(t, err)
			text := toJSON(t, list) + toJSON(t, all) + toJSON(t, templates)
			for _, d := range []mcp.Descriptor{list.Tools[0], all[0], tool.Descriptor()} {
				d.InputSchema[0], d.OutputSchema[0], d.Extensions[0].Value[0] = 'x', 'x', 'x'
				d.Requires.Scopes[0], d.ConditionalFlags[0], d.FileParams[0], d.Extensions[0].Key = "x", "x", "x", "x"
			}
			templates.Templates[0].RequiredScopes[0], h.Templates()[0].RequiredScopes[0] = "x", "x"
			return text
		}
		require.Equal(t, spoil(), spoil())
	}
}

func TestRead(t *testing.T) {
	h := newHost(t, mcp.Options{ResourceMetadata: "https://host.example/meta"}, shelf("notes://"))
	result, err := h.Read(t.Context(), writer(), "notes://1")
	require.NoError(t, err)
	require.JSONEq(t, `{"contents":[{"uri":"notes://1","mimeType":"text/plain","text":"hello"}],"ttlMs":0,"cacheScope":"private"}`, toJSON(t, result))

	for uri, code := range map[string]mcp.Code{"other://1": mcp.CodeNotFound, "notes://panic": mcp.CodeUnavailable, "notes://nil": mcp.CodeUnavailable} {
		result, err := h.Read(t.Context(), writer(), uri)
		require.Zero(t, result)
		require.EqualError(t, err, (&mcp.Error{Code: code}).Error())
	}
	require.Len(t, h.events, 4)

	unscoped := mcp.Caller{Subject: "ada", Capabilities: []string{"note"}}
	_, err = h.Read(t.Context(), unscoped, "notes://1")
	require.Equal(t, "https://host.example/meta", mcp.Refusal(err).Challenge.ResourceMetadata)
	templates, err := h.ListTemplates(t.Context(), unscoped)
	require.NoError(t, err)
	require.Len(t, templates.Templates, 1)
}
