package model

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// RebuildInput is the input of [ToolRebuild].
type RebuildInput struct {
	Mode           RebuildMode    `json:"mode" description:"full indexes everything again; backfill adds what is missing; repair mends entries that are wrong."`
	IdempotencyKey IdempotencyKey `json:"idempotencyKey"`
}

// Bind checks that an output answers in: it has the mode asked for.
func (in RebuildInput) Bind(out RebuildOutput) error {
	var f schema.Faults
	f.Equal(out.Mode == in.Mode, "/mode", "the mode asked for")
	return f.Err()
}

// RebuildOutput is the output of [ToolRebuild].
type RebuildOutput struct {
	OperationID      contracts.ID `json:"operationId" description:"Names this rebuild in the server's own records."`
	Mode             RebuildMode  `json:"mode" description:"The mode asked for."`
	State            RebuildState `json:"state" description:"How far it had got when it was first answered."`
	IdempotentReplay bool         `json:"idempotentReplay" description:"true if the key was used before, so that nothing new was started."`
}

// A RebuildMode says how much of the index is rebuilt.
type RebuildMode string

// The modes of a rebuild.
const (
	RebuildFull     RebuildMode = "full"
	RebuildBackfill RebuildMode = "backfill"
	RebuildRepair   RebuildMode = "repair"
)

// Constraint implements [schema.Constrained].
func (RebuildMode) Constraint() schema.Constraint {
	return schema.Enum(RebuildFull, RebuildBackfill, RebuildRepair)
}

// A RebuildState says how far a rebuild has got.
type RebuildState string

// The states of a rebuild.
const (
	RebuildAccepted  RebuildState = "accepted"
	RebuildRunning   RebuildState = "running"
	RebuildCompleted RebuildState = "completed"
	RebuildFailed    RebuildState = "failed"
)

// Constraint implements [schema.Constrained].
func (RebuildState) Constraint() schema.Constraint {
	return schema.Enum(RebuildAccepted, RebuildRunning, RebuildCompleted, RebuildFailed)
}
