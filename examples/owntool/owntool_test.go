package owntool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/owntool"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

func Example() {
	saved := 0
	save := func(context.Context, string, owntool.Booking) (int, error) { saved++; return saved, nil }

	reg, err := mcp.NewRegistry(&mcp.Options{Portable: true}, owntool.Tools(save, idempotency.NewMemoryStore(nil)))
	if err != nil {
		log.Fatal(err)
	}
	ada := mcp.Caller{Subject: "ada", Scopes: []string{"reviews:write"}}
	for _, args := range []string{
		`{"asset": "oak-chair", "at": "2027-01-04T09:30:00Z", "idempotencyKey": "k1"}`,
		`{"asset": "oak-chair", "at": "2027-01-04T09:30:00Z", "idempotencyKey": "k1"}`,
		`{"asset": "oak-table", "at": "2027-01-04T09:30:00Z", "idempotencyKey": "k1"}`,
		`{"asset": "oak-table", "at": "on Monday", "idempotencyKey": "k2"}`,
	} {
		result, err := reg.Call(context.Background(), ada, "book_review", []byte(args))
		switch {
		case err != nil:
			log.Fatal(err)
		case result.IsError:
			fmt.Println(result.Refusal)
		default:
			fmt.Println(string(result.StructuredContent))
		}
	}
	// Output:
	// {"number":1}
	// {"number":1}
	// CONFLICT: The idempotency key was already used with other arguments.
	// INVALID_ARGUMENTS: The arguments are not valid.
}

func TestThePortableFormPassesLint(t *testing.T) {
	reg, err := mcp.NewRegistry(&mcp.Options{Portable: true}, owntool.Tools(nil, idempotency.NewMemoryStore(nil)))
	require.NoError(t, err)
	list, err := reg.List(t.Context(), mcp.Caller{Subject: "ada"})
	require.NoError(t, err)
	require.Len(t, list.Tools, 1)
	data, err := json.Marshal(list)
	require.NoError(t, err)
	parsed, err := listing.Parse(data)
	require.NoError(t, err)
	require.Empty(t, listing.Lint(parsed))
}
