package mcptest

import (
	"context"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// A CatalogStore is a host's catalogue with its audit log. If it is also a
// [catalog.Remotes], that is tested too.
type CatalogStore interface {
	catalog.Backend
	catalog.AuditSink
}

// TestCatalog checks a host's catalogue against [Catalog], as each user and as
// a superuser. It returns nil, or a [*Finding] for each broken rule, joined.
//
// It calls load once, which must put exactly the data given into an empty
// scratch store. Embeddings may be padded with zeros. The suite writes one audit
// event. It cannot judge how well the host embeds a description, or see whether
// the remote cache stays off the network.
func TestCatalog(ctx context.Context, load func(context.Context, CatalogData) (CatalogStore, error)) error {
	if load == nil {
		return errors.New("mcptest: TestCatalog needs a function that loads the data")
	}
	store, err := load(ctx, CatalogSample())
	if err != nil {
		return fmt.Errorf("mcptest: loading the catalogue: %w", err)
	}
	probe := catalogProbe{host: store, twin: NewCatalog(CatalogSample())}
	return runChecks(ctx, catalogChecks(), func() catalogProbe { return probe })
}

func catalogChecks() []check[catalogProbe] {
	return []check[catalogProbe]{{
		name: "user",
		rule: "User returns the subject's number and all its teams",
		cure: "look the subject up on each call, with its team memberships",
		run:  catalogCheckUser,
	}, {
		name: "clearance",
		rule: "the rows of Assets give each viewer the clearance that the data gives",
		cure: "fill in owner, team, sensitivity and Override; omit or mark deleted and private assets",
		run:  catalogCheckClearance,
	}, {
		name: "records",
		rule: "an asset comes back whole and valid, with the fields that need a capability in Guarded",
		cure: "map every column, keep guarded fields out of Asset.Fields, and set the owner's names",
		run:  catalogCheckRecords,
	}, {
		name: "list-records",
		rule: "the cards, collections and posts of a search come back whole and valid",
		cure: "map every column in the queries for lists too, the origin included",
		run:  catalogCheckListRecords,
	}, {
		name: "visible",
		rule: "Visible keeps exactly the ids of that kind that exist and are not hidden",
		cure: "apply the row filter of the regular API; keep assets that are only withheld",
		run:  catalogCheckVisible,
	}, {
		name: "tag-filters",
		rule: "tags match exactly, all is AND, any is OR, and status and state narrow the result",
		cure: "compare tags with a binary collation, and combine the filters with AND",
		run:  catalogCheckTags,
	}, {
		name: "tag-visibility",
		rule: "a tag search finds only assets that the viewer may read",
		cure: "put the test of Viewer.Clearance in the query, before the limit",
		run:  catalogCheckTagVisibility,
	}, {
		name: "paging",
		rule: "pages are full, newest first with ties by id descending, a cursor works with any limit, and the last page has none",
		cure: "order by time and id, put both in the cursor, and fetch one row more than the limit",
		run:  catalogCheckPaging,
	}, {
		name: "bad-cursor",
		rule: "a cursor that the backend did not make gives ErrCursor",
		cure: "return catalog.ErrCursor instead of starting again",
		run:  catalogCheckCursor,
	}, {
		name: "similarity",
		rule: "neighbours are the nearest readable, local assets by cosine distance, without the anchor",
		cure: "filter before the limit, use cosine distance, and set NoEmbedding for an anchor that has none",
		run:  catalogCheckSimilar,
	}, {
		name: "collection",
		rule: "a collection has its members in the curator's order, withheld ones too, and its relationships",
		cure: "leave out only hidden members; return ErrNotFound for a hidden or missing collection",
		run:  catalogCheckCollection,
	}, {
		name: "collection-fields",
		rule: "a collection has its custom fields, with those that need a capability in Guarded",
		cure: "keep guarded fields out of CollectionDetail.Fields",
		run:  catalogCheckCollectionFields,
	}, {
		name: "collection-search",
		rule: "a name matches as literal text in any case, an absent value matches no filter, and hidden collections are left out",
		cure: "escape LIKE's wildcards, and filter by viewer before the limit",
		run:  catalogCheckCollectionSearch,
	}, {
		name: "posts",
		rule: "posts match all filters, and hidden ones are left out",
		cure: "combine the filters with AND, and filter by viewer before the limit",
		run:  catalogCheckPosts,
	}, {
		name: "remotes",
		rule: "a remote asset is found only under its own host and id",
		cure: "key the cache by host and id, and return ErrNotFound for a miss",
		run:  catalogCheckRemotes,
	}, {
		name: "audit-query",
		rule: "events match all filters, both times inclusive, and the total counts every page",
		cure: "match token_id and tool in the metadata, and count before the limit",
		run:  catalogCheckAuditQuery,
	}, {
		name: "audit-record",
		rule: "a recorded event is found at once, whole, and does not shift a page that follows a cursor",
		cure: "commit before returning, keep the metadata, and page by time and id, not by offset",
		run:  catalogCheckAuditRecord, // last, since it writes
	}}
}
