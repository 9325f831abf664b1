package pvox

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A FidelityProfile names how closely a kind of model must follow its source.
type FidelityProfile string

// The fidelity profiles.
const (
	FidelityPrecisionHero      FidelityProfile = "precision-hero-v1"
	FidelityPropsFurniture     FidelityProfile = "props-furniture-v1"
	FidelityRocksOrganicShells FidelityProfile = "rocks-organic-shells-v1"
	FidelityBuildings          FidelityProfile = "buildings-v1"
	FidelityDeformable         FidelityProfile = "deformable-v1" // borrows the surface limits of any other
)

// Constraint implements [schema.Constrained].
func (FidelityProfile) Constraint() schema.Constraint {
	return schema.Enum(FidelityPrecisionHero, FidelityPropsFurniture, FidelityRocksOrganicShells, FidelityBuildings, FidelityDeformable)
}

// surfaceError returns the 99th-percentile error that p allows a model of that
// diagonal, in metres.
func (p FidelityProfile) surfaceError(diagonal float64) float64 {
	switch p {
	case FidelityPrecisionHero:
		return max(0.00025, diagonal*0.0001)
	case FidelityPropsFurniture:
		return max(0.0005, diagonal*0.00025)
	case FidelityRocksOrganicShells:
		return max(0.001, diagonal*0.0005)
	case FidelityBuildings:
		return max(0.002, diagonal*0.0001)
	}
	return 0
}

// Measurements say how far voxels stray from their source.
type Measurements struct {
	// MaximumSurfaceErrorMetres is the greatest distance between the surface of the
	// voxels and that of the source.
	MaximumSurfaceErrorMetres float64 `json:"maximumSurfaceErrorMetres" minimum:"0" maximum:"1e6"`

	// P99SurfaceErrorMetres is the 99th percentile of that distance.
	P99SurfaceErrorMetres float64 `json:"p99SurfaceErrorMetres" minimum:"0" maximum:"1e6"`

	// SilhouetteIoU is the intersection of the two silhouettes over their union. At
	// 1 they are the same.
	SilhouetteIoU float64 `json:"silhouetteIou" minimum:"0" maximum:"1"`

	// MaximumContourDisplacementPx is how far the outline has moved at most, in
	// pixels.
	MaximumContourDisplacementPx float64 `json:"maximumContourDisplacementPx" minimum:"0" maximum:"1e6"`

	// RenderedSSIM is the structural similarity of images of the two. At 1 they are
	// the same.
	RenderedSSIM float64 `json:"renderedSsim" minimum:"0" maximum:"1"`

	// P95DeltaE2000 is the 95th percentile of the difference in colour, by the
	// CIEDE2000 formula.
	P95DeltaE2000 float64 `json:"p95DeltaE2000" minimum:"0" maximum:"100"`

	// NormalizedMaterialError is the error in material values, from 0 for none to 1.
	NormalizedMaterialError float64 `json:"normalizedMaterialError" minimum:"0" maximum:"1"`
}

func (m *Measurements) checkNear(f *schema.Faults, other *Measurements, name string) {
	checkNear(f, "/maximumSurfaceErrorMetres", m.MaximumSurfaceErrorMetres, other.MaximumSurfaceErrorMetres, name)
	checkNear(f, "/p99SurfaceErrorMetres", m.P99SurfaceErrorMetres, other.P99SurfaceErrorMetres, name)
	checkNear(f, "/silhouetteIou", m.SilhouetteIoU, other.SilhouetteIoU, name)
	checkNear(f, "/maximumContourDisplacementPx", m.MaximumContourDisplacementPx, other.MaximumContourDisplacementPx, name)
	checkNear(f, "/renderedSsim", m.RenderedSSIM, other.RenderedSSIM, name)
	checkNear(f, "/p95DeltaE2000", m.P95DeltaE2000, other.P95DeltaE2000, name)
	checkNear(f, "/normalizedMaterialError", m.NormalizedMaterialError, other.NormalizedMaterialError, name)
}

