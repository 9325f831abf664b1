package review

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Assessment says how well a candidate matches. Only a candidate that meets
// the hard constraints and has some assurance is ever shown.
type Assessment struct {
	Score     contracts.Score     `json:"score" description:"Comparable only with scores of the same ranker and calibration."`
	Assurance contracts.Assurance `json:"assurance" enum:"high,low" description:"low: it may not be what was asked for; tell the user."`
	// HardConstraintPass must be set to true. The registry checks it against the profile.
	HardConstraintPass bool `json:"hardConstraintPass" enum:"true"`
	ExactMatch         bool `json:"exactMatch" description:"Found by its identifier, not by likeness."`
	// ReasonCodes say why the ranker judged as it did.
	ReasonCodes          contracts.ReasonCodes `json:"reasonCodes"`
	Ranker               Ranker                `json:"ranker"`
	FidelityWarnings     contracts.Lines       `json:"fidelityWarnings" description:"What processing lost; show these to the user."`
	RequestRevision      contracts.Revision    `json:"requestRevision"`
	CandidateContentHash contracts.Hash        `json:"candidateContentHash"`
}

// Conditions implements [schema.Conditional]. They admit the band that
// [contracts.AssuranceFactors] gives, and no other.
func (Assessment) Conditions() []schema.Condition {
	exact := schema.Is("/exactMatch", true)
	earnsHigh := schema.Any(exact, schema.AtLeast("/score", contracts.HighAssuranceScore))
	isLow := schema.Is("/assurance", contracts.AssuranceLow)
	return []schema.Condition{
		contracts.ExactMatchCondition("/ranker/evidenceMode"),
		schema.Is("/ranker/assuranceCeiling", contracts.AssuranceHigh, contracts.AssuranceLow),
		schema.If(exact).Else(schema.AtLeast("/score", contracts.LowAssuranceScore)),
		schema.If(earnsHigh, schema.Is("/ranker/assuranceCeiling", contracts.AssuranceHigh)).
			Then(schema.Is("/assurance", contracts.AssuranceHigh)).
			Else(isLow),
		schema.If(earnsHigh, schema.Is("/ranker/assuranceCeiling", contracts.AssuranceLow)).Then(
			schema.If(schema.Is("/ranker/evidenceMode", contracts.EvidenceTextOnly)).
				Then(schema.Contains("/reasonCodes", contracts.ReasonTextOnlyCeiling)).
				Else(schema.Contains("/reasonCodes", contracts.ReasonRankerCeiling)),
		),
	}
}

func (a *Assessment) equal(b *Assessment) bool {
	return a.Score == b.Score && a.Assurance == b.Assurance && a.HardConstraintPass == b.HardConstraintPass &&
		a.ExactMatch == b.ExactMatch && a.Ranker == b.Ranker && a.RequestRevision == b.RequestRevision &&
		a.CandidateContentHash == b.CandidateContentHash &&
		slices.Equal(a.ReasonCodes, b.ReasonCodes) && slices.Equal(a.FidelityWarnings, b.FidelityWarnings)
}

// AssessmentOf normalizes m, which derives its assurance, and returns what tools
// show of it. It refuses an assessment that they may not show.
func AssessmentOf(m contracts.MatchAssessment) (Assessment, error) {
	m, err := schema.Normalize(m)
	if err != nil {
		return Assessment{}, err
	}
	return schema.Normalize(Assessment{
		Score:              m.Score,
		Assurance:          m.Assurance,
		HardConstraintPass: m.HardConstraintPass,
		ExactMatch:         m.ExactMatch,
		ReasonCodes:        contracts.ReasonCodes(m.ReasonCodes),
		Ranker: Ranker{
			contracts.ID(m.Ranker.ID), m.Ranker.Version, contracts.ID(m.Ranker.CalibrationID), m.Ranker.CalibrationVersion,
			m.Ranker.EvidenceMode, m.Ranker.AssuranceCeiling,
		},
		FidelityWarnings:     contracts.Lines(m.FidelityWarnings),
		RequestRevision:      m.Request.Revision,
		CandidateContentHash: m.CandidateContentHash,
	})
}

// A Ranker identifies the ranker and calibration behind an [Assessment].
type Ranker struct {
	ID      contracts.ID      `json:"id"`
	Version contracts.Version `json:"version"`
	// CalibrationID names the data by which raw scores were mapped to the range 0 to 1.
	CalibrationID      contracts.ID           `json:"calibrationId"`
	CalibrationVersion contracts.Version      `json:"calibrationVersion"`
	EvidenceMode       contracts.EvidenceMode `json:"evidenceMode"`
	// AssuranceCeiling is the best assurance that the ranker can give, whatever the score.
	AssuranceCeiling contracts.Assurance `json:"assuranceCeiling"`
}

// Conditions implements [schema.Conditional].
func (Ranker) Conditions() []schema.Condition {
	return []schema.Condition{contracts.CeilingCondition()}
}
