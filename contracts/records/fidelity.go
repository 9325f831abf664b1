package records

import (
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// FidelityEvidence says how well conversion kept one aspect of the source.
type FidelityEvidence struct {
	Aspect           Aspect         `json:"aspect"`
	Outcome          Preservation   `json:"outcome"`
	Message          contracts.Text `json:"message" maxLength:"1024"`
	EvidenceResource *File          `json:"evidenceResource,omitzero"` // a report or a picture, of any type
}

// An Aspect is a part of a model that conversion may lose.
type Aspect string

// The aspects of a model.
const (
	AspectGeometry  Aspect = "geometry"
	AspectMaterials Aspect = "materials"
	AspectTextures  Aspect = "textures"
	AspectRigging   Aspect = "rigging"
	AspectAnimation Aspect = "animation"
	AspectMetadata  Aspect = "metadata"
)

// RequiredAspects returns the aspects that decide fidelity. Every manifest has
// evidence for each, even that of a model with no textures.
func RequiredAspects() [3]Aspect { return [...]Aspect{AspectGeometry, AspectMaterials, AspectTextures} }

// Constraint implements [schema.Constrained].
func (Aspect) Constraint() schema.Constraint {
	return schema.Enum(AspectGeometry, AspectMaterials, AspectTextures, AspectRigging, AspectAnimation, AspectMetadata)
}

// Preservation says what became of one [Aspect].
type Preservation string

// What may become of an aspect.
const (
	Preserved    Preservation = "preserved"
	Approximated Preservation = "approximated"
	Lost         Preservation = "lost"
)

// Constraint implements [schema.Constrained].
func (Preservation) Constraint() schema.Constraint { return schema.Enum(Preserved, Approximated, Lost) }

// A FidelityGate is the verdict on all of a manifest's fidelity evidence.
type FidelityGate struct {
	ProfileID       contracts.LaxID        `json:"profileId"` // names the set of rules that was applied
	ProfileVersion  contracts.Version      `json:"profileVersion"`
	Outcome         Fidelity               `json:"outcome"`         // must be the manifest's [ProcessingManifest.Fidelity]
	RequiredAspects [3]Aspect              `json:"requiredAspects"` // must be [RequiredAspects]
	EvaluatedAt     contracts.LaxTimestamp `json:"evaluatedAt"`
	DecisionToken   contracts.SignedToken  `json:"decisionToken"`
}

// Conditions implements [schema.Conditional].
func (FidelityGate) Conditions() []schema.Condition {
	var conditions []schema.Condition
	for i, aspect := range RequiredAspects() {
		conditions = append(conditions, schema.Is("/requiredAspects/"+strconv.Itoa(i), aspect))
	}
	return conditions
}

// Fidelity is the outcome of a [FidelityGate].
type Fidelity string

// The outcomes of the fidelity gate.
const (
	FidelityPassed  Fidelity = "passed"
	FidelityLowOnly Fidelity = "low-only" // the model may be offered, but not with high assurance
	FidelityBlocked Fidelity = "blocked"  // it cannot be confirmed
)

// Constraint implements [schema.Constrained].
func (Fidelity) Constraint() schema.Constraint {
	return schema.Enum(FidelityPassed, FidelityLowOnly, FidelityBlocked)
}

// Fidelity returns the outcome that the gate of m must state. It reads only
// Converter and FidelityEvidence, so it may be called while m is being built.
//
// A blocking finding or lost geometry gives [FidelityBlocked]. Otherwise, a loss
// that is a warning, or a required aspect that was not preserved, gives
// [FidelityLowOnly].
func (m *ProcessingManifest) Fidelity() Fidelity {
	required := RequiredAspects()
	switch c := &m.Converter; {
	case SeverityBlocking.isIn(c.Diagnostics), SeverityBlocking.isIn(c.Losses), m.preservation(AspectGeometry) == Lost:
		return FidelityBlocked
	case SeverityWarning.isIn(c.Losses), slices.ContainsFunc(required[:], func(a Aspect) bool { return m.preservation(a) != Preserved }):
		return FidelityLowOnly
	}
	return FidelityPassed
}

// preservation returns what became of the aspect, or "" if m does not say.
func (m *ProcessingManifest) preservation(aspect Aspect) Preservation {
	for _, evidence := range m.FidelityEvidence {
		if evidence.Aspect == aspect {
			return evidence.Outcome
		}
	}
	return ""
}

func (m *ProcessingManifest) checkFidelity(f *schema.Faults) {
	for _, aspect := range RequiredAspects() {
		if m.preservation(aspect) == "" {
			f.Add("/fidelityEvidence", schema.CodeContains, "must cover geometry, materials and textures")
			return
		}
	}
	f.Equal(m.FidelityGate.Outcome == m.Fidelity(), "/fidelityGate/outcome", "what the converter's findings and the fidelity evidence give")
}
