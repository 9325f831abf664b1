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
	// ContractVersion is the version of the contract that the record follows.
	ContractVersion ContractVersion `json:"contractVersion"`

	ResolutionID Segment `json:"resolutionId"`

	// RequesterID names whoever asked for the model, and who alone may confirm it.
	RequesterID Token `json:"requesterId"`

	CandidateID Segment `json:"candidateId"`

	// Request is a whole copy of the resolution's request.
	Request Request `json:"request"`

	// AssetRef names the model on offer, which is either in the catalogue or
	// proposed for it.
	AssetRef CandidateRef `json:"assetRef"`

	// Match says how well the model fits the request.
	Match MatchAssessment `json:"match"`

	// Provenance says where the source file came from.
	Provenance contracts.Provenance `json:"provenance"`

	// Rights is the decision on whether the source may be used.
	Rights contracts.RightsAssessment `json:"rights"`

	// ProcessingManifest describes the compiled file and holds the evidence about
	// it.
	ProcessingManifest ProcessingManifest `json:"processingManifest"`

	// Views are the images that the requester judges: front, left, top and
	// isometric.
	Views [4]View `json:"views"`

	// RenderEvidence says how those images were drawn.
	RenderEvidence RenderEvidence `json:"renderEvidence"`

	// EvaluationClosureHash covers the fidelity, physical, capability and render
	// evidence; see [EvaluationClosurePreimage].
	EvaluationClosureHash contracts.Hash `json:"evaluationClosureHash"`

	// EvaluationClosureAttestation signs EvaluationClosureHash.
	EvaluationClosureAttestation Attestation `json:"evaluationClosureAttestation"`

	// HardGates has one verdict for each of [GateKinds]. A blocked gate cannot be
	// overridden.
	HardGates [7]GateEvidence `json:"hardGates" uniqueBy:"kind"`

	// AdmissionStatus says whether the candidate can be confirmed, or is only shown
	// to explain why not. It must agree with the evidence; a wrong one is refused,
	// not corrected.
	AdmissionStatus Admission `json:"admissionStatus"`

	// BlockingReasonCodes say why a diagnostic candidate cannot be confirmed.
	BlockingReasonCodes []contracts.ReasonCode `json:"blockingReasonCodes,omitzero" minItems:"1" maxItems:"256"`

	// ConfirmationBinding is what the requester approves. Only a confirmable
	// candidate has one.
	ConfirmationBinding *ConfirmationBinding `json:"confirmationBinding,omitzero"`

	// ConfirmationToken is what the requester sends back to confirm. It is the token
	// of the binding's attestation.
	ConfirmationToken contracts.SignedToken `json:"confirmationToken,omitzero"`

	// ConfirmationRequired is true for a confirmable candidate. False means that it
	// cannot be confirmed, not that it may be used without.
	ConfirmationRequired bool `json:"confirmationRequired"`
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
	// Disposition says whether the asset is in the catalogue already, or is proposed
	// for it.
	Disposition Disposition `json:"disposition" enum:"existing,proposed"`

	// ProposalID names a proposed asset until it is published.
	ProposalID Token `json:"proposalId,omitzero"`

	// Kind says whether the asset is one part or an assembly of several.
	Kind contracts.AssetKind `json:"kind"`

	// ContentHash is the SHA-256 of the asset's file.
	ContentHash contracts.Hash `json:"contentHash"`

	// Asset is the catalogue's reference to an existing asset. It has the same Kind
	// and ContentHash.
	Asset *contracts.AssetRef `json:"asset,omitzero"`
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
