package lint_test

import (
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema/lint"
)

func ExampleInput() {
	for _, f := range lint.Input([]byte(`{"type": "object", "properties": {"tags": {"type": "array"}}}`)) {
		fmt.Println(f)
	}
	// Output:
	// error at "/properties/tags": an array has no items (array-items; breaks OpenAI API). Cure: add "items", even if only {}.
}
