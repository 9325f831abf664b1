package action

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/action/items"
)

// An Actor is a user or a service. It owns the drafts and proposals of its calls.
type Actor struct {
	Kind mcp.CallerKind // never empty
	ID   string         // the caller's Subject
}

func actorOf(caller mcp.Caller) Actor {
	if caller.IsUser() {
		return Actor{mcp.CallerUser, caller.Subject}
	}
	return Actor{caller.Kind, caller.Subject}
}

// A Call is what a handler may know and use. Its items and connection stop
// working when the handler returns or its time is up, whatever context they are
// given. It is safe for concurrent use.
type Call struct {
	set      *Set
	endpoint *endpoint
	channel  channel
	caller   mcp.Caller
	link     connection.Link
	deadline time.Time
	running  context.Context // ends when the handler may no longer act

	mu        sync.Mutex
	writes    int      // begun, and not known to have changed nothing
	proposals []string // the ids of those that it has stored
}

// Actor returns who is calling.
func (c *Call) Actor() Actor { return actorOf(c.caller) }

// IsSuperuser reports whether the actor is a superuser.
func (c *Call) IsSuperuser() bool { return c.caller.Superuser }

// Items returns the host's collections, as far as this call may use them.
func (c *Call) Items() *items.Service {
	return items.NewService(callItems{c, c.set.opts.Items}, items.Access{
		Caller:        c.caller,
		Read:          c.endpoint.may(ItemsRead),
		Write:         c.endpoint.may(ItemsWrite) && !c.endpoint.ReadOnly,
		PublishedOnly: c.channel == overMCP,
	})
}

// BeginWrite says that the handler is about to change something. If it returns an
// error, the handler must not write. Otherwise a later failure of the call is
// OUTCOME_UNKNOWN, so that no client retries blindly. Writes through [Call.Items]
// call it themselves.
func (c *Call) BeginWrite() error {
	if c.endpoint.ReadOnly {
		return &mcp.Error{Code: mcp.CodePermissionDenied, Message: "This action is read-only."}
	}
	return c.whileRunning(func() { c.writes++ })
}

// whileRunning notes something that the handler does, unless its time is over.
// Thanks to the lock, finish sees all that was not refused.
func (c *Call) whileRunning(note func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if isOver(c.running) {
		return timedOut(c.running)
	}
	note()
	return nil
}

// finish withdraws the proposals of a refused call, and returns refusal as the
// client should hear it, given what the call has written. c is nil if the call
// was not admitted.
func (c *Call) finish(ctx context.Context, refusal *mcp.Error) error {
	if c == nil || refusal == nil {
		return nil
	}
	c.mu.Lock()
	wrote, proposals := c.writes > 0, c.proposals
	c.mu.Unlock()
	if refusal.Code == mcp.CodeUnknownTool { // a handler cannot disown its tool
		refusal = &mcp.Error{Code: mcp.CodeUnavailable, Cause: refusal}
	}
	if err := c.set.withdraw(ctx, proposals); err != nil {
		refusal.Cause = errors.Join(refusal.Cause, err)
	}
	switch {
	case wrote && refusal.IsFailure():
		return outcomeUnknown("The action failed after it had begun to write.", refusal)
	case wrote: // its own advice may be to call again, which would write twice
		refusal.Hint, refusal.RetryAfter = "The action had already written, and that was not undone. "+hintLook, 0
	}
	return refusal
}

// during runs op, unless the handler's time is over, with a context that ends
// when either ctx or that time does.
func during[T any](ctx context.Context, c *Call, op func(context.Context) (T, error)) (T, error) {
	if isOver(c.running) {
		var zero T
		return zero, timedOut(c.running)
	}
	ctx, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	defer context.AfterFunc(c.running, cancel)()
	return op(ctx)
}

// callItems is the host's store for as long as one handler may act.
type callItems struct {
	call  *Call
	store items.Store
}

func (s callItems) Collections(ctx context.Context) (items.Collections, error) {
	return during(ctx, s.call, s.store.Collections)
}

func (s callItems) Grants(ctx context.Context, caller mcp.Caller) (items.Grants, error) {
	return during(ctx, s.call, func(ctx context.Context) (items.Grants, error) { return s.store.Grants(ctx, caller) })
}

func (s callItems) Select(ctx context.Context, caller mcp.Caller, selection items.Selection) ([]items.Item, error) {
	return during(ctx, s.call, func(ctx context.Context) ([]items.Item, error) { return s.store.Select(ctx, caller, selection) })
}

func (s callItems) Commit(ctx context.Context, caller mcp.Caller, writes []items.Write) ([]*items.Item, error) {
	return during(ctx, s.call, func(ctx context.Context) ([]*items.Item, error) {
		if err := s.call.BeginWrite(); err != nil {
			return nil, err
		}
		stored, err := s.store.Commit(ctx, caller, writes)
		if refusal := mcp.Refusal(err); refusal != nil && !refusal.IsFailure() {
			s.call.mu.Lock()
			defer s.call.mu.Unlock()
			s.call.writes--
		}
		return stored, err
	})
}
