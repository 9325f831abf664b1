package model_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/pvox/pvoxtest"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func ExampleOutputOfPVOX() {
	stored, previewHashes := pvoxtest.Resolution(pvox.StateAwaitingConfirmation), presentation().PreviewHashes

	out, err := model.OutputOfPVOX(stored, model.PVOXPresentation{
		ModelIdentifier: "model:oak-stool",
		PreviewHashes:   previewHashes,
		TriangleCount:   4800,
		HumanReview: review.Gate{
			Outcome: review.GatePassed, ValidatorID: "art-desk", ValidatorVersion: "1", EvaluatedAt: "2026-09-01T12:05:30.000Z",
		},
	})

	fmt.Println(err)
	for _, gate := range out.Review.HardGates {
		fmt.Println(gate.Kind, gate.ValidatorID)
	}
	// Output:
	// <nil>
	// malware-scan test-validator
	// technical-validation test-validator
	// human-review art-desk
	// accessibility-review test-validator
}

func pvoxPresentation() model.PVOXPresentation {
	return model.PVOXPresentation{
		ModelIdentifier: "model:1", PreviewHashes: presentation().PreviewHashes, TriangleCount: 4800,
		HumanReview: review.Gate{Outcome: review.GatePassed, ValidatorID: "art-desk", ValidatorVersion: "2", EvaluatedAt: "2026-09-01T12:05:30.000Z"},
	}
}

func TestEveryAcceptedPVOXResolutionProjects(t *testing.T) {
	projected, refused, link := 0, 0, regexp.MustCompile(`(?i)https?://|\bwww\.`)
	conformance.Each(t, "pvox-resolution", func(t *testing.T, c conformance.Case) {
		if !c.Accept {
			return
		}
		r, err := schema.Parse[pvox.Resolution](c.Input)
		if err != nil {
			require.NotEmpty(t, c.Quirk)
			return
		}
		out, err := model.OutputOfPVOX(r, pvoxPresentation())
		if link.MatchString(fmt.Sprint(r.RefinementQuestions)) {
			refused++
			require.True(t, strings.HasSuffix(conformance.Faults(t, err)[0], "/prompt pattern"), err)
			return
		}
		projected++
		require.NoError(t, err)
		requireParses(t, out)
		require.NoError(t, model.CheckAgreement(out, r))
		require.Equal(t, r.BestCandidate != nil && r.BestCandidate.Confirmable(), out.Review != nil)
	})
	t.Logf("%d projected, %d refused", projected, refused)
}

func TestOutputOfPVOXInEveryState(t *testing.T) {
	for _, state := range pvox.States() {
		r := pvoxtest.Resolution(state)
		out, err := model.OutputOfPVOX(r, pvoxPresentation())
		require.NoError(t, err, state)
		require.NoError(t, model.CheckAgreement(out, r), state)
	}
}

func TestSevenGatesBecomeFour(t *testing.T) {
	r := pvoxtest.Resolution(pvox.StateAwaitingConfirmation)
	at := func(second int) contracts.Timestamp {
		return contracts.Timestamp(fmt.Sprintf("2026-09-01T12:05:%02d.000Z", second))
	}
	for i, second := range []int{50, 1, 2, 9, 4, 5, 40} {
		gate := &r.Candidates[0].HardGates[i]
		gate.ValidatorID, gate.EvaluatedAt = pvox.Token("of-"+gate.Kind), at(second)
	}
	r, err := pvox.Seal(r, pvoxtest.Sign)
	require.NoError(t, err)
	out, err := model.OutputOfPVOX(r, pvoxPresentation())
	require.NoError(t, err)

	source, content := r.BestCandidate.Provenance.ContentHash, r.BestCandidate.AssetRef.ContentHash
	passed := func(kind contracts.GateKind, by contracts.ID, version contracts.Version, subject contracts.Hash, second int) review.Gate {
		return review.Gate{Kind: kind, Outcome: "passed", ValidatorID: by, ValidatorVersion: version, SubjectContentHash: subject, EvaluatedAt: at(second)}
	}
	require.Equal(t, [4]review.Gate{
		passed(contracts.GateMalwareScan, "of-malware-scan", "1.0.0", source, 50),
		passed(contracts.GateTechnicalValidation, "of-pvox-validation", "1.0.0", content, 9),
		passed(contracts.GateHumanReview, "art-desk", "2", content, 30),
		passed(contracts.GateAccessibilityReview, "of-accessibility-review", "1.0.0", content, 40),
	}, out.Resolution.BestCandidate.HardGates)
}

func TestOutputOfPVOXInventsNothing(t *testing.T) {
	const best = "/resolution/bestCandidate"
	for want, change := range map[string]func(*model.PVOXPresentation){
		best + "/technicalProfile/triangleCount minimum":  func(p *model.PVOXPresentation) { p.TriangleCount = 0 },
		best + "/hardGates/2/outcome const":               func(p *model.PVOXPresentation) { p.HumanReview = review.Gate{} },
		best + "/hardGates/2/subjectContentHash mismatch": func(p *model.PVOXPresentation) { p.HumanReview.SubjectContentHash = contracts.HashOf(nil) },
	} {
		p := pvoxPresentation()
		change(&p)
		_, err := model.OutputOfPVOX(pvoxtest.Resolution(pvox.StateAwaitingConfirmation), p)
		require.Equal(t, want, conformance.Faults(t, err)[0])
	}
	_, err := model.OutputOfPVOX(pvox.Resolution{}, pvoxPresentation())
	require.True(t, strings.HasPrefix(conformance.Faults(t, err)[0], "/record/"))
}
