// Package sample is what the gosdk and mcpgo hosts serve: the model tools on
// sample data in memory.
package sample

import (
	"context"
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
	return host.Program{
		SDK:   sdk,
		Local: mcptest.Caller("local"),
		Families: func(ctx context.Context) (_ []mcp.Family, err error) {
			opts := mcptest.ModelOptions()
			if opts.Replays, err = Replays(ctx); err != nil {
				return nil, err
			}
			return []mcp.Family{model.Tools(mcptest.NewBackend(nil), opts)}, nil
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