// FidelityLimits are what [Measurements] are held against. Policy sets them, and
// each must be stated to within a millionth: see [FidelityEvidence.Judged].
type FidelityLimits struct {
	// MaximumAllowedSurfaceErrorMetres is three times the next limit, or one and a
	// half of the finest voxels if that is less.
	MaximumAllowedSurfaceErrorMetres float64 `json:"maximumAllowedSurfaceErrorMetres" minimum:"0"`

	// P99AllowedSurfaceErrorMetres follows from the surface profile and the
	// evaluated diagonal.
	P99AllowedSurfaceErrorMetres float64 `json:"p99AllowedSurfaceErrorMetres" minimum:"0"`

	// MinimumSilhouetteIoU and the limits after it are the same for every profile.
	MinimumSilhouetteIoU                float64 `json:"minimumSilhouetteIou"`
	MaximumAllowedContourDisplacementPx float64 `json:"maximumAllowedContourDisplacementPx"`
	MinimumRenderedSSIM                 float64 `json:"minimumRenderedSsim"`
	MaximumP95DeltaE2000                float64 `json:"maximumP95DeltaE2000"`
	MaximumNormalizedMaterialError      float64 `json:"maximumNormalizedMaterialError"`
}

// fixedLimits holds the limits that are the same for every model.
var fixedLimits = FidelityLimits{
	MinimumSilhouetteIoU:                0.995,
	MaximumAllowedContourDisplacementPx: 0.5,
	MinimumRenderedSSIM:                 0.98,
	MaximumP95DeltaE2000:                3,
	MaximumNormalizedMaterialError:      1.0 / 255,
}

// Conditions implements [schema.Conditional].
func (FidelityLimits) Conditions() []schema.Condition {
	return slices.Concat(
		isNear("/minimumSilhouetteIou", fixedLimits.MinimumSilhouetteIoU),
		isNear("/maximumAllowedContourDisplacementPx", fixedLimits.MaximumAllowedContourDisplacementPx),
		isNear("/minimumRenderedSsim", fixedLimits.MinimumRenderedSSIM),
		isNear("/maximumP95DeltaE2000", fixedLimits.MaximumP95DeltaE2000),
		isNear("/maximumNormalizedMaterialError", fixedLimits.MaximumNormalizedMaterialError),
	)
}

// isNear states near as a range, exact to the last bit, so that a schema shows it.
func isNear(path string, want float64) []schema.Condition {
	edge := func(outside float64) float64 {
		for inside := want; ; {
			switch middle := (inside + outside) / 2; {
			case middle == inside || middle == outside:
				return inside
			case near(middle, want):
				inside = middle
			default:
				outside = middle
			}
		}
	}
	return []schema.Condition{schema.AtLeast(path, edge(want-1)), schema.AtMost(path, edge(want+1))}
}

func (l *FidelityLimits) judge(m *Measurements) Outcome {
	surface := m.P99SurfaceErrorMetres <= l.P99AllowedSurfaceErrorMetres && m.MaximumSurfaceErrorMetres <= l.MaximumAllowedSurfaceErrorMetres
	outline := m.SilhouetteIoU >= l.MinimumSilhouetteIoU && m.MaximumContourDisplacementPx <= l.MaximumAllowedContourDisplacementPx
	shading := m.RenderedSSIM >= l.MinimumRenderedSSIM && m.P95DeltaE2000 <= l.MaximumP95DeltaE2000
	if surface && outline && shading && m.NormalizedMaterialError <= l.MaximumNormalizedMaterialError {
		return OutcomePassed
	}
	return OutcomeBlocked
}

