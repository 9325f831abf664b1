package records

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Candidate is one model offered for a request, with all its evidence. It is
// valid even if that evidence rules it out: see [Candidate.Confirmable].
//
// Normalizing sorts Views and HardGates into the order of [contracts.ViewKinds]
// and [contracts.GateKinds].
type Candidate struct {
	ContractVersion    contracts.ContractVersion  `json:"contractVersion,omitzero"`
	ResolutionID       LaxSegment                 `json:"resolutionId"`
	CandidateID        LaxSegment                 `json:"candidateId"` // must be a [contracts.ID] too, since Match repeats it
	AssetRef           CandidateRef               `json:"assetRef"`
	Match              contracts.MatchAssessment  `json:"match"`
	Provenance         contracts.Provenance       `json:"provenance"`
	Rights             contracts.RightsAssessment `json:"rights"`
	TechnicalProfile   contracts.TechnicalProfile `json:"technicalProfile"` // a copy of the manifest's
	ProcessingManifest ProcessingManifest         `json:"processingManifest"`
	Views              [4]View                    `json:"views" uniqueBy:"kind"`
	RenderEvidence     RenderEvidence             `json:"renderEvidence"`
	HardGates          [4]Gate                    `json:"hardGates" uniqueBy:"kind"`

	// ConfirmationToken is what a confirmation must repeat. Even a candidate that
	// cannot be confirmed has one.
	ConfirmationToken    contracts.SignedToken `json:"confirmationToken"`
	ConfirmationRequired bool                  `json:"confirmationRequired,omitzero" const:"true"` // normalizing sets it
}

// Conditions implements [schema.Conditional].
func (Candidate) Conditions() []schema.Condition {
	const fidelity, reasons = "/processingManifest/fidelityGate/outcome", "/match/reasonCodes"
	return []schema.Condition{
		schema.If(schema.Is(fidelity, FidelityLowOnly)).
			Then(schema.Not(schema.Is("/match/assurance", contracts.AssuranceHigh)), schema.Contains(reasons, "fidelity-low-only")),
		schema.If(schema.Is(fidelity, FidelityBlocked)).Then(schema.Contains(reasons, "fidelity-blocked")),
	}
}

// Rules implements [schema.Ruler].
func (c *Candidate) Rules(f *schema.Faults) {
	f.In("/processingManifest", func() { c.checkManifest(f) })
	f.In("/match", func() { c.checkMatch(f) })
	c.checkSource(f)
	c.checkAndSortViews(f)
	f.In("/renderEvidence", func() { c.RenderEvidence.check(f, c) })
	c.checkAndSortGates(f)
}

const ofCandidate = "the candidate's"

func (c *Candidate) checkManifest(f *schema.Faults) {
	m := &c.ProcessingManifest
	f.Equal(m.ResolutionID == c.ResolutionID, "/resolutionId", ofCandidate)
	f.Equal(m.CandidateID == c.CandidateID, "/candidateId", ofCandidate)
	f.Equal(m.TechnicalProfile == c.TechnicalProfile, "/technicalProfile", ofCandidate)
	f.Equal(m.Kind == c.AssetRef.Kind, "/kind", "that of assetRef")
	f.Equal(m.ContentHash == c.AssetRef.ContentHash, "/contentHash", "that of assetRef")
}

func (c *Candidate) checkMatch(f *schema.Faults) {
	m := &c.Match
	f.Equal(m.CandidateID == contracts.LaxID(c.CandidateID), "/candidateId", ofCandidate)
	f.Equal(m.CandidateContentHash == c.AssetRef.ContentHash, "/candidateContentHash", "assetRef.contentHash")
	f.Check(c.ProcessingManifest.FidelityGate.Outcome != FidelityLowOnly || len(m.FidelityWarnings) > 0,
		"/fidelityWarnings", schema.CodeMinItems, `must not be empty when the fidelity outcome is "low-only"`)

	measured, err := contracts.Evaluate(m.Request, c.TechnicalProfile)
	f.Include("", err)
	f.Equal(m.HardConstraintPass == measured.Pass, "/hardConstraintPass", "whether technicalProfile meets the request's hard constraints")
	for _, code := range measured.ReasonCodes {
		f.Check(slices.Contains(m.ReasonCodes, code), "/reasonCodes", schema.CodeContains, "must contain "+code)
	}
}

