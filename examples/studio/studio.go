package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/review"
)

type config struct {
	models, licence, creator string
	data, postgres           string
	trace                    string
	review                   host.Review
	patience                 time.Duration // how long a search waits for indexing
	log                      *slog.Logger

	// adjust lets a test change the engine's parts. No flag reaches it.
	adjust func(*workflow.Config)
}

// A studio is the engine with all that it stands on.
type studio struct {
	engine  *workflow.Engine
	catalog *catalog
	db      *database
	queue   *river.Client[*sql.Tx]
	log     *slog.Logger
	tracer  trace.Tracer
	closers []func() error // run last to first
}

// open returns a studio that does no background work, which is all that a
// reviewer's command needs.
func open(ctx context.Context, cfg config) (*studio, error) {
	db, err := openDatabase(ctx, cfg.postgres, cfg.data, warningsOf(cfg.log))
	if err != nil {
		return nil, err
	}
	s := &studio{db: db, catalog: &catalog{db: db}, log: cfg.log, tracer: noop.Tracer{}, closers: []func() error{db.Close}}
	if s.queue, err = s.newQueue(); err == nil {
		s.engine, err = s.newEngine(ctx, cfg)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *studio) newEngine(ctx context.Context, cfg config) (*workflow.Engine, error) {
	store, err1 := s.db.stores.Workflow(ctx, s.enqueue)
	replays, err2 := s.db.stores.Replays(ctx)
	signer, err3 := review.NewSigner([]byte(s.db.signingKey))
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	parts := workflow.Config{
		Catalog:      s.catalog,
		Importer:     importer{},
		Store:        store,
		Signer:       signer,
		MaxFileBytes: gltf.MaxBytes,
		Report:       func(ctx context.Context, err error) { s.log.WarnContext(ctx, "engine", "cause", err) },
		Options: model.Options{
			Flags:   mcp.FlagsOn(contracts.FlagUnifiedAssets, contracts.FlagPVOX), // the second allows attachments
			Replays: replays,
			// Long enough for a download, which may take a minute.
			ReplayOptions: idempotency.Options{Lease: 90 * time.Second},
		},
	}
	if cfg.review.Approval {
		parts.Options.Approval = &model.ApprovalOptions{Signer: signer}
	}
	if cfg.adjust != nil {
		cfg.adjust(&parts)
	}
	return workflow.New(parts)
}

// start returns a studio that runs jobs and is indexing its folder.
func start(ctx context.Context, cfg config) (*studio, error) {
	if cfg.models == "" {
		return nil, errors.New("say which folder to serve, with -models DIR")
	}
	if _, err := schema.Normalize(contracts.ID(cfg.licence)); err != nil && cfg.licence != "" {
		return nil, errors.New("-licence takes an id such as CC0-1.0 or LicenseRef-ours, with no spaces")
	}
	root, err := os.OpenRoot(cfg.models)
	if err != nil {
		return nil, fmt.Errorf("-models: %w", err)
	}
	s, err := open(ctx, cfg)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	s.closers = append(s.closers, root.Close)
	s.catalog.index = &indexer{
		catalog: s.catalog, log: s.log, patience: cfg.patience,
		folder: asset.Folder{Root: root, Licence: cfg.licence, Creator: cfg.creator},
		ready:  make(chan struct{}), again: make(chan struct{}, 1),
	}
	if err = s.traceTo(cfg.trace); err == nil {
		err = s.work(ctx)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// work starts the jobs and the indexer. Closing cancels what they are doing,
// and another process, or the next start, takes it up.
func (s *studio) work(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	if err := s.queue.Start(ctx); err != nil {
		cancel()
		return err
	}
	indexed := make(chan struct{})
	go func() {
		defer close(indexed)
		s.catalog.index.run(ctx)
	}()
	s.closers = append(s.closers, func() error {
		cancel()
		<-indexed
		<-s.queue.Stopped()
		return nil
	})
	return nil
}

func (s *studio) close() {
	for _, closer := range slices.Backward(s.closers) {
		if err := closer(); err != nil {
			s.log.Error("closing", "cause", err)
		}
	}
}
