package workflow

import "github.com/assetmcp/assetmcp/contracts"

const (
	searchingCatalog     = contracts.StateSearchingCatalog
	searchingProviders   = contracts.StateSearchingProviders
	awaitingProviderAuth = contracts.StateAwaitingProviderAuth
	quarantining         = contracts.StateQuarantining
	processing           = contracts.StateProcessing
	rendering            = contracts.StateRendering
	evaluating           = contracts.StateEvaluating
	awaitingReview       = contracts.StateAwaitingRightsReview
	awaitingConfirmation = contracts.StateAwaitingConfirmation
	promoting            = contracts.StatePromoting
	completed            = contracts.StateCompleted
	unresolved           = contracts.StateUnresolved
	failed               = contracts.StateFailed
	cancelled            = contracts.StateCancelled
)

// Next returns the states to which a revision may move from the given one.
// A final state has none: only a retry, which starts a new revision, leads on
// from there. The engine keeps to this table, and so should a hand-written backend.
func Next(from contracts.State) []contracts.State {
	orStop := func(to ...contracts.State) []contracts.State { return append(to, failed, cancelled) }
	switch from {
	case searchingCatalog:
		return orStop(searchingProviders, awaitingConfirmation, unresolved)
	case searchingProviders:
		return orStop(awaitingProviderAuth, quarantining, awaitingConfirmation, unresolved)
	case awaitingProviderAuth:
		return orStop(searchingProviders)
	case quarantining:
		return orStop(processing)
	case processing:
		return orStop(rendering)
	case rendering:
		return orStop(evaluating)
	case evaluating:
		return orStop(searchingProviders, awaitingReview, awaitingConfirmation, unresolved)
	case awaitingReview:
		return orStop(searchingProviders, awaitingConfirmation, unresolved)
	case awaitingConfirmation:
		return orStop(promoting, completed)
	case promoting:
		return []contracts.State{completed, failed}
	}
	return nil
}

func isFinal(s contracts.State) bool { return Next(s) == nil }

// The reason codes that the engine gives. The manual explains each.
const (
	reasonNoMatch           contracts.ReasonCode = "no-match"
	reasonConstraintFailed  contracts.ReasonCode = "hard-constraint-failed"
	reasonRankerUnavailable contracts.ReasonCode = "ranker-unavailable"
	reasonRightsRefused     contracts.ReasonCode = "rights-refused"
	reasonAuthorization     contracts.ReasonCode = "provider-authorization-required"
	reasonDisabled          contracts.ReasonCode = "feature-disabled"
	reasonSourceRefused     contracts.ReasonCode = "source-refused"
	reasonUnfit             contracts.ReasonCode = "model-outside-contract"
	reasonQuota             contracts.ReasonCode = "staging-quota-exceeded"
	reasonGaveUp            contracts.ReasonCode = "too-many-attempts"
	reasonCancelled         contracts.ReasonCode = "cancelled-by-requester"
)
