package workflow

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// Advance runs the next stage of a resolution. It is the body of the host's
// background job, and is safe to call late, twice, or from two replicas at once.
// It does nothing if there is no work, or no such resolution.
//
// An error means that the store failed or ctx was cancelled: call it again
// later. A stage's own error is no error of Advance. The engine reports it,
// and arranges the next attempt itself. Give ctx a deadline that bounds one stage.
func (e *Engine) Advance(ctx context.Context, id contracts.Segment) error {
	r, err := e.load(ctx, id)
	if errors.Is(err, model.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	stage := e.stage(r.current().State)
	if stage == nil {
		return nil
	}
	stageErr := catchPanic(func() error { return stage(ctx, r) })
	if _, stored := errors.AsType[storeError](stageErr); stored || stageErr != nil && errors.Is(ctx.Err(), context.Canceled) {
		return stageErr // no fault of the stage, so it costs no attempt
	}

	ctx, cancel := overtime(ctx)
	defer cancel()
	if stageErr == nil {
		if err = e.save(ctx, r, ""); errors.Is(err, ErrQuota) {
			stageErr = &Verdict{reasonQuota, err}
		} else if isVerdict(err) {
			stageErr = err
		}
	}
	if stageErr != nil {
		err = e.stageFailed(ctx, r.record, stageErr)
	}
	if errors.Is(err, ErrStale) {
		return nil // a cancel or another worker came first, and arranged what follows
	}
	return err
}

// overtime returns the context in which to finish a stage. What the stage did is
// worth keeping, even if it used up the deadline.
func overtime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
}

// stage returns the background work of a state, or nil if it has none.
func (e *Engine) stage(state contracts.State) func(context.Context, *resolution) error {
	switch state {
	case searchingProviders:
		return e.askProviders
	case quarantining:
		return e.scan
	case processing:
		return e.process
	case rendering:
		return e.render
	case evaluating:
		return e.evaluate
	case promoting:
		return e.promote
	}
	return nil
}

// stageFailed counts a failed attempt against the record as the stage found it.
func (e *Engine) stageFailed(ctx context.Context, record Record, stageErr error) error {
	r, err := decode(record)
	if err != nil {
		return err
	}
	e.reportStage(ctx, r, stageErr)
	rev := r.current()
	rev.Tries++
	if verdict, ok := errors.AsType[*Verdict](stageErr); ok {
		reason, invalid := schema.Normalize(verdict.Reason)
		if invalid != nil {
			reason = reasonSourceRefused
		}
		err = rev.move(failed, reason)
	} else if rev.Tries >= e.cfg.MaxAttempts {
		err = rev.move(failed, reasonGaveUp)
	} else {
		rev.Failures++
	}
	if err != nil {
		return err
	}
	return e.save(ctx, r, "")
}

func (e *Engine) reportStage(ctx context.Context, r *resolution, err error) {
	e.cfg.Report(ctx, fmt.Errorf("workflow: resolution %s, %s: %w", r.id(), r.record.State, err))
}

// backoff returns the wait after a stage has failed so many times.
func backoff(failures int) time.Duration {
	if failures == 0 {
		return 0
	}
	return min(time.Second<<(2*min(failures-1, 5)), 5*time.Minute)
}

// A storeError is a failure of the store within a stage.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

// unfit returns the verdict on a model that breaks the contract, or nil if err is.
func unfit(err error) error {
	if err == nil {
		return nil
	}
	return &Verdict{reasonUnfit, err}
}

// catchPanic keeps a source that trips up the host's code from taking down its worker.
func catchPanic(f func() error) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("panic: %v\n%s", v, debug.Stack())
		}
	}()
	err = f()
	_ = errors.Is(err, ErrStale) // an error that holds a nil pointer panics when it is unwrapped, so let that be here
	return err
}
