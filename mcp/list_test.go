package mcp_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func TestListRawIsTheSameListing(t *testing.T) {
	for _, caller := range []mcp.Caller{writer(), {}} {
		h := newHost(t, mcp.Options{Portable: true, ListLifetime: time.Minute}, named("a.b", "c"))
		list, err := h.List(t.Context(), caller)
		require.NoError(t, err)
		raw, err := h.ListRaw(t.Context(), caller)
		require.NoError(t, err)
		require.Equal(t, toJSON(t, list), toJSON(t, raw))
		require.Equal(t, mcp.Caching{TTLMilliseconds: 60_000, Scope: "private"}, raw.Caching)
	}
}

func TestAListingReadsEachFlagOnce(t *testing.T) {
	reads := map[bool]int{}
	family := func(on bool, names ...string) (f mcp.Family) {
		flags := func(context.Context, mcp.Caller, string) (bool, error) { reads[on]++; return on, nil }
		for _, name := range names {
			f.Tools = append(f.Tools, noteTool(noteContract(name), flags, noteSteps{}))
		}
		return f
	}
	h := newHost(t, mcp.Options{}, family(true, "a", "b", "c"), family(false, "d", "e"))
	for n := 1; n <= 2; n++ {
		list, err := h.List(t.Context(), writer())
		require.NoError(t, err)
		require.Len(t, list.Tools, 3, "another function's answer for the same flag is its own")
		require.Equal(t, map[bool]int{true: n, false: n}, reads)
	}
}

func TestFixedResources(t *testing.T) {
	family, meta := shelf("ui://"), mcp.Meta{"ui": []byte(`{"prefersBorder":true}`)}
	family.Resources[0].Fixed = []mcp.Resource{{URI: "ui://page", Name: "page", Meta: meta}}
	family.Resources[0].Read = func(_ context.Context, _ mcp.Caller, uri string) (mcp.ResourceContents, error) {
		return mcp.ResourceContents{URI: uri, MIMEType: "text/html", Text: "hi", Meta: meta, Immutable: strings.HasSuffix(uri, "v1")}, nil
	}
	h := newHost(t, mcp.Options{ImmutableLifetime: time.Hour}, family)
	require.True(t, h.Serves("ui://other"))
	require.False(t, h.Serves("file://page"))
	require.Equal(t, family.Resources[0].Fixed, h.Resources())

	const wireMeta = `"_meta":{"ui":{"prefersBorder":true}}`
	for want, caller := range map[string]mcp.Caller{`{"uri":"ui://page","name":"page",` + wireMeta + `}`: writer(), ``: {}} {
		list, err := h.ListResources(t.Context(), caller)
		require.NoError(t, err)
		require.JSONEq(t, `{"resources":[`+want+`],"ttlMs":0,"cacheScope":"private"}`, toJSON(t, list))
	}
	for uri, ttl := range map[string]string{"ui://page": "0", "ui://v1": "3600000"} {
		read, err := h.Read(t.Context(), writer(), uri)
		require.NoError(t, err)
		require.JSONEq(t, `{"contents":[{"uri":"`+uri+`","mimeType":"text/html","text":"hi",`+wireMeta+`}],"ttlMs":`+ttl+`,"cacheScope":"private"}`, toJSON(t, read))
	}
}

func TestADescriptorSurvivesJSON(t *testing.T) {
	for _, definition := range model.Definitions() {
		canonical := definition.Descriptor()
		canonical.Meta = mcp.Meta{"ui": []byte(`{"resourceUri":"ui://page"}`)}
		portable, err := canonical.Portable()
		require.NoError(t, err)
		for _, d := range []mcp.Descriptor{canonical, portable} {
			var read mcp.Descriptor
			require.NoError(t, json.Unmarshal([]byte(toJSON(t, d)), &read))
			require.Equal(t, canonical.Requires, read.Requires)
			require.Equal(t, toJSON(t, d), toJSON(t, read))
		}

		// An SDK keeps only the protocol's keys.
		var relayed struct {
			Meta json.RawMessage `json:"_meta"`
		}
		var read mcp.Descriptor
		require.NoError(t, json.Unmarshal([]byte(toJSON(t, canonical)), &relayed))
		require.NoError(t, json.Unmarshal([]byte(toJSON(t, relayed)), &read))
		require.Equal(t, canonical.Requires, read.Requires)
		require.Equal(t, mcp.Annotations{Destructive: true, OpenWorld: true}, read.Annotations)
	}
	for _, bad := range []string{`[]`, `{"_meta":[]}`, `{"_meta":{"plasius/featureFlags":1}}`, `{"name":"a","name":"b"}`} {
		require.Error(t, json.Unmarshal([]byte(bad), new(mcp.Descriptor)), bad)
	}
}
