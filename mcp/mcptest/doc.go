// Package mcptest checks what a host puts around a registry: [TestAdapter] checks
// the adapter that carries it to the wire, and [TestSnapshot] that its tools are
// the ones committed. Like testing/fstest, each returns nil, or an error that
// joins a [*Finding] for every broken rule.
//
// The fixtures, fakes and suites of each tool family are in a package beside it:
// modeltest, catalogtest, actiontest, idempotencytest and pvoxtest. The other
// names here forward to those packages, so that older programs keep working.
// New code should use the packages themselves, which import less and can do more.
package mcptest
