package catalog_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

func Example() {
	ctx := context.Background()
	backend := catalogtest.NewCatalog(catalogtest.Sample()) // the host's own in production
	settings := catalog.NewSettings()
	reg, err := mcp.NewRegistry(nil, catalog.Tools(backend, catalog.Options{Audit: backend, Settings: settings}))
	if err != nil {
		log.Fatal(err)
	}

	caller := mcp.Caller{Subject: "cy", TokenID: "grant-7", Capabilities: catalog.BaseRole()}
	result, err := reg.Call(ctx, caller, "asset_get", []byte(`{"id":"00000000-0000-4000-8000-000000000005"}`))
	fmt.Println(string(result.StructuredContent), err)
	// Output: {"asset":{"id":"00000000-0000-4000-8000-000000000005","restricted":true,"owner_display_name":"bo"}} <nil>
}

func ExampleSettings_Load() {
	settings := catalog.NewSettings()
	err := settings.Load([]byte(`{
		"tools": {"asset.find_similar": false},
		"caller_rate_limit": {"per_minute": 30, "burst": 10},
		"token_allowlists": {"grant-7": ["asset.get", "asset.find_by_tag"]}
	}`))
	fmt.Println(err)

	caller := mcp.Caller{Subject: "cy", TokenID: "grant-7", Capabilities: catalog.BaseRole()}
	fmt.Println(settings.Config().Access(caller, catalog.ToolFindPosts))
	// Output:
	// <nil>
	// PERMISSION_DENIED: This token may not call this tool.
}

func ExamplePrivacy_Route() {
	var privacy catalog.Privacy
	providers := []catalog.Code{"cloud", "ollama"}
	fmt.Println(privacy.Route(providers, catalog.SensitivityPublic))
	fmt.Println(privacy.Route(providers, catalog.SensitivityPublic, catalog.SensitivityEmbargo))
	// Output:
	// {any [cloud ollama]}
	// {local_only [ollama]}
}

func ExampleGetAssetInput_Reference() {
	in := catalog.GetAssetInput{ID: "https://Peer.example.org/assets/00000000-0000-4000-8000-00000000000A"}
	ref, err := in.Reference("art.example.com")
	fmt.Println(ref.Host, ref.ID, err)
	// Output: peer.example.org 00000000-0000-4000-8000-00000000000a <nil>
}

func ExampleChangeset() {
	before := map[string]json.RawMessage{"role": []byte(`"guest"`), "passwordHash": []byte(`"a"`), "quota": []byte(`1.0`)}
	after := map[string]json.RawMessage{"role": []byte(`"artist"`), "passwordHash": []byte(`"b"`), "quota": []byte(`1`)}
	changes, err := catalog.Changeset(before, after)
	if err != nil {
		log.Fatal(err)
	}
	data, err := json.Marshal(changes)
	fmt.Println(string(data), err)
	// Output: {"role":{"before":"guest","after":"artist"}} <nil>
}
