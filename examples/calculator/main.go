// Command calculator is a host for one plugin of typed actions. It serves MCP on
// standard input and output or, with -http, both MCP and the actions' own routes
// behind a bearer token that it prints.
//
// Drafts are kept in memory, or in the database at ASSETMCP_POSTGRES_URL.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"os"

	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/internal/sample"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/actiontest"
	"github.com/assetmcp/assetmcp/mcp/action/items"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

// local is the caller on standard input and output, and the token's holder.
var local = mcp.Caller{Subject: "local"}

func main() {
	var schemas, openAPI bool
	var actions *action.Set
	host.Program{
		SDK:   gosdkhost.New("assetmcp-calculator"),
		Local: local,
		Flags: func(flags *flag.FlagSet) {
			flags.BoolVar(&schemas, "schemas", false, "print each action's id and schemas, and exit")
			flags.BoolVar(&openAPI, "openapi", false, "print the OpenAPI document of the HTTP routes, and exit")
		},
		Families: func(ctx context.Context) (_ []mcp.Family, err error) {
			switch {
			case schemas:
				return nil, cmp.Or(printSchemas(), host.ErrDone)
			case openAPI:
				return nil, cmp.Or(printOpenAPI(), host.ErrDone)
			}
			if actions, err = openActions(ctx); err != nil {
				return nil, err
			}
			return []mcp.Family{actions.Tools()}, nil
		},
		Routes: func(mux *http.ServeMux, gate *mcphttp.Gate) {
			mux.Handle("/", gate.Protect(mcphttp.Actions(actions, mcphttp.Caller)))
		},
	}.Main()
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

func printOpenAPI() error {
	actions, err := action.NewSet(options(), plugin())
	if err != nil {
		return err
	}
	document := actions.OpenAPI(&action.OpenAPIOptions{Title: "Calculator", Version: "1.0.0"})
	_, err = fmt.Printf("%s\n", document)
	return err
}

// openActions returns the plugin's actions, whose store lasts as long as ctx.
func openActions(ctx context.Context) (*action.Set, error) {
	opts := options()
	db, err := sample.Database(ctx)
	if db != nil {
		opts.Store, err = db.Actions(ctx)
	}
	if err != nil {
		return nil, err
	}
	return action.NewSet(opts, plugin())
}

// options returns the host's part. Its one user may rename the plan, but not
// set its price.
func options() *action.Options {
	return &action.Options{
		Store: new(action.MemoryStore),
		Items: &actiontest.Items{
			Model:   items.Collections{"plans": {PrimaryKey: "id", Fields: []string{"name", "monthlyPrice"}, Published: true}},
			Rows:    map[string]map[string]items.Fields{"plans": {"standard": {"name": "Standard", "monthlyPrice": 1500}}},
			Granted: map[string]items.Grants{local.Subject: {"plans": {items.Update: {"name"}}}},
		},
		// A host with a UI would show the card there.
		Present: func(ctx context.Context, _ mcp.Caller, card action.Card) error {
			slog.InfoContext(ctx, "card", "title", card.Title, "draft", card.DraftID)
			return nil
		},
		Observe: host.Observer(slog.Default()),
	}
}
