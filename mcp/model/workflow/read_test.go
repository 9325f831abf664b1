package workflow_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

const chairManifest = "mcp://models/catalog/oak-chair/versions/1/manifest"

func read(t *testing.T, h *enginetest.Host, uri string) (string, mcp.Code) {
	result, err := h.Registry.Read(t.Context(), h.Caller, uri)
	if err != nil {
		return "", codeOf(err)
	}
	return result.Contents[0].Text + string(result.Contents[0].Blob), ""
}

func manifestAt[M any](t *testing.T, h *enginetest.Host, uri string) M {
	t.Helper()
	body, code := read(t, h, uri)
	require.Empty(t, code, "%v", h.Cause)
	m, err := schema.Parse[M]([]byte(body))
	require.NoError(t, err)
	return m
}

func candidateManifest(out model.ResolutionOutput) string {
	best := out.Resolution.BestCandidate
	return contracts.ResourceURI{Template: contracts.CandidateManifestTemplate, ResolutionID: best.ResolutionID, CandidateID: best.CandidateID}.String()
}

func TestAManifestLeadsToTheFiles(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak chair"))
	staged := candidateManifest(h.Rest(h.Must(h.Attach("desk", "blue desk"))))
	for uri, words := range map[string]string{chairManifest: "oak chair", staged: "blue desk"} {
		m := manifestAt[workflow.Manifest](t, h, uri)
		assert.Equal(t, workflow.ManifestCredit{LicenseID: "CC0-1.0", Credit: workflow.Credit{Title: contracts.Line(words)}}, m.Credit)
		body, _ := read(t, h, m.Files[0].URI)
		assert.Equal(t, "glTF "+words, body)
	}
	assert.Len(t, h.Registry.Templates(), 7)
	assert.Equal(t, model.ResourceTemplates(), h.Registry.Templates()[:5])
}

func TestFilesHaveTheAccessOfTheirManifest(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak chair"))
	out := h.Rest(h.Must(h.Attach("desk", "blue desk")))
	staged, public := manifestAt[workflow.Manifest](t, h, candidateManifest(out)).Files[0], manifestAt[workflow.Manifest](t, h, chairManifest).Files[0]
	other := h.Must(h.Resolve(asking("chair"))).Resolution.ResolutionID
	for _, uri := range []string{
		strings.Replace(staged.URI, string(out.Resolution.ResolutionID), string(other), 1),
		strings.Replace(staged.URI, string(staged.SHA256), string(out.Review.Provenance.ContentHash), 1), // the raw source
		strings.Replace(public.URI, "/1/", "/2/", 1),
		strings.Replace(public.URI, "/1/", "/latest/", 1),
		strings.TrimSuffix(public.URI, string(public.SHA256)),
		"mcp://models/resolutions/files/" + string(staged.SHA256),
	} {
		_, code := read(t, h, uri)
		assert.Equal(t, mcp.CodeNotFound, code, uri)
	}
	h.Caller = modeltest.Caller("eve")
	_, code := read(t, h, staged.URI)
	assert.Equal(t, mcp.CodeNotFound, code)
	h.Caller.Capabilities = nil
	_, code = read(t, h, public.URI)
	assert.Equal(t, mcp.CodePermissionDenied, code)
}

func TestFilesAreCheckedAndBounded(t *testing.T) {
	studio, b := enginetest.NewStudio(), enginetest.Bundle("oak chair")
	studio.Add(enginetest.Ref("oak chair"), b)
	uri := manifestAt[workflow.Manifest](t, newHost(t, studio), chairManifest).Files[0].URI

	_, code := read(t, newHost(t, studio, func(c *workflow.Config) { c.MaxFileBytes = b.Files[0].Size - 1 }), uri)
	assert.Equal(t, mcp.CodeDisabled, code)

	none := newHost(t, studio, func(c *workflow.Config) { c.MaxFileBytes = 0 })
	_, code = read(t, none, uri)
	assert.Equal(t, mcp.CodeNotFound, code)
	assert.Equal(t, model.ResourceTemplates(), none.Registry.Templates())
	assert.Empty(t, manifestAt[workflow.Manifest](t, none, chairManifest).Files[0].URI)

	b.Contents[b.Files[0].SHA256][0]++
	_, code = read(t, newHost(t, studio), uri)
	assert.Equal(t, mcp.CodeUnavailable, code)
}

// writeManifest makes the import the model of the sample version 1 manifest.
func writeManifest(in *workflow.Import) {
	full, _ := modeltest.FullResolution(contracts.StateAwaitingConfirmation)
	m := full.Candidates[0].ProcessingManifest
	data, _ := schema.Marshal(m)
	m, _ = schema.Parse[records.ProcessingManifest]([]byte(strings.NewReplacer(
		string(m.ResolutionID), string(in.ResolutionID), string(m.CandidateID), string(in.CandidateID),
		string(m.Converter.SourceContentHash), string(in.Provenance.ContentHash),
	).Replace(string(data))))
	in.Manifest, in.ContentHash, in.Profile = &m, m.ContentHash, m.TechnicalProfile
}

func TestAPipelinesOwnManifestIsServed(t *testing.T) {
	h := editing(t, writeManifest)
	out := h.Rest(h.Must(h.Attach("desk", "desk")))
	require.Empty(t, h.Reports)
	m := manifestAt[records.ProcessingManifest](t, h, candidateManifest(out))
	assert.Equal(t, out.Resolution.Seen().ContentHash, m.ContentHash)

	h = editing(t, func(in *workflow.Import) {
		in.CandidateID = "another"
		writeManifest(in)
	})
	assert.Equal(t, "failed model-outside-contract", standing(h.Rest(h.Must(h.Attach("desk", "desk")))))
	assert.ErrorContains(t, h.Reports[0], "/manifest/candidateId")
}

func TestAManifestMayLeaveItsConstantsAtZero(t *testing.T) {
	h := editing(t, func(in *workflow.Import) {
		writeManifest(in)
		m := in.Manifest
		m.Kind, in.Kind, in.ClosureHash = contracts.KindAssembly, contracts.KindAssembly, m.ClosureHash
		m.Children = []records.Child{{
			InstanceID: "leg",
			AssetRef:   records.ChildRef{Staged: &records.StagedChild{DerivedID: "leg", ContentHash: m.ContentHash, ProcessingManifestURI: m.FileURI("children/leg/manifest")}},
			Transform:  records.Transform{RotationQuaternion: [4]records.QuaternionPart{3: 1}, Scale: [3]records.ScaleFactor{1, 1, 1}},
		}}
	})
	out := h.Rest(h.Must(h.Attach("desk", "desk")))
	require.Empty(t, h.Reports)
	assert.NotNil(t, manifestAt[records.ProcessingManifest](t, h, candidateManifest(out)).Children[0].AssetRef.Staged)
}
