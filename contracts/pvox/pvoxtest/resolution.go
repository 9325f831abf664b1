// Package pvoxtest builds valid PVOX version 2 records for tests.
package pvoxtest

import (
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
)

// Resolution returns a valid, sealed version 2 resolution in the given state.
// It has one proposed, confirmable candidate, a three-page stool, and whatever
// else the state calls for. The result is the same on every call, and shares
// nothing with any other.
//
// To vary it, change it and call [pvox.Seal] with [Sign].
// It panics if the state is not one of [pvox.States].
func Resolution(state pvox.State) pvox.Resolution {
	candidate := sampleCandidate()
	r := pvox.Resolution{
		ResolutionID: sampleResolutionID, RequesterID: sampleRequester, Request: sampleRequest(), Attempts: 1, State: state,
		Candidates: []pvox.Candidate{candidate}, BestCandidate: &candidate,
		CreatedAt: atMinute(0), UpdatedAt: atMinute(9),
	}
	switch state {
	case pvox.StateCompleted:
		r.FinalAssetRef = new(contracts.NewAssetRef("oak-stool", "1.0.0", contracts.KindLeaf, hashOf("artifact")))
		r.PromotionReceipt = &pvox.PromotionReceipt{
			PromotionID:       "promotion-1",
			CreditsRecordHash: hashOf("credits"), CatalogRowHash: hashOf("row"), IndexSnapshotHash: hashOf("index"),
			CatalogPointerETag: "catalog-etag-1", IndexPointerETag: "index-etag-1",
			CreditsWrittenAt: atMinute(7), CatalogRowWrittenAt: atMinute(7), IndexSnapshotWrittenAt: atMinute(7),
			PointerPublishedAt: atMinute(8), PromotedAt: atMinute(8),
		}
		fallthrough
	case pvox.StatePromoting:
		r.Confirmation = &pvox.Confirmation{ConfirmationID: "confirmation-1", ConfirmedBy: sampleRequester, ConfirmedAt: atMinute(6)}
	case pvox.StateUnresolved, pvox.StateFailed, pvox.StateCancelled:
		r.StateReasonCode = "stopped-by-test"
	}
	r, err := pvox.Seal(r, Sign)
	if err != nil {
		panic(fmt.Errorf("pvoxtest.Resolution: %w", err))
	}
	return r
}

// Sign is a [pvox.Signer] for tests. It has no key, so its tokens prove nothing.
func Sign(domain pvox.Domain, digest contracts.Hash) (contracts.SignedToken, error) {
	return tokenOf(string(domain) + string(digest)), nil
}

const (
	sampleResolutionID = "resolution-1"
	sampleCandidateID  = "candidate-1"
	sampleRequester    = "requester-1"
	sampleQuery        = "three-legged oak stool"
)

func hashOf(of string) contracts.Hash { return contracts.HashOf([]byte("mcptest " + of)) }

func tokenOf(of string) contracts.SignedToken { return contracts.SignedToken("test-" + hashOf(of)) }

func atMinute(minute int) contracts.Timestamp {
	return contracts.TimestampOf(time.Date(2026, time.September, 1, 12, minute, 0, 0, time.UTC))
}

func sampleRequest() pvox.Request {
	return pvox.Request{
		Query:                 sampleQuery,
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

// sampleCandidate leaves out all that pvox.Seal fills in.
func sampleCandidate() pvox.Candidate {
	c := pvox.Candidate{
		CandidateID: sampleCandidateID,
		AssetRef:    pvox.CandidateRef{Disposition: pvox.DispositionProposed, ProposalID: "proposal-1"},
		Match: pvox.MatchAssessment{
			MatchAssessment: contracts.MatchAssessment{
				Score: 0.9, HardConstraintPass: true, Request: contracts.RequestSpec{Query: sampleQuery},
				Ranker: contracts.RankerRef{
					ID: "test-ranker", Version: "1.0.0", CalibrationID: "test-calibration", CalibrationVersion: "1.0.0",
					EvidenceMode: contracts.EvidenceMultimodal, AssuranceCeiling: contracts.AssuranceHigh,
				},
			},
			EvidenceHash: hashOf("match"),
		},
		Provenance: contracts.Provenance{
			Kind: contracts.ProvenanceProvider, SourceID: "test-provider", SourceAssetID: "stool-1",
			SourcePageURI: "https://example.com/stool-1", CapturedAt: contracts.LaxTimestamp(atMinute(1)),
		},
		Rights: contracts.RightsAssessment{
			DecisionID: "decision-1", DecisionToken: tokenOf("rights"), PolicyID: "test-policy", PolicyVersion: "1.0.0",
			Status: contracts.RightsAllowed, LicenseID: "CC0-1.0",
			EvidencePageURI: "https://example.com/stool-1/license", ReviewedAt: contracts.LaxTimestamp(atMinute(1)),
		},
		ProcessingManifest: sampleManifest(),
		RenderEvidence: pvox.RenderEvidence{
			RenderID: "render-1", RendererVersion: "1.0.0", SettingsVersion: "1.0.0", RenderedAt: atMinute(4),
			RendererQualificationHash: hashOf("renderer"), CameraQualificationHash: hashOf("camera"),
		},
	}
	for i, kind := range contracts.ViewKinds() {
		c.Views[i].SHA256 = hashOf(string(kind))
	}
	for i, kind := range pvox.GateKinds() {
		c.HardGates[i] = pvox.GateEvidence{
			Kind: kind, Outcome: pvox.OutcomePassed, ValidatorID: "test-validator", ValidatorVersion: "1.0.0",
			EvaluatedAt: atMinute(5), AttestationToken: tokenOf(string(kind)),
		}
		if kind == pvox.GateMalwareScan || kind == pvox.GateAccessibilityReview {
			c.HardGates[i].EvidenceHash = hashOf(string(kind))
		}
	}
	return c
}
