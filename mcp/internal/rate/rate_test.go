package rate

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The arithmetic is tested through the registry and the catalogue.
func TestBucketsThatHaveRefilledAreForgotten(t *testing.T) {
	var now time.Time
	l := Limiter{Now: func() time.Time { return now }}
	for i := range 10_000 {
		now = now.Add(time.Second)
		require.Zero(t, l.Take(Bucket{Key: strconv.Itoa(i), PerMinute: 60, Burst: 1}))
	}
	require.Less(t, len(l.spent), 100)
}
