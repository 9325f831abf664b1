package enginetest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// BenchmarkScale times a resolve, a poll and a selective search through the
// registry, with 1,000 and 10,000 stored resolutions and catalogue models.
// Run it with a fixed count, such as -benchtime 200x, since each resolve adds one.
func BenchmarkScale(b *testing.B, open func(*testing.B) (NewStore, idempotency.Store)) {
	for _, size := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			if testing.Short() {
				size /= 100
			}
			studio := NewStudio("oak chair", "pine chair")
			for i := range size {
				words := fmt.Sprint("crate ", i)
				studio.Add(Ref(words), Bundle(words))
			}
			newStore, replays := open(b)
			h := NewHost(b, studio, newStore, func(c *workflow.Config) { c.Options.Replays = replays })
			request := contracts.RequestSpec{Query: "oak chair"}
			var last model.ResolutionOutput
			users := 0
			resolve := func() {
				h.Caller = modeltest.Caller(fmt.Sprint("user-", users/50))
				users++
				last = h.Must(h.Resolve(request))
			}
			for range size {
				resolve()
			}
			timed := func(name string, f func()) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						f()
					}
				})
			}
			call := func(tool string, args []byte) func() {
				return func() {
					result, _ := h.Registry.Call(b.Context(), h.Caller, tool, args)
					require.NotEmpty(b, result.StructuredContent)
				}
			}
			timed("poll", call(h.Get(last)))
			timed("search", call(model.ToolSearch, []byte(`{"request":{"query":"oak chair","revision":0}}`)))
			timed("resolve", resolve)
		})
	}
}
