package pvox

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Capability is something that a runtime can do with a model.
type Capability string

// The capabilities of a model.
const (
	CapabilityRendering     Capability = "rendering"
	CapabilityCollision     Capability = "collision"
	CapabilityDestruction   Capability = "destruction"
	CapabilityThermal       Capability = "thermal"
	CapabilityMoisture      Capability = "moisture"
	CapabilityFluidBoundary Capability = "fluid-boundary"
	CapabilityDeformation   Capability = "deformation"
	CapabilityAnimation     Capability = "animation"
	CapabilityVolume        Capability = "volume"
)

var capabilities = [...]Capability{
	CapabilityRendering, CapabilityCollision, CapabilityDestruction, CapabilityThermal, CapabilityMoisture,
	CapabilityFluidBoundary, CapabilityDeformation, CapabilityAnimation, CapabilityVolume,
}

// Capabilities returns every capability, in the order that records list them.
func Capabilities() [9]Capability { return capabilities }

// Constraint implements [schema.Constrained].
func (Capability) Constraint() schema.Constraint { return schema.Enum(capabilities[:]...) }

func (c Capability) position() int { return slices.Index(capabilities[:], c) }

// A CapabilitySet is one or more different capabilities, in the writer's order.
type CapabilitySet []Capability

// Constraint implements [schema.Constrained].
func (CapabilitySet) Constraint() schema.Constraint {
	return schema.List{MinItems: 1, MaxItems: len(capabilities), UniqueItems: true}
}

func (s CapabilitySet) sameMembers(other CapabilitySet) bool {
	return len(s) == len(other) && !slices.ContainsFunc(s, func(c Capability) bool { return !slices.Contains(other, c) })
}

// A CapabilityProfile names a use of a model.
type CapabilityProfile string

// The capability profiles.
const (
	ProfileStaticRender  CapabilityProfile = "static-render-v1"
	ProfileWorldEditable CapabilityProfile = "world-editable-v1"
	ProfileDeformable    CapabilityProfile = "deformable-v1"
)

func capabilityProfiles() []CapabilityProfile {
	return []CapabilityProfile{ProfileStaticRender, ProfileWorldEditable, ProfileDeformable}
}

// Constraint implements [schema.Constrained].
func (CapabilityProfile) Constraint() schema.Constraint { return schema.Enum(capabilityProfiles()...) }

// Capabilities returns the least that a request under p must require.
func (p CapabilityProfile) Capabilities() CapabilitySet {
	switch p {
	case ProfileWorldEditable:
		return CapabilitySet{
			CapabilityRendering, CapabilityCollision, CapabilityDestruction,
			CapabilityThermal, CapabilityMoisture, CapabilityFluidBoundary,
		}
	case ProfileDeformable:
		return CapabilitySet{CapabilityRendering, CapabilityDeformation, CapabilityAnimation}
	}
	return CapabilitySet{CapabilityRendering}
}

// A CapabilityStatus says whether a model has a capability.
type CapabilityStatus string

// The findings of a capability assessment.
const (
	StatusSupported     CapabilityStatus = "supported"
	StatusUnsupported   CapabilityStatus = "unsupported"
	StatusNotApplicable CapabilityStatus = "not-applicable"
)

// Constraint implements [schema.Constrained].
func (CapabilityStatus) Constraint() schema.Constraint {
	return schema.Enum(StatusSupported, StatusUnsupported, StatusNotApplicable)
}

// A CapabilityAssessment is one evaluator's finding on one capability.
// It gives reasons unless the capability is supported.
type CapabilityAssessment struct {
	// Capability is the use of the model that was examined, such as collision or
	// destruction.
	Capability Capability `json:"capability"`

	// Status says whether the model supports that use.
	Status CapabilityStatus `json:"status"`

	EvaluatorID      Token                      `json:"evaluatorId"`
	EvaluatorVersion contracts.ImmutableVersion `json:"evaluatorVersion"`

	// SubjectContentHash names the file that was examined, by the BinaryClosureHash
	// of its [AssetManifest].
	SubjectContentHash contracts.Hash `json:"subjectContentHash"`

	// EvidenceHash is the evaluator's own hash of its findings. It cannot be
	// recomputed here.
	EvidenceHash contracts.Hash `json:"evidenceHash"`

	// ReasonCodes say why the capability is not supported. They are empty if it is.
	ReasonCodes ReasonCodes `json:"reasonCodes"`

	EvaluatedAt contracts.Timestamp `json:"evaluatedAt"`
}

// Conditions implements [schema.Conditional].
func (CapabilityAssessment) Conditions() []schema.Condition {
	hasReasons := schema.NonEmpty("/reasonCodes")
	return []schema.Condition{schema.If(schema.Is("/status", StatusSupported)).Then(schema.Not(hasReasons)).Else(hasReasons)}
}
