package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/furniture"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// stock publishes a model under each title. They differ in size and share their views.
func stock(l *local, titles []string) {
	folder := l.catalog.index.folder
	require.NoError(l, folder.Root.WriteFile("sample.glb", spike(l, 1), 0o600))
	sample, scene, err := folder.Load(asset.Entry{Path: "sample.glb", ID: "sample"})
	require.NoError(l, err)
	require.NoError(l, asset.Draw(l.Context(), &sample.Bundle, scene))
	_, err = l.db.Exec(`PRAGMA synchronous = OFF`)
	require.NoError(l, err)
	for i, title := range titles {
		a := *sample
		a.AssetID, a.Label, a.ContentHash = asset.ID(title, ""), words.NewLabel(title), contracts.HashOf([]byte(title))
		a.Profile.Bounds.Max[1] += float64(i)
		a.Profile.Dimensions = a.Profile.Bounds.Dimensions()
		require.NoError(l, l.catalog.put(l.Context(), &a, origin{}))
		sample.Contents = nil
	}
	_, err = l.db.Exec(`PRAGMA synchronous = FULL`)
	require.NoError(l, err)
}

// BenchmarkCatalogue asks for a "zebra chair" where one model in ten is a chair.
func BenchmarkCatalogue(b *testing.B) {
	kinds := []string{"chair", "table", "lamp", "barrel", "chest", "shelf", "bed", "rug", "stool", "bench"}
	for _, size := range []int{1000, 10_000} {
		cfg := newConfig(b)
		cfg.adjust = func(parts *workflow.Config) { parts.Quota.Unfinished, parts.Options.ReplayOptions.Quota = 1e9, 1e9 }
		l := startLocal(b, cfg)
		titles := []string{"zebra chair"}
		for i := 1; i < size; i++ {
			titles = append(titles, fmt.Sprint(kinds[i%len(kinds)], " ", i))
		}
		stock(l, titles)
		resolve := func() any { return model.ResolveInput{Request: request("zebra chair"), IdempotencyKey: newKey()} }
		id := l.call(model.ToolResolve, resolve()).Resolution.ResolutionID
		measure := func(name, tool string, in func() any) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					result, err := l.send(tool, modeltest.JSON(in()))
					require.True(b, err == nil && !result.IsError && len(result.Content) >= 4, "no review")
				}
			})
		}
		measure("search", model.ToolSearch, func() any { return model.SearchInput{Request: request("zebra chair")} })
		measure("poll", model.ToolGet, func() any { return map[string]any{"resolutionId": id} })
		measure("resolve", model.ToolResolve, resolve)
		l.stop()
	}
}

var indexed = flag.Int("indexed", 4, "how many models BenchmarkIndex indexes")

// BenchmarkIndex starts twice on a folder of chairs. On Linux it also reports
// the peak memory of the process, so run it alone.
func BenchmarkIndex(b *testing.B) {
	chair, err := furniture.GLB("oak_dining_chair")
	require.NoError(b, err)
	for b.Loop() {
		cfg := newConfig(b)
		for i := range *indexed {
			// Whatever follows a GLB file is ignored, and makes it another file.
			write(b, cfg.models, map[string][]byte{fmt.Sprintf("chair_%d.glb", i): fmt.Append(chair, i)})
		}
		for _, start := range []struct {
			unit  string
			drawn int
		}{{"first-start-s", *indexed}, {"second-start-s", 0}} {
			began := time.Now()
			l := startLocal(b, cfg)
			b.ReportMetric(time.Since(began).Seconds(), start.unit)
			require.Contains(b, l.printed.String(), fmt.Sprintf("models=%d drawn=%d ", *indexed, start.drawn))
			l.stop()
		}
	}
	status, _ := os.ReadFile("/proc/self/status")
	if peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status); peak != nil {
		kB, _ := strconv.ParseFloat(string(peak[1]), 64)
		b.ReportMetric(kB*1024/1e6, "peak-MB")
	}
}
