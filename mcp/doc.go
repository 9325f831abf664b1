// Package mcp runs typed tools for a Model Context Protocol host, whatever SDK
// that host is built on.
//
//	reg, err := mcp.NewRegistry(nil, model.Tools(backend, model.Options{Flags: flags, Replays: store}))
//
//	list, err := reg.List(ctx, caller)               // tools/list
//	result, err := reg.Call(ctx, caller, name, args) // tools/call
//	contents, err := reg.Read(ctx, caller, uri)      // resources/read
//
// The host verifies who is calling and passes that [Caller]. The [Registry]
// decides access, parses the arguments, runs the handler, checks its output and
// builds the result. The modules under mcp/contrib serve a registry through an SDK.
//
// A handler refuses by returning an [*Error]. Any other error, a panic or an
// invalid output reaches the client as REQUEST_UNAVAILABLE in fixed words, and
// only [Options.Observe] sees the cause.
//
// Tools are registered in groups, each a [Family]. The sub-packages model, legacy,
// catalog and action provide ready ones, and [ToolFunc] makes a tool of your own
// from a typed function. Only the author of a family with rules of its own needs
// [Contract], [Steps] and [NewTool].
package mcp
