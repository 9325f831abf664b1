package workflow_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

func TestAnAttachmentGoesAllTheWay(t *testing.T) {
	studio := enginetest.NewStudio("another blue desk")
	h := newHost(t, studio)
	out := h.Must(h.Attach("blue desk", "blue desk"))
	states := []string{standing(out)}
	follow := func() {
		for h.Step() {
			out = h.Must(h.Get(out))
			states = append(states, standing(out))
		}
	}
	follow()
	offers(t, "blue desk", out)
	assert.Empty(t, studio.Publications())
	states = append(states, standing(h.Must(h.Confirm(out))))
	follow()
	assert.Equal(t, []string{"quarantining", "processing", "rendering", "evaluating", "awaiting-confirmation", "promoting", "completed"}, states)
	assert.EqualValues(t, "blue-desk", out.Resolution.FinalAssetRef.AssetID)
	assert.Contains(t, search(t, h, "blue desk"), "blue-desk high")
	require.Len(t, studio.Publications(), 1)
	assert.Equal(t, "desk.glb", studio.Publications()[0].SourceName)
}

func TestTheMemoryStoreRunsItsOwnJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		studio := enginetest.NewStudio()
		counting(studio, failing("Render", 1, errDown))
		h := newHost(t, studio, func(c *workflow.Config) { c.Store = workflow.NewMemoryStore(nil) })
		out := h.Must(h.Attach("desk", "desk"))
		synctest.Wait()
		assert.Equal(t, "rendering", standing(h.Must(h.Get(out))))
		time.Sleep(2 * time.Second)
		offers(t, "desk", h.Must(h.Get(out)))
	})
}

func TestAWrappedMemoryStoreDropsNoJob(t *testing.T) {
	h := newHost(t, enginetest.NewStudio(), func(c *workflow.Config) { c.Store = struct{ workflow.Store }{workflow.NewMemoryStore(nil)} })
	refused(t, mcp.CodeUnavailable)(h.Try(h.Attach("desk", "desk")))
	assert.ErrorContains(t, h.Cause, "enqueue")
}

func TestANilPointerInAnErrorDoesNotStopTheWorker(t *testing.T) {
	for _, err := range []error{(*workflow.Verdict)(nil), fmt.Errorf("scanning: %w", (*mcp.Error)(nil))} {
		studio := enginetest.NewStudio()
		counting(studio, failing("Scan", 100, err))
		h := newHost(t, studio)
		assert.Equal(t, "failed too-many-attempts", standing(h.Rest(h.Must(h.Attach("desk", "desk")))))
	}
}

func TestAnAttachmentThatWillNotDo(t *testing.T) {
	for words, want := range map[string]string{
		"damaged desk": "failed damaged-file",
		"flat desk":    "failed model-outside-contract",
		"blocked desk": "unresolved rights-refused",
		"vase":         "unresolved no-match",
	} {
		h := newHost(t, enginetest.NewStudio())
		assert.Equal(t, want, standing(h.Rest(h.Must(h.Attach("desk", words)))), words)
	}
	h := newHost(t, enginetest.NewStudio("oak desk"))
	offers(t, "oak desk", h.Rest(h.Must(h.Attach("desk", "vase"))))
}

func TestWithoutAnImporter(t *testing.T) {
	h := newHost(t, enginetest.NewStudio(), func(c *workflow.Config) { c.Importer = nil })
	assert.Contains(t, refused(t, mcp.CodeDisabled)(h.Try(h.Attach("desk", "desk"))).Message, "attached files")
}

func TestAFailedFetchLeavesTheKeyFree(t *testing.T) {
	h := newHost(t, enginetest.NewStudio())
	in := enginetest.Attachment("desk", "desk")
	good := modeltest.JSON(in)
	in.SourceFile.DownloadURL = contracts.NewDownloadURL("https://files.example.com/expired?signature=hush-hush")
	refused(t, mcp.CodeInvalidArguments)(h.Try(model.ToolResolve, modeltest.JSON(in)))
	require.ErrorContains(t, h.Cause, "403")
	assert.NotContains(t, h.Cause.Error(), "hush-hush")
	assert.Equal(t, "quarantining", standing(h.Must(model.ToolResolve, good)))
}

func TestAPassingErrorIsTriedAgain(t *testing.T) {
	for _, method := range []string{"Scan", "Process", "Render", "Score"} {
		studio := enginetest.NewStudio()
		counting(studio, failing(method, 5, errDown))
		h := newHost(t, studio)
		out := h.Rest(h.Must(h.Attach("desk", "desk")))
		offers(t, "desk", out)
		assert.Equal(t, 6, out.Resolution.Attempts)
		assert.ErrorIs(t, h.Reports[4], errDown)
	}
}

func TestAttemptsAreBoundedAndBackOff(t *testing.T) {
	studio := enginetest.NewStudio()
	h := newHost(t, studio, func(c *workflow.Config) { c.MaxAttempts = 7 })
	out := h.Must(h.Attach("desk", "desk"))
	studio.Hook = func(string) error { panic("a bad file") }
	var seconds []float64
	for job, ok := h.Queue.Take(); ok; job, ok = h.Queue.Take() {
		seconds = append(seconds, job.Delay.Seconds())
		require.NoError(t, h.Advance(t.Context(), job.ResolutionID))
	}
	assert.Equal(t, []float64{0, 1, 4, 16, 64, 256, 300}, seconds)
	assert.Equal(t, "failed too-many-attempts", standing(h.Must(h.Get(out))))
}

