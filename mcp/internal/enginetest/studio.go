// Package enginetest exercises the workflow engine over any store. The engine's
// own tests use it, and so do those of the SQL stores.
package enginetest

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

const when = "2026-03-04T10:00:00.000Z"

// A Studio is a catalogue and an importer whose models are a few words, such as
// "oak chair". Some words have an effect: a model may be damaged, flat, heavy,
// lossy, pvox, blocked or unreviewed. An attachment's words are its file id.
type Studio struct {
	// Hook, if set, runs first in each method that may fail, and can fail it.
	Hook func(method string) error

	mu           sync.RWMutex
	bundles      map[workflow.Ref]workflow.Bundle
	byWord       map[string][]workflow.Ref
	publications map[idempotency.OperationID]workflow.Publication
}

// NewStudio returns a studio whose catalogue has the described models.
func NewStudio(descriptions ...string) *Studio {
	s := &Studio{
		bundles: map[workflow.Ref]workflow.Bundle{}, byWord: map[string][]workflow.Ref{},
		publications: map[idempotency.OperationID]workflow.Publication{},
	}
	for _, words := range descriptions {
		s.Add(Ref(words), Bundle(words))
	}
	return s
}

// Ref returns the place of a described model in the catalogue.
func Ref(words string) workflow.Ref {
	return workflow.Ref{AssetID: contracts.AssetID(strings.ReplaceAll(words, " ", "-")), Version: "1"}
}

// Bundle returns a described model, ready for the catalogue.
func Bundle(words string) (b workflow.Bundle) {
	b.Provenance = review.Provenance{
		Kind: contracts.ProvenanceCatalog, SourceID: "library", SourceAssetID: contracts.SourceAssetID(Ref(words).AssetID),
		ContentHash: contracts.HashOf([]byte(words)), CapturedAt: when,
	}
	b.Gates.MalwareScan = Pass()
	process(&b, words)
	render(&b, words)
	return b
}

// Pass returns a passed gate.
func Pass() *workflow.Pass { return &workflow.Pass{Validator: "sample-check", Version: "1", At: when} }

// Rights returns a rights decision.
func Rights(status contracts.RightsStatus) *workflow.Rights {
	return &workflow.Rights{Status: status, LicenseID: "CC0-1.0", DecisionID: "decision", PolicyID: "open", PolicyVersion: "1", ReviewedAt: when}
}

func has(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func process(b *workflow.Bundle, words string) {
	b.AddFile("model.glb", "model/gltf-binary", []byte("glTF "+words))
	bounds := contracts.Bounds{Min: [3]float64{-0.5, 0, -0.5}, Max: [3]float64{0.5, 1, 0.5}}
	if has(words, "flat") {
		bounds.Max[1] = 0
	}
	b.Profile = contracts.TechnicalProfile{
		Bounds: bounds, Dimensions: bounds.Dimensions(), TriangleCount: 100, ByteLength: b.Files[0].Size,
		LODCount: 1, PartitionCount: 1, PartitionCellMetres: 1,
	}
	if has(words, "heavy") {
		b.Profile.TriangleCount = 100_000
	}
	if b.LowFidelity = has(words, "lossy"); b.LowFidelity {
		b.FidelityWarnings = contracts.Lines{"The textures were lost."}
	}
	b.ContentHash, b.Credit.Title, b.PVOX, b.Gates.TechnicalValidation = b.Files[0].SHA256, contracts.Line(words), has(words, "pvox"), Pass()
	if !has(words, "unreviewed") {
		b.Rights, b.Gates.HumanReview, b.Gates.AccessibilityReview = Rights(contracts.RightsAllowed), Pass(), Pass()
	}
	if has(words, "blocked") {
		b.Rights = Rights(contracts.RightsBlocked)
	}
}

// blanks are four previews and four originals, each of one shade.
var blanks = sync.OnceValue(func() (sets [2]review.Images) {
	for i, size := range []int{review.PreviewSize, review.OriginalSize} {
		for view := range sets[i] {
			var file bytes.Buffer
			if err := png.Encode(&file, image.NewPaletted(image.Rect(0, 0, size, size), color.Palette{color.Gray{Y: uint8(60 * view)}})); err != nil {
				panic(err)
			}
			sets[i][view] = file.Bytes()
		}
	}
	return sets
})

// render makes each picture a model's own by adding a text chunk to a blank one.
func render(b *workflow.Bundle, words string) {
	body := []byte("tEXtTitle\x00" + words)
	chunk := binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(body)-4)), body...), crc32.ChecksumIEEE(body))
	sets := blanks()
	for i := range sets {
		for view, blank := range sets[i] {
			end := len(blank) - 12 // where the last chunk starts
			sets[i][view] = slices.Concat(blank[:end], chunk, blank[end:])
		}
	}
	b.SetViews(sets[0], sets[1])
}

// Add puts a model in the catalogue, to be found by its title.
func (s *Studio) Add(ref workflow.Ref, b workflow.Bundle) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bundles[ref] = b
	for word := range strings.FieldsSeq(string(b.Credit.Title)) {
		s.byWord[word] = append(s.byWord[word], ref)
	}
}

// Publications returns what has been published, by operation.
func (s *Studio) Publications() (all []workflow.Publication) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, p := range s.publications {
		all = append(all, p)
	}
	return all
}

func (s *Studio) hook(method string) error {
	if s.Hook == nil {
		return nil
	}
	return s.Hook(method)
}

