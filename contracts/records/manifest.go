package records

import (
	"math"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A ProcessingManifest describes one model that has been converted to GLB: its
// files, its parts, and how much of the source it kept. It belongs to one
// candidate of one resolution, and all its files lie under that candidate.
type ProcessingManifest struct {
	ContractVersion contracts.ContractVersion `json:"contractVersion,omitzero"`
	ManifestID      contracts.LaxID           `json:"manifestId"`
	ResolutionID    LaxSegment                `json:"resolutionId"`
	CandidateID     LaxSegment                `json:"candidateId"`
	Kind            contracts.AssetKind       `json:"kind"`

	// ContentHash is the hash of the file at level of detail 0. ClosureHash covers
	// the model with all its parts, so for a leaf the two are the same.
	ContentHash contracts.Hash `json:"contentHash"`
	ClosureHash contracts.Hash `json:"closureHash"`

	CoordinateSystem contracts.CoordinateSystem `json:"coordinateSystem,omitzero" default:"{\"unit\":\"metre\",\"upAxis\":\"Y\",\"forwardAxis\":\"-Z\",\"origin\":\"floor-centred\",\"outwardFaceWinding\":\"counter-clockwise\"}"`

	// The bounds of TechnicalProfile must stand on y = 0 and be centred on x and z.
	TechnicalProfile contracts.TechnicalProfile `json:"technicalProfile"`

	LODs             []LOD                  `json:"lods" minItems:"1" maxItems:"4"` // levels of detail, finest first
	Collision        Collision              `json:"collision"`
	CollisionPolicy  CollisionPolicy        `json:"collisionPolicy"`
	Children         []Child                `json:"children" maxItems:"256" uniqueBy:"instanceId"` // the parts of an assembly
	Converter        Converter              `json:"converter"`
	FidelityEvidence []FidelityEvidence     `json:"fidelityEvidence" minItems:"3" maxItems:"6" uniqueBy:"aspect"` // must cover [RequiredAspects]
	FidelityGate     FidelityGate           `json:"fidelityGate"`
	ProcessedAt      contracts.LaxTimestamp `json:"processedAt"`
}

// Conditions implements [schema.Conditional].
func (ProcessingManifest) Conditions() []schema.Condition {
	hasChildren := schema.NonEmpty("/children")
	return []schema.Condition{
		schema.If(schema.Is("/kind", contracts.KindLeaf)).
			Then(schema.Not(hasChildren), schema.Is("/technicalProfile/partitionCount", 1)).
			Else(hasChildren),
		collisionCondition(),
	}
}

// Rules implements [schema.Ruler].
func (m *ProcessingManifest) Rules(f *schema.Faults) {
	f.Equal(m.Kind != contracts.KindLeaf || m.ClosureHash == m.ContentHash, "/closureHash", "the contentHash of a leaf")
	f.Check(isCentred(m.TechnicalProfile.Bounds), "/technicalProfile/boundsMetres", schema.CodeMismatch,
		"must stand on y = 0 and be centred on x and z")
	f.Equal(m.Converter.OutputContentHash == m.ContentHash, "/converter/outputContentHash", "the manifest's contentHash")
	m.checkLODs(f)
	m.checkFiles(f)
	m.checkChildren(f)
	m.checkFidelity(f)
}

// isCentred allows the centre to be a micrometre off, whatever the model's size.
// That is twice what PVOX allows on x and z.
func isCentred(b contracts.Bounds) bool {
	return max(math.Abs(b.Min[1]), math.Abs(b.Min[0]+b.Max[0])/2, math.Abs(b.Min[2]+b.Max[2])/2) <= 1e-6
}
