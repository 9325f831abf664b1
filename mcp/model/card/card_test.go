package card_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/card"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

// These tests cover what the server sends. .ci/steps/card.sh runs the page in a browser.

func modelTools() mcp.Family { return model.Tools(modeltest.NewBackend(nil), modeltest.Options()) }

func ExampleAdd() {
	tools := modelTools() // yours: model.Tools(...) or engine.Tools()

	reg, err := mcp.NewRegistry(&mcp.Options{Portable: true}, card.Add(tools))
	if err != nil {
		log.Fatal(err)
	}

	list, _ := reg.List(context.Background(), modeltest.Caller("ada"))
	for _, tool := range list.Tools {
		if ui, ok := tool.Meta["ui"]; ok {
			fmt.Println(tool.Name, string(ui))
		}
	}
	fmt.Println(string(reg.Extensions()["io.modelcontextprotocol/ui"]))
	// Output:
	// search_model_catalog {"resourceUri":"ui://assetmcp/review-card"}
	// resolve_model_request {"resourceUri":"ui://assetmcp/review-card"}
	// retry_model_resolution {"resourceUri":"ui://assetmcp/review-card"}
	// {"mimeTypes":["text/html;profile=mcp-app"]}
}

func TestThePageIsOneFileThatKeepsValuesAsText(t *testing.T) {
	reg, err := mcp.NewRegistry(nil, card.Add(modelTools()))
	require.NoError(t, err)
	ada := mcp.Caller{Subject: "ada"}
	list, err := reg.ListResources(t.Context(), ada)
	require.NoError(t, err)
	require.Len(t, list.Resources, 1)
	uri := list.Resources[0].URI

	read, err := reg.Read(t.Context(), ada, uri)
	require.NoError(t, err)
	page := read.Contents[0]
	require.Equal(t, "text/html;profile=mcp-app", page.MIMEType)
	require.Equal(t, list.Resources[0].Meta, page.Meta)
	for _, tool := range []string{model.ToolGet, model.ToolConfirm, model.ToolRetry, model.ToolCancel} {
		require.Contains(t, page.Text, `"`+tool+`"`)
	}
	require.NotRegexp(t, `innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(|https?:|<link|<script src`, page.Text)

	_, err = reg.Read(t.Context(), ada, uri+"/other")
	require.ErrorIs(t, err, model.ErrNotFound)
	_, err = reg.Read(t.Context(), mcp.Caller{}, uri)
	require.Equal(t, mcp.CodeUnauthenticated, mcp.Refusal(err).Code)
}

func TestAddLeavesItsArgumentAlone(t *testing.T) {
	tools := modelTools()
	card.Add(tools)
	reg, err := mcp.NewRegistry(nil, tools)
	require.NoError(t, err)
	require.Empty(t, reg.Extensions())
	require.Empty(t, reg.Resources())
	for _, tool := range tools.Tools {
		require.Empty(t, tool.Descriptor().Meta)
	}
}

func TestThePortableListingStaysSmall(t *testing.T) {
	reg, err := mcp.NewRegistry(&mcp.Options{Portable: true}, card.Add(modelTools()))
	require.NoError(t, err)
	list, err := reg.List(t.Context(), modeltest.Caller("ada"))
	require.NoError(t, err)
	require.Len(t, list.Tools, len(model.Definitions()))
	data, err := json.Marshal(list)
	require.NoError(t, err)
	t.Log(len(data), "bytes")
	require.LessOrEqual(t, len(data), 40_000)
}

func TestAddNeedsTheModelTools(t *testing.T) {
	_, err := mcp.NewRegistry(nil, card.Add(mcp.Family{}))
	require.ErrorContains(t, err, model.ToolSearch)
}
