package suite

import (
	"sync/atomic"
	"time"
)

// A Clock is a fake clock that moves only when told to. The zero Clock is
// ready, and reads midnight UTC on 1 January 2020. It is safe for concurrent
// use, and must not be copied.
type Clock struct {
	elapsed atomic.Int64
}

// Now returns the clock's time. Pass this method where [time.Now] would go.
func (c *Clock) Now() time.Time {
	return time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

// Advance moves the clock on by d.
func (c *Clock) Advance(d time.Duration) { c.elapsed.Add(int64(d)) }
