package idempotency

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"
)

// A Row is what another implementation remembered of one key.
type Row struct {
	Key         Key
	Fingerprint Fingerprint
	ExpiresAt   time.Time

	// Result is empty if none was stored. The key then answers
	// [ErrOutcomeUnknown] until it expires.
	Result []byte
}

// Import puts row into store, so that its operation does not run again. No
// quota applies. It returns [ErrConflict] if the key has a live record with
// another fingerprint.
//
// Importing a row again is harmless, and adds its result if it had none the
// first time. It never changes a record that a [Guard] made.
func Import(ctx context.Context, store Store, row Row) error {
	unknown := Record{State: StateFailed, Fingerprint: row.Fingerprint}
	if err := errors.Join(row.Key.check(), unknown.check()); err != nil {
		return err
	}
	if row.ExpiresAt.IsZero() {
		return errors.New("idempotency: an imported row needs an expiry")
	}
	stored := unknown.encode()
	if len(row.Result) > 0 {
		stored = unknown.ended(StateDone, row.Result)
	}
	entry, err := store.Claim(ctx, Claim{Key: row.Key, Record: stored, Quota: math.MaxInt32, ExpiresAt: row.ExpiresAt})
	if err != nil {
		return fmt.Errorf("idempotency: importing a row: %w", err)
	}
	var held Record
	if err := held.UnmarshalBinary(entry.Record); err != nil {
		return err
	}
	if held.Fingerprint != row.Fingerprint {
		return ErrConflict
	}
	if held.State == StateFailed && len(row.Result) > 0 {
		if err := store.Swap(ctx, row.Key, unknown.encode(), stored); err != nil {
			return fmt.Errorf("idempotency: importing a result: %w", err)
		}
	}
	return nil
}
