package idempotency

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// DefaultRetention is how long a key is remembered unless [Options.Retention] is set.
const DefaultRetention = 24 * time.Hour

// Options configures a [Guard]. A zero field takes its default. Replicas that
// share a store should agree on them.
type Options struct {
	// Retention is how long a key is remembered, counted from its claim. It
	// must be longer than Lease. The default is 24 hours.
	Retention time.Duration

	// Lease is how long a claim counts as in progress; after it, the outcome
	// is unknown. The default is 5 minutes.
	Lease time.Duration

	// HandlerTimeout is the deadline of a run, and of Recover. It must be
	// shorter than Lease. The default is four fifths of Lease.
	HandlerTimeout time.Duration

	// StoreTimeout is the deadline of each call to the store. It is also how long
	// the guard keeps trying, with growing pauses, to store a result or free a
	// key. The default is 15 seconds.
	StoreTimeout time.Duration

	// Quota is how many live keys one requester may have for one tool. The
	// default is 1,000.
	Quota int

	// Recover, if set, is asked what became of op when a call finds that its
	// run failed or outlasted the lease. It gets that call's context, and may
	// be asked by several calls at once. With [Happened] it returns the result
	// that the run would have returned. An error leaves the outcome unknown.
	//
	// It is not asked about a record made by [Import], whose write carries no
	// operation id to look for.
	Recover func(ctx context.Context, key Key, op OperationID) (Outcome, []byte, error)

	// OnRepeat, if set, hears of each call that finds the record of an earlier
	// one with the same input, whether or not that has a result yet. The
	// operation is the earlier one's, and is empty in a record made by [Import].
	OnRepeat func(ctx context.Context, key Key, op OperationID)

	// OnStoreError, if set, hears of each write that failed without changing
	// the answer of [Guard.Do], such as a result that could not be stored.
	OnStoreError func(ctx context.Context, key Key, err error)
}

// An Outcome is the verdict of [Options.Recover].
type Outcome int

const (
	// StillUnknown leaves the key as it is.
	StillUnknown Outcome = iota
	// Happened means that the run took effect. Its result is stored and replayed.
	Happened
	// NothingHappened promises that the run took no effect and no longer can.
	// The key is claimed afresh, under a new operation id.
	NothingHappened
)

func (o *Options) withDefaults() (Options, error) {
	var full Options
	if o != nil {
		full = *o
	}
	full.Retention = cmp.Or(full.Retention, DefaultRetention)
	full.Lease = cmp.Or(full.Lease, 5*time.Minute)
	full.HandlerTimeout = cmp.Or(full.HandlerTimeout, full.Lease/5*4)
	full.StoreTimeout = cmp.Or(full.StoreTimeout, 15*time.Second)
	full.Quota = cmp.Or(full.Quota, 1000)
	switch {
	case min(full.Retention, full.Lease, full.HandlerTimeout, full.StoreTimeout) <= 0 || full.Quota < 0:
		return full, errors.New("idempotency: durations and the quota must be positive")
	case full.HandlerTimeout >= full.Lease:
		return full, errors.New("idempotency: HandlerTimeout must be shorter than Lease")
	case full.Lease >= full.Retention:
		return full, errors.New("idempotency: Lease must be shorter than Retention")
	}
	return full, nil
}
