package actiontest

import (
	"bytes"
	"context"
	"maps"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/mcp/action"
)

// A Store is an [action.Store] in memory, for tests and for a host of one
// process that may forget its drafts. The zero value is ready to use.
type Store struct {
	mu      sync.Mutex
	records map[recordKey]action.Record
}

type recordKey struct {
	kind action.RecordKind
	id   string
}

// Insert implements [action.Store].
func (s *Store) Insert(ctx context.Context, r action.Record, quota action.Quota, now time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	maps.DeleteFunc(s.records, func(_ recordKey, held action.Record) bool { return !held.ExpiresAt.After(now) })
	var owned, total int
	for _, held := range s.records {
		if held.Kind == r.Kind && held.State == action.Pending {
			if total++; held.Owner == r.Owner {
				owned++
			}
		}
	}
	if quota.PerOwner > 0 && owned >= quota.PerOwner || quota.Total > 0 && total >= quota.Total {
		return action.ErrQuota
	}
	if s.records == nil {
		s.records = map[recordKey]action.Record{}
	}
	r.Data = bytes.Clone(r.Data)
	s.records[recordKey{r.Kind, r.ID}] = r
	return nil
}

// Get implements [action.Store].
func (s *Store) Get(_ context.Context, kind action.RecordKind, id string) (action.Record, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, ok := s.records[recordKey{kind, id}]
	if !ok {
		return r, action.ErrNoRecord
	}
	r.Data = bytes.Clone(r.Data)
	return r, nil
}

// Swap implements [action.Store].
func (s *Store) Swap(_ context.Context, kind action.RecordKind, id string, from, to action.State) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, ok := s.records[recordKey{kind, id}]
	if !ok || r.State != from {
		return false, nil
	}
	r.State = to
	s.records[recordKey{kind, id}] = r
	return true, nil
}
