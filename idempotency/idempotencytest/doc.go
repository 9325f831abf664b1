// Package idempotencytest checks a host's own [idempotency.Store], in the manner
// of testing/fstest. It imports none of the tool families.
package idempotencytest

import "github.com/assetmcp/assetmcp/internal/suite"

// A Finding is one broken rule. Its fields are the name of the Check, the Rule,
// what was Observed instead, and the Cure.
type Finding = suite.Finding

// A Clock is a fake clock. Pass its method Now where [time.Now] would go, and
// move it with Advance. The zero Clock reads midnight UTC on 1 January 2020.
// It is safe for concurrent use, and must not be copied.
type Clock = suite.Clock
