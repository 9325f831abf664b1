package postgres_test

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// databaseURL returns the URL of an empty schema that is dropped when the test
// ends. Other processes can use it too. Without a database it skips the test.
func databaseURL(t testing.TB) string {
	t.Helper()
	base := os.Getenv("ASSETMCP_POSTGRES_URL")
	if base == "" {
		t.Skip("ASSETMCP_POSTGRES_URL is not set")
	}
	conn, err := pgx.Connect(t.Context(), base)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close(context.Background())) })

	schema := "test_" + strings.ToLower(rand.Text())
	_, err = conn.Exec(t.Context(), "CREATE SCHEMA "+schema)
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := conn.Exec(context.Background(), "DROP SCHEMA "+schema+" CASCADE")
		assert.NoError(t, err)
	})
	return withSetting(t, base, "search_path", schema)
}

// withSetting adds a server or pool setting to a database URL.
func withSetting(t testing.TB, rawURL, name, value string) string {
	t.Helper()
	u, err := url.Parse(rawURL)
	require.True(t, err == nil && u.Scheme != "", "ASSETMCP_POSTGRES_URL must be a postgres:// URL")
	query := u.Query()
	query.Set(name, value)
	u.RawQuery = query.Encode()
	return u.String()
}
