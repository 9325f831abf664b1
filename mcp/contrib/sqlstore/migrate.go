package sqlstore

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
)

//go:embed migrations
var migrations embed.FS

// A tableSet is the tables of one store. Migration n brings them to version n,
// and is never edited once released.
type tableSet struct {
	name   string
	table  string // one that version 1 has
	latest int
}

var (
	replayTables   = tableSet{"replays", "assetmcp_replays", 1}
	actionTables   = tableSet{"actions", "assetmcp_action_records", 1}
	workflowTables = tableSet{"workflow", "assetmcp_resolutions", 1}
)

const createVersions = `CREATE TABLE IF NOT EXISTS assetmcp_versions (store text NOT NULL PRIMARY KEY, version integer NOT NULL)`

// Migrate brings the tables of all three stores to the version that this
// release needs. Run it when you deploy, as a user who may create tables.
// Replicas may run it together. If the tables are current it only reads.
func (db *DB) Migrate(ctx context.Context) error {
	if err := db.check(ctx); err != nil {
		return fmt.Errorf("sqlstore: %w", err)
	}
	for _, set := range []tableSet{replayTables, actionTables, workflowTables} {
		version, err := set.version(ctx, db.conn())
		if err == nil && version < set.latest {
			err = db.migrate(ctx, set)
		}
		if err != nil {
			return fmt.Errorf("sqlstore: migrating the %s tables: %w", set.name, err)
		}
	}
	return nil
}

func (db *DB) migrate(ctx context.Context, set tableSet) error {
	if db.dialect == SQLite { // whose transactions begin by writing to this table
		if _, err := db.sql.ExecContext(ctx, createVersions); err != nil {
			return err
		}
	}
	return db.transact(ctx, func(t *tx) error {
		if err := t.lock(ctx, "assetmcp_versions"); err != nil {
			return err
		}
		if _, err := t.sql.ExecContext(ctx, createVersions); err != nil {
			return err
		}
		version, err := set.version(ctx, t.conn) // another replica may have been quicker
		for err == nil && version < set.latest {
			version++
			err = set.apply(ctx, t, version)
		}
		return err
	})
}

func (set tableSet) apply(ctx context.Context, t *tx, version int) error {
	script, err := migrations.ReadFile(fmt.Sprintf("migrations/%s/%s-%d.sql", t.dialect, set.name, version))
	if err != nil {
		return err
	}
	if _, err := t.sql.ExecContext(ctx, string(script)); err != nil {
		return err
	}
	_, err = t.exec(ctx, `INSERT INTO assetmcp_versions VALUES ($1, $2) ON CONFLICT (store) DO UPDATE SET version = $2`, set.name, version)
	return err
}

// version returns the version of the tables, or 0 if there are none.
func (set tableSet) version(ctx context.Context, c conn) (int, error) {
	if ok, err := c.hasTable(ctx, set.table); !ok {
		return 0, err
	}
	version := 1 // tables from before versions were recorded
	recorded, err := c.hasTable(ctx, "assetmcp_versions")
	if recorded {
		err = c.row(ctx, `SELECT version FROM assetmcp_versions WHERE store = $1`, set.name).Scan(&version)
	}
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	if version > set.latest {
		return 0, fmt.Errorf("they are at version %d, from a later release than this one", version)
	}
	return version, nil
}

func (c conn) hasTable(ctx context.Context, name string) (found bool, err error) {
	query := `SELECT EXISTS (SELECT FROM pg_catalog.pg_tables WHERE tablename = $1 AND schemaname = ANY (current_schemas(false)))`
	if c.dialect == SQLite {
		query = `SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE name = $1)`
	}
	err = c.row(ctx, query, name).Scan(&found)
	return found, err
}

// open checks that a store can be used.
func (db *DB) open(ctx context.Context, set tableSet) error {
	if err := db.check(ctx); err != nil {
		return fmt.Errorf("sqlstore: %w", err)
	}
	version, err := set.version(ctx, db.conn())
	if err == nil && version < set.latest {
		err = fmt.Errorf("they are at version %d, not %d; call Migrate first", version, set.latest)
	}
	if err != nil {
		return fmt.Errorf("sqlstore: opening the %s tables: %w", set.name, err)
	}
	return nil
}

// check finds the mistakes in setting up that would otherwise show only under load.
func (db *DB) check(ctx context.Context) error {
	if db.sql == nil || db.dialect != PostgreSQL && db.dialect != SQLite {
		return errors.New("New needs a database, and the dialect PostgreSQL or SQLite")
	}
	if db.dialect == PostgreSQL || db.sql.Stats().MaxOpenConnections == 1 {
		return nil
	}
	var milliseconds int
	err := db.conn().row(ctx, `PRAGMA busy_timeout`).Scan(&milliseconds)
	if err == nil && milliseconds == 0 {
		err = errors.New("SQLite with several connections needs a busy timeout; set one in the driver's data source name")
	}
	return err
}
