// Package catalogtest helps a host test its use of the catalogue tools.
//
// [TestBackend] checks a host's own backend, in the manner of testing/fstest.
// [Catalog] and [Inference] are a backend and an AI provider in memory, and
// [Tools] serves them with the data of [Sample].
package catalogtest

import "github.com/assetmcp/assetmcp/internal/suite"

// A Finding is one broken rule. Its fields are the name of the Check, the Rule,
// what was Observed instead, and the Cure.
type Finding = suite.Finding
