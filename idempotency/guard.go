package idempotency

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"
)

// A Guard applies the at-most-once protocol. It keeps no state outside its
// store, so any number of guards may share one, and it is safe for concurrent
// use.
type Guard struct {
	store Store
	opts  Options
}

// NewGuard returns a guard over store. Nil options mean the defaults.
func NewGuard(store Store, opts *Options) (*Guard, error) {
	if store == nil {
		return nil, errors.New("idempotency: a guard needs a store; NewMemoryStore serves a single process")
	}
	full, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	return &Guard{store: store, opts: full}, nil
}

// Do calls run unless the store has a live record of key, and returns its
// result. If there is a record, the answer is:
//
//   - [ErrConflict], if it has another fingerprint;
//   - its result, with replayed true;
//   - an [*InProgressError], if its run began less than the lease ago;
//   - [ErrOutcomeUnknown], if its run failed or began earlier than that, and
//     [Options.Recover] does not settle it.
//
// If run returns [Unchanged](err), the key is free again and Do returns err.
// Any other error of run is returned wrapped in [ErrOutcomeUnknown], so test
// for that first. A panic marks the run as failed and carries on up the stack.
// A result is returned even if it could not be stored within
// [Options.StoreTimeout].
//
// A new key may meet [ErrQuota]. Any other error means that the store failed,
// ctx ended, or key or fp is incomplete; run was then not called.
//
// The context of run has the values of ctx and the handler's deadline, but is
// not cancelled with ctx: a caller that loses its connection will ask again,
// and should find a result.
func (g *Guard) Do(ctx context.Context, key Key, fp Fingerprint, run func(context.Context, OperationID) ([]byte, error)) (result []byte, replayed bool, err error) {
	mine := Record{State: StateClaimed, Fingerprint: fp, Operation: OperationID(rand.Text())}
	if err := errors.Join(key.check(), mine.check()); err != nil {
		return nil, false, err
	}
	// When a recovery frees the key, a second pass claims it. That one does
	// not recover in turn, which keeps a call from chasing others' failures.
	for mayRecover := g.opts.Recover != nil; ; mayRecover = false {
		// Counted from before the claim, the deadline always falls inside the lease.
		deadline := time.Now().Add(g.opts.HandlerTimeout)
		held, age, err := g.claim(ctx, key, mine, g.opts.Quota)
		if err != nil {
			return nil, false, err
		}
		if held.Operation == mine.Operation {
			result, err := g.runClaimed(ctx, key, mine, deadline, run)
			return result, false, err
		}
		if result, found, err := g.answer(ctx, key, fp, held, age, mayRecover); found || err != nil {
			return result, found, err
		}
	}
}

// Lookup answers as [Guard.Do] does when the store has a live record of key. When
// it has none, found is false and the key stays free. Lookup is for a caller that
// may have an earlier result but may not start a run, or not yet.
func (g *Guard) Lookup(ctx context.Context, key Key, fp Fingerprint) (result []byte, found bool, err error) {
	probe := Record{State: StateClaimed, Fingerprint: fp, Operation: OperationID(rand.Text())}
	if err := errors.Join(key.check(), probe.check()); err != nil {
		return nil, false, err
	}
	for mayRecover := g.opts.Recover != nil; ; mayRecover = false {
		// Under a quota of zero, a store gives the record that it has and makes none.
		held, age, err := g.claim(ctx, key, probe, 0)
		switch {
		case errors.Is(err, ErrQuota):
			return nil, false, nil
		case err != nil:
			return nil, false, err
		case held.Operation == probe.Operation: // this store took zero for no limit
			return nil, false, g.free(ctx, key, probe)
		}
		if result, found, err := g.answer(ctx, key, fp, held, age, mayRecover); found || err != nil {
			return result, found, err
		}
	}
}

// answer says what an earlier call's record means for this one. With neither a
// result nor an error, the key is worth another look.
func (g *Guard) answer(ctx context.Context, key Key, fp Fingerprint, held Record, age time.Duration, mayRecover bool) (result []byte, found bool, err error) {
	if held.Fingerprint != fp {
		return nil, false, ErrConflict
	}
	if g.opts.OnRepeat != nil {
		g.opts.OnRepeat(ctx, key, held.Operation)
	}
	switch {
	case held.State == StateDone:
		return held.Result, true, nil
	case held.State == StateClaimed && age < g.opts.Lease:
		return nil, false, &InProgressError{RetryAfter: retryAfter(age, g.opts.Lease)}
	case !mayRecover || held.Operation == "":
		return nil, false, ErrOutcomeUnknown
	}
	return g.settle(ctx, key, held)
}

