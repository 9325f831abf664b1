package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/assetmcp/assetmcp/idempotency"
)

// ToolOptions configure [ToolFunc]. Nil options give a tool that anyone who is
// signed in may call, as often and for as long as they like.
type ToolOptions struct {
	// Title is the name that a client shows to people.
	Title string

	// Requires is what a caller needs, beside being signed in. It is enforced, and
	// the descriptor advertises it.
	Requires Requirements

	// Flags evaluates Requires.Flag, and is needed if that is set.
	Flags Flags

	// Hints tell a client what kind of tool it is. Nil means the protocol's cautious
	// default: it writes, may destroy, and may reach outside the host. Replays
	// makes it idempotent as well.
	Hints *Annotations

	// Timeout is how long a call may take. Then the function's context ends and
	// the client is answered, even if the function has not returned. With Replays
	// it takes the place of ReplayOptions.HandlerTimeout, and so must be shorter
	// than their Lease.
	Timeout time.Duration

	// RateLimit limits each caller's calls of this tool.
	RateLimit RateLimit

	// Replays makes the function run at most once for each idempotency key, and
	// answers a repeat with the first result. The input must then have one required
	// field of type [IdempotencyKey]. Replicas must share the store.
	Replays idempotency.Store

	// ReplayOptions tune that protocol. A result that their Recover returns is the
	// tool's output as JSON, and is checked like any other.
	ReplayOptions idempotency.Options
}

// A Call is what the function of a [ToolFunc] knows of one call, beside its input.
type Call struct {
	Caller Caller

	// Operation names this run, if the tool has Replays. Keep it with the write,
	// so that [idempotency.Options.Recover] can tell whether the write happened.
	Operation idempotency.OperationID

	deadline   time.Time // zero without a Timeout
	writeBegun atomic.Bool
}

// BeginWrite says that the function is about to change something. A refusal
// promises that nothing changed, so one that the function returns from here on,
// perhaps passed up from a later look-up, is answered as OUTCOME_UNKNOWN and does
// not free the idempotency key.
func (c *Call) BeginWrite() { c.writeBegun.Store(true) }

// ToolFunc returns a tool that is served by fn. In and Out are structs, declared
// for package [schema]: they give the tool's schemas, fn sees only valid input,
// and its output is checked before it is sent.
//
// To refuse, fn returns an [*Error]. Any other error reaches the client as
// REQUEST_UNAVAILABLE in fixed words. [NewRegistry] reports any mistake in the
// types or the options.
func ToolFunc[In, Out any](name, description string, fn func(context.Context, *Call, In) (Out, error), opts *ToolOptions) Tool {
	f := &funcTool[In, Out]{ToolOptions: *cmp.Or(opts, &ToolOptions{}), name: name, fn: fn}
	f.Requires.Scopes = slices.Clone(f.Requires.Scopes)
	f.hints = *cmp.Or(f.Hints, &defaultHints)
	f.hints.Idempotent = f.hints.Idempotent || f.Replays != nil

	t := NewTool(Contract[In, Out]{Descriptor: Descriptor{
		Name: name, Title: f.Title, Description: description, Annotations: f.hints, Requires: f.Requires,
	}}, Steps[*Call, In, Out]{Access: f.access, Around: f.around, Handle: f.handle})
	if t.limit = f.RateLimit; t.err == nil {
		t.err = f.setUp(description)
	}
	return t
}

type funcTool[In, Out any] struct {
	ToolOptions
	name     string
	fn       func(context.Context, *Call, In) (Out, error)
	hints    Annotations
	guard    *idempotency.Guard // nil without Replays
	keyField []int              // the index of In's IdempotencyKey
}

func (f *funcTool[In, Out]) setUp(description string) error {
	switch {
	case f.fn == nil || description == "":
		return errors.New("it needs a description and a function")
	case f.Requires.Flag != "" && f.Flags == nil:
		return errors.New("it requires a flag, so it needs ToolOptions.Flags")
	case f.Timeout < 0:
		return errors.New("its Timeout cannot be negative")
	}
	return f.setUpReplays()
}

func (f *funcTool[In, Out]) access(ctx context.Context, caller Caller) (*Call, error) {
	return &Call{Caller: caller}, f.Requires.Check(ctx, f.Flags, caller)
}

func (f *funcTool[In, Out]) handle(ctx context.Context, call *Call, in In) (out Out, err error) {
	if !call.deadline.IsZero() { // a guard's run is not bound by the deadline of its caller
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, call.deadline)
		defer cancel()
		if err := ctx.Err(); err != nil { // started now, the function would only fail, and cost the key
			return out, idempotency.Unchanged(err)
		}
	}
	out, err = f.fn(ctx, call, in)
	switch {
	case err == nil:
	case call.writeBegun.Load() && !Refusal(err).IsFailure():
		err = &Error{Code: CodeOutcomeUnknown, Cause: fmt.Errorf("a refusal after BeginWrite: %w", err)}
	case call.writeBegun.Load():
		err = fmt.Errorf("after BeginWrite: %w", err) // wrapped, an idempotency.Unchanged frees no key
	}
	return out, err
}

// around keeps the call to its time limit. The work goes on after that, so that a
// late result is still stored for a repeat to find.
func (f *funcTool[In, Out]) around(ctx context.Context, call *Call, in In, run func(context.Context, *Call) (Out, error)) (Out, error) {
	if f.Timeout == 0 {
		return f.once(ctx, call, in, run)
	}
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	call.deadline, _ = ctx.Deadline()

	var out, none Out
	done := make(chan error, 1)
	go func() {
		done <- protect(func() (err error) {
			out, err = f.once(ctx, call, in, run)
			return err
		})
	}()
	select {
	case err := <-done:
		if errors.Is(err, context.DeadlineExceeded) && !time.Now().Before(call.deadline) {
			return none, f.cutShort(err)
		}
		return out, err
	case <-ctx.Done():
		return none, f.cutShort(ctx.Err())
	}
}

func (f *funcTool[In, Out]) cutShort(cause error) error {
	refusal := &Error{Code: CodeUnavailable, Message: "The call ran out of time or was cancelled.", Cause: cause}
	if !f.hints.ReadOnly && !f.hints.Idempotent { // then "try again" could do it twice
		refusal.Code, refusal.Hint = CodeOutcomeUnknown, "It may have taken effect. Look at the present state before you repeat it, or tell the user."
	}
	return refusal
}
