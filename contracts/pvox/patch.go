package pvox

import (
	"cmp"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Operation is what a patch does to a brick.
type Operation string

// The operations of a patch.
const (
	OperationInsert  Operation = "insert"
	OperationReplace Operation = "replace"
	OperationRemove  Operation = "remove"
)

// Constraint implements [schema.Constrained].
func (Operation) Constraint() schema.Constraint {
	return schema.Enum(OperationInsert, OperationReplace, OperationRemove)
}

// A Patch changes one brick, and with it one page. A brick that does not exist,
// before or after, has [ZeroHash].
type Patch struct {
	// FieldKind says whether the brick is one for rendering or for collision.
	FieldKind PageKind `json:"fieldKind" enum:"render-field,collision-field"`

	Layer

	// MortonCode is the position of the brick in its layer.
	MortonCode MortonCode `json:"mortonCode"`

	// ExpectedPageIndex is the index of the page whose [SpatialKey] takes in that
	// position.
	ExpectedPageIndex int `json:"expectedPageIndex" minimum:"0" maximum:"2623"`

	// Operation says whether the brick is inserted, replaced or removed.
	Operation Operation `json:"operation"`

	// ExpectedPageHash and ResultingPageHash are the hashes of that page before and
	// after the change. They must differ.
	ExpectedPageHash  contracts.Hash `json:"expectedPageHash"`
	ResultingPageHash contracts.Hash `json:"resultingPageHash"`

	// ExpectedBrickHash and ResultingBrickHash are the hashes of the brick before
	// and after the change.
	ExpectedBrickHash  contracts.Hash `json:"expectedBrickHash"`
	ResultingBrickHash contracts.Hash `json:"resultingBrickHash"`
}

// Conditions implements [schema.Conditional].
func (Patch) Conditions() []schema.Condition {
	return []schema.Condition{
		zeroHashWhen(schema.Is("/operation", OperationInsert), "/expectedBrickHash"),
		zeroHashWhen(schema.Is("/operation", OperationRemove), "/resultingBrickHash"),
	}
}

// zeroHashWhen says that the hash at path is ZeroHash just when c holds.
func zeroHashWhen(c schema.Condition, path string) schema.Condition {
	zero := schema.Is(path, ZeroHash)
	return schema.If(c).Then(zero).Else(schema.Not(zero))
}

// Rules implements [schema.Ruler].
func (p *Patch) Rules(f *schema.Faults) {
	f.Check(p.ResultingPageHash != p.ExpectedPageHash, "/resultingPageHash", schema.CodeForbidden, "must differ from expectedPageHash")
	f.Check(p.ResultingBrickHash != p.ExpectedBrickHash, "/resultingBrickHash", schema.CodeForbidden, "must differ from expectedBrickHash")
}

func (p *Patch) compare(q *Patch) int {
	return cmp.Or(
		cmp.Compare(p.FieldKind, q.FieldKind), // so collision comes first
		cmp.Compare(p.LODLevel, q.LODLevel),
		cmp.Compare(p.PartitionIndex, q.PartitionIndex),
		cmp.Compare(p.HierarchyDepth, q.HierarchyDepth),
		cmp.Compare(p.MortonCode, q.MortonCode),
	)
}

// checkPatchOrder checks that the patches at path ascend and touch no page twice.
func checkPatchOrder(f *schema.Faults, path string, patches []Patch) {
	var touched [MaxPages]bool
	for i := range patches {
		p := &patches[i]
		f.InItem(path, i, func() {
			f.Check(i == 0 || patches[i-1].compare(p) < 0, "", schema.CodeOrder,
				"must sort after the previous patch by fieldKind, lodLevel, partitionIndex, hierarchyDepth and mortonCode")
			f.Check(!touched[p.ExpectedPageIndex], "/expectedPageIndex", schema.CodeUniqueItems, "must differ from that of every earlier patch")
		})
		touched[p.ExpectedPageIndex] = true
	}
}

// liesIn reports whether page is the one that holds the brick.
func (p *Patch) liesIn(page *Page) bool {
	key := page.SpatialKey
	return page.PageKind == p.FieldKind && key.Layer == p.Layer && key.MinimumMortonCode <= p.MortonCode && p.MortonCode <= key.MaximumMortonCode
}
