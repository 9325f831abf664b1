package model_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func outputFor(t *testing.T, record pvox.Resolution) model.ResolutionOutput {
	out, err := model.OutputOfPVOX(record, pvoxPresentation())
	require.NoError(t, err)
	return out
}

func TestDisagreement(t *testing.T) {
	const best, other = "bestCandidate/", "0000000000000000000000000000000000000000000000000000000000000000"
	type shown struct {
		*model.Resolution
		*model.Candidate
	}
	for want, change := range map[string]func(shown){
		"resolutionId":                             func(s shown) { s.Resolution.ResolutionID, s.Candidate.ResolutionID = "other", "other" },
		"requestRevision":                          func(s shown) { s.RequestRevision++; s.Assessment.RequestRevision++ },
		"state":                                    func(s shown) { s.State = contracts.StateEvaluating },
		"attempts":                                 func(s shown) { s.Attempts++ },
		"refinementQuestions":                      func(s shown) { s.RefinementQuestions = []model.Question{{QuestionID: "q", Prompt: "Why?"}} },
		best + "candidateId":                       func(s shown) { s.CandidateID = "other" },
		best + "confirmationToken":                 func(s shown) { s.ConfirmationToken = other },
		best + "assetRef":                          func(s shown) { s.AssetRef.Proposed.ProposalID = "other" },
		best + "assessment/score":                  func(s shown) { s.Assessment.Score -= 0.001 },
		best + "assessment/ranker":                 func(s shown) { s.Assessment.Ranker.CalibrationVersion = "other" },
		best + "assessment/reasonCodes":            func(s shown) { s.Assessment.ReasonCodes = contracts.ReasonCodes{"other"} },
		best + "assessment/fidelityWarnings":       func(s shown) { s.Assessment.FidelityWarnings = contracts.Lines{"Other."} },
		best + "provenance":                        func(s shown) { s.Provenance.Kind = contracts.ProvenanceCatalog },
		best + "rights":                            func(s shown) { s.Rights.LicenseID = "other" },
		best + "technicalProfile/lodCount":         func(s shown) { s.TechnicalProfile.LODCount++ },
		best + "technicalProfile/partitionCount":   func(s shown) { s.TechnicalProfile.PartitionCount++ },
		best + "technicalProfile/hasCollision":     func(s shown) { s.TechnicalProfile.HasCollision = !s.TechnicalProfile.HasCollision },
		best + "technicalProfile/boundsMetres":     func(s shown) { s.TechnicalProfile.Bounds.Min[0]++; s.TechnicalProfile.Bounds.Max[0]++ },
		best + "technicalProfile/dimensionsMetres": func(s shown) { s.TechnicalProfile.Dimensions.Width += 1e-9 },
		best + "hardGates/0":                       func(s shown) { s.HardGates[0].ValidatorID = "other" },
		best + "hardGates/3":                       func(s shown) { s.HardGates[3].ValidatorVersion = "other" },
	} {
		record := mcptest.PVOXResolution(pvox.StatePromoting)
		out := outputFor(t, record)
		out.Review = nil
		change(shown{&out.Resolution, out.Resolution.BestCandidate})
		require.Equal(t, []string{"/resolution/" + want + " mismatch"}, conformance.Faults(t, model.CheckAgreement(out, record)))
	}
}

func TestDisagreementInOtherStates(t *testing.T) {
	for state, c := range map[pvox.State]struct {
		change func(*model.ResolutionOutput)
		want   string
	}{
		pvox.StateFailed:               {func(o *model.ResolutionOutput) { o.Resolution.StateReasonCode = "other" }, "/resolution/stateReasonCode"},
		pvox.StateAwaitingConfirmation: {func(o *model.ResolutionOutput) { o.Review.Views[3].Original.SHA256 = contracts.HashOf(nil) }, "/review/reviewViews"},
		pvox.StatePromoting: {func(o *model.ResolutionOutput) {
			c, other := o.Resolution.BestCandidate, contracts.HashOf(nil)
			o.Review, c.AssetRef.Proposed.Kind, c.AssetRef.Proposed.ContentHash, c.Assessment.CandidateContentHash = nil, contracts.KindAssembly, other, other
		}, "/resolution/bestCandidate/assessment/candidateContentHash"},
	} {
		record := mcptest.PVOXResolution(state)
		out := outputFor(t, record)
		c.change(&out)
		require.Contains(t, conformance.Faults(t, model.CheckAgreement(out, record)), c.want+" mismatch")
	}

	record := mcptest.PVOXResolution(pvox.StateCompleted)
	out := outputFor(t, record)
	out.Resolution.FinalAssetRef = new(review.AssetOf(contracts.NewAssetRef("other", "1", record.FinalAssetRef.Kind, record.FinalAssetRef.ContentHash)))
	require.Equal(t, []string{"/resolution/finalAssetRef mismatch"}, conformance.Faults(t, model.CheckAgreement(out, record)))

	record = mcptest.PVOXResolution(pvox.StateAwaitingConfirmation)
	record.State, record.CompatibilityState = pvox.StateEvaluating, ""
	out = outputFor(t, record)
	record.BestCandidate = nil
	require.Equal(t, []string{"/resolution/bestCandidate forbidden"}, conformance.Faults(t, model.CheckAgreement(out, record)))
	record.Attempts = 0
	require.Equal(t, []string{"/record/attempts minimum"}, conformance.Faults(t, model.CheckAgreement(out, record)))
}

