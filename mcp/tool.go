package mcp

import (
	"context"
	"errors"
)

// Steps are what a family does for one tool. The registry runs them in the
// order written here and stops at the first error, except that Finish always
// runs. Only Access and Handle are needed.
//
// S is the family's state for one call. Access makes it and the others get it.
type Steps[S, In, Out any] struct {
	// Access decides whether the caller may use the tool. It also decides
	// listings, so it must have no effects.
	Access func(context.Context, Caller) (S, error)

	// Admit spends what a call costs, once it has passed any [RateLimit].
	// After it the arguments are repaired, if that is on, and parsed.
	Admit func(context.Context, S) error

	// Around wraps run, which is Handle, normalizing its output and Bind.
	// It may answer without run, as a replay does, but then checks its output itself.
	Around func(ctx context.Context, s S, in In, run func(context.Context, S) (Out, error)) (Out, error)

	// Handle does the work.
	Handle func(context.Context, S, In) (Out, error)

	// Bind checks that a valid output answers this input.
	Bind func(S, In, Out) error

	// Images returns the image blocks that go with an output.
	Images func(context.Context, S, Out) ([]Content, error)

	// Scrub removes the input's secrets from each text of a refusal and its cause.
	Scrub func(in In, text string) string

	// Finish hears how the call ended: refusal is nil for a success. Its S is
	// whatever Access returned, even beside an error. An error of its own
	// replaces the outcome.
	Finish func(ctx context.Context, s S, refusal *Error) error
}

// A Tool is a definition with the steps that serve it.
type Tool struct {
	*Definition
	err    error
	limit  RateLimit
	access func(context.Context, Caller) error
	serve  func(ctx context.Context, caller Caller, a admission) (Result, *Error)

	challenge func(context.Context, Caller) *Error
}

// An admission is the registry's part of a call, which comes once access is granted.
type admission struct {
	spend     func() error  // counts the call against the rate limits
	arguments func() []byte // repaired, if that is on
}

// NewTool joins a contract and its steps. [NewRegistry] reports any mistake in them.
func NewTool[S, In, Out any](c Contract[In, Out], steps Steps[S, In, Out]) Tool {
	t := Tool{Definition: c.Definition(), err: c.check()}
	if steps.Access == nil || steps.Handle == nil {
		t.err = errors.Join(t.err, errors.New("it needs the steps Access and Handle"))
	}
	t.access = func(ctx context.Context, caller Caller) error {
		_, err := steps.Access(ctx, caller)
		return err
	}
	t.challenge = func(ctx context.Context, caller Caller) *Error {
		call := toolCall[S, In, Out]{contract: &c, steps: &steps}
		return call.challenge(ctx, caller)
	}
	t.serve = func(ctx context.Context, caller Caller, a admission) (Result, *Error) {
		call := toolCall[S, In, Out]{contract: &c, steps: &steps}
		return call.serve(ctx, caller, a)
	}
	return t
}
