// Package actiontest helps a host test its use of typed actions.
//
// [TestStore] checks a host's own store of drafts and proposals, in the manner
// of testing/fstest. For tests of handlers, [Items] and [Provider] keep
// everything in memory, as [action.MemoryStore] does for drafts and proposals.
package actiontest

import "github.com/assetmcp/assetmcp/internal/suite"

// A Finding is one broken rule. Its fields are the name of the Check, the Rule,
// what was Observed instead, and the Cure. Every suite of this module returns
// the same type.
type Finding = suite.Finding
