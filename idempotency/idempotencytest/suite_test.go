package idempotencytest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/idempotency/idempotencytest"
	"github.com/assetmcp/assetmcp/internal/suite/suitetest"
)

func ExampleTestStore() {
	var clock idempotencytest.Clock
	store := idempotency.NewMemoryStore(&idempotency.MemoryOptions{Now: clock.Now})
	err := idempotencytest.TestStore(context.Background(), store, &clock)
	fmt.Println(err)
	// Output: <nil>
}

// flaws lists, for each check, the flaws of a flawedStore that it
// must catch.
var flaws = map[string][]string{
	"first-claim-stands": {"claim overwrites"},
	"distinct-keys":      {"key folds case", "key joined", "key truncated", "key lacks tool"},
	"exact-bytes":        {"stores text", "stores 1 MiB"},
	"no-shared-memory":   {"keeps slice", "lends slice"},
	"age":                {"no age", "swap resets age", "claim resets age"},
	"retention":          {"never expires", "expires late", "swap extends", "claim extends", "fixed retention", "takes over stale claims"},
	"imported-expiry":    {"ignores ExpiresAt"},
	"swap":               {"swap needs lease", "never deletes"},
	"late-writer":        {"updates blindly", "deletes blindly", "swap inserts", "swap mismatch fails", "swap ignores key"},
	"quota":              {"no quota", "evicts", "quota before lookup", "quota error of its own"},
	"quota-scope":        {"quota per requester", "quota per tool"},
	"quota-freed":        {"counts expired"},
	"racing-claims":      {"gap after lookup", "gap after expired lookup"},
	"racing-swaps":       {"gap after compare"},
	"racing-quota":       {"gap after count"},
}

func TestStoreCatchesFlaws(t *testing.T) {
	run := func(flaw string) error {
		s := &flawedStore{flaw: flaw, rows: map[idempotency.Key]flawedRow{}}
		return idempotencytest.TestStore(t.Context(), s, &s.clock)
	}
	require.NoError(t, run(""), "without a flaw the store must pass")
	for check, flaws := range flaws {
		for _, flaw := range flaws {
			t.Run(check+"/"+flaw, func(t *testing.T) {
				t.Parallel()
				assert.Contains(t, suitetest.Failed(t, run(flaw)), check)
			})
		}
	}
}

func TestStoreReportsPanicsInEveryCheck(t *testing.T) {
	var panics struct{ idempotency.Store }
	err := idempotencytest.TestStore(t.Context(), panics, new(idempotencytest.Clock))
	assert.ElementsMatch(t, slices.Collect(maps.Keys(flaws)), suitetest.Failed(t, err), "every check needs a flaw that proves it")
}

func TestStoreMisuse(t *testing.T) {
	store := idempotency.NewMemoryStore(nil)
	assert.Contains(t, suitetest.Failed(t, idempotencytest.TestStore(t.Context(), store, new(idempotencytest.Clock))), "age", "the store reads another clock")
	require.Error(t, idempotencytest.TestStore(t.Context(), store, nil))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, idempotencytest.TestStore(ctx, store, new(idempotencytest.Clock)), context.Canceled)
}

// A flawedStore is right in all but its flaw.
type flawedStore struct {
	flaw  string
	clock idempotencytest.Clock
	mu    sync.Mutex
	rows  map[idempotency.Key]flawedRow
}

type flawedRow struct {
	data             []byte
	claimed, expires time.Time
}

func (s *flawedStore) Claim(_ context.Context, c idempotency.Claim) (idempotency.Entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key, now := s.key(c.Key), s.clock.Now()
	if s.flaw == "quota before lookup" && len(s.counted(key)) >= c.Quota {
		return idempotency.Entry{}, idempotency.ErrQuota
	}
	row, found := s.rows[key]
	if found && s.live(row) && s.flaw != "claim overwrites" {
		return s.serve(key, row, c.Retention), nil
	}
	s.gap("gap after lookup")
	if found {
		s.gap("gap after expired lookup")
	}
	if counted := s.counted(key); len(counted) >= c.Quota {
		switch s.flaw {
		case "no quota":
		case "evicts":
			delete(s.rows, counted[0])
		case "quota error of its own":
			return idempotency.Entry{}, errors.New("full")
		default:
			return idempotency.Entry{}, idempotency.ErrQuota
		}
	}
	s.gap("gap after count")
	if s.flaw == "fixed retention" {
		c.Retention = 24 * time.Hour
	}
	if c.ExpiresAt.IsZero() || s.flaw == "ignores ExpiresAt" {
		c.ExpiresAt = now.Add(c.Retention)
	}
	s.rows[key] = flawedRow{s.keep(c.Record), now, c.ExpiresAt}
	return idempotency.Entry{Record: c.Record}, nil
}

