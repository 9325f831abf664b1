package idempotency

import (
	"context"
	"errors"
	"time"
)

// A Key names one operation. Its parts compare byte for byte, and none may be
// empty.
type Key struct {
	Requester      string // who asked, as the host verified it
	Tool           string // what was asked for
	IdempotencyKey string // chosen by the requester
}

func (k Key) check() error {
	if k.Requester == "" || k.Tool == "" || k.IdempotencyKey == "" {
		return errors.New("idempotency: a key needs a requester, a tool and an idempotency key")
	}
	return nil
}

// A Store keeps one record for each key, as bytes that it need not understand.
//
// Each method is atomic among all the processes that share the store. A record
// is live until its expiry, by the store's own clock. From that instant it is
// as good as absent, and the store should in time delete it. A store never
// drops a live record of its own accord, and neither keeps nor hands out a
// slice that another may change.
//
// Store never gains a method. New abilities come as optional interfaces.
//
// The function TestStore of package idempotencytest checks an implementation.
type Store interface {
	// Claim returns the live record of c.Key. If there is none it first stores
	// c.Record, unless the key's requester already has c.Quota live records
	// for that tool: then it stores nothing and returns [ErrQuota]. A store
	// that has no room for anyone returns [ErrStoreFull].
	//
	// After any other error the guard tries to take the claim back, for as long
	// as [Options.StoreTimeout]. To spare the caller that wait, return
	// [Unchanged](err) if nothing can have been stored, as when no connection
	// could be made.
	Claim(ctx context.Context, c Claim) (Entry, error)

	// Swap replaces the live record of key with next, if it equals prev;
	// otherwise it does nothing and returns nil. A nil next deletes the
	// record. Swap changes neither a record's age nor its expiry.
	Swap(ctx context.Context, key Key, prev, next []byte) error
}

// A Claim asks a [Store] to keep a record under a key that is free.
type Claim struct {
	Key    Key
	Record []byte // the stored form of a [Record]
	Quota  int    // how many live records the requester may have for the tool; at 0, nothing new is stored

	// The record expires at ExpiresAt or, if that is zero, when Retention has
	// passed on the store's clock.
	Retention time.Duration
	ExpiresAt time.Time
}

// An Entry is a live record in a [Store].
type Entry struct {
	Record []byte
	Age    time.Duration // since it was claimed, by the store's clock
}
