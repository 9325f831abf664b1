// Package ranker describes the rankers that score catalogue matches, and selects
// exactly the one that a caller asks for.
//
//	selection, err := ranker.Select("silhouette", rankers)
//
// Scores of different rankers are not comparable, so one is never put in the
// place of another: a ranker that is unknown or not ready gives an [Unavailable]
// selection, which is a result and not an error.
package ranker

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Identity says which ranker and calibration produce a score.
type Identity struct {
	ID                    contracts.ID           `json:"rankerId" description:"Pass as request.rankerId to use this ranker."`
	EvidenceMode          contracts.EvidenceMode `json:"evidenceMode" description:"What the ranker looks at."`
	AssuranceCeiling      contracts.Assurance    `json:"assuranceCeiling" description:"The best assurance that it can give."`
	ImplementationVersion contracts.Version      `json:"implementationVersion"`
	CalibrationID         contracts.ID           `json:"calibrationId"`
	CalibrationVersion    contracts.Version      `json:"calibrationVersion"`
}

// Conditions implements [schema.Conditional].
func (Identity) Conditions() []schema.Condition {
	return []schema.Condition{contracts.CeilingCondition()}
}

// A Descriptor is a ranker that a host has registered.
type Descriptor struct {
	Identity
	Ready                    bool                 `json:"ready" description:"Whether it can be used now."`
	UnavailabilityReasonCode contracts.ReasonCode `json:"unavailabilityReasonCode,omitzero" description:"Why it is not ready."`
}

// Conditions implements [schema.Conditional].
func (Descriptor) Conditions() []schema.Condition {
	hasReason := schema.Has("/unavailabilityReasonCode")
	return []schema.Condition{schema.If(schema.Is("/ready", true)).Then(schema.Not(hasReason)).Else(hasReason)}
}

// Descriptors is a list of at most 64 rankers.
type Descriptors []Descriptor

// Constraint implements [schema.Constrained].
func (Descriptors) Constraint() schema.Constraint { return schema.List{MaxItems: 64} }
