// Package model provides the eight tools by which an agent finds, reviews and
// confirms a 3D model, and the five resources that go with them.
//
//	tools := model.Tools(backend, model.Options{Flags: flags, Replays: store})
//	reg, err := mcp.NewRegistry(nil, tools)
//
// The host writes a [Backend], which stores and searches. Around it the registry
// checks access and ownership, runs each operation at most once, applies the
// rules of confirm, retry and cancel, and makes sure that each output is valid,
// answers its input and has the right pictures.
//
// A host with its own dispatch makes the same calls one at a time:
//
//   - [Definitions] and [ResourceTemplates] to list;
//   - [mcp.Requirements.Check] to decide access;
//   - [mcp.ParseArguments] or [ParseResolveInput] to read the arguments;
//   - the input's Fingerprint method, with an [idempotency.Guard];
//   - the Check methods of [Record] for the workflow;
//   - [schema.Normalize] and the input's Bind method for the output;
//   - the output's Result method, or [ReviewResult], to attach the images.
package model
