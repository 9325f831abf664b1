// Package sample is what the gosdk and mcpgo hosts serve: the model and
// catalogue tools, on sample data in memory.
package sample

import (
	"context"
	"flag"
	"os"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/postgres"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// Program returns the host, on the given SDK.
func Program(sdk host.SDK) host.Program {
	var config string
	return host.Program{
		SDK:   sdk,
		Local: mcptest.CatalogCaller("local"),
		Flags: func(flags *flag.FlagSet) {
			flags.StringVar(&config, "config", "", "configure the catalogue tools from `FILE`, and again on SIGHUP")
		},
		Families: func(ctx context.Context) ([]mcp.Family, error) {
			settings, err := watchSettings(ctx, config)
			if err != nil {
				return nil, err
			}
			opts := mcptest.ModelOptions()
			if opts.Replays, err = Replays(ctx); err != nil {
				return nil, err
			}
			return []mcp.Family{model.Tools(mcptest.NewBackend(nil), opts), catalogTools(settings)}, nil
		},
	}
}

// Replays returns the store at ASSETMCP_POSTGRES_URL, which is closed when ctx
// ends, or without that variable one in memory.
func Replays(ctx context.Context) (idempotency.Store, error) {
	url := os.Getenv("ASSETMCP_POSTGRES_URL")
	if url == "" {
		return idempotency.NewMemoryStore(nil), nil
	}
	store, err := postgres.OpenReplayStore(ctx, url)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, store.Close)
	return store, nil
}
