package modeltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// An answerLost is a backend whose writes land, but seem to have failed.
type answerLost struct{ model.Backend }

var errAnswerLost = errors.New("the suite has dropped the answer")

func (b answerLost) Resolve(ctx context.Context, call model.Call, in model.ResolveInput) (model.ResolutionOutput, error) {
	_, err := b.Backend.Resolve(ctx, call, in)
	return model.ResolutionOutput{}, cmp.Or(err, errAnswerLost)
}

func (b answerLost) Confirm(ctx context.Context, call model.Call, in model.ConfirmInput, seen model.Seen) (model.ResolutionOutput, error) {
	_, err := b.Backend.Confirm(ctx, call, in, seen)
	return model.ResolutionOutput{}, cmp.Or(err, errAnswerLost)
}

func (b answerLost) Retry(ctx context.Context, call model.Call, in model.RetryInput, seen model.Seen) (model.ResolutionOutput, error) {
	_, err := b.Backend.Retry(ctx, call, in, seen)
	return model.ResolutionOutput{}, cmp.Or(err, errAnswerLost)
}

func (b answerLost) Cancel(ctx context.Context, call model.Call, in model.CancelInput, seen model.Seen) (model.Resolution, error) {
	_, err := b.Backend.Cancel(ctx, call, in, seen)
	return model.Resolution{}, cmp.Or(err, errAnswerLost)
}

// A recovery is a probe whose every write has to be recovered.
type recovery struct {
	*probe
	keys       []idempotency.Key // of the operations, in the same order
	operations []idempotency.OperationID
}

func newRecovery(p *probe) *recovery {
	r := &recovery{probe: p}
	p.reg = p.registry(answerLost{p.backend}, idempotency.Options{
		Recover: func(ctx context.Context, key idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
			r.keys, r.operations = append(r.keys, key), append(r.operations, op)
			outcome, output, err := p.Recover(ctx, key, op)
			if err == nil && outcome != idempotency.Happened {
				err = errors.New("the scenario's Recover did not find the write by its operation id")
			}
			return outcome, output, err
		},
	})
	return r
}

// recovered makes a call whose answer is lost, repeats it, and returns the resolution at rest.
func recovered[In any](ctx context.Context, r *recovery, tool string, in In) (model.ResolutionOutput, error) {
	out, err := callTool[model.ResolutionOutput](ctx, r.probe, r.Owner, tool, in)
	if errors.Is(err, errAnswerLost) {
		out, err = callTool[model.ResolutionOutput](ctx, r.probe, r.Owner, tool, in)
	}
	if err != nil {
		return out, err
	}
	return r.rest(ctx, r.Owner, out.Resolution.ResolutionID)
}

func checkRecovery(ctx context.Context, p *probe) error {
	if p.Recover == nil {
		return leftOut("the scenario has no Recover")
	}
	toConfirm, err := p.offer(ctx)
	if err != nil {
		return err
	}
	toCancel, err := p.offer(ctx)
	if err != nil {
		return err
	}
	r := newRecovery(p)
	shown, err := recovered(ctx, r, model.ToolResolve, model.ResolveInput{Request: p.Request, IdempotencyKey: newKey()})
	if err == nil {
		_, err = recovered(ctx, r, model.ToolRetry, retryInput(shown, neutralAnswer(p.Request)))
	}
	if err == nil {
		_, err = recovered(ctx, r, model.ToolConfirm, ConfirmInput(toConfirm, newKey()))
	}
	if err == nil {
		_, err = recovered(ctx, r, model.ToolCancel, model.CancelInput{ResolutionID: toCancel.Resolution.ResolutionID, IdempotencyKey: newKey()})
	}
	if err != nil {
		return err
	}
	return r.checkAgain(ctx)
}

// checkAgain asks about each operation once more, now that later ones have been
// stored, and about one that never ran.
func (r *recovery) checkAgain(ctx context.Context) error {
	for i, key := range r.keys {
		outcome, _, err := r.Recover(ctx, key, r.operations[i])
		if err == nil && outcome != idempotency.Happened {
			err = errors.New("it is no longer found")
		}
		if err != nil {
			return fmt.Errorf("asking again about the operation of %s, after later writes: %w", key.Tool, err)
		}
	}
	key := r.keys[0]
	key.IdempotencyKey = string(newKey())
	outcome, _, err := r.Recover(ctx, key, r.direct().Operation)
	if err == nil && outcome == idempotency.Happened {
		err = errors.New("the scenario's Recover says that an operation happened which never ran")
	}
	return err
}
