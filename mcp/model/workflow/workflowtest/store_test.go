package workflowtest_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/suite/suitetest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/mcp/model/workflow/workflowtest"
)

type queue struct {
	mu   sync.Mutex
	jobs []workflow.Job
}

func (q *queue) add(job workflow.Job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job)
}

func (q *queue) all() ([]workflow.Job, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.jobs), nil
}

func ExampleTestStore() {
	var jobs queue
	store := workflow.NewMemoryStore(jobs.add)
	fmt.Println(workflowtest.TestStore(context.Background(), store, jobs.all))
	// Output: <nil>
}

// A broken store is the memory store with one mistake, named by the check that should find it.
type broken struct {
	workflow.Store
	mistake string
	jobs    *queue
	kept    sync.Map
}

func (b *broken) Commit(ctx context.Context, w workflow.Write) error {
	switch b.mistake {
	case "round-trip":
		w.Record.Written = w.Record.Written.Truncate(time.Second)
	case "own-copies":
		b.kept.Store(w.Record.ID, w.Record.Data)
	case "compare-and-swap":
		old, _ := b.Store.Get(ctx, w.Record.ID)
		w.Record.Version = old.Version + 1
	case "all-or-nothing":
		if w.Job != nil {
			b.jobs.add(*w.Job)
		}
		w.Job = nil
	case "files-scoped":
		for hash, data := range w.Files {
			b.kept.Store(hash, data)
		}
	case "jobs":
		w.Job = nil
	case "receipts", "racing-recovery":
		w.Receipt = nil
	case "unfinished-quota":
		w.Quota.Unfinished++
	case "staged-quota":
		w.Quota.StagedBytes++
	}
	err := b.Store.Commit(ctx, w)
	if b.mistake == "racing-writes" && errors.Is(err, workflow.ErrStale) {
		return nil
	}
	return err
}

func (b *broken) Get(ctx context.Context, id contracts.Segment) (workflow.Record, error) {
	r, err := b.Store.Get(ctx, id)
	if data, ok := b.kept.Load(id); ok {
		r.Data = data.([]byte)
	}
	return r, err
}

func (b *broken) File(ctx context.Context, id contracts.Segment, hash contracts.Hash) ([]byte, error) {
	if data, ok := b.kept.Load(hash); ok {
		return data.([]byte), nil
	}
	return b.Store.File(ctx, id, hash)
}

func (b *broken) List(ctx context.Context, state contracts.State, limit int) ([]workflow.Record, error) {
	records, err := b.Store.List(ctx, state, limit)
	if b.mistake == "list" {
		slices.Reverse(records)
	}
	return records, err
}

func (b *broken) Prune(ctx context.Context, before time.Time) (int, error) {
	if b.mistake == "prune" {
		before = before.Add(time.Millisecond)
	}
	return b.Store.Prune(ctx, before)
}

func TestEachCheckFindsItsMistake(t *testing.T) {
	for _, mistake := range []string{
		"round-trip", "own-copies", "compare-and-swap", "racing-writes", "all-or-nothing", "files-scoped", "jobs",
		"receipts", "racing-recovery", "unfinished-quota", "staged-quota", "list", "prune",
	} {
		t.Run(mistake, func(t *testing.T) {
			var jobs queue
			store := &broken{Store: workflow.NewMemoryStore(jobs.add), mistake: mistake, jobs: &jobs}
			assert.Contains(t, suitetest.Failed(t, workflowtest.TestStore(t.Context(), store, jobs.all)), mistake)
		})
	}
}
