package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestOtherPeoplesModels(t *testing.T) {
	cfg := newConfig(t)
	cfg.models = conformance.Reference(t, "models")
	data, err := os.ReadFile(filepath.Join(cfg.models, "measures.json"))
	require.NoError(t, err)
	var measures map[string]struct {
		Triangles, MaxTexturePx int
		Size                    []float64
	}
	require.NoError(t, json.Unmarshal(data, &measures))

	l := startLocal(t, cfg)
	require.Contains(t, l.printed.String(), fmt.Sprintf("models=%d drawn=%[1]d skipped=0", len(measures)))
	for name, want := range measures {
		matches := l.search(request(asset.Title(name)))
		require.NotEmpty(t, matches, name)
		require.Equal(t, asset.ID(asset.Stem(name), ""), matches[0].Asset.AssetID)
		got := matches[0].TechnicalProfile
		assert.Equal(t, []int{want.Triangles, want.MaxTexturePx}, []int{got.TriangleCount, got.MaxTextureDimensionPx}, name)
		size := got.Dimensions
		assert.InDeltaSlice(t, want.Size, []float64{float64(size.Width), float64(size.Height), float64(size.Depth)}, 0.000052, name)

		manifest, files := l.download(matches[0].Asset.RuntimeManifestURI)
		assert.EqualValues(t, path.Base(name), manifest.Files[0].Name)
		for file, served := range files {
			original, err := os.ReadFile(filepath.Join(cfg.models, path.Dir(name), file))
			require.NoError(t, err)
			assert.True(t, bytes.Equal(original, served), file)
		}
	}
}

// unpacked returns a spike as a .gltf file that refers to a buffer and an image.
func unpacked(t *testing.T, buffer, picture string) (text, bin []byte) {
	glb := spike(t, 1)
	end := bytes.Index(glb, []byte("BIN\x00"))
	links := fmt.Sprintf(`"images":[{"uri":%q}],"buffers":[{"uri":%q,`, picture, buffer)
	return bytes.Replace(glb[20:end-4], []byte(`"buffers":[{`), []byte(links), 1), glb[end+4:]
}

func grey(t *testing.T, side int) []byte {
	var out bytes.Buffer
	require.NoError(t, png.Encode(&out, image.NewGray(image.Rect(0, 0, side, side))))
	return out.Bytes()
}

func TestFolder(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, cfg config) {
		text, bin := unpacked(t, "bench.bin", "maps/old%20oak.png")
		bench := map[string][]byte{"bench.gltf": text, "bench.bin": bin, "maps/old oak.png": grey(t, 2)}
		write(t, filepath.Join(cfg.models, "park"), bench)
		write(t, cfg.models, map[string][]byte{
			"Oak Chair.GLB": spike(t, 2), "oak_chair.glb": spike(t, 3), "._oak_chair.glb": {0}, ".git/x.glb": {0},
			"SM_0042.gltf.glb": spike(t, 4),
			"SM_0042.json":     []byte("\uFEFF" + `{"title": "Tavern stool", "tags": ["seats"], "creator": "Zoë", "license": "CC-BY-4.0"}`),
		})
		l := startLocal(t, cfg)
		require.Contains(t, l.printed.String(), "models=4 drawn=4 skipped=0")
		assert.Len(t, l.find("chairs"), 2)
		oldStool := l.search(request("seat"))[0].Asset
		manifest, _ := l.download(oldStool.RuntimeManifestURI)
		assert.Equal(t, workflow.ManifestCredit{
			LicenseID: "CC-BY-4.0", AttributionRequired: true, Credit: workflow.Credit{Title: "Tavern stool", Creator: "Zoë"},
		}, manifest.Credit)
		oldBench := l.search(request("park bench"))[0].Asset
		_, files := l.download(oldBench.RuntimeManifestURI)
		assert.Equal(t, bench, files)
		shown := l.call(model.ToolResolve, model.ResolveInput{Request: request("oak chair"), IdempotencyKey: newKey()})
		l.stop()

		// A second start draws nothing, even for a file that was touched. Its tokens are the first one's.
		require.NoError(t, os.Chtimes(filepath.Join(cfg.models, "oak_chair.glb"), time.Time{}, time.Unix(1e9, 0)))
		l = startLocal(t, cfg)
		require.Contains(t, l.printed.String(), "models=4 drawn=0 skipped=0")
		assert.Len(t, l.find("chairs"), 2)
		assert.Equal(t, contracts.StateCompleted, l.call(model.ToolConfirm, confirmation(shown)).Resolution.State)

		// A rebuild sees a changed texture, a changed sidecar, a damaged file and a removed one.
		write(t, cfg.models, map[string][]byte{"park/maps/old oak.png": grey(t, 64), "SM_0042.json": []byte(`{"title": "Bar stool"}`), "oak_chair.glb": {}})
		require.NoError(t, os.Remove(filepath.Join(cfg.models, "Oak Chair.GLB")))
		_, err := try[model.RebuildOutput](l.client, model.ToolRebuild, model.RebuildInput{Mode: model.RebuildBackfill, IdempotencyKey: newKey()})
		require.NoError(t, err)
		l.printed.Await(t, "models=2 drawn=2 skipped=1")
		assert.Empty(t, l.find("chair"))
		assert.Empty(t, l.find("seat"))
		benches := l.search(request("bench"))
		require.Len(t, benches, 1)
		assert.Equal(t, 64, benches[0].TechnicalProfile.MaxTextureDimensionPx)
		assert.NotEqual(t, oldBench.ContentHash, benches[0].Asset.ContentHash)
		_, err = l.registry.Read(t.Context(), requester, string(oldStool.RuntimeManifestURI))
		assert.Equal(t, mcp.CodeNotFound, mcp.Refusal(err).Code)

		// What a resolution showed stays readable until it is pruned, and shared contents stay for good.
		require.NoError(t, l.catalog.prune(t.Context(), time.Now().Add(-time.Hour)))
		assert.NotNil(t, l.get(shown.Resolution.ResolutionID).Resolution.FinalAssetRef)
		assert.Equal(t, 6, count(t, l.db, "studio_versions"))
		before := count(t, l.db, "studio_contents")
		require.NoError(t, l.catalog.prune(t.Context(), time.Now().Add(time.Hour)))
		assert.Equal(t, 2, count(t, l.db, "studio_versions"))
		assert.Less(t, count(t, l.db, "studio_contents"), before)
		_, files = l.download(l.search(request("bench"))[0].Asset.RuntimeManifestURI)
		assert.Equal(t, bin, files["bench.bin"])
	})
}

