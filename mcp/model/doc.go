// Package model provides the eight tools by which an agent finds, reviews and
// confirms a 3D model, and the five resources that go with them.
//
//	tools := model.Tools(backend, model.Options{Flags: flags, Replays: store})
//	reg, err := mcp.NewRegistry(nil, tools)
//
// A request for a model starts a [Resolution], which offers its best [Candidate]
// with four pictures. The requester confirms that, retries or cancels. A new model
// is then promoted: it enters the catalogue as a version that never changes.
//
// A [Backend] stores and searches. Package workflow has a ready one, and a host
// may write its own. Around it the registry checks access and ownership, runs each
// operation at most once, applies the rules of confirm, retry and cancel, and makes
// sure that each output is valid, answers its input and has the right pictures.
//
// A host with its own dispatch makes the same calls one at a time:
//
//   - [Definitions] and [ResourceTemplates] to list;
//   - [mcp.Requirements.Check] to decide access, and [RequesterID] to name the caller;
//   - [mcp.ParseArguments] or [ParseResolveInput] to read the arguments;
//   - [mcp.Flags.Require] with the PVOX flag, for an attachment or to confirm a PVOX model;
//   - the input's Fingerprint method, with an [idempotency.Guard];
//   - [Record.Check] for ownership, on a replay and after a resolve or retry too;
//   - the other Check methods of [Record] for the workflow;
//   - [schema.Normalize] and the input's Bind method for the output;
//   - the output's Result method, or [ReviewResult], to attach the images.
//
// For a resource it decides access as for [ToolGet], calls
// [contracts.ParseResourceURI], checks ownership or promotion, and then checks
// the body with [review.CheckOriginal] or [Manifest.Body].
package model
