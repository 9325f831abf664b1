package mcp

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A toolCall takes one call through the steps.
type toolCall[S, In, Out any] struct {
	contract *Contract[In, Out]
	steps    *Steps[S, In, Out]
	state    S
	in       In
}

func (c *toolCall[S, In, Out]) serve(ctx context.Context, caller Caller, a admission) (Result, *Error) {
	var result Result
	refusal := c.refusal(protect(func() (err error) {
		if err = c.receive(ctx, caller, a); err == nil {
			result, err = c.answer(ctx)
		}
		return err
	}))
	if c.steps.Finish != nil {
		if err := protect(func() error { return c.steps.Finish(ctx, c.state, refusal) }); err != nil {
			refusal = c.refusal(err)
		}
	}
	return result, refusal
}

// challenge ends the call if Access refuses it with a [Challenge], and returns
// that refusal. Otherwise it has no effects and returns nil.
func (c *toolCall[S, In, Out]) challenge(ctx context.Context, caller Caller) *Error {
	refusal := c.refusal(protect(func() (err error) {
		c.state, err = c.steps.Access(ctx, caller)
		return err
	}))
	if refusal == nil || refusal.Challenge == nil {
		return nil
	}
	if c.steps.Finish != nil {
		// There is no result to withhold, so the challenge stands.
		refusal.Cause = errors.Join(refusal.Cause, protect(func() error { return c.steps.Finish(ctx, c.state, refusal) }))
	}
	return refusal
}

func (c *toolCall[S, In, Out]) receive(ctx context.Context, caller Caller, a admission) (err error) {
	if c.state, err = c.steps.Access(ctx, caller); err != nil {
		return err
	}
	if err := a.spend(); err != nil {
		return err
	}
	if c.steps.Admit != nil {
		if err := c.steps.Admit(ctx, c.state); err != nil {
			return err
		}
	}
	c.in, err = c.contract.parse(a.arguments())
	return InvalidArguments(err)
}

func (c *toolCall[S, In, Out]) answer(ctx context.Context) (_ Result, err error) {
	var out Out
	if c.steps.Around != nil {
		out, err = c.steps.Around(ctx, c.state, c.in, c.run)
	} else {
		out, err = c.run(ctx, c.state)
	}
	var images []Content
	if err == nil && c.steps.Images != nil {
		images, err = c.steps.Images(ctx, c.state, out)
	}
	if err != nil {
		return Result{}, err
	}
	output, err := schema.Marshal(out)
	return NewResult(output, images...), err
}

// run has its own protection, because Around may call it on another goroutine.
func (c *toolCall[S, In, Out]) run(ctx context.Context, state S) (out Out, err error) {
	err = protect(func() error {
		if out, err = c.steps.Handle(ctx, state, c.in); err != nil {
			return err
		}
		if out, err = schema.Normalize(out); err == nil && c.steps.Bind != nil {
			err = c.steps.Bind(state, c.in, out)
		}
		if err != nil {
			// Whatever Bind returned, the handler has run: this is no refusal.
			return &Error{Code: CodeUnavailable, Cause: fmt.Errorf("the handler's output is not valid: %w", err)}
		}
		return nil
	})
	return out, err
}

func (c *toolCall[S, In, Out]) refusal(err error) *Error {
	if c.steps.Scrub == nil {
		return safeRefusal(err, nil)
	}
	return safeRefusal(err, func(text string) string { return c.steps.Scrub(c.in, text) })
}

// safeRefusal returns the [Refusal] for err, scrubbed if clean is set. An error's
// own methods can panic, as those of a nil pointer do; the observer gets no such cause.
func safeRefusal(err error, clean func(string) string) (refusal *Error) {
	if protect(func() error {
		if refusal = Refusal(err); refusal != nil && refusal.Cause != nil {
			_ = refusal.Cause.Error()
		}
		if refusal != nil && clean != nil {
			refusal.scrub(clean)
		}
		return nil
	}) != nil {
		return Refusal(fmt.Errorf("an error of type %T panicked", err))
	}
	return refusal
}

// protect returns a panic of f as an error.
func protect(f func() error) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("panic: %v\n%s", v, debug.Stack())
		}
	}()
	return f()
}
