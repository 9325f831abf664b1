package records

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A PromotionReceipt records that a proposed candidate was published to the
// catalogue. Only the [Resolution] that holds it can check it in full.
type PromotionReceipt struct {
	ContractVersion       contracts.ContractVersion `json:"contractVersion,omitzero"`
	PromotionID           contracts.LaxID           `json:"promotionId"`
	ResolutionID          contracts.Segment         `json:"resolutionId"`
	CandidateID           contracts.Segment         `json:"candidateId"`
	ProposalID            contracts.ID              `json:"proposalId"`
	ConfirmationID        contracts.ID              `json:"confirmationId"`
	ProcessingManifestID  contracts.ID              `json:"processingManifestId"`
	ProcessingContentHash contracts.Hash            `json:"processingContentHash"` // the manifest's ContentHash
	ClosureHash           contracts.Hash            `json:"closureHash"`           // the manifest's ClosureHash
	FinalAssetRef         contracts.AssetRef        `json:"finalAssetRef"`         // the version that was published
	PromotedAt            contracts.LaxTimestamp    `json:"promotedAt"`
	PublicationToken      contracts.SignedToken     `json:"publicationToken"` // the publisher's signature
}

// check ties p to a completed resolution.
func (p *PromotionReceipt) check(f *schema.Faults, r *Resolution) {
	const ofBest, ofManifest = "the best candidate's", "the manifest's"
	best, m := r.BestCandidate, &r.BestCandidate.ProcessingManifest
	f.Equal(p.ResolutionID == contracts.Segment(best.ResolutionID), "/resolutionId", ofBest)
	f.Equal(p.CandidateID == contracts.Segment(best.CandidateID), "/candidateId", ofBest)
	f.Equal(p.ProposalID == contracts.ID(best.AssetRef.ProposalID), "/proposalId", ofBest+" assetRef.proposalId")
	f.Equal(p.ConfirmationID == contracts.ID(r.Confirmation.ConfirmationID), "/confirmationId", "the confirmation's")
	f.Equal(p.ProcessingManifestID == contracts.ID(m.ManifestID), "/processingManifestId", ofManifest+" manifestId")
	f.Equal(p.ProcessingContentHash == m.ContentHash, "/processingContentHash", ofManifest+" contentHash")
	f.Equal(p.ClosureHash == m.ClosureHash, "/closureHash", ofManifest)
	f.Equal(p.FinalAssetRef == *r.FinalAssetRef, "/finalAssetRef", ofResolution)
	rule.NotBefore(f, "/promotedAt", p.PromotedAt, r.Confirmation.ConfirmedAt, "confirmation.confirmedAt")
}
