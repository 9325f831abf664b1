package main

import (
	"testing"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func TestHost(t *testing.T) {
	engine, err := newEngine("library")
	if err != nil {
		t.Fatal(err)
	}
	err = modeltest.TestBackend(t.Context(), engine.Backend(), modeltest.Scenario{
		Request:    contracts.RequestSpec{Query: "teal armchair"},
		Exclusion:  "teal", // rules out the model that Request finds
		Unpromoted: modeltest.UnpromotedVersion{AssetID: "teal-armchair", Version: "2", Query: "teal armchair"},
		Logf:       t.Logf,
	})
	if err != nil {
		t.Fatal(err)
	}
}
