package main

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/ranker"
)

// A catalog holds the published version of each model.
type catalog map[workflow.Ref]entry

func (catalog) Rankers(context.Context) ([]ranker.Descriptor, error) {
	return []ranker.Descriptor{{Ready: true, Identity: ranker.Identity{
		ID: "keywords", EvidenceMode: contracts.EvidenceTextOnly, AssuranceCeiling: contracts.AssuranceLow,
		ImplementationVersion: "1", CalibrationID: "share-of-words", CalibrationVersion: "1",
	}}}, nil
}

func (c catalog) Search(_ context.Context, q workflow.Query) (hits []workflow.Hit, _ error) {
	wish := string(q.Request.Query)
	for _, a := range q.Answers {
		wish += " " + string(a.Answer)
	}
	for ref, e := range c {
		excluded := slices.ContainsFunc(q.Request.Exclusions, func(phrase string) bool { return e.score(phrase) == 1 })
		if !excluded {
			hits = append(hits, workflow.Hit{Ref: ref, Score: e.score(wish)})
		}
	}
	return hits, nil
}

func (c catalog) Model(_ context.Context, ref workflow.Ref) (workflow.Model, error) {
	e, ok := c[ref]
	if !ok {
		return workflow.Model{}, model.ErrNotFound
	}
	return e.Model, nil
}

func (c catalog) Read(_ context.Context, ref workflow.Ref, hash contracts.Hash) ([]byte, error) {
	return c[ref].Contents[hash], nil
}

// score returns the share of the words in text that are keywords of e.
func (e entry) score(text string) contracts.Score {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	var found contracts.Score
	for _, word := range words {
		if slices.ContainsFunc(e.keywords, func(keyword string) bool { return strings.EqualFold(keyword, word) }) {
			found++
		}
	}
	return found / contracts.Score(max(len(words), 1))
}
