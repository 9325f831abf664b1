package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// A RateLimit describes a token bucket, which starts full and refills continuously.
type RateLimit struct {
	PerMinute int `json:"per_minute" minimum:"1" maximum:"100000" title:"Calls a minute" description:"The rate that can be kept up."`
	Burst     int `json:"burst" minimum:"1" maximum:"100000" title:"Burst" description:"How many calls can be made at once after a quiet time."`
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
type Limiter interface {
	// Take atomically takes one token from each bucket and returns zero, or takes
	// none and returns the time until all have one. An error fails the call.
	Take(ctx context.Context, buckets []Bucket) (wait time.Duration, err error)
}

// A MemoryLimiter is a [Limiter] for one process. When a bucket's limit changes,
// what has been spent stays spent, up to the new burst. It forgets a bucket that
// has refilled. The zero value reads [time.Now].
type MemoryLimiter struct {
	now func() time.Time

	mu      sync.Mutex
	spent   map[string]spending // an absent bucket is full
	sweepAt int
}

// NewMemoryLimiter returns a limiter that reads now, or [time.Now] if that is nil.
func NewMemoryLimiter(now func() time.Time) *MemoryLimiter { return &MemoryLimiter{now: now} }

// oneCall is what a call costs. In these units a bucket regains PerMinute each
// nanosecond, so the arithmetic is exact.
const oneCall = int64(time.Minute)

type spending struct {
	units, perMinute int64
	at               time.Time
}

// refilled returns s as it stands at now. A clock that goes back refills nothing.
func (s spending) refilled(now time.Time) spending {
	elapsed := int64(now.Sub(s.at))
	switch {
	case s.units == 0 || elapsed > s.units/s.perMinute:
		s.units, s.at = 0, now
	case elapsed > 0:
		s.units, s.at = s.units-elapsed*s.perMinute, now
	}
	return s
}

// Take implements [Limiter]. It fails only for a limit that is out of range.
func (l *MemoryLimiter) Take(_ context.Context, buckets []Bucket) (wait time.Duration, err error) {
	for _, b := range buckets {
		if _, err := schema.Normalize(b.Limit); err != nil {
			return 0, fmt.Errorf("catalog: rate limit: %w", err)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.now == nil {
		l.now = time.Now
	}
	if l.spent == nil {
		l.spent = map[string]spending{}
	}
	now := l.now()
	if len(l.spent) > l.sweepAt { // sweeping at each doubling costs a constant for each call
		maps.DeleteFunc(l.spent, func(_ string, s spending) bool { return s.refilled(now).units == 0 })
		l.sweepAt = 2*len(l.spent) + 64
	}
	for _, b := range buckets {
		s, capacity := l.spent[b.Key].refilled(now), int64(b.Limit.Burst)*oneCall
		s.units, s.perMinute = min(s.units, capacity), int64(b.Limit.PerMinute)
		l.spent[b.Key] = s
		if short := s.units + oneCall - capacity; short > 0 {
			wait = max(wait, time.Duration((short+s.perMinute-1)/s.perMinute))
		}
	}
	if wait > 0 {
		return wait, nil
	}
	for _, b := range buckets {
		s := l.spent[b.Key]
		s.units += oneCall
		l.spent[b.Key] = s
	}
	return 0, nil
}
