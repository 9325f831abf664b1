package catalog_test

import (
	"context"
	"testing"
	"time"

	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// BenchmarkCall covers access, rate, parsing, the store in memory, the output
// check and the audit event, which is built and then dropped.
func BenchmarkCall(b *testing.B) {
	for _, tool := range []catalog.ToolName{catalog.ToolGetAsset, catalog.ToolFindByTag} {
		b.Run(string(tool), func(b *testing.B) {
			h := newHost(b, func(s *setup) {
				s.options = func(o *catalog.Options) {
					o.Audit = sinkFunc(func(context.Context, catalog.Event) error { return nil })
				}
			})
			caller, args := user("ada"), []byte(expand(validArguments[tool]))
			b.ReportAllocs()
			for b.Loop() {
				h.clock.Advance(time.Minute) // earns the next call
				if result, err := h.reg.Call(b.Context(), caller, string(tool), args); err != nil || result.IsError {
					b.Fatal(result.Refusal, err)
				}
			}
		})
	}
}
