package pvox_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func BenchmarkParse(b *testing.B) { conformance.BenchmarkParse[pvox.Resolution](b, "pvox-resolution") }

func BenchmarkVerify(b *testing.B) {
	data := conformance.Workload(b, "pvox-resolution")
	r, err := schema.Parse[pvox.Resolution](data)
	require.NoError(b, err)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, pvox.Verify(r))
	}
}

// BenchmarkGrowth parses and verifies ever larger records. Growth is in
// proportion if the rate in MB/s holds, and B/op keeps step with the input.
func BenchmarkGrowth(b *testing.B) {
	run := func(name string, n int, kindName string, data []byte) {
		b.Run(name+"="+strconv.Itoa(n), func(b *testing.B) {
			verify := kind(b, kindName).Verify
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := verify(data)
				require.NoError(b, err)
			}
			b.ReportMetric(float64(len(data)), "input-B")
		})
	}
	resolution := func(name string, n int, s size) { run(name, n, "pvox-resolution", encoded(b, grown(b, s))) }
	for _, n := range []int{164, 656, 2624} {
		resolution("pages", n, size{candidates: 1, pages: n, regions: 1})
	}
	for _, n := range []int{4, 16, 64} {
		resolution("regions", n, size{candidates: 1, pages: 8, regions: n})
	}
	for _, n := range []int{16, 64, 256} {
		resolution("children", n, size{candidates: 1, pages: 8, regions: 1, children: n})
	}
	for _, n := range []int{5, 10, 20} {
		resolution("candidates", n, size{candidates: n, pages: 8, regions: 1})
	}
	base := grown(b, size{candidates: 1, pages: 164, regions: 1}).BestCandidate.ProcessingManifest.PVOX
	for _, n := range []int{625, 2500, 10000} {
		run("journals", n, "pvox-edit-journal-chain", encoded(b, sealed(b, editChain(base, n))))
	}
}
