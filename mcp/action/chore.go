package action

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// A chore brings a proposal's stored state in line with what has happened. It
// outlasts the request that began it, and a fault of the store, for as long as
// a proposal can live.
type chore struct {
	opts  *Options
	done  chan struct{}
	fault atomic.Pointer[error] // the store's latest
}

const (
	patience   = 2 * time.Second // how long a refusal is held back for its chore
	firstPause = 10 * time.Millisecond
	maxPause   = time.Second
)

func (s *Set) startChore(ctx context.Context, work func(context.Context, *chore)) *chore {
	c := &chore{opts: &s.opts, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.opts.Lifetime)
		defer cancel()
		work(ctx, c)
	}()
	return c
}

// swap repeats [Store.Swap] until the store answers, or ctx ends.
func (c *chore) swap(ctx context.Context, id string, from, to State) (moved, answered bool) {
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, maxPause) {
		try := start(func() (bool, error) {
			ctx, cancel := context.WithTimeout(ctx, c.opts.Timeout)
			defer cancel()
			return c.opts.Store.Swap(ctx, KindProposal, id, from, to)
		})
		<-try.done // a try that was left behind could overtake a later change
		if try.err == nil {
			return try.value, true
		}
		c.fault.Store(&try.err)
		time.Sleep(pause)
	}
	return false, false
}

// wait gives the chore some time to end. If it has not, the error is for the
// observer, and the chore goes on.
func (c *chore) wait(limit time.Duration) error {
	select {
	case <-c.done:
		return nil
	case <-time.After(limit):
	}
	cause := context.DeadlineExceeded
	if fault := c.fault.Load(); fault != nil {
		cause = *fault
	}
	return fmt.Errorf("action: a proposal's state is not stored yet, and is still being tried: %w", cause)
}
