package diff_test

import (
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
)

func ExampleOptions() {
	before, after := []byte(`{"properties": {"label": {"type": "string"}}}`), []byte(`{"properties": {}}`)
	for _, opts := range []diff.Options{{}, {Declared: true}} {
		changes, err := opts.Input(before, after)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(changes)
	}
	// Output:
	// [additive at "/properties/label": property removed, so any value is allowed]
	// [breaking at "/properties/label": property removed]
}

func ExampleInput() {
	changes, err := diff.Input(
		[]byte(`{"properties": {"limit": {"minimum": 1, "maximum": 50}}}`),
		[]byte(`{"properties": {"limit": {"minimum": 0, "maximum": 20}}}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range changes {
		fmt.Println(c)
	}
	// Output:
	// additive at "/properties/limit": minimum changed from 1 to 0
	// breaking at "/properties/limit": maximum changed from 50 to 20
}
