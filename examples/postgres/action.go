package postgres

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/assetmcp/assetmcp/mcp/action"
)

//go:embed action.sql
var actionTable string

// An ActionStore is an [action.Store] in the table of action.sql.
type ActionStore struct{ Pool *pgxpool.Pool }

// OpenActionStore connects to the database at url and creates the table if it
// is missing. A host with its own pool and migrations applies action.sql there
// and writes &ActionStore{Pool: pool} instead.
func OpenActionStore(ctx context.Context, url string) (*ActionStore, error) {
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("opening the action store: %w", err)
	}
	// Without the lock, replicas that start together can fail in IF NOT EXISTS.
	if _, err := pool.Exec(ctx, "SELECT pg_advisory_xact_lock(hashtext('assetmcp_action_records'));\n"+actionTable); err != nil {
		pool.Close()
		return nil, fmt.Errorf("creating the action table: %w", err)
	}
	return &ActionStore{Pool: pool}, nil
}

// Close closes the store's pool.
func (s *ActionStore) Close() { s.Pool.Close() }

const (
	// Inserts of one kind take turns, which keeps both quotas exact.
	lockActionKind = `SELECT pg_advisory_xact_lock(hashtext('assetmcp_action_records ' || @kind))`

	countActionRecords = `
		SELECT count(*) FROM assetmcp_action_records WHERE kind = @kind AND state = 'pending' AND expires_at > @now`

	insertActionRecord = `
		INSERT INTO assetmcp_action_records (kind, id, owner_kind, owner_id, state, expires_at, data)
		SELECT @kind, @id, @owner_kind, @owner_id, @state, @expires, @data
		WHERE (@per_owner = 0 OR @per_owner > (` + countActionRecords + ` AND owner_kind = @owner_kind AND owner_id = @owner_id))
		  AND (@total = 0 OR @total > (` + countActionRecords + `))`

	// Each insert adds at most one row and clears several, so no job is needed.
	sweepActionRecords = `
		DELETE FROM assetmcp_action_records WHERE ctid = ANY (ARRAY(
			SELECT ctid FROM assetmcp_action_records WHERE expires_at <= @now
			ORDER BY expires_at LIMIT 16 FOR UPDATE SKIP LOCKED))`

	getActionRecord = `
		SELECT owner_kind, owner_id, state, expires_at, data FROM assetmcp_action_records WHERE kind = $1 AND id = $2`

	swapActionState = `UPDATE assetmcp_action_records SET state = $4 WHERE kind = $1 AND id = $2 AND state = $3`
)

// Insert implements [action.Store].
func (s *ActionStore) Insert(ctx context.Context, r action.Record, quota action.Quota, now time.Time) error {
	args := pgx.NamedArgs{
		"kind": r.Kind, "id": r.ID, "owner_kind": r.Owner.Kind, "owner_id": r.Owner.ID, "state": r.State,
		"expires": r.ExpiresAt, "data": r.Data, "per_owner": quota.PerOwner, "total": quota.Total, "now": now,
	}
	// COMMIT is a round trip of its own, so that an insert which waited for the
	// lock until ctx ended is rolled back, even if the server ran it.
	return s.inTransaction(ctx, func(tx pgx.Tx) error {
		var batch pgx.Batch
		batch.Queue(lockActionKind, args)
		batch.Queue(insertActionRecord, args).Exec(func(tag pgconn.CommandTag) error {
			if tag.RowsAffected() == 0 {
				return action.ErrQuota
			}
			return nil
		})
		batch.Queue(sweepActionRecords, args)
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// Get implements [action.Store].
func (s *ActionStore) Get(ctx context.Context, kind action.RecordKind, id string) (action.Record, error) {
	r := action.Record{Kind: kind, ID: id}
	err := s.Pool.QueryRow(ctx, getActionRecord, kind, id).Scan(&r.Owner.Kind, &r.Owner.ID, &r.State, &r.ExpiresAt, &r.Data)
	if errors.Is(err, pgx.ErrNoRows) {
		err = action.ErrNoRecord
	}
	return r, err
}

// Swap implements [action.Store].
func (s *ActionStore) Swap(ctx context.Context, kind action.RecordKind, id string, from, to action.State) (bool, error) {
	var tag pgconn.CommandTag
	err := s.inTransaction(ctx, func(tx pgx.Tx) (err error) {
		tag, err = tx.Exec(ctx, swapActionState, kind, id, from, to)
		return err
	})
	return err == nil && tag.RowsAffected() == 1, err
}

// inTransaction runs f so that each statement sees what was committed while it
// waited, whatever the database's default isolation. A replica that stalls
// before it commits loses its locks.
func (s *ActionStore) inTransaction(ctx context.Context, f func(pgx.Tx) error) error {
	const begin = `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '5s'`
	return pgx.BeginTxFunc(ctx, s.Pool, pgx.TxOptions{BeginQuery: begin}, f)
}
