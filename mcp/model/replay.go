package model

import (
	"context"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
)

// An operation is the input of a tool that changes something.
type operation interface {
	Fingerprint(requester string) (idempotency.Fingerprint, error)
	key() (tool string, key IdempotencyKey)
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

	// replay checks a stored output before it is given again.
	replay func(context.Context, Call, In, *Out) error
}

func (o once[In, Out]) do(ctx context.Context, ss *session, in In, run func(context.Context, *session) (Out, error)) (out Out, err error) {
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

	guard, err := o.guard(ss, in)
	if err != nil {
		return out, err
	}

	var runErr error
	stored, replayed, err := guard.Do(ctx, key, fp, func(ctx context.Context, op idempotency.OperationID) ([]byte, error) {
		ss.Operation = op
		switch out, runErr = run(ctx, ss); {
		case runErr == nil:
			return schema.Marshal(out)
		case !ss.entered || !ss.writeBegun.Load() && promisesNoChange(runErr):
			return nil, idempotency.Unchanged(runErr)
		case promisesNoChange(runErr):
			// Its own words would tell the client that nothing has changed.
			runErr = &mcp.Error{Code: mcp.CodeOutcomeUnknown, Cause: runErr}
		}
		// Wrapped, since an [idempotency.Unchanged] of the backend's own must not free our key.
		return nil, fmt.Errorf("model: %w", runErr)
	})
	switch {
	case runErr != nil:
		return out, runErr
	case err != nil:
		return out, replayRefusal(err)
	case !replayed:
		return out, nil
	}
	return o.reread(ctx, ss.Call, in, stored)
}

// guard returns the guard for one call. It keeps a recovered output out of the
// store unless that answers in, since the store would give it for the rest of the
// key's life.
func (o once[In, Out]) guard(ss *session, in In) (*idempotency.Guard, error) {
	opts := o.opts.ReplayOptions
	if settle := opts.Recover; settle != nil {
		opts.Recover = func(ctx context.Context, key idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
			outcome, output, err := settle(ctx, key, op)
			if err != nil || outcome != idempotency.Happened {
				return outcome, nil, err
			}
			out, err := o.reread(ctx, ss.Call, in, output)
			if err == nil {
				output, err = schema.Marshal(out)
			}
			return outcome, output, err
		}
	}
	return idempotency.NewGuard(o.opts.Replays, &opts)
}

// reread returns an output that an earlier run gave, if it may be given for in.
func (o once[In, Out]) reread(ctx context.Context, call Call, in In, output []byte) (Out, error) {
	out, err := schema.Parse[Out](output)
	if err != nil {
		return out, fmt.Errorf("model: the earlier result is not valid: %w", err)
	}
	err = o.replay(ctx, call, in, &out)
	return out, err
}

// replayRefusal words the reason for which the guard did not run an operation.
func replayRefusal(err error) error {
	var running *idempotency.InProgressError
	switch {
	case errors.Is(err, idempotency.ErrOutcomeUnknown):
		return &mcp.Error{Code: mcp.CodeOutcomeUnknown, Cause: err}
	case errors.As(err, &running):
		return &mcp.Error{Code: mcp.CodeInProgress, RetryAfter: running.RetryAfter}
	case errors.Is(err, idempotency.ErrConflict):
		return &mcp.Error{
			Code:    mcp.CodeConflict,
			Message: "The idempotency key was already used with other arguments.",
			Hint:    "To repeat that operation, send its arguments unchanged. For a different operation, use a new key.",
		}
	case errors.Is(err, idempotency.ErrQuota):
		return &mcp.Error{
			Code:    mcp.CodeRateLimited,
			Message: "The caller has started too many operations with this tool.",
			Hint:    "Do not start more for now. Keys that were used before still get their answers.",
		}
	}
	return &mcp.Error{Code: mcp.CodeUnavailable, Cause: err}
}

// stillOwns checks that a stored resolution is the one with that id, and is the
// requester's today.
func (s *server) stillOwns(ctx context.Context, call Call, id contracts.Segment, stored *Resolution) error {
	r, err := s.record(ctx, call, id)
	if err != nil {
		return err
	}
	var f schema.Faults
	stored.checkID(id, &f)
	stored.checkRanker(r.Request, &f)
	return f.Err()
}
