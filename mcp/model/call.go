package model

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
)

// A Call tells a backend on whose behalf it is working.
type Call struct {
	Caller    mcp.Caller // as the host verified it
	Requester string     // the id under which the caller owns resolutions; see [Options.Requester]

	// Operation is set in Resolve, Confirm, Retry, Cancel and Rebuild. Store it
	// with the write, so that [idempotency.Options.Recover] can find it.
	Operation idempotency.OperationID

	// Approved is true in Confirm if the client asked a person about this very
	// call, and reported that they accepted. Store it with the write.
	Approved bool

	// Flags is [Options.Flags]. [Call.Allows] is the usual way to ask it.
	Flags mcp.Flags

	writeBegun *atomic.Bool // shared by the copies of a Call
}

// BeginWrite says that the backend is about to change something, or just has.
// From then on no error frees the call's idempotency key, not even a refusal or
// [Down], so the work cannot run twice. A refusal is answered as OUTCOME_UNKNOWN.
//
// Call it once nothing is left that could make the method refuse: with a
// compare-and-swap, as soon as the swap has not given [ErrChanged]. It may be
// called many times and from any goroutine, and does nothing on a Call that did
// not come from the registry.
func (c Call) BeginWrite() {
	if c.writeBegun != nil {
		c.writeBegun.Store(true)
	}
}

// Down returns the error by which a backend says that it cannot work at present
// and has written nothing, for example when it could not open a transaction.
// The client gets REQUEST_UNAVAILABLE and may repeat the call with the same
// idempotency key. Only the registry's observer sees cause.
//
// Do not use it for a write that may have landed, such as a commit that timed out.
func Down(cause error) error {
	if cause == nil {
		cause = errors.New("no cause was given")
	}
	return &mcp.Error{Code: mcp.CodeUnavailable, Cause: &downError{cause}}
}

type downError struct{ cause error }

func (e *downError) Error() string { return "model: the backend is down: " + e.cause.Error() }
func (e *downError) Unwrap() error { return e.cause }

// promisesNoChange reports whether err is a refusal or [Down]. Only the outermost
// [*mcp.Error] speaks for the call: its cause may be about a single step.
func promisesNoChange(err error) bool {
	if !mcp.Refusal(err).IsFailure() {
		return true
	}
	outermost, _ := errors.AsType[*mcp.Error](err)
	if outermost == nil || outermost.Code != mcp.CodeUnavailable {
		return false
	}
	_, down := outermost.Cause.(*downError) //nolint:errorlint // a cause further in must not count
	return down
}

// Work is a kind of work that has a feature flag of its own.
type Work string

// The kinds of work, as their flags.
const (
	WorkPVOX       Work = contracts.FlagPVOX       // importing or promoting a PVOX model
	WorkHarvest    Work = contracts.FlagHarvest    // fetching from an outside provider
	WorkGeneration Work = contracts.FlagGeneration // generating a model
)

// Allows reports whether both the parent flag and that of the work are on.
func (c Call) Allows(ctx context.Context, work Work) (bool, error) {
	if !slices.Contains(sourcingFlags(), string(work)) {
		return false, errors.New("model: no such kind of work")
	}
	err := c.Flags.Require(ctx, c.Caller, contracts.FlagUnifiedAssets)
	if err == nil {
		err = c.Flags.Require(ctx, c.Caller, string(work))
	}
	if hasCode(err, mcp.CodeDisabled) {
		return false, nil
	}
	return err == nil, err
}

func hasCode(err error, code mcp.Code) bool { return err != nil && mcp.Refusal(err).Code == code }
