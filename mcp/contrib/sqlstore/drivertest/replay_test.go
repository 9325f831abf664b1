package drivertest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/idempotency/idempotencytest"
	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
)

func replayClaim(requester string, retention time.Duration) idempotency.Claim {
	return idempotency.Claim{
		Key:    idempotency.Key{Requester: requester, Tool: "resolve", IdempotencyKey: "k"},
		Record: []byte("record"), Quota: 1, Retention: retention,
	}
}

func TestReplayStoreSuite(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		var clock idempotencytest.Clock
		db.Now = clock.Now
		require.NoError(t, idempotencytest.TestStore(t.Context(), opened(t, db.Replays), &clock))
	})
}

func TestReplayStoreReadsTheDatabaseClock(t *testing.T) {
	db := migrated(t, sqlstore.PostgreSQL)
	store, c := opened(t, db.Replays), replayClaim("ada", 72*time.Hour)
	_, err := store.Claim(t.Context(), c)
	require.NoError(t, err)
	claimAfter := func(interval string) idempotency.Entry {
		db.exec(t, "UPDATE assetmcp_replays SET claimed_at = claimed_at - $1::interval, expires_at = expires_at - $1::interval", interval)
		c.Record = []byte("later")
		entry, err := store.Claim(t.Context(), c)
		require.NoError(t, err)
		return entry
	}
	entry := claimAfter("71 hours")
	assert.Equal(t, "record", string(entry.Record))
	assert.Equal(t, 71*time.Hour, entry.Age.Round(time.Hour))
	assert.Equal(t, "later", string(claimAfter("1 hour").Record))
}

func TestReplayStoreSweepsRequestersWhoNeverReturn(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		var clock idempotencytest.Clock
		db.Now = clock.Now
		store := opened(t, db.Replays)
		claim := func(requester string, retention time.Duration) {
			_, err := store.Claim(t.Context(), replayClaim(requester, retention))
			require.NoError(t, err)
		}
		claim("live", 2*time.Hour)
		for i := range 20 {
			claim(strconv.Itoa(i), time.Hour)
		}
		clock.Advance(time.Hour)
		claim("new", time.Hour)
		claim("newer", time.Hour)
		assert.Equal(t, 3, db.rows(t, "assetmcp_replays"))
	})
}

func TestTwoPoolsRunEachKeyOnce(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		var guards [2]*idempotency.Guard
		for i := range guards {
			var err error
			guards[i], err = idempotency.NewGuard(opened(t, connect(t, db.dialect, db.source).Replays), &idempotency.Options{StoreTimeout: time.Minute})
			require.NoError(t, err)
		}
		var runs [10]atomic.Int32
		var wg sync.WaitGroup
		for i := range 200 {
			wg.Go(func() {
				n := i / 2 % len(runs)
				key := idempotency.Key{Requester: "ada", Tool: "resolve", IdempotencyKey: strconv.Itoa(n)}
				result, _, err := guards[i%2].Do(t.Context(), key, idempotency.Sum("test", nil), func(context.Context, idempotency.OperationID) ([]byte, error) {
					runs[n].Add(1)
					return []byte(key.IdempotencyKey), nil
				})
				if _, busy := errors.AsType[*idempotency.InProgressError](err); !busy {
					assert.NoError(t, err)
					assert.Equal(t, key.IdempotencyKey, string(result))
				}
			})
		}
		wg.Wait()
		for i := range runs {
			assert.EqualValues(t, 1, runs[i].Load(), "key %d", i)
		}
	})
}

func TestAClosedDatabaseRunsNothing(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		guard, err := idempotency.NewGuard(opened(t, db.Replays), &idempotency.Options{
			OnStoreError: func(context.Context, idempotency.Key, error) {
				t.Error("the guard waited to take back a claim that was never made")
			},
		})
		require.NoError(t, err)
		require.NoError(t, db.sql.Close())
		_, _, err = guard.Do(t.Context(), replayClaim("ada", 0).Key, idempotency.Sum("test", nil), func(context.Context, idempotency.OperationID) ([]byte, error) {
			t.Error("the handler ran without a claim")
			return nil, nil
		})
		require.ErrorContains(t, err, "claiming the key")
		assert.NotErrorIs(t, err, idempotency.ErrQuota)
	})
}

// The commit of a claim whose connection was lost may still be on its way.
func TestTakingBackAClaimWaitsForItsCommit(t *testing.T) {
	db := migrated(t, sqlstore.PostgreSQL)
	store, c := opened(t, db.Replays), replayClaim(rand.Text(), time.Hour)
	db.exec(t, `
		CREATE TABLE gate ();
		CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM FROM gate; RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER slow_commit AFTER INSERT ON assetmcp_replays INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pass_gate()`)
	gate, err := db.sql.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = gate.ExecContext(t.Context(), "LOCK gate")
	require.NoError(t, err)
	waitsFor := func(lock string, args ...any) (waits bool) {
		assert.NoError(t, db.sql.QueryRowContext(t.Context(), "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND "+lock+")", args...).Scan(&waits))
		return waits
	}

	var calls sync.WaitGroup
	var swapped atomic.Bool
	calls.Go(func() {
		_, err := store.Claim(t.Context(), c)
		assert.NoError(t, err)
	})
	assert.Eventually(t, func() bool { return waitsFor("relation = 'gate'::regclass") }, time.Minute, 5*time.Millisecond)
	calls.Go(func() {
		assert.NoError(t, store.Swap(t.Context(), c.Key, c.Record, nil))
		swapped.Store(true)
	})
	assert.Eventually(t, func() bool { return swapped.Load() || waitsFor("classid = hashtext($1)::oid", c.Key.Requester) }, time.Minute, 5*time.Millisecond)
	assert.NoError(t, gate.Rollback())
	calls.Wait()
	assert.Zero(t, db.rows(t, "assetmcp_replays"))
}
