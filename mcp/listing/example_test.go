package listing_test

import (
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/mcp/listing"
)

func ExampleLint() {
	l, err := listing.Parse([]byte(`{"tools": [{"name": "files.read", "inputSchema": {"type": "object", "properties": {}}}]}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range listing.Lint(l) {
		fmt.Println(f.Severity, f.Tool, f.Path, f.Clients, f.Cure)
	}
	// Output:
	// error files.read /name [Claude apps Cursor] use 1 to 64 of A-Z, a-z, 0-9, _ and -
}

func ExampleDiff() {
	released, err := listing.Parse([]byte(`[{"name": "find", "inputSchema": {"type": "object"}}]`))
	if err != nil {
		log.Fatal(err)
	}
	next, err := listing.Parse([]byte(`[{"name": "find", "inputSchema": {"type": "object", "required": ["query"]}}]`))
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range listing.Diff(released, next) {
		if !c.Class.Safe() {
			fmt.Println(c)
		}
	}
	// Output:
	// tool "find": breaking at "/inputSchema/properties/query": now required
}