// Rankers implements [workflow.Catalog]. Only the default can give high assurance.
func (s *Studio) Rankers(context.Context) ([]ranker.Descriptor, error) {
	identity := func(id contracts.ID, mode contracts.EvidenceMode, ceiling contracts.Assurance) ranker.Identity {
		return ranker.Identity{ID: id, EvidenceMode: mode, AssuranceCeiling: ceiling, ImplementationVersion: "1", CalibrationID: "words", CalibrationVersion: "1"}
	}
	return []ranker.Descriptor{
		{Identity: identity("vision", contracts.EvidenceVision, contracts.AssuranceHigh), Ready: true},
		{Identity: identity("text", contracts.EvidenceTextOnly, contracts.AssuranceLow), Ready: true},
		{Identity: identity("cold", contracts.EvidenceVision, contracts.AssuranceHigh), UnavailabilityReasonCode: "not-calibrated"},
	}, s.hook("Rankers")
}

func wanted(q workflow.Query) []string {
	words := strings.Fields(string(q.Request.Query))
	for _, a := range q.Answers {
		words = append(words, strings.Fields(string(a.Answer))...)
	}
	return words
}

// score is the share of the wanted words that describe the model.
func score(q workflow.Query, m *workflow.Model) contracts.Score {
	describes := func(word string) bool { return has(string(m.Credit.Title), word) }
	if slices.ContainsFunc(q.Request.Exclusions, describes) {
		return 0
	}
	words := wanted(q)
	all := len(words)
	return 1 - contracts.Score(len(slices.DeleteFunc(words, describes)))/contracts.Score(all)
}

// Search implements [workflow.Catalog]. It repeats a hit for each word that found it.
func (s *Studio) Search(_ context.Context, q workflow.Query) (hits []workflow.Hit, err error) {
	if err := s.hook("Search"); err != nil {
		return nil, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, word := range wanted(q) {
		for _, ref := range s.byWord[word] {
			b := s.bundles[ref]
			hits = append(hits, workflow.Hit{Ref: ref, Score: score(q, &b.Model)})
		}
	}
	return hits, nil
}

func (s *Studio) bundle(method string, ref workflow.Ref) (workflow.Bundle, error) {
	if err := s.hook(method); err != nil {
		return workflow.Bundle{}, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	b, ok := s.bundles[ref]
	if !ok {
		return b, model.ErrNotFound
	}
	return b, nil
}

// Model implements [workflow.Catalog].
func (s *Studio) Model(_ context.Context, ref workflow.Ref) (workflow.Model, error) {
	b, err := s.bundle("Model", ref)
	return b.Model, err
}

// Read implements [workflow.Catalog].
func (s *Studio) Read(_ context.Context, ref workflow.Ref, hash contracts.Hash) ([]byte, error) {
	b, err := s.bundle("Read", ref)
	return b.Contents[hash], err
}

// Publish implements [workflow.Publisher]. Its hook runs again afterwards, as "Published".
func (s *Studio) Publish(_ context.Context, p workflow.Publication) (workflow.Ref, error) {
	if err := s.hook("Publish"); err != nil {
		return workflow.Ref{}, err
	}
	ref := workflow.Ref{AssetID: Ref(string(p.Credit.Title)).AssetID, Version: contracts.ImmutableVersion("op-" + p.Operation)}
	s.Add(ref, p.Bundle)
	s.mu.Lock()
	s.publications[p.Operation] = p
	s.mu.Unlock()
	return ref, s.hook("Published")
}

// Fetch implements [workflow.Importer].
func (s *Studio) Fetch(_ context.Context, file contracts.SourceFile) ([]byte, error) {
	if strings.Contains(file.DownloadURL.Reveal(), "expired") {
		return nil, fmt.Errorf("GET %s: 403", file.DownloadURL.Reveal())
	}
	return []byte(file.FileID), s.hook("Fetch")
}

// Scan implements [workflow.Importer].
func (s *Studio) Scan(_ context.Context, in *workflow.Import) error {
	if has(string(in.Source.Data), "damaged") {
		return &workflow.Verdict{Reason: "damaged-file", Cause: errors.New("no header")}
	}
	in.Gates.MalwareScan = Pass()
	return s.hook("Scan")
}

// Process implements [workflow.Importer].
func (s *Studio) Process(_ context.Context, in *workflow.Import) error {
	process(&in.Bundle, string(in.Source.Data))
	return s.hook("Process")
}

// Render implements [workflow.Importer].
func (s *Studio) Render(_ context.Context, in *workflow.Import) error {
	render(&in.Bundle, string(in.Source.Data))
	return s.hook("Render")
}

// Score implements [workflow.Importer].
func (s *Studio) Score(_ context.Context, in *workflow.Import, q workflow.Query) (contracts.Score, error) {
	return score(q, &in.Model), s.hook("Score")
}

// Provider returns a provider that offers the described models for any query.
// Its hooks are its id followed by ".Search" and ".Fetch".
func (s *Studio) Provider(id contracts.ID, descriptions ...string) workflow.Provider {
	return provider{s, id, descriptions}
}

type provider struct {
	studio *Studio
	id     contracts.ID
	offers []string
}

func (p provider) ID() contracts.ID { return p.id }

func (p provider) Search(context.Context, workflow.Query) (ids []contracts.SourceAssetID, err error) {
	for _, words := range p.offers {
		ids = append(ids, contracts.SourceAssetID(Ref(words).AssetID))
	}
	return ids, p.studio.hook(string(p.id) + ".Search")
}

func (p provider) Fetch(_ context.Context, _ workflow.Query, id contracts.SourceAssetID) (workflow.Delivery, error) {
	source := workflow.Source{Data: []byte(strings.ReplaceAll(string(id), "-", " "))}
	return workflow.Delivery{Source: source}, p.studio.hook(string(p.id) + ".Fetch")
}

// Signer returns a signer with a fixed key.
func Signer() *review.Signer { return suite.Must(review.NewSigner(make([]byte, 32))) }
