package model_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

const (
	stagedURI    = "mcp://models/resolutions/res-1"
	candidateURI = stagedURI + "/candidates/cand-0"
	catalogURI   = "mcp://models/catalog/walnut-bookcase/versions/1.0.0"
	frontURI     = "/views/front/original"
)

// resourceURIs has one URI for each template, in their order.
var resourceURIs = []string{stagedURI, candidateURI + "/manifest", candidateURI + frontURI, catalogURI + frontURI, catalogURI + "/manifest"}

func (h *host) requireUnread(uri string, code mcp.Code) {
	h.t.Helper()
	result, err := h.Read(h.t.Context(), h.caller, uri)
	require.Zero(h.t, result, uri)
	require.EqualError(h.t, err, (&mcp.Error{Code: code}).Error(), uri)
}

func TestReadEachTemplate(t *testing.T) {
	h := newHost(t)
	shown := h.offer("")
	for i, template := range model.ResourceTemplates() {
		uri := resourceURIs[i]
		result, err := h.Read(t.Context(), mcptest.Caller("ada"), uri)
		require.NoError(t, err)
		require.Equal(t, "private", result.Scope)
		contents := result.Contents[0]
		require.Equal(t, [2]string{uri, template.MIMEType}, [2]string{contents.URI, contents.MIMEType})
		switch {
		case uri == stagedURI:
			require.JSONEq(t, string(mcptest.JSON(shown.Resolution)), contents.Text)
		case template.Width > 0:
			require.Equal(t, shown.Review.Views[0].Original.SHA256, contracts.HashOf(contents.Blob))
		default:
			require.Contains(t, contents.Text, shown.Resolution.Seen().ContentHash)
		}

		h.caller = mcptest.Caller("eve")
		if template.Ownership == model.RequesterOwned {
			h.requireUnread(uri, mcp.CodeNotFound)
		} else {
			_, err = h.Read(t.Context(), h.caller, uri)
			require.NoError(t, err)
		}
	}
}

func TestURIsThatNameNothing(t *testing.T) {
	h := newHost(t)
	h.offer("")
	const versions = "mcp://models/catalog/walnut-bookcase/versions/"
	for _, uri := range []string{
		"", "mcp://models/", "mcp://models/resolutions/", "mcp://models/resolutions/..", "mcp://models/resolutions/res%2d1", "MCP://models/resolutions/res-1",
		stagedURI + "/", stagedURI + "?a", stagedURI + "#a", stagedURI + "\n", stagedURI + "/../res-1", stagedURI + "1",
		stagedURI + "/candidates/other/manifest", candidateURI + "/views/back/original",
		versions + "latest/manifest", versions + "1.x" + frontURI, versions + "9.0.0/manifest",
		versions + "2.0.0/manifest", versions + "2.0.0" + frontURI, // stored, but not promoted
	} {
		h.requireUnread(uri, mcp.CodeNotFound)
	}
}

func TestBodiesAreChecked(t *testing.T) {
	h := newHost(t)
	h.offer("")
	top, err := h.Read(t.Context(), h.caller, catalogURI+"/views/top/original")
	require.NoError(t, err)
	_, previews := mcptest.SearchOutput()
	for _, png := range [][]byte{nil, []byte("<html>"), previews[0], append(top.Contents[0].Blob, 0)} {
		h.backend.original = replaceWith(png)
		h.requireUnread(candidateURI+frontURI, mcp.CodeUnavailable)
		h.requireUnread(catalogURI+frontURI, mcp.CodeUnavailable)
	}
	h.backend.original = replaceWith(top.Contents[0].Blob)
	h.requireUnread(candidateURI+frontURI, mcp.CodeUnavailable)
	require.ErrorContains(t, h.last.Cause, "hash")

	for _, manifest := range []hook[model.Manifest]{
		replaceWith(model.Manifest{}), replaceWith(model.Manifest{Vouched: []byte(`{`)}),
		func(*model.Manifest) error { return errors.New("private") },
		func(*model.Manifest) error { panic("private") },
	} {
		h.backend.manifest = manifest
		h.requireUnread(catalogURI+"/manifest", mcp.CodeUnavailable)
	}
	h.backend.manifest = func(*model.Manifest) error { return &mcp.Error{Code: mcp.CodeNotFound, Message: "private"} }
	h.requireUnread(catalogURI+"/manifest", mcp.CodeNotFound)

	h.backend.record = func(r *model.Record) error { r.Output.Resolution.Attempts = 0; return nil }
	h.requireUnread(stagedURI, mcp.CodeUnavailable)
}
