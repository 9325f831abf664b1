package pvox_test

import (
	"fmt"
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
// proportion if the rate in MB/s holds, and B/op keeps step with input-B.
func BenchmarkGrowth(b *testing.B) {
	for _, n := range []int{164, 656, 2624} {
		benchmarkAt(b, "pages", n, grown(b, size{candidates: 1, pages: n, regions: 1}))
	}
	for _, n := range []int{4, 16, 64} {
		benchmarkAt(b, "regions", n, grown(b, size{candidates: 1, pages: 8, regions: n}))
	}
	for _, n := range []int{16, 64, 256} {
		benchmarkAt(b, "children", n, grown(b, size{candidates: 1, pages: 8, regions: 1, children: n}))
	}
	for _, n := range []int{5, 10, 20} {
		benchmarkAt(b, "candidates", n, grown(b, size{candidates: n, pages: 8, regions: 1}))
	}
	base := grown(b, size{candidates: 1, pages: 164, regions: 1}).BestCandidate.ProcessingManifest.PVOX
	for _, n := range []int{625, 2500, 10000} {
		benchmarkAt(b, "journals", n, sealed(b, editChain(base, n)))
	}
}

func benchmarkAt[R pvox.Hashed](b *testing.B, part string, n int, record R) {
	data := encoded(b, record)
	run := func(step string, do func() error) {
		b.Run(fmt.Sprintf("%s=%d/%s", part, n, step), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, do())
			}
			b.ReportMetric(float64(len(data)), "input-B")
		})
	}
	run("parse", func() error {
		_, err := schema.Parse[R](data)
		return err
	})
	run("verify", func() error { return pvox.Verify(record) })
}
