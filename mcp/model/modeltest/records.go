package modeltest

import (
	"bytes"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/review"
)

// FullResolution returns a normalized version 1 resolution in the given state,
// and the previews of its one candidate. That candidate is a proposed desk, which
// is confirmable with high assurance. The resolution also has whatever its state
// calls for, such as a confirmation and a receipt.
//
// The result is the same on every call, and shares nothing with any other.
// FullResolution panics if the state is not one of [contracts.States].
func FullResolution(state contracts.State) (records.Resolution, review.Images) {
	desk := newAsset(uploadShape(), "writing-desk", "1.0.0", "")
	previews, originals := desk.pictures()
	c := fullCandidate(desk, originals)
	r := records.Resolution{
		ResolutionID: c.ResolutionID, Request: c.Match.Request, Attempts: 1, State: state,
		Candidates: []records.Candidate{c}, BestCandidate: &c,
		CreatedAt: recordTime(0), UpdatedAt: recordTime(9),
	}
	confirmation := &records.Confirmation{
		ConfirmationID: "confirmation-1", ResolutionID: contracts.Segment(c.ResolutionID), CandidateID: contracts.Segment(c.CandidateID),
		ConfirmationToken: c.ConfirmationToken, ViewSHA256s: c.ViewHashes(), ConfirmedBy: "requester", ConfirmedAt: recordTime(5),
	}
	switch m := &c.ProcessingManifest; state {
	case contracts.StatePromoting:
		r.Confirmation = confirmation
	case contracts.StateCompleted:
		r.Confirmation, r.FinalAssetRef = confirmation, &desk.ref
		r.PromotionReceipt = &records.PromotionReceipt{
			PromotionID: "promotion-1", ResolutionID: confirmation.ResolutionID, CandidateID: confirmation.CandidateID,
			ProposalID: contracts.ID(c.AssetRef.ProposalID), ConfirmationID: contracts.ID(confirmation.ConfirmationID),
			ProcessingManifestID: contracts.ID(m.ManifestID), ProcessingContentHash: m.ContentHash, ClosureHash: m.ClosureHash,
			FinalAssetRef: desk.ref, PromotedAt: recordTime(6), PublicationToken: recordToken("publication"),
		}
	case contracts.StateUnresolved, contracts.StateFailed, contracts.StateCancelled:
		r.StateReasonCode = "stopped-by-test"
	}
	for i := range previews {
		previews[i] = bytes.Clone(previews[i]) // the drawings are shared
	}
	return suite.Must(schema.Normalize(r)), previews
}

