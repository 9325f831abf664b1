// Package sample is what the gosdk and mcpgo hosts serve: the model and
// catalogue tools and one ordinary tool, on sample data in memory.
package sample

import (
	"context"
	"crypto/rand"
	"flag"
	"sync/atomic"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/owntool"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/card"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/review"
)

// Program returns the host, on the given SDK.
func Program(sdk host.SDK) host.Program {
	var config string
	var person host.Review
	local := mcptest.CatalogCaller("local")
	local.Scopes = append(local.Scopes, "reviews:write")
	return host.Program{
		SDK:    sdk,
		Local:  local,
		Review: &person,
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
			if person.Approval {
				// Replicas would share a key. These resolutions never leave the process.
				signer, err := review.NewSigner([]byte(rand.Text() + rand.Text()))
				if err != nil {
					return nil, err
				}
				opts.Approval = &model.ApprovalOptions{Signer: signer}
			}
			models := model.Tools(modeltest.NewBackend(nil), opts)
			if person.Card {
				models = card.Add(models)
			}
			var bookings atomic.Int64
			book := func(context.Context, string, owntool.Booking) (int, error) { return int(bookings.Add(1)), nil }
			return []mcp.Family{models, catalogTools(settings), owntool.Tools(book, opts.Replays)}, nil
		},
	}
}
