package pvox_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// The largest resolution has twenty candidates and a copy of the best.
func TestTheSizeLimitIsAboveTheLargestResolution(t *testing.T) {
	t.Parallel()
	r := grown(t, size{candidates: 1, pages: pvox.MaxPages, regions: 64, children: 256, idLength: 128})
	candidate := len(encoded(t, r.Candidates[0]))
	largest := len(encoded(t, r)) + 19*(candidate+1)
	t.Logf("one candidate: %d bytes; twenty and the best: %d", candidate, largest)
	require.Less(t, largest, schema.MaxSize)
}

func TestAnOversizedRecordIsRefusedUnread(t *testing.T) {
	data := make([]byte, schema.MaxSize+1) // not JSON, which would be another fault
	for _, k := range pvox.RecordKinds() {
		_, err := k.Verify(data)
		require.Equal(t, []string{" size"}, conformance.Faults(t, err), k.Name)
	}
	_, err := pvox.CanonicalJSON(data)
	require.Equal(t, []string{" size"}, conformance.Faults(t, err))
}

func TestCanonicalJSONLimits(t *testing.T) {
	t.Parallel()
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	text := func(n int) string { return `"` + strings.Repeat("a", n) + `"` }
	for name, c := range map[string]struct{ input, fault string }{
		"longest string":  {text(1 << 20), ""},
		"longer string":   {text(1<<20 + 1), " maxLength"},
		"longer name":     {"{" + text(1<<20+1) + ":0}", " maxLength"},
		"too much text":   {list(text(1<<20), 9), " size"},
		"most items":      {list(list("0", 8191), 16), ""},
		"more items":      {list(list("0", 8192), 16), " size"},
		"too many names":  {list(list(`{"a":0,"b":0,"c":0,"d":0}`, 8193), 4), " size"},
		"too long a form": {list(`"`+strings.Repeat(`\u0001`, 1<<20)+`"`, 3), " size"},
		"repeated name":   {`{"a":1,"\u0061":2}`, " syntax"},
		"two values":      {`1 2`, " syntax"},
		"nothing":         {``, " syntax"},
		"bad UTF-8":       {"\"\xff\"", " syntax"},
	} {
		t.Run(name, func(t *testing.T) {
			output, err := pvox.CanonicalJSON([]byte(c.input))
			if c.fault != "" {
				require.Equal(t, []string{c.fault}, conformance.Faults(t, err))
				return
			}
			require.NoError(t, err)
			require.True(t, c.input == string(output))
		})
	}
}

func TestDefaultLimitsAreTheCeilings(t *testing.T) {
	runtime, ingestion := pvox.DefaultRuntimeLimits(), pvox.DefaultIngestionLimits()
	require.Equal(t, pvox.MaxPages*pvox.PageSize, runtime.MaximumArtifactBytes)
	require.EqualValues(t, 2<<30, ingestion.MaximumExpandedBytes)

	runtime.MaximumLODCount++
	_, err := schema.Normalize(runtime)
	require.Equal(t, []string{"/maximumLodCount maximum"}, conformance.Faults(t, err))
}

func TestConstantsMatchTheRecords(t *testing.T) {
	file := mcptest.PVOXResolution(pvox.StateRendering).BestCandidate.ProcessingManifest.PVOX
	require.Equal(t,
		[]any{pvox.Representation, pvox.ContentType, pvox.FileExtension, pvox.PageSize, pvox.HeaderSize, pvox.DirectoryEntrySize, pvox.BrickEdge},
		[]any{file.Representation, file.ContentType, file.FileExtension, file.PageSizeBytes, file.HeaderByteLength, file.DirectoryEntryByteLength, file.BrickEdgeVoxels})

	sections := pvox.Sections()
	require.EqualValues(t, 0x54524150, sections[0].Type())
	slices.SortFunc(sections, func(a, b pvox.Section) int { return cmp.Compare(a.Type(), b.Type()) })
	var names []string
	for _, s := range sections {
		names = append(names, s.Name)
	}
	require.Equal(t, "DATA BOND CNOD NODE SURF PEVI BRIK CBRK LEVL REGN LAYR LODS MASS PHYS CDAT ROOT CROT PART CLEV", strings.Join(names, " "))
}
