package modeltest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// A staleSeen differs in one field from what is stored.
type staleSeen struct {
	what string
	seen model.Seen
}

// staleSeens returns one for each field, the state first.
func staleSeens(seen model.Seen) []staleSeen {
	stale := []staleSeen{
		{"for another state", seen}, {"for another revision", seen}, {"for another candidate id", seen},
		{"for another content hash", seen}, {"for another token", seen},
	}
	stale[0].seen.State = contracts.StateUnresolved
	stale[1].seen.Revision++
	stale[2].seen.CandidateID = contracts.Segment(newKey())
	stale[3].seen.ContentHash = contracts.HashOf([]byte(seen.ContentHash))
	stale[4].seen.ConfirmationToken = contracts.SignedToken(strings.Repeat("A", 43))
	return stale
}

func checkStaleWrite(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	seen := shown.Resolution.Seen()
	for _, stale := range staleSeens(seen) {
		for _, tool := range []string{model.ToolRetry, model.ToolCancel} {
			if err := p.writesNothing(ctx, stale.what, tool, shown, stale.seen); err != nil {
				return err
			}
		}
	}
	if err := p.write(ctx, model.ToolCancel, shown, seen); err != nil {
		return fmt.Errorf("cancelling a resolution that is as it was seen: %w", err)
	}
	if _, err := p.restsIn(ctx, shown.Resolution.ResolutionID, contracts.StateCancelled); err != nil {
		return err
	}
	for _, tool := range []string{model.ToolConfirm, model.ToolRetry} {
		if err := p.writesNothing(ctx, "after a cancel", tool, shown, seen); err != nil {
			return err
		}
	}
	return nil
}

func checkSwappedCandidate(ctx context.Context, p *probe) error {
	shown, err := p.offer(ctx)
	if err != nil {
		return err
	}
	seen := shown.Resolution.Seen()
	for _, stale := range staleSeens(seen)[1:] {
		if err := p.writesNothing(ctx, stale.what, model.ToolConfirm, shown, stale.seen); err != nil {
			return err
		}
	}
	next, err := p.retry(ctx, shown)
	if err != nil || next.Resolution.ResolutionID != shown.Resolution.ResolutionID {
		return err // under a new id, nothing was swapped
	}
	return p.writesNothing(ctx, "after a retry", model.ToolConfirm, shown, seen)
}

func checkRace(ctx context.Context, p *probe) error {
	const rounds = 8
	tools := []string{model.ToolConfirm, model.ToolCancel, model.ToolConfirm, model.ToolCancel}
	for range rounds {
		shown, err := p.offer(ctx)
		if err != nil {
			return err
		}
		slices.Reverse(tools) // so that neither always starts first
		winners := make([]string, len(tools))
		if err := suite.Race(len(tools), func(i int) error {
			if err := p.write(ctx, tools[i], shown, shown.Resolution.Seen()); err != nil {
				return refused("a losing "+tools[i], err, mcp.CodeConflict)
			}
			winners[i] = tools[i]
			return nil
		}); err != nil {
			return err
		}
		if winners = slices.DeleteFunc(winners, func(tool string) bool { return tool == "" }); len(winners) != 1 {
			return fmt.Errorf("%d of %d calls succeeded: %v", len(winners), len(tools), winners)
		}
		state := contracts.StateCancelled
		if winners[0] == model.ToolConfirm {
			state = contracts.StateCompleted
		}
		if _, err := p.restsIn(ctx, shown.Resolution.ResolutionID, state); err != nil {
			return fmt.Errorf("%s won, but %w", winners[0], err)
		}
	}
	return nil
}

// write calls the backend's method for a tool directly, on what was shown.
func (p *probe) write(ctx context.Context, tool string, shown model.ResolutionOutput, seen model.Seen) (err error) {
	switch tool {
	case model.ToolConfirm:
		_, err = p.backend.Confirm(ctx, p.direct(), ConfirmInput(shown, newKey()), seen)
	case model.ToolRetry:
		_, err = p.backend.Retry(ctx, p.direct(), retryInput(shown, neutralAnswer(p.Request)), seen)
	default:
		_, err = p.backend.Cancel(ctx, p.direct(), model.CancelInput{ResolutionID: shown.Resolution.ResolutionID, IdempotencyKey: newKey()}, seen)
	}
	return err
}

// writesNothing checks that a write is refused and leaves the resolution as it was.
func (p *probe) writesNothing(ctx context.Context, what, tool string, shown model.ResolutionOutput, seen model.Seen) error {
	before, err := p.get(ctx, p.Owner, shown.Resolution.ResolutionID)
	if err != nil {
		return err
	}
	what = tool + " " + what
	if err := refused(what, p.write(ctx, tool, shown, seen), mcp.CodeConflict); err != nil {
		return err
	}
	after, err := p.get(ctx, p.Owner, shown.Resolution.ResolutionID)
	if err == nil && after.Resolution.Seen() != before.Resolution.Seen() {
		err = errors.New(what + " was refused, but changed the resolution")
	}
	return err
}
