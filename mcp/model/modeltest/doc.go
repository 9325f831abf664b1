// Package modeltest helps a host test its use of the model tools.
//
//	reg := modeltest.NewRegistry(nil)
//	result, err := reg.Call(ctx, modeltest.Caller("ada"), model.ToolResolve, modeltest.JSON(modeltest.ResolveInput()))
//
// [TestBackend] checks a host's own backend, in the manner of testing/fstest.
// [Backend] is a small backend in memory, for tests and demonstrations.
// Fixtures, such as [ResolveInput] and [ResolutionOutput], give a valid value in
// one call. They panic where a real constructor would return an error.
package modeltest

import "github.com/assetmcp/assetmcp/internal/suite"

// A Finding is one broken rule. Its fields are the name of the Check, the Rule,
// what was Observed instead, and the Cure.
type Finding = suite.Finding
