package catalogtest

import (
	"context"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// A Store is a host's catalogue with its audit log. If it is also a
// [catalog.Remotes], that is tested too. Store never gains a method.
type Store interface {
	catalog.Backend
	catalog.AuditSink
}

// TestBackend asks a host's catalogue and a [Catalog] the same questions, as each
// user and as a superuser. It returns nil, or a [*Finding] for each broken rule, joined.
//
// It calls load once, which must put exactly the data given into an empty scratch
// store. The data is [Sample] with further users, teams and records. Embeddings may
// be padded with zeros. The suite writes one audit event.
//
// A backend with no similarity search returns [errors.ErrUnsupported] from
// FindSimilar, and that part is left out. It may do so for descriptions alone.
//
// The suite cannot judge how well the host embeds a description, or see whether
// the remote cache stays off the network.
func TestBackend(ctx context.Context, load func(context.Context, Data) (Store, error)) error {
	if load == nil {
		return errors.New("catalogtest: TestBackend needs a function that loads the data")
	}
	store, err := load(ctx, suiteData())
	if err != nil {
		return fmt.Errorf("catalogtest: loading the catalogue: %w", err)
	}
	p := probe{host: store, twin: NewCatalog(suiteData())}
	return suite.Run(ctx, checks(), func() probe { return p })
}

func checks() []suite.Check[probe] {
	return []suite.Check[probe]{{
		Name: "user",
		Rule: "User returns the subject's number and all its teams",
		Cure: "look the subject up on each call, with its team memberships",
		Run:  checkUser,
	}, {
		Name: "clearance",
		Rule: "the rows of Assets give each viewer the clearance that the data gives",
		Cure: "fill in owner, team, sensitivity and Override; omit or mark deleted and private assets",
		Run:  checkClearance,
	}, {
		Name: "records",
		Rule: "an asset comes back whole and valid, with the fields that need a capability in Guarded",
		Cure: "map every column, keep guarded fields out of Asset.Fields, and set the owner's names",
		Run:  checkRecords,
	}, {
		Name: "remote-owner",
		Rule: "the owner of another server's asset is not the local user who has the same number",
		Cure: "join an asset to the local users only if it has no origin",
		Run:  checkRemoteOwner,
	}, {
		Name: "list-records",
		Rule: "the cards, collections and posts of a search come back whole and valid",
		Cure: "map every column in the queries for lists too, the origin included",
		Run:  checkListRecords,
	}, {
		Name: "visible",
		Rule: "Visible keeps exactly the ids of that kind that exist and are not hidden",
		Cure: "apply the row filter of the regular API, leave out the state deleted, and keep assets that are only withheld",
		Run:  checkVisible,
	}, {
		Name: "many-ids",
		Rule: "Visible answers for thousands of ids at once",
		Cure: "pass the ids as one array, or ask in batches, since a statement can have only so many parameters",
		Run:  checkManyIDs,
	}, {
		Name: "tag-filters",
		Rule: "tags match exactly, all is AND, any is OR, and status and state narrow the result",
		Cure: "compare tags with a binary collation, and combine the filters with AND",
		Run:  checkTags,
	}, {
		Name: "tag-visibility",
		Rule: "a tag search finds only assets that the viewer may read",
		Cure: "put all of Viewer.Clearance in the query, before the limit: the viewer's own teams, for the sensitivity team only; local owners only; no state deleted",
		Run:  checkTagVisibility,
	}, {
		Name: "paging",
		Rule: "pages are full, newest first with ties by id descending, a cursor works with any limit, and the last page has none",
		Cure: "order by time and id, put both in the cursor, and fetch one row more than the limit",
		Run:  checkPaging,
	}, {
		Name: "bad-cursor",
		Rule: "a cursor that the backend did not make gives ErrCursor",
		Cure: "return catalog.ErrCursor instead of starting again",
		Run:  checkCursor,
	}, {
		Name: "similarity",
		Rule: "neighbours are the nearest readable, local assets by cosine distance, without the anchor",
		Cure: "filter before the limit, use cosine distance, and set NoEmbedding for an anchor that has none",
		Run:  checkSimilar,
	}, {
		Name: "collection",
		Rule: "a collection has its members in the curator's order, withheld ones too, and its relationships",
		Cure: "leave out only hidden members; return ErrNotFound for a hidden or missing collection",
		Run:  checkCollection,
	}, {
		Name: "collection-fields",
		Rule: "a collection has its custom fields, with those that need a capability in Guarded",
		Cure: "keep guarded fields out of CollectionDetail.Fields",
		Run:  checkCollectionFields,
	}, {
		Name: "collection-search",
		Rule: "a name matches as literal text in any case, an absent value matches no filter, and hidden collections are left out",
		Cure: "escape LIKE's wildcards, and filter by viewer before the limit",
		Run:  checkCollectionSearch,
	}, {
		Name: "posts",
		Rule: "posts match all filters, and hidden ones are left out",
		Cure: "combine the filters with AND, and filter by viewer before the limit",
		Run:  checkPosts,
	}, {
		Name: "remotes",
		Rule: "a remote asset is found only under its own host and id",
		Cure: "key the cache by host and id, and return ErrNotFound for a miss",
		Run:  checkRemotes,
	}, {
		Name: "audit-query",
		Rule: "events match all filters, both times inclusive, and the total counts every page",
		Cure: "match token_id and tool in the metadata, and count before the limit",
		Run:  checkAuditQuery,
	}, {
		Name: "audit-record",
		Rule: "a recorded event is found at once, whole, and does not shift a page that follows a cursor",
		Cure: "commit before returning, keep the metadata, and page by time and id, not by offset",
		Run:  checkAuditRecord, // last, since it writes
	}}
}
