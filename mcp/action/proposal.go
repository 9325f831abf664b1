package action

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

// A Proposal is a write that waits for its owner's consent. It can be a field of
// an action's output.
type Proposal struct {
	ID        string               `json:"id"`
	Provider  string               `json:"provider"`
	Operation connection.Operation `json:"operation"`
	Title     string               `json:"title"`
	Target    string               `json:"target"`
	Content   string               `json:"content"`
	ExpiresAt string               `json:"expiresAt"` // UTC, with milliseconds
}

// CodeTargetChanged is the fault in the CONFLICT that refuses a confirmation
// whose target is no longer what the preview showed.
const CodeTargetChanged schema.Code = "connection_target_changed"

// A storedProposal is the data of a proposal's record. Hosts hold these bytes,
// so a change needs a new version and a reader for this one.
type storedProposal struct {
	Version     int             `json:"version" const:"1"`
	Connection  string          `json:"connection"`
	Fingerprint string          `json:"fingerprint"`
	Arguments   json.RawMessage `json:"arguments"`
	Proposal    Proposal        `json:"proposal"`
}

// An openProposal is a live proposal in its owner's hands.
type openProposal struct {
	storedProposal
	state    State
	store    Store
	provider connection.Provider
	link     connection.Link
	event    *mcp.Event
}

// GetProposal answers with the caller's proposal and its "state". One that is
// someone else's, expired, or from an earlier connection is a 404.
// Like confirming and cancelling, it has no MCP tool; the host chooses the routes.
func (s *Set) GetProposal(ctx context.Context, caller mcp.Caller, id string) Response {
	return s.withProposal(ctx, "GetProposal", caller, id, func(context.Context, *openProposal) error { return nil })
}

// CancelProposal is [Set.GetProposal] after cancelling. A proposal that is not
// pending is a 404 too.
func (s *Set) CancelProposal(ctx context.Context, caller mcp.Caller, id string) Response {
	return s.withProposal(ctx, "CancelProposal", caller, id, func(ctx context.Context, p *openProposal) error {
		return p.move(ctx, Pending, Cancelled)
	})
}

// ConfirmProposal is [Set.GetProposal] after sending the write, which happens at
// most once: a proposal that is not pending is a 404. A changed target is a 409,
// and an error once sending began is OUTCOME_UNKNOWN.
//
// Call it only for a person's own click, with a session that no MCP client holds.
func (s *Set) ConfirmProposal(ctx context.Context, caller mcp.Caller, id string) Response {
	return s.withProposal(ctx, "ConfirmProposal", caller, id, func(ctx context.Context, p *openProposal) error { return p.confirm(ctx) })
}

func (s *Set) withProposal(ctx context.Context, method string, caller mcp.Caller, id string, step func(context.Context, *openProposal) error) Response {
	event := &mcp.Event{Method: method, Caller: caller}
	return s.respond(ctx, event, func() ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, Timeout)
		defer cancel()
		p, err := s.openProposal(ctx, caller, id)
		if err == nil {
			p.event = event
			err = step(ctx, p)
		}
		if errors.Is(err, ErrNoRecord) {
			err = &mcp.Error{Code: mcp.CodeNotFound}
		}
		if err != nil {
			return nil, err
		}
		return schema.Marshal(struct {
			Proposal
			State State `json:"state"`
		}{p.Proposal, p.state})
	})
}

func (s *Set) openProposal(ctx context.Context, caller mcp.Caller, id string) (*openProposal, error) {
	stored, state, err := load[storedProposal](ctx, s, caller, KindProposal, id)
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
		storedProposal: stored, state: state, store: s.opts.Store,
		provider: provider, link: connection.Link{User: caller.Subject, ID: active},
	}, nil
}

// move changes the state, or returns ErrNoRecord if another request was first.
func (p *openProposal) move(ctx context.Context, from, to State) error {
	moved, err := await(ctx, func() (bool, error) { return p.store.Swap(ctx, KindProposal, p.Proposal.ID, from, to) })
	if err == nil && !moved {
		err = ErrNoRecord
	}
	p.state = to
	return err
}

func (p *openProposal) confirm(ctx context.Context) error {
	if err := p.move(ctx, Pending, Executing); err != nil {
		return err
	}
	outcome, err := p.execute(ctx)
	// The outcome is recorded even if the caller has gone. If that fails the
	// proposal stays Executing, which never runs again, so the answer stands and
	// only the observer is told.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), Timeout)
	defer cancel()
	p.event.Cause = p.move(ctx, Executing, outcome)
	return err
}

func (p *openProposal) execute(ctx context.Context) (State, error) {
	w := connection.Write{Operation: p.Proposal.Operation, Arguments: p.Arguments}
	preview, err := await(ctx, func() (connection.Preview, error) { return p.provider.Preview(ctx, p.link, w) })
	if err != nil {
		return Failed, err
	}
	if preview.Fingerprint != p.Fingerprint {
		return Failed, &mcp.Error{
			Code: mcp.CodeConflict, Message: "The target has changed since the write was proposed.", Hint: "Propose the write again.",
			Faults: []schema.Fault{{Path: "/target", Code: CodeTargetChanged, Rule: "must be as it was in the preview"}},
		}
	}
	if isOver(ctx) {
		return Failed, timedOut(ctx)
	}
	if err := awaitError(ctx, func() error { return p.provider.Send(ctx, p.link, w, p.Fingerprint) }); err != nil {
		return Uncertain, &mcp.Error{Code: mcp.CodeOutcomeUnknown, Hint: hintLook, Cause: err}
	}
	return Succeeded, nil
}
