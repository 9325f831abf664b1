package mcptest

import (
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
)

// PVOXResolution returns a valid, sealed version 2 resolution in the given state.
// It has one proposed, confirmable candidate, a three-page stool, and whatever
// else the state calls for. The result is the same on every call, and shares
// nothing with any other.
//
// To vary it, change it and call [pvox.Seal] with [PVOXSign].
// It panics if the state is not one of [pvox.States].
func PVOXResolution(state pvox.State) pvox.Resolution {
	candidate := pvoxCandidate()
	r := pvox.Resolution{
		ResolutionID: pvoxResolutionID, RequesterID: pvoxRequester, Request: pvoxRequest(), Attempts: 1, State: state,
		Candidates: []pvox.Candidate{candidate}, BestCandidate: &candidate,
		CreatedAt: pvoxTime(0), UpdatedAt: pvoxTime(9),
	}
	switch state {
	case pvox.StateCompleted:
		r.FinalAssetRef = new(contracts.NewAssetRef("oak-stool", "1.0.0", contracts.KindLeaf, pvoxHash("artifact")))
		r.PromotionReceipt = &pvox.PromotionReceipt{
			PromotionID:       "promotion-1",
			CreditsRecordHash: pvoxHash("credits"), CatalogRowHash: pvoxHash("row"), IndexSnapshotHash: pvoxHash("index"),
			CatalogPointerETag: "catalog-etag-1", IndexPointerETag: "index-etag-1",
			CreditsWrittenAt: pvoxTime(7), CatalogRowWrittenAt: pvoxTime(7), IndexSnapshotWrittenAt: pvoxTime(7),
			PointerPublishedAt: pvoxTime(8), PromotedAt: pvoxTime(8),
		}
		fallthrough
	case pvox.StatePromoting:
		r.Confirmation = &pvox.Confirmation{ConfirmationID: "confirmation-1", ConfirmedBy: pvoxRequester, ConfirmedAt: pvoxTime(6)}
	case pvox.StateUnresolved, pvox.StateFailed, pvox.StateCancelled:
		r.StateReasonCode = "stopped-by-test"
	}
	r, err := pvox.Seal(r, PVOXSign)
	if err != nil {
		panic(fmt.Errorf("mcptest.PVOXResolution: %w", err))
	}
	return r
}

// PVOXSign is a [pvox.Signer] for tests. It has no key, so its tokens prove nothing.
func PVOXSign(domain pvox.Domain, digest contracts.Hash) (contracts.SignedToken, error) {
	return pvoxToken(string(domain) + string(digest)), nil
}

const (
	pvoxResolutionID = "resolution-1"
	pvoxCandidateID  = "candidate-1"
	pvoxRequester    = "requester-1"
	pvoxQuery        = "three-legged oak stool"
)

func pvoxHash(of string) contracts.Hash { return contracts.HashOf([]byte("mcptest " + of)) }

func pvoxToken(of string) contracts.SignedToken { return contracts.SignedToken("test-" + pvoxHash(of)) }

func pvoxTime(minute int) contracts.Timestamp {
	return contracts.TimestampOf(time.Date(2026, time.September, 1, 12, minute, 0, 0, time.UTC))
}

func pvoxRequest() pvox.Request {
	return pvox.Request{
		Query:                 pvoxQuery,
		SourceIngestionLimits: pvox.DefaultIngestionLimits(),
		RuntimeProfile: pvox.RuntimeProfile{
			ProfileID:            "test-profile",
			FidelityProfileID:    pvox.FidelityPropsFurniture,
			CapabilityProfileID:  pvox.ProfileStaticRender,
			GeometryMode:         pvox.GeometryAuto,
			RequiredCapabilities: pvox.ProfileStaticRender.Capabilities(),
			Limits:               pvox.DefaultRuntimeLimits(),
		},
	}
}

// pvoxCandidate leaves out all that pvox.Seal fills in.
func pvoxCandidate() pvox.Candidate {
	c := pvox.Candidate{
		CandidateID: pvoxCandidateID,
		AssetRef:    pvox.CandidateRef{Disposition: pvox.DispositionProposed, ProposalID: "proposal-1"},
		Match: pvox.MatchAssessment{
			MatchAssessment: contracts.MatchAssessment{
				Score: 0.9, HardConstraintPass: true, Request: contracts.RequestSpec{Query: pvoxQuery},
				Ranker: contracts.RankerRef{
					ID: "test-ranker", Version: "1.0.0", CalibrationID: "test-calibration", CalibrationVersion: "1.0.0",
					EvidenceMode: contracts.EvidenceMultimodal, AssuranceCeiling: contracts.AssuranceHigh,
				},
			},
			EvidenceHash: pvoxHash("match"),
		},
		Provenance: contracts.Provenance{
			Kind: contracts.ProvenanceProvider, SourceID: "test-provider", SourceAssetID: "stool-1",
			SourcePageURI: "https://example.com/stool-1", CapturedAt: contracts.LaxTimestamp(pvoxTime(1)),
		},
		Rights: contracts.RightsAssessment{
			DecisionID: "decision-1", DecisionToken: pvoxToken("rights"), PolicyID: "test-policy", PolicyVersion: "1.0.0",
			Status: contracts.RightsAllowed, LicenseID: "CC0-1.0",
			EvidencePageURI: "https://example.com/stool-1/license", ReviewedAt: contracts.LaxTimestamp(pvoxTime(1)),
		},
		ProcessingManifest: pvoxManifest(),
		RenderEvidence: pvox.RenderEvidence{
			RenderID: "render-1", RendererVersion: "1.0.0", SettingsVersion: "1.0.0", RenderedAt: pvoxTime(4),
			RendererQualificationHash: pvoxHash("renderer"), CameraQualificationHash: pvoxHash("camera"),
		},
	}
	for i, kind := range contracts.ViewKinds() {
		c.Views[i].SHA256 = pvoxHash(string(kind))
	}
	for i, kind := range pvox.GateKinds() {
		c.HardGates[i] = pvox.GateEvidence{
			Kind: kind, Outcome: pvox.OutcomePassed, ValidatorID: "test-validator", ValidatorVersion: "1.0.0",
			EvaluatedAt: pvoxTime(5), AttestationToken: pvoxToken(string(kind)),
		}
		if kind == pvox.GateMalwareScan || kind == pvox.GateAccessibilityReview {
			c.HardGates[i].EvidenceHash = pvoxHash(string(kind))
		}
	}
	return c
}
