package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A ConfirmationBinding repeats, under one hash, everything that the requester
// approves in confirming a candidate. [Seal] builds it.
type ConfirmationBinding struct {
	// BindingHash covers every other field but its attestation. A [Confirmation]
	// names it.
	BindingHash contracts.Hash `json:"bindingHash"`

	// BindingHashAttestation signs BindingHash. Its token is the candidate's
	// ConfirmationToken.
	BindingHashAttestation Attestation `json:"bindingHashAttestation"`

	// ResolutionID and all the fields after it are copies. Each must equal its
	// original, which is the field of the same name in the [Candidate], its
	// [Request], its [ProcessingManifest] or its [RenderEvidence], unless a comment
	// names another.
	ResolutionID Segment `json:"resolutionId"`

	RequesterID                Token          `json:"requesterId"`
	Request                    Request        `json:"request"`
	RequestSemanticProfileHash contracts.Hash `json:"requestSemanticProfileHash"`

	// RequestRevision is the Revision of the request.
	RequestRevision contracts.Revision `json:"requestRevision"`

	CandidateID Segment `json:"candidateId"`

	// CandidateContentHash is the ContentHash of the candidate's AssetRef.
	CandidateContentHash contracts.Hash `json:"candidateContentHash"`

	// CandidateAssetRef is the candidate's AssetRef.
	CandidateAssetRef CandidateRef `json:"candidateAssetRef"`

	Match      MatchAssessment            `json:"match"`
	Provenance contracts.Provenance       `json:"provenance"`
	Rights     contracts.RightsAssessment `json:"rights"`

	// SourceContentHash is the ContentHash of the candidate's Provenance.
	SourceContentHash contracts.Hash `json:"sourceContentHash"`

	BinaryClosureHash         contracts.Hash `json:"binaryClosureHash"`
	PVOXRootHash              contracts.Hash `json:"pvoxRootHash"`
	PVOXDirectoryHash         contracts.Hash `json:"pvoxDirectoryHash"`
	PVOXPageSetHash           contracts.Hash `json:"pvoxPageSetHash"`
	CompilationInputHash      contracts.Hash `json:"compilationInputHash"`
	RuntimeRequestProfileHash contracts.Hash `json:"runtimeRequestProfileHash"`
	ProcessingClosureHash     contracts.Hash `json:"processingClosureHash"`
	AssemblyClosureHash       contracts.Hash `json:"assemblyClosureHash"`
	EvaluationClosureHash     contracts.Hash `json:"evaluationClosureHash"`
	CapabilityEvidenceSetHash contracts.Hash `json:"capabilityEvidenceSetHash"`

	// HardGates must be in the order of [GateKinds]. Unlike the candidate's, they
	// are not sorted for you.
	HardGates [7]GateEvidence `json:"hardGates" uniqueBy:"kind"`

	// ViewSHA256s are the hashes of the front, left, top and isometric images, in
	// that order.
	ViewSHA256s [4]contracts.Hash `json:"viewSha256s"`

	// RightsDecisionID is the DecisionID of the candidate's Rights.
	RightsDecisionID contracts.LaxID `json:"rightsDecisionId"`

	// FidelityEvidenceHash is the EvidenceHash of the manifest's [FidelityEvidence].
	FidelityEvidenceHash contracts.Hash `json:"fidelityEvidenceHash"`

	PhysicalEvidenceHash contracts.Hash             `json:"physicalEvidenceHash"`
	RendererID           Token                      `json:"rendererId" const:"gpu-renderer"`
	RendererVersion      contracts.ImmutableVersion `json:"rendererVersion"`

	// RendererEvidenceHash is the EvidenceHash of the candidate's RenderEvidence.
	RendererEvidenceHash contracts.Hash `json:"rendererEvidenceHash"`

	RenderEvidence RenderEvidence `json:"renderEvidence"`
}

// Conditions implements [schema.Conditional].
func (ConfirmationBinding) Conditions() []schema.Condition {
	return append(v1Conditions(), inDomain("/bindingHashAttestation", DomainConfirmationBinding))
}

