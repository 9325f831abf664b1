package workflow

import (
	"context"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/ranker"
)

// A Catalog holds the models that a host has published, which the contract
// calls promoted. A published version never changes. The methods are called
// from many goroutines.
//
// An error fails the tool call and leaves its idempotency key free. The client
// is told nothing of it, unless it is an [*mcp.Error]: return one with the code
// REQUEST_UNAVAILABLE to say, for example, that the index is still being built.
type Catalog interface {
	// Rankers lists the ways in which the catalogue can score a model against a
	// request. The first is the default.
	Rankers(ctx context.Context) ([]ranker.Descriptor, error)

	// Search returns the versions that may answer q, in any order, scored by
	// q.Ranker. It judges all that is said in words: the query, the preferences,
	// the request's exclusions and the answers.
	//
	// The engine then sorts the hits, applies the hard constraints and drops the
	// models that the user has rejected, so return more than the best few.
	Search(ctx context.Context, q Query) ([]Hit, error)

	// Model returns a version that is published now, or [model.ErrNotFound].
	Model(ctx context.Context, ref Ref) (Model, error)

	// Read returns the view or file of that version which has the given hash.
	// It is asked only for a hash that Model gave. After a version is withdrawn,
	// keep answering until the resolutions that showed it have been pruned.
	Read(ctx context.Context, ref Ref, hash contracts.Hash) ([]byte, error)
}

// A Ref names one version of a catalogue asset.
type Ref struct {
	AssetID contracts.AssetID          `json:"assetId"`
	Version contracts.ImmutableVersion `json:"version"`
}

// A Query is a request as a catalogue, an importer or a provider sees it.
type Query struct {
	Request contracts.RequestSpec
	Ranker  ranker.Identity // the one to score with; it is ready
	Answers []model.Answer  // what the user has added in each retry so far, oldest first

	Requester    string            // who asks; see [model.Options.Requester]
	ResolutionID contracts.Segment // empty in a plain search
}

// A Hit is a version that a search found.
type Hit struct {
	Ref

	// Score is the ranker's confidence, from 0 to 1. A model below
	// [contracts.LowAssuranceScore] is never offered.
	Score contracts.Score
}

// A Publisher is a [Catalog] that takes new models. A host with an [Importer]
// needs one.
type Publisher interface {
	// Publish adds a confirmed model to the catalogue, and returns its place.
	// It may be called again with the same p.Operation, even at the same time,
	// and must then add nothing and return the same Ref.
	Publish(ctx context.Context, p Publication) (Ref, error)
}

// A Publication is a new model that its requester has confirmed.
type Publication struct {
	Bundle
	Operation  idempotency.OperationID // of the confirmation
	Request    contracts.RequestSpec   // what the model answered
	SourceName string                  // the name of the file that it came from, if it had one
	History    []Act                   // who asked for it, who approved it and who confirmed it
}

// A Rebuilder is a [Catalog] with an index that an operator can have rebuilt.
// For any other catalogue a rebuild has nothing to do, and completes at once.
type Rebuilder interface {
	// Rebuild starts the work, and says how far it has got. After a crash it may
	// be called again with the same op.
	Rebuild(ctx context.Context, op idempotency.OperationID, mode model.RebuildMode) (model.RebuildState, error)
}
