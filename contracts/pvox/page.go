package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A PageKind says what a page holds.
type PageKind string

// The kinds of page. The last two are the field kinds, which hold voxels.
const (
	PageMetadata       PageKind = "metadata"
	PageLODStructure   PageKind = "lod-structure"
	PageRenderField    PageKind = "render-field"
	PageCollisionField PageKind = "collision-field"
)

// Constraint implements [schema.Constrained].
func (PageKind) Constraint() schema.Constraint {
	return schema.Enum(PageMetadata, PageLODStructure, PageRenderField, PageCollisionField)
}

// A Page is [PageSize] bytes of a file. Only field pages have a spatial key.
type Page struct {
	// PageIndex is the page's position in the file, from 0.
	PageIndex int `json:"pageIndex" minimum:"0" maximum:"2623"`

	// PageKind says what the page holds. The field pages are those with voxels, for
	// rendering or for collision.
	PageKind PageKind `json:"pageKind"`

	// ByteOffset is where the page starts in the file: PageIndex times [PageSize].
	ByteOffset int `json:"byteOffset" minimum:"0" maximum:"171900928" multipleOf:"65536"`

	ByteLength int `json:"byteLength" const:"65536"`

	// DecodedByteLength equals ByteLength, since pages are not compressed.
	DecodedByteLength int `json:"decodedByteLength" const:"65536"`

	// SHA256 is the hash of the page's bytes.
	SHA256 contracts.Hash `json:"sha256"`

	// SpatialKey says which bricks a field page holds. It is nil for other pages.
	SpatialKey *SpatialKey `json:"spatialKey,omitzero"`
}

// Conditions implements [schema.Conditional].
func (Page) Conditions() []schema.Condition {
	return []schema.Condition{rule.OnlyWhen(schema.Is("/pageKind", PageRenderField, PageCollisionField), "/spatialKey")}
}

// A Layer is one depth of the hierarchy of one partition, at one level of detail.
type Layer struct {
	// LODLevel is the level of detail, where 0 is the finest.
	LODLevel int `json:"lodLevel" minimum:"0" maximum:"3"`

	// PartitionIndex says which of the pieces into which the model is divided, from
	// 0.
	PartitionIndex int `json:"partitionIndex" minimum:"0" maximum:"255"`

	// HierarchyDepth is the depth in that partition's tree of bricks.
	HierarchyDepth int `json:"hierarchyDepth" minimum:"0" maximum:"8"`
}

// A SpatialKey says which bricks a field page holds, both ends included.
type SpatialKey struct {
	Layer

	// MinimumMortonCode and MaximumMortonCode are the first and last position of the
	// page's bricks.
	MinimumMortonCode MortonCode `json:"minimumMortonCode"`
	MaximumMortonCode MortonCode `json:"maximumMortonCode"`
}

// Rules implements [schema.Ruler].
func (k *SpatialKey) Rules(f *schema.Faults) {
	checkAtMost(f, "/minimumMortonCode", k.MinimumMortonCode, k.MaximumMortonCode, "maximumMortonCode")
}

// A MortonCode is a brick's place on the Z-order curve, in 16 lower-case hex
// digits. Codes sort as strings in the order of their numbers.
type MortonCode string

// Constraint implements [schema.Constrained].
func (MortonCode) Constraint() schema.Constraint {
	return schema.String{MinLength: 16, MaxLength: 16, Match: schema.Pattern{Expr: `^[0-9a-f]+$`, Rule: "must be in lower-case hex"}}
}

// checkPages checks that pages tile the file, and that the pages of each field
// follow the curve.
func checkPages(f *schema.Faults, pages []Page) {
	type field struct {
		kind           PageKind
		lod, partition int
	}
	reached := map[field]MortonCode{}
	for i := range pages {
		page := &pages[i]
		f.InItem("/pages", i, func() {
			checkPagePlace(f, page.PageIndex, page.ByteOffset, i)
			if key := page.SpatialKey; key != nil {
				id := field{page.PageKind, key.LODLevel, key.PartitionIndex}
				f.Check(key.MinimumMortonCode > reached[id], "/spatialKey/minimumMortonCode", schema.CodeOrder,
					"must be above the codes of earlier pages of this kind, level and partition")
				reached[id] = key.MaximumMortonCode
			}
		})
	}
}

func checkPagePlace(f *schema.Faults, index, offset, position int) {
	rule.Position(f, "/pageIndex", index, position)
	f.Equal(offset == position*PageSize, "/byteOffset", "65536 times the page's position")
}
