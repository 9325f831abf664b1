package catalogtest

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// FindByTag implements [catalog.Backend].
func (c *Catalog) FindByTag(_ context.Context, v catalog.Viewer, in catalog.FindByTagInput) (catalog.Page[catalog.AssetRow], error) {
	var rows []catalog.AssetRow
	for _, a := range c.data.Assets {
		if row := c.row(v, a); v.Clearance(row) == catalog.AssetReadable &&
			hasTags(a.Tags, in.Tags, in.Match) && passes(a.Status, in.Status) && passes(a.State, in.State) {
			rows = append(rows, row)
		}
	}
	return newestPage(rows, in.Paging, assetKey)
}

// FindSimilar implements [catalog.Backend]. A description with no known word is
// at distance 1 from everything.
func (c *Catalog) FindSimilar(_ context.Context, v catalog.Viewer, in catalog.FindSimilarInput) (catalog.Similar, error) {
	anchor := c.embed(string(in.Description))
	if in.AssetID != "" {
		a, ok := c.assets[in.AssetID]
		if !ok {
			return catalog.Similar{}, catalog.ErrNotFound
		}
		if anchor = a.Embedding; anchor == nil {
			return catalog.Similar{NoEmbedding: true}, nil
		}
	}
	var rows []catalog.SimilarRow
	for _, a := range c.data.Assets {
		if row := c.row(v, a); v.Clearance(row) == catalog.AssetReadable && a.Embedding != nil && a.Origin == nil && a.ID != in.AssetID {
			rows = append(rows, catalog.SimilarRow{AssetRow: row, Distance: cosineDistance(anchor, a.Embedding)})
		}
	}
	slices.SortStableFunc(rows, func(a, b catalog.SimilarRow) int { return cmp.Compare(a.Distance, b.Distance) })
	return catalog.Similar{Rows: rows[:min(len(rows), in.Limit)]}, nil
}

func (c *Catalog) embed(text string) (sum []float64) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		for i, x := range c.data.Words[word] {
			if i == len(sum) {
				sum = append(sum, 0)
			}
			sum[i] += x
		}
	}
	return sum
}

func cosineDistance(a, b []float64) float64 {
	dot := func(a, b []float64) (sum float64) {
		for i := range min(len(a), len(b)) {
			sum += a[i] * b[i]
		}
		return sum
	}
	lengths := math.Sqrt(dot(a, a) * dot(b, b))
	if lengths == 0 {
		return 1
	}
	return min(max(1-dot(a, b)/lengths, 0), 2)
}

// SearchCollections implements [catalog.Backend].
func (c *Catalog) SearchCollections(_ context.Context, v catalog.Viewer, in catalog.SearchCollectionsInput) (catalog.Page[catalog.CollectionRow], error) {
	var rows []catalog.CollectionRow
	for _, k := range c.data.Collections {
		if !k.hides(v, k.OwnerUserRef, k.Origin) && strings.Contains(strings.ToLower(string(k.Name)), strings.ToLower(string(in.Name))) &&
			passes(k.Sensitivity, in.Sensitivity) && passes(k.TeamID, in.TeamID) {
			rows = append(rows, catalog.CollectionRow{Collection: k.Collection})
		}
	}
	return newestPage(rows, in.Paging, collectionKey)
}

// FindPosts implements [catalog.Backend].
func (c *Catalog) FindPosts(_ context.Context, v catalog.Viewer, in catalog.FindPostsInput) (catalog.Page[catalog.PostRow], error) {
	var rows []catalog.PostRow
	for _, p := range c.data.Posts {
		if p.visibleTo(v) && hasTags(p.Tags, in.Tags, in.Match) &&
			passes(p.State, in.State) && passes(p.AuthorUserRef, in.AuthorUserRef) {
			rows = append(rows, catalog.PostRow{Post: p.Post})
		}
	}
	return newestPage(rows, in.Paging, postKey)
}

// QueryAudit implements [catalog.Backend].
func (c *Catalog) QueryAudit(_ context.Context, _ catalog.Viewer, in catalog.QueryAuditInput) (catalog.Page[catalog.Event], catalog.Count, error) {
	events := slices.DeleteFunc(c.Events(), func(e catalog.Event) bool { return !eventMatches(e, in) })
	page, err := newestPage(events, catalog.Paging{Limit: in.Limit, Cursor: in.Cursor}, eventKey)
	return page, catalog.Count(len(events)), err
}

func eventMatches(e catalog.Event, in catalog.QueryAuditInput) bool {
	var metadata struct {
		TokenID catalog.UUID `json:"token_id"`
		Tool    catalog.Code `json:"tool"`
	}
	_ = json.Unmarshal(e.Metadata, &metadata) // a key of another type matches no filter
	at := e.OccurredAt.Time()
	return passes(e.Type, in.EventType) && passes(e.ActorUserRef, in.ActorUserRef) &&
		passes(e.SubjectUserRef, in.SubjectUserRef) && passes(metadata.TokenID, in.TokenID) && passes(metadata.Tool, in.Tool) &&
		(in.Since == "" || !at.Before(in.Since.Time())) && (in.Until == "" || !at.After(in.Until.Time()))
}

func passes[T comparable](value, filter T) bool {
	var absent T
	return filter == absent || value == filter
}

func hasTags(tags, wanted []catalog.Tag, match catalog.Match) bool {
	found := 0
	for _, tag := range wanted {
		if slices.Contains(tags, tag) {
			found++
		}
	}
	return found == len(wanted) || match == catalog.MatchAny && found > 0
}

// A sortKey is a record's place in a list.
type sortKey struct {
	at catalog.Time
	id catalog.UUID
}

func assetKey(r catalog.AssetRow) sortKey           { return sortKey{r.CreatedAt, r.ID} }
func collectionKey(r catalog.CollectionRow) sortKey { return sortKey{r.CreatedAt, r.ID} }
func postKey(r catalog.PostRow) sortKey             { return sortKey{r.PostedAt, r.ID} }
func eventKey(e catalog.Event) sortKey              { return sortKey{e.OccurredAt, e.ID} }

func newestPage[T any](rows []T, paging catalog.Paging, key func(T) sortKey) (catalog.Page[T], error) {
	slices.SortFunc(rows, func(a, b T) int {
		x, y := key(a), key(b)
		return cmp.Or(y.at.Time().Compare(x.at.Time()), cmp.Compare(y.id, x.id))
	})
	return pageOf(rows, paging, key)
}

// pageOf cuts a page. Its cursor is the last id shown, not an offset, so
// that the event of each audit query does not shift the next page.
func pageOf[T any](rows []T, paging catalog.Paging, key func(T) sortKey) (catalog.Page[T], error) {
	cursor := func(row T) catalog.Cursor { return catalog.Cursor("after-" + key(row).id) }
	if paging.Cursor != "" {
		i := slices.IndexFunc(rows, func(row T) bool { return cursor(row) == paging.Cursor })
		if i < 0 {
			return catalog.Page[T]{}, catalog.ErrCursor
		}
		rows = rows[i+1:]
	}
	if len(rows) <= paging.Limit {
		return catalog.Page[T]{Items: rows}, nil
	}
	return catalog.Page[T]{Items: rows[:paging.Limit], Next: cursor(rows[paging.Limit-1])}, nil
}
