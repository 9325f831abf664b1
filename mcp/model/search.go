package model

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// SearchInput is the input of [ToolSearch].
type SearchInput struct {
	Request contracts.RequestSpec `json:"request" description:"What to look for."`
	Limit   int                   `json:"limit,omitzero" minimum:"1" maximum:"20" description:"Most matches wanted. No more than 5 are ever returned."`
}

const maxMatches = 5

// MaxMatches returns how many matches the output may have.
func (in SearchInput) MaxMatches() int {
	if in.Limit == 0 {
		return maxMatches
	}
	return min(in.Limit, maxMatches)
}

// Bind checks that a normalized output answers in: it has the request's
// revision, keeps to the limit and the hard constraints, and comes from the
// ranker that was asked for.
func (in SearchInput) Bind(out SearchOutput) error {
	var f schema.Faults
	f.Equal(out.RequestRevision == in.Request.Revision, "/requestRevision", "the revision of the request")
	f.Check(len(out.Matches) <= in.MaxMatches(), "/matches", schema.CodeMaxItems, "must keep to the limit of the request")
	for i := range out.Matches {
		f.InItem("/matches", i, func() { checkConstraints(in.Request, out.Matches[i].TechnicalProfile, &f) })
	}
	if id, s := contracts.ID(in.Request.RankerID), out.RankerSelection; id != "" {
		selected := s.Selected != nil && s.Selected.ID == id && s.Selected.Mode == ranker.ModeCallerExact
		unavailable := s.Unavailable != nil && s.Unavailable.RequestedRankerID == id
		f.Equal(selected || unavailable, "/rankerSelection", "the exact selection of the request's rankerId")
	}
	return f.Err()
}

// SearchOutput is the output of [ToolSearch].
type SearchOutput struct {
	ContractVersion contracts.ContractVersion `json:"contractVersion" description:"The contract that this result follows."`
	RequestRevision contracts.Revision        `json:"requestRevision" description:"The revision of the request."`
	RankerSelection ranker.Selection          `json:"rankerSelection" description:"The ranker used, or why the one asked for is unavailable."`
	Matches         []Match                   `json:"matches" maxItems:"5" description:"Catalogue models that meet the hard constraints, each with its evidence."`
	Review          *review.Envelope          `json:"review,omitzero" description:"Describes the four images of this result, which show one of the matches."`
}

// Conditions implements [schema.Conditional].
func (SearchOutput) Conditions() []schema.Condition {
	hasMatches, hasReview := schema.NonEmpty("/matches"), schema.Has("/review")
	return []schema.Condition{
		schema.If(schema.Is("/rankerSelection/status", "unavailable")).Then(schema.Not(hasMatches), schema.Not(hasReview)),
		schema.If(hasReview).Then(hasMatches, schema.Is("/review/subject/kind", "catalog")),
	}
}

// Rules implements [schema.Ruler].
func (o *SearchOutput) Rules(f *schema.Faults) {
	for i := range o.Matches {
		a := &o.Matches[i].Assessment
		f.InItem("/matches", i, func() {
			f.Equal(a.RequestRevision == o.RequestRevision, "/assessment/requestRevision", "the requestRevision of the result")
			f.Equal(a.Ranker == AssessedBy(o.RankerSelection.Selected.Identity), "/assessment/ranker", "the ranker that was selected")
		})
	}
	if o.Review != nil {
		o.checkReview(f)
	}
}

func (o *SearchOutput) checkReview(f *schema.Faults) {
	var shown *Match
	count, subject := 0, o.Review.Subject.Catalog
	for i := range o.Matches {
		m := &o.Matches[i]
		if m.ReviewAvailable && m.ModelIdentifier == subject.ModelIdentifier &&
			m.Asset.AssetID == subject.AssetID && contracts.Version(m.Asset.Version) == subject.Version {
			shown = m
			count++
		}
	}
	if count != 1 {
		f.Add("/review/subject", schema.CodeMismatch, "must name exactly one match whose reviewAvailable is true")
		return
	}
	f.In("/review", func() { o.Review.CheckCopyOf(&shown.Evidence, f) })
}

// A Match is a catalogue model that a search found.
type Match struct {
	// ModelIdentifier is the host's own name for the model. A person may be shown it.
	ModelIdentifier contracts.ID `json:"modelIdentifier"`
	Asset           review.Asset `json:"asset"`
	review.Evidence
	ReviewAvailable bool `json:"reviewAvailable" description:"Whether the server has pictures of it."`
}

// Rules implements [schema.Ruler].
func (m *Match) Rules(f *schema.Faults) { m.CheckAsset(m.Asset.Kind, m.Asset.ContentHash, f) }

// Subject returns the subject of a review of m.
func (m *Match) Subject() review.Subject {
	return review.Subject{Catalog: &review.CatalogSubject{
		AssetID: m.Asset.AssetID, Version: contracts.Version(m.Asset.Version), ModelIdentifier: m.ModelIdentifier,
	}}
}
