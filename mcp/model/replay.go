package model

import (
	"cmp"
	"context"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp"
)

// An operation is the input of a tool that changes something.
type operation interface {
	Fingerprint(requester string) (idempotency.Fingerprint, error)
	key() (tool string, key IdempotencyKey)

	// subject is what the observer is told of a call before it has an output.
	subject() mcp.Details
}

func (in ResolveInput) key() (string, IdempotencyKey) { return ToolResolve, in.IdempotencyKey }
func (in ConfirmInput) key() (string, IdempotencyKey) { return ToolConfirm, in.IdempotencyKey }
func (in RetryInput) key() (string, IdempotencyKey)   { return ToolRetry, in.IdempotencyKey }
func (in CancelInput) key() (string, IdempotencyKey)  { return ToolCancel, in.IdempotencyKey }
func (in RebuildInput) key() (string, IdempotencyKey) { return ToolRebuild, in.IdempotencyKey }

// once runs an operation at most once for its key.
type once[In operation, Out any] struct {
	*server

	// gate, if set, decides the access that depends on the input. It comes
	// before the store is asked, so it holds for a replay too.
	gate func(context.Context, Call, In) error

	// permit, if set, decides whether a run may start. It comes before the key is
	// claimed, and a call that it refuses can still have an earlier run's answer.
	permit func(context.Context, *session, In) error

	// check checks a stored output before it is given again.
	check func(context.Context, Call, In, *Out) error

	// checkFirst has a new output pass check too. That happens once the output is
	// stored, so that a read which fails in check does not lose it.
	checkFirst bool
}

func (o once[In, Out]) do(ctx context.Context, ss *session, in In, run func(context.Context, *session) (Out, error)) (out Out, err error) {
	mcp.Annotate(ctx, in.subject())
	if o.gate != nil {
		if err := o.gate(ctx, ss.Call, in); err != nil {
			return out, err
		}
	}
	fp, err := in.Fingerprint(ss.Requester)
	if err != nil {
		return out, err
	}
	tool, name := in.key()
	key := idempotency.Key{Requester: ss.Requester, Tool: tool, IdempotencyKey: string(name)}
	guard, err := o.guard(ss.Call, in)
	if err != nil {
		return out, err
	}

	if o.permit != nil {
		if refusal := o.permit(ctx, ss, in); refusal != nil {
			// Looking last finds a twin call that won while permit was deciding.
			stored, found, err := guard.Lookup(ctx, key, fp)
			switch {
			case err != nil:
				return out, mcp.GuardRefusal(err)
			case !found:
				return out, refusal
			}
			return o.replay(ctx, ss.Call, in, stored)
		}
	}

	var runErr error
	stored, replayed, err := guard.Do(ctx, key, fp, func(ctx context.Context, op idempotency.OperationID) ([]byte, error) {
		ss.Operation = op
		mcp.Annotate(ctx, mcp.Details{Operation: op})
		switch out, runErr = run(ctx, ss); {
		case runErr == nil:
			return schema.Marshal(out)
		case !ss.entered || !ss.writeBegun.Load() && promisesNoChange(runErr):
			return nil, idempotency.Unchanged(runErr)
		case promisesNoChange(runErr):
			// Its own words would tell the client that nothing has changed.
			runErr = &mcp.Error{Code: mcp.CodeOutcomeUnknown, Cause: withCause(runErr)}
		}
		// Wrapped, since an [idempotency.Unchanged] of the backend's own must not free our key.
		return nil, fmt.Errorf("model: %w", runErr)
	})
	switch {
	case runErr != nil:
		return out, runErr
	case err != nil:
		return out, mcp.GuardRefusal(err)
	case replayed:
		return o.replay(ctx, ss.Call, in, stored)
	}
	annotate(ctx, out)
	if o.checkFirst {
		if err := o.check(ctx, ss.Call, in, &out); err != nil {
			// Even a refusal cannot promise that nothing changed: the handler has run.
			cause := fmt.Errorf("model: the output is withheld, as Backend.Record does not show it to be the requester's: %w", withCause(err))
			return out, &mcp.Error{Code: mcp.CodeUnavailable, Cause: cause}
		}
	}
	return out, nil
}

// withCause returns what the observer should hear of err. The text of an
// [*mcp.Error] leaves out its cause.
func withCause(err error) error {
	return cmp.Or(mcp.Refusal(err).Cause, err)
}

// replay returns the output that an earlier run stored, if it may be given for in.
func (o once[In, Out]) replay(ctx context.Context, call Call, in In, stored []byte) (Out, error) {
	out, err := schema.Parse[Out](stored)
	if err != nil {
		return out, fmt.Errorf("model: the earlier result is not valid: %w", err)
	}
	if err := o.check(ctx, call, in, &out); err != nil {
		return out, err
	}
	mcp.Annotate(ctx, mcp.Details{Replayed: true})
	annotate(ctx, out)
	return out, nil
}

// guard returns the guard for one call. It keeps a recovered output out of the
// store unless that answers in, since the store would give it for the rest of the
// key's life.
func (o once[In, Out]) guard(call Call, in In) (*idempotency.Guard, error) {
	host := &o.opts.ReplayOptions
	opts := *host
	opts.OnRepeat = func(ctx context.Context, key idempotency.Key, op idempotency.OperationID) {
		if mcp.Annotate(ctx, mcp.Details{Operation: op}); host.OnRepeat != nil {
			host.OnRepeat(ctx, key, op)
		}
	}
	if host.Recover != nil {
		opts.Recover = func(ctx context.Context, key idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
			outcome, output, err := host.Recover(ctx, key, op)
			if err == nil && outcome == idempotency.Happened {
				output, err = o.recovered(ctx, call, in, output)
			}
			return outcome, output, err
		}
	}
	return idempotency.NewGuard(o.opts.Replays, &opts)
}

// recovered normalizes and checks an output. A backend may have kept it just as
// it returned it, with constants at zero and nil lists, which Parse would refuse.
func (o once[In, Out]) recovered(ctx context.Context, call Call, in In, output []byte) ([]byte, error) {
	out, err := schema.Parse[Out](output)
	if err != nil && jsonx.Unmarshal(output, &out, jsonx.RejectUnknownMembers(true)) == nil {
		out, err = schema.Normalize(out)
	}
	if err != nil {
		return nil, fmt.Errorf("model: the recovered result is not valid: %w", err)
	}
	if err := o.check(ctx, call, in, &out); err != nil {
		return nil, err
	}
	return schema.Marshal(out)
}
