package pvox

import (
	"cmp"
	"math"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// MaxAssemblyDepth is the most steps from a [Child] to the root of its assembly.
const MaxAssemblyDepth = rule.MaxAncestors

// A Child is one placed part of an assembly. The children of a manifest form one
// tree, whose root has no parent.
type Child struct {
	// InstanceID names this part within the assembly. One asset may be placed many
	// times.
	InstanceID Token `json:"instanceId"`

	// ParentInstanceID is the InstanceID of the part to which this one is attached.
	// It is empty for the root.
	ParentInstanceID Token `json:"parentInstanceId,omitzero"`

	// AssetRef names the model that is placed.
	AssetRef ChildRef `json:"assetRef"`

	Transform Transform `json:"transform"`
}

// A ChildRef names the leaf that a child shows. One that exists in the catalogue
// has Asset; one staged with this candidate has DerivedID, Kind and ContentHash.
// [Seal] fills in an empty ProcessingManifestURI.
type ChildRef struct {
	// Disposition says whether the leaf is in the catalogue already, or was derived
	// with this candidate and waits to be published.
	Disposition Disposition `json:"disposition" enum:"existing,staged-derived"`

	// Representation names the kind of model. Go code may leave it at zero.
	Representation string `json:"representation" const:"pvox"`

	// Asset is the catalogue's reference to an existing leaf.
	Asset *contracts.AssetRef `json:"asset,omitzero"`

	// DerivedID names a staged leaf among those of its candidate.
	DerivedID Segment `json:"derivedId,omitzero"`

	// Kind is "leaf" for a staged leaf, and empty for an existing one. An assembly
	// cannot hold another.
	Kind contracts.AssetKind `json:"kind,omitzero" enum:"leaf"`

	// ContentHash is the SHA-256 of a staged leaf's file.
	ContentHash contracts.Hash `json:"contentHash,omitzero"`

	// BinaryClosureHash repeats the hash of the same name in the leaf's own
	// [ProcessingManifest].
	BinaryClosureHash contracts.Hash `json:"binaryClosureHash"`

	// ProcessingClosureHash repeats the hash of the same name in that manifest.
	ProcessingClosureHash contracts.Hash `json:"processingClosureHash"`

	// ProcessingManifestID is the ManifestID of that manifest.
	ProcessingManifestID Token `json:"processingManifestId"`

	// ProcessingManifestURI is the mcp:// address of that manifest, which follows
	// from the ids above.
	ProcessingManifestURI string `json:"processingManifestUri"`
}

const manifestSuffix = "/processing-manifest"

// Conditions implements [schema.Conditional].
func (ChildRef) Conditions() []schema.Condition {
	exists := schema.Is("/disposition", DispositionExisting)
	uriUnder := func(scope, owner string) schema.Condition {
		return schema.Matches("/processingManifestUri", schema.Pattern{
			Expr: "^" + scope + manifestSuffix + "$", Rule: "must be the URI of the processing manifest of " + owner,
		})
	}
	return []schema.Condition{
		rule.OnlyWhen(exists, "/asset"),
		rule.OnlyWhen(schema.Is("/disposition", DispositionStagedDerived), "/derivedId", "/kind", "/contentHash"),
		schema.If(exists).
			Then(schema.Is("/asset/kind", contracts.KindLeaf), uriUnder(versionURIExpr(), "a catalogue version")).
			Else(uriUnder(candidateURIExpr()+"/derived/"+segmentExpr, "a candidate's derived child")),
	}
}

// manifestURI returns where the child's own manifest is served.
func (r *ChildRef) manifestURI(parent *ProcessingManifest) string {
	if r.Asset != nil {
		return versionURI(r.Asset.AssetID, r.Asset.Version) + manifestSuffix
	}
	return candidateURI(parent.ResolutionID, parent.CandidateID) + "/derived/" + string(r.DerivedID) + manifestSuffix
}

// A Transform places a child in its parent. The quaternion has length 1, to
// within 1e-4, and is not rescaled.
type Transform struct {
	TranslationMetres  Vector            `json:"translationMetres"`
	RotationQuaternion [4]QuaternionPart `json:"rotationQuaternion"`

	// Scale has a factor above zero for each of x, y and z.
	Scale [3]ScaleFactor `json:"scale"`
}

// Rules implements [schema.Ruler].
func (t *Transform) Rules(f *schema.Faults) { rule.Rotation(f, t.RotationQuaternion) }

// A QuaternionPart is a number from -1 to 1.
type QuaternionPart float64

// Constraint implements [schema.Constrained].
func (QuaternionPart) Constraint() schema.Constraint { return schema.Range(-1, 1) }

// A ScaleFactor is above zero and at most [MaxCoordinate].
type ScaleFactor float64

// Constraint implements [schema.Constrained].
func (ScaleFactor) Constraint() schema.Constraint {
	return schema.Range(math.SmallestNonzeroFloat64, MaxCoordinate)
}

func (m *ProcessingManifest) childCopies(c copier) {
	for i := range m.Children {
		ref := &m.Children[i].AssetRef
		c.inItem("/children", i, func() {
			claim(c, "/assetRef/processingManifestUri", &ref.ProcessingManifestURI, ref.manifestURI(m), "the URI of this child's own manifest")
		})
	}
}

func (m *ProcessingManifest) checkChildren(f *schema.Faults) {
	staged, sorted := map[Segment]bool{}, true
	for i := range m.Children {
		child := &m.Children[i]
		f.InItem("/children", i, func() {
			if i > 0 && child.InstanceID <= m.Children[i-1].InstanceID {
				f.Add("/instanceId", schema.CodeOrder, "must sort after that of the previous child, byte by byte")
				sorted = false
			}
			if id := child.AssetRef.DerivedID; id != "" {
				f.Check(!staged[id], "/assetRef/derivedId", schema.CodeUniqueItems, "must differ from that of every earlier child")
				staged[id] = true
			}
		})
	}
	if sorted && len(m.Children) > 0 {
		checkTree(f, m.Children)
	}
}

// checkTree checks that the sorted children form one tree of bounded depth.
func checkTree(f *schema.Faults, children []Child) {
	parents, roots := slices.Repeat([]int{rule.NoParent}, len(children)), 0
	for i := range children {
		id := children[i].ParentInstanceID
		parent, found := slices.BinarySearchFunc(children, id, func(c Child, id Token) int { return cmp.Compare(c.InstanceID, id) })
		switch {
		case id == "":
			roots++
		case found:
			parents[i] = parent
		default:
			f.InItem("/children", i, func() { f.Equal(false, "/parentInstanceId", "the instanceId of a child") })
		}
	}
	f.Check(roots == 1, "/children", schema.CodeContains, "must have exactly one child without a parent")
	rule.Ancestry(f, parents)
}
