// Package rate counts calls in token buckets, in the memory of one process.
package rate

import (
	"maps"
	"sync"
	"time"
)

// Max is the largest rate and the largest burst. It keeps the arithmetic exact.
const Max = 100_000

// A Bucket is one limit that applies to a call. It starts full and refills
// continuously. PerMinute and Burst must be from 1 to [Max].
type Bucket struct {
	Key              string // the same for all calls that share the bucket
	PerMinute, Burst int
}

// A Limiter holds what has been spent from each bucket. When a bucket's limit
// changes, what has been spent stays spent, up to the new burst. It forgets a
// bucket that has refilled. The zero Limiter is ready, and safe for concurrent use.
type Limiter struct {
	// Now is the clock. The default is [time.Now].
	Now func() time.Time

	mu      sync.Mutex
	spent   map[string]spending // an absent bucket is full
	sweepAt int
}

// oneCall is what a call costs. In these units a bucket regains PerMinute each
// nanosecond.
const oneCall = int64(time.Minute)

type spending struct {
	units, perMinute int64
	at               time.Time
}

// refilled returns s as it stands at now. Setting the clock back refills
// nothing, and refilling goes on from the new time.
func (s spending) refilled(now time.Time) spending {
	if elapsed := max(int64(now.Sub(s.at)), 0); s.units == 0 || elapsed > s.units/s.perMinute {
		s.units = 0
	} else {
		s.units -= elapsed * s.perMinute
	}
	s.at = now
	return s
}

// Take takes one token from each bucket and returns zero, or takes none and
// returns the time until all have one.
func (l *Limiter) Take(buckets ...Bucket) (wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if l.Now != nil {
		now = l.Now()
	}
	if l.spent == nil {
		l.spent = map[string]spending{}
	}
	if len(l.spent) > l.sweepAt { // sweeping at each doubling costs a constant for each call
		maps.DeleteFunc(l.spent, func(_ string, s spending) bool { return s.refilled(now).units == 0 })
		l.sweepAt = 2*len(l.spent) + 64
	}
	for _, b := range buckets {
		s, capacity := l.spent[b.Key].refilled(now), int64(b.Burst)*oneCall
		s.units, s.perMinute = min(s.units, capacity), int64(b.PerMinute)
		l.spent[b.Key] = s
		if short := s.units + oneCall - capacity; short > 0 {
			wait = max(wait, time.Duration((short+s.perMinute-1)/s.perMinute))
		}
	}
	if wait > 0 {
		return wait
	}
	for _, b := range buckets {
		s := l.spent[b.Key]
		s.units += oneCall
		l.spent[b.Key] = s
	}
	return 0
}

// Len returns how many buckets l remembers.
func (l *Limiter) Len() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.spent)
}
