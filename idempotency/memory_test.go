package idempotency_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency"
)

// The store suite in package mcptest covers what all stores have in common.

func TestMemoryStoreIsBounded(t *testing.T) {
	for name, opts := range map[string]idempotency.MemoryOptions{"records": {MaxRecords: 2}, "bytes": {MaxBytes: 1000}} {
		t.Run(name, func(t *testing.T) {
			now := time.Now()
			opts.Now = func() time.Time { return now }
			store := idempotency.NewMemoryStore(&opts)
			claim := func(requester string, retention time.Duration) (idempotency.Entry, error) {
				k := idempotency.Key{Requester: requester, Tool: "t", IdempotencyKey: "k"}
				entry, err := store.Claim(t.Context(), idempotency.Claim{Key: k, Record: []byte("claim"), Quota: 1, Retention: retention})
				require.NoError(t, store.Swap(t.Context(), k, []byte("claim"), make([]byte, 600)))
				return entry, err
			}
			_, err := claim("long", 2*time.Hour)
			require.NoError(t, err)
			_, err = claim("short", time.Hour)
			require.NoError(t, err)
			_, err = claim("third", time.Hour)
			require.ErrorIs(t, err, idempotency.ErrQuota)
			require.ErrorIs(t, err, idempotency.ErrStoreFull)
			entry, err := claim("short", time.Hour)
			require.NoError(t, err)
			assert.Len(t, entry.Record, 600, "a result is kept even past the limit")

			now = now.Add(time.Hour)
			_, err = claim("third", time.Hour)
			require.NoError(t, err, "an expired record gives its room back")
		})
	}
	assert.Panics(t, func() { idempotency.NewMemoryStore(&idempotency.MemoryOptions{MaxBytes: -1}) })
}

// Each call claims a key, stores a result and sees one old record expire.
func BenchmarkMemoryGuard(b *testing.B) {
	for _, live := range []int{1000, 100_000} {
		b.Run("live="+strconv.Itoa(live), func(b *testing.B) {
			now := time.Now()
			store := idempotency.NewMemoryStore(&idempotency.MemoryOptions{Now: func() time.Time { return now }})
			guard, err := idempotency.NewGuard(store, &idempotency.Options{Quota: live, Retention: time.Duration(live) * time.Second})
			require.NoError(b, err)
			k, run := key, returns("result")
			call := func() {
				now = now.Add(time.Second)
				k.IdempotencyKey = strconv.FormatInt(now.Unix(), 10)
				if _, _, err := guard.Do(b.Context(), k, fingerprint, run); err != nil {
					b.Fatal(err)
				}
			}
			for range live {
				call()
			}
			for b.Loop() {
				call()
			}
		})
	}
}
