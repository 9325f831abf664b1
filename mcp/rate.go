package mcp

import (
	"context"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/mcp/internal/rate"
)

// A RateLimit says how often one caller may make a request. All of a caller's
// tokens count together. The zero RateLimit sets no limit; otherwise each number
// is from 1 to 100,000.
type RateLimit struct {
	PerMinute int // the rate that can be kept up
	Burst     int // how many requests can be made at once after a quiet time
}

// A Bucket is one limit that applies to a request. It holds up to Limit.Burst
// tokens, starts full, and refills continuously.
type Bucket struct {
	Key   string // the same, on every replica, for all requests that count together
	Limit RateLimit
}

// A Limiter counts requests. A host with several replicas may supply a shared
// one. The interface will never gain a method; it grows by optional interfaces.
type Limiter interface {
	// Take atomically takes one token from each bucket and returns zero, or takes
	// none and returns the time until all have one. An error fails the request.
	Take(ctx context.Context, buckets []Bucket) (wait time.Duration, err error)
}

type memoryLimiter struct{ counts rate.Limiter }

func (l *memoryLimiter) Take(_ context.Context, buckets []Bucket) (time.Duration, error) {
	counted := make([]rate.Bucket, len(buckets))
	for i, b := range buckets {
		counted[i] = rate.Bucket{Key: b.Key, PerMinute: b.Limit.PerMinute, Burst: b.Limit.Burst}
	}
	return l.counts.Take(counted...), nil
}

func (l RateLimit) check() error {
	if l != (RateLimit{}) && (min(l.PerMinute, l.Burst) < 1 || max(l.PerMinute, l.Burst) > rate.Max) {
		return fmt.Errorf("a rate limit's PerMinute and Burst must each be from 1 to %d", rate.Max)
	}
	return nil
}

// spend counts a request against the caller's own bucket for each limit that is set.
func (r *Registry) spend(ctx context.Context, caller Caller, limits ...Bucket) error {
	var buckets []Bucket
	for _, b := range limits {
		if b.Limit != (RateLimit{}) {
			buckets = append(buckets, Bucket{b.Key + " " + caller.id(), b.Limit})
		}
	}
	if buckets == nil {
		return nil
	}
	switch wait, err := r.opts.Limiter.Take(ctx, buckets); {
	case err != nil:
		return &Error{Code: CodeUnavailable, Cause: fmt.Errorf("the rate limiter: %w", err)}
	case wait > 0:
		return &Error{Code: CodeRateLimited, RetryAfter: wait}
	}
	return nil
}
