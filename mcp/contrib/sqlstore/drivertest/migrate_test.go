package drivertest_test

import (
	"crypto/rand"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
)

// openAll returns the errors of opening the three stores.
func openAll(t *testing.T, db database) [3]error {
	_, replays := db.Replays(t.Context())
	_, actions := db.Actions(t.Context())
	_, resolutions := db.Workflow(t.Context(), nil)
	return [3]error{replays, actions, resolutions}
}

func TestReplicasMigrateTogether(t *testing.T) {
	for _, dialect := range dialects {
		t.Run(string(dialect), func(t *testing.T) {
			db := empty(t, dialect)
			for _, err := range openAll(t, db) {
				assert.ErrorContains(t, err, "call Migrate first")
			}
			var wg sync.WaitGroup
			for range 8 {
				replica := connect(t, dialect, db.source)
				wg.Go(func() { assert.NoError(t, replica.Migrate(t.Context())) })
			}
			wg.Wait()
			assert.Zero(t, openAll(t, db))
		})
	}
}

func TestTablesOfALaterReleaseAreRefused(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		db.exec(t, "UPDATE assetmcp_versions SET version = version + 1")
		errs := openAll(t, db)
		for _, err := range append(errs[:], db.Migrate(t.Context())) {
			assert.ErrorContains(t, err, "from a later release")
		}
	})
}

func TestMistakesInSettingUp(t *testing.T) {
	db := connect(t, sqlstore.SQLite, "file:"+t.TempDir()+"/test.db")
	assert.ErrorContains(t, db.Migrate(t.Context()), "busy timeout")
	assert.ErrorContains(t, sqlstore.New(db.sql, "mysql").Migrate(t.Context()), "dialect")
	assert.ErrorContains(t, sqlstore.New(nil, sqlstore.SQLite).Migrate(t.Context()), "needs a database")
	db.sql.SetMaxOpenConns(1)
	assert.NoError(t, db.Migrate(t.Context()))
}

// The file holds the tables as the first release's example made them.
func TestReleasedTablesOpenAsTheyAre(t *testing.T) {
	db := empty(t, sqlstore.PostgreSQL)
	tables, err := os.ReadFile("testdata/released.sql")
	require.NoError(t, err)
	db.exec(t, string(tables))
	const id = "7c1f04aa-0000-4000-8000-000000000001"
	db.exec(t, `INSERT INTO assetmcp_replays VALUES ('ada', 'resolve', 'k', 'kept', now() - interval '1 hour', now() + interval '1 hour')`)
	db.exec(t, `INSERT INTO assetmcp_action_records VALUES ('draft', $1, 'user', 'ada', 'pending', '2030-01-02T03:04:05.678Z', 'kept')`, id)

	readBack := func() {
		entry, err := opened(t, db.Replays).Claim(t.Context(), replayClaim("ada", time.Hour))
		require.NoError(t, err)
		assert.Equal(t, "kept", string(entry.Record))
		assert.Equal(t, time.Hour, entry.Age.Round(time.Hour))
		record, err := opened(t, db.Actions).Get(t.Context(), action.KindDraft, id)
		require.NoError(t, err)
		assert.Equal(t, action.Record{
			Kind: action.KindDraft, ID: id, Owner: action.Actor{Kind: "user", ID: "ada"}, State: action.Pending,
			ExpiresAt: time.Date(2030, 1, 2, 3, 4, 5, 678e6, time.UTC), Data: []byte("kept"),
		}, record)
	}
	readBack()
	assert.ErrorContains(t, openAll(t, db)[2], "call Migrate first")
	require.NoError(t, db.Migrate(t.Context()))
	readBack()
	assert.Zero(t, openAll(t, db))
}

func TestOpeningNeedsNoOwnershipAndWaitsForNoLock(t *testing.T) {
	db := migrated(t, sqlstore.PostgreSQL)
	var schema string
	require.NoError(t, db.sql.QueryRowContext(t.Context(), "SELECT current_schema()").Scan(&schema))
	role := "test_" + strings.ToLower(rand.Text())
	db.exec(t, "CREATE ROLE "+role+"; GRANT USAGE ON SCHEMA "+schema+" TO "+role+
		"; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA "+schema+" TO "+role)
	t.Cleanup(func() { db.exec(t, "DROP OWNED BY "+role+"; DROP ROLE "+role) })
	plain := connect(t, db.dialect, withSetting(t, withSetting(t, db.source, "role", role), "lock_timeout", "1"))

	blocker, err := db.sql.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = blocker.ExecContext(t.Context(), `
		LOCK assetmcp_replays, assetmcp_action_records, assetmcp_resolutions, assetmcp_staged_files, assetmcp_receipts;
		LOCK assetmcp_versions IN EXCLUSIVE MODE; SELECT pg_advisory_xact_lock(hashtext('assetmcp_versions'))`)
	require.NoError(t, err)
	assert.NoError(t, plain.Migrate(t.Context()))
	assert.Zero(t, openAll(t, plain))
	require.NoError(t, blocker.Rollback())

	plain = connect(t, db.dialect, withSetting(t, db.source, "role", role))
	_, err = opened(t, plain.Replays).Claim(t.Context(), replayClaim("ada", time.Hour))
	assert.NoError(t, err)
}
