package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

var realTime = flag.Bool("real-time", false, "after a kill, wait for the studio's own timeouts, which takes minutes")

// A trap is a file that names a point in the work. The first process to reach
// that point deletes the file, says so, and stands still until it is killed.
type traps string

func (dir traps) spring(point string) {
	if os.Remove(filepath.Join(string(dir), point)) == nil {
		fmt.Fprintln(os.Stderr, "trapped in", point)
		time.Sleep(time.Hour)
	}
}

func setTraps(parts *workflow.Config, dir string) {
	parts.Importer = trappedImporter{parts.Importer, traps(dir)}
	parts.Catalog = trappedCatalog{parts.Catalog.(*catalog), traps(dir)}
	parts.Store = trappedStore{parts.Store, traps(dir)}
}

// Each import has its own trap, named after its file.
type trappedImporter struct {
	workflow.Importer
	traps
}

func (i trappedImporter) at(stage, file string) {
	if strings.HasPrefix(file, stage) {
		i.spring(asset.Stem(file))
	}
}

func (i trappedImporter) Fetch(ctx context.Context, file contracts.SourceFile) ([]byte, error) {
	i.at("fetching", string(file.FileName))
	return i.Importer.Fetch(ctx, file)
}

func (i trappedImporter) Scan(ctx context.Context, in *workflow.Import) error {
	i.at("quarantining", in.Source.Name)
	return i.Importer.Scan(ctx, in)
}

func (i trappedImporter) Process(ctx context.Context, in *workflow.Import) error {
	i.at("processing", in.Source.Name)
	return i.Importer.Process(ctx, in)
}

func (i trappedImporter) Render(ctx context.Context, in *workflow.Import) error {
	i.at("rendering", in.Source.Name)
	return i.Importer.Render(ctx, in)
}

func (i trappedImporter) Score(ctx context.Context, in *workflow.Import, q workflow.Query) (contracts.Score, error) {
	i.at("evaluating", in.Source.Name)
	return i.Importer.Score(ctx, in, q)
}

type trappedCatalog struct {
	*catalog
	traps
}

func (c trappedCatalog) Publish(ctx context.Context, p workflow.Publication) (workflow.Ref, error) {
	if p.SourceName == "publishing.glb" {
		c.spring("publishing")
	}
	ref, err := c.catalog.Publish(ctx, p)
	if p.SourceName == "published.glb" {
		c.spring("published")
	}
	return ref, err
}

// A trappedStore stops a call between its write and its answer.
type trappedStore struct {
	workflow.Store
	traps
}

func (s trappedStore) Commit(ctx context.Context, w workflow.Write) error {
	err := s.Store.Commit(ctx, w)
	if w.Receipt != nil && w.Record.State == contracts.StateQuarantining {
		s.spring("resolved")
	} else if w.Receipt != nil && w.Record.State == contracts.StatePromoting {
		s.spring("confirmed")
	}
	return err
}

// A fleet is some studio processes on one database.
type fleet struct {
	client
	t       *testing.T
	cfg     config
	db      *database
	env     []string
	traps   string
	members []member
	turn    int
}

type member struct {
	*hosttest.Process
	url, token string
}

func (f *fleet) launch() member {
	return serving(f.t, spawn(f.t, f.cfg, f.env...))
}

func spawn(t *testing.T, cfg config, env ...string) *hosttest.Process {
	p := hosttest.Command(t, "-http", ":0", "-models", cfg.models, "-data", cfg.data, "-licence", "CC0-1.0")
	p.Env = append(append(p.Env, databaseVariable+"="+cfg.postgres), env...)
	require.NoError(t, p.Start())
	return p
}

func serving(t *testing.T, p *hosttest.Process) member {
	return member{p, p.Log.Await(t, `serving (\S+)\n`)[1], p.Log.Await(t, `bearer token: (\S+)\n`)[1]}
}

func (m member) send(tool string, args []byte) (mcp.Result, error) {
	reply, err := hosttest.Post(context.Background(), http.DefaultClient, m.url, m.token, hosttest.Call(tool, args))
	if err != nil {
		return mcp.Result{}, err
	}
	return reply.Result()
}

func newFleet(t *testing.T, cfg config, size int, files map[string][]byte) *fleet {
	f := &fleet{t: t, cfg: cfg, traps: t.TempDir()}
	f.env = append(serveFiles(t, files).env(), trapsVariable+"="+f.traps)
	f.client = client{t, func(tool string, args []byte) (mcp.Result, error) {
		f.turn++
		return f.members[f.turn%size].send(tool, args)
	}}
	for range size {
		f.members = append(f.members, f.launch())
	}
	var err error
	f.db, err = openDatabase(t.Context(), cfg.postgres, cfg.data, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, f.db.Close()) })
	return f
}

