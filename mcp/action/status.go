package action

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

const hintLook = "Do not repeat the call. Look at the present state first, or tell the user."

// Status returns the HTTP status that goes with a refusal of an action in
// either channel, or 200 for nil.
func Status(refusal *mcp.Error) int {
	if refusal == nil {
		return 200
	}
	switch refusal.Code {
	case mcp.CodeInvalidArguments:
		if slices.ContainsFunc(refusal.Faults, func(f schema.Fault) bool { return f.Code == schema.CodeSize && f.Path == "" }) {
			return 413
		}
		return 400
	case mcp.CodeUnauthenticated:
		return 401
	case mcp.CodePermissionDenied, mcp.CodeDisabled, mcp.CodePrivacyBlocked:
		return 403
	case mcp.CodeUnknownTool, mcp.CodeNotFound:
		return 404
	case mcp.CodeConflict, mcp.CodeInProgress:
		return 409
	case mcp.CodeRateLimited:
		return 429
	}
	if cause, ok := errors.AsType[*statusError](refusal.Cause); ok {
		return cause.status
	}
	return 500
}

// A statusError is the cause of a failure whose status is not 500. Failures
// share two codes, so the code cannot carry it.
type statusError struct {
	status int
	error
}

func (e *statusError) Unwrap() error { return e.error }

func failure(status int, message, hint string, cause error) error {
	return &mcp.Error{Code: mcp.CodeUnavailable, Message: message, Hint: hint, Cause: &statusError{status, cmp.Or(cause, errors.New(message))}}
}

func timedOut(ctx context.Context) error {
	return failure(504, "The call ran out of time or was cancelled.", "", cmp.Or(ctx.Err(), context.DeadlineExceeded))
}
