package modeltest

import (
	"context"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// wrote keeps the output of a write under its operation id, and returns it.
func (b *Backend) wrote(call model.Call, r *resolution) (model.ResolutionOutput, error) {
	call.BeginWrite()
	if call.Operation != "" {
		b.operations[call.Operation] = new(r.Output) // later writes change nothing that it points to
	}
	return r.output()
}

func (b *Backend) isShutOut(call model.Call) bool {
	out, known := b.operations[call.Operation]
	return known && out == nil
}

// Recover says what became of an operation, and suits the field of that name in
// [idempotency.Options]. Once it has said that nothing happened, that
// operation can no longer write.
func (b *Backend) Recover(_ context.Context, _ idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	out := b.operations[op]
	if out == nil {
		b.operations[op] = nil
		return idempotency.NothingHappened, nil, nil
	}
	output, err := schema.Marshal(*out)
	return idempotency.Happened, output, err
}
