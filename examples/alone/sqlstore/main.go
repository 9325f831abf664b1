// Command sqlstore serves one call, and keeps its replay record in SQLite.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"log"
	"os"

	_ "modernc.org/sqlite"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	sqlDB, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return err
	}
	defer sqlDB.Close()
	sqlDB.SetMaxOpenConns(1) // each connection would have a memory of its own

	db := sqlstore.New(sqlDB, sqlstore.SQLite)
	if err := db.Migrate(ctx); err != nil {
		return err
	}
	opts := modeltest.Options()
	if opts.Replays, err = db.Replays(ctx); err != nil {
		return err
	}
	reg, err := mcp.NewRegistry(nil, model.Tools(modeltest.NewBackend(nil), opts))
	if err != nil {
		return err
	}
	result, err := reg.Call(ctx, modeltest.Caller("local"), model.ToolResolve, modeltest.JSON(modeltest.ResolveInput()))
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}
