package action

import (
	"context"
	"errors"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/internal/uuid"
)

// CodeTargetChanged is the fault in the CONFLICT that refuses a confirmation
// whose target is no longer what the preview showed.
const CodeTargetChanged schema.Code = "connection_target_changed"

// ConfirmProposal sends the proposed write, at most once, and then answers as
// [Set.GetProposal] does. A proposal that is not pending is a 404, and one whose
// target has changed is a 409.
//
// A fault before sending leaves the proposal pending, so its owner can try again.
// Once the target has been checked, the end of ctx no longer stops the write.
// If sending itself fails, the answer is OUTCOME_UNKNOWN.
//
// Call it only for a person's own click, with a session that no MCP client holds.
func (s *Set) ConfirmProposal(ctx context.Context, caller mcp.Caller, id string) Response {
	return s.respond(ctx, "ConfirmProposal", caller, func(event *mcp.Event) ([]byte, error) {
		if err := s.requireWriteScope(ctx, caller); err != nil {
			return nil, err
		}
		return s.withProposal(ctx, caller, id, func(ctx context.Context, p *openProposal) error { return p.confirm(ctx, event) })
	})
}

func (p *openProposal) confirm(ctx context.Context, event *mcp.Event) error {
	if p.record.State != Pending {
		return ErrNoRecord
	}
	if err := p.recheck(ctx, event); err != nil {
		return err
	}
	// Stopping halfway would leave in doubt a write that the owner has asked for.
	ctx = context.WithoutCancel(ctx)
	if err := p.begin(ctx, event); err != nil {
		return err
	}
	return p.send(ctx, event)
}

func (p *openProposal) write() connection.Write {
	return connection.Write{Operation: p.Proposal.Operation, Arguments: slices.Clone(p.Arguments)}
}

// recheck previews the write again. The proposal fails only if the provider's
// answer shows that the write cannot be made as it was proposed.
func (p *openProposal) recheck(ctx context.Context, event *mcp.Event) error {
	preview, err := await(ctx, func() (connection.Preview, error) { return p.provider.Preview(ctx, p.link, p.write()) })
	if err == nil && preview.Fingerprint != p.Fingerprint {
		err = &mcp.Error{
			Code: mcp.CodeConflict, Message: "The target has changed since the write was proposed.", Hint: "Propose the write again.",
			Faults: []schema.Fault{{Path: "/target", Code: CodeTargetChanged, Rule: "must be as it was in the preview"}},
		}
	}
	switch {
	case hasCode(err, mcp.CodeConflict, mcp.CodeNotFound, mcp.CodeInvalidArguments):
		moveErr := p.leavePending(ctx, Failed)
		if errors.Is(moveErr, ErrNoRecord) { // perhaps another confirmation changed the target
			return moveErr
		}
		event.Cause = moveErr
	case hasCode(err, mcp.CodeOutcomeUnknown): // a preview changes nothing
		return &mcp.Error{Code: mcp.CodeUnavailable, Cause: err}
	case err == nil && isOver(ctx):
		return timedOut(ctx)
	}
	return err
}

// begin makes the proposal Executing, or else leaves it as it was.
//
// A Swap that fails may still have happened, and is then undone. But the state
// does not say who set it, and to undo another request's Swap would let the write
// be sent twice. So only the request that holds the proposal's claim may swap.
func (p *openProposal) begin(ctx context.Context, event *mcp.Event) error {
	ctx, cancel := context.WithTimeout(ctx, p.set.opts.Timeout)
	defer cancel()
	store, claim, claimed := p.set.opts.Store, claimOn(p.record), false
	attempt := start(func() (bool, error) {
		if err := store.Insert(ctx, claim, Quota{PerOwner: 1}, p.openedAt); err != nil {
			return false, err
		}
		claimed = true
		return store.Swap(ctx, KindProposal, p.record.ID, Pending, Executing)
	})
	switch moved, err := attempt.wait(ctx); {
	case err == nil && moved:
		return nil
	case err == nil || errors.Is(err, ErrQuota): // another request was first
		return ErrNoRecord
	default:
		event.Cause = p.set.startChore(ctx, func(ctx context.Context, c *chore) {
			if <-attempt.done; claimed {
				c.swap(ctx, p.record.ID, Executing, Pending)
			}
			c.swap(ctx, claim.ID, Pending, Cancelled)
		}).wait(patience)
		return err
	}
}

// claimOn returns a new claim on the proposal. All its claims have the same
// made-up owner, so under a quota of one they act as a lock. The owner is a
// service, which has no proposals of its own.
func claimOn(proposal Record) Record {
	return Record{
		Kind: KindProposal, ID: uuid.Random[string](), Owner: Actor{mcp.CallerService, "claim:" + proposal.ID},
		State: Pending, ExpiresAt: proposal.ExpiresAt, Data: []byte(`{"version":1,"claim":true}`),
	}
}

// send makes the write and stores its outcome. Until that is stored the proposal
// is Executing, which never runs again, so the answer does not depend on the store.
func (p *openProposal) send(ctx context.Context, event *mcp.Event) error {
	limit := p.set.opts.Timeout
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	sending := startError(func() error { return p.provider.Send(ctx, p.link, p.write(), p.Fingerprint) })
	_, err := sending.wait(ctx)
	if err == nil {
		p.record.State = Succeeded
		event.Cause = p.store(ctx, Succeeded).wait(limit)
		return nil
	}
	storing := p.store(ctx, Uncertain)
	p.set.startChore(ctx, func(ctx context.Context, c *chore) { // the provider may yet answer
		<-storing.done
		if _, err := sending.wait(ctx); err == nil {
			c.swap(ctx, p.record.ID, Uncertain, Succeeded)
		}
	})
	event.Cause = storing.wait(limit)
	return outcomeUnknown("", err)
}

func (p *openProposal) store(ctx context.Context, outcome State) *chore {
	return p.set.startChore(ctx, func(ctx context.Context, c *chore) { c.swap(ctx, p.record.ID, Executing, outcome) })
}
