package catalog

import (
	"context"
	"errors"

	"github.com/assetmcp/assetmcp/mcp"
)

// Refusals for a [Backend], [Remotes] or an [Extra] tool to return, wrapped or not.
var (
	// ErrNotFound says that a record does not exist, or is hidden from the viewer.
	ErrNotFound error = &mcp.Error{Code: mcp.CodeNotFound}

	// ErrCursor says that the backend cannot read the input's cursor.
	ErrCursor = invalid("/cursor", "must be a next_cursor that this tool returned; leave it out to start again")
)

// A Backend reads the host's catalogue as one viewer. Inputs are normalized.
//
// Filters combine with AND, and an absent value matches no filter. Lists are
// newest first, with ties by id descending. A backend leaves out what the viewer
// may not see before it cuts a page. The tools check each row again and read on
// in place of any that they drop, which costs further calls. A cursor must
// therefore work with any limit.
//
// If a method returns an [*mcp.Error], the client gets only its code and its
// RetryAfter. Any other error but [ErrNotFound] and [ErrCursor] is answered as
// REQUEST_UNAVAILABLE. Package catalogtest checks an implementation.
//
// Backend never gains a method. New abilities come as optional interfaces.
type Backend interface {
	// User returns who a signed-in caller is. It is asked afresh for each call.
	// [ErrNotFound] makes the call UNAUTHENTICATED.
	User(ctx context.Context, caller mcp.Caller) (User, error)

	// Assets returns the assets with these ids, in any order, and leaves out any
	// that it does not have. A cached federated asset is returned if no local one
	// has its id. A hidden one may be left out or marked.
	Assets(ctx context.Context, v Viewer, ids []UUID) ([]AssetRow, error)

	// Visible returns those of the ids that exist and are not hidden from the
	// viewer, in any order. A withheld asset is visible; a record in [StateDeleted]
	// is not. Every id that one record holds of another passes through it, so
	// there may be tens of thousands.
	Visible(ctx context.Context, v Viewer, kind RecordKind, ids []UUID) ([]UUID, error)

	// FindByTag returns a page of the matching assets that the viewer may read.
	FindByTag(ctx context.Context, v Viewer, in FindByTagInput) (Page[AssetRow], error)

	// FindSimilar returns the local assets, of those that the viewer may read,
	// whose image-text embeddings are nearest to that of the anchor or the
	// description. The anchor is the asset that the input names, and is not among
	// them. A backend with no such search returns [errors.ErrUnsupported], and its
	// host switches [ToolFindSimilar] off in the [Config].
	FindSimilar(ctx context.Context, v Viewer, in FindSimilarInput) (Similar, error)

	// Collection returns a collection with a page of its members, withheld ones
	// included, in the curator's order.
	Collection(ctx context.Context, v Viewer, in GetCollectionInput) (CollectionDetail, error)

	// SearchCollections returns a page of the matching collections.
	SearchCollections(ctx context.Context, v Viewer, in SearchCollectionsInput) (Page[CollectionRow], error)

	// FindPosts returns a page of the matching posts.
	FindPosts(ctx context.Context, v Viewer, in FindPostsInput) (Page[PostRow], error)

	// QueryAudit returns a page of the matching events, and how many match in all.
	// TokenID and Tool are matched against the metadata; both times are inclusive.
	QueryAudit(ctx context.Context, v Viewer, in QueryAuditInput) (page Page[Event], total Count, err error)
}

// Remotes is the host's cache of other servers' assets.
//
// Remotes never gains a method. New abilities come as optional interfaces.
type Remotes interface {
	// RemoteAsset returns the cached asset, with its Origin, or [ErrNotFound].
	// It must not use the network: the reference comes from the client.
	RemoteAsset(ctx context.Context, v Viewer, ref Reference) (AssetRow, error)
}

// A RecordKind is a kind of record that can be hidden.
type RecordKind string

// The kinds of record.
const (
	KindAsset      RecordKind = "asset"
	KindCollection RecordKind = "collection"
	KindPost       RecordKind = "post"
)

// A Page is one part of a list. It has at most as many items as the input's limit.
type Page[T any] struct {
	Items []T
	Next  Cursor // empty on the last page
}

// An AssetRow is an asset with the facts that decide what one viewer sees of it.
// For a list, only the Card, OwnerUserRef and TeamID of its Asset are needed.
type AssetRow struct {
	Asset

	// Guarded are the custom fields that need a capability. Those of Asset.Fields
	// need none, unless their code is among these.
	Guarded []GuardedField

	Hidden   bool // deleted, or the viewer may not know that it exists
	Override bool // the viewer may read it anyway: an admin, read-all or a share

	OwnerDisplayName Text   // shown when the asset is withheld
	OwnerUsername    string // the last segment of a local owner's [ActorURI]
}

// A GuardedField is a custom field that only callers with a capability see.
type GuardedField struct {
	Field
	Capability string // what a caller needs to see it
}

// Similar is the answer to a similarity search.
type Similar struct {
	Rows []SimilarRow

	// NoEmbedding says that the anchor has not been indexed yet.
	NoEmbedding bool
}

// A SimilarRow is an asset and its cosine distance, from 0 to 2. Clamp it:
// rounding can put one minus a cosine just outside that range.
type SimilarRow struct {
	AssetRow
	Distance float64
}

// A CollectionRow is a collection as one viewer finds it.
type CollectionRow struct {
	Collection
	Hidden bool // deleted, or not for this viewer
}

// A CollectionDetail is a collection with what belongs to it.
type CollectionDetail struct {
	CollectionRow
	Fields        []Field        // the custom fields that need no capability
	Guarded       []GuardedField // those that need one
	Members       Page[AssetRow] // the assets of a post in it count as members
	Relationships []Relationship
}

// A PostRow is a post as one viewer finds it.
type PostRow struct {
	Post
	Hidden bool // deleted, or not for this viewer
}

// hostError returns what the client may learn of an error from the host's code.
// The host's own words could tell a hidden record from a missing one.
func hostError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrNotFound):
		return ErrNotFound
	case errors.Is(err, ErrCursor):
		return ErrCursor
	}
	refusal := mcp.Refusal(err)
	return &mcp.Error{Code: refusal.Code, RetryAfter: refusal.RetryAfter, Cause: err}
}
