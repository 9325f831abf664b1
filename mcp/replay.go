package mcp

import (
	"errors"

	"github.com/assetmcp/assetmcp/idempotency"
)

// GuardRefusal returns the refusal for an error of [idempotency.Guard.Do], or nil
// for nil. It is for a family that uses a guard by itself, so that a model gets
// the same advice from every tool.
//
// An [*Error] that the run returned in [idempotency.Unchanged] stays as it is.
// A store that failed or is full gives REQUEST_UNAVAILABLE, with err as the cause.
func GuardRefusal(err error) error {
	if _, refused := err.(*Error); refused || err == nil { //nolint:errorlint // the guard wraps a store's error, which is no refusal
		return err
	}
	var running *idempotency.InProgressError
	switch {
	case errors.Is(err, idempotency.ErrOutcomeUnknown):
		return &Error{Code: CodeOutcomeUnknown, Cause: err}
	case errors.As(err, &running):
		return &Error{Code: CodeInProgress, RetryAfter: running.RetryAfter}
	case errors.Is(err, idempotency.ErrConflict):
		return &Error{
			Code:    CodeConflict,
			Message: "The idempotency key was already used with other arguments.",
			Hint:    "To repeat that operation, send its arguments unchanged. For a different operation, use a new key.",
		}
	case errors.Is(err, idempotency.ErrQuota) && !errors.Is(err, idempotency.ErrStoreFull):
		return &Error{
			Code:    CodeRateLimited,
			Message: "The caller has started too many operations with this tool.",
			Hint:    "Do not start more for now. Keys that were used before still get their answers.",
		}
	}
	return &Error{Code: CodeUnavailable, Cause: err}
}
