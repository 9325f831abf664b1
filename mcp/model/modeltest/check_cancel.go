package modeltest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// checkCancelIsFinal cancels one resolution in each state that it can catch one
// in, since a worker may overwrite a cancel in any of its steps.
func checkCancelIsFinal(ctx context.Context, p *probe) error {
	for _, in := range p.inputs() {
		var tried []contracts.State
		cancelledIn := map[contracts.Segment]contracts.State{}
		for !slices.ContainsFunc(tried, atRest) {
			in.IdempotencyKey = newKey()
			id, err := p.start(ctx, p.Owner, in)
			if err != nil {
				return err
			}
			state, cancelled, err := p.cancelInNewState(ctx, id, tried)
			if err != nil {
				return err
			}
			if tried = append(tried, state); cancelled {
				cancelledIn[id] = state
			}
		}
		if err := p.stayCancelled(ctx, in, cancelledIn); err != nil {
			return err
		}
	}
	return nil
}

// cancelInNewState cancels a resolution once it is in a state that was not tried,
// and returns that state. It may find the resolution final instead.
func (p *probe) cancelInNewState(ctx context.Context, id contracts.Segment, tried []contracts.State) (state contracts.State, cancelled bool, _ error) {
	done, err := poll(ctx, p.Timeout, func() (bool, error) {
		out, err := p.get(ctx, p.Owner, id)
		if state = out.Resolution.State; err != nil || slices.Contains(tried, state) {
			return false, err
		}
		err = p.cancel(ctx, p.Owner, id)
		if hasCode(err, mcp.CodeConflict) {
			return atRest(state), nil // or else a worker has just moved it on
		}
		cancelled = true
		return true, err
	})
	if err == nil && !done {
		err = p.stillIn(state)
	}
	return state, cancelled, err
}

// stayCancelled watches the resolutions until their workers must have finished.
func (p *probe) stayCancelled(ctx context.Context, in model.ResolveInput, cancelledIn map[contracts.Segment]contracts.State) error {
	// A later resolution of the same input comes to rest after them, give or take.
	began := time.Now()
	if _, err := p.resolve(ctx, p.Owner, in); err != nil {
		return err
	}
	const leastWatch = 100 * time.Millisecond
	_, err := poll(ctx, max(time.Since(began), leastWatch), func() (bool, error) {
		for _, id := range slices.Sorted(maps.Keys(cancelledIn)) {
			if _, err := p.restsIn(ctx, id, contracts.StateCancelled); err != nil {
				return true, fmt.Errorf("after a cancel while it was %s: %w", cancelledIn[id], err)
			}
		}
		return false, nil
	})
	return err
}
