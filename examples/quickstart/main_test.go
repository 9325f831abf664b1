package main

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/furniture"
)

func TestTour(t *testing.T) {
	var out strings.Builder
	dir := t.TempDir()
	require.NoError(t, run(t.Context(), &out, settings{dir: dir}))

	for _, line := range []string{
		"rebuild_model_catalog_index",
		"teal-armchair: score 1.00",
		"coral-armchair: score 0.",
		"/request/revision must be at most 3 (maximum)",
		"is awaiting-confirmation",
		"is completed",
		"mcp://models/catalog/teal-armchair/versions/",
		"teal_armchair.glb, ",
	} {
		require.Contains(t, out.String(), line)
	}
	require.NotContains(t, out.String(), "Skipped")

	for _, view := range contracts.ViewKinds() {
		file, err := os.Open(filepath.Join(dir, string(view)+".png"))
		require.NoError(t, err)
		picture, err := png.Decode(file)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		require.Equal(t, 512, picture.Bounds().Dx())
	}
}

func TestTourOfAFolder(t *testing.T) {
	s := settings{dir: t.TempDir(), models: t.TempDir()}
	var out strings.Builder
	require.ErrorContains(t, run(t.Context(), &out, s), "no model to serve")

	lamp, err := furniture.GLB("brass_floor_lamp")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(s.models, "Reading Lamp.GLB"), lamp, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(s.models, "broken.glb"), lamp[:100], 0o600))
	require.NoError(t, run(t.Context(), &out, s))
	require.Contains(t, out.String(), `Skipped "broken.glb": is cut short`)
	require.Contains(t, out.String(), `"Reading Lamp", licence NOASSERTION`)

	s.query = "spaceship"
	require.ErrorContains(t, run(t.Context(), &out, s), "no model matches")
}
