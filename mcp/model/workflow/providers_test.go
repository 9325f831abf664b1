package workflow_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

func with(providers ...workflow.Provider) func(*workflow.Config) {
	return func(c *workflow.Config) { c.Providers = providers }
}

func TestAHighCandidateEndsTheSearch(t *testing.T) {
	studio := enginetest.NewStudio("oak chair")
	h, calls := newHost(t, studio, with(studio.Provider("a", "vase", "red chair", "red chair too"), studio.Provider("b"))), counting(studio, nil)
	offers(t, "oak chair", h.Must(h.Resolve(asking("oak chair"))))

	out := h.Must(h.Resolve(asking("red chair")))
	assert.Equal(t, "searching-providers", standing(out))
	out = h.Rest(out)
	offers(t, "red chair", out)
	assert.EqualValues(t, "a", out.Review.Provenance.SourceID)
	assert.Equal(t, 2, calls["a.Fetch"])
	assert.Zero(t, calls["b.Search"])
}

func TestALowCandidateIsKept(t *testing.T) {
	studio := enginetest.NewStudio("oak chair")
	h := newHost(t, studio, with(studio.Provider("a", "vase", "blocked red chair", "unreviewed pine chair")))
	out := h.Rest(h.Must(h.Resolve(asking("red chair"))))
	offers(t, "oak chair", out)
	assert.NotEmpty(t, out.Resolution.RefinementQuestions)
}

func TestLimitsOnProviders(t *testing.T) {
	for offered, want := range [][2]int{{5, 0}, {3, 3}, {2, 3}} {
		studio := enginetest.NewStudio()
		var providers []workflow.Provider
		for i := range 7 {
			providers = append(providers, studio.Provider(contracts.ID(fmt.Sprint(i)), []string{"vase", "urn"}[:offered]...))
		}
		h, calls := newHost(t, studio, with(providers...)), counting(studio, nil)
		assert.Equal(t, "unresolved no-match", standing(h.Rest(h.Must(h.Resolve(asking("chair"))))))
		var got [2]int
		for i := range providers {
			got[0], got[1] = got[0]+calls[fmt.Sprint(i, ".Search")], got[1]+calls[fmt.Sprint(i, ".Fetch")]
		}
		assert.Equal(t, want, got, "searches and fetches")
	}
}

func TestAProviderMayAskOnceForAuthorization(t *testing.T) {
	for asks, want := range map[int]string{1: "chair", 2: "other chair"} {
		studio := enginetest.NewStudio()
		counting(studio, failing("a.Search", asks, workflow.ErrAuthorization))
		h := newHost(t, studio, with(studio.Provider("a", "chair"), studio.Provider("b", "other chair")))
		out := h.Rest(h.Must(h.Resolve(asking("chair"))))
		assert.Equal(t, "awaiting-provider-auth provider-authorization-required", standing(out))
		require.NoError(t, h.Resume(t.Context(), out.Resolution.ResolutionID))
		offers(t, want, h.Rest(out))
		assert.Equal(t, mcp.CodeConflict, mcp.Refusal(h.Resume(t.Context(), out.Resolution.ResolutionID)).Code)
	}
}

func TestAFailingProviderIsPassedOver(t *testing.T) {
	for _, method := range []string{"a.Search", "a.Fetch"} {
		for err, tries := range map[error]int{errDown: 6, &workflow.Verdict{Reason: "gone"}: 1} {
			studio := enginetest.NewStudio()
			calls := counting(studio, failing(method, 100, err))
			h := newHost(t, studio, with(studio.Provider("a", "chair"), studio.Provider("b", "other chair")))
			offers(t, "other chair", h.Rest(h.Must(h.Resolve(asking("chair")))))
			assert.Equal(t, tries, calls[method])
			assert.Len(t, h.Reports, tries)
		}
	}
}

func TestAProviderThatHangsIsPassedOver(t *testing.T) {
	for _, method := range []string{"a.Search", "a.Fetch"} {
		synctest.Test(t, func(t *testing.T) {
			studio := enginetest.NewStudio()
			h := newHost(t, studio, with(studio.Provider("a", "chair"), studio.Provider("b", "other chair")), func(c *workflow.Config) {
				c.Options.Flags = func(ctx context.Context, _ mcp.Caller, _ string) (bool, error) { return true, ctx.Err() }
			})
			out := h.Must(h.Resolve(asking("chair")))
			for job, ok := h.Queue.Take(); ok; job, ok = h.Queue.Take() {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				counting(studio, func(called string, _ int) error {
					if called == method {
						<-ctx.Done()
					}
					return ctx.Err()
				})
				require.NoError(t, h.Advance(ctx, job.ResolutionID))
				cancel()
			}
			studio.Hook = nil
			offers(t, "other chair", h.Must(h.Get(out)))
		})
	}
}

func TestFlagsAreReadBeforeEachPieceOfWork(t *testing.T) {
	// After so many steps the flag goes off. The first two ask and fetch.
	for steps, want := range []string{
		"unresolved no-match", "unresolved no-match", "failed feature-disabled", "failed feature-disabled", "failed feature-disabled",
		"unresolved feature-disabled",
	} {
		studio := enginetest.NewStudio()
		h := newHost(t, studio, func(c *workflow.Config) { c.Generators = []workflow.Provider{studio.Provider("maker", "chair")} })
		out := h.Must(h.Resolve(asking("chair")))
		for range steps {
			h.Step()
		}
		h.Off = []string{contracts.FlagGeneration}
		calls := counting(studio, nil)
		assert.Equal(t, want, standing(h.Rest(out)))
		delete(calls, "Rankers")
		assert.Empty(t, calls)
	}
}

func TestAResultIsNotOfferedOnceItsFlagIsOff(t *testing.T) {
	studio := enginetest.NewStudio()
	h := newHost(t, studio, with(studio.Provider("a", "chair")))
	out := h.Rest(h.Must(h.Resolve(asking("chair"))))
	h.Off = []string{contracts.FlagHarvest}
	refused(t, mcp.CodeDisabled)(h.Try(h.Confirm(out)))
	assert.Equal(t, "unresolved feature-disabled", standing(h.Must(h.Retry(out, "chair"))))
}
