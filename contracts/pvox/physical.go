package pvox

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// PhysicalEvidence gives one property of one region. The three review fields
// come together, and an inferred value needs them.
type PhysicalEvidence struct {
	Property Property `json:"property"`

	// Value is measured in Unit, and must be within the range of its property.
	Value float64 `json:"value"`

	// Unit must be the one that [Property.Unit] gives.
	Unit string `json:"unit"`

	// Provenance says how the value was obtained, such as from the source or by
	// inference.
	Provenance ValueProvenance `json:"provenance"`

	// Confidence runs from 0 to 1. A value on which a supported capability depends
	// needs at least 0.8.
	Confidence float64 `json:"confidence" minimum:"0" maximum:"1"`

	// SubjectContentHash names the file that was examined, by the BinaryClosureHash
	// of its [AssetManifest].
	SubjectContentHash contracts.Hash `json:"subjectContentHash"`

	// RegionID and MaterialID name one entry of the [RegionInventory].
	RegionID   Token `json:"regionId"`
	MaterialID Token `json:"materialId"`

	// PolicyID and PolicyVersion name the rules for physical properties. Go code may
	// leave them at zero.
	PolicyID      string `json:"policyId" const:"pvox-physical-properties-v1"`
	PolicyVersion string `json:"policyVersion" const:"1.0.0"`

	// EvidenceHash is the issuer's own hash of its grounds for the value. It cannot
	// be recomputed here.
	EvidenceHash contracts.Hash `json:"evidenceHash"`

	ReviewedBy Token               `json:"reviewedBy,omitzero"`
	ReviewedAt contracts.Timestamp `json:"reviewedAt,omitzero"`

	// ReviewToken is the reviewer's signature, which only the host can verify.
	ReviewToken contracts.SignedToken `json:"reviewToken,omitzero"`
}

// Conditions implements [schema.Conditional].
func (PhysicalEvidence) Conditions() []schema.Condition {
	return append(scaleConditions(),
		rule.OnlyWhen(schema.Has("/reviewedBy"), "/reviewedAt", "/reviewToken"),
		schema.If(schema.Is("/provenance", ValueInferred)).Then(schema.Has("/reviewedBy")),
	)
}

// MinConfidence is the least confidence in a property that a supported
// capability relies on.
const MinConfidence = 0.8

// checkReliable checks evidence that a supported capability relies on.
func (e *PhysicalEvidence) checkReliable(f *schema.Faults, critical bool) {
	const because = ", as a supported capability relies on it"
	checkAtLeast(f, "/confidence", e.Confidence, MinConfidence, "0.8"+because)
	f.Check(!critical || e.Provenance != ValueDefault, "/provenance", schema.CodeForbidden, `must not be "default"`+because)
}

// A ValueProvenance says where the value of a property came from.
type ValueProvenance string

// The origins of a value.
const (
	ValueSource   ValueProvenance = "source"
	ValueAuthored ValueProvenance = "authored"
	ValueDerived  ValueProvenance = "derived"
	ValueInferred ValueProvenance = "inferred"
	ValueDefault  ValueProvenance = "default"
)

// Constraint implements [schema.Constrained].
func (ValueProvenance) Constraint() schema.Constraint {
	return schema.Enum(ValueSource, ValueAuthored, ValueDerived, ValueInferred, ValueDefault)
}

// An evidenceOrder follows a list of physical evidence, which must ascend by
// region and then by property. It reads the regions once in all.
type evidenceOrder struct {
	regions  []RegionMaterial // from that of the last item on
	property int              // the least position that this region has left
}

// next checks the next item, and reports whether it is in order.
func (o *evidenceOrder) next(f *schema.Faults, region RegionMaterial, property Property) bool {
	skip := slices.Index(o.regions, region)
	if skip < 0 {
		f.Add("/regionId", schema.CodeOrder, "must, with materialId, name a listed region, and none before that of the previous item")
		return false
	}
	if skip > 0 {
		o.regions, o.property = o.regions[skip:], 0
	}
	position := property.position()
	if position < o.property {
		f.Add("/property", schema.CodeOrder, "must be a property that comes after those already given for this region")
		return false
	}
	o.property = position + 1
	return true
}
