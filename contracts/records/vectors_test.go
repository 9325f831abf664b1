package records_test

import (
	"testing"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestVectors(t *testing.T) {
	conformance.Run(t, map[string]conformance.Op{
		"processing-manifest": conformance.Normalizer(schema.Parse[records.ProcessingManifest]),
		"candidate":           conformance.Normalizer(schema.Parse[records.Candidate]),
		"resolution":          conformance.Normalizer(schema.Parse[records.Resolution]),
		"confirmation": conformance.Function(func(in struct {
			Confirmation records.Confirmation `json:"confirmation"`
			Candidate    records.Candidate    `json:"candidate"`
			ResolutionID records.LaxSegment   `json:"resolutionId"`
		}) (records.Confirmation, error) {
			return records.CheckConfirmation(in.Confirmation, in.Candidate, in.ResolutionID)
		}),
	})
}

func FuzzProcessingManifest(f *testing.F) {
	conformance.Fuzz(f, "processing-manifest", schema.Parse[records.ProcessingManifest])
}

func FuzzCandidate(f *testing.F) { conformance.Fuzz(f, "candidate", schema.Parse[records.Candidate]) }

func FuzzResolution(f *testing.F) {
	completed, _ := modeltest.FullResolution(contracts.StateCompleted)
	f.Add(modeltest.JSON(completed))
	conformance.Fuzz(f, "resolution", schema.Parse[records.Resolution])
}
