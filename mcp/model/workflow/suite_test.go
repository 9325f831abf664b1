package workflow_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

func TestBackendSuite(t *testing.T) { enginetest.BackendSuite(t, enginetest.Memory) }

func TestRandomSequences(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		enginetest.RandomSequences(t, 100, enginetest.Memory)
		return
	}
	moves := enginetest.RandomSequences(t, 2000, enginetest.Memory)
	// The sequences prove little unless they get everywhere.
	for _, from := range contracts.States() {
		for _, to := range workflow.Next(from) {
			// A search of the catalogue is over within its call, and waiting cannot fail.
			waits := from == "awaiting-provider-auth" || from == "awaiting-rights-review" || from == "awaiting-confirmation"
			if impossible := from == "searching-catalog" && to == "cancelled" || (waits || from == "searching-catalog") && to == "failed"; !impossible {
				assert.Positive(t, moves[[2]contracts.State{from, to}], "%s to %s", from, to)
			}
		}
	}
}

func TestTableOfStates(t *testing.T) {
	want := map[contracts.State][]contracts.State{
		"searching-catalog":      {"searching-providers", "awaiting-confirmation", "unresolved", "failed", "cancelled"},
		"searching-providers":    {"awaiting-provider-auth", "quarantining", "awaiting-confirmation", "unresolved", "failed", "cancelled"},
		"awaiting-provider-auth": {"searching-providers", "failed", "cancelled"},
		"quarantining":           {"processing", "failed", "cancelled"},
		"processing":             {"rendering", "failed", "cancelled"},
		"rendering":              {"evaluating", "failed", "cancelled"},
		"evaluating":             {"searching-providers", "awaiting-rights-review", "awaiting-confirmation", "unresolved", "failed", "cancelled"},
		"awaiting-rights-review": {"searching-providers", "awaiting-confirmation", "unresolved", "failed", "cancelled"},
		"awaiting-confirmation":  {"promoting", "completed", "failed", "cancelled"},
		"promoting":              {"completed", "failed"},
	}
	for _, from := range append(contracts.States(), "no-such-state") {
		assert.Equal(t, want[from], workflow.Next(from), from)
	}
}

func BenchmarkScale(b *testing.B) {
	enginetest.BenchmarkScale(b, func(*testing.B) (enginetest.NewStore, idempotency.Store) {
		return enginetest.Memory, idempotency.NewMemoryStore(nil)
	})
}
