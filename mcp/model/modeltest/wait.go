package modeltest

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// poll asks until the answer is true or an error, and reports whether that was within limit.
func poll(ctx context.Context, limit time.Duration, ask func() (bool, error)) (bool, error) {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		late := time.Now().After(deadline) // before asking, so that a slow machine gets a last look
		if done, err := ask(); done || err != nil || late {
			return done, err
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// atRest reports whether a resolution in that state is final or waits for a person.
func atRest(state contracts.State) bool {
	switch state {
	case contracts.StateAwaitingConfirmation, contracts.StateAwaitingRightsReview, contracts.StateAwaitingProviderAuth,
		contracts.StateCompleted, contracts.StateUnresolved, contracts.StateFailed, contracts.StateCancelled:
		return true
	}
	return false
}

// rest polls a resolution until it is at rest. If the scenario can pass a rights
// review, it does so on the way.
func (p *probe) rest(ctx context.Context, caller mcp.Caller, id contracts.Segment) (out model.ResolutionOutput, _ error) {
	approved := false
	rested, err := poll(ctx, p.Timeout, func() (_ bool, err error) {
		if out, err = p.get(ctx, caller, id); err != nil {
			return false, err
		}
		if out.Resolution.State != contracts.StateAwaitingRightsReview || p.ApproveRights == nil {
			return atRest(out.Resolution.State), nil
		}
		if !approved {
			approved, err = true, p.ApproveRights(ctx, id)
		}
		return false, err
	})
	if err == nil && !rested {
		err = p.stillIn(out.Resolution.State)
	}
	return out, err
}

func (p *probe) stillIn(state contracts.State) error {
	return fmt.Errorf("the resolution was still %s after the scenario's Timeout of %v: %w", state, p.Timeout, context.DeadlineExceeded)
}

// restsIn is rest for a resolution of the owner's that must reach that state.
func (p *probe) restsIn(ctx context.Context, id contracts.Segment, state contracts.State) (model.ResolutionOutput, error) {
	out, err := p.rest(ctx, p.Owner, id)
	return out, cmp.Or(err, restedIn(out, state))
}

func restedIn(out model.ResolutionOutput, state contracts.State) error {
	if out.Resolution.State != state {
		return fmt.Errorf("the resolution came to rest as %s, not %s", out.Resolution.State, state)
	}
	return nil
}
