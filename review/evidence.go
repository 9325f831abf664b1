package review

import (
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Evidence is what is known of a candidate. Matches, candidates and reviews all
// embed it.
type Evidence struct {
	Assessment            Assessment                 `json:"assessment" description:"How well it matches the request."`
	Provenance            Provenance                 `json:"provenance" description:"Where its source came from."`
	Rights                Rights                     `json:"rights" description:"The decision that the source may be used."`
	TechnicalProfile      contracts.TechnicalProfile `json:"technicalProfile" description:"Its size and complexity."`
	ProcessingClosureHash contracts.Hash             `json:"processingClosureHash" description:"Covers the asset and all that it is made of."`
	HardGates             [4]Gate                    `json:"hardGates" description:"The checks that it has passed."`
	FidelityGateOutcome   Fidelity                   `json:"fidelityGateOutcome" description:"low-only: processing lost detail; see the fidelity warnings."`
}

// Conditions implements [schema.Conditional].
func (Evidence) Conditions() []schema.Condition {
	return []schema.Condition{
		inOrder("/hardGates", contracts.GateKinds()),
		schema.If(schema.Is("/fidelityGateOutcome", FidelityLowOnly)).Then(
			schema.Is("/assessment/assurance", contracts.AssuranceLow),
			schema.Contains("/assessment/reasonCodes", ReasonFidelityLowOnly),
			schema.NonEmpty("/assessment/fidelityWarnings"),
		),
	}
}

// inOrder says that the items of the list at path have these kinds.
func inOrder[Kind ~string](path string, kinds [4]Kind) schema.Condition {
	var items []schema.Condition
	for i, kind := range kinds {
		items = append(items, schema.Is(fmt.Sprintf("%s/%d/kind", path, i), kind))
	}
	return schema.All(items...)
}

// Rules implements [schema.Ruler].
func (e *Evidence) Rules(f *schema.Faults) {
	source := &e.Provenance
	f.Equal(e.Rights.SourceID == source.SourceID, "/rights/sourceId", "provenance/sourceId")
	f.Equal(e.Rights.SourceAssetID == source.SourceAssetID, "/rights/sourceAssetId", "provenance/sourceAssetId")
	f.Equal(e.Rights.SourceContentHash == source.ContentHash, "/rights/sourceContentHash", "provenance/contentHash")
	for i := range e.HardGates {
		subject, name := e.ProcessingClosureHash, "processingClosureHash"
		if e.HardGates[i].Kind == contracts.GateMalwareScan {
			subject, name = source.ContentHash, "provenance/contentHash"
		}
		f.InItem("/hardGates", i, func() { f.Equal(e.HardGates[i].SubjectContentHash == subject, "/subjectContentHash", name) })
	}
}

// CheckAsset records a fault unless e is about an asset of that kind and
// content. It is for the Rules of a record that embeds e.
func (e *Evidence) CheckAsset(kind contracts.AssetKind, content contracts.Hash, f *schema.Faults) {
	f.Equal(e.Assessment.CandidateContentHash == content, "/assessment/candidateContentHash", "the asset's contentHash")
	f.Equal(kind != contracts.KindLeaf || e.ProcessingClosureHash == content, "/processingClosureHash", "the contentHash of a leaf asset")
}

// CheckCopyOf records a fault for each key in which e differs from original.
// It is for the Rules of a record that holds both.
func (e *Evidence) CheckCopyOf(original *Evidence, f *schema.Faults) {
	const other = "that of the model under review"
	f.Equal(e.Assessment.equal(&original.Assessment), "/assessment", other)
	f.Equal(e.Provenance == original.Provenance, "/provenance", other)
	f.Equal(e.Rights == original.Rights, "/rights", other)
	f.Equal(e.TechnicalProfile == original.TechnicalProfile, "/technicalProfile", other)
	f.Equal(e.ProcessingClosureHash == original.ProcessingClosureHash, "/processingClosureHash", other)
	f.Equal(e.HardGates == original.HardGates, "/hardGates", other)
	f.Equal(e.FidelityGateOutcome == original.FidelityGateOutcome, "/fidelityGateOutcome", other)
}

// A Gate records a check that a candidate passed. The malware scan is of the
// source; the other gates are of the processing closure.
type Gate struct {
	Kind    contracts.GateKind `json:"kind"`
	Outcome string             `json:"outcome" enum:"passed"` // always GatePassed
	// ValidatorID names the program or team that made the check.
	ValidatorID      contracts.ID      `json:"validatorId"`
	ValidatorVersion contracts.Version `json:"validatorVersion"`
	// SubjectContentHash is the hash of what was checked.
	SubjectContentHash contracts.Hash      `json:"subjectContentHash"`
	EvaluatedAt        contracts.Timestamp `json:"evaluatedAt"`
}

// GatePassed is the only outcome of a [Gate]. Normalizing never fills it in,
// so that no gate passes by omission.
const GatePassed = "passed"

// Fidelity says how much of its source a processed model kept.
type Fidelity string

// The outcomes of the fidelity gate.
const (
	FidelityPassed  Fidelity = "passed"
	FidelityLowOnly Fidelity = "low-only"
)

// ReasonFidelityLowOnly is the reason code that [FidelityLowOnly] needs.
const ReasonFidelityLowOnly = "fidelity-low-only"

// Constraint implements [schema.Constrained].
func (Fidelity) Constraint() schema.Constraint { return schema.Enum(FidelityPassed, FidelityLowOnly) }
