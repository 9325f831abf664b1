package main

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/asset"
	"github.com/assetmcp/assetmcp/examples/internal/furniture"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// markup stands wherever a host or a stranger may write text. The card must show it as it is.
const markup = `<img src=x onerror=alert(1)>`

// A shop is a catalogue in memory. What is published later can be read, but is
// found by no search, so that one test does not change the next.
type shop struct {
	stock  []workflow.Ref
	models sync.Map // workflow.Ref to *workflow.Bundle
}

func newShop(ctx context.Context) (*shop, error) {
	s := new(shop)
	for _, item := range []struct {
		name     string
		licence  contracts.ID
		credit   workflow.Credit
		warnings contracts.Lines
	}{
		{"teal_armchair", "CC0-1.0", workflow.Credit{Title: "Teal armchair"}, nil},
		{"coral_armchair", "CC-BY-4.0", workflow.Credit{Title: "Coral armchair", Creator: "Example Studio"}, contracts.Lines{"The fabric's texture was replaced by a plain colour."}},
		{"walnut_bookcase", "CC-BY-4.0", workflow.Credit{Title: "Bookcase " + markup, Notice: markup}, contracts.Lines{markup}},
	} {
		data, err := furniture.GLB(item.name)
		if err != nil {
			return nil, err
		}
		b := new(workflow.Bundle)
		m, err := asset.Measure(b, item.name+".glb", data, nil)
		if err != nil {
			return nil, err
		}
		ref := workflow.Ref{AssetID: asset.ID(item.name, ""), Version: "1.0.0"}
		b.FidelityWarnings = item.warnings
		b.Gates.MalwareScan, b.Gates.HumanReview = asset.Passed(asset.CheckParsed), asset.Passed(checkNone)
		b.Provenance = review.Provenance{
			Kind: contracts.ProvenanceCatalog, SourceID: "furniture", SourceAssetID: contracts.SourceAssetID(ref.AssetID),
			ContentHash: b.ContentHash, CapturedAt: contracts.TimestampOf(time.Now()),
		}
		if err := asset.License(&b.Model, item.licence, item.credit, "example"); err != nil {
			return nil, err
		}
		if err := asset.Draw(ctx, b, m); err != nil {
			return nil, err
		}
		s.stock = append(s.stock, ref)
		s.models.Store(ref, b)
	}
	return s, nil
}

const checkNone contracts.ID = "sample-model-not-reviewed"

// Rankers adds a stand-in for a ranker that looks at pictures, since only such a
// one may give high assurance. It scores the same words as the default.
func (*shop) Rankers(context.Context) ([]ranker.Descriptor, error) {
	rankers := words.Rankers()
	standIn := rankers[0]
	standIn.ID, standIn.EvidenceMode, standIn.AssuranceCeiling = "stand-in", contracts.EvidenceMultimodal, contracts.AssuranceHigh
	return append(rankers, standIn), nil
}

func (s *shop) Search(ctx context.Context, q workflow.Query) (hits []workflow.Hit, err error) {
	for _, ref := range s.stock {
		m, err := s.Model(ctx, ref)
		if err != nil {
			return nil, err
		}
		hits = append(hits, workflow.Hit{Ref: ref, Score: score(m, q)})
	}
	return hits, nil
}

func score(m workflow.Model, q workflow.Query) contracts.Score {
	return words.Parse(q).Score(words.NewLabel(string(m.Credit.Title)))
}

func (s *shop) Model(_ context.Context, ref workflow.Ref) (workflow.Model, error) {
	if b, ok := s.models.Load(ref); ok {
		return b.(*workflow.Bundle).Model, nil
	}
	return workflow.Model{}, model.ErrNotFound
}

func (s *shop) Read(_ context.Context, ref workflow.Ref, hash contracts.Hash) ([]byte, error) {
	if b, ok := s.models.Load(ref); ok {
		return b.(*workflow.Bundle).Contents[hash], nil
	}
	return nil, model.ErrNotFound
}

func (s *shop) Publish(_ context.Context, p workflow.Publication) (workflow.Ref, error) {
	ref := workflow.Ref{AssetID: asset.ID(string(p.Credit.Title), string(p.Operation)), Version: "1.0.0"}
	s.models.LoadOrStore(ref, &p.Bundle)
	return ref, nil
}

func questions(_ workflow.Query, candidate workflow.Model) []model.Question {
	if strings.Contains(string(candidate.Credit.Title), markup) {
		return []model.Question{{QuestionID: "markup", Prompt: "Is " + markup + " what you meant?"}}
	}
	return []model.Question{{QuestionID: "colour", Prompt: "Which colour should it be?"}, {QuestionID: "style", Prompt: "What style do you want?"}}
}

func asksFor(q workflow.Query, word string) bool {
	return slices.Contains(strings.Fields(string(q.Request.Query)), word)
}
