package main

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func TestTour(t *testing.T) {
	var out strings.Builder
	dir := t.TempDir()
	require.NoError(t, run(t.Context(), &out, dir))

	for _, line := range []string{
		"rebuild_model_catalog_index",
		"oak-chair 1.0.0: score 1.00, high assurance",
		"/request/revision must be at most 3 (maximum)",
		"res-1 is awaiting-confirmation",
		dir,
		"res-1 is completed: mcp://models/catalog/upload-1/versions/1.0.0/manifest",
	} {
		require.Contains(t, out.String(), line)
	}
	require.NotContains(t, out.String(), mcptest.ResolveInput().SourceFile.DownloadURL.Reveal())

	for _, view := range contracts.ViewKinds() {
		file, err := os.Open(filepath.Join(dir, string(view)+".png"))
		require.NoError(t, err)
		picture, err := png.Decode(file)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		require.Equal(t, 512, picture.Bounds().Dx())
	}
}
