package mcp

import (
	"context"
	"encoding/json"
)

// A Question is put to the user by the client, which then repeats its call with
// the [Answer]. The protocol calls this elicitation, in form mode.
type Question struct {
	// Message is the question, in plain text.
	Message string

	// Schema is the JSON Schema of a flat form for the user to fill in. If it is
	// nil, the form is empty and the user only accepts or declines.
	Schema json.RawMessage

	// State is the protocol's requestState, which comes back with the answer.
	// The client can read and change it, so it must be signed, and be bound to the
	// caller, the call and an expiry.
	State string
}

// An Answer is what the client says that its user did with a [Question].
// The registry checks none of it.
type Answer struct {
	Action  AnswerAction
	Content json.RawMessage // the filled-in form, if there was one
	State   string          // the State of the question
}

// An AnswerAction is the user's choice. Only [AnswerAccept] means yes.
type AnswerAction string

// The choices that the protocol offers.
const (
	AnswerAccept  AnswerAction = "accept"
	AnswerDecline AnswerAction = "decline"
	AnswerCancel  AnswerAction = "cancel" // the user closed the question without choosing
)

// Ask returns the error with which a step ends its call in order to put q to the
// user. Like any refusal, it promises that nothing has changed. When the client
// repeats the call, every step runs again, and [Answered] has the answer.
//
// If the client cannot ask its user, the error is a PERMISSION_DENIED refusal
// that says so. That is always the case under [Registry.Call].
func Ask(ctx context.Context, q Question) error {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); !ok || !x.canAsk {
		return &Error{
			Code:    CodePermissionDenied,
			Message: "This call needs an answer from the user, and this client cannot ask them: it does not support elicitation.",
			Hint:    "Do not retry. Nothing was changed. Tell the user to do this from a client that supports MCP elicitation.",
		}
	}
	if q.Schema == nil {
		q.Schema = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return &Error{Code: CodeInputRequired, question: &q}
}

// Answered returns the answer that came with the call that ctx belongs to, if any.
// The step must verify its State before it believes it.
func Answered(ctx context.Context) (Answer, bool) {
	x, ok := ctx.Value(exchangeKey{}).(*exchange)
	if !ok || !x.canAsk || x.answer == nil {
		return Answer{}, false
	}
	return *x.answer, true
}
