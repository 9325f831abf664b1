package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// Enqueue adds a job to the host's queue within tx, so that the job exists if
// and only if the write that needs it does. The job must call
// [workflow.Engine.Advance], after job.Delay, until that returns nil.
//
// Use nothing but tx to reach the database. Do not merge jobs that have the same
// resolution: a running job enqueues the next one.
type Enqueue func(ctx context.Context, tx *sql.Tx, job workflow.Job) error

// Workflow opens the store of the workflow engine. An engine with no importer
// has no background work, and may pass a nil enqueue.
func (db *DB) Workflow(ctx context.Context, enqueue Enqueue) (workflow.Store, error) {
	if err := db.open(ctx, workflowTables); err != nil {
		return nil, err
	}
	return workflowStore{db, enqueue}, nil
}

type workflowStore struct {
	*DB
	enqueue Enqueue
}

const selectResolutions = `SELECT id, version, owner, state, finished, written, data FROM assetmcp_resolutions`

func scanResolution(row scanner) (r workflow.Record, err error) {
	var written int64
	err = row.Scan(&r.ID, &r.Version, &r.Owner, &r.State, &r.Finished, &written, &r.Data)
	r.Written = time.UnixMilli(written).UTC()
	return r, err
}

func notStored(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return workflow.ErrNotStored
	}
	return err
}

func (s workflowStore) Get(ctx context.Context, id contracts.Segment) (workflow.Record, error) {
	r, err := scanResolution(s.conn().row(ctx, selectResolutions+` WHERE id = $1`, string(id)))
	return r, notStored(err)
}

func (s workflowStore) File(ctx context.Context, id contracts.Segment, hash contracts.Hash) (data []byte, err error) {
	err = s.conn().row(ctx, `SELECT data FROM assetmcp_staged_files WHERE resolution_id = $1 AND sha256 = $2`, string(id), string(hash)).Scan(&data)
	return data, notStored(err)
}

func (s workflowStore) List(ctx context.Context, state contracts.State, limit int) ([]workflow.Record, error) {
	return all(ctx, s.conn(), scanResolution, selectResolutions+` WHERE state = $1 ORDER BY written, id LIMIT $2`, string(state), max(limit, 0))
}

func (s workflowStore) Commit(ctx context.Context, w workflow.Write) error {
	if w.Job != nil && s.enqueue == nil {
		return errors.New("sqlstore: the engine has background work, but Workflow was given no enqueue function")
	}
	return s.transact(ctx, func(t *tx) error {
		// Writes of one owner take turns, which keeps the quota exact.
		if err := t.lock(ctx, "assetmcp_resolutions "+w.Record.Owner); err != nil {
			return err
		}
		if w.Receipt != nil {
			if err := orStale(insertReceipt(ctx, t, *w.Receipt)); err != nil {
				return err
			}
		}
		if err := swapResolution(ctx, t, w.Record, w.Quota); err != nil {
			return err
		}
		if err := stageFiles(ctx, t, w); err != nil || w.Job == nil {
			return err
		}
		if err := s.enqueue(ctx, t.sql, *w.Job); err != nil {
			return fmt.Errorf("sqlstore: enqueuing a job: %w", err)
		}
		return nil
	})
}

func orStale(changed int64, err error) error {
	if err == nil && changed == 0 {
		return workflow.ErrStale
	}
	return err
}

func swapResolution(ctx context.Context, t *tx, r workflow.Record, quota workflow.Quota) error {
	wasFinished := true // a new resolution did not count either
	query := `
		INSERT INTO assetmcp_resolutions (id, version, owner, state, finished, written, data, staged_bytes)
		VALUES ($1, $2, $3, $4, $5, $6, $7, 0) ON CONFLICT DO NOTHING`
	if r.Version != 1 {
		err := t.row(ctx, `SELECT finished FROM assetmcp_resolutions WHERE id = $1`, string(r.ID)).Scan(&wasFinished)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		query = `
			UPDATE assetmcp_resolutions SET version = $2, state = $4, finished = $5, written = $6, data = $7
			WHERE id = $1 AND version + 1 = $2 AND owner = $3`
	}
	err := orStale(t.exec(ctx, query, string(r.ID), r.Version, r.Owner, string(r.State), r.Finished, r.Written.UnixMilli(), r.Data))
	if err != nil || r.Finished || !wasFinished {
		return err
	}
	return checkTotal(ctx, t, int64(quota.Unfinished), `SELECT count(*) FROM assetmcp_resolutions WHERE owner = $1 AND NOT finished`, r.Owner)
}

