package main

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/listing"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

var update = flag.Bool("update", false, "rewrite the snapshots")

func registry(t *testing.T, opts *mcp.Options) *mcp.Registry {
	actions, err := action.NewSet(options(), plugin())
	require.NoError(t, err)
	reg, err := mcp.NewRegistry(opts, actions.Tools())
	require.NoError(t, err)
	return reg
}

func TestToolsMatchTheirSnapshot(t *testing.T) {
	require.NoError(t, mcptest.TestSnapshot(registry(t, nil), "testdata/tools", &mcptest.SnapshotOptions{Update: *update}))
}

func TestSchemasMatchTheirSnapshot(t *testing.T) {
	const file = "testdata/schemas.json"
	got, err := hosttest.Command(t, "-schemas").Output()
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile(file, got, 0o644))
	}
	want, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got), "if the change is meant, run go test -update")
}

func TestPortableListingHasNoFinding(t *testing.T) {
	list, err := registry(t, &mcp.Options{Portable: true}).List(t.Context(), local)
	require.NoError(t, err)
	data, err := json.Marshal(list)
	require.NoError(t, err)
	tools, err := listing.Parse(data)
	require.NoError(t, err)
	assert.Len(t, tools.Tools, 3)
	assert.Empty(t, listing.Lint(tools))
}
