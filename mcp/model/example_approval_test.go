package model_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/review"
)

func ExampleApprovalOptions() {
	ctx, backend, opts := context.Background(), modeltest.NewBackend(nil), modeltest.Options()
	key := make([]byte, 32) // a host with several replicas loads one shared secret
	_, _ = rand.Read(key)

	signer, err := review.NewSigner(key)
	if err != nil {
		log.Fatal(err)
	}
	opts.Approval = &model.ApprovalOptions{Signer: signer}
	reg, err := mcp.NewRegistry(nil, model.Tools(backend, opts))
	if err != nil {
		log.Fatal(err)
	}

	ada := modeltest.Caller("ada")
	found, _ := reg.Call(ctx, ada, model.ToolResolve, []byte(`{"request":{"query":"tall walnut bookcase","revision":0},"idempotencyKey":"a"}`))
	shown, _ := schema.Parse[model.ResolutionOutput](found.StructuredContent)
	args := modeltest.JSON(modeltest.ConfirmInput(shown, "b"))

	request := mcp.Request{Caller: ada, Name: model.ToolConfirm, Arguments: args, CanAsk: true}
	asked, _ := reg.Do(ctx, request)
	fmt.Println(asked.Question.Message)

	request.Answer = &mcp.Answer{Action: mcp.AnswerAccept, State: asked.Question.State}
	confirmed, _ := reg.Do(ctx, request)

	done, _ := schema.Parse[model.ResolutionOutput](confirmed.StructuredContent)
	fmt.Println(done.Resolution.State)
	// Output:
	// Use the 3D model model:walnut-bookcase (walnut-bookcase, version 1.0.0, from the catalogue)?
	//
	// Licence: CC0-1.0.
	//
	// Accept only if you have looked at its four views.
	// completed
}
