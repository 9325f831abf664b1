package portable_test

import (
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/contracts/schema/portable"
)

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
