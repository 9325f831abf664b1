package workflow_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"image"
	"image/png"
	"log"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// A shelf is a catalogue in memory.
type shelf map[workflow.Ref]workflow.Bundle

func (shelf) Rankers(context.Context) ([]ranker.Descriptor, error) {
	return []ranker.Descriptor{{Ready: true, Identity: ranker.Identity{
		ID: "title-words", EvidenceMode: contracts.EvidenceTextOnly, AssuranceCeiling: contracts.AssuranceLow,
		ImplementationVersion: "1", CalibrationID: "share-of-words", CalibrationVersion: "1",
	}}}, nil
}

func (s shelf) Search(_ context.Context, q workflow.Query) (hits []workflow.Hit, err error) {
	words := strings.Fields(strings.ToLower(string(q.Request.Query)))
	for ref, b := range s {
		found := 0
		for _, word := range words {
			if strings.Contains(strings.ToLower(string(b.Credit.Title)), word) {
				found++
			}
		}
		hits = append(hits, workflow.Hit{Ref: ref, Score: contracts.Score(found) / contracts.Score(len(words))})
	}
	return hits, nil
}

func (s shelf) Model(_ context.Context, ref workflow.Ref) (workflow.Model, error) {
	b, ok := s[ref]
	if !ok {
		return workflow.Model{}, model.ErrNotFound
	}
	return b.Model, nil
}

func (s shelf) Read(_ context.Context, ref workflow.Ref, hash contracts.Hash) ([]byte, error) {
	return s[ref].Contents[hash], nil
}

// describe states the facts of one model. A real host takes them from its pipeline.
func describe(glb []byte, previews, originals review.Images) (workflow.Bundle, error) {
	now, hash := contracts.TimestampOf(time.Now()), contracts.HashOf(glb)
	bounds := contracts.Bounds{Min: [3]float64{-0.25, 0, -0.25}, Max: [3]float64{0.25, 0.9, 0.25}}
	passed := func(check contracts.ID) *workflow.Pass {
		return &workflow.Pass{Validator: check, Version: "1", At: now}
	}
	b := workflow.Bundle{Model: workflow.Model{
		ContentHash: hash,
		Credit:      workflow.Credit{Title: "Oak chair"},
		Provenance: review.Provenance{
			Kind: contracts.ProvenanceCatalog, SourceID: "own-library", SourceAssetID: "chair.glb", ContentHash: hash, CapturedAt: now,
		},
		Rights: &workflow.Rights{
			Status: contracts.RightsAllowed, LicenseID: "CC0-1.0",
			DecisionID: "own-work", PolicyID: "house-rules", PolicyVersion: "1", ReviewedAt: now,
		},
		Profile: contracts.TechnicalProfile{
			Bounds: bounds, Dimensions: bounds.Dimensions(), TriangleCount: 1200, ByteLength: int64(len(glb)),
			LODCount: 1, PartitionCount: 1, PartitionCellMetres: 0.9,
		},
		Gates: workflow.Gates{
			MalwareScan: passed("made-in-house"), TechnicalValidation: passed("gltf-validator"),
			HumanReview: passed("art-review"), AccessibilityReview: passed("has-a-title"),
		},
	}}
	b.AddFile("chair.glb", "model/gltf-binary", glb)
	b.SetViews(previews, originals)
	return b, b.Check()
}

func newRegistry(catalog workflow.Catalog, key []byte) (*mcp.Registry, error) {
	signer, err := review.NewSigner(key)
	if err != nil {
		return nil, err
	}
	engine, err := workflow.New(workflow.Config{
		Catalog:      catalog,
		Store:        workflow.NewMemoryStore(nil),
		Signer:       signer,
		MaxFileBytes: 32 << 20,
		Options: model.Options{
			Flags:   mcp.FlagsOn(contracts.FlagUnifiedAssets),
			Replays: idempotency.NewMemoryStore(nil),
		},
	})
	if err != nil {
		return nil, err
	}
	return mcp.NewRegistry(&mcp.Options{Portable: true}, engine.Tools())
}

// A host with only a catalogue, and an agent that asks it for a chair.
func Example() {
	chair := must(describe([]byte("glTF..."), blankViews(review.PreviewSize), blankViews(review.OriginalSize)))
	registry := must(newRegistry(shelf{{AssetID: "oak-chair", Version: "1"}: chair}, []byte(rand.Text()+rand.Text())))

	call := func(tool string, args []byte) model.ResolutionOutput {
		result := must(registry.Call(context.Background(), modeltest.Caller("local"), tool, args))
		return must(schema.Parse[model.ResolutionOutput](result.StructuredContent))
	}
	offer := call(model.ToolResolve, []byte(`{"request": {"query": "chair", "revision": 0}, "idempotencyKey": "one"}`))
	fmt.Println(offer.Resolution.State, offer.Resolution.BestCandidate.ModelIdentifier)

	done := call(model.ToolConfirm, modeltest.JSON(modeltest.ConfirmInput(offer, "two")))
	fmt.Println(done.Resolution.State, done.Resolution.FinalAssetRef.RuntimeManifestURI)
	// Output:
	// awaiting-confirmation oak-chair:1
	// completed mcp://models/catalog/oak-chair/versions/1/manifest
}

func ExampleNext() {
	fmt.Println(workflow.Next(contracts.StatePromoting))
	fmt.Println(workflow.Next(contracts.StateCancelled))
	// Output:
	// [completed failed]
	// []
}

func blankViews(size int) review.Images {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, size, size))); err != nil {
		log.Fatal(err)
	}
	return review.Images{file.Bytes(), file.Bytes(), file.Bytes(), file.Bytes()}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
