package main

import (
	"context"
	"math"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/ranker"
)

// glance is how many models a search first reads for each of its terms.
const glance = 32

// unconstrained are the hard constraints of a request that states none.
var unconstrained, _ = schema.Normalize(contracts.HardConstraints{})

func (c *catalog) Rankers(context.Context) ([]ranker.Descriptor, error) { return words.Rankers(), nil }

// Search reads only the models that share a noun with the query, and for a
// selective query not even all of those.
func (c *catalog) Search(ctx context.Context, q workflow.Query) ([]workflow.Hit, error) {
	if err := c.awaitIndex(ctx); err != nil {
		return nil, err
	}
	wish := words.Parse(q)
	labels, whole, err := c.lookUp(ctx, wish.Terms, glance)
	if err != nil {
		return nil, err
	}
	// The best matches have every term, so if any term is rare they have all been
	// seen. That will do, unless the engine may drop them and need the others.
	enough := false
	if whole > 0 && len(q.Answers) == 0 && q.Request.HardConstraints == unconstrained {
		for _, label := range labels {
			enough = enough || wish.Fulfilled(label)
		}
	}
	if !enough && whole < len(wish.Terms) {
		if labels, _, err = c.lookUp(ctx, wish.Nouns, math.MaxInt32); err != nil {
			return nil, err
		}
	}
	var hits []workflow.Hit
	for ref, label := range labels {
		hits = append(hits, workflow.Hit{Ref: ref, Score: wish.Score(label)})
	}
	return hits, nil
}

// lookUp returns up to limit models for each term, and says for how many of the
// terms those are all that there are.
func (c *catalog) lookUp(ctx context.Context, terms []string, limit int) (labels map[workflow.Ref]words.Label, whole int, err error) {
	labels = map[workflow.Ref]words.Label{}
	for _, term := range terms {
		var ref workflow.Ref
		var title, all string
		count := 0
		err := c.db.each(ctx, `SELECT asset, version, title, label FROM studio_terms WHERE term = $1 ORDER BY asset LIMIT $2`,
			[]any{term, limit}, []any{&ref.AssetID, &ref.Version, &title, &all}, func() {
				labels[ref] = words.Label{Title: strings.Fields(title), All: strings.Fields(all)}
				count++
			})
		if err != nil {
			return nil, 0, err
		}
		if count < limit {
			whole++
		}
	}
	return labels, whole, nil
}

// awaitIndex keeps a search from finding nothing merely because it came early.
func (c *catalog) awaitIndex(ctx context.Context) error {
	if c.index != nil {
		return c.index.await(ctx)
	}
	var indexing bool
	if err := c.db.QueryRowContext(ctx, `SELECT indexing FROM studio`).Scan(&indexing); err != nil || !indexing {
		return err
	}
	return stillIndexing("The studio has not finished indexing its models.")
}
