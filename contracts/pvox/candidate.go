package pvox

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Candidate is one model offered for a request, with all its evidence.
//
// It is confirmable if nothing blocks it, and then has a binding and a token.
// Otherwise it is diagnostic, and normalizing fills in BlockingReasonCodes.
// Normalizing also sorts HardGates; Views must arrive in order.
type Candidate struct {
	ContractVersion              ContractVersion            `json:"contractVersion"`
	ResolutionID                 Segment                    `json:"resolutionId"`
	RequesterID                  Token                      `json:"requesterId"`
	CandidateID                  Segment                    `json:"candidateId"`
	Request                      Request                    `json:"request"`
	AssetRef                     CandidateRef               `json:"assetRef"`
	Match                        MatchAssessment            `json:"match"`
	Provenance                   contracts.Provenance       `json:"provenance"`
	Rights                       contracts.RightsAssessment `json:"rights"`
	ProcessingManifest           ProcessingManifest         `json:"processingManifest"`
	Views                        [4]View                    `json:"views"`
	RenderEvidence               RenderEvidence             `json:"renderEvidence"`
	EvaluationClosureHash        contracts.Hash             `json:"evaluationClosureHash"`
	EvaluationClosureAttestation Attestation                `json:"evaluationClosureAttestation"`
	HardGates                    [7]GateEvidence            `json:"hardGates" uniqueBy:"kind"`
	AdmissionStatus              Admission                  `json:"admissionStatus"`
	BlockingReasonCodes          []contracts.ReasonCode     `json:"blockingReasonCodes,omitzero" minItems:"1" maxItems:"256"`
	ConfirmationBinding          *ConfirmationBinding       `json:"confirmationBinding,omitzero"`
	ConfirmationToken            contracts.SignedToken      `json:"confirmationToken,omitzero"`
	ConfirmationRequired         bool                       `json:"confirmationRequired"`
}

// ViewHashes returns the hashes of the views, in order.
func (c *Candidate) ViewHashes() (hashes [4]contracts.Hash) {
	for i := range c.Views {
		hashes[i] = c.Views[i].SHA256
	}
	return hashes
}

// Conditions implements [schema.Conditional].
func (Candidate) Conditions() []schema.Condition {
	return slices.Concat(
		[]schema.Condition{inDomain("/evaluationClosureAttestation", DomainEvaluationClosure)},
		admissionConditions(),
		v1Conditions(),
	)
}

// Rules implements [schema.Ruler].
func (c *Candidate) Rules(f *schema.Faults) {
	c.EvaluationClosureAttestation.check(f, "/evaluationClosureAttestation", c.EvaluationClosureHash)
	c.manifestCopies(copier{f})
	c.evidenceCopies(copier{f})
	c.gateCopies(copier{f})
	c.checkArtifactURI(f)
	f.In("/match", func() { c.Match.checkRequest(f, &c.Request) })
	f.In("/processingManifest", func() { c.checkMeetsRequest(f) })
	rule.NotBefore(f, "/renderEvidence/renderedAt", c.RenderEvidence.RenderedAt, c.ProcessingManifest.ProcessedAt, "the manifest's processedAt")

	sortGates(&c.HardGates)
	c.checkAdmission(f)
	if c.ConfirmationBinding != nil {
		f.In("/confirmationBinding", func() { c.ConfirmationBinding.copies(copier{f}, c) })
		f.Equal(c.ConfirmationToken == c.ConfirmationBinding.BindingHashAttestation.AttestationToken,
			"/confirmationToken", "the token that attests the binding")
	}
}

// manifestCopies ties the manifest to the candidate and its request.
func (c *Candidate) manifestCopies(cp copier) {
	m, profile := &c.ProcessingManifest, &c.Request.RuntimeProfile
	cp.in("/processingManifest", func() {
		claim(cp, "/resolutionId", &m.ResolutionID, c.ResolutionID, "the candidate's")
		claim(cp, "/candidateId", &m.CandidateID, c.CandidateID, "the candidate's")
		claim(cp, "/requestProfileId", &m.RequestProfileID, profile.ProfileID, "the profileId of the request")
		claim(cp, "/capabilityProfileId", &m.CapabilityProfileID, profile.CapabilityProfileID, "the request's")
		mirror(cp, "/requestSemanticProfileHash", &m.RequestSemanticProfileHash, c.Request.RequestSemanticProfileHash, "the request's")
	})
}

