package conformance

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the snapshots under testdata")

// Path joins elem to the root of the repository.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	dir, err := os.Getwd()
	require.NoError(tb, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "testdata", "conformance")); err == nil {
			return filepath.Join(dir, filepath.Join(elem...))
		}
		require.NotEqual(tb, dir, filepath.Dir(dir), "the test must run inside the repository")
		dir = filepath.Dir(dir)
	}
}

// Workload returns the benchmark input of that name.
func Workload(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(Path(tb, "testdata", "workloads", name+".json"))
	require.NoError(tb, err)
	return data
}

// Reference returns the path of other people's data, which is kept beside the
// repository or in the folder that ASSETMCP_REFERENCE names. If the data is
// absent it skips the test.
func Reference(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("ASSETMCP_REFERENCE")
	if dir == "" {
		dir = Path(tb, "..", "shared", "reference")
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("no reference data: %s", name)
	}
	return path
}

// Snapshot compares got with the file of that name in testdata/snapshots.
// The -update flag rewrites the file.
func Snapshot(tb testing.TB, name, got string) {
	tb.Helper()
	path := Path(tb, "testdata", "snapshots", name)
	if *update {
		require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(tb, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(tb, err)
	require.Equal(tb, string(want), got, "if the change is meant, run this package's tests with -update")
}
