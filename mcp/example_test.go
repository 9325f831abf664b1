package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func Example() {
	ctx := context.Background()
	backend := mcptest.NewBackend(nil) // yours: a model.Backend

	tools := model.Tools(backend, model.Options{
		Flags:   mcp.FlagsOn(contracts.FlagUnifiedAssets),
		Replays: idempotency.NewMemoryStore(nil),
	})
	reg, err := mcp.NewRegistry(&mcp.Options{
		Observe: func(_ context.Context, e mcp.Event) {
			if e.Cause != nil {
				log.Printf("%s %s: %s: %v", e.Method, e.Tool, e.Code, e.Cause)
			}
		},
	}, tools)
	if err != nil {
		log.Fatal(err)
	}

	caller := mcp.Caller{
		Subject:      "user-7",
		Scopes:       []string{contracts.ScopeAccess, contracts.CapabilityRequest},
		Capabilities: []string{contracts.CapabilityRequest},
	}
	list, err := reg.List(ctx, caller)
	fmt.Println(len(list.Tools), "tools", err)

	args := []byte(`{"request": {"query": "oak chair", "revision": 0}}`)
	result, err := reg.Call(ctx, caller, "search_model_catalog", args)
	fmt.Println(len(result.Content), "images", err)

	read, err := reg.Read(ctx, caller, "mcp://models/catalog/oak-chair/versions/1.0.0/views/front/original")
	fmt.Println(read.Contents[0].MIMEType, err)
	// Output:
	// 6 tools <nil>
	// 4 images <nil>
	// image/png <nil>
}

func ExampleRegistry_Call_refusal() {
	reg := mcptest.NewRegistry(nil)
	result, _ := reg.Call(context.Background(), mcptest.Caller("ada"), model.ToolSearch, []byte(`{"request":{"query":"oak chair","revision":4}}`))
	fmt.Println(result.IsError, result.Refusal.Code, result.Refusal.Faults[0].Path)
	// Output: true INVALID_ARGUMENTS /request/revision
}

func ExampleRegistry_Challenge() {
	reg := mcptest.NewRegistry(&mcp.Options{ResourceMetadata: "https://assets.example.com/.well-known/oauth-protected-resource"})
	caller := mcp.Caller{Subject: "ada", Scopes: []string{contracts.ScopeAccess}}

	if challenge := reg.Challenge(context.Background(), caller, model.ToolConfirm); challenge != nil {
		fmt.Println(challenge.Status(), challenge.Header())
	}
	// Output: 403 Bearer error="insufficient_scope", error_description="The access token lacks a scope", scope="mcp:access asset.catalog.confirm", resource_metadata="https://assets.example.com/.well-known/oauth-protected-resource"
}

func ExampleRefusal() {
	fmt.Println(mcp.Refusal(&mcp.Error{Code: mcp.CodeConflict, Message: "The shelf is full."}))
	fmt.Println(mcp.Refusal(errors.New("password authentication failed for user assets")))
	// Output:
	// CONFLICT: The shelf is full.
	// REQUEST_UNAVAILABLE: The server could not complete the request.
}