// FidelityEvidence compares the finest level of detail with its source.
// A blocked outcome is a valid record.
//
// Normalizing replaces the two surface limits with their exact values.
type FidelityEvidence struct {
	// ProfileID is the fidelity profile that the request asked for.
	ProfileID FidelityProfile `json:"profileId"`

	// SurfaceProfileID is the profile that sets the surface limits. It equals
	// ProfileID, unless that is the deformable profile, which borrows the limits of
	// any other.
	SurfaceProfileID FidelityProfile `json:"surfaceProfileId"`

	ProfileVersion string `json:"profileVersion" const:"1.0.0"`

	// CanonicalDocumentHash is the compiler's hash of its normalized form of the
	// source. It cannot be recomputed here.
	CanonicalDocumentHash contracts.Hash `json:"canonicalDocumentHash"`

	// PVOXBinaryClosureHash is the BinaryClosureHash of the file that was measured.
	PVOXBinaryClosureHash contracts.Hash `json:"pvoxBinaryClosureHash"`

	// EvaluatedDiagonalMetres is the longest diagonal of any partition. A larger
	// model is allowed a larger error.
	EvaluatedDiagonalMetres contracts.Metres `json:"evaluatedDiagonalMetres" maximum:"1e9"`

	// LOD0CellSizeMetres is the side of one voxel at the finest level of detail.
	LOD0CellSizeMetres contracts.Metres `json:"lod0CellSizeMetres" maximum:"1e6"`

	Measurements
	FidelityLimits

	// EvidenceHash is the evaluator's own hash of its findings. It cannot be
	// recomputed here.
	EvidenceHash contracts.Hash `json:"evidenceHash"`

	EvaluatedAt contracts.Timestamp `json:"evaluatedAt"`

	// DecisionToken is the evaluator's signature, which only the host can verify.
	DecisionToken contracts.SignedToken `json:"decisionToken"`

	// Outcome must be passed if every measurement is within its limit, and blocked
	// otherwise.
	Outcome Outcome `json:"outcome"`
}

// Judged returns e with the limits that policy sets for its surface profile and
// size, and the outcome of its measurements under them. It checks nothing.
func (e FidelityEvidence) Judged() FidelityEvidence {
	e.FidelityLimits = fixedLimits
	e.P99AllowedSurfaceErrorMetres, e.MaximumAllowedSurfaceErrorMetres = e.surfaceLimits()
	e.Outcome = e.judge(&e.Measurements)
	return e
}

func (e *FidelityEvidence) surfaceLimits() (p99, maximum float64) {
	p99 = e.SurfaceProfileID.surfaceError(float64(e.EvaluatedDiagonalMetres))
	// The conversions keep the products out of any fused multiply-add.
	return p99, min(float64(3*p99), float64(1.5*e.LOD0CellSizeMetres))
}

// Conditions implements [schema.Conditional].
func (FidelityEvidence) Conditions() []schema.Condition {
	return []schema.Condition{schema.Not(schema.Is("/surfaceProfileId", FidelityDeformable))}
}

// Rules implements [schema.Ruler].
func (e *FidelityEvidence) Rules(f *schema.Faults) {
	f.Equal(e.ProfileID == FidelityDeformable || e.SurfaceProfileID == e.ProfileID, "/surfaceProfileId", "profileId, unless that is deformable-v1")

	// Only the stated limit has a ceiling; the exact one may lie just above it.
	checkAtMost(f, "/maximumAllowedSurfaceErrorMetres", e.MaximumAllowedSurfaceErrorMetres, 1e6, "1000000")
	p99, maximum := e.surfaceLimits()
	checkNear(f, "/p99AllowedSurfaceErrorMetres", e.P99AllowedSurfaceErrorMetres, p99, "what the surface profile allows at this diagonal")
	checkNear(f, "/maximumAllowedSurfaceErrorMetres", e.MaximumAllowedSurfaceErrorMetres, maximum, "the lesser of 3 times the p99 limit and 1.5 cells")
	e.P99AllowedSurfaceErrorMetres, e.MaximumAllowedSurfaceErrorMetres = p99, maximum

	f.Check(e.Outcome == e.judge(&e.Measurements), "/outcome", schema.CodeMismatch,
		`must be "passed" if every measurement is within its limit, and "blocked" if not`)
}
