package modeltest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// An asset is a shape with the records of a model that has been processed.
// It never changes.
type asset struct {
	*shape
	ref      contracts.AssetRef
	words    []string
	uploaded bool
}

func newAsset(s *shape, id contracts.AssetID, version contracts.ImmutableVersion, keywords string) *asset {
	content := contracts.HashOf(fmt.Append(nil, id, version, s.Boxes))
	return &asset{
		shape:    s,
		ref:      contracts.NewAssetRef(id, version, contracts.KindLeaf, content),
		words:    strings.Fields(strings.ToLower(keywords)),
		uploaded: s == uploadShape(),
	}
}

func (a *asset) identifier() contracts.ID { return "model:" + contracts.ID(a.ref.AssetID) }

// score is the share of the query's words that describe a. It is 0 for an asset
// that the request excludes.
func (a *asset) score(request contracts.RequestSpec) contracts.Score {
	describes := func(word string) bool { return slices.Contains(a.words, strings.ToLower(word)) }
	if slices.ContainsFunc(request.Exclusions, describes) || !suite.Must(contracts.Evaluate(request, a.profile())).Pass {
		return 0
	}
	words := strings.Fields(string(request.Query))
	unknown := slices.DeleteFunc(slices.Clone(words), describes)
	return contracts.Score(len(words)-len(unknown)) / contracts.Score(len(words))
}

func (a *asset) profile() contracts.TechnicalProfile {
	const trianglesPerBox, bytesPerTriangle = 12, 96
	triangles := trianglesPerBox * len(a.Boxes)
	return contracts.TechnicalProfile{
		Bounds: a.Bounds(), Dimensions: a.Bounds().Dimensions(),
		TriangleCount: triangles, ByteLength: int64(triangles * bytesPerTriangle),
		LODCount: 1, HasCollision: true, PartitionCount: 1, PartitionCellMetres: 2,
	}
}

// evidence returns what the pipeline would have recorded, had there been one.
func (a *asset) evidence(request contracts.RequestSpec, by ranker.Identity, score contracts.Score) review.Evidence {
	const when = "2026-03-04T10:00:00.000Z"
	r := model.AssessedBy(by)
	source := review.Provenance{
		Kind: contracts.ProvenanceCatalog, SourceID: "sample-library", SourceAssetID: contracts.SourceAssetID(a.ref.AssetID),
		ContentHash: contracts.HashOf([]byte("source of " + a.ref.ContentHash)), CapturedAt: when,
	}
	if a.uploaded {
		source.Kind, source.SourceID = contracts.ProvenanceProvider, "attachment"
	}
	e := review.Evidence{
		Assessment: suite.Must(review.AssessmentOf(contracts.MatchAssessment{
			Score: score, HardConstraintPass: true, ReasonCodes: contracts.LaxIDs{"keyword-match"}, Request: request,
			CandidateID: contracts.LaxID(a.identifier()), CandidateContentHash: a.ref.ContentHash,
			Ranker: contracts.RankerRef{
				ID: contracts.LaxID(r.ID), Version: r.Version, EvidenceMode: r.EvidenceMode, AssuranceCeiling: r.AssuranceCeiling,
				CalibrationID: contracts.LaxID(r.CalibrationID), CalibrationVersion: r.CalibrationVersion,
			},
		})),
		Provenance: source,
		Rights: review.Rights{
			DecisionID: "rights:" + contracts.ID(a.ref.AssetID), PolicyID: "open-licences", PolicyVersion: "1",
			SourceID: source.SourceID, SourceAssetID: source.SourceAssetID, SourceContentHash: source.ContentHash,
			Status: contracts.RightsAllowed, LicenseID: "CC0-1.0", ReviewedAt: when,
		},
		TechnicalProfile:      a.profile(),
		ProcessingClosureHash: a.ref.ContentHash,
		FidelityGateOutcome:   review.FidelityPassed,
	}
	for i, kind := range contracts.GateKinds() {
		e.HardGates[i] = review.Gate{
			Kind: kind, Outcome: review.GatePassed, ValidatorID: "sample-check", ValidatorVersion: "1",
			SubjectContentHash: e.ProcessingClosureHash, EvaluatedAt: when,
		}
	}
	e.HardGates[0].SubjectContentHash = source.ContentHash
	return e
}

func (a *asset) review(subject review.Subject, evidence review.Evidence) *review.Envelope {
	previews, originals := a.pictures()
	return new(suite.Must(review.NewEnvelope(subject, evidence, previews, originals)))
}
