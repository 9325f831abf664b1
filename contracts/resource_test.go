package contracts_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestParseResourceURI(t *testing.T) {
	for text, want := range map[string]contracts.ResourceURI{
		"mcp://models/resolutions/manifest":                          {Template: contracts.ResolutionTemplate, ResolutionID: "manifest"},
		"mcp://models/resolutions/r/candidates/c/manifest":           {Template: contracts.CandidateManifestTemplate, ResolutionID: "r", CandidateID: "c"},
		"mcp://models/resolutions/r/candidates/c/views/top/original": {Template: contracts.CandidateOriginalTemplate, ResolutionID: "r", CandidateID: "c", View: "top"},
		"mcp://models/catalog/a-b/versions/1.0/views/left/original":  {Template: contracts.CatalogOriginalTemplate, AssetID: "a-b", Version: "1.0", View: "left"},
		"mcp://models/catalog/a-b/versions/1.0/manifest":             {Template: contracts.CatalogManifestTemplate, AssetID: "a-b", Version: "1.0"},
	} {
		got, err := contracts.ParseResourceURI(text)
		require.NoError(t, err)
		require.Equal(t, want, got)
		require.False(t, got.Matches(text+"x"))
	}
	for text, want := range map[string]string{
		"mcp://models/resolutions/":                       "/resolutionId minLength",
		"mcp://models/resolutions/%2e%2e%2fx":             "/resolutionId pattern",
		"mcp://models/catalog/a/versions/latest/manifest": "/version pattern",
		"mcp://models/resolutions/r/":                     " pattern",
	} {
		_, err := contracts.ParseResourceURI(text)
		require.Equal(t, []string{want}, conformance.Faults(t, err))
	}
}

func FuzzResourceURI(f *testing.F) {
	f.Add("mcp://models/resolutions/r/candidates/c/views/top/original")
	f.Add("mcp://models/catalog/a-b/versions/1.0/manifest")
	f.Fuzz(func(t *testing.T, text string) {
		if uri, err := contracts.ParseResourceURI(text); err == nil {
			require.Equal(t, text, uri.String())
			require.True(t, uri.Matches(text))
			require.NotRegexp(t, `[%?#\\\s]|/\.\.?(/|$)`, text)
		}
		_, err := contracts.ParseResourceURI(text + "?sig=s3cr3t")
		require.Error(t, err)
		require.NotContains(t, err.Error(), "s3cr3t")
	})
}
