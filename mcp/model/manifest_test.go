package model_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func ExampleManifest() {
	stored, _ := modeltest.FullResolution(contracts.StateAwaitingConfirmation)

	manifest := model.Manifest{V1: &stored.BestCandidate.ProcessingManifest}

	uri, _ := contracts.ParseResourceURI("mcp://models/resolutions/another/candidates/candidate-1/manifest")
	_, err := manifest.Body(uri)
	fmt.Println(err)
	// Output: /resolutionId must equal that of the URI (mismatch)
}

func TestManifestIsServedOnlyUnderItsOwnIDs(t *testing.T) {
	const (
		own     = "mcp://models/resolutions/resolution-1/candidates/candidate-1/manifest"
		sibling = "mcp://models/resolutions/resolution-1/candidates/candidate-2/manifest"
		catalog = "mcp://models/catalog/writing-desk/versions/1.0.0/manifest"
	)
	r, _ := modeltest.FullResolution(contracts.StateCompleted)
	v1 := r.BestCandidate.ProcessingManifest
	padded, signed := v1, r.Candidates[0].ProcessingManifest
	padded.CandidateID = " candidate-1 "
	signed.LODs[0].Resource.URI += "?signature=secret"
	vouched := func(body string) model.Manifest { return model.Manifest{Vouched: []byte(body)} }

	for name, c := range map[string]struct {
		uri         string
		manifest    model.Manifest
		body, fault string
	}{
		"own":            {own, model.Manifest{V1: &v1}, string(modeltest.JSON(v1)), ""},
		"normalized":     {own, model.Manifest{V1: &padded}, string(modeltest.JSON(v1)), ""},
		"sibling":        {sibling, model.Manifest{V1: &v1}, "", "/candidateId mismatch"},
		"catalogue":      {catalog, model.Manifest{V1: &v1}, "", " forbidden"},
		"signed file":    {own, model.Manifest{V1: &signed}, "", "/lods/0/resource/uri pattern"},
		"two forms":      {own, model.Manifest{V1: &v1, Vouched: []byte("{}")}, "", " anyOf"},
		"number":         {own, vouched(" 42"), "", " type"},
		"null":           {catalog, vouched("null"), "", " type"},
		"empty":          {own, vouched(""), "", " syntax"},
		"list":           {own, vouched(" [1]"), "[1]", ""},
		"own ids":        {own, vouched(`{"resolutionId":"resolution-1"}`), `{"resolutionId":"resolution-1"}`, ""},
		"no string":      {own, vouched(`{"resolutionId":7,"candidateId":null}`), `{"resolutionId":7,"candidateId":null}`, ""},
		"where it began": {catalog, vouched(`{"resolutionId":"other"}`), `{"resolutionId":"other"}`, ""},
		"other owner":    {own, vouched(`{"resolutionId":"other"}`), "", "/resolutionId mismatch"},
		"other model":    {sibling, vouched(`{"candidateId":"candidate-1"}`), "", "/candidateId mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			uri, err := contracts.ParseResourceURI(c.uri)
			require.NoError(t, err)
			body, err := c.manifest.Body(uri)
			require.Equal(t, c.body, string(body), err)
			if c.fault != "" {
				require.Equal(t, []string{c.fault}, conformance.Faults(t, err))
			}
		})
	}
}
