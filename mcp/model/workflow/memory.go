package workflow

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
)

// A MemoryStore is a [Store] for one process. It forgets everything when the
// process ends, and grows until [Engine.Prune] is called.
type MemoryStore struct {
	mu          sync.RWMutex
	enqueue     func(Job)
	resolutions map[contracts.Segment]stored
	receipts    map[idempotency.OperationID]Receipt
	used        map[string]Quota // by owner
}

type stored struct {
	Record
	files map[contracts.Hash][]byte
}

// NewMemoryStore returns an empty store that hands each job to enqueue. If
// enqueue is nil, the store runs each job on a goroutine of its own. It must then
// be given to [New] as it is, and not wrapped in another store.
func NewMemoryStore(enqueue func(Job)) *MemoryStore {
	return &MemoryStore{
		enqueue:     enqueue,
		resolutions: map[contracts.Segment]stored{},
		receipts:    map[idempotency.OperationID]Receipt{},
		used:        map[string]Quota{},
	}
}

// attach has e run the jobs, unless something else does.
func (s *MemoryStore) attach(e *Engine) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.enqueue == nil {
		s.enqueue = e.runLater
	}
}

func (e *Engine) runLater(job Job) {
	const stageTimeout = 10 * time.Minute
	time.AfterFunc(job.Delay, func() {
		ctx, cancel := context.WithTimeout(context.Background(), stageTimeout)
		defer cancel()
		if e.Advance(ctx, job.ResolutionID) != nil {
			e.runLater(Job{job.ResolutionID, time.Second})
		}
	})
}

// Get implements [Store].
func (s *MemoryStore) Get(_ context.Context, id contracts.Segment) (Record, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	r, ok := s.resolutions[id]
	if !ok {
		return Record{}, ErrNotStored
	}
	return r.clone(), nil
}

// File implements [Store].
func (s *MemoryStore) File(_ context.Context, id contracts.Segment, hash contracts.Hash) ([]byte, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	data, ok := s.resolutions[id].files[hash]
	if !ok {
		return nil, ErrNotStored
	}
	return bytes.Clone(data), nil
}

// List implements [Store].
func (s *MemoryStore) List(_ context.Context, state contracts.State, limit int) ([]Record, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var found []Record
	for _, r := range s.resolutions {
		if r.State == state {
			found = append(found, r.clone())
		}
	}
	slices.SortFunc(found, func(a, b Record) int { return cmp.Or(a.Written.Compare(b.Written), cmp.Compare(a.ID, b.ID)) })
	return found[:min(len(found), max(limit, 0))], nil
}

// Commit implements [Store].
func (s *MemoryStore) Commit(_ context.Context, w Write) error {
	err := s.commit(w)
	if err == nil && w.Job != nil {
		s.enqueue(*w.Job)
	}
	return err
}

func (s *MemoryStore) commit(w Write) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w.Job != nil && s.enqueue == nil {
		return errors.New("workflow: a MemoryStore that is wrapped in another store needs an enqueue function")
	}
	old := s.resolutions[w.Record.ID]
	if old.Version != w.Record.Version-1 || w.Receipt != nil && s.receipts[w.Receipt.Operation].Data != nil {
		return ErrStale
	}
	next := stored{w.Record.clone(), map[contracts.Hash][]byte{}}
	for hash, data := range w.Files {
		next.files[hash] = bytes.Clone(data)
	}
	maps.Copy(next.files, old.files)

	before := s.used[next.Owner]
	after := before.plus(old, -1).plus(next, +1)
	if after.Unfinished > max(before.Unfinished, w.Quota.Unfinished) || after.StagedBytes > max(before.StagedBytes, w.Quota.StagedBytes) {
		return ErrQuota
	}
	s.resolutions[next.ID], s.used[next.Owner] = next, after
	if w.Receipt != nil {
		s.receipts[w.Receipt.Operation] = w.Receipt.clone()
	}
	return nil
}

// Settle implements [Store].
func (s *MemoryStore) Settle(_ context.Context, r Receipt) (Receipt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.receipts[r.Operation]; !ok {
		s.receipts[r.Operation] = r.clone()
	}
	return s.receipts[r.Operation].clone(), nil
}

// Prune implements [Store].
func (s *MemoryStore) Prune(_ context.Context, before time.Time) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	had := len(s.resolutions)
	for id, r := range s.resolutions {
		if r.Written.Before(before) {
			s.used[r.Owner] = s.used[r.Owner].plus(r, -1)
			delete(s.resolutions, id)
		}
	}
	maps.DeleteFunc(s.used, func(_ string, q Quota) bool { return q == Quota{} })
	maps.DeleteFunc(s.receipts, func(_ idempotency.OperationID, r Receipt) bool { return r.Written.Before(before) })
	return had - len(s.resolutions), nil
}

// plus returns q with what r uses added to it, or taken from it if sign is -1.
func (q Quota) plus(r stored, sign int) Quota {
	if r.Version > 0 && !r.Finished {
		q.Unfinished += sign
	}
	for _, data := range r.files {
		q.StagedBytes += int64(sign * len(data))
	}
	return q
}

func (r Record) clone() Record {
	r.Data = bytes.Clone(r.Data)
	return r
}

func (r Receipt) clone() Receipt {
	r.Data = bytes.Clone(r.Data)
	return r
}
