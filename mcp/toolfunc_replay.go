package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// An IdempotencyKey is the argument by which a caller names one operation of a
// tool that has [ToolOptions.Replays].
type IdempotencyKey string

// Constraint implements [schema.Constrained].
func (IdempotencyKey) Constraint() schema.Constraint {
	return schema.String{
		Description: "Make a new key, such as a UUID, for each operation, and send the same key whenever you repeat that call. A new key does the work again.",
		MinLength:   1,
		MaxLength:   128,
		Match:       schema.Pattern{Expr: `^[0-9A-Za-z][0-9A-Za-z._:-]*$`, Rule: `must start with a letter or digit and hold only those and "._:-"`},
	}
}

// fingerprintDomain is part of what hosts have stored, so it never changes.
const fingerprintDomain = "assetmcp.tool.v1"

func (f *funcTool[In, Out]) setUpReplays() (err error) {
	keys := slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[In]()), func(field reflect.StructField) bool {
		return field.Type != reflect.TypeFor[IdempotencyKey]() && field.Type != reflect.TypeFor[*IdempotencyKey]()
	})
	switch {
	case f.Replays == nil && len(keys) == 0:
		return nil
	case f.Replays == nil:
		return errors.New("its input has an IdempotencyKey, which does nothing without ToolOptions.Replays")
	case len(keys) != 1 || !isRequiredArgument[In](keys[0]):
		return errors.New("with ToolOptions.Replays, its input needs one required field of type mcp.IdempotencyKey, with no default")
	}
	f.keyField = keys[0].Index

	opts := f.ReplayOptions
	opts.HandlerTimeout = cmp.Or(f.Timeout, opts.HandlerTimeout)
	opts.OnRepeat = func(ctx context.Context, key idempotency.Key, op idempotency.OperationID) {
		Annotate(ctx, Details{Operation: op})
		if hear := f.ReplayOptions.OnRepeat; hear != nil {
			hear(ctx, key, op)
		}
	}
	if opts.Recover != nil {
		opts.Recover = f.recoverChecked
	}
	if f.guard, err = idempotency.NewGuard(f.Replays, &opts); err != nil && f.Timeout > 0 {
		return fmt.Errorf("ReplayOptions, with its Timeout as their HandlerTimeout: %w", err)
	}
	return err
}

func isRequiredArgument[In any](field reflect.StructField) bool {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return field.Type.Kind() == reflect.String && slices.Contains(schema.For[In]().Required, cmp.Or(name, field.Name))
}

// recoverChecked keeps an invalid output out of the store, which would give it for
// the rest of the key's life.
func (f *funcTool[In, Out]) recoverChecked(ctx context.Context, key idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
	outcome, output, err := f.ReplayOptions.Recover(ctx, key, op)
	if err == nil && outcome == idempotency.Happened {
		output, err = remarshal(schema.Parse[Out](output))
	}
	return outcome, output, err
}

// once calls run, unless the input's idempotency key has an answer already.
func (f *funcTool[In, Out]) once(ctx context.Context, call *Call, in In, run func(context.Context, *Call) (Out, error)) (out Out, err error) {
	if f.guard == nil {
		return run(ctx, call)
	}
	fp, err := fingerprint(in)
	if err != nil {
		return out, err
	}
	key := idempotency.Key{Requester: call.Caller.id(), Tool: f.name, IdempotencyKey: reflect.ValueOf(in).FieldByIndex(f.keyField).String()}

	var runErr error
	stored, replayed, err := f.guard.Do(ctx, key, fp, func(ctx context.Context, op idempotency.OperationID) ([]byte, error) {
		call.Operation = op
		Annotate(ctx, Details{Operation: op})
		switch out, runErr = run(ctx, call); {
		case runErr == nil:
			return schema.Marshal(out)
		case Refusal(runErr).IsFailure():
			return nil, runErr
		}
		return nil, idempotency.Unchanged(runErr)
	})
	switch {
	case runErr != nil:
		return out, runErr
	case err != nil || !replayed:
		return out, GuardRefusal(err)
	}
	Annotate(ctx, Details{Replayed: true})
	if out, err = schema.Parse[Out](stored); err != nil {
		return out, fmt.Errorf("mcp: the earlier result is not valid: %w", err)
	}
	return out, nil
}

// fingerprint sums a normalized input. Its keys are sorted, so that a host may
// reorder the struct's fields while records are live.
func fingerprint[In any](in In) (idempotency.Fingerprint, error) {
	text, err := schema.MarshalRevealed(in)
	if err == nil {
		text, err = jsonx.AppendFormat(nil, text, jsonx.ReorderRawObjects(true))
	}
	return idempotency.Sum(fingerprintDomain, text), err
}
