package sqlstore

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/assetmcp/assetmcp/idempotency"
)

// Replays opens the store of replay records, which lets each operation run at
// most once. It deletes expired records as it goes.
func (db *DB) Replays(ctx context.Context) (idempotency.Store, error) {
	if err := db.open(ctx, replayTables); err != nil {
		return nil, err
	}
	return replayStore{db}, nil
}

type replayStore struct{ *DB }

const liveReplay = ` WHERE requester = $1 AND tool = $2 AND idempotency_key = $3 AND expires_at > $4`

func (s replayStore) Claim(ctx context.Context, c idempotency.Claim) (entry idempotency.Entry, err error) {
	committing := false // a new claim, which may then land in spite of an error
	err = s.transact(ctx, func(t *tx) error {
		key := c.Key
		// Claims of one requester and tool take turns, which keeps the quota exact.
		if err := t.lock(ctx, key.Requester, key.Tool); err != nil {
			return err
		}
		var claimed time.Time
		err := t.row(ctx, `SELECT record, claimed_at FROM assetmcp_replays`+liveReplay,
			key.Requester, key.Tool, key.IdempotencyKey, t.instant(t.now)).Scan(&entry.Record, instant{&claimed})
		if errors.Is(err, sql.ErrNoRows) {
			entry.Record = bytes.Clone(c.Record)
			err = claimFreeKey(ctx, t, c)
			committing = err == nil
			return err
		}
		entry.Age = max(t.now.Sub(claimed), 0)
		return err
	})
	switch {
	case err == nil:
		return entry, nil
	case committing || errors.Is(err, idempotency.ErrQuota):
		return idempotency.Entry{}, err
	}
	return idempotency.Entry{}, idempotency.Unchanged(err)
}

func claimFreeKey(ctx context.Context, t *tx, c idempotency.Claim) error {
	key, expires := c.Key, c.ExpiresAt
	if expires.IsZero() {
		expires = t.now.Add(c.Retention)
	}
	var live int
	err := t.row(ctx, `SELECT count(*) FROM assetmcp_replays WHERE requester = $1 AND tool = $2 AND expires_at > $3`,
		key.Requester, key.Tool, t.instant(t.now)).Scan(&live)
	if err != nil {
		return err
	}
	if live >= c.Quota {
		return idempotency.ErrQuota
	}
	_, err = t.exec(ctx, `
		INSERT INTO assetmcp_replays (requester, tool, idempotency_key, record, claimed_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (requester, tool, idempotency_key) DO UPDATE SET record = $4, claimed_at = $5, expires_at = $6`,
		key.Requester, key.Tool, key.IdempotencyKey, c.Record, t.instant(t.now), t.instant(expires))
	if err != nil {
		return err
	}
	return t.sweep(ctx, replayTables.table, t.now)
}

func (s replayStore) Swap(ctx context.Context, key idempotency.Key, prev, next []byte) error {
	return s.transact(ctx, func(t *tx) error {
		query, args := `DELETE FROM assetmcp_replays`, []any{key.Requester, key.Tool, key.IdempotencyKey, t.instant(t.now), prev}
		if next != nil {
			query, args = `UPDATE assetmcp_replays SET record = $6`, append(args, next)
		} else if err := t.lock(ctx, key.Requester, key.Tool); err != nil { // waits for a claim that is still committing
			return err
		}
		_, err := t.exec(ctx, query+liveReplay+` AND record = $5`, args...)
		return err
	})
}
