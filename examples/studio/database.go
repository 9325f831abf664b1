package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite"

	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
)

const (
	databaseVariable = "ASSETMCP_POSTGRES_URL"
	sqliteFile       = "studio.db"
)

// tables are the studio's own, beside those of sqlstore and River. The statements
// here and in the catalogue suit both SQLite and PostgreSQL.
const tables = `
CREATE TABLE studio (
	format      INTEGER NOT NULL, -- of these tables
	signing_key TEXT NOT NULL,    -- shared by the replicas
	indexing    BOOLEAN NOT NULL  -- whether some of the folder is not yet in the catalogue
);
CREATE TABLE studio_versions (
	asset     TEXT NOT NULL,
	version   TEXT NOT NULL,
	model     TEXT NOT NULL, -- a workflow.Model
	history   TEXT NOT NULL, -- who asked for, approved and confirmed an attachment
	path      TEXT NOT NULL, -- in the folder; empty for an attachment
	files     TEXT NOT NULL, -- the names of its files, a line each
	stamp     TEXT NOT NULL, -- of those files, when they were last read
	withdrawn BIGINT,        -- in Unix seconds
	PRIMARY KEY (asset, version)
);
CREATE INDEX studio_versions_by_path ON studio_versions (path);
CREATE TABLE studio_terms (
	term    TEXT NOT NULL,
	asset   TEXT NOT NULL,
	version TEXT NOT NULL,
	title   TEXT NOT NULL, -- the two lists of a words.Label
	label   TEXT NOT NULL,
	PRIMARY KEY (term, asset, version)
);
CREATE INDEX studio_terms_by_version ON studio_terms (asset, version);
CREATE TABLE studio_contents (
	hash TEXT PRIMARY KEY,
	data BYTEA NOT NULL
);
CREATE TABLE studio_uses (
	asset   TEXT NOT NULL,
	version TEXT NOT NULL,
	hash    TEXT NOT NULL REFERENCES studio_contents,
	PRIMARY KEY (asset, version, hash),
	FOREIGN KEY (asset, version) REFERENCES studio_versions ON DELETE CASCADE
);
CREATE INDEX studio_uses_by_hash ON studio_uses (hash)`

const tablesFormat = 1

// A database is SQLite or PostgreSQL, as each of its users needs it.
type database struct {
	*sql.DB
	stores     *sqlstore.DB
	queue      riverdriver.Driver[*sql.Tx]
	signingKey string
}

// openDatabase opens PostgreSQL if it has a URL, and otherwise SQLite in dir.
func openDatabase(ctx context.Context, postgresURL, dir string, log *slog.Logger) (*database, error) {
	db, err := connect(postgresURL, dir)
	if err != nil {
		return nil, err
	}
	// Processes that start together race to make the tables. Each step is a
	// transaction, so the loser has only to look again.
	for attempt := 1; ; attempt++ {
		if err = db.migrate(ctx, log); err == nil {
			return db, nil
		}
		if attempt == 10 || ctx.Err() != nil || errors.Is(err, errNewerFormat) {
			return nil, errors.Join(fmt.Errorf("opening the database: %w", err), db.Close())
		}
		time.Sleep(time.Duration(attempt) * 50 * time.Millisecond)
	}
}

func connect(postgresURL, dir string) (*database, error) {
	if postgresURL != "" {
		db, err := sql.Open("pgx", postgresURL)
		if err != nil {
			return nil, err
		}
		db.SetMaxOpenConns(16)
		db.SetMaxIdleConns(8)
		return &database{DB: db, stores: sqlstore.New(db, sqlstore.PostgreSQL), queue: riverdatabasesql.New(db)}, nil
	}
	if dir == "" {
		return nil, errors.New("say where to keep the studio's state, with -data DIR or " + databaseVariable)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// A transaction takes the write lock at once, and waits for it if a reviewer's command has it.
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.Join(dir, sqliteFile))+
		"?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=foreign_keys(1)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // as River's driver asks
	return &database{DB: db, stores: sqlstore.New(db, sqlstore.SQLite), queue: riversqlite.New(db)}, nil
}

var errNewerFormat = errors.New("a newer studio has written it")

func (db *database) migrate(ctx context.Context, log *slog.Logger) error {
	migrator, err := rivermigrate.New(db.queue, &rivermigrate.Config{Logger: log})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	if err := db.stores.Migrate(ctx); err != nil {
		return err
	}
	var format int
	missing := db.QueryRowContext(ctx, `SELECT format, signing_key FROM studio`).Scan(&format, &db.signingKey)
	if missing == nil {
		if format > tablesFormat {
			return errNewerFormat
		}
		return nil
	}
	db.signingKey = rand.Text() + rand.Text()
	var create batch
	for statement := range strings.SplitSeq(tables, ";\n") {
		create.add(statement)
	}
	create.add(`INSERT INTO studio VALUES ($1, $2, TRUE)`, tablesFormat, db.signingKey)
	if err := db.commit(ctx, create); err != nil {
		return errors.Join(missing, err)
	}
	return nil
}

// A batch is the statements of one transaction.
type batch []statement

type statement struct {
	text string
	args []any
}

func (b *batch) add(text string, args ...any) { *b = append(*b, statement{text, args}) }

func (db *database) commit(ctx context.Context, b batch) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, s := range b {
		if _, err := tx.ExecContext(ctx, s.text, s.args...); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// each runs a query, scans each row into columns, and calls visit.
func (db *database) each(ctx context.Context, query string, args, columns []any, visit func()) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}
