// Command calculator is a host for one plugin of typed actions. It serves MCP on
// standard input and output or, with -http, both MCP and the actions' own routes
// behind a bearer token that it prints.
//
// Drafts are kept in memory, or in the database at ASSETMCP_POSTGRES_URL.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/postgres"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/items"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

// local is the caller on standard input and output, and the token's holder.
var local = mcp.Caller{Subject: "local"}

func main() {
	addr := flag.String("http", "", "serve HTTP at `ADDR`, not standard input and output; :8080 means 127.0.0.1:8080")
	portable := flag.Bool("portable", false, "list the tools in the form that every client accepts")
	schemas := flag.Bool("schemas", false, "print each action's id and schemas, and exit")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	var err error
	if *schemas {
		err = printSchemas()
	} else {
		err = run(*addr, *portable)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func printSchemas() error {
	schemas, err := plugin().Schemas()
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(schemas)
}

func run(addr string, portable bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	opts := options()
	if url := os.Getenv("ASSETMCP_POSTGRES_URL"); url != "" {
		store, err := postgres.OpenActionStore(ctx, url)
		if err != nil {
			return err
		}
		defer store.Close()
		opts.Store = store
	}
	actions, err := action.NewSet(opts, plugin())
	if err != nil {
		return err
	}
	reg, err := mcp.NewRegistry(&mcp.Options{Portable: portable, Observe: logFailure}, actions.Tools())
	if err != nil {
		return err
	}
	sdk := gosdkhost.New("assetmcp-calculator")
	if addr == "" {
		return sdk.ServeStream(ctx, reg, local, os.Stdin, os.Stdout)
	}
	return serveHTTP(ctx, addr, actions, reg, sdk.Handler(reg))
}

// options returns the host's part. Its one user may rename the plan, but not
// set its price.
func options() *action.Options {
	return &action.Options{
		Store: new(mcptest.ActionStore),
		Items: &mcptest.ActionItems{
			Model:   items.Collections{"plans": {PrimaryKey: "id", Fields: []string{"name", "monthlyPrice"}, Published: true}},
			Rows:    map[string]map[string]items.Fields{"plans": {"standard": {"name": "Standard", "monthlyPrice": 1500}}},
			Granted: map[string]items.Grants{local.Subject: {"plans": {items.Update: {"name"}}}},
		},
		// A host with a UI would show the card there.
		Present: func(ctx context.Context, _ mcp.Caller, card action.Card) error {
			slog.InfoContext(ctx, "card", "title", card.Title, "draft", card.DraftID)
			return nil
		},
		Observe: logFailure,
	}
}

func logFailure(ctx context.Context, e mcp.Event) {
	if e.Cause != nil {
		slog.ErrorContext(ctx, "failed", "method", e.Method, "tool", e.Tool, "code", e.Code, "cause", e.Cause)
	}
}
