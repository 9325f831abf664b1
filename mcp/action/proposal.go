package action

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

// A Proposal is a write that waits for its owner's consent. It can be a field of
// an action's output. Title, Target and Content are the provider's preview of it.
type Proposal struct {
	ID        string               `json:"id"`
	Provider  string               `json:"provider"` // the action's Spec.Connection
	Operation connection.Operation `json:"operation"`
	Title     string               `json:"title"`
	Target    string               `json:"target"`
	Content   string               `json:"content"`
	ExpiresAt string               `json:"expiresAt"` // UTC, with milliseconds
}

// A storedProposal is the data of a proposal's record. Hosts hold these bytes,
// so a change needs a new version and a reader for this one.
type storedProposal struct {
	Version     int             `json:"version" const:"1"`
	Connection  string          `json:"connection"`
	Fingerprint string          `json:"fingerprint"`
	Arguments   json.RawMessage `json:"arguments"`
	Proposal    Proposal        `json:"proposal"`
}

// A shownProposal is what the routes of a proposal answer with.
type shownProposal struct {
	Proposal
	State State `json:"state" enum:"pending,cancelled,executing,succeeded,failed,uncertain"`
}

// An openProposal is a live proposal in its owner's hands.
type openProposal struct {
	storedProposal
	set      *Set
	record   Record
	openedAt time.Time
	provider connection.Provider
	link     connection.Link
}

// GetProposal answers with the caller's [Proposal] and its "state". A proposal
// that is someone else's, has expired, or was made under an earlier connection
// is a 404. The host chooses the routes of this method, of [Set.ConfirmProposal]
// and of [Set.CancelProposal]. None of the three has an MCP tool.
func (s *Set) GetProposal(ctx context.Context, caller mcp.Caller, id string) Response {
	return s.respond(ctx, "GetProposal", caller, func(*mcp.Event) ([]byte, error) {
		return s.withProposal(ctx, caller, id, func(context.Context, *openProposal) error { return nil })
	})
}

// CancelProposal withdraws a proposal, and then answers as [Set.GetProposal]
// does. A proposal that is not pending is a 404.
func (s *Set) CancelProposal(ctx context.Context, caller mcp.Caller, id string) Response {
	return s.respond(ctx, "CancelProposal", caller, func(*mcp.Event) ([]byte, error) {
		return s.withProposal(ctx, caller, id, func(ctx context.Context, p *openProposal) error { return p.leavePending(ctx, Cancelled) })
	})
}

// withProposal takes one step with a proposal, and returns it as JSON.
func (s *Set) withProposal(ctx context.Context, caller mcp.Caller, id string, step func(context.Context, *openProposal) error) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	p, err := s.openProposal(ctx, caller, id)
	if err == nil {
		err = step(ctx, p)
	}
	if errors.Is(err, ErrNoRecord) && !hasCode(err, mcp.CodeOutcomeUnknown) {
		err = &mcp.Error{Code: mcp.CodeNotFound}
	}
	if err != nil {
		return nil, err
	}
	return schema.Marshal(shownProposal{p.Proposal, p.record.State})
}

func (s *Set) openProposal(ctx context.Context, caller mcp.Caller, id string) (*openProposal, error) {
	if !caller.IsUser() { // only a user has a connection
		return nil, ErrNoRecord
	}
	now := s.opts.Now()
	stored, record, err := load[storedProposal](ctx, s, caller, KindProposal, id)
	if err != nil {
		return nil, err
	}
	provider := s.opts.Connections[stored.Proposal.Provider]
	if provider == nil {
		return nil, ErrNoRecord
	}
	active, err := await(ctx, func() (string, error) { return provider.Active(ctx, caller.Subject) })
	if err != nil {
		return nil, err
	}
	if active != stored.Connection {
		return nil, ErrNoRecord
	}
	return &openProposal{
		storedProposal: stored, set: s, record: record, openedAt: now,
		provider: provider, link: connection.Link{User: caller.Subject, ID: active},
	}, nil
}

// leavePending ends a pending proposal, or returns ErrNoRecord if another
// request was first.
func (p *openProposal) leavePending(ctx context.Context, to State) error {
	moved, err := await(ctx, func() (bool, error) { return p.set.opts.Store.Swap(ctx, KindProposal, p.record.ID, Pending, to) })
	if err == nil && !moved {
		err = ErrNoRecord
	}
	p.record.State = to
	return err
}
