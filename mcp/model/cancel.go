package model

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// CancelInput is the input of [ToolCancel].
type CancelInput struct {
	ResolutionID   contracts.Segment    `json:"resolutionId" description:"Of the resolution to stop."`
	ReasonCode     contracts.ReasonCode `json:"reasonCode,omitzero" description:"Why, in lower case, such as no-longer-needed."`
	IdempotencyKey IdempotencyKey       `json:"idempotencyKey"`
}

// CancelOutput is the output of [ToolCancel].
type CancelOutput struct {
	Resolution Resolution `json:"resolution" description:"The resolution after the call."`
}

// CheckCancel decides whether the record may be cancelled: it is a CONFLICT once
// promotion has begun or the resolution has failed. If the record is already
// cancelled, done is true and it is to be returned as it is.
func (r Record) CheckCancel() (done bool, err error) {
	switch r.Output.Resolution.State {
	case contracts.StatePromoting, contracts.StateCompleted, contracts.StateFailed:
		return false, conflict("A resolution that is promoting, completed or failed cannot be cancelled.")
	}
	return r.Output.Resolution.State == contracts.StateCancelled, nil
}

// Bind checks that a normalized output answers in, given the record as it was
// before: it is the same revision of that resolution, and is not awaiting
// confirmation, promoting, completed or failed.
func (in CancelInput) Bind(before Record, out CancelOutput) error {
	var f schema.Faults
	out.Resolution.checkID(in.ResolutionID, &f)
	out.Resolution.checkRequest(before.Request, &f)
	in.checkOutcome(&out.Resolution, &f)
	f.Equal(out.Resolution.RequestRevision == before.Output.Resolution.RequestRevision, "/resolution/requestRevision", "the revision that was cancelled")
	return f.Err()
}

// checkOutcome is the part of Bind that needs no record, and so holds for a replay too.
func (CancelInput) checkOutcome(r *Resolution, f *schema.Faults) {
	r.forbidStates("cancel", f, contracts.StateAwaitingConfirmation, contracts.StatePromoting, contracts.StateCompleted, contracts.StateFailed)
}
