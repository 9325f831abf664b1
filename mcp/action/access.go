package action

import (
	"context"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/internal/memo"
)

// A Gate says who may call an action. Passing it grants no access to data.
type Gate string

// The gates.
const (
	Authenticated Gate = "authenticated" // any user or service
	Superuser     Gate = "superuser"     // only a caller with mcp.Caller.Superuser set
)

func authenticate(caller mcp.Caller) error {
	if !caller.IsUser() && (caller.IsAnonymous() || caller.Kind != mcp.CallerService) {
		return &mcp.Error{Code: mcp.CodeUnauthenticated, Challenge: &mcp.Challenge{}}
	}
	return nil
}

// permit checks the action's gate, and then the write scope.
func (s *Set) permit(ctx context.Context, caller mcp.Caller, e *endpoint) error {
	switch err := authenticate(caller); {
	case err != nil:
		return err
	case e.Gate == Superuser && !caller.Superuser:
		return &mcp.Error{Code: mcp.CodePermissionDenied, Message: "Only a superuser may use this action."}
	case e.ReadOnly:
		return nil
	}
	return s.requireWriteScope(ctx, caller)
}

// requireWriteScope enforces a scope that descriptors do not advertise: a
// registry would then list the action to every token.
func (s *Set) requireWriteScope(ctx context.Context, caller mcp.Caller) error {
	if s.opts.WriteScope == "" {
		return nil
	}
	return mcp.Requirements{Scopes: []string{s.opts.WriteScope}}.Check(ctx, nil, caller)
}

// admit decides whether the caller may use the action, and starts the call's time.
func (s *Set) admit(ctx context.Context, caller mcp.Caller, e *endpoint, ch channel) (*Call, error) {
	if err := s.permit(ctx, caller, e); err != nil {
		return nil, err
	}
	c := &Call{set: s, endpoint: e, channel: ch, caller: caller, deadline: time.Now().Add(s.opts.Timeout)}
	if e.Connection == "" {
		return c, nil
	}
	if !caller.IsUser() || !e.may(ConnectionPermission(e.Connection)) {
		return nil, notConnected()
	}
	id, err := s.activeConnection(ctx, e.Connection, caller.Subject)
	if memo.InListing(ctx) && hasCode(err, mcp.CodeUnavailable, mcp.CodeOutcomeUnknown, mcp.CodeRateLimited, mcp.CodeInProgress) {
		return nil, nil // the provider cannot say, so the action is listed and its call decides
	}
	if err == nil && id == "" {
		err = notConnected()
	}
	c.link = connection.Link{User: caller.Subject, ID: id}
	return c, err
}

// activeConnection asks the provider, once for a whole listing.
func (s *Set) activeConnection(ctx context.Context, provider, user string) (string, error) {
	type question struct {
		set            *Set
		provider, user string
	}
	return memo.Do(ctx, question{s, provider, user}, func() (string, error) {
		limit := s.opts.Timeout
		if memo.InListing(ctx) { // every other tool waits too
			limit = min(limit, Timeout)
		}
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return await(ctx, func() (string, error) { return s.opts.Connections[provider].Active(ctx, user) })
	})
}

// admitToAny admits a caller to whom some action would be listed.
func (s *Set) admitToAny(ctx context.Context, caller mcp.Caller) (_ mcp.Caller, refusal error) {
	if !memo.InListing(ctx) {
		ctx = memo.Begin(ctx)
	}
	for _, e := range s.endpoints {
		if _, refusal = s.admit(ctx, caller, e, overMCP); refusal == nil {
			break
		}
	}
	return caller, refusal
}
