package portable_test

import (
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/contracts/schema/portable"
)

func ExampleExplainInput() {
	_, losses, err := portable.ExplainInput([]byte(`{"properties": {"level": {"type": "integer", "enum": [0, 1, 2]}}}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, loss := range losses {
		fmt.Println(loss.Path, loss.Keyword, loss.Kind)
	}
	// Output:
	// /properties/level enum dropped
}

func ExampleInput() {
	listed, err := portable.Input([]byte(`{
		"type": "object",
		"properties": {"width": {"$ref": "#/$defs/metres"}},
		"$defs": {"metres": {"type": "number", "exclusiveMinimum": 0}}
	}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(listed))
	// Output:
	// {"type":"object","properties":{"width":{"type":"number","minimum":0,"description":"Above 0."}}}
}
