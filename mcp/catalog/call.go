package catalog

import (
	"context"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// A call is the state of one request.
type call struct {
	*service
	config     *Config // as it was when the call began
	viewer     Viewer
	identified bool // the backend has said who the viewer is
	record     Invocation
}

func (s *service) begin(caller mcp.Caller, tool ToolName) *call {
	return &call{service: s, config: s.Settings.inForce(), viewer: Viewer{Caller: caller}, record: Invocation{TokenID: caller.TokenID, Tool: tool}}
}

// newTool puts the family's steps around handle.
func newTool[In, Out any](s *service, contract mcp.Contract[In, Out], handle func(*call, context.Context, In) (Out, error)) mcp.Tool {
	name, capability := ToolName(contract.Descriptor.Name), contract.Descriptor.Requires.Capability
	return mcp.NewTool(contract, mcp.Steps[*call, In, Out]{
		Access: func(_ context.Context, caller mcp.Caller) (*call, error) {
			c := s.begin(caller, name)
			if c.config.toggledOff(name) { // first, as for a name that the registry does not have
				return c, &mcp.Error{Code: mcp.CodeUnknownTool}
			}
			return c, c.config.access(caller, name, capability)
		},
		Admit: func(ctx context.Context, c *call) error { return c.admit(ctx) },
		Handle: func(ctx context.Context, c *call, in In) (out Out, err error) {
			c.note(in)
			if err := c.identify(ctx); err != nil {
				return out, hostError(err)
			}
			return handle(c, ctx, in)
		},
		Bind: func(c *call, _ In, out Out) error {
			c.note(out)
			return nil
		},
		Finish: func(ctx context.Context, c *call, refusal *mcp.Error) error { return c.finish(ctx, refusal) },
	})
}

func (c *call) note(v any) {
	if t, ok := v.(toucher); ok {
		t.touch(&c.record)
	}
}

func (c *call) admit(ctx context.Context) error {
	wait, err := c.Limiter.Take(ctx, c.config.Buckets(c.viewer.Caller, c.record.Tool))
	switch {
	case err != nil:
		return &mcp.Error{Code: mcp.CodeUnavailable, Cause: fmt.Errorf("the rate limiter: %w", err)}
	case wait > 0:
		return &mcp.Error{Code: mcp.CodeRateLimited, RetryAfter: wait}
	}
	return nil
}

func (c *call) identify(ctx context.Context) error {
	user, err := c.backend.User(ctx, c.viewer.Caller)
	if errors.Is(err, ErrNotFound) {
		return &mcp.Error{Code: mcp.CodeUnauthenticated}
	}
	if err != nil {
		return err
	}
	// A number that the audit event cannot hold must fail before anything is read.
	if user.Ref != 0 {
		if _, err := schema.Normalize(user.Ref); err != nil {
			return fmt.Errorf("catalog: the user's number: %w", err)
		}
	}
	c.viewer.User, c.identified = user, true
	return nil
}

func (c *call) finish(ctx context.Context, refusal *mcp.Error) error {
	var outcome mcp.Error
	if refusal != nil {
		outcome = *refusal
	}
	err := c.audit(ctx, outcome.Code)
	switch {
	case err == nil:
		return nil
	case outcome.Code == mcp.CodeUnknownTool: // any other code would show that the tool exists
		return &mcp.Error{Code: mcp.CodeUnknownTool, Cause: err}
	}
	return &mcp.Error{Code: mcp.CodeUnavailable, Cause: errors.Join(err, outcome.Cause)}
}

func (c *call) audit(ctx context.Context, refusal mcp.Code) error {
	ctx = context.WithoutCancel(ctx)
	if !c.identified && !c.viewer.Caller.IsAnonymous() {
		c.tryIdentify(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, auditTimeout)
	defer cancel()
	c.record.Actor, c.record.Refusal = c.viewer.Ref, refusal
	event, err := c.record.Event(c.NewID(), c.Now())
	if err == nil {
		err = c.Audit.Record(ctx, event)
	}
	if err != nil {
		return fmt.Errorf("writing the audit event: %w", err)
	}
	return nil
}

// tryIdentify finds the actor of a refused call. However the backend fails, the
// event must still be written: it has the token to go by.
func (c *call) tryIdentify(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, actorTimeout)
	defer cancel()
	defer func() { _ = recover() }()
	_ = c.identify(ctx)
}
