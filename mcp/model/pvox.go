package model

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review"
)

// CheckAgreement checks that a tool's output and the PVOX record behind it are
// both valid and speak of the same thing: the same ids, revision, state (as
// version 1 names it), content hash and view hashes. The output may leave out a
// candidate, but may show only the record's best, and only if that is confirmable.
//
// Faults in the record itself are under /record; the others have the output's
// paths. No hash is recomputed: for that, see [pvox.Verify].
func CheckAgreement(out ResolutionOutput, record pvox.Resolution) error {
	var f schema.Faults
	out, err := schema.Normalize(out)
	f.Include("", err)
	record, err = schema.Normalize(record)
	if f.Include("/record", err); f.Err() == nil {
		out.checkAgreement(&record, &f)
	}
	return f.Err()
}

const ofRecord = "that of the PVOX record"

func (o *ResolutionOutput) checkAgreement(record *pvox.Resolution, f *schema.Faults) {
	r := &o.Resolution
	f.Equal(r.ResolutionID == contracts.Segment(record.ResolutionID), "/resolution/resolutionId", ofRecord)
	f.Equal(r.RequestRevision == record.Request.Revision, "/resolution/requestRevision", ofRecord)
	f.Equal(r.State == record.State.V1(), "/resolution/state", ofRecord)
	f.Equal(sameAsset(r.FinalAssetRef, record.FinalAssetRef), "/resolution/finalAssetRef", ofRecord)
	switch best := record.BestCandidate; {
	case r.BestCandidate == nil:
	case best == nil || !best.Confirmable():
		f.Add("/resolution/bestCandidate", schema.CodeForbidden, "must be absent unless the PVOX record has a confirmable best candidate")
	default:
		f.In("/resolution/bestCandidate", func() { r.BestCandidate.checkAgreement(best, f) })
		f.Equal(o.Review == nil || o.Review.OriginalHashes() == best.ViewHashes(), "/review/reviewViews", "the PVOX record's views in their original.sha256")
	}
}

func (c *Candidate) checkAgreement(record *pvox.Candidate, f *schema.Faults) {
	f.Equal(c.CandidateID == contracts.Segment(record.CandidateID), "/candidateId", ofRecord)
	f.Equal(c.Assessment.CandidateContentHash == record.AssetRef.ContentHash, "/assessment/candidateContentHash", ofRecord)
	if p := c.AssetRef.Proposed; p != nil {
		f.Equal(p.ProposalID == contracts.ID(record.AssetRef.ProposalID) && p.Kind == record.AssetRef.Kind, "/assetRef", ofRecord)
	} else {
		f.Equal(sameAsset(&c.AssetRef.Existing.Asset, record.AssetRef.Asset), "/assetRef", ofRecord)
	}
}

func sameAsset(shown *review.Asset, ref *contracts.AssetRef) bool {
	return shown == nil && ref == nil || shown != nil && ref != nil && shown.Ref() == *ref
}

func (r Record) isPVOX() bool { return r.PVOX || r.V2 != nil }

// body returns the resolution's resource.
func (r Record) body() (json.RawMessage, error) {
	if r.V2 == nil {
		return schema.Marshal(r.Output.Resolution)
	}
	return schema.Marshal(*r.V2)
}