func stageFiles(ctx context.Context, t *tx, w workflow.Write) error {
	var added int64
	id := string(w.Record.ID)
	for hash, data := range w.Files {
		rows, err := t.exec(ctx, `INSERT INTO assetmcp_staged_files (resolution_id, sha256, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			id, string(hash), data)
		if err != nil {
			return err
		}
		added += rows * int64(len(data))
	}
	if added == 0 {
		return nil
	}
	if _, err := t.exec(ctx, `UPDATE assetmcp_resolutions SET staged_bytes = staged_bytes + $2 WHERE id = $1`, id, added); err != nil {
		return err
	}
	return checkTotal(ctx, t, w.Quota.StagedBytes,
		`SELECT CAST(sum(staged_bytes) AS bigint) FROM assetmcp_resolutions WHERE owner = $1 AND staged_bytes > 0`, w.Record.Owner)
}

// checkTotal returns [workflow.ErrQuota] if the query's total is above the limit.
func checkTotal(ctx context.Context, t *tx, limit int64, query, owner string) error {
	var total int64
	err := t.row(ctx, query, owner).Scan(&total)
	if err == nil && total > limit {
		return workflow.ErrQuota
	}
	return err
}

// insertReceipt waits for any other transaction that is inserting the operation's
// receipt, so of a late write and a recovery exactly one wins.
func insertReceipt(ctx context.Context, t *tx, r workflow.Receipt) (int64, error) {
	return t.exec(ctx, `INSERT INTO assetmcp_receipts (operation, written, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		string(r.Operation), r.Written.UnixMilli(), r.Data)
}

func (s workflowStore) Settle(ctx context.Context, r workflow.Receipt) (workflow.Receipt, error) {
	var written int64
	var data []byte
	err := s.transact(ctx, func(t *tx) error {
		if _, err := insertReceipt(ctx, t, r); err != nil {
			return err
		}
		return t.row(ctx, `SELECT written, data FROM assetmcp_receipts WHERE operation = $1`, string(r.Operation)).Scan(&written, &data)
	})
	return workflow.Receipt{Operation: r.Operation, Written: time.UnixMilli(written).UTC(), Data: data}, err
}

// Prune works in short transactions, so that it holds up no writer for long.
func (s workflowStore) Prune(ctx context.Context, before time.Time) (pruned int, err error) {
	for {
		var resolutions int
		var receipts int64
		err := s.transact(ctx, func(t *tx) (err error) {
			resolutions, receipts, err = pruneSome(ctx, t, before.UnixMilli())
			return err
		})
		if err != nil || resolutions == 0 && receipts == 0 {
			return pruned, err
		}
		pruned += resolutions
	}
}

func pruneSome(ctx context.Context, t *tx, before int64) (resolutions int, receipts int64, err error) {
	if err := t.lock(ctx, "assetmcp_prune"); err != nil {
		return 0, 0, err
	}
	// The outer condition spares a resolution that is written while this waits for it.
	ids, err := all(ctx, t.conn, scanID, `
		DELETE FROM assetmcp_resolutions
		WHERE written < $1 AND id IN (SELECT id FROM assetmcp_resolutions WHERE written < $1 LIMIT 64) RETURNING id`, before)
	if err != nil {
		return 0, 0, err
	}
	for _, id := range ids {
		if _, err := t.exec(ctx, `DELETE FROM assetmcp_staged_files WHERE resolution_id = $1`, id); err != nil {
			return 0, 0, err
		}
	}
	receipts, err = t.exec(ctx, `DELETE FROM assetmcp_receipts WHERE operation IN (SELECT operation FROM assetmcp_receipts WHERE written < $1 LIMIT 1024)`, before)
	return len(ids), receipts, err
}

func scanID(row scanner) (id string, err error) {
	err = row.Scan(&id)
	return id, err
}
