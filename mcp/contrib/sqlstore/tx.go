package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

// A conn runs statements that are written with PostgreSQL's placeholders.
type conn struct {
	dialect Dialect
	on      interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		QueryRowContext(context.Context, string, ...any) *sql.Row
	}
}

func (db *DB) conn() conn { return conn{db.dialect, db.sql} }

func (c conn) spell(query string) string {
	if c.dialect == SQLite {
		return strings.ReplaceAll(query, "$", "?") // SQLite numbers $1 by where it first appears
	}
	return query
}

// exec returns how many rows the statement changed.
func (c conn) exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := c.on.ExecContext(ctx, c.spell(query), args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c conn) row(ctx context.Context, query string, args ...any) *sql.Row {
	return c.on.QueryRowContext(ctx, c.spell(query), args...)
}

// A scanner is a row or the current one of many.
type scanner interface{ Scan(...any) error }

// all returns what scan makes of each row.
func all[T any](ctx context.Context, c conn, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	rows, err := c.on.QueryContext(ctx, c.spell(query), args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		v, err := scan(rows)
		if err != nil {
			return nil, err
		}
		found = append(found, v)
	}
	return found, rows.Err()
}

// instant returns t as the replay and action tables hold it.
func (c conn) instant(t time.Time) any {
	if c.dialect == SQLite {
		return t.UnixMicro()
	}
	return t
}

// An instant scans what [conn.instant] wrote.
type instant struct{ *time.Time }

func (i instant) Scan(value any) error {
	switch v := value.(type) {
	case time.Time:
		*i.Time = v.UTC()
	case int64:
		*i.Time = time.UnixMicro(v).UTC()
	default:
		return fmt.Errorf("a time is stored as %T", value)
	}
	return nil
}

// A tx is a transaction that writes.
type tx struct {
	conn
	sql *sql.Tx
	now time.Time // when it began, by the store's clock
}

// transact commits what f writes, unless it returns an error.
func (db *DB) transact(ctx context.Context, f func(*tx) error) error {
	// Whatever PostgreSQL's default, a statement must see what was committed while it waited.
	opts := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	if db.dialect == SQLite {
		// SQLite has one writer at a time, and makes the others poll. A queue is faster and fair.
		select {
		case db.writer <- struct{}{}:
			defer func() { <-db.writer }()
		case <-ctx.Done():
			return ctx.Err()
		}
		opts = nil
	}
	sqlTx, err := db.sql.BeginTx(ctx, opts)
	if err != nil {
		return err
	}
	defer sqlTx.Rollback() //nolint:errcheck // after Commit it does nothing, and before it the first error matters
	t := &tx{conn: conn{db.dialect, sqlTx}, sql: sqlTx}
	if err := t.begin(ctx); err != nil {
		return err
	}
	if db.Now != nil {
		t.now = db.Now()
	}
	if err := f(t); err != nil {
		return err
	}
	return sqlTx.Commit()
}

func (t *tx) begin(ctx context.Context) error {
	if t.dialect == PostgreSQL {
		// A replica that stalls before it commits loses its locks.
		const query = `SELECT now() FROM set_config('idle_in_transaction_session_timeout', '30s', true)`
		return t.row(ctx, query).Scan(&t.now)
	}
	// database/sql cannot BEGIN IMMEDIATE. Starting with a write has the same
	// effect: a transaction that reads first fails at once if another one writes.
	_, err := t.exec(ctx, `UPDATE assetmcp_versions SET version = version WHERE false`)
	t.now = time.Now()
	return err
}

// lock makes transactions with the same names take turns, as all do on SQLite.
func (t *tx) lock(ctx context.Context, names ...any) error {
	if t.dialect == SQLite {
		return nil
	}
	query := `SELECT pg_advisory_xact_lock(hashtext($1))`
	if len(names) == 2 {
		query = `SELECT pg_advisory_xact_lock(hashtext($1), hashtext($2))`
	}
	_, err := t.exec(ctx, query, names...)
	return err
}

// sweep deletes a few expired rows. A write adds at most one row and sweeps
// several, so no job is needed. Run last and skipping locked rows, it cannot deadlock.
func (t *tx) sweep(ctx context.Context, table string, now time.Time) error {
	expired := ` FROM ` + table + ` WHERE expires_at <= $1 ORDER BY expires_at LIMIT 16`
	where := `ctid = ANY (ARRAY(SELECT ctid` + expired + ` FOR UPDATE SKIP LOCKED))`
	if t.dialect == SQLite {
		where = `rowid IN (SELECT rowid` + expired + `)`
	}
	_, err := t.exec(ctx, `DELETE FROM `+table+` WHERE `+where, t.instant(now))
	return err
}
