package action

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// A task is a call of the host's or a plugin's code. It runs on a goroutine of
// its own, so that a request need not wait for code that ignores its context.
type task[T any] struct {
	done  chan struct{} // closed once value and err are set
	value T
	err   error
}

// start runs op as a task. A panic becomes its error.
func start[T any](op func() (T, error)) *task[T] {
	t := &task[T]{done: make(chan struct{}), err: errExited}
	go func() {
		defer close(t.done)
		defer func() {
			if v := recover(); v != nil {
				t.err = fmt.Errorf("panic: %v\n%s", v, debug.Stack())
			}
		}()
		t.value, t.err = op()
	}()
	return t
}

var errExited = errors.New("the goroutine exited")

// startError is start for an op with no result.
func startError(op func() error) *task[struct{}] {
	return start(func() (struct{}, error) { return struct{}{}, op() })
}

// wait returns the task's result, unless ctx ends first.
func (t *task[T]) wait(ctx context.Context) (zero T, _ error) {
	select {
	case <-t.done:
		// An op that heeds ctx may be the first to notice its end.
		if t.err == nil || !isOver(ctx) {
			return t.value, t.err
		}
	case <-ctx.Done():
	}
	return zero, timedOut(ctx)
}

// await runs op, unless ctx has ended, and waits no longer than ctx lasts.
func await[T any](ctx context.Context, op func() (T, error)) (zero T, _ error) {
	if isOver(ctx) {
		return zero, timedOut(ctx)
	}
	return start(op).wait(ctx)
}

// awaitError is await for an op with no result.
func awaitError(ctx context.Context, op func() error) error {
	_, err := await(ctx, func() (struct{}, error) { return struct{}{}, op() })
	return err
}

// isOver does not wait for the timer of a deadline that has passed.
func isOver(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ctx.Err() != nil || ok && !time.Now().Before(deadline)
}
