// Command studio is an MCP host that serves a folder of glTF models, and takes
// attached ones once a reviewer has approved them.
//
//	studio -models DIR -data DIR -licence CC0-1.0
//	studio list -data DIR [-views DIR]
//	studio approve -data DIR RESOLUTION
//	studio reject -data DIR RESOLUTION
//
// The workflow engine runs each resolution. What is written here is only what a
// studio has of its own: a catalogue, an importer, a database and a job queue.
// The manual's page is docs/studio.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model/card"
)

func main() { run(defaults()) }

func defaults() config {
	return config{
		postgres: os.Getenv(databaseVariable),
		patience: 20 * time.Second,
		log:      slog.New(slog.NewTextHandler(os.Stderr, nil)),
	}
}

func run(cfg config) {
	if len(os.Args) < 2 || strings.HasPrefix(os.Args[1], "-") {
		program(cfg).Main()
	} else if err := runReview(context.Background(), cfg, os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

const usage = `usage:
  studio -models DIR -data DIR -licence ID [flags]    serve the models
  studio list [flags]                                 show the attachments that wait for a reviewer
  studio approve [flags] RESOLUTION                   let one be offered to its requester
  studio reject [flags] RESOLUTION                    refuse one`

// declare adds the flags that the host and the reviewer's commands share.
func (cfg *config) declare(flags *flag.FlagSet) {
	flags.StringVar(&cfg.data, "data", "", "keep all state in SQLite under `DIR`, unless "+databaseVariable+" is set")
	flags.Usage = func() {
		fmt.Fprint(flags.Output(), usage, "\n\nFlags:\n")
		flags.PrintDefaults()
	}
}

func program(cfg config) host.Program {
	var s *studio
	may := []string{contracts.CapabilityRequest, contracts.CapabilityConfirm, contracts.CapabilityManagePipeline}
	return host.Program{
		SDK:    gosdkhost.New("studio"),
		Local:  mcp.Caller{Subject: "local", TokenID: "local", Capabilities: may, Scopes: append(may, contracts.ScopeAccess)},
		Review: &cfg.review,
		Flags: func(flags *flag.FlagSet) {
			cfg.declare(flags)
			flags.StringVar(&cfg.models, "models", "", "serve the .glb and .gltf files in `DIR` and below it")
			flags.StringVar(&cfg.licence, "licence", "", "the licence of each model whose JSON file names none: an `ID` such as CC0-1.0")
			flags.StringVar(&cfg.creator, "creator", "", "the `NAME` to credit for each model whose JSON file names nobody")
			flags.StringVar(&cfg.trace, "trace", "", "append OpenTelemetry spans to `FILE`, as JSON")
		},
		Families: func(ctx context.Context) (_ []mcp.Family, err error) {
			if s, err = start(ctx, cfg); err != nil {
				return nil, err
			}
			tools := s.engine.Tools()
			if cfg.review.Card {
				tools = card.Add(tools)
			}
			return []mcp.Family{tools}, nil
		},
		Options: func(opts *mcp.Options) { opts.Begin, opts.Observe = s.begin, s.observe },
		Close:   func() { s.close() },
	}
}
