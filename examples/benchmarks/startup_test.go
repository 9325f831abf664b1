package benchmarks_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// Start-up happens once in a process, so these run the test binary again.
const childVariable = "ASSETMCP_BENCHMARK_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	if err := timeFirstListing(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runChild(tb testing.TB, env ...string) string {
	cmd := exec.CommandContext(tb.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), append(env, childVariable+"=1")...)
	output, err := cmd.CombinedOutput()
	require.NoError(tb, err, "%s", output)
	return string(output)
}

// timeFirstListing prints the nanoseconds from nothing to a listing, set-up
// included, and those that jsonschema-go takes to resolve the schemas in it.
func timeFirstListing() error {
	start := time.Now()
	reg, err := mcp.NewRegistry(nil, model.Tools(readyBackend{}, mcptest.ModelOptions()))
	if err != nil {
		return err
	}
	list, err := reg.List(context.Background(), mcptest.Caller("ada"))
	if err != nil {
		return err
	}
	listing := time.Since(start)

	var resolving time.Duration
	for _, tool := range list.Tools {
		for _, data := range []json.RawMessage{tool.InputSchema, tool.OutputSchema} {
			var doc jsonschema.Schema
			if err := json.Unmarshal(data, &doc); err != nil {
				return err
			}
			start := time.Now()
			if _, err := doc.Resolve(nil); err != nil {
				return err
			}
			resolving += time.Since(start)
		}
	}
	_, err = fmt.Println(int64(listing), int64(resolving))
	return err
}

func BenchmarkFirstListing(b *testing.B) {
	var listing, resolving float64
	for b.Loop() {
		var l, r float64
		_, err := fmt.Sscan(runChild(b), &l, &r)
		require.NoError(b, err)
		listing, resolving = listing+l, resolving+r
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(listing/float64(b.N), "assetmcp-ns")
	b.ReportMetric(resolving/float64(b.N), "jsonschema-go-ns")
}

// Package mcptest imports every other, and even a small plan, schema or regular
// expression takes more allocations than this allows.
func TestImportingBuildsNothing(t *testing.T) {
	trace := runChild(t, "GODEBUG=inittrace=1")
	require.Contains(t, trace, "init encoding/json")
	for _, m := range regexp.MustCompile(`init (\S*/assetmcp/\S*) @.* (\d+) allocs`).FindAllStringSubmatch(trace, -1) {
		allocations, err := strconv.Atoi(m[2])
		require.NoError(t, err)
		require.LessOrEqual(t, allocations, 20, m[1])
	}
}
