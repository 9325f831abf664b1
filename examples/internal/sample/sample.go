// Package sample is what the gosdk and mcpgo hosts serve: the model and
// catalogue tools and one ordinary tool, on sample data in memory.
package sample

import (
	"context"
	"flag"
	"os"
	"sync/atomic"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/owntool"
	"github.com/assetmcp/assetmcp/examples/postgres"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/card"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

// Program returns the host, on the given SDK.
func Program(sdk host.SDK) host.Program {
	var config string
	var review host.Review
	local := mcptest.CatalogCaller("local")
	local.Scopes = append(local.Scopes, "reviews:write")
	return host.Program{
		SDK:    sdk,
		Local:  local,
		Review: &review,
		Flags: func(flags *flag.FlagSet) {
			flags.StringVar(&config, "config", "", "configure the catalogue tools from `FILE`, and again on SIGHUP")
		},
		Families: func(ctx context.Context) ([]mcp.Family, error) {
			settings, err := watchSettings(ctx, config)
			if err != nil {
				return nil, err
			}
			opts := modeltest.Options()
			if opts.Replays, err = Replays(ctx); err != nil {
				return nil, err
			}
			models := model.Tools(modeltest.NewBackend(nil), opts)
			if review.Card {
				models = card.Add(models)
			}
			var bookings atomic.Int64
			book := func(context.Context, string, owntool.Booking) (int, error) { return int(bookings.Add(1)), nil }
			return []mcp.Family{models, catalogTools(settings), owntool.Tools(book, opts.Replays)}, nil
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
