package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/render"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

const (
	painters      = 2 // models drawn at once; each takes about 40 MB besides its own size
	progressEvery = 2 * time.Second
	retryIndex    = 10 * time.Second
)

// An indexer makes the catalogue agree with the folder: when the process starts,
// and whenever an operator asks for a rebuild.
type indexer struct {
	catalog  *catalog
	folder   asset.Folder
	log      *slog.Logger
	patience time.Duration // how long a search waits for the first pass

	ready       chan struct{} // closed after the first pass
	again       chan struct{} // holds a request for another
	reread      atomic.Bool   // whether that one distrusts the files' times
	done, total atomic.Int64
}

func (x *indexer) run(ctx context.Context) {
	for first := true; ; {
		var retry <-chan time.Time
		if err := x.pass(ctx); ctx.Err() != nil {
			return
		} else if err != nil {
			x.log.Error("indexing failed, and will be tried again", "cause", err)
			retry = time.After(retryIndex)
		} else if first {
			first = false
			close(x.ready)
		}
		select {
		case <-ctx.Done():
			return
		case <-x.again:
		case <-retry:
		}
	}
}

// Rebuild looks at the folder again. A backfill trusts the files' sizes and
// times, as a start does, and the other modes read every file.
func (c *catalog) Rebuild(_ context.Context, _ idempotency.OperationID, mode model.RebuildMode) (model.RebuildState, error) {
	if mode != model.RebuildBackfill {
		c.index.reread.Store(true)
	}
	select {
	case c.index.again <- struct{}{}:
	default:
	}
	return model.RebuildAccepted, nil
}

func (x *indexer) await(ctx context.Context) error {
	select {
	case <-x.ready:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(x.patience):
		return stillIndexing(fmt.Sprintf("The studio is still indexing its models: %d of %d are done.", x.done.Load(), x.total.Load()))
	}
}

func stillIndexing(message string) error {
	return &mcp.Error{Code: mcp.CodeUnavailable, Message: message, Hint: "Repeat the call in a little while.", RetryAfter: 10 * time.Second}
}

// A tally counts what a pass did.
type tally struct{ drawn, skipped atomic.Int64 }

func (x *indexer) pass(ctx context.Context) error {
	start, db := time.Now(), x.catalog.db
	entries, err := x.folder.List(x.skip)
	if err != nil {
		return err
	}
	changed, err := x.compare(ctx, entries)
	if err != nil {
		return err
	}
	x.total.Store(int64(len(entries)))
	x.done.Store(int64(len(entries) - len(changed)))
	var t tally
	if len(changed) > 0 {
		if _, err := db.ExecContext(ctx, `UPDATE studio SET indexing = TRUE`); err != nil {
			return err
		}
		if err := x.addAll(ctx, changed, &t); err != nil {
			return err
		}
	}
	if _, err := db.ExecContext(ctx, `UPDATE studio SET indexing = FALSE WHERE indexing`); err != nil {
		return err
	}
	x.log.Info("indexed", "models", int64(len(entries))-t.skipped.Load(), "drawn", t.drawn.Load(), "skipped", t.skipped.Load(),
		"took", time.Since(start).Round(time.Millisecond))
	return nil
}

// compare withdraws the models whose files are gone, and returns the entries
// that are new or may have changed.
func (x *indexer) compare(ctx context.Context, entries []asset.Entry) (changed []asset.Entry, err error) {
	type known struct{ files, stamp string }
	var path string
	var row known
	unseen := map[string]known{}
	err = x.catalog.db.each(ctx, `SELECT path, files, stamp FROM studio_versions WHERE path <> '' AND withdrawn IS NULL`,
		nil, []any{&path, &row.files, &row.stamp}, func() { unseen[path] = row })
	if err != nil {
		return nil, err
	}
	reread := x.reread.Swap(false)
	for _, e := range entries {
		if was, ok := unseen[e.Path]; !ok || reread || was.stamp != x.folder.Stamp(e, strings.Split(was.files, "\n")) {
			changed = append(changed, e)
		}
		delete(unseen, e.Path)
	}
	for path := range unseen {
		if err := x.catalog.db.commit(ctx, withdrawal(path)); err != nil {
			return nil, err
		}
		x.log.Info("withdrawn", "file", path)
	}
	return changed, nil
}

func (x *indexer) addAll(outer context.Context, entries []asset.Entry, t *tally) error {
	group, ctx := errgroup.WithContext(outer)
	group.SetLimit(painters)
	var reported time.Time
	for _, e := range entries {
		if ctx.Err() != nil {
			break
		}
		if time.Since(reported) >= progressEvery {
			reported = time.Now()
			x.log.Info("indexing", "done", x.done.Load(), "of", x.total.Load())
		}
		group.Go(func() error {
			defer x.done.Add(1)
			return x.add(ctx, e, t)
		})
	}
	return cmp.Or(group.Wait(), outer.Err())
}

// add publishes one file, or skips it. It fails only if the database does.
func (x *indexer) add(ctx context.Context, e asset.Entry, t *tally) error {
	skip := func(cause error) error {
		t.skipped.Add(1)
		x.skip(e.Path, cause)
		return x.catalog.db.commit(ctx, withdrawal(e.Path))
	}
	a, scene, err := x.folder.Load(e)
	if err != nil {
		return skip(err)
	}
	// The version is there already if the file was only touched, or another replica came first.
	var known bool
	err = x.catalog.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM studio_versions WHERE asset = $1 AND version = $2)`,
		a.AssetID, a.Version).Scan(&known)
	if err != nil {
		return err
	}
	if !known {
		if err := asset.Draw(ctx, &a.Bundle, scene); errors.Is(err, render.ErrTooDeep) {
			return skip(err)
		} else if err != nil {
			return err
		}
		t.drawn.Add(1)
	}
	return x.catalog.put(ctx, a, origin{path: e.Path})
}

func (x *indexer) skip(path string, cause error) { x.log.Warn("skipped", "file", path, "cause", cause) }
