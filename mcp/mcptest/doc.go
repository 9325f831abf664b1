// Package mcptest helps a host test its use of this library.
//
//	reg := mcptest.NewRegistry(nil)
//	result, err := reg.Call(ctx, mcptest.Caller("ada"), model.ToolResolve, mcptest.JSON(mcptest.ResolveInput()))
//
// It has three kinds of things. Fixtures, such as [ResolveInput] and
// [ResolutionOutput], are valid values in one call. Fakes, such as [Backend],
// keep everything in memory. Suites, whose names start with Test, check the
// host's own adapter, backend or store in the manner of testing/fstest: each
// returns nil, or an error that joins a [*Finding] for every broken rule.
//
// Fixtures and fakes panic where a real constructor would return an error.
package mcptest
