package action

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// A MemoryStore is a [Store] for a host of one process, which forgets its drafts
// and proposals when it stops. The zero value is ready to use.
type MemoryStore struct {
	// MaxBytes bounds the memory that records take, roughly. The default is 64 MiB.
	// A full store evicts no live record: Insert fails until some expire, and the
	// observer is told why. Set it before the first use.
	MaxBytes int

	mu       sync.Mutex
	records  map[recordKey]*Record
	byExpiry []*Record
	counts   map[group]int
	bytes    int
}

const defaultMaxBytes = 64 << 20

var errMemoryFull = errors.New("action: the memory store is full; raise its MaxBytes, or use a database")

type recordKey struct {
	kind RecordKind
	id   string
}

// A group is the records that one limit of a quota counts.
type group struct {
	kind               RecordKind
	owner              Actor
	anyOwner, anyState bool
}

func (r *Record) key() recordKey { return recordKey{r.Kind, r.ID} }

// groups returns those of Quota.PerOwner, Quota.Total and CountRecords.
func (r *Record) groups() (owned, total, kept group) {
	return group{kind: r.Kind, owner: r.Owner}, group{kind: r.Kind, anyOwner: true}, group{kind: r.Kind, owner: r.Owner, anyState: true}
}

func (r *Record) size() int {
	const bookkeeping = 512
	return len(r.Data) + len(r.Owner.ID) + bookkeeping
}

// Insert implements [Store].
func (s *MemoryStore) Insert(ctx context.Context, r Record, quota Quota, now time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.records == nil {
		s.records, s.counts = map[recordKey]*Record{}, map[group]int{}
	}
	s.dropExpired(now)
	reached := func(g group, limit int) bool { return limit > 0 && s.counts[g] >= limit }
	if owned, total, _ := r.groups(); reached(owned, quota.PerOwner) || reached(total, quota.Total) {
		return ErrQuota
	}
	if r.size() > cmp.Or(s.MaxBytes, defaultMaxBytes)-s.bytes {
		return errMemoryFull
	}
	s.drop(s.records[r.key()])
	r.Data = bytes.Clone(r.Data)
	s.records[r.key()] = &r
	s.byExpiry = slices.Insert(s.byExpiry, s.firstAt(r.ExpiresAt.Add(time.Nanosecond)), &r)
	s.count(&r, +1)
	return nil
}

// Get implements [Store].
func (s *MemoryStore) Get(_ context.Context, kind RecordKind, id string) (Record, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.records[recordKey{kind, id}]
	if held == nil {
		return Record{}, ErrNoRecord
	}
	r := *held
	r.Data = bytes.Clone(r.Data)
	return r, nil
}

// Swap implements [Store].
func (s *MemoryStore) Swap(_ context.Context, kind RecordKind, id string, from, to State) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.records[recordKey{kind, id}]
	if r == nil || r.State != from {
		return false, nil
	}
	s.count(r, -1)
	r.State = to
	s.count(r, +1)
	return true, nil
}

// CountRecords implements [RecordCounter].
func (s *MemoryStore) CountRecords(_ context.Context, kind RecordKind, owner Actor, now time.Time) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropExpired(now)
	return s.counts[group{kind: kind, owner: owner, anyState: true}], nil
}

func (s *MemoryStore) dropExpired(now time.Time) {
	for len(s.byExpiry) > 0 && !s.byExpiry[0].ExpiresAt.After(now) {
		s.drop(s.byExpiry[0])
	}
}

// forget takes back an Insert.
func (s *MemoryStore) forget(r Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(s.records[r.key()])
}

// drop removes r, which may be nil.
func (s *MemoryStore) drop(r *Record) {
	if r == nil {
		return
	}
	if r == s.byExpiry[0] { // the usual case, which need not move the rest
		s.byExpiry[0], s.byExpiry = nil, s.byExpiry[1:]
	} else {
		i := s.firstAt(r.ExpiresAt)
		i += slices.Index(s.byExpiry[i:], r)
		s.byExpiry = slices.Delete(s.byExpiry, i, i+1)
	}
	delete(s.records, r.key())
	s.count(r, -1)
}

// firstAt returns the index of the first record that expires at t or later.
func (s *MemoryStore) firstAt(t time.Time) int {
	i, _ := slices.BinarySearchFunc(s.byExpiry, t, func(r *Record, t time.Time) int { return r.ExpiresAt.Compare(t) })
	return i
}

// count adds r to the totals n times.
func (s *MemoryStore) count(r *Record, n int) {
	s.bytes += n * r.size()
	owned, total, kept := r.groups()
	for _, g := range []group{owned, total, kept} {
		if !g.anyState && r.State != Pending {
			continue
		}
		if s.counts[g] += n; s.counts[g] == 0 {
			delete(s.counts, g)
		}
	}
}
