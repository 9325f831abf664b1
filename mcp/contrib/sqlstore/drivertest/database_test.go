package drivertest_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
)

var dialects = []sqlstore.Dialect{sqlstore.SQLite, sqlstore.PostgreSQL}

// A database is empty at first, and goes when the test ends.
type database struct {
	*sqlstore.DB
	sql     *sql.DB
	dialect sqlstore.Dialect
	source  string
}

func connect(tb testing.TB, dialect sqlstore.Dialect, source string) database {
	db, err := sql.Open(map[sqlstore.Dialect]string{sqlstore.SQLite: "sqlite", sqlstore.PostgreSQL: "pgx"}[dialect], source)
	require.NoError(tb, err)
	db.SetMaxOpenConns(16)
	db.SetMaxIdleConns(16)
	tb.Cleanup(func() { assert.NoError(tb, db.Close()) })
	return database{sqlstore.New(db, dialect), db, dialect, source}
}

func empty(tb testing.TB, dialect sqlstore.Dialect) database {
	if dialect == sqlstore.SQLite {
		const settings = "?_pragma=busy_timeout(60000)&_pragma=journal_mode(wal)&_pragma=synchronous(off)"
		db := connect(tb, dialect, "file:"+filepath.Join(tb.TempDir(), "test.db")+settings)
		require.NoError(tb, db.sql.PingContext(tb.Context())) // only one connection may switch to WAL
		return db
	}
	base := os.Getenv("ASSETMCP_POSTGRES_URL")
	if base == "" {
		tb.Skip("ASSETMCP_POSTGRES_URL is not set")
	}
	admin, schema := connect(tb, dialect, base), "test_"+strings.ToLower(rand.Text())
	admin.exec(tb, "CREATE SCHEMA "+schema)
	tb.Cleanup(func() { admin.exec(tb, "DROP SCHEMA "+schema+" CASCADE") })
	// The stores must not depend on the default isolation.
	return connect(tb, dialect, withSetting(tb, withSetting(tb, base, "search_path", schema), "default_transaction_isolation", "serializable"))
}

func migrated(tb testing.TB, dialect sqlstore.Dialect) database {
	db := empty(tb, dialect)
	require.NoError(tb, db.Migrate(tb.Context()))
	return db
}

// onEach runs a test on a migrated database of each dialect.
func onEach(t *testing.T, test func(*testing.T, database)) {
	for _, dialect := range dialects {
		t.Run(string(dialect), func(t *testing.T) { test(t, migrated(t, dialect)) })
	}
}

func withSetting(tb testing.TB, rawURL, name, value string) string {
	u, err := url.Parse(rawURL)
	require.True(tb, err == nil && u.Scheme != "", "ASSETMCP_POSTGRES_URL must be a postgres:// URL")
	query := u.Query()
	query.Set(name, value)
	u.RawQuery = query.Encode()
	return u.String()
}

func (db database) exec(tb testing.TB, query string, args ...any) {
	tb.Helper()
	_, err := db.sql.ExecContext(context.WithoutCancel(tb.Context()), query, args...)
	require.NoError(tb, err)
}

func (db database) rows(tb testing.TB, table string) (n int) {
	require.NoError(tb, db.sql.QueryRowContext(tb.Context(), "SELECT count(*) FROM "+table).Scan(&n))
	return n
}

// opened returns a store that has to open.
func opened[Store any](tb testing.TB, open func(context.Context) (Store, error)) Store {
	tb.Helper()
	store, err := open(tb.Context())
	require.NoError(tb, err)
	return store
}
