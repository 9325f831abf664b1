package mcp

// A Code says why a request was refused.
type Code string

// The codes of all tool families.
const (
	CodeDisabled         Code = "DISABLED"
	CodeUnauthenticated  Code = "UNAUTHENTICATED"
	CodePermissionDenied Code = "PERMISSION_DENIED"
	CodeUnknownTool      Code = "UNKNOWN_TOOL"
	CodeRateLimited      Code = "RATE_LIMITED"
	CodeInvalidArguments Code = "INVALID_ARGUMENTS"
	CodeNotFound         Code = "NOT_FOUND"
	CodeConflict         Code = "CONFLICT"
	CodeInProgress       Code = "IN_PROGRESS"
	CodeOutcomeUnknown   Code = "OUTCOME_UNKNOWN"
	CodePrivacyBlocked   Code = "PRIVACY_BLOCKED"
	CodeUnavailable      Code = "REQUEST_UNAVAILABLE"
)

// CodeInputRequired is the code of an [Event] whose call ended in a [Question].
// The client gets the question and not this code. See [Ask].
const CodeInputRequired Code = "INPUT_REQUIRED"

// words returns the default message and hint of c, or "" if c is not a code.
func (c Code) words() (message, hint string) {
	switch c {
	case CodeDisabled:
		return "This feature is switched off.", "Do not retry. Tell the user that the server's operator has disabled it."
	case CodeUnauthenticated:
		return "Nobody is signed in.", "Ask the user to sign in to this server, then repeat the call."
	case CodePermissionDenied:
		return "The caller may not do this.", "Do not retry. Tell the user to ask an administrator for access."
	case CodeUnknownTool:
		return "There is no such tool.", "List the tools again and use one of those."
	case CodeRateLimited:
		return "There have been too many calls.", "Wait, then repeat the same call."
	case CodeInvalidArguments:
		return "The arguments are not valid.", "Correct each fault, then call again."
	case CodeNotFound:
		return "It does not exist, or is not the caller's to see.", "Check the id against an earlier result."
	case CodeConflict:
		return "The call does not fit the present state.", "Read the present state, then decide again."
	case CodeInProgress:
		return "This operation is still running.", "Wait, then repeat the call with the same idempotency key."
	case CodeOutcomeUnknown:
		return "The operation may or may not have taken effect.", "Do not repeat it under a new idempotency key. Look at the present state first, or tell the user."
	case CodePrivacyBlocked:
		return "The data may not be sent to any available provider.", "Do not retry with the same assets. Tell the user."
	case CodeUnavailable:
		return "The server could not complete the request.", "Try again later. If the call has an idempotency key, use the same one."
	case CodeInputRequired:
		return "The call needs an answer from the user.", "Ask the user, then repeat the call with their answer."
	}
	return "", ""
}
