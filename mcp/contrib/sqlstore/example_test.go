package sqlstore_test

import (
	"context"
	"database/sql"
	"log"
	"os"
	"time"

	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// The host has imported a driver, and has a queue whose worker calls Engine.Advance.
func Example() {
	ctx := context.Background()
	sqlDB, err := sql.Open("pgx", os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	var cfg workflow.Config
	if err := openStores(ctx, sqlDB, &cfg); err != nil {
		log.Fatal(err)
	}
}

func openStores(ctx context.Context, sqlDB *sql.DB, cfg *workflow.Config) (err error) {
	db := sqlstore.New(sqlDB, sqlstore.PostgreSQL)
	if err := db.Migrate(ctx); err != nil {
		return err
	}
	if cfg.Options.Replays, err = db.Replays(ctx); err != nil {
		return err
	}
	cfg.Store, err = db.Workflow(ctx, func(ctx context.Context, tx *sql.Tx, job workflow.Job) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO my_jobs (resolution_id, run_at) VALUES ($1, $2)",
			job.ResolutionID, time.Now().Add(job.Delay))
		return err
	})
	return err
}
