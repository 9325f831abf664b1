package repair_test

import (
	"fmt"
	"log"

	"github.com/assetmcp/assetmcp/contracts/schema/repair"
)

func Example() {
	inputSchema := []byte(`{"type": "object", "properties": {
		"limit":   {"type": "integer"},
		"locale":  {"type": "string"},
		"consent": {"type": "boolean"}
	}}`)
	r, err := repair.New(inputSchema, &repair.Options{Untouched: []string{"/consent"}})
	if err != nil {
		log.Fatal(err)
	}
	args, changes := r.Repair([]byte(`{"limit": "5", "locale": null, "consent": "true"}`))
	fmt.Println(string(args))
	fmt.Println(changes)
	// Output:
	// {"limit":5,"consent":"true"}
	// [{/limit literal-decoded} {/locale null-removed}]
}
