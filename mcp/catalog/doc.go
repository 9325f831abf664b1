// Package catalog provides nine read-only tools over a studio's art catalogue.
//
//	tools := catalog.Tools(backend, catalog.Options{Audit: log, Inference: models, Settings: settings})
//	reg, err := mcp.NewRegistry(nil, tools)
//
// An agent sees no more than its user may, a restricted or embargoed asset goes
// to local providers only, and every call leaves one audit event. The host's
// [Backend] returns rows with the facts that decide who may see them; this
// package turns them into records, and drops or withholds what it must.
//
// A host with its own dispatch can call each decision alone: [Config.Access],
// [Config.Buckets] with a [Limiter], [Viewer.Clearance], [Privacy.Route] with
// [Route.Run], [GetAssetInput.Reference], [NormalizeOutput] and
// [Invocation.Event]. It parses inputs with [mcp.ParseArguments].
package catalog