// claim offers mine to the store and returns the record that key then has.
func (g *Guard) claim(ctx context.Context, key Key, mine Record, quota int) (held Record, age time.Duration, err error) {
	if err := ctx.Err(); err != nil {
		return Record{}, 0, err
	}
	// A claim cut off by its caller could still land, with nobody to run it.
	storeCtx, cancel := g.storeContext(ctx)
	defer cancel()
	entry, err := g.store.Claim(storeCtx, Claim{Key: key, Record: mine.encode(), Quota: quota, Retention: g.opts.Retention})
	if errors.Is(err, ErrQuota) {
		return Record{}, 0, err
	}
	if err != nil {
		if _, unclaimed := err.(unchangedError); !unclaimed { //nolint:errorlint // a wrapped promise must not count
			// Perhaps only the answer was lost. Nothing ran, so take the claim back.
			g.write(ctx, key, mine.encode(), nil)
		}
		return Record{}, 0, fmt.Errorf("idempotency: claiming the key: %w", err)
	}
	err = held.UnmarshalBinary(entry.Record)
	return held, entry.Age, err
}

// runClaimed calls run and records how it ended.
func (g *Guard) runClaimed(ctx context.Context, key Key, mine Record, deadline time.Time, run func(context.Context, OperationID) ([]byte, error)) ([]byte, error) {
	next := mine.ended(StateFailed, nil) // stands if run panics
	defer func() { g.write(ctx, key, mine.encode(), next) }()

	runCtx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	if err := runCtx.Err(); err != nil {
		next = nil
		return nil, fmt.Errorf("idempotency: claiming the key took all of the handler's time: %w", err)
	}
	result, err := run(runCtx, mine.Operation)
	if refusal, ok := err.(unchangedError); ok { //nolint:errorlint // a wrapped promise must not count
		next = nil
		return nil, refusal.error
	}
	if err != nil {
		return nil, outcomeUnknown(err)
	}
	next = mine.ended(StateDone, result)
	return result, nil
}

// settle asks the host what became of held's run, and records the answer.
func (g *Guard) settle(ctx context.Context, key Key, held Record) (result []byte, happened bool, err error) {
	recoverCtx, cancel := context.WithTimeout(ctx, g.opts.HandlerTimeout)
	defer cancel()
	outcome, result, err := g.opts.Recover(recoverCtx, key, held.Operation)
	switch {
	case err == nil && outcome == Happened:
		g.write(ctx, key, held.encode(), held.ended(StateDone, result))
		return result, true, nil
	case err == nil && outcome == NothingHappened:
		return nil, false, g.free(ctx, key, held)
	}
	return nil, false, outcomeUnknown(err)
}

func (g *Guard) free(ctx context.Context, key Key, held Record) error {
	if err := g.swap(ctx, key, held.encode(), nil); err != nil {
		return fmt.Errorf("idempotency: freeing the key: %w", err)
	}
	return nil
}

// swap replaces prev with next. Every record names its operation, so finding
// something else is no error: the key has been settled or claimed anew, and a
// late writer must leave it alone.
//
// A database that restarts should cost neither a result nor a key, so swap keeps
// trying until the store's time is up. Repeating a swap that landed changes nothing.
func (g *Guard) swap(ctx context.Context, key Key, prev, next []byte) error {
	ctx, cancel := g.storeContext(ctx)
	defer cancel()
	longest := max(time.Millisecond, min(g.opts.StoreTimeout/10, 500*time.Millisecond))
	for pause := time.Millisecond; ; pause = min(2*pause, longest) {
		err := g.store.Swap(ctx, key, prev, next)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// write is a swap whose failure does not change the call's answer.
func (g *Guard) write(ctx context.Context, key Key, prev, next []byte) {
	if err := g.swap(ctx, key, prev, next); err != nil && g.opts.OnStoreError != nil {
		g.opts.OnStoreError(ctx, key, err)
	}
}

func (g *Guard) storeContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), g.opts.StoreTimeout)
}

// retryAfter asks for as long again as the run has taken, so that a client
// which obeys it backs off.
func retryAfter(age, lease time.Duration) time.Duration {
	return max(time.Second, min(age, lease-age, 30*time.Second).Truncate(time.Second))
}
