package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// repeated joins n copies of format, each with its index for a %d.
func repeated(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.NewReplacer("%d", fmt.Sprint(i), "%+d", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(items, ",")
}

func referringTo(n int, definition string) string {
	return `"properties":{` + repeated(n, `"p%d":{"$ref":"#/$defs/d"}`) + `},"$defs":{"d":` + definition + `}`
}

// costlyShapes give the keywords of a schema whose size grows with n, in a
// version v. A careless reader spends n times n on each.
var costlyShapes = map[string]func(n int, v string) string{
	"long key": func(n int, v string) string {
		return `"properties":{"` + strings.Repeat("k", 25*n) + `":{"properties":{` + repeated(n, `"p%d":{"const":`+v+`}`) + `}}}`
	},
	"const": func(n int, v string) string { return referringTo(n, `{"const":[`+v+`,`+repeated(n, `"value %d"`)+`]}`) },
	"enum": func(n int, v string) string {
		return referringTo(n, `{"enum":["`+v+`",`+repeated(n, `"value %d"`)+`]}`)
	},
	"description": func(n int, v string) string {
		return referringTo(n, `{"description":"`+strings.Repeat("Some words. ", n)+v+`"}`)
	},
	"patterns": func(n int, v string) string {
		return `"properties":{` + repeated(n, `"p%d":{"type":"string","pattern":"^\\p{L}{200}%d`+v+`$"}`) + `}`
	},
	"chain": func(n int, v string) string {
		return `"properties":{` + repeated(n/2, `"p%d":{"$ref":"#/$defs/%d"}`) + `},"$defs":{` +
			repeated(n/2, `"%d":{"$ref":"#/$defs/%+d"}`) + fmt.Sprintf(`,"%d":{"maximum":%s}}`, n/2, v)
	},
}

var costlyCommands = map[string]string{
	"lint":     "lint new.json --format json",
	"diff":     "diff old.json new.json --format json",
	"portable": "portable new.json",
	"repair":   "validate --listing new.json --tool t --repair",
}

// costlyRun writes both versions of a shape, and returns what runs a command on them.
func costlyRun(tb testing.TB, shape string, n int, line string) func() {
	dir := tb.TempDir()
	args := strings.Fields(line)
	for name, v := range map[string]string{"old.json": "1", "new.json": "2"} {
		path := filepath.Join(dir, name)
		require.NoError(tb, os.WriteFile(path, []byte(`{"name":"t","inputSchema":{"type":"object",`+costlyShapes[shape](n, v)+`}}`), 0o666))
		if i := slices.Index(args, name); i >= 0 {
			args[i] = path
		}
	}
	return func() {
		require.NotEqual(tb, exitTrouble, run(args, strings.NewReader(`{"p0":"1"}`), io.Discard, io.Discard))
	}
}

func TestCostIsInProportionToSize(t *testing.T) {
	allocated := func(run func()) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		run()
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for shape := range costlyShapes {
		for name, line := range costlyCommands {
			small, large := allocated(costlyRun(t, shape, 300, line)), allocated(costlyRun(t, shape, 3000, line))
			assert.Less(t, large, 15*small, "%s, %s", shape, name)
			assert.Less(t, large, uint64(300<<20), "%s, %s", shape, name)
		}
	}
}

func TestABoundIsSaidAndNeverAccepted(t *testing.T) {
	t.Chdir(t.TempDir())
	tool := `{"name":"t","inputSchema":{"type":"object",` + costlyShapes["long key"](3000, "1") + `}}`
	r, status := reportOf(t, tool, "lint", "--policy", "policy.json", "--write-baseline")
	assert.Equal(t, exitFindings, status)
	require.NotEmpty(t, r.Findings)
	assert.Contains(t, r.Findings[0].Message, "the rest are not listed")
	assert.Less(t, len(r.Accepted[1].Path), 400)
}

func BenchmarkCostlyShapes(b *testing.B) {
	for shape := range costlyShapes {
		for name, line := range costlyCommands {
			for _, n := range []int{1000, 10_000} {
				b.Run(fmt.Sprint(shape, "/", name, "/", n), func(b *testing.B) {
					run := costlyRun(b, shape, n, line)
					b.ReportAllocs()
					for b.Loop() {
						run()
					}
				})
			}
		}
	}
}
