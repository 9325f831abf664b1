package modeltest_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/suite/suitetest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

var importSteps = []contracts.State{contracts.StateQuarantining, contracts.StateProcessing, contracts.StateRendering, contracts.StateEvaluating}

// A withWorker is a backend whose imports take some seconds in a goroutine, and
// then wait for a rights review.
type withWorker struct {
	*flawed
	careless contracts.State // the step whose write overwrites a cancel
	workers  sync.WaitGroup
	states   sync.Map // of the imports that have not been offered yet, by id
}

func (b *withWorker) Resolve(ctx context.Context, call model.Call, in model.ResolveInput) (model.ResolutionOutput, error) {
	out, err := b.flawed.Resolve(ctx, call, in)
	if err != nil || in.SourceFile == nil {
		return out, err
	}
	id := out.Resolution.ResolutionID
	b.states.Store(id, importSteps[0])
	b.workers.Go(func() {
		for i, step := range importSteps {
			time.Sleep(time.Second)
			next := append(importSteps[1:], contracts.StateAwaitingRightsReview)[i]
			if step == b.careless {
				b.states.Store(id, next)
			} else if !b.states.CompareAndSwap(id, step, next) {
				return
			}
		}
	})
	return b.progress(out), nil
}

func (b *withWorker) progress(out model.ResolutionOutput) model.ResolutionOutput {
	r := out.Resolution
	state, working := b.states.Load(r.ResolutionID)
	if !working {
		return out
	}
	r.State, r.StateReasonCode, r.BestCandidate = state.(contracts.State), "importing", nil
	return model.ResolutionOutput{Resolution: r}
}

func (b *withWorker) Record(ctx context.Context, call model.Call, id contracts.Segment) (model.Record, error) {
	r, err := b.flawed.Record(ctx, call, id)
	r.Output = b.progress(r.Output)
	return r, err
}

func (b *withWorker) Cancel(ctx context.Context, call model.Call, in model.CancelInput, seen model.Seen) (model.Resolution, error) {
	if b.states.CompareAndSwap(in.ResolutionID, seen.State, contracts.StateCancelled) {
		return b.progress(b.stored(ctx, in.ResolutionID)).Resolution, nil
	}
	return b.flawed.Cancel(ctx, call, in, seen)
}

func (b *withWorker) approve(_ context.Context, id contracts.Segment) error {
	b.states.Delete(id)
	return nil
}

func TestBackendCatchesACarelessWorker(t *testing.T) {
	for _, step := range importSteps {
		inFakeTime(t, string(step), func(t *testing.T) {
			b := &withWorker{flawed: newFlawed(""), careless: step}
			defer b.workers.Wait()
			err := modeltest.RunCheck(t.Context(), "cancel-is-final", b, olderScenario())
			require.Equal(t, []string{"cancel-is-final"}, suitetest.Failed(t, err))
			require.ErrorContains(t, err, "after a cancel while it was "+string(step))
		})
	}
}

func TestBackendPassesACarefulWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &withWorker{flawed: newFlawed("")}
		defer b.workers.Wait()
		scenario := fullScenario(t, b.flawed)
		scenario.ApproveRights = b.approve
		require.NoError(t, modeltest.TestBackend(t.Context(), b, scenario))

		var said string
		scenario.ApproveRights, scenario.Logf = nil, func(format string, args ...any) { said = fmt.Sprintf(format, args...) }
		require.NoError(t, modeltest.RunCheck(t.Context(), "publishing", b, scenario))
		require.Contains(t, said, "the scenario has no ApproveRights")
	})
}
