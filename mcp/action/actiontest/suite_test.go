package actiontest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/actiontest"
)

func ExampleTestStore() {
	fmt.Println(actiontest.TestStore(context.Background(), new(action.MemoryStore)))
	// Output: <nil>
}

// flaws lists, for each check, the flaws that it must catch.
var flaws = map[string][]string{
	"exact-record":       {"expiry in seconds", "stores 64 KiB", "trims data", "forgets owner kind"},
	"no-shared-memory":   {"keeps slice", "lends slice"},
	"no-record":          {"ignores kind", "missing is zero"},
	"swap":               {"ignores from", "swaps all", "swap extends", "swap always true"},
	"ended-context":      {"ignores context"},
	"owner-quota":        {"one too many", "evicts", "stores refused"},
	"total-quota":        {"no total", "zero total refuses"},
	"quota-scope":        {"folds case", "counts across owner kinds", "counts both kinds"},
	"quota-freed":        {"counts finished", "expires late", "expires early"},
	"count":              {"counts only pending", "counts expired"},
	"racing-owner-quota": {"counts unlocked"},
	"racing-total-quota": {"locks by owner"},
	"racing-swaps":       {"swaps unlocked"},
}

func TestStoreSuiteCatchesFlaws(t *testing.T) {
	require.NoError(t, actiontest.TestStore(t.Context(), &flawedStore{}))
	require.Error(t, actiontest.TestStore(t.Context(), nil))
	for check, flaws := range flaws {
		for _, flaw := range flaws {
			t.Run(flaw, func(t *testing.T) {
				assert.Contains(t, failedActionChecks(t, flaw), check)
			})
		}
	}
	all := failedActionChecks(t, "down")
	assert.Len(t, all, len(flaws), "every check needs a flaw")
}

func failedActionChecks(t *testing.T, flaw string) (names []string) {
	var joined interface{ Unwrap() []error }
	require.ErrorAs(t, actiontest.TestStore(t.Context(), &flawedStore{flaw: flaw}), &joined)
	for _, err := range joined.Unwrap() {
		var finding *actiontest.Finding
		require.ErrorAs(t, err, &finding)
		names = append(names, finding.Check)
	}
	return names
}

// A flawedStore is correct but for its one flaw.
type flawedStore struct {
	flaw    string
	mu      sync.Mutex
	owners  sync.Map // action.Actor to *sync.Mutex
	records []*action.Record
}

// gap lets other calls in, if the store has one of the flaws.
func (s *flawedStore) gap(flaws ...string) {
	if slices.Contains(flaws, s.flaw) {
		s.mu.Unlock()
		time.Sleep(5 * time.Millisecond)
		s.mu.Lock()
	}
}

func (s *flawedStore) count(r action.Record, now time.Time) (owned, total int) {
	now = now.Add(map[string]time.Duration{"expires late": -time.Millisecond, "expires early": time.Millisecond}[s.flaw])
	for _, held := range s.records {
		if held.Kind != r.Kind && s.flaw != "counts both kinds" || held.State != action.Pending && s.flaw != "counts finished" || !held.ExpiresAt.After(now) {
			continue
		}
		total++
		if held.Owner == r.Owner || s.flaw == "folds case" && strings.EqualFold(held.Owner.ID, r.Owner.ID) ||
			s.flaw == "counts across owner kinds" && held.Owner.ID == r.Owner.ID {
			owned++
		}
	}
	return owned, total
}

func (s *flawedStore) Insert(ctx context.Context, r action.Record, quota action.Quota, now time.Time) error {
	if s.flaw == "locks by owner" {
		lock, _ := s.owners.LoadOrStore(r.Owner, new(sync.Mutex))
		lock.(*sync.Mutex).Lock()
		defer lock.(*sync.Mutex).Unlock()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil && s.flaw != "ignores context" || s.flaw == "down" {
		return errors.New("no connection")
	}
	owned, total := s.count(r, now)
	s.gap("counts unlocked", "locks by owner")
	if s.flaw != "keeps slice" {
		r.Data = bytes.Clone(r.Data)
	}
	switch s.flaw {
	case "one too many":
		owned--
	case "no total":
		total = 0
	case "expiry in seconds":
		r.ExpiresAt = r.ExpiresAt.Truncate(time.Second)
	case "stores 64 KiB":
		r.Data = r.Data[:min(len(r.Data), 1<<16)]
	case "trims data":
		r.Data = bytes.TrimSpace(r.Data)
	case "forgets owner kind":
		r.Owner.Kind = "user"
	}
	var err error
	if quota.PerOwner > 0 && owned >= quota.PerOwner || (quota.Total > 0 || s.flaw == "zero total refuses") && total >= quota.Total {
		if err = action.ErrQuota; s.flaw == "evicts" {
			s.records = s.records[:len(s.records)-1]
		}
	}
	if err == nil || s.flaw == "stores refused" {
		s.records = append(s.records, &r)
	}
	return err
}

func (s *flawedStore) CountRecords(_ context.Context, kind action.RecordKind, owner action.Actor, now time.Time) (n int, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.records {
		if r.Kind == kind && r.Owner == owner && (r.ExpiresAt.After(now) || s.flaw == "counts expired") &&
			(r.State == action.Pending || s.flaw != "counts only pending") {
			n++
		}
	}
	return n, nil
}

func (s *flawedStore) find(kind action.RecordKind, id string) *action.Record {
	for _, r := range s.records {
		if r.ID == id && (r.Kind == kind || s.flaw == "ignores kind") {
			return r
		}
	}
	return nil
}

func (s *flawedStore) Get(_ context.Context, kind action.RecordKind, id string) (action.Record, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.find(kind, id)
	switch {
	case held == nil && (s.flaw == "missing is zero" || s.flaw == "down"):
		return action.Record{}, nil
	case held == nil:
		return action.Record{}, action.ErrNoRecord
	}
	r := *held
	if s.flaw != "lends slice" {
		r.Data = bytes.Clone(r.Data)
	}
	return r, nil
}

func (s *flawedStore) Swap(_ context.Context, kind action.RecordKind, id string, from, to action.State) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.find(kind, id)
	if r == nil || r.State != from && s.flaw != "ignores from" {
		return r != nil && s.flaw == "swap always true", nil
	}
	s.gap("swaps unlocked")
	switch r.State = to; s.flaw {
	case "swap extends":
		r.ExpiresAt = r.ExpiresAt.Add(time.Minute)
	case "swaps all":
		for _, other := range s.records {
			other.State = to
		}
	}
	return true, nil
}
