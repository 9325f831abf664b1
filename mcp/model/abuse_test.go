package model_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func TestHostileArgumentsCostLittle(t *testing.T) {
	request := func(members string) []byte { return []byte(`{"request":{"revision":0,` + members + `}}`) }
	cases := []struct {
		name string
		args []byte
		want schema.Code
	}{
		{"100 MB", request(`"query":"` + strings.Repeat("a", 100_000_000) + `"`), schema.CodeSize},
		{"a million items", request(`"exclusions":[` + strings.Repeat(`"a",`, 1e6) + `"a"]`), schema.CodeSize},
		{"a million unknown keys", request(strings.Repeat(`"k":0,`, 1e6) + `"k":0`), schema.CodeSize},
		{"100,000 levels", request(`"query":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)), schema.CodeDepth},

		// The worst that fits the size limit.
		{"200,000 items", request(`"exclusions":[` + strings.Repeat(`"a",`, 200_000) + `"a"]`), schema.CodeMaxItems},
		{"170,000 unknown keys", request(strings.Repeat(`"k":0,`, 170_000) + `"k":0`), schema.CodeUnknownKey},
		{"a text of a million characters", request(`"query":"` + strings.Repeat("a ", 500_000) + `"`), schema.CodeMaxLength},
	}
	for _, repair := range []bool{false, true} {
		reg := mcptest.NewRegistry(&mcp.Options{Repair: repair})
		call := func(args []byte) mcp.Result {
			result, err := reg.Call(t.Context(), mcptest.Caller("ada"), model.ToolSearch, args)
			require.NoError(t, err)
			return result
		}
		require.False(t, call(request(`"query":"nothing like it"`)).IsError) // and build what is cached
		for _, c := range cases {
			t.Run(fmt.Sprintf("%s, repair %v", c.name, repair), func(t *testing.T) {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				result := call(c.args)
				runtime.ReadMemStats(&after)

				require.Equal(t, mcp.CodeInvalidArguments, result.Refusal.Code)
				require.Equal(t, c.want, result.Refusal.Faults[0].Code)
				require.Less(t, len(result.Content[0].Text), 10_000)
				require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(24*mcp.MaxArguments), "bytes allocated")
			})
		}
	}
}
