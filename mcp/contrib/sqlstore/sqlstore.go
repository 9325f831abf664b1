// Package sqlstore keeps a host's resolutions, replay records, drafts and
// proposals in PostgreSQL or SQLite, through database/sql. The host brings the
// driver.
//
//	db := sqlstore.New(sqlDB, sqlstore.PostgreSQL)
//	err := db.Migrate(ctx) // when you deploy
//	replays, err := db.Replays(ctx)
//	resolutions, err := db.Workflow(ctx, enqueue)
//
// Only [DB.Migrate] creates or changes tables. Opening a store reads the version
// of its tables and nothing else, so it takes no lock that a writer would wait
// for, and the host's database user need not own them.
//
// A write is only as durable as its commit. On PostgreSQL keep synchronous_commit
// on, and know that failing over to an asynchronous standby can forget the last
// writes, so that an operation may run again.
package sqlstore

import (
	"database/sql"
	"time"
)

// A Dialect is a kind of database.
type Dialect string

// The dialects.
const (
	// PostgreSQL may be shared by any number of replicas. The tables are in the
	// first schema of the connection's search path.
	PostgreSQL Dialect = "postgres"

	// SQLite, from version 3.35, suits the processes of one machine. Give its
	// connections a busy timeout, and preferably the WAL journal mode.
	SQLite Dialect = "sqlite"
)

// A DB is a database that holds the stores. It is safe for concurrent use.
type DB struct {
	// Now replaces the clock by which replay records expire, for tests. Leave it
	// nil in a host: PostgreSQL's own clock then decides, so that replicas need
	// not agree on the time.
	Now func() time.Time

	sql     *sql.DB
	dialect Dialect
	writer  chan struct{} // held during a SQLite transaction
}

// New returns the stores' view of db, which the host still owns and closes.
func New(db *sql.DB, dialect Dialect) *DB {
	return &DB{sql: db, dialect: dialect, writer: make(chan struct{}, 1)}
}