func ExamplePVOXRequesterID() {
	fmt.Println(model.PVOXRequesterID("ada"))
	fmt.Println(model.PVOXRequesterID("auth0|64f1c2"))
	// Output:
	// ada
	// assetmcp.pvox:adffe7b245fcd24909ea069c57c72f8f50e44a40b02318fa229c7cf24aa56023
}

func TestAPVOXRecordIsItsOwners(t *testing.T) {
	const email = "ada@example.com"
	derived := model.PVOXRequesterID(email)
	for i, c := range []struct {
		owner       string
		has, stated pvox.Token
		agrees      bool
	}{
		{"ada", "ada", "", true}, {"ada", "eve", "", false}, {"ada", derived, "", false},
		{email, derived, "", true}, {"eve@example.com", derived, "", false}, {string(derived), derived, "", false},
		{email, "user-1", "", true}, {email, "user-1", "user-1", true}, {email, "user-2", "user-1", false}, {"ada", "user-1", "user-1", true},
	} {
		record := mcptest.PVOXResolution(pvox.StateSearchingCatalog)
		record.RequesterID, record.Candidates, record.BestCandidate = c.has, nil, nil
		r := model.Record{Owner: c.owner, Request: mcptest.Request(), Output: outputFor(t, record), V2: &record, V2Requester: c.stated}
		if _, err := r.Check(r.Output.Resolution.ResolutionID, c.owner); c.agrees {
			require.NoError(t, err, i)
		} else {
			require.ErrorContains(t, err, "/record/requesterId", i)
		}
	}
}

// A pvoxBackend serves one record and one manifest, whatever is asked for.
type pvoxBackend struct {
	*mcptest.Backend
	record   model.Record
	manifest model.Manifest
}

func (b *pvoxBackend) Record(context.Context, model.Call, contracts.Segment) (model.Record, error) {
	return b.record, nil
}

func (b *pvoxBackend) Manifest(context.Context, model.Call, contracts.ResourceURI) (model.Manifest, error) {
	return b.manifest, nil
}

func TestResourcesServePVOXRecords(t *testing.T) {
	record := mcptest.PVOXResolution(pvox.StateAwaitingConfirmation)
	owner := string(record.RequesterID)
	staged := record.BestCandidate.ProcessingManifest
	published := staged
	published.PVOX.Artifact.URI = pvox.CatalogArtifactURI("oak-chair", "1.0.0", staged.ContentHash)
	broken := staged
	broken.ContentHash = contracts.HashOf(nil)

	b := &pvoxBackend{Backend: mcptest.NewBackend(nil), record: model.Record{Owner: owner, Request: mcptest.Request(), Output: outputFor(t, record), V2: &record}}
	reg, err := mcp.NewRegistry(nil, model.Tools(b, mcptest.ModelOptions()))
	require.NoError(t, err)
	read := func(uri string) (string, error) {
		result, err := reg.Read(t.Context(), mcptest.Caller(owner), uri)
		if err != nil {
			require.Equal(t, mcp.CodeUnavailable, mcp.Refusal(err).Code)
			return "", err
		}
		return result.Contents[0].Text, nil
	}

	resolution := "mcp://models/resolutions/" + string(record.ResolutionID)
	candidate := resolution + "/candidates/" + string(staged.CandidateID) + "/manifest"
	const chair, stool = "mcp://models/catalog/oak-chair/versions/1.0.0/manifest", "mcp://models/catalog/bar-stool/versions/1.0.0/manifest"
	for i, c := range []struct {
		uri      string
		manifest model.Manifest
		want     []byte
	}{
		{candidate, model.Manifest{Processing: &staged}, mcptest.JSON(staged)},
		{candidate, model.Manifest{Asset: &staged.PVOX}, mcptest.JSON(staged.PVOX)},
		{chair, model.Manifest{Processing: &published}, mcptest.JSON(published)},
		{chair, model.Manifest{Asset: &published.PVOX}, mcptest.JSON(published.PVOX)},
		{chair, model.Manifest{Vouched: []byte(`{"own": 1}`)}, []byte(`{"own":1}`)},

		{uri: resolution + "/candidates/other/manifest", manifest: model.Manifest{Processing: &staged}},
		{uri: resolution + "/candidates/other/manifest", manifest: model.Manifest{Asset: &staged.PVOX}},
		{uri: chair, manifest: model.Manifest{Processing: &staged}},
		{uri: stool, manifest: model.Manifest{Asset: &published.PVOX}},
		{uri: candidate, manifest: model.Manifest{Processing: &broken}},
		{uri: chair, manifest: model.Manifest{Vouched: []byte(`{`)}},
		{uri: chair, manifest: model.Manifest{Asset: &published.PVOX, Vouched: []byte(`{}`)}},
		{uri: chair},
	} {
		b.manifest = c.manifest
		got, err := read(c.uri)
		require.Equal(t, string(c.want), got, "case %d: %v", i, err)
	}

	body, err := read(resolution)
	require.NoError(t, err)
	served, err := schema.Parse[pvox.Resolution]([]byte(body))
	require.NoError(t, err)
	require.Equal(t, record, served)

	b.record.V2 = new(mcptest.PVOXResolution(pvox.StatePromoting))
	_, err = read(resolution)
	require.Error(t, err, "a record that disagrees with the tools is not served")
	result, err := reg.Call(t.Context(), mcptest.Caller(owner), model.ToolConfirm, mcptest.JSON(mcptest.ConfirmInput(b.record.Output, "key")))
	require.NoError(t, err)
	require.ErrorContains(t, result.Refusal.Cause, "/resolution/state must equal that of the PVOX record", "nor confirmed")
}
