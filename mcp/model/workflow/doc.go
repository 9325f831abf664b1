// Package workflow is a ready backend for the tools of package model. It runs
// the whole life of a resolution, so that a host writes only what is particular
// to its studio.
//
//	engine, err := workflow.New(workflow.Config{
//		Catalog: catalog, // yours
//		Store:   workflow.NewMemoryStore(nil),
//		Signer:  signer,
//		Options: model.Options{Flags: flags, Replays: replays},
//	})
//	registry, err := mcp.NewRegistry(nil, engine.Tools())
//
// A resolution is one user's request for a model, from the search to the
// confirmed asset. The model that it offers for confirmation is its candidate.
// Each retry starts a new revision of the resolution, under the same id.
//
// # What a host supplies
//
// Every host has a [Catalog], which finds and reads the models that it has
// published. A host that takes attached files adds an [Importer], and makes its
// catalogue a [Publisher]. One that also fetches or generates models adds
// [Provider] values.
//
// All of them hand over a [Model], which holds facts only. The engine adds the
// ids, assessments and tokens. It never invents a gate result or a rights
// decision: an import that lacks one waits for a reviewer (see [Engine.Waiting]).
//
// These interfaces will never gain a method. They grow by optional interfaces,
// such as [Rebuilder].
//
// # Background work
//
// The engine has no queue, lease or timer. Whenever a write leaves work to do,
// the [Store] arranges a call to [Engine.Advance] as part of that write.
// [MemoryStore] does so in one process, and the module mcp/contrib/sqlstore
// through the host's own job queue.
//
// A stage may therefore run late, twice, or on two replicas at once. Only one
// result is kept, because every write compares and swaps. An error from a stage
// is taken to be passing, and the stage is tried again, unless the error is a
// [Verdict].
package workflow
