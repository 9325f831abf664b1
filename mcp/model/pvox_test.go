package model_test

import (
	"context"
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

// outputFor returns a valid tool output that shows record.
func outputFor(record pvox.Resolution) model.ResolutionOutput {
	out, _ := mcptest.ResolutionOutput()
	r, best, v2 := &out.Resolution, out.Resolution.BestCandidate, record.BestCandidate
	r.ResolutionID, r.RequestRevision, r.State = contracts.Segment(record.ResolutionID), record.Request.Revision, record.State.V1()
	r.StateReasonCode = record.StateReasonCode
	if record.FinalAssetRef != nil {
		r.FinalAssetRef = new(review.AssetOf(*record.FinalAssetRef))
	}
	if v2 == nil {
		r.BestCandidate, out.Review = nil, nil
		return out
	}
	content := v2.AssetRef.ContentHash
	best.ResolutionID, best.CandidateID = r.ResolutionID, contracts.Segment(v2.CandidateID)
	best.AssetRef.Proposed = &model.ProposedAsset{ProposalID: contracts.ID(v2.AssetRef.ProposalID), Kind: v2.AssetRef.Kind, ContentHash: content}
	best.Assessment.RequestRevision, best.Assessment.CandidateContentHash, best.ProcessingClosureHash = r.RequestRevision, content, content
	for i := range best.HardGates[1:] {
		best.HardGates[1+i].SubjectContentHash = content
	}
	out.Review.Subject, out.Review.Evidence = best.Subject(), best.Evidence
	for i, view := range v2.Views {
		original := &out.Review.Views[i].Original
		original.URI, original.SHA256 = contracts.OriginalURI(best.Subject().OriginalURI(view.Kind).String()), view.SHA256
	}
	return out
}

func TestAgreementInEveryState(t *testing.T) {
	for _, state := range pvox.States() {
		record := mcptest.PVOXResolution(state)
		require.NoError(t, model.CheckAgreement(outputFor(record), record), state)
	}
}

func TestDisagreement(t *testing.T) {
	other := contracts.HashOf([]byte("other"))
	for want, change := range map[string]func(*pvox.Resolution){
		"/resolution/resolutionId mismatch":                                  func(r *pvox.Resolution) { r.ResolutionID = "other" },
		"/resolution/requestRevision mismatch":                               func(r *pvox.Resolution) { r.Request.Revision++ },
		"/resolution/state mismatch":                                         func(r *pvox.Resolution) { r.State = pvox.StatePromoting },
		"/resolution/bestCandidate/candidateId mismatch":                     func(r *pvox.Resolution) { r.BestCandidate.CandidateID = "other" },
		"/resolution/bestCandidate/assetRef mismatch":                        func(r *pvox.Resolution) { r.BestCandidate.AssetRef.ProposalID = "other" },
		"/resolution/bestCandidate/assessment/candidateContentHash mismatch": func(r *pvox.Resolution) { r.BestCandidate.AssetRef.ContentHash = other },
		"/review/reviewViews mismatch":                                       func(r *pvox.Resolution) { r.BestCandidate.Views[3].SHA256 = other },
	} {
		shown := mcptest.PVOXResolution(pvox.StateAwaitingConfirmation)
		change(&shown)
		err := model.CheckAgreement(outputFor(shown), mcptest.PVOXResolution(pvox.StateAwaitingConfirmation))
		require.Equal(t, []string{want}, conformance.Faults(t, err))
	}

	record := mcptest.PVOXResolution(pvox.StateCompleted)
	out := outputFor(record)
	out.Resolution.FinalAssetRef = new(review.AssetOf(contracts.NewAssetRef("other", "1", record.FinalAssetRef.Kind, record.FinalAssetRef.ContentHash)))
	require.Equal(t, []string{"/resolution/finalAssetRef mismatch"}, conformance.Faults(t, model.CheckAgreement(out, record)))

	record = mcptest.PVOXResolution(pvox.StateAwaitingConfirmation)
	record.State, record.CompatibilityState = pvox.StateEvaluating, ""
	out = outputFor(record)
	record.BestCandidate = nil
	require.Equal(t, []string{"/resolution/bestCandidate forbidden"}, conformance.Faults(t, model.CheckAgreement(out, record)))
	record.Attempts = 0
	require.Equal(t, []string{"/record/attempts minimum"}, conformance.Faults(t, model.CheckAgreement(out, record)))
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
	staged := record.BestCandidate.ProcessingManifest
	published := staged
	published.PVOX.Artifact.URI = pvox.CatalogArtifactURI("oak-chair", "1.0.0", staged.ContentHash)
	broken := staged
	broken.ContentHash = contracts.HashOf(nil)

	b := &pvoxBackend{Backend: mcptest.NewBackend(nil), record: model.Record{Owner: "ada", Request: mcptest.Request(), Output: outputFor(record), V2: &record}}
	reg, err := mcp.NewRegistry(nil, model.Tools(b, mcptest.ModelOptions()))
	require.NoError(t, err)
	read := func(uri string) (string, error) {
		result, err := reg.Read(t.Context(), mcptest.Caller("ada"), uri)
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
	result, err := reg.Call(t.Context(), mcptest.Caller("ada"), model.ToolConfirm, mcptest.JSON(mcptest.ConfirmInput(b.record.Output, "key")))
	require.NoError(t, err)
	require.ErrorContains(t, result.Refusal.Cause, "/resolution/state must equal that of the PVOX record", "nor confirmed")
}