func (c *Candidate) checkSource(f *schema.Faults) {
	source := &c.Provenance
	f.Equal(source.ContentHash == c.ProcessingManifest.Converter.SourceContentHash,
		"/provenance/contentHash", "the manifest's converter.sourceContentHash")
	f.Equal(c.Rights.SourceID == source.SourceID, "/rights/sourceId", "that of provenance")
	f.Equal(c.Rights.SourceAssetID == source.SourceAssetID, "/rights/sourceAssetId", "that of provenance")
	f.Equal(c.Rights.SourceContentHash == source.ContentHash, "/rights/sourceContentHash", "provenance.contentHash")
}

// Confirmable reports whether the requester may confirm c: it has some assurance,
// its rights allow its use, and neither fidelity nor any gate blocks it.
func (c *Candidate) Confirmable() bool {
	var f schema.Faults
	c.checkConfirmable(&f)
	return f.Err() == nil
}

func (c *Candidate) checkConfirmable(f *schema.Faults) {
	const why = " for the candidate to be confirmed"
	rights := c.Rights.Status
	f.Check(c.Match.Assurance != contracts.AssuranceNone, "/match/assurance", schema.CodeForbidden, `must be "high" or "low"`+why)
	f.Check(rights == contracts.RightsAllowed || rights == contracts.RightsAttributionRequired,
		"/rights/status", schema.CodeForbidden, `must be "allowed" or "attribution-required"`+why)
	f.Check(c.ProcessingManifest.FidelityGate.Outcome != FidelityBlocked,
		"/processingManifest/fidelityGate/outcome", schema.CodeForbidden, `must be "passed" or "low-only"`+why)
	f.Check(!slices.ContainsFunc(c.HardGates[:], func(g Gate) bool { return g.Outcome != OutcomePassed }),
		"/hardGates", schema.CodeForbidden, `must all be "passed"`+why)
}

// lastEvidenceAt returns the latest time that c holds.
func (c *Candidate) lastEvidenceAt() contracts.LaxTimestamp {
	m := &c.ProcessingManifest
	last := max(c.Provenance.CapturedAt, c.Rights.ReviewedAt, m.ProcessedAt, m.FidelityGate.EvaluatedAt, c.RenderEvidence.RenderedAt)
	for i := range c.HardGates {
		last = max(last, c.HardGates[i].EvaluatedAt)
	}
	return last
}

// A Disposition says whether a candidate's asset is in the catalogue.
type Disposition string

// The dispositions of a candidate's asset.
const (
	DispositionExisting Disposition = "existing" // it is already there
	DispositionProposed Disposition = "proposed" // it is published if it is confirmed
)

// Constraint implements [schema.Constrained].
func (Disposition) Constraint() schema.Constraint {
	return schema.Enum(DispositionExisting, DispositionProposed)
}

// A CandidateRef names the asset that a candidate offers. A proposed one has
// ProposalID, Kind and ContentHash. An existing one has Asset, from which
// normalizing fills in Kind and ContentHash.
type CandidateRef struct {
	Disposition Disposition         `json:"disposition"`
	ProposalID  contracts.LaxID     `json:"proposalId,omitzero"`
	Kind        contracts.AssetKind `json:"kind,omitzero"`
	ContentHash contracts.Hash      `json:"contentHash,omitzero"`
	Asset       *contracts.AssetRef `json:"asset,omitzero"`
}

// Conditions implements [schema.Conditional].
func (CandidateRef) Conditions() []schema.Condition {
	proposed := schema.Is("/disposition", DispositionProposed)
	return []schema.Condition{
		rule.OnlyWhen(proposed, "/proposalId"),
		schema.If(proposed).Then(schema.Has("/kind"), schema.Has("/contentHash")),
		rule.OnlyWhen(schema.Is("/disposition", DispositionExisting), "/asset"),
	}
}

// Rules implements [schema.Ruler].
func (r *CandidateRef) Rules(f *schema.Faults) {
	if a := r.Asset; a != nil {
		f.Equal(r.Kind == "" || r.Kind == a.Kind, "/kind", "that of asset")
		f.Equal(r.ContentHash == "" || r.ContentHash == a.ContentHash, "/contentHash", "that of asset")
		r.Kind, r.ContentHash = a.Kind, a.ContentHash
	}
}