func TestShuttingDownCostsNoAttempt(t *testing.T) {
	studio := enginetest.NewStudio()
	h := newHost(t, studio)
	out := h.Must(h.Attach("desk", "desk"))
	ctx, stop := context.WithCancel(t.Context())
	studio.Hook = func(string) error { stop(); return ctx.Err() }
	require.ErrorIs(t, h.Advance(ctx, out.Resolution.ResolutionID), context.Canceled)
	studio.Hook = nil
	assert.Equal(t, 1, h.Rest(out).Resolution.Attempts)
	assert.NoError(t, h.Advance(t.Context(), "no-such-resolution"))
}

// An edited importer changes what the studio's Render leaves.
type edited struct {
	*enginetest.Studio
	edit func(*workflow.Import)
}

func (e edited) Render(ctx context.Context, in *workflow.Import) error {
	defer e.edit(in)
	return e.Studio.Render(ctx, in)
}

func editing(t *testing.T, edit func(*workflow.Import)) *enginetest.Host {
	studio := enginetest.NewStudio()
	return newHost(t, studio, func(c *workflow.Config) { c.Importer = edited{studio, edit} })
}

func TestAnImportersMistakesAreCaught(t *testing.T) {
	for want, edit := range map[string]func(*workflow.Import){
		"MalwareScan":          func(in *workflow.Import) { in.Gates.MalwareScan = nil },
		"technicalValidation":  func(in *workflow.Import) { in.Gates.TechnicalValidation = nil },
		"/originals/1":         func(in *workflow.Import) { in.Views[1].Original = in.Views[1].Preview },
		"/previews/3":          func(in *workflow.Import) { delete(in.Contents, in.Views[3].Preview) },
		"/files/0":             func(in *workflow.Import) { in.Contents[in.Files[0].SHA256] = []byte("other") },
		"/contentHash":         func(in *workflow.Import) { in.ContentHash = "" },
		"/partitionCellMetres": func(in *workflow.Import) { in.Profile.PartitionCellMetres = contracts.Metres(math.NaN()) },
	} {
		h := editing(t, edit)
		assert.Equal(t, "failed model-outside-contract", standing(h.Rest(h.Must(h.Attach("desk", "desk")))), want)
		assert.ErrorContains(t, h.Reports[0], want)
	}
}

// A misprocessing importer changes what the studio's Process leaves.
type misprocessing edited

func (m misprocessing) Process(ctx context.Context, in *workflow.Import) error {
	defer m.edit(in)
	return m.Studio.Process(ctx, in)
}

// A database may refuse such a write every time, and the resolution would never end.
func TestUnfitContentsNeverReachTheStore(t *testing.T) {
	for want, edit := range map[string]func(*workflow.Import){
		"/files/1/byteLength": func(in *workflow.Import) { in.AddFile("empty.bin", "application/octet-stream", nil) },
		"/views/0":            func(in *workflow.Import) { in.Views[0].Preview = "\x00" },
		"/views/2":            func(in *workflow.Import) { in.Views[2].Original = contracts.HashOf(nil) },
		"/files must":         func(in *workflow.Import) { in.Files = slices.Repeat(in.Files, 1001) },
	} {
		studio := enginetest.NewStudio()
		h, calls := newHost(t, studio, func(c *workflow.Config) { c.Importer = misprocessing{studio, edit} }), counting(studio, nil)
		assert.Equal(t, "failed model-outside-contract", standing(h.Rest(h.Must(h.Attach("desk", "desk")))), want)
		assert.Zero(t, calls["Render"], want)
		assert.ErrorContains(t, errors.Join(h.Reports...), want)
	}
}

func TestCompletedOnlyOnceTheCatalogueCanServeIt(t *testing.T) {
	for _, method := range []string{"Published", "Model", "Read"} {
		studio := enginetest.NewStudio()
		h := newHost(t, studio)
		out := h.Must(h.Confirm(h.Rest(h.Must(h.Attach("desk", "desk")))))
		counting(studio, failing(method, 1, errDown))
		h.Step()
		assert.Equal(t, "promoting", standing(h.Must(h.Get(out))))
		refused(t, mcp.CodeConflict)(h.Try(h.Cancel(out)))
		assert.Equal(t, "completed", standing(h.Rest(out)))
		assert.Len(t, studio.Publications(), 1)
	}
}

func TestAFailedPromotionCannotBeRetried(t *testing.T) {
	studio := enginetest.NewStudio()
	counting(studio, failing("Published", 100, errDown))
	h := newHost(t, studio)
	out := h.Rest(h.Must(h.Confirm(h.Rest(h.Must(h.Attach("desk", "desk"))))))
	assert.Equal(t, "failed too-many-attempts", standing(out))
	refused(t, mcp.CodeConflict)(h.Try(h.Retry(out, "again")))
}