// killIn makes a call, kills whichever process reaches the point, and starts another.
func (f *fleet) killIn(point, tool string, in any) {
	write(f, f.traps, map[string][]byte{point: nil})
	answered := make(chan struct{})
	go func(c client) {
		defer close(answered)
		_, _ = try[model.ResolutionOutput](c, tool, in) // its answer may die with the process
	}(client{f.TB, f.members[0].send})
	var victim int
	require.Eventually(f, func() bool {
		victim = slices.IndexFunc(f.members, func(m member) bool { return strings.Contains(m.Log.String(), "trapped in "+point+"\n") })
		return victim >= 0
	}, patience, 10*time.Millisecond, point)
	if !slices.Contains([]string{"fetching", "resolved", "confirmed"}, point) {
		<-answered
	}
	f.replace(victim)
	<-answered
}

func (f *fleet) replace(i int) {
	require.NoError(f, f.members[i].Process.Process.Kill())
	_ = f.members[i].Wait()
	f.members[i] = f.launch()
}

// letTimePass spares the test the minutes that leases and River's rescue take,
// by making what the dead processes held look old.
func (f *fleet) letTimePass() {
	if *realTime {
		return
	}
	var b batch
	b.add(`UPDATE river_job SET attempted_at = '2001-01-01 00:00:00' WHERE state = 'running'`)
	b.add(`DELETE FROM river_leader`)
	if f.cfg.postgres != "" {
		b.add(`UPDATE assetmcp_replays SET claimed_at = claimed_at - interval '10 minutes'`)
	} else {
		b.add(`UPDATE assetmcp_replays SET claimed_at = claimed_at - 600000000`)
	}
	require.NoError(f, f.db.commit(f.Context(), b))
	f.replace(0) // a new leader looks for stuck jobs at once
}

// repeat sends a call again until its first run is no longer thought to be going on.
func (f *fleet) repeat(tool string, in any) model.ResolutionOutput {
	f.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(200 * time.Millisecond) {
		out, err := try[model.ResolutionOutput](f.client, tool, in)
		if err == nil || mcp.Refusal(err).Code != mcp.CodeInProgress || time.Now().After(deadline) {
			require.NoError(f, err)
			return out
		}
	}
}

func TestKilledInEachStage(t *testing.T) {
	importing := []string{"fetching", "resolved", "quarantining", "processing", "rendering", "evaluating"}
	promoting := []string{"confirmed", "publishing", "published"}
	const cancelled = "rendering-cancelled"
	files := map[string][]byte{}
	for i, point := range slices.Concat(importing, promoting, []string{cancelled}) {
		files[point+".glb"] = spike(t, float32(1+i))
	}
	onBothDatabases(t, func(t *testing.T, cfg config) {
		t.Parallel()
		size := 1
		if cfg.postgres != "" {
			size = 2
		}
		f := newFleet(t, cfg, size, files)
		resolves, confirms := map[string]model.ResolveInput{}, map[string]model.ConfirmInput{}
		for name := range files {
			resolves[asset.Stem(name)] = attachment(name, asset.Stem(name))
		}
		idOf := func(point string) contracts.Segment {
			return f.repeat(model.ToolResolve, resolves[point]).Resolution.ResolutionID
		}
		approve := func(point string) {
			id := idOf(point)
			f.await(id, contracts.StateAwaitingRightsReview)
			_, err := command(t, cfg, "approve", string(id))
			require.NoError(t, err)
			confirms[point] = confirmation(f.get(id))
		}

		for _, point := range promoting {
			approve(point)
		}
		for _, point := range promoting {
			f.killIn(point, model.ToolConfirm, confirms[point])
		}
		for _, point := range append(importing, cancelled) {
			f.killIn(point, model.ToolResolve, resolves[point])
		}
		f.call(model.ToolCancel, model.CancelInput{ResolutionID: idOf(cancelled), IdempotencyKey: newKey()})
		require.GreaterOrEqual(t, count(t, f.db, `river_job WHERE kind = 'advance' AND state = 'running'`), 7, "jobs that died with their process")
		f.letTimePass()

		// Each key gives an answer when it is repeated, and each resolution ends.
		for _, point := range importing {
			approve(point)
		}
		for point, in := range confirms {
			f.repeat(model.ToolConfirm, in)
			final := f.await(in.ResolutionID, contracts.StateCompleted).Resolution.FinalAssetRef
			assert.Equal(t, []string{string(final.AssetID)}, f.find(point))
		}
		require.Eventually(t, func() bool { return count(t, f.db, `river_job WHERE kind = 'advance' AND state <> 'completed'`) == 0 }, patience, 100*time.Millisecond)
		assert.Equal(t, contracts.StateCancelled, f.get(idOf(cancelled)).Resolution.State)
		assert.Equal(t, len(confirms), count(t, f.db, "studio_versions"))
		assert.Equal(t, len(files), count(t, f.db, "assetmcp_resolutions"))
	})
}

func TestProcessesThatStartTogether(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, cfg config) {
		write(t, cfg.models, map[string][]byte{"chair.glb": spike(t, 1), "stool.glb": spike(t, 2)})
		var processes []*hosttest.Process
		for range 3 {
			processes = append(processes, spawn(t, cfg))
		}
		for _, p := range processes {
			assert.Equal(t, []string{"chair"}, client{t, serving(t, p).send}.find("chair"))
		}
	})
}