func TestEachUnfitFileGetsOneLine(t *testing.T) {
	cfg := newConfig(t)
	climbing, bin := unpacked(t, "../shared.bin", "a.png")
	linking, _ := unpacked(t, "link.bin", "a.png")
	write(t, cfg.models, map[string][]byte{
		"good.glb": spike(t, 1), "short.glb": spike(t, 1)[:50], "flat.glb": spike(t, 0), "odd\nname.glb": spike(t, 1),
		"draco.gltf":      []byte(`{"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]}`),
		"a/climbing.gltf": climbing, "a/linking.gltf": linking, "shared.bin": bin,
		"typo.glb": spike(t, 1), "typo.json": []byte(`{"licnce": "CC-BY-4.0"}`),
		"wordy.glb": spike(t, 1), "wordy.json": []byte(`{"tags": ["` + strings.Repeat("oak ", 501) + `"]}`),
		"zero.glb": {}, "LOUD.GLB": spike(t, 1), "LOUD.JSON": []byte(`{"licence": "CC-BY-4.0"}`),
		"nobody.glb": spike(t, 1), "nobody.glb.json": []byte(`{"licence": "CC-BY-4.0"}`),
	})
	require.NoError(t, os.Symlink("../shared.bin", filepath.Join(cfg.models, "a", "link.bin")))
	lines := strings.Split(startLocal(t, cfg).printed.String(), "\n")
	causes := map[string]string{
		"short.glb": "cut short", "flat.glb": "is flat", "draco.gltf": "Draco", "a/linking.gltf": "escapes",
		"a/climbing.gltf": `shared.bin\", which is outside its folder`, "zero.glb": "is empty", "LOUD.GLB": "creator",
		"typo.glb": "licnce", "wordy.glb": "/tags", "nobody.glb": "creator", `"odd\nname.glb"`: "/files/0/name",
	}
	for name, cause := range causes {
		about := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.Contains(line, "msg=skipped file="+name) })
		if assert.Len(t, about, 1, name) {
			assert.Contains(t, about[0], cause)
		}
	}
	assert.Contains(t, lines[len(lines)-2], fmt.Sprint("models=1 drawn=1 skipped=", len(causes)))
}

func TestNamesThatSayLittle(t *testing.T) {
	cfg := newConfig(t)
	write(t, cfg.models, map[string][]byte{"椅子.glb": spike(t, 1), "old_lantern/scene.glb": spike(t, 2)})
	l := startLocal(t, cfg)
	manifest, _ := l.download(l.search(request("lantern"))[0].Asset.RuntimeManifestURI)
	assert.EqualValues(t, "old lantern", manifest.Credit.Title)
	chair := l.search(request("椅子"))[0].Asset
	l.stop()

	write(t, cfg.models, map[string][]byte{"стол.glb": spike(t, 3)})
	assert.Equal(t, chair, startLocal(t, cfg).search(request("椅子"))[0].Asset, "another file does not take its id")
}

func TestAnEarlySearchIsNotANoMatch(t *testing.T) {
	cfg := newConfig(t)
	write(t, cfg.models, map[string][]byte{"chair.glb": spike(t, 1)})
	l := startLocal(t, cfg)
	early := &indexer{ready: make(chan struct{}), patience: time.Millisecond}
	early.total.Store(9)
	l.catalog.index = early

	in := model.ResolveInput{Request: request("chair"), IdempotencyKey: newKey()}
	_, err := try[model.ResolutionOutput](l.client, model.ToolResolve, in)
	require.ErrorContains(t, err, "REQUEST_UNAVAILABLE")
	require.ErrorContains(t, err, "0 of 9 are done")

	early.patience = patience
	time.AfterFunc(time.Millisecond, func() { close(early.ready) })
	assert.Equal(t, contracts.StateAwaitingConfirmation, l.call(model.ToolResolve, in).Resolution.State, "with the same key")
}

func TestSearchLooksPastCommonWords(t *testing.T) {
	cfg := newConfig(t)
	l := startLocal(t, cfg)
	var titles []string
	for i := range 2 * glance {
		titles = append(titles, fmt.Sprintf("a%d chair", i), fmt.Sprintf("a%d oak table", i))
	}
	stock(l, append(titles, "zebra chair", "z oak chair", "zebra rug", "z velvet table"))

	for query, want := range map[string]string{"zebra chair": "zebra-chair", "oak chair": "z-oak-chair", "velvet oak chair": "z-oak-chair"} {
		found := l.find(query)
		assert.Equal(t, want, found[0], query)
		assert.Len(t, found, 5, query)
	}
	// Only one chair is of this size, and it comes late in the index.
	last := l.search(request("a9 chair"))[0]
	r := request("zebra chair")
	r.HardConstraints = contracts.HardConstraints{Dimensions: &last.TechnicalProfile.Dimensions}
	assert.Equal(t, last.Asset, l.search(r)[0].Asset)
}
