package model_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

func Example() {
	ctx, caller := context.Background(), mcptest.Caller("ada")
	reg, err := mcp.NewRegistry(nil, model.Tools(mcptest.NewBackend(nil), mcptest.ModelOptions()))
	if err != nil {
		log.Fatal(err)
	}

	result, _ := reg.Call(ctx, caller, model.ToolResolve, []byte(`{"request":{"query":"oak chair","revision":0},"idempotencyKey":"chair-1"}`))
	shown, _ := schema.Parse[model.ResolutionOutput](result.StructuredContent)
	fmt.Println(shown.Resolution.State, "with", len(result.Content), "images")

	best := shown.Resolution.BestCandidate
	confirm := model.ConfirmInput{
		ResolutionID:      best.ResolutionID,
		CandidateID:       best.CandidateID,
		ConfirmationToken: best.ConfirmationToken,
		ViewSHA256s:       shown.Review.OriginalHashes(),
		IdempotencyKey:    "chair-2",
	}
	result, _ = reg.Call(ctx, caller, model.ToolConfirm, mcptest.JSON(confirm))
	done, _ := schema.Parse[model.ResolutionOutput](result.StructuredContent)
	fmt.Println(done.Resolution.State, done.Resolution.FinalAssetRef.RuntimeManifestURI)
	// Output:
	// awaiting-confirmation with 4 images
	// completed mcp://models/catalog/oak-chair/versions/1.0.0/manifest
}

func ExampleParseResolveInput() {
	args := []byte(`{"request":{"query":" tall  walnut bookcase","revision":0},"idempotencyKey":"order-5521"}`)

	in, err := model.ParseResolveInput(args)
	if err != nil {
		log.Fatal(mcp.ErrorResult(mcp.InvalidArguments(err)))
	}
	fingerprint, err := in.Fingerprint("user|4471")
	fmt.Println(in.Request.Query, err)
	fmt.Println(fingerprint)
	// Output:
	// tall walnut bookcase <nil>
	// f35aeebec86e346fe3b56e8cbb08a4d1b0ca69a11140fc68f02ba7d233f7538a
}

func ExampleRecord_CheckConfirm() {
	shown, _ := mcptest.ResolutionOutput()
	stored := model.Record{Owner: "ada", Request: mcptest.ResolveInput().Request, Output: shown}
	in := mcptest.ConfirmInput(shown, "desk-2")

	for _, requester := range []string{"ada", "eve"} {
		record, err := stored.Check(in.ResolutionID, requester)
		if err == nil {
			err = record.CheckConfirm(in)
		}
		fmt.Println(requester, err)
	}
	// Output:
	// ada <nil>
	// eve NOT_FOUND: It does not exist, or is not the caller's to see.
}

func ExampleResolutionOutput_Result() {
	out, previews := mcptest.ResolutionOutput()

	result, err := out.Result(previews)
	fmt.Println(len(result.Content), result.Content[0].MIMEType, err)

	_, err = out.Result(review.Images{previews[1], previews[0], previews[2], previews[3]})
	fmt.Println(err != nil)
	// Output:
	// 4 image/png <nil>
	// true
}

func ExampleDefinitions() {
	for _, d := range model.Definitions() {
		fmt.Println(d.Name(), d.Descriptor().Requires.Capability)
	}
	// Output:
	// list_model_search_rankers asset.catalog.request
	// search_model_catalog asset.catalog.request
	// resolve_model_request asset.catalog.request
	// get_model_resolution asset.catalog.request
	// confirm_model_candidate asset.catalog.confirm
	// retry_model_resolution asset.catalog.request
	// cancel_model_resolution asset.catalog.request
	// rebuild_model_catalog_index asset.pipeline.mcp.manage
}
