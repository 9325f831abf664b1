package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// A State is the stage that a resolution has reached.
type State string

// The states of a resolution.
const (
	StateSearchingCatalog     State = "searching-catalog"
	StateSearchingProviders   State = "searching-providers"    // looking in outside sources
	StateAwaitingProviderAuth State = "awaiting-provider-auth" // a source needs the user to sign in
	StateQuarantining         State = "quarantining"           // a fetched file is being checked, and is not yet trusted
	StateProcessing           State = "processing"             // converting it
	StateRendering            State = "rendering"              // drawing its four views
	StateEvaluating           State = "evaluating"             // scoring it against the request
	StateAwaitingRightsReview State = "awaiting-rights-review" // a reviewer must decide whether it may be used
	StateAwaitingConfirmation State = "awaiting-confirmation"  // the requester must decide
	StatePromoting            State = "promoting"              // confirmed, and being added to the catalogue
	StateCompleted            State = "completed"              // the model is in the catalogue
	StateUnresolved           State = "unresolved"             // nothing suitable was found
	StateFailed               State = "failed"
	StateCancelled            State = "cancelled"
)

// States returns every state, in the published order.
func States() []State {
	return []State{
		StateSearchingCatalog, StateSearchingProviders, StateAwaitingProviderAuth, StateQuarantining,
		StateProcessing, StateRendering, StateEvaluating, StateAwaitingRightsReview, StateAwaitingConfirmation,
		StatePromoting, StateCompleted, StateUnresolved, StateFailed, StateCancelled,
	}
}

// Constraint implements [schema.Constrained].
func (State) Constraint() schema.Constraint { return schema.Enum(States()...) }

// A GateKind names a check that every candidate must pass.
type GateKind string

// The hard gates.
const (
	GateMalwareScan         GateKind = "malware-scan"
	GateTechnicalValidation GateKind = "technical-validation"
	GateHumanReview         GateKind = "human-review"
	GateAccessibilityReview GateKind = "accessibility-review"
)

// GateKinds returns the hard gates in the order that records list them.
func GateKinds() [4]GateKind {
	return [...]GateKind{GateMalwareScan, GateTechnicalValidation, GateHumanReview, GateAccessibilityReview}
}

// Constraint implements [schema.Constrained].
func (GateKind) Constraint() schema.Constraint {
	kinds := GateKinds()
	return schema.Enum(kinds[:]...)
}

// A ViewKind names a direction from which a candidate is shown.
type ViewKind string

// The confirmation views.
const (
	ViewFront     ViewKind = "front"
	ViewLeft      ViewKind = "left"
	ViewTop       ViewKind = "top"
	ViewIsometric ViewKind = "isometric"
)

// ViewKinds returns the confirmation views in the order that records list them.
func ViewKinds() [4]ViewKind { return [...]ViewKind{ViewFront, ViewLeft, ViewTop, ViewIsometric} }

// Constraint implements [schema.Constrained].
func (ViewKind) Constraint() schema.Constraint {
	kinds := ViewKinds()
	return schema.Enum(kinds[:]...)
}