// Rules implements [schema.Ruler].
func (b *ConfirmationBinding) Rules(f *schema.Faults) {
	b.BindingHashAttestation.check(f, "/bindingHashAttestation", b.BindingHash)
}

// copies ties b to its candidate, whose gates are sorted.
func (b *ConfirmationBinding) copies(c copier, in *Candidate) {
	const candidate, manifest, render = "the candidate's", "the manifest's", "that of renderEvidence"
	m, e := &in.ProcessingManifest, &in.RenderEvidence

	mirrorRecord(c, "/request", &b.Request, &in.Request, candidate)
	mirrorRecord(c, "/candidateAssetRef", &b.CandidateAssetRef, &in.AssetRef, candidate+" assetRef")
	mirrorRecord(c, "/match", &b.Match, &in.Match, candidate)
	mirrorRecord(c, "/rights", &b.Rights, &in.Rights, candidate)
	mirrorRecord(c, "/hardGates", &b.HardGates, &in.HardGates, candidate+", in the published order of their kinds")
	mirror(c, "/provenance", &b.Provenance, in.Provenance, candidate)
	mirror(c, "/renderEvidence", &b.RenderEvidence, *e, candidate)

	mirror(c, "/resolutionId", &b.ResolutionID, in.ResolutionID, candidate)
	mirror(c, "/requesterId", &b.RequesterID, in.RequesterID, candidate)
	mirror(c, "/candidateId", &b.CandidateID, in.CandidateID, candidate)
	mirror(c, "/evaluationClosureHash", &b.EvaluationClosureHash, in.EvaluationClosureHash, candidate)
	mirror(c, "/viewSha256s", &b.ViewSHA256s, in.ViewHashes(), "the hashes of the views, in order")
	mirror(c, "/requestSemanticProfileHash", &b.RequestSemanticProfileHash, in.Request.RequestSemanticProfileHash, "the request's")
	mirror(c, "/requestRevision", &b.RequestRevision, in.Request.Revision, "request.revision")
	mirror(c, "/candidateContentHash", &b.CandidateContentHash, in.AssetRef.ContentHash, "assetRef.contentHash")
	mirror(c, "/sourceContentHash", &b.SourceContentHash, in.Provenance.ContentHash, "provenance.contentHash")
	mirror(c, "/rightsDecisionId", &b.RightsDecisionID, in.Rights.DecisionID, "rights.decisionId")

	mirror(c, "/binaryClosureHash", &b.BinaryClosureHash, m.BinaryClosureHash, manifest)
	mirror(c, "/compilationInputHash", &b.CompilationInputHash, m.CompilationInputHash, manifest)
	mirror(c, "/runtimeRequestProfileHash", &b.RuntimeRequestProfileHash, m.RuntimeRequestProfileHash, manifest)
	mirror(c, "/processingClosureHash", &b.ProcessingClosureHash, m.ProcessingClosureHash, manifest)
	mirror(c, "/assemblyClosureHash", &b.AssemblyClosureHash, m.AssemblyClosureHash, manifest)
	mirror(c, "/capabilityEvidenceSetHash", &b.CapabilityEvidenceSetHash, m.CapabilityEvidenceSetHash, manifest)
	mirror(c, "/physicalEvidenceHash", &b.PhysicalEvidenceHash, m.PhysicalEvidenceHash, manifest)
	mirror(c, "/fidelityEvidenceHash", &b.FidelityEvidenceHash, m.Fidelity.EvidenceHash, manifest+" fidelity.evidenceHash")

	mirror(c, "/pvoxRootHash", &b.PVOXRootHash, e.PVOXRootHash, render)
	mirror(c, "/pvoxDirectoryHash", &b.PVOXDirectoryHash, e.PVOXDirectoryHash, render)
	mirror(c, "/pvoxPageSetHash", &b.PVOXPageSetHash, e.PVOXPageSetHash, render)
	mirror(c, "/rendererId", &b.RendererID, e.RendererID, render)
	mirror(c, "/rendererVersion", &b.RendererVersion, e.RendererVersion, render)
	mirror(c, "/rendererEvidenceHash", &b.RendererEvidenceHash, e.EvidenceHash, "renderEvidence.evidenceHash")
}
