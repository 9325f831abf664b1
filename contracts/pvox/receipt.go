package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A PromotionReceipt records that a proposed candidate was published to the
// catalogue, with the pointer written last. Only the [Resolution] that holds it
// can check it in full.
type PromotionReceipt struct {
	// ContractVersion is the version of the contract that the record follows.
	ContractVersion ContractVersion `json:"contractVersion"`

	PromotionID  Token   `json:"promotionId"`
	ResolutionID Segment `json:"resolutionId"`

	// RequesterID names whoever asked for the model, and who alone may confirm it.
	RequesterID Token `json:"requesterId"`

	CandidateID Segment `json:"candidateId"`

	// ProposalID is the name under which the asset was proposed.
	ProposalID Token `json:"proposalId"`

	// CandidateAssetRef is the candidate's AssetRef, from before it was published.
	CandidateAssetRef CandidateRef `json:"candidateAssetRef"`

	ConfirmationID Token `json:"confirmationId"`

	// ConfirmationBindingHash is the BindingHash of the candidate's
	// [ConfirmationBinding], and so stands for all that was approved.
	ConfirmationBindingHash contracts.Hash `json:"confirmationBindingHash"`

	// ProcessingManifestID is the ManifestID of the candidate's
	// [ProcessingManifest].
	ProcessingManifestID Token `json:"processingManifestId"`

	// ProcessingContentHash is the ContentHash of that manifest: the SHA-256 of the
	// compiled file.
	ProcessingContentHash contracts.Hash `json:"processingContentHash"`

	// ProcessingClosureHash repeats the hash of the same name in the candidate's
	// [ProcessingManifest].
	ProcessingClosureHash contracts.Hash `json:"processingClosureHash"`

	// AssemblyClosureHash repeats the hash of the same name in the candidate's
	// [ProcessingManifest].
	AssemblyClosureHash contracts.Hash `json:"assemblyClosureHash"`

	// AssemblyChildClosureHashes has the BinaryClosureHash of each child, in the
	// manifest's order. It is empty for a leaf.
	AssemblyChildClosureHashes []contracts.Hash `json:"assemblyChildClosureHashes" maxItems:"256"`

	// FinalAssetRef names the asset as the catalogue now has it.
	FinalAssetRef contracts.AssetRef `json:"finalAssetRef"`

	// CreditsRecordHash and the next two fields are the host's own hashes of what it
	// wrote: the credits, the catalogue's row and the search index. They cannot be
	// recomputed here.
	CreditsRecordHash contracts.Hash `json:"creditsRecordHash"`
	CatalogRowHash    contracts.Hash `json:"catalogRowHash"`
	IndexSnapshotHash contracts.Hash `json:"indexSnapshotHash"`

	// CatalogPointerETag and IndexPointerETag are the entity tags, without HTTP's
	// quotes, of the pointers whose writing made the asset visible.
	CatalogPointerETag Token `json:"catalogPointerEtag"`
	IndexPointerETag   Token `json:"indexPointerEtag"`

	// PublicationState says that the pointers were written last, after all that they
	// point to.
	PublicationState string `json:"publicationState" const:"pointer-last-complete"`

	// CreditsWrittenAt and the next three times follow the confirmation, and one
	// another, in this order.
	CreditsWrittenAt       contracts.Timestamp `json:"creditsWrittenAt"`
	CatalogRowWrittenAt    contracts.Timestamp `json:"catalogRowWrittenAt"`
	IndexSnapshotWrittenAt contracts.Timestamp `json:"indexSnapshotWrittenAt"`
	PointerPublishedAt     contracts.Timestamp `json:"pointerPublishedAt"`

	// PublicationHash covers the whole receipt but itself, its attestation and
	// PublicationToken.
	PublicationHash contracts.Hash `json:"publicationHash"`

	// PublicationHashAttestation signs PublicationHash.
	PublicationHashAttestation Attestation `json:"publicationHashAttestation"`

	// PromotedAt may not be before PointerPublishedAt.
	PromotedAt contracts.Timestamp `json:"promotedAt"`

	// PublicationToken repeats the token of PublicationHashAttestation.
	PublicationToken contracts.SignedToken `json:"publicationToken"`
}

// Conditions implements [schema.Conditional].
func (PromotionReceipt) Conditions() []schema.Condition {
	return []schema.Condition{
		inDomain("/publicationHashAttestation", DomainPublication),
		schema.Is("/candidateAssetRef/disposition", DispositionProposed),
	}
}

// Rules implements [schema.Ruler].
func (p *PromotionReceipt) Rules(f *schema.Faults) {
	p.PublicationHashAttestation.check(f, "/publicationHashAttestation", p.PublicationHash)
	f.Equal(p.PublicationToken == p.PublicationHashAttestation.AttestationToken, "/publicationToken", "the token that attests publicationHash")
	rule.NotBefore(f, "/catalogRowWrittenAt", p.CatalogRowWrittenAt, p.CreditsWrittenAt, "creditsWrittenAt")
	rule.NotBefore(f, "/indexSnapshotWrittenAt", p.IndexSnapshotWrittenAt, p.CatalogRowWrittenAt, "catalogRowWrittenAt")
	rule.NotBefore(f, "/pointerPublishedAt", p.PointerPublishedAt, p.IndexSnapshotWrittenAt, "indexSnapshotWrittenAt")
	rule.NotBefore(f, "/promotedAt", p.PromotedAt, p.PointerPublishedAt, "pointerPublishedAt")
}

// copies ties p to a resolution that has a best candidate, a confirmation and a
// final asset.
func (p *PromotionReceipt) copies(c copier, r *Resolution) {
	const resolution, best, manifest = "the resolution's", "the best candidate's", "the manifest's"
	ref, m := &r.BestCandidate.AssetRef, &r.BestCandidate.ProcessingManifest
	children := make([]contracts.Hash, len(m.Children))
	for i := range m.Children {
		children[i] = m.Children[i].AssetRef.BinaryClosureHash
	}
	mirror(c, "/resolutionId", &p.ResolutionID, r.ResolutionID, resolution)
	mirror(c, "/requesterId", &p.RequesterID, r.RequesterID, resolution)
	mirror(c, "/finalAssetRef", &p.FinalAssetRef, *r.FinalAssetRef, resolution)
	mirror(c, "/candidateId", &p.CandidateID, r.BestCandidate.CandidateID, best)
	mirror(c, "/proposalId", &p.ProposalID, ref.ProposalID, best+" assetRef.proposalId")
	mirrorRecord(c, "/candidateAssetRef", &p.CandidateAssetRef, ref, best+" assetRef")
	mirror(c, "/confirmationId", &p.ConfirmationID, r.Confirmation.ConfirmationID, "the confirmation's")
	mirror(c, "/confirmationBindingHash", &p.ConfirmationBindingHash, r.Confirmation.ConfirmationBindingHash, "the confirmation's")
	mirror(c, "/processingManifestId", &p.ProcessingManifestID, m.ManifestID, manifest+" manifestId")
	mirror(c, "/processingContentHash", &p.ProcessingContentHash, m.ContentHash, manifest+" contentHash")
	mirror(c, "/processingClosureHash", &p.ProcessingClosureHash, m.ProcessingClosureHash, manifest)
	mirror(c, "/assemblyClosureHash", &p.AssemblyClosureHash, m.AssemblyClosureHash, manifest)
	mirrorRecord(c, "/assemblyChildClosureHashes", &p.AssemblyChildClosureHashes, &children, "the binaryClosureHash of each child, in order")
}
