package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/assetmcp/assetmcp/mcp/action"
)

// Actions opens the store of typed actions' drafts and proposals. It deletes
// expired records as it goes.
func (db *DB) Actions(ctx context.Context) (action.Store, error) {
	if err := db.open(ctx, actionTables); err != nil {
		return nil, err
	}
	return actionStore{db}, nil
}

type actionStore struct{ *DB }

func (s actionStore) Insert(ctx context.Context, r action.Record, quota action.Quota, now time.Time) error {
	return s.transact(ctx, func(t *tx) error {
		// Inserts of one kind take turns, which keeps the quotas exact.
		if err := t.lock(ctx, "assetmcp_action_records "+string(r.Kind)); err != nil {
			return err
		}
		if err := checkActionQuota(ctx, t, r, quota, now); err != nil {
			return err
		}
		_, err := t.exec(ctx, `
			INSERT INTO assetmcp_action_records (kind, id, owner_kind, owner_id, state, expires_at, data) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			string(r.Kind), r.ID, string(r.Owner.Kind), r.Owner.ID, string(r.State), t.instant(r.ExpiresAt), r.Data)
		if err != nil {
			return err
		}
		return t.sweep(ctx, actionTables.table, now)
	})
}

// The parts of a query that counts records.
const (
	countLiveActions = `SELECT count(*) FROM assetmcp_action_records WHERE kind = $1 AND expires_at > $2`
	actionIsPending  = ` AND state = 'pending'`
	actionIsOwned    = ` AND owner_kind = $3 AND owner_id = $4`
)

func checkActionQuota(ctx context.Context, t *tx, r action.Record, quota action.Quota, now time.Time) error {
	within := func(limit int, where string, args ...any) error {
		if limit == 0 {
			return nil
		}
		var count int
		err := t.row(ctx, countLiveActions+where, append([]any{string(r.Kind), t.instant(now)}, args...)...).Scan(&count)
		if err == nil && count >= limit {
			return action.ErrQuota
		}
		return err
	}
	if err := within(quota.PerOwner, actionIsPending+actionIsOwned, string(r.Owner.Kind), r.Owner.ID); err != nil {
		return err
	}
	return within(quota.Total, actionIsPending)
}

func (s actionStore) CountRecords(ctx context.Context, kind action.RecordKind, owner action.Actor, now time.Time) (count int, err error) {
	conn := s.conn()
	err = conn.row(ctx, countLiveActions+actionIsOwned, string(kind), conn.instant(now), string(owner.Kind), owner.ID).Scan(&count)
	return count, err
}

func (s actionStore) Get(ctx context.Context, kind action.RecordKind, id string) (action.Record, error) {
	r := action.Record{Kind: kind, ID: id}
	err := s.conn().row(ctx, `SELECT owner_kind, owner_id, state, expires_at, data FROM assetmcp_action_records WHERE kind = $1 AND id = $2`,
		string(kind), id).Scan(&r.Owner.Kind, &r.Owner.ID, &r.State, instant{&r.ExpiresAt}, &r.Data)
	if errors.Is(err, sql.ErrNoRows) {
		err = action.ErrNoRecord
	}
	return r, err
}

func (s actionStore) Swap(ctx context.Context, kind action.RecordKind, id string, from, to action.State) (bool, error) {
	var changed int64
	err := s.transact(ctx, func(t *tx) (err error) {
		changed, err = t.exec(ctx, `UPDATE assetmcp_action_records SET state = $4 WHERE kind = $1 AND id = $2 AND state = $3`,
			string(kind), id, string(from), string(to))
		return err
	})
	return err == nil && changed == 1, err
}
