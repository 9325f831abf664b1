package mcptest

import (
	"context"
	"time"

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/idempotency/idempotencytest"
)

// TestReplayStore forwards to [idempotencytest.TestStore].
func TestReplayStore(ctx context.Context, store idempotency.Store, clock *Clock) error {
	return ownFindings(idempotencytest.TestStore(ctx, store, (*idempotencytest.Clock)(clock)))
}

// A Clock is an [idempotencytest.Clock].
type Clock idempotencytest.Clock

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return (*idempotencytest.Clock)(c).Now() }

// Advance moves the clock on by d.
func (c *Clock) Advance(d time.Duration) { (*idempotencytest.Clock)(c).Advance(d) }
