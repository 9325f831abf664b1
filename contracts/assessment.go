package contracts

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A MatchAssessment is one ranker's judgement of one candidate for one request.
//
// Normalizing derives Assurance, replacing any band that was given, and adds the
// reason code that says so when the ranker's ceiling held the band down.
type MatchAssessment struct {
	ContractVersion ContractVersion `json:"contractVersion,omitzero"`
	Score           Score           `json:"score"`
	Assurance       Assurance       `json:"assurance,omitzero"`
	// HardConstraintPass is the verdict of [Evaluate].
	HardConstraintPass bool `json:"hardConstraintPass"`
	// ExactMatch says that the model was found by its identifier, not by likeness.
	ExactMatch bool `json:"exactMatch"`
	// ReasonCodes say why the ranker judged as it did.
	ReasonCodes LaxIDs    `json:"reasonCodes"`
	Ranker      RankerRef `json:"ranker"`
	// FidelityWarnings say what detail was lost in processing, in words for a person.
	FidelityWarnings     Phrases     `json:"fidelityWarnings,omitzero" default:"[]" null:"absent"`
	Request              RequestSpec `json:"request"`
	CandidateID          LaxID       `json:"candidateId"`
	CandidateContentHash Hash        `json:"candidateContentHash"`
}

// Conditions implements [schema.Conditional].
func (MatchAssessment) Conditions() []schema.Condition {
	return []schema.Condition{
		ExactMatchCondition("/ranker/evidenceMode"),
		schema.If(schema.Is("/hardConstraintPass", false)).Then(schema.NonEmpty("/reasonCodes")),
	}
}

// Rules implements [schema.Ruler].
func (m *MatchAssessment) Rules(f *schema.Faults) {
	f.Equal(m.Request.RankerID == "" || m.Request.RankerID == m.Ranker.ID, "/ranker/id", "the rankerId of the request")

	factors := AssuranceFactors{m.Score, m.HardConstraintPass, m.Ranker.EvidenceMode, m.ExactMatch, m.Ranker.AssuranceCeiling}
	m.Assurance = factors.band()
	if m.HardConstraintPass && m.Assurance != factors.earned() {
		m.noteCeiling(f)
	}
}

func (m *MatchAssessment) noteCeiling(f *schema.Faults) {
	code := ReasonRankerCeiling
	if m.Ranker.EvidenceMode == EvidenceTextOnly {
		code = ReasonTextOnlyCeiling
	}
	switch {
	case slices.Contains(m.ReasonCodes, code):
	case slices.ContainsFunc(m.ReasonCodes, func(c string) bool { return strings.EqualFold(c, code) }):
		f.Add("/reasonCodes", schema.CodeContains, "must spell "+code+" in lower case")
	case len(m.ReasonCodes) == maxListItems:
		f.Add("/reasonCodes", schema.CodeMaxItems, "must leave room for "+code)
	default:
		m.ReasonCodes = append(m.ReasonCodes, code)
	}
}

// A RankerRef identifies the ranker and calibration behind an assessment.
type RankerRef struct {
	ID      LaxID   `json:"id"`
	Version Version `json:"version"`
	// CalibrationID names the data by which raw scores were mapped to the range 0 to 1.
	CalibrationID      LaxID        `json:"calibrationId"`
	CalibrationVersion Version      `json:"calibrationVersion"`
	EvidenceMode       EvidenceMode `json:"evidenceMode"`
	// AssuranceCeiling is the best assurance that the ranker can give, whatever the score.
	AssuranceCeiling Assurance `json:"assuranceCeiling"`
}

// Conditions implements [schema.Conditional].
func (RankerRef) Conditions() []schema.Condition { return []schema.Condition{CeilingCondition()} }
