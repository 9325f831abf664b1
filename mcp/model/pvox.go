package model

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/review"
)

// CheckAgreement checks that a tool's output and the PVOX record behind it are
// both valid, and agree in what they both hold: ids, revision, state, attempts,
// questions and final asset; and the candidate's token, asset, assessment, source,
// rights, shape, view hashes, malware scan and accessibility review. The output
// may leave out a candidate, but may show only the record's best, and only if that
// is confirmable. An output names no owner, so [Record.Check] compares that.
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
	f.Equal(r.Attempts == record.Attempts, "/resolution/attempts", ofRecord)
	// A PVOX record has no reason code in most states, where an output may have one.
	f.Equal(record.StateReasonCode == "" || r.StateReasonCode == record.StateReasonCode, "/resolution/stateReasonCode", ofRecord)
	f.Equal(slices.EqualFunc(r.RefinementQuestions, record.RefinementQuestions, func(q Question, of pvox.RefinementQuestion) bool {
		return string(q.QuestionID) == string(of.QuestionID) && string(q.Prompt) == string(of.Prompt)
	}), "/resolution/refinementQuestions", ofRecord)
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
	f.Equal(c.ConfirmationToken == record.ConfirmationToken, "/confirmationToken", ofRecord)
	if p := c.AssetRef.Proposed; p != nil {
		f.Equal(p.ProposalID == contracts.ID(record.AssetRef.ProposalID) && p.Kind == record.AssetRef.Kind, "/assetRef", ofRecord)
	} else {
		f.Equal(sameAsset(&c.AssetRef.Existing.Asset, record.AssetRef.Asset), "/assetRef", ofRecord)
	}
	f.In("/assessment", func() { checkSameMatch(&c.Assessment, &record.Match.MatchAssessment, f) })
	provenance, err := review.ProvenanceOf(record.Provenance)
	f.Equal(err == nil && c.Provenance == provenance, "/provenance", ofRecord)
	rights, err := review.RightsOf(record.Rights)
	f.Equal(err == nil && c.Rights == rights, "/rights", ofRecord)
	f.In("/technicalProfile", func() { checkSameShape(&c.TechnicalProfile, &record.ProcessingManifest.TechnicalProfile, f) })

	// The two versions share two kinds of gate, and name different closures as their subject.
	for i, gate := range c.HardGates {
		for _, of := range record.HardGates {
			if string(gate.Kind) == string(of.Kind) {
				same := string(gate.ValidatorID) == string(of.ValidatorID) && string(gate.ValidatorVersion) == string(of.ValidatorVersion) && gate.EvaluatedAt == of.EvaluatedAt
				f.InItem("/hardGates", i, func() { f.Equal(same, "", ofRecord) })
			}
		}
	}
}

func checkSameMatch(a *review.Assessment, m *contracts.MatchAssessment, f *schema.Faults) {
	f.Equal(a.CandidateContentHash == m.CandidateContentHash, "/candidateContentHash", ofRecord)
	f.Equal(a.Score == m.Score, "/score", ofRecord)
	f.Equal(a.Assurance == m.Assurance, "/assurance", ofRecord)
	f.Equal(a.ExactMatch == m.ExactMatch, "/exactMatch", ofRecord)
	// A record's codes may have capitals, which an output's may not.
	f.Equal(slices.EqualFunc(a.ReasonCodes, m.ReasonCodes, strings.EqualFold), "/reasonCodes", ofRecord)
	f.Equal(slices.Equal(a.FidelityWarnings, contracts.Lines(m.FidelityWarnings)), "/fidelityWarnings", ofRecord)
	f.Equal(m.Ranker == contracts.RankerRef{
		ID: contracts.LaxID(a.Ranker.ID), Version: a.Ranker.Version, EvidenceMode: a.Ranker.EvidenceMode, AssuranceCeiling: a.Ranker.AssuranceCeiling,
		CalibrationID: contracts.LaxID(a.Ranker.CalibrationID), CalibrationVersion: a.Ranker.CalibrationVersion,
	}, "/ranker", ofRecord)
}

func checkSameShape(p *contracts.TechnicalProfile, of *pvox.TechnicalProfile, f *schema.Faults) {
	f.Equal(p.Bounds == of.Bounds.V1(), "/boundsMetres", ofRecord)
	f.Equal(p.Dimensions == of.Dimensions, "/dimensionsMetres", ofRecord)
	f.Equal(p.LODCount == of.LODCount, "/lodCount", ofRecord)
	f.Equal(p.HasCollision == of.HasCollision, "/hasCollision", ofRecord)
	f.Equal(p.PartitionCount == of.PartitionCount, "/partitionCount", ofRecord)
}

func sameAsset(shown *review.Asset, ref *contracts.AssetRef) bool {
	return shown == nil && ref == nil || shown != nil && ref != nil && shown.Ref() == *ref
}

// Records hold derived ids, so the prefix and the domain never change.
const pvoxRequesterPrefix, pvoxRequesterDomain = "assetmcp.pvox:", "assetmcp:pvox-requester:v1"

// PVOXRequesterID returns the id that stands for a [Call.Requester] in a PVOX
// record, whose ids have few legal characters. A requester that fits is kept as it
// is. Any other, such as "auth0|64f1c2" or an e-mail address, gets an id that is
// derived by a hash and is no other requester's.
func PVOXRequesterID(requester string) pvox.Token {
	_, err := schema.Normalize(pvox.Token(requester))
	if requester == "" || err == nil && !strings.HasPrefix(requester, pvoxRequesterPrefix) {
		return pvox.Token(requester)
	}
	return pvox.Token(pvoxRequesterPrefix + idempotency.Sum(pvoxRequesterDomain, []byte(requester)).String())
}

// ownsV2 reports whether the PVOX record may be the owner's.
func (r Record) ownsV2() bool {
	has, want := r.V2.RequesterID, cmp.Or(r.V2Requester, PVOXRequesterID(r.Owner))
	// An owner that does not fit may have an id from a mapping that we do not know.
	// Sealed records cannot be rewritten, so those stay valid.
	mappedByHost := r.V2Requester == "" && string(want) != r.Owner && !strings.HasPrefix(string(has), pvoxRequesterPrefix)
	return has == want || mappedByHost
}

func (r Record) isPVOX() bool { return r.PVOX || r.V2 != nil }

// body returns the resolution's resource.
func (r Record) body() (json.RawMessage, error) {
	if r.V2 == nil {
		return schema.Marshal(r.Output.Resolution)
	}
	return schema.Marshal(*r.V2)
}
