package model

import (
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// RankersInput is the input of [ToolListRankers].
type RankersInput struct{}

// RankersOutput is the output of [ToolListRankers].
type RankersOutput struct {
	Rankers         ranker.Descriptors `json:"rankers" description:"Every registered ranker, ready or not."`
	SelectionPolicy SelectionPolicy    `json:"selectionPolicy" description:"A ranker that a request names is used or reported unavailable, never replaced."`
}

// SelectionPolicy states how rankers are selected. Normalizing fills it in.
type SelectionPolicy struct {
	// Both fields are constants, true and false, which normalizing fills in.
	ExactCallerSelection bool `json:"exactCallerSelection" const:"true"`
	SubstitutionAllowed  bool `json:"substitutionAllowed" const:"false"`
}

// AssessedBy returns a ranker as an assessment names it.
func AssessedBy(r ranker.Identity) review.Ranker {
	return review.Ranker{
		ID:                 r.ID,
		Version:            r.ImplementationVersion,
		CalibrationID:      r.CalibrationID,
		CalibrationVersion: r.CalibrationVersion,
		EvidenceMode:       r.EvidenceMode,
		AssuranceCeiling:   r.AssuranceCeiling,
	}
}
