package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A State is the stage that a [Resolution] has reached. The contract does not
// say which state may follow which.
type State string

// The states of a resolution.
const (
	StateSearchingCatalog       State = "searching-catalog"
	StateSearchingProviders     State = "searching-providers"
	StateAwaitingProviderAuth   State = "awaiting-provider-auth"
	StateDownloading            State = "downloading"
	StateQuarantining           State = "quarantining"
	StateImporting              State = "importing"
	StateProcessing             State = "processing"
	StateVoxelizing             State = "voxelizing"
	StateEvaluatingFidelity     State = "evaluating-fidelity"
	StateAwaitingMaterialReview State = "awaiting-material-review"
	StateRendering              State = "rendering"
	StateEvaluating             State = "evaluating"
	StateAwaitingRightsReview   State = "awaiting-rights-review"
	StateAwaitingConfirmation   State = "awaiting-confirmation"
	StatePromoting              State = "promoting"
	StateCompleted              State = "completed"
	StateUnresolved             State = "unresolved"
	StateFailed                 State = "failed"
	StateCancelled              State = "cancelled"
)

// States returns every state, in the published order.
func States() []State {
	return []State{
		StateSearchingCatalog, StateSearchingProviders, StateAwaitingProviderAuth, StateDownloading,
		StateQuarantining, StateImporting, StateProcessing, StateVoxelizing, StateEvaluatingFidelity,
		StateAwaitingMaterialReview, StateRendering, StateEvaluating, StateAwaitingRightsReview,
		StateAwaitingConfirmation, StatePromoting, StateCompleted, StateUnresolved, StateFailed, StateCancelled,
	}
}

// Constraint implements [schema.Constrained].
func (State) Constraint() schema.Constraint { return schema.Enum(States()...) }

// V1 returns the state that version 1 clients are shown for s.
// If s is not a valid state, neither is the result.
func (s State) V1() contracts.State {
	switch s {
	case StateDownloading:
		return contracts.StateSearchingProviders
	case StateImporting, StateVoxelizing:
		return contracts.StateProcessing
	case StateEvaluatingFidelity, StateAwaitingMaterialReview:
		return contracts.StateEvaluating
	}
	return contracts.State(s)
}
