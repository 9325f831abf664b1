package main

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp/download"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/review"
)

func TestAttachmentIsReviewedPublishedAndFound(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, cfg config) {
		desk := spike(t, 1)
		cfg.adjust = serveFiles(t, map[string][]byte{"export.glb": desk}).route
		l := startLocal(t, cfg)
		run := func(args ...string) string {
			out, err := command(t, cfg, args...)
			require.NoError(t, err)
			return out
		}
		assert.Contains(t, run("list"), "Nothing is waiting")

		in := attachment("export.glb", "writing desk without drawers")
		in.RightsAttestation.LicenseID = "CC-BY-4.0"
		id := l.call(model.ToolResolve, in).Resolution.ResolutionID
		l.await(id, contracts.StateAwaitingRightsReview)
		views := t.TempDir()
		listed := run("list", "-views", views)
		for _, fact := range []string{string(id), "writing desk", "4 triangles, 0.1 by 1 by 0.2 metres", `licence "CC-BY-4.0"`} {
			assert.Contains(t, listed, fact)
		}
		picture, err := os.ReadFile(filepath.Join(views, string(id), "isometric.png"))
		require.NoError(t, err)
		require.NoError(t, review.CheckOriginal(picture, nil))

		_, err = command(t, cfg, "approve", string(id))
		require.ErrorContains(t, err, "-creator")
		run("approve", string(id), "-creator", "Ada", "-title", "Bureau")
		_, err = command(t, cfg, "reject", string(id))
		require.ErrorContains(t, err, "not waiting")
		assert.Empty(t, l.find("desk"), "it is not yet confirmed")

		l.call(model.ToolConfirm, confirmation(l.await(id, contracts.StateAwaitingConfirmation)))
		final := l.await(id, contracts.StateCompleted).Resolution.FinalAssetRef
		assert.Equal(t, []string{string(final.AssetID)}, l.find("desks"))
		assert.Empty(t, l.find("drawers"))
		manifest, files := l.download(l.search(request("bureau"))[0].Asset.RuntimeManifestURI)
		assert.Equal(t, map[string][]byte{"export.glb": desk}, files)
		assert.Equal(t, workflow.Credit{Title: "Bureau", Creator: "Ada"}, manifest.Credit.Credit)
		assert.Equal(t, 1, count(t, l.db, `studio_versions WHERE history LIKE '%grace%'`))
		assert.NotContains(t, l.printed.String(), "hush-hush")

		l.stop()
		assert.Len(t, startLocal(t, cfg).find("desk"), 1, "it is in no folder, but it stays")
	})
}

func TestAttachmentsThatWillNotDo(t *testing.T) {
	cfg := newConfig(t)
	linked, _ := unpacked(t, "a.bin", "a.png")
	files := map[string][]byte{
		"damaged-or-oversized-file":              []byte("MZ"),
		"flat-model":                             spike(t, 0),
		"refers-to-other-files":                  linked,
		"unsupported-khr-draco-mesh-compression": []byte(`{"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]}`),
		"rejected":                               spike(t, 1),
	}
	cfg.adjust = serveFiles(t, files).route
	l := startLocal(t, cfg)
	for reason := range files {
		id := l.call(model.ToolResolve, attachment(reason, "desk")).Resolution.ResolutionID
		end := contracts.StateFailed
		if reason == "rejected" {
			l.await(id, contracts.StateAwaitingRightsReview)
			_, err := command(t, cfg, "reject", "-reason", reason, string(id))
			require.NoError(t, err)
			end = contracts.StateUnresolved
		}
		assert.EqualValues(t, reason, l.await(id, end).Resolution.StateReasonCode)
	}
	assert.Zero(t, count(t, l.db, "studio_versions"))

	cfg.data = t.TempDir()
	_, err := command(t, cfg, "list")
	assert.ErrorContains(t, err, "no studio there")
}

func TestTheRealImporterDoesNotReachLoopback(t *testing.T) {
	server := serveFiles(t, map[string][]byte{"a.glb": spike(t, 1)})
	cfg := newConfig(t)
	var unchanged workflow.Importer
	cfg.adjust = func(parts *workflow.Config) { unchanged = parts.Importer }
	startLocal(t, cfg)
	_, err := unchanged.Fetch(t.Context(), contracts.SourceFile{DownloadURL: contracts.NewDownloadURL("https://" + server.addr + "/a.glb")})
	assert.ErrorIs(t, err, download.ErrAddress)
}

func TestBackend(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, cfg config) {
		write(t, cfg.models, map[string][]byte{"oak_chair.glb": spike(t, 1), "stool.glb": spike(t, 2), "gone.glb": spike(t, 3)})
		cfg.adjust = serveFiles(t, map[string][]byte{"desk.glb": spike(t, 4)}).route
		l := startLocal(t, cfg)
		gone := l.search(request("gone"))[0].Asset
		require.NoError(t, os.Remove(filepath.Join(cfg.models, "gone.glb")))
		require.NoError(t, l.db.commit(t.Context(), withdrawal("gone.glb")))
		require.NoError(t, modeltest.TestBackend(t.Context(), l.engine.Backend(), modeltest.Scenario{
			Request: request("oak chair"), Exclusion: "oak", Refinement: modeltest.Refinement{Answer: "not a chair but a stool", AssetID: "stool"},
			Unpromoted: modeltest.UnpromotedVersion{AssetID: gone.AssetID, Version: gone.Version, Query: "gone"},
			Attachment: new(attachment("desk.glb", "writing desk")),
			ApproveRights: func(_ context.Context, id contracts.Segment) error {
				_, err := command(t, cfg, "approve", string(id))
				return err
			},
			Recover: l.engine.Recover, Timeout: patience, Logf: t.Logf,
		}))
	})
}
