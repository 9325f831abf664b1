package sample

import (
	"context"
	"database/sql"
	"fmt"
	"os"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
)

const databaseVariable = "ASSETMCP_POSTGRES_URL"

// Database returns the database at ASSETMCP_POSTGRES_URL, which is closed when ctx
// ends, or nil if that variable is empty. It brings the tables up to date, which
// a real host does when it is deployed.
func Database(ctx context.Context) (*sqlstore.DB, error) {
	url := os.Getenv(databaseVariable)
	if url == "" {
		return nil, nil
	}
	pool, err := sql.Open("pgx", url)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", databaseVariable, err)
	}
	pool.SetMaxOpenConns(8)
	pool.SetMaxIdleConns(8)
	context.AfterFunc(ctx, func() { pool.Close() })
	db := sqlstore.New(pool, sqlstore.PostgreSQL)
	if err := db.Migrate(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", databaseVariable, err)
	}
	return db, nil
}

// Replays returns the store in the [Database] or, if there is none, one in memory.
func Replays(ctx context.Context) (idempotency.Store, error) {
	switch db, err := Database(ctx); {
	case err != nil:
		return nil, err
	case db != nil:
		return db.Replays(ctx)
	}
	return idempotency.NewMemoryStore(nil), nil
}