// evidenceCopies ties the rest of the candidate to its manifest.
func (c *Candidate) evidenceCopies(cp copier) {
	m, source := &c.ProcessingManifest, &c.Provenance
	claim(cp, "/assetRef/kind", &c.AssetRef.Kind, m.Kind, "the manifest's")
	claim(cp, "/assetRef/contentHash", &c.AssetRef.ContentHash, m.ContentHash, "the manifest's")
	claim(cp, "/provenance/contentHash", &source.ContentHash, m.PVOX.SourceContentHash, "the manifest's pvox.sourceContentHash")
	claim(cp, "/rights/sourceId", &c.Rights.SourceID, source.SourceID, "that of provenance")
	claim(cp, "/rights/sourceAssetId", &c.Rights.SourceAssetID, source.SourceAssetID, "that of provenance")
	claim(cp, "/rights/sourceContentHash", &c.Rights.SourceContentHash, source.ContentHash, "provenance.contentHash")
	cp.in("/match", func() { c.Match.copies(cp, c) })
	cp.in("/renderEvidence", func() { c.RenderEvidence.copies(cp, c) })

	uri := candidateURI(c.ResolutionID, c.CandidateID)
	for i, kind := range contracts.ViewKinds() {
		cp.inItem("/views", i, func() {
			claim(cp, "/kind", &c.Views[i].Kind, kind, "that at its place in front, left, top, isometric")
			claim(cp, "/imageUri", &c.Views[i].ImageURI, imageURI(uri, kind), "the URI of this view of this candidate")
		})
	}
}

func (c *Candidate) gateCopies(cp copier) {
	for i := range c.HardGates {
		cp.inItem("/hardGates", i, func() { c.HardGates[i].copies(cp, c) })
	}
}

func (c *Candidate) checkArtifactURI(f *schema.Faults) {
	const path = "/processingManifest/pvox/artifact/uri"
	artifact := &c.ProcessingManifest.PVOX.Artifact
	if asset := c.AssetRef.Asset; asset != nil {
		f.Check(artifact.URI == CatalogArtifactURI(asset.AssetID, asset.Version, artifact.SHA256), path, schema.CodeMismatch,
			"must lie in the catalogue, under assetRef.asset")
	} else {
		f.Check(!artifact.URI.inCatalog(), path, schema.CodeMismatch, "must lie under the candidate, as that is proposed")
	}
}

// checkMeetsRequest holds the manifest against the request. A candidate that
// misses it cannot be kept, even as diagnostic.
func (c *Candidate) checkMeetsRequest(f *schema.Faults) {
	m, wanted := &c.ProcessingManifest, &c.Request.RuntimeProfile
	f.Equal(m.Fidelity.ProfileID == wanted.FidelityProfileID, "/fidelity/profileId", "the fidelityProfileId of the request")
	f.Equal(m.RequiredCapabilities.sameMembers(wanted.RequiredCapabilities), "/requiredCapabilities", "the request's, in any order")
	f.In("/technicalProfile", func() {
		f.Equal(wanted.GeometryMode == GeometryAuto || m.TechnicalProfile.GeometryMode == wanted.GeometryMode, "/geometryMode", "the request's")
		wanted.Limits.admit(f, &m.TechnicalProfile)
		c.Request.HardConstraints.admit(f, &m.TechnicalProfile)
	})
}

// A Disposition says where an asset stands in relation to the catalogue.
type Disposition string

// The dispositions of an asset.
const (
	DispositionExisting      Disposition = "existing"       // already in the catalogue
	DispositionProposed      Disposition = "proposed"       // a candidate that is not yet
	DispositionStagedDerived Disposition = "staged-derived" // a part of such a candidate
)

// Constraint implements [schema.Constrained].
func (Disposition) Constraint() schema.Constraint {
	return schema.Enum(DispositionExisting, DispositionProposed, DispositionStagedDerived)
}

// A CandidateRef names the asset that a candidate offers. A proposed one has
// ProposalID; an existing one has Asset.
type CandidateRef struct {
	Disposition Disposition         `json:"disposition" enum:"existing,proposed"`
	ProposalID  Token               `json:"proposalId,omitzero"`
	Kind        contracts.AssetKind `json:"kind"`
	ContentHash contracts.Hash      `json:"contentHash"`
	Asset       *contracts.AssetRef `json:"asset,omitzero"`
}

// Conditions implements [schema.Conditional].
func (CandidateRef) Conditions() []schema.Condition {
	return []schema.Condition{
		rule.OnlyWhen(schema.Is("/disposition", DispositionProposed), "/proposalId"),
		rule.OnlyWhen(schema.Is("/disposition", DispositionExisting), "/asset"),
	}
}

// Rules implements [schema.Ruler].
func (r *CandidateRef) Rules(f *schema.Faults) {
	if r.Asset != nil {
		f.Equal(r.Kind == r.Asset.Kind, "/kind", "that of asset")
		f.Equal(r.ContentHash == r.Asset.ContentHash, "/contentHash", "that of asset")
	}
}
