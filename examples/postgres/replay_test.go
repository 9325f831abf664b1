package postgres_test

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/postgres"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func openReplayStore(t *testing.T, url string) *postgres.ReplayStore {
	t.Helper()
	store, err := postgres.OpenReplayStore(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(store.Close)
	return store
}

func replayClaim(requester string, retention time.Duration) idempotency.Claim {
	return idempotency.Claim{
		Key:    idempotency.Key{Requester: requester, Tool: "resolve", IdempotencyKey: "k"},
		Record: []byte("record"), Quota: 1, Retention: retention,
	}
}

func TestReplayStoreConformance(t *testing.T) {
	for name, isolation := range map[string]string{"default": "", "serializable": "serializable"} {
		t.Run(name, func(t *testing.T) {
			url := withSetting(t, databaseURL(t), "pool_max_conns", "16")
			if isolation != "" {
				url = withSetting(t, url, "default_transaction_isolation", isolation)
			}
			var clock mcptest.Clock
			store := openReplayStore(t, url)
			store.Now = clock.Now
			require.NoError(t, mcptest.TestReplayStore(t.Context(), store, &clock))
		})
	}
}

func TestReplayStoreReadsTheDatabaseClock(t *testing.T) {
	store := openReplayStore(t, databaseURL(t))
	c := replayClaim("ada", 72*time.Hour)
	_, err := store.Claim(t.Context(), c)
	require.NoError(t, err)
	claimAfter := func(d time.Duration) idempotency.Entry {
		_, err := store.Pool.Exec(t.Context(), "UPDATE assetmcp_replays SET claimed_at = claimed_at - $1::interval, expires_at = expires_at - $1::interval", d)
		require.NoError(t, err)
		c.Record = []byte("later")
		entry, err := store.Claim(t.Context(), c)
		require.NoError(t, err)
		return entry
	}
	entry := claimAfter(71 * time.Hour)
	assert.Equal(t, "record", string(entry.Record))
	assert.Equal(t, 71*time.Hour, entry.Age.Round(time.Hour))
	assert.Equal(t, "later", string(claimAfter(time.Hour).Record))
}

func TestReplayStoreSweepsRequestersWhoNeverReturn(t *testing.T) {
	var clock mcptest.Clock
	store := openReplayStore(t, databaseURL(t))
	store.Now = clock.Now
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
	claim("new", time.Hour)
	var left []string
	require.NoError(t, store.Pool.QueryRow(t.Context(), "SELECT array_agg(requester) FROM assetmcp_replays").Scan(&left))
	assert.ElementsMatch(t, []string{"live", "new"}, left)
}

func TestReplayStoresOpenTogether(t *testing.T) {
	url := databaseURL(t)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if store, err := postgres.OpenReplayStore(t.Context(), url); assert.NoError(t, err) {
				store.Close()
			}
		})
	}
	wg.Wait()
}

func TestReplayStoresRunEachKeyOnce(t *testing.T) {
	url := databaseURL(t)
	var guards [2]*idempotency.Guard
	for i := range guards {
		var err error
		guards[i], err = idempotency.NewGuard(openReplayStore(t, url), &idempotency.Options{StoreTimeout: time.Minute})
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
}

func TestReplayStoreDownRunsNothing(t *testing.T) {
	url := "host=" + t.TempDir() // a socket folder with no server
	_, err := postgres.OpenReplayStore(t.Context(), url)
	require.Error(t, err)

	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	defer pool.Close()
	guard, err := idempotency.NewGuard(&postgres.ReplayStore{Pool: pool}, nil)
	require.NoError(t, err)
	_, _, err = guard.Do(t.Context(), replayClaim("ada", 0).Key, idempotency.Sum("test", nil), func(context.Context, idempotency.OperationID) ([]byte, error) {
		t.Error("the handler ran without a claim")
		return nil, nil
	})
	require.ErrorContains(t, err, "claiming the key")
	assert.NotErrorIs(t, err, idempotency.ErrQuota)
}
