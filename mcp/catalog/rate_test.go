package catalog_test

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

// admitted makes n calls and counts those that pass the rate limit.
func (h *host) admitted(n int, caller mcp.Caller, tool catalog.ToolName) (passed int) {
	for range n {
		if h.code(caller, tool, validArguments[tool]) == ok {
			passed++
		}
	}
	return passed
}

func TestTheWaitIsRoundedUp(t *testing.T) {
	h := newHost(t)
	h.configure(`{"rate_limit":{"per_minute":60,"burst":2}}`)
	h.listed(admin())
	h.code(mcp.Caller{}, catalog.ToolFindPosts, `{}`)
	require.Equal(t, 2, h.admitted(2, admin(), catalog.ToolFindPosts), "listings and denied calls spend nothing")
	assert.Contains(t, h.call(admin(), catalog.ToolFindPosts, `{}`).Content[0].Text, `"retry_after_seconds":1}`)
	assert.Len(t, h.listed(admin()), 9)
	h.clock.Advance(time.Second - 1)
	assert.Contains(t, h.call(admin(), catalog.ToolFindPosts, `{}`).Content[0].Text, `"retry_after_seconds":1}`)
	h.clock.Advance(1)
	assert.Equal(t, 1, h.admitted(5, admin(), catalog.ToolFindPosts))
	h.clock.Advance(100 * 365 * 24 * time.Hour)
	assert.Equal(t, 2, h.admitted(5, admin(), catalog.ToolFindPosts))
	h.clock.Advance(-time.Hour)
	assert.Zero(t, h.admitted(5, admin(), catalog.ToolFindPosts))
	h.clock.Advance(time.Second)
	assert.Equal(t, 1, h.admitted(5, admin(), catalog.ToolFindPosts), "a clock set back stalls nothing")
}

func TestACallTakesFromEveryBucketOrNone(t *testing.T) {
	h := newHost(t)
	h.configure(`{"rate_limit":{"per_minute":60,"burst":5},"caller_rate_limit":{"per_minute":6,"burst":3},
		"tool_rate_limits":{"post.find":{"per_minute":2,"burst":1}}}`)
	assert.Equal(t, 1, h.admitted(9, user("ada"), catalog.ToolFindPosts))
	assert.Equal(t, 2, h.admitted(9, admin(), catalog.ToolGetAsset), "a user's tokens share a bucket")
	assert.Equal(t, 2, h.admitted(9, user("bo"), catalog.ToolGetAsset))
	assert.Equal(t, 30*time.Second, h.call(user("ada"), catalog.ToolFindPosts, `{}`).Refusal.RetryAfter, "the longest wait")
}

func TestSpendingSurvivesAChangeOfLimits(t *testing.T) {
	h := newHost(t)
	for _, step := range []struct{ burst, want int }{{3, 3}, {3, 0}, {5, 2}, {2, 0}} {
		require.NoError(t, h.settings.Set(catalog.Config{RateLimit: catalog.RateLimit{PerMinute: 60, Burst: step.burst}}))
		assert.Equal(t, step.want, h.admitted(9, admin(), catalog.ToolFindPosts))
	}
	h.clock.Advance(time.Second)
	assert.Equal(t, 1, h.admitted(9, admin(), catalog.ToolFindPosts))
}

func TestConcurrentCallersGetExactlyTheBudget(t *testing.T) {
	const config = `{"rate_limit":{"per_minute":7,"burst":50},"caller_rate_limit":{"per_minute":600,"burst":5}}`
	h := newHost(t)
	h.configure(config)
	flood := func() int {
		var wg sync.WaitGroup
		var passed atomic.Int64
		for i := range 16 {
			wg.Go(func() {
				assert.NoError(t, h.settings.Load([]byte(config)))
				n := h.admitted(10, user(strconv.Itoa(i)), catalog.ToolGetAsset)
				assert.LessOrEqual(t, n, 5)
				passed.Add(int64(n))
			})
		}
		wg.Wait()
		return int(passed.Load())
	}
	assert.Equal(t, 50, flood())
	refilled := 0
	for range 6 {
		h.clock.Advance(20 * time.Second)
		refilled += flood()
	}
	assert.Equal(t, 14, refilled)
	assert.Len(t, h.store.Events(), len(catalogtest.Sample().Events)+7*160)
}

func TestManyBucketsDoNotPushOutASpentOne(t *testing.T) {
	limiter := catalog.NewMemoryLimiter(new(suite.Clock).Now)
	take := func(i int) time.Duration {
		wait, err := limiter.Take(t.Context(), []catalog.Bucket{{Key: strconv.Itoa(i), Limit: catalog.RateLimit{PerMinute: 1, Burst: 1}}})
		require.NoError(t, err)
		return wait
	}
	for i := range 1000 {
		require.Zero(t, take(i))
	}
	assert.Equal(t, time.Minute, take(0))
	_, err := limiter.Take(t.Context(), []catalog.Bucket{{}})
	assert.Error(t, err)
}

func TestRefilledBucketsAreForgotten(t *testing.T) {
	clock := new(suite.Clock)
	limiter := catalog.NewMemoryLimiter(clock.Now)
	for i := range 5000 {
		clock.Advance(time.Second)
		_, err := limiter.Take(t.Context(), []catalog.Bucket{{Key: strconv.Itoa(i), Limit: catalog.RateLimit{PerMinute: 1, Burst: 1}}})
		require.NoError(t, err)
	}
	assert.Less(t, limiter.Remembered(), 200, "only the last 60 are not full")
}

func TestTheZeroLimiterCounts(t *testing.T) {
	h := newHost(t, func(s *setup) { s.options = func(o *catalog.Options) { o.Limiter = new(catalog.MemoryLimiter) } })
	h.configure(`{"rate_limit":{"per_minute":1,"burst":2}}`)
	assert.Equal(t, 2, h.admitted(3, admin(), catalog.ToolFindPosts))
}

type brokenLimiter struct{}

func (brokenLimiter) Take(context.Context, []catalog.Bucket) (time.Duration, error) {
	return 0, assert.AnError
}

func TestABrokenLimiterAdmitsNothing(t *testing.T) {
	h := newHost(t, func(s *setup) { s.options = func(o *catalog.Options) { o.Limiter = brokenLimiter{} } })
	assert.Equal(t, mcp.CodeUnavailable, h.code(admin(), catalog.ToolFindPosts, `{}`))
}
