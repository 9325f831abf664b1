package pvox_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func FuzzRequest(f *testing.F) { conformance.Fuzz(f, "pvox-request", schema.Parse[pvox.Request]) }

func FuzzProcessingManifest(f *testing.F) {
	conformance.Fuzz(f, "pvox-processing-manifest", schema.Parse[pvox.ProcessingManifest])
}

func FuzzResolution(f *testing.F) {
	f.Add(encoded(f, mcptest.PVOXResolution(pvox.StateCompleted)))
	conformance.Fuzz(f, "pvox-resolution", schema.Parse[pvox.Resolution])
}

func FuzzEditChain(f *testing.F) {
	conformance.Fuzz(f, "pvox-edit-journal-chain", schema.Parse[pvox.EditChain])
}

func FuzzCanonicalJSON(f *testing.F) {
	f.Add([]byte(`{"b":[1.0,-0,1e21],"a":"\u00e9\ud83e\ude91","":null}`))
	f.Fuzz(func(t *testing.T, input []byte) {
		once, err := pvox.CanonicalJSON(input)
		if err != nil {
			conformance.Faults(t, err)
			return
		}
		twice, err := pvox.CanonicalJSON(once)
		require.NoError(t, err)
		require.Equal(t, once, twice)
	})
}

func FuzzRootHeader(f *testing.F) {
	seed, err := pvox.RootHeader{
		SectionCount: 13, PageCount: 1, ArtifactByteLength: pvox.PageSize, GeometryMode: pvox.GeometryShell,
		DirectoryByteOffset: pvox.HeaderSize, DirectoryByteLength: 13 * pvox.DirectoryEntrySize, QuantizedBounds: [6]int64{-1, 0, -1, 1, 1, 1},
		CompilationInputHash: hashOf(1), RuntimeRequestProfileHash: hashOf(2), DirectoryHash: hashOf(3),
	}.MarshalBinary()
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, input []byte) {
		header, err := pvox.ParseRootHeader(input)
		if err != nil {
			conformance.Faults(t, err)
			return
		}
		output, err := header.MarshalBinary()
		require.NoError(t, err)
		require.Equal(t, input, output)
	})
}
