package records_test

import (
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func Example() {
	stored, _ := modeltest.FullResolution(contracts.StateCompleted)
	data := modeltest.JSON(stored)

	r, err := schema.Parse[records.Resolution](data)

	fmt.Println(r.State, r.BestCandidate.Confirmable(), r.PromotionReceipt.FinalAssetRef.AssetID, err)
	// Output: completed true writing-desk <nil>
}

func ExampleCheckConfirmation() {
	r, _ := modeltest.FullResolution(contracts.StatePromoting)
	candidate := *r.BestCandidate
	candidate.Rights.Status = contracts.RightsQuarantined

	_, err := records.CheckConfirmation(*r.Confirmation, candidate, r.ResolutionID)
	fmt.Println(err)
	// Output: /candidate/rights/status must be "allowed" or "attribution-required" for the candidate to be confirmed (forbidden)
}

func ExampleProcessingManifest() {
	r, _ := modeltest.FullResolution(contracts.StateProcessing)
	m, glb := r.BestCandidate.ProcessingManifest, []byte("the converted model")
	m.ContentHash, m.TechnicalProfile.ByteLength = contracts.HashOf(glb), int64(len(glb))
	m.ClosureHash, m.Converter.OutputContentHash = m.ContentHash, m.ContentHash

	m.LODs = []records.LOD{{
		Resource:      records.File{URI: m.FileURI("lod0.glb"), ByteLength: int64(len(glb)), SHA256: m.ContentHash, ContentType: records.GLB},
		TriangleCount: m.TechnicalProfile.TriangleCount,
	}}
	m.Converter.Losses = []records.Finding{{Severity: records.SeverityWarning, Code: "sheen-dropped", Message: "The sheen was dropped."}}
	m.FidelityGate.Outcome, m.FidelityGate.RequiredAspects = m.Fidelity(), records.RequiredAspects()
	m, err := schema.Normalize(m)

	fmt.Println(m.LODs[0].Resource.URI, m.FidelityGate.Outcome, err)
	// Output: mcp://models/resolutions/resolution-1/candidates/candidate-1/lod0.glb low-only <nil>
}
