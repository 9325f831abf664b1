package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

// ProposeWrite sends nothing. It records w for the user to confirm with
// [Set.ConfirmProposal] before it expires, so the handler should put the proposal
// in its output. If the call is refused or fails after all, the proposal is
// cancelled, since nobody will have learned its id.
//
// It refuses with RATE_LIMITED when the user has reached [Options.MaxPerOwner]
// or [Options.MaxProposalsKept].
func (b Broker) ProposeWrite(ctx context.Context, w connection.Write) (Proposal, error) {
	return use(ctx, b, func(ctx context.Context, p connection.Provider, link connection.Link) (Proposal, error) {
		provider := b.call.endpoint.Connection
		if provider == connection.Google && !isGoogleOperation(w.Operation) {
			return Proposal{}, &mcp.Error{Code: mcp.CodeInvalidArguments, Message: "The provider has no such operation."}
		}
		w, err := schema.Normalize(w) // what is previewed is what is stored
		if err != nil {
			return Proposal{}, fmt.Errorf("action: the proposed write is not valid: %w", err)
		}
		preview, err := p.Preview(ctx, link, w)
		if err != nil {
			return Proposal{}, err
		}
		now := b.call.set.opts.Now()
		r, stored, err := newRecord(b.call, KindProposal, now, func(r Record) storedProposal {
			return storedProposal{Connection: link.ID, Fingerprint: preview.Fingerprint, Arguments: w.Arguments, Proposal: Proposal{
				ID: r.ID, Provider: provider, Operation: w.Operation, ExpiresAt: string(contracts.TimestampOf(r.ExpiresAt)),
				Title: preview.Title, Target: preview.Target, Content: preview.Content,
			}}
		})
		if err == nil {
			err = b.call.saveProposal(ctx, r, now)
		}
		if errors.Is(err, ErrQuota) {
			err = &mcp.Error{
				Code: mcp.CodeRateLimited, Message: "Too many proposals are pending, or were made lately.",
				Hint: "Ask the user to confirm or cancel some. If that does not help, wait for the earlier ones to expire.",
			}
		}
		if err != nil {
			return Proposal{}, err
		}
		return stored.Proposal, nil
	})
}

func isGoogleOperation(op connection.Operation) bool {
	return slices.Contains([]connection.Operation{
		connection.CreateText, connection.UpdateText, connection.RenameFile, connection.TrashFile,
		connection.CreateSheet, connection.UpdateCells, connection.AppendCells,
	}, op)
}

// saveProposal stores r. If it returns an error, r does not stay pending.
func (c *Call) saveProposal(ctx context.Context, r Record, now time.Time) error {
	s := c.set
	if err := s.countProposal(ctx, r, now); err != nil {
		return err
	}
	inserting := startError(func() error { return s.opts.Store.Insert(ctx, r, Quota{PerOwner: s.opts.MaxPerOwner}, now) })
	_, err := inserting.wait(ctx)
	if err == nil {
		err = c.whileRunning(func() { c.proposals = append(c.proposals, r.ID) })
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrQuota):
		s.proposed.forget(r)
		return err
	}
	// An insert that failed or was late may have happened all the same.
	return errors.Join(err, s.startChore(ctx, func(ctx context.Context, c *chore) {
		<-inserting.done
		if moved, answered := c.swap(ctx, r.ID, Pending, Cancelled); answered && !moved {
			s.proposed.forget(r)
		}
	}).wait(patience))
}

// countProposal counts r towards Options.MaxProposalsKept, or returns ErrQuota.
// The set's own count is exact. The store's also covers other replicas, though
// calls that race on several of them can pass it together.
func (s *Set) countProposal(ctx context.Context, r Record, now time.Time) error {
	if counter, ok := s.opts.Store.(RecordCounter); ok {
		switch kept, err := await(ctx, func() (int, error) { return counter.CountRecords(ctx, r.Kind, r.Owner, now) }); {
		case err != nil:
			return err
		case kept >= s.opts.MaxProposalsKept:
			return ErrQuota
		}
	}
	if isOver(ctx) {
		return timedOut(ctx)
	}
	r.Data = nil
	return s.proposed.Insert(context.WithoutCancel(ctx), r, Quota{PerOwner: s.opts.MaxProposalsKept}, now)
}

// withdraw cancels the proposals of a call whose result nobody will see.
func (s *Set) withdraw(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return s.startChore(ctx, func(ctx context.Context, c *chore) {
		for _, id := range ids {
			c.swap(ctx, id, Pending, Cancelled)
		}
	}).wait(patience)
}