func fullCandidate(a *asset, originals review.Images) records.Candidate {
	m := fullManifest(a)
	source := m.Converter.SourceContentHash
	c := records.Candidate{
		ResolutionID: m.ResolutionID, CandidateID: m.CandidateID,
		AssetRef: records.CandidateRef{
			Disposition: records.DispositionProposed, ProposalID: "proposal-1", Kind: m.Kind, ContentHash: m.ContentHash,
		},
		Match: contracts.MatchAssessment{
			Score: 0.9, HardConstraintPass: true, Request: contracts.RequestSpec{Query: "blue writing desk"},
			CandidateID: contracts.LaxID(m.CandidateID), CandidateContentHash: m.ContentHash,
			Ranker: contracts.RankerRef{
				ID: "test-ranker", Version: "1", CalibrationID: "test-calibration", CalibrationVersion: "1",
				EvidenceMode: contracts.EvidenceMultimodal, AssuranceCeiling: contracts.AssuranceHigh,
			},
		},
		Provenance: contracts.Provenance{
			Kind: contracts.ProvenanceProvider, SourceID: "test-provider", SourceAssetID: "desk-1",
			SourcePageURI: "https://example.com/desk-1", ContentHash: source, CapturedAt: recordTime(1),
		},
		Rights: contracts.RightsAssessment{
			DecisionID: "decision-1", DecisionToken: recordToken("rights"), PolicyID: "open-licences", PolicyVersion: "1",
			SourceID: "test-provider", SourceAssetID: "desk-1", SourceContentHash: source, Status: contracts.RightsAllowed,
			LicenseID: "CC0-1.0", EvidencePageURI: "https://example.com/desk-1/license", ReviewedAt: recordTime(1),
		},
		TechnicalProfile: m.TechnicalProfile, ProcessingManifest: m, ConfirmationToken: recordToken("confirmation"),
	}
	for i, kind := range contracts.ViewKinds() {
		c.Views[i] = records.View{Kind: kind, ImageURI: m.FileURI(string(kind) + ".png"), SHA256: contracts.HashOf(originals[i])}
	}
	c.RenderEvidence = records.RenderEvidence{
		RenderID: "render-1", RendererID: "test-renderer", RendererVersion: "1", SettingsID: "review", SettingsVersion: "1",
		ProcessingManifestID: contracts.ID(m.ManifestID), SourceContentHash: m.ContentHash, ViewSHA256s: c.ViewHashes(),
		RenderedAt: recordTime(3), AttestationToken: recordToken("render"),
	}
	for i, kind := range contracts.GateKinds() {
		c.HardGates[i] = records.Gate{
			Kind: kind, Outcome: records.OutcomePassed, ValidatorID: "sample-check", ValidatorVersion: "1",
			SubjectContentHash: m.ClosureHash, EvaluatedAt: recordTime(4), AttestationToken: recordToken(string(kind)),
		}
	}
	c.HardGates[0].SubjectContentHash = source // the malware scan
	return c
}

func fullManifest(a *asset) records.ProcessingManifest {
	content, profile := a.ref.ContentHash, a.profile()
	m := records.ProcessingManifest{
		ManifestID: "manifest-1", ResolutionID: "resolution-1", CandidateID: "candidate-1",
		Kind: contracts.KindLeaf, ContentHash: content, ClosureHash: content, TechnicalProfile: profile,
		CollisionPolicy: records.CollisionPolicy{
			ProfileID: "props", ProfileVersion: "1", Disposition: records.CollisionProxyRequired,
			Category: "furniture", DecisionToken: recordToken("collision"),
		},
		Converter: records.Converter{
			ID: "test-converter", Version: "1", SourceFormat: "fbx",
			SourceContentHash: contracts.HashOf([]byte("source of " + content)), OutputContentHash: content,
		},
		ProcessedAt: recordTime(2),
	}
	m.LODs = []records.LOD{{
		Resource:      records.File{URI: m.FileURI("lod0.glb"), ByteLength: profile.ByteLength, SHA256: content, ContentType: records.GLB},
		TriangleCount: profile.TriangleCount,
	}}
	m.Collision = records.Collision{Kind: records.CollisionBox, Resource: &records.File{
		URI: m.FileURI("collision.glb"), ByteLength: 1024, SHA256: contracts.HashOf([]byte("box around " + content)), ContentType: records.GLB,
	}}
	for _, aspect := range records.RequiredAspects() {
		m.FidelityEvidence = append(m.FidelityEvidence, records.FidelityEvidence{Aspect: aspect, Outcome: records.Preserved, Message: "Unchanged."})
	}
	m.FidelityGate = records.FidelityGate{
		ProfileID: "props", ProfileVersion: "1", Outcome: m.Fidelity(), RequiredAspects: records.RequiredAspects(),
		EvaluatedAt: recordTime(2), DecisionToken: recordToken("fidelity"),
	}
	return m
}

// recordToken returns a token that proves nothing.
func recordToken(of string) contracts.SignedToken {
	return contracts.SignedToken("test-" + contracts.HashOf([]byte(of)))
}

func recordTime(minute int) contracts.LaxTimestamp {
	return contracts.LaxTimestamp(contracts.TimestampOf(time.Date(2026, time.September, 1, 12, minute, 0, 0, time.UTC)))
}
