package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

const hintLook = "Do not repeat the call. Look at the present state first, or tell the user."

// Status returns the HTTP status that goes with a refusal of an action,
// whether it was called over HTTP or MCP. For nil it returns 200.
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
	switch {
	case errors.Is(refusal, errNoDraft):
		return 404
	case errors.Is(refusal, errTooLarge):
		return 422
	case errors.Is(refusal, errTooManyDrafts):
		return 429
	case errors.Is(refusal, errTimedOut):
		return 504
	}
	return 500
}

// The failures that have a status of their own. They share one code, and
// [mcp.Error.Is] tells them apart by their messages.
var (
	errNoDraft       = &mcp.Error{Code: mcp.CodeUnavailable, Message: "There is no such draft."}
	errTooLarge      = &mcp.Error{Code: mcp.CodeUnavailable, Message: fmt.Sprintf("The input and output together exceed %d bytes.", MaxResult)}
	errTooManyDrafts = &mcp.Error{Code: mcp.CodeUnavailable, Message: "There are too many drafts."}
	errTimedOut      = &mcp.Error{Code: mcp.CodeUnavailable, Message: "The call ran out of time or was cancelled."}
)

// failure returns one occurrence of such a failure.
func failure(kind *mcp.Error, hint string, cause error) error {
	return &mcp.Error{Code: kind.Code, Message: kind.Message, Hint: hint, Cause: cause}
}

func timedOut(ctx context.Context) error {
	return failure(errTimedOut, "", cmp.Or(ctx.Err(), context.DeadlineExceeded))
}

// outcomeUnknown returns the answer to a cause that came after writing had begun.
func outcomeUnknown(message string, cause error) error {
	if refusal, ok := errors.AsType[*mcp.Error](cause); ok && refusal.Unwrap() != nil {
		cause = fmt.Errorf("%w: %w", cause, refusal.Cause) // a refusal's own text leaves its cause out
	}
	return &mcp.Error{Code: mcp.CodeOutcomeUnknown, Message: message, Hint: hintLook, Cause: cause}
}

// hasCode reports whether a client would hear of err under one of the codes.
func hasCode(err error, codes ...mcp.Code) bool {
	return err != nil && slices.Contains(codes, mcp.Refusal(err).Code)
}
