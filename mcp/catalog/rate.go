package catalog

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/rate"
)

// A RateLimit describes a token bucket, which starts full and refills continuously.
type RateLimit struct {
	PerMinute int `json:"per_minute" minimum:"1" maximum:"100000" title:"Calls a minute" description:"The rate that can be kept up."`
	Burst     int `json:"burst" minimum:"1" maximum:"100000" title:"Burst" description:"How many calls can be made at once after a quiet time."` // how many calls can be made at once after a quiet time
}

// A Bucket is one limit that applies to a call.
type Bucket struct {
	Key   string // the same for all calls that share the bucket
	Limit RateLimit
}

// Buckets returns the limits that apply to a call: the overall one and, where
// they are set, the tool's and the caller's. All of a user's tokens share one.
func (c Config) Buckets(caller mcp.Caller, tool ToolName) []Bucket {
	buckets := []Bucket{{"instance", cmp.Or(c.RateLimit, defaults().RateLimit)}}
	if limit, ok := c.ToolRateLimits[tool]; ok {
		buckets = append(buckets, Bucket{"tool:" + string(tool), limit})
	}
	if c.CallerRateLimit != nil {
		buckets = append(buckets, Bucket{"caller:" + string(cmp.Or(caller.Kind, mcp.CallerUser)) + ":" + caller.Subject, *c.CallerRateLimit})
	}
	return buckets
}

// A Limiter counts calls. A host with several replicas supplies a shared one.
//
// Limiter never gains a method. New abilities come as optional interfaces.
type Limiter interface {
	// Take atomically takes one token from each bucket and returns zero, or takes
	// none and returns the time until all have one. An error fails the call.
	Take(ctx context.Context, buckets []Bucket) (wait time.Duration, err error)
}

// A MemoryLimiter is a [Limiter] for one process. When a bucket's limit changes,
// what has been spent stays spent, up to the new burst. Setting the clock back
// neither refills a bucket nor holds it up. The zero value reads [time.Now].
type MemoryLimiter struct{ buckets rate.Limiter }

// NewMemoryLimiter returns a limiter that reads now, or [time.Now] if that is nil.
func NewMemoryLimiter(now func() time.Time) *MemoryLimiter {
	return &MemoryLimiter{rate.Limiter{Now: now}}
}

// Take implements [Limiter]. It fails only for a limit that is out of range.
func (l *MemoryLimiter) Take(_ context.Context, buckets []Bucket) (wait time.Duration, err error) {
	checked := make([]rate.Bucket, len(buckets))
	for i, b := range buckets {
		if _, err := schema.Normalize(b.Limit); err != nil {
			return 0, fmt.Errorf("catalog: rate limit: %w", err)
		}
		checked[i] = rate.Bucket{Key: b.Key, PerMinute: b.Limit.PerMinute, Burst: b.Limit.Burst}
	}
	return l.buckets.Take(checked...), nil
}