func (s *flawedStore) serve(key idempotency.Key, row flawedRow, retention time.Duration) idempotency.Entry {
	now := s.clock.Now()
	entry := idempotency.Entry{Record: bytes.Clone(row.data), Age: now.Sub(row.claimed)}
	switch s.flaw {
	case "lends slice":
		entry.Record = row.data
	case "no age":
		entry.Age = 0
	case "claim resets age":
		row.claimed = now
	case "claim extends":
		row.expires = now.Add(retention)
	}
	s.rows[key] = row
	return entry
}

func (s *flawedStore) Swap(_ context.Context, key idempotency.Key, prev, next []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	key, now := s.key(key), s.clock.Now()
	row, found := s.rows[key]
	blind := s.flaw == "updates blindly" && next != nil || s.flaw == "deletes blindly" && next == nil
	switch {
	case !found && s.flaw == "swap inserts":
		row = flawedRow{claimed: now, expires: now.Add(time.Hour)}
	case !found || !s.live(row) || !blind && !bytes.Equal(row.data, prev):
		if s.flaw == "swap mismatch fails" {
			return errors.New("no such record")
		}
		return nil
	}
	s.gap("gap after compare")
	switch s.flaw {
	case "swap needs lease":
		if now.Sub(row.claimed) > 5*time.Minute {
			return nil
		}
	case "swap resets age":
		row.claimed = now
	case "swap extends":
		row.expires = now.Add(row.expires.Sub(row.claimed))
	case "swap ignores key":
		maps.DeleteFunc(s.rows, func(_ idempotency.Key, r flawedRow) bool { return bytes.Equal(r.data, prev) })
	}
	if next != nil {
		row.data = s.keep(next)
		s.rows[key] = row
	} else if s.flaw != "never deletes" {
		delete(s.rows, key)
	}
	return nil
}

func (s *flawedStore) key(k idempotency.Key) idempotency.Key {
	switch s.flaw {
	case "key folds case":
		k.IdempotencyKey = strings.ToLower(k.IdempotencyKey)
	case "key joined":
		k.Tool, k.IdempotencyKey = "", k.Tool+":"+k.IdempotencyKey
	case "key truncated":
		k.Requester = k.Requester[:min(len(k.Requester), 255)]
	case "key lacks tool":
		k.Tool = ""
	}
	return k
}

func (s *flawedStore) keep(data []byte) []byte {
	switch s.flaw {
	case "keeps slice":
		return data
	case "stores text":
		return bytes.ToValidUTF8(data, []byte("?"))
	case "stores 1 MiB":
		data = data[:min(len(data), 1<<20)]
	}
	return bytes.Clone(data)
}

func (s *flawedStore) live(row flawedRow) bool {
	now := s.clock.Now()
	switch s.flaw {
	case "never expires":
		return true
	case "expires late":
		return !now.After(row.expires)
	case "takes over stale claims":
		if bytes.Contains(row.data, []byte(idempotency.StateClaimed)) && now.Sub(row.claimed) > 5*time.Minute {
			return false
		}
	}
	return now.Before(row.expires)
}

// counted returns the keys that count towards key's quota.
func (s *flawedStore) counted(key idempotency.Key) (keys []idempotency.Key) {
	for k, row := range s.rows {
		if (k.Requester == key.Requester || s.flaw == "quota per tool") &&
			(k.Tool == key.Tool || s.flaw == "quota per requester") &&
			(s.live(row) || s.flaw == "counts expired") {
			keys = append(keys, k)
		}
	}
	return keys
}

// gap lets other calls in, as happens between two statements of a SQL store.
func (s *flawedStore) gap(flaw string) {
	if s.flaw == flaw {
		s.mu.Unlock()
		time.Sleep(2 * time.Millisecond)
		s.mu.Lock()
	}
}
