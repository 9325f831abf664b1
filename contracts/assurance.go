package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// An Assurance says how far a match can be trusted to be what was asked for.
type Assurance string

// The bands of assurance, best first.
const (
	AssuranceHigh Assurance = "high"
	AssuranceLow  Assurance = "low"
	AssuranceNone Assurance = "none"
)

// Constraint implements [schema.Constrained].
func (Assurance) Constraint() schema.Constraint {
	return schema.Enum(AssuranceHigh, AssuranceLow, AssuranceNone)
}

// A Score is a ranker's calibrated confidence, from 0 to 1.
type Score float64

// The least scores for high and low assurance.
const (
	HighAssuranceScore = 0.75
	LowAssuranceScore  = 0.5
)

// Constraint implements [schema.Constrained].
func (Score) Constraint() schema.Constraint { return schema.Range(0, 1) }

// An EvidenceMode says what a ranker looks at.
type EvidenceMode string

// The modes of evidence.
const (
	EvidenceTextOnly        EvidenceMode = "text-only"
	EvidenceVision          EvidenceMode = "vision"
	EvidenceMultimodal      EvidenceMode = "multimodal"
	EvidenceExactIdentifier EvidenceMode = "exact-identifier"
)

// Constraint implements [schema.Constrained].
func (EvidenceMode) Constraint() schema.Constraint {
	return schema.Enum(EvidenceTextOnly, EvidenceVision, EvidenceMultimodal, EvidenceExactIdentifier)
}

// The reason codes that say why a high score gave only low assurance: the ranker
// reads only text, or has a low ceiling for another reason.
const (
	ReasonTextOnlyCeiling = "text-only-assurance-ceiling"
	ReasonRankerCeiling   = "ranker-assurance-ceiling"
)

// CeilingCondition is the rule of every record that describes a ranker: one
// that reads only text cannot give high assurance.
func CeilingCondition() schema.Condition {
	return schema.If(schema.Is("/evidenceMode", EvidenceTextOnly)).
		Then(schema.Is("/assuranceCeiling", AssuranceLow, AssuranceNone))
}

// ExactMatchCondition is the rule of every assessment: exactMatch is true just
// when the evidence mode, at the given path, is exact-identifier.
func ExactMatchCondition(modePath string) schema.Condition {
	return schema.If(schema.Is(modePath, EvidenceExactIdentifier)).
		Then(schema.Is("/exactMatch", true)).
		Else(schema.Is("/exactMatch", false))
}

// AssuranceFactors are the facts that decide a band of assurance.
type AssuranceFactors struct {
	Score Score `json:"score"`
	// HardConstraintPass is the verdict of [Evaluate].
	HardConstraintPass bool         `json:"hardConstraintPass"`
	EvidenceMode       EvidenceMode `json:"evidenceMode"`
	// ExactMatch says that the model was found by its identifier, not by likeness.
	ExactMatch bool `json:"exactMatch"`
	// AssuranceCeiling is the best assurance that the ranker can give, whatever the score.
	AssuranceCeiling Assurance `json:"assuranceCeiling"`
}

// Conditions implements [schema.Conditional].
func (AssuranceFactors) Conditions() []schema.Condition {
	return []schema.Condition{CeilingCondition(), ExactMatchCondition("/evidenceMode")}
}

// Assurance checks the factors and returns their band: the one that the score
// or an exact match earns, no better than the ceiling, and none for a model
// that misses a hard constraint.
func (a AssuranceFactors) Assurance() (Assurance, error) {
	a, err := schema.Normalize(a)
	if err != nil {
		return "", err
	}
	return a.band(), nil
}

func (a AssuranceFactors) band() Assurance {
	switch earned := a.earned(); {
	case !a.HardConstraintPass || earned == AssuranceNone:
		return AssuranceNone
	case a.AssuranceCeiling == AssuranceHigh:
		return earned
	}
	return a.AssuranceCeiling
}

// earned returns the band before the ceiling applies.
func (a AssuranceFactors) earned() Assurance {
	switch {
	case a.ExactMatch || a.Score >= HighAssuranceScore:
		return AssuranceHigh
	case a.Score >= LowAssuranceScore:
		return AssuranceLow
	}
	return AssuranceNone
}
