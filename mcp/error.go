package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Error is a refusal, in words that a model can act on. Only Code is needed:
// each has a default message and hint. All but Cause is shown to the client.
//
// A handler that returns any code but REQUEST_UNAVAILABLE or OUTCOME_UNKNOWN
// promises that it changed nothing.
type Error struct {
	Code       Code
	Message    string         // what is wrong
	Hint       string         // what to do next
	Faults     []schema.Fault // where the arguments are wrong
	RetryAfter time.Duration  // how long to wait before calling again
	Challenge  *Challenge     // the token that would be admitted
	Cause      error          // for the host alone

	question *Question
}

// InvalidArguments returns the refusal that lists the faults of err, a
// [*schema.Error]. It returns any other err, nil included, as it is.
func InvalidArguments(err error) error {
	faults, ok := errors.AsType[*schema.Error](err)
	if !ok {
		return err
	}
	refusal := &Error{Code: CodeInvalidArguments, Faults: faults.Faults}
	if faults.Truncated {
		refusal.Message = "The arguments are not valid; these are only the first faults."
	}
	return refusal
}

// Refusal returns what a client may be told of err, or nil if err is nil: a copy
// of the [*Error] in it with the default words filled in, or else
// REQUEST_UNAVAILABLE with err as its cause.
//
// If the Error came wrapped in other words, the copy's cause has those words.
// If its Code is none of this package's, the refusal is REQUEST_UNAVAILABLE, with
// a cause that names the mistake.
func Refusal(err error) *Error {
	if err == nil {
		return nil
	}
	refusal := Error{Code: CodeUnavailable, Cause: err}
	if e, ok := errors.AsType[*Error](err); ok && e != nil {
		if message, _ := e.Code.words(); message == "" {
			refusal.Cause = fmt.Errorf("mcp: %q is not one of the package's codes, so this refusal was sent as a failure: %w", e.Code, e.explain(err))
		} else if refusal = *e; err.Error() != e.Error() {
			refusal.Cause = e.explain(err)
		}
	}
	message, hint := refusal.Code.words()
	refusal.Message, refusal.Hint = cmp.Or(refusal.Message, message), cmp.Or(refusal.Hint, hint)
	refusal.Faults = slices.Clone(refusal.Faults)
	if refusal.Challenge != nil {
		refusal.Challenge = new(*refusal.Challenge)
		refusal.Challenge.Scopes = slices.Clone(refusal.Challenge.Scopes)
	}
	return &refusal
}

// explain returns err, which is or wraps e, with the words of e's cause, which
// [Error.Error] leaves out.
func (e *Error) explain(err error) error {
	if e.Cause == nil {
		return err
	}
	return fmt.Errorf("%w: %w", err, e.Cause)
}

// Error returns the code and the message. It leaves out the cause, so it is
// safe to send.
func (e *Error) Error() string {
	message, _ := e.Code.words()
	return string(e.Code) + ": " + cmp.Or(e.Message, message)
}

// Unwrap returns the cause. A nil e, such as the Refusal of a success, has none.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.Cause
}

// Is reports whether target is an [*Error] with the code and the message of e,
// where no message means the code's default. So [errors.Is] finds a value such as
// model.ErrNotFound in a result's Refusal, which is a copy. To test for a kind of
// refusal, whatever its words, compare the Code.
func (e *Error) Is(target error) bool {
	t, ok := target.(*Error)
	return ok && e != nil && t != nil && e.Code == t.Code && e.Error() == t.Error()
}

// IsFailure reports whether the server failed, rather than declined.
// After a failure something may have changed.
func (e *Error) IsFailure() bool { return e.Code == CodeUnavailable || e.Code == CodeOutcomeUnknown }

// RPCCode returns the JSON-RPC error code for a refusal that is not sent as a
// tool result: -32603 for a failure, and otherwise -32602.
func (e *Error) RPCCode() int64 {
	if e.IsFailure() {
		return -32603
	}
	return -32602
}

// ReadRPC is [Error.RPCCode] for a refusal to read uri, and also gives the
// JSON-RPC error's data, if any. A missing resource names its URI there, unless
// that is longer than [MaxURI]; before protocol version 2026-07-28 its code is -32002.
func (e *Error) ReadRPC(uri, protocolVersion string) (code int64, data json.RawMessage) {
	if code = e.RPCCode(); e.Code != CodeNotFound {
		return code, nil
	}
	if protocolVersion < "2026-07-28" { // dates sort as text
		code = -32002
	}
	if len(uri) <= MaxURI {
		data = fmt.Appendf(nil, `{"uri":%s}`, plainJSON(uri))
	}
	return code, data
}

type wireError struct {
	Code       Code           `json:"code"`
	Message    string         `json:"error"`
	Hint       string         `json:"hint"`
	Faults     []schema.Fault `json:"faults,omitempty"`
	RetryAfter int64          `json:"retry_after_seconds,omitzero"`
}

// MarshalJSON writes code, error and hint, and where they apply faults and
// retry_after_seconds, which is rounded up.
func (e Error) MarshalJSON() ([]byte, error) {
	r := Refusal(&e)
	return json.Marshal(wireError{r.Code, r.Message, r.Hint, r.Faults, int64((max(r.RetryAfter, 0) + time.Second - 1) / time.Second)})
}

// UnmarshalJSON reads the text block of a refusal.
func (e *Error) UnmarshalJSON(data []byte) error {
	var w wireError
	err := json.Unmarshal(data, &w)
	*e = Error{Code: w.Code, Message: w.Message, Hint: w.Hint, Faults: w.Faults, RetryAfter: time.Duration(w.RetryAfter) * time.Second}
	return err
}

// scrub passes every text of e through clean, the cause's too.
func (e *Error) scrub(clean func(string) string) {
	e.Message, e.Hint = clean(e.Message), clean(e.Hint)
	for i, f := range e.Faults {
		e.Faults[i] = schema.Fault{Path: clean(f.Path), Code: schema.Code(clean(string(f.Code))), Rule: clean(f.Rule)}
	}
	if cause := e.Cause; cause != nil {
		e.Cause = &scrubbedError{clean(cause.Error()), func(target error) bool { return errors.Is(cause, target) }}
	}
}

// A scrubbedError answers errors.Is for an error that holds a secret, but gives
// no way to reach it.
type scrubbedError struct {
	text string
	is   func(error) bool
}

func (e *scrubbedError) Error() string        { return e.text }
func (e *scrubbedError) Is(target error) bool { return e.is(target) }
