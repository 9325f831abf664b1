package workflow

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/model"
)

const receiptFormat = "assetmcp-receipt/1"

// An outcome is the Data of a [Receipt]: the revision that an operation wrote,
// or the rebuild that it began. With neither, the operation was shut out.
type outcome struct {
	Format       string             `json:"format"`
	ResolutionID contracts.Segment  `json:"resolutionId,omitzero"`
	Revision     contracts.Revision `json:"revision,omitzero"`
	Rebuild      model.RebuildMode  `json:"rebuild,omitzero"`
}

func (e *Engine) receipt(op idempotency.OperationID, o outcome) Receipt {
	o.Format = receiptFormat
	data, _ := json.Marshal(o) // strings and a number cannot fail
	return Receipt{op, e.now(), data}
}

// settle returns the outcome of op, which is o unless the store has one already.
func (e *Engine) settle(ctx context.Context, op idempotency.OperationID, o outcome) (stored outcome, err error) {
	receipt, err := e.cfg.Store.Settle(ctx, e.receipt(op, o))
	if err == nil && (json.Unmarshal(receipt.Data, &stored) != nil || stored.Format != receiptFormat) {
		err = errors.New("workflow: a receipt is damaged, or from a later release")
	}
	return stored, err
}

// Recover finds out what became of a call whose answer was lost, and shuts that
// call out if it has not written yet. [Engine.Tools] sets it as the Recover of
// [idempotency.Options]; a host needs it only for the suite that tests a backend.
func (e *Engine) Recover(ctx context.Context, key idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
	o, err := e.settle(ctx, op, outcome{})
	switch {
	case err != nil:
		return idempotency.StillUnknown, nil, err
	case o.Rebuild != "":
		return happened(e.rebuild(ctx, op, o.Rebuild))
	case o.ResolutionID == "":
		return idempotency.NothingHappened, nil, nil
	}
	r, err := e.load(ctx, o.ResolutionID)
	if err != nil {
		return idempotency.StillUnknown, nil, err
	}
	out := e.output(r, r.Revisions[o.Revision])
	if key.Tool == model.ToolCancel {
		return happened(model.CancelOutput{Resolution: out.Resolution}, nil)
	}
	return happened(out, nil)
}

func happened[Out any](out Out, err error) (idempotency.Outcome, []byte, error) {
	if err == nil {
		out, err = schema.Normalize(out)
	}
	if err != nil {
		return idempotency.StillUnknown, nil, err
	}
	data, err := schema.Marshal(out)
	return idempotency.Happened, data, err
}

// Rebuild writes its receipt first, since the catalogue's work cannot be part of
// the store's transaction. Recovery then repeats the call to the catalogue.
func (b backend) Rebuild(ctx context.Context, call model.Call, in model.RebuildInput) (model.RebuildOutput, error) {
	o, err := b.settle(ctx, call.Operation, outcome{Rebuild: in.Mode})
	if err == nil && o.Rebuild == "" {
		err = ErrStale
	}
	if err != nil {
		return model.RebuildOutput{}, err
	}
	return b.rebuild(ctx, call.Operation, in.Mode)
}

func (e *Engine) rebuild(ctx context.Context, op idempotency.OperationID, mode model.RebuildMode) (_ model.RebuildOutput, err error) {
	state := model.RebuildCompleted
	if catalog, ok := e.cfg.Catalog.(Rebuilder); ok {
		state, err = catalog.Rebuild(ctx, op, mode)
	}
	return model.RebuildOutput{OperationID: contracts.ID(op), Mode: mode, State: state}, err
}
