package idempotency

import (
	"errors"
	"fmt"
	"time"
)

var (
	// ErrConflict means that the key was used before, with other input.
	ErrConflict = errors.New("idempotency: the key was already used with other input")

	// ErrOutcomeUnknown means that the key's run failed or never reported
	// back, and may have taken effect. Trying a new key could do it twice.
	ErrOutcomeUnknown = errors.New("idempotency: the outcome of the operation is unknown")

	// ErrQuota means that there is no room for a new key until some records
	// expire. Keys that have a record are still answered.
	ErrQuota = errors.New("idempotency: too many live keys")

	// ErrStoreFull is the [ErrQuota] of a store that has no room for anyone's new
	// keys. The requester is not at fault, and the operator should hear of it.
	ErrStoreFull = fmt.Errorf("%w: the store is full", ErrQuota)
)

// An InProgressError means that another call is running the key's operation.
type InProgressError struct {
	// RetryAfter is how long to wait before asking again: whole seconds, from
	// 1 to 30, growing with the time that the run has taken so far.
	RetryAfter time.Duration
}

func (e *InProgressError) Error() string {
	return fmt.Sprintf("idempotency: the operation is in progress; ask again in %v", e.RetryAfter)
}

// Unchanged marks err as a refusal that changed nothing. A run that returns it
// frees its key, and [Guard.Do] returns err itself. A [Store] may return it from
// Claim.
//
// The promise counts only when the run returns it as it is. Wrapped in another
// error it may speak for just one step of the run, so it is a failure like any
// other.
func Unchanged(err error) error {
	if err == nil {
		err = errors.New("idempotency: the operation was refused and changed nothing")
	}
	return unchangedError{err}
}

type unchangedError struct{ error }

func (e unchangedError) Unwrap() error { return e.error }

func outcomeUnknown(cause error) error {
	if cause == nil {
		return ErrOutcomeUnknown
	}
	return fmt.Errorf("%w: %w", ErrOutcomeUnknown, cause)
}
