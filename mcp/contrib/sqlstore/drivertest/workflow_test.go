package drivertest_test

import (
	"context"
	"database/sql"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/mcp/model/workflow/workflowtest"
)

func TestWorkflowStoreSuite(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		db.exec(t, "CREATE TABLE jobs (id text, delay bigint)")
		store, err := db.Workflow(t.Context(), func(ctx context.Context, tx *sql.Tx, job workflow.Job) error {
			_, err := tx.ExecContext(ctx, "INSERT INTO jobs VALUES ($1, $2)", string(job.ResolutionID), int64(job.Delay))
			return err
		})
		require.NoError(t, err)
		require.NoError(t, workflowtest.TestStore(t.Context(), store, func() (jobs []workflow.Job, err error) {
			rows, err := db.sql.QueryContext(t.Context(), "SELECT id, delay FROM jobs")
			if err != nil {
				return nil, err
			}
			defer rows.Close()
			for rows.Next() {
				var job workflow.Job
				if err := rows.Scan(&job.ResolutionID, &job.Delay); err != nil {
					return nil, err
				}
				jobs = append(jobs, job)
			}
			return jobs, rows.Err()
		}))
	})
}

// afterCommit hands on each job as a queue would: once its write can be seen.
type afterCommit struct {
	workflow.Store
	enqueue func(workflow.Job)
}

func (s afterCommit) Commit(ctx context.Context, w workflow.Write) error {
	err := s.Store.Commit(ctx, w)
	if err == nil && w.Job != nil {
		s.enqueue(*w.Job)
	}
	return err
}

func (db database) newStore(tb testing.TB) enginetest.NewStore {
	store, err := db.Workflow(tb.Context(), func(context.Context, *sql.Tx, workflow.Job) error { return nil })
	require.NoError(tb, err)
	return func(enqueue func(workflow.Job)) workflow.Store { return afterCommit{store, enqueue} }
}

func TestEnginePassesTheBackendSuite(t *testing.T) {
	onEach(t, func(t *testing.T, db database) { enginetest.BackendSuite(t, db.newStore(t)) })
}

func TestEngineInRandomSequences(t *testing.T) {
	onEach(t, func(t *testing.T, db database) { enginetest.RandomSequences(t, 40, db.newStore(t)) })
}

func TestAWriteWhoseJobCannotBeEnqueuedIsNotMade(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		for want, enqueue := range map[string]sqlstore.Enqueue{
			"no enqueue function": nil,
			"the queue is full":   func(context.Context, *sql.Tx, workflow.Job) error { return errors.New("the queue is full") },
		} {
			store, err := db.Workflow(t.Context(), enqueue)
			require.NoError(t, err)
			h := enginetest.NewHost(t, enginetest.NewStudio(), func(func(workflow.Job)) workflow.Store { return store })
			_, refusal := h.Try(h.Attach("desk", "desk"))
			require.NotNil(t, refusal)
			assert.ErrorContains(t, h.Cause, want)
			assert.Zero(t, db.rows(t, "assetmcp_resolutions")+db.rows(t, "assetmcp_staged_files")+db.rows(t, "assetmcp_receipts"))
		}
	})
}

func BenchmarkScale(b *testing.B) {
	for _, dialect := range dialects {
		b.Run(string(dialect), func(b *testing.B) {
			enginetest.BenchmarkScale(b, func(b *testing.B) (enginetest.NewStore, idempotency.Store) {
				db := migrated(b, dialect)
				return db.newStore(b), opened(b, db.Replays)
			})
		})
	}
}
