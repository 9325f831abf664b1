package idempotency

import (
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"sync"
	"time"
)

// MemoryOptions configures a [MemoryStore]. A zero field takes its default.
type MemoryOptions struct {
	// MaxRecords bounds the live records of all requesters together. The
	// default is 100,000.
	MaxRecords int

	// MaxBytes is the total size of keys and records at which new keys are
	// refused. The results of runs already begun are stored regardless. The
	// default is 512 MiB.
	MaxBytes int

	// Now is the store's clock. The default is [time.Now].
	Now func() time.Time
}

// A MemoryStore is a [Store] for a host that is a single process. It forgets
// everything when the process ends, so a key can run again after a restart.
//
// When full it refuses new keys with [ErrStoreFull]. It starts no goroutine:
// each call drops the records that have expired since the last.
type MemoryStore struct {
	opts MemoryOptions

	mu       sync.Mutex
	records  map[Key]*memoryRecord
	counts   map[quotaGroup]int
	byExpiry expiryHeap
	bytes    int
}

type quotaGroup struct{ requester, tool string }

type memoryRecord struct {
	key                  Key
	data                 []byte
	claimedAt, expiresAt time.Time
	heapIndex            int
}

func (r *memoryRecord) size() int {
	return len(r.key.Requester) + len(r.key.Tool) + len(r.key.IdempotencyKey) + len(r.data)
}

// NewMemoryStore returns an empty store. Nil options mean the defaults. It
// panics if a limit is negative.
func NewMemoryStore(opts *MemoryOptions) *MemoryStore {
	s := &MemoryStore{records: map[Key]*memoryRecord{}, counts: map[quotaGroup]int{}}
	if opts != nil {
		s.opts = *opts
	}
	if s.opts.MaxRecords < 0 || s.opts.MaxBytes < 0 {
		panic("idempotency: the limits of a memory store must not be negative")
	}
	s.opts.MaxRecords = cmp.Or(s.opts.MaxRecords, 100_000)
	s.opts.MaxBytes = cmp.Or(s.opts.MaxBytes, 512<<20)
	if s.opts.Now == nil {
		s.opts.Now = time.Now
	}
	return s
}

// Claim implements [Store].
func (s *MemoryStore) Claim(_ context.Context, c Claim) (Entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.dropExpired()
	if r, ok := s.records[c.Key]; ok {
		return Entry{Record: bytes.Clone(r.data), Age: now.Sub(r.claimedAt)}, nil
	}
	group := quotaGroup{c.Key.Requester, c.Key.Tool}
	if s.counts[group] >= c.Quota {
		return Entry{}, ErrQuota
	}
	if len(s.records) >= s.opts.MaxRecords || s.bytes >= s.opts.MaxBytes {
		return Entry{}, ErrStoreFull
	}
	r := &memoryRecord{key: c.Key, data: bytes.Clone(c.Record), claimedAt: now, expiresAt: c.ExpiresAt}
	if r.expiresAt.IsZero() {
		r.expiresAt = now.Add(c.Retention)
	}
	s.records[c.Key] = r
	s.counts[group]++
	s.bytes += r.size()
	heap.Push(&s.byExpiry, r)
	return Entry{Record: c.Record}, nil
}

// Swap implements [Store].
func (s *MemoryStore) Swap(_ context.Context, key Key, prev, next []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropExpired()
	r, ok := s.records[key]
	if !ok || !bytes.Equal(r.data, prev) {
		return nil
	}
	if next == nil {
		s.drop(r)
		return nil
	}
	s.bytes += len(next) - len(r.data)
	r.data = bytes.Clone(next)
	return nil
}

// dropExpired leaves only the records that are live at the time it returns.
func (s *MemoryStore) dropExpired() time.Time {
	now := s.opts.Now()
	for len(s.byExpiry) > 0 && !s.byExpiry[0].expiresAt.After(now) {
		s.drop(s.byExpiry[0])
	}
	return now
}

func (s *MemoryStore) drop(r *memoryRecord) {
	heap.Remove(&s.byExpiry, r.heapIndex)
	delete(s.records, r.key)
	s.bytes -= r.size()
	group := quotaGroup{r.key.Requester, r.key.Tool}
	if s.counts[group]--; s.counts[group] == 0 {
		delete(s.counts, group)
	}
}

// An expiryHeap has the record that expires first on top. A queue would not
// do: imported rows, and guards with different retentions, come out of order.
type expiryHeap []*memoryRecord

func (h expiryHeap) Len() int           { return len(h) }
func (h expiryHeap) Less(i, j int) bool { return h[i].expiresAt.Before(h[j].expiresAt) }

func (h expiryHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].heapIndex, h[j].heapIndex = i, j
}

func (h *expiryHeap) Push(x any) {
	r := x.(*memoryRecord)
	r.heapIndex = len(*h)
	*h = append(*h, r)
}

func (h *expiryHeap) Pop() any {
	last := len(*h) - 1
	r := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return r
}
