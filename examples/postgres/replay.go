// Package postgres holds stores on PostgreSQL for a host with several
// replicas. Copy the files that you need into your host.
//
//	replays, err := postgres.OpenReplayStore(ctx, os.Getenv("ASSETMCP_POSTGRES_URL"))
//	drafts, err := postgres.OpenActionStore(ctx, os.Getenv("ASSETMCP_POSTGRES_URL"))
//
// The tests need that variable too, and skip without it.
package postgres

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/assetmcp/assetmcp/idempotency"
)

//go:embed replay.sql
var replayTable string

// A ReplayStore is an [idempotency.Store] in the table of replay.sql.
//
// A claim is only as durable as its commit: keep synchronous_commit on, and
// know that failing over to an asynchronous standby can forget the last claims.
type ReplayStore struct {
	Pool *pgxpool.Pool

	// Now replaces the database's clock in tests. Leave it nil in a host, so
	// that replicas need not agree on the time.
	Now func() time.Time
}

// OpenReplayStore connects to the database at url and creates the table if it
// is missing. A host with its own pool and migrations applies replay.sql there
// and writes &ReplayStore{Pool: pool} instead.
func OpenReplayStore(ctx context.Context, url string) (*ReplayStore, error) {
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("opening the replay store: %w", err)
	}
	// Without the lock, replicas that start together can fail in IF NOT EXISTS.
	const lock = "SELECT pg_advisory_xact_lock(hashtext('assetmcp_replays'));\n"
	if _, err := pool.Exec(ctx, lock+replayTable); err != nil {
		pool.Close()
		return nil, fmt.Errorf("creating the replay table: %w", err)
	}
	return &ReplayStore{Pool: pool}, nil
}

// Close closes the store's pool.
func (s *ReplayStore) Close() { s.Pool.Close() }

const (
	replayNow   = `coalesce(@now::timestamptz, now())`
	replayGroup = `requester = @requester AND tool = @tool`
	replayKey   = replayGroup + ` AND idempotency_key = @key`

	// Claims of one requester and tool take turns, which keeps the quota exact.
	lockReplayGroup = `SELECT pg_advisory_xact_lock(hashtext(@requester), hashtext(@tool))`

	dropExpiredReplay = `DELETE FROM assetmcp_replays WHERE ` + replayKey + ` AND expires_at <= ` + replayNow

	// No row comes back if the key is free but the quota is used up.
	claimReplay = `
		WITH held AS (
			SELECT record, claimed_at FROM assetmcp_replays WHERE ` + replayKey + `
		), claimed AS (
			INSERT INTO assetmcp_replays (requester, tool, idempotency_key, record, claimed_at, expires_at)
			SELECT @requester, @tool, @key, @record, ` + replayNow + `,
				coalesce(@expires::timestamptz, ` + replayNow + ` + @retention::interval)
			WHERE CASE WHEN EXISTS (SELECT FROM held) THEN false ELSE @quota > (
				SELECT count(*) FROM assetmcp_replays WHERE ` + replayGroup + ` AND expires_at > ` + replayNow + `
			) END
			RETURNING record, claimed_at
		)
		SELECT record, ` + replayNow + ` - claimed_at FROM (TABLE held UNION ALL TABLE claimed) AS entry`

	// Each claim adds at most one row and clears several, so no job is needed.
	// Running last and skipping locked rows, it cannot deadlock.
	sweepReplays = `
		DELETE FROM assetmcp_replays WHERE ctid = ANY (ARRAY(
			SELECT ctid FROM assetmcp_replays WHERE expires_at <= ` + replayNow + `
			ORDER BY expires_at LIMIT 16 FOR UPDATE SKIP LOCKED))`

	replayUnchanged = replayKey + ` AND record = @prev AND expires_at > ` + replayNow
	updateReplay    = `UPDATE assetmcp_replays SET record = @next WHERE ` + replayUnchanged
	deleteReplay    = `DELETE FROM assetmcp_replays WHERE ` + replayUnchanged
)

// Claim implements [idempotency.Store].
func (s *ReplayStore) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Entry, error) {
	args := s.args(c.Key)
	args["record"], args["quota"], args["retention"] = c.Record, c.Quota, c.Retention
	if !c.ExpiresAt.IsZero() {
		args["expires"] = c.ExpiresAt
	}
	var entry idempotency.Entry
	var batch pgx.Batch
	batch.Queue(lockReplayGroup, args)
	batch.Queue(dropExpiredReplay, args)
	batch.Queue(claimReplay, args).QueryRow(func(row pgx.Row) error {
		if err := row.Scan(&entry.Record, &entry.Age); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return nil
	})
	batch.Queue(sweepReplays, args)
	if err := s.commit(ctx, &batch); err != nil {
		return idempotency.Entry{}, err
	}
	if entry.Record == nil {
		return idempotency.Entry{}, idempotency.ErrQuota
	}
	return entry, nil
}

// Swap implements [idempotency.Store].
func (s *ReplayStore) Swap(ctx context.Context, key idempotency.Key, prev, next []byte) error {
	args := s.args(key)
	args["prev"], args["next"] = prev, next
	var batch pgx.Batch
	if next == nil {
		batch.Queue(deleteReplay, args)
	} else {
		batch.Queue(updateReplay, args)
	}
	return s.commit(ctx, &batch)
}

// commit runs batch as one transaction in one round trip, so that a stalled
// replica holds no lock. Whatever the database's default isolation, each
// statement must see what was committed while it waited.
func (s *ReplayStore) commit(ctx context.Context, batch *pgx.Batch) error {
	var tx pgx.Batch
	tx.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	tx.QueuedQueries = append(tx.QueuedQueries, batch.QueuedQueries...)
	tx.Queue("COMMIT")
	return s.Pool.SendBatch(ctx, &tx).Close()
}

// args returns the arguments that all statements share. One left out is NULL.
func (s *ReplayStore) args(key idempotency.Key) pgx.NamedArgs {
	args := pgx.NamedArgs{"requester": key.Requester, "tool": key.Tool, "key": key.IdempotencyKey}
	if s.Now != nil {
		args["now"] = s.Now()
	}
	return args
}
