package pvox

import (
	"math"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A TechnicalProfile counts what a PVOX file holds.
type TechnicalProfile struct {
	// Bounds is the box around the model, in metres. It stands on y = 0 and is
	// centred on x and z.
	Bounds Bounds `json:"boundsMetres"`

	// Dimensions are the sides of Bounds.
	Dimensions contracts.Dimensions `json:"dimensionsMetres"`

	// GeometryMode says whether the voxels fill the model, cover only its surface,
	// or do some of each.
	GeometryMode GeometryMode `json:"geometryMode" enum:"solid,shell,mixed"`

	// ArtifactByteLength is the size of the file: PageCount times [PageSize].
	ArtifactByteLength int `json:"artifactByteLength" minimum:"65536" maximum:"171966464" multipleOf:"65536"`

	PageCount int `json:"pageCount" minimum:"1" maximum:"2624"`

	// BrickCount is the number of bricks for rendering, in all levels of detail
	// together. A brick is a cube of [BrickVoxels] voxels.
	BrickCount int `json:"brickCount" minimum:"1" maximum:"524288"`

	// LogicalVoxelCapacity is how many voxels those bricks have room for.
	LogicalVoxelCapacity int `json:"logicalVoxelCapacity" minimum:"1" maximum:"268435456"`

	// EncodedSurfaceSampleCount is how many surface samples are stored. It is at
	// most LogicalVoxelCapacity.
	EncodedSurfaceSampleCount int `json:"encodedSurfaceSampleCount" minimum:"1" maximum:"8388608"`

	// SurfacePropertyCount is the number of records in the table of surface
	// properties.
	SurfacePropertyCount int `json:"surfacePropertyCount" minimum:"1" maximum:"65536"`

	// SectionCount is the number of tables in the file: 13, one more if it has
	// bonds, and five more if it has collision.
	SectionCount int `json:"sectionCount" minimum:"13" maximum:"64"`

	// LevelSpanRecordCount is the number of records in the table of levels. Each
	// partition has, for each level of detail, from one to HierarchyDepth+1 of them.
	LevelSpanRecordCount int `json:"levelSpanRecordCount" minimum:"1" maximum:"9216"`

	// PhysicalPaletteRecordCount is the number of physical materials that regions
	// can refer to.
	PhysicalPaletteRecordCount int `json:"physicalPaletteRecordCount" minimum:"1" maximum:"64"`

	// PhysicalEvidenceRecordCount is the number of items of [PhysicalEvidence].
	PhysicalEvidenceRecordCount int `json:"physicalEvidenceRecordCount" minimum:"0" maximum:"1216"`

	// MaterialRegionCount is the number of entries of the [RegionInventory].
	MaterialRegionCount int `json:"materialRegionCount" minimum:"1" maximum:"64"`

	// InteriorLayerRecordCount and the next two fields count the tables that
	// [StructuralEvidence] approves. A model that supports destruction needs records
	// in all three.
	InteriorLayerRecordCount int `json:"interiorLayerRecordCount" minimum:"0" maximum:"1024"`
	MassPropertyRecordCount  int `json:"massPropertyRecordCount" minimum:"0" maximum:"256"`
	BondRecordCount          int `json:"bondRecordCount" minimum:"0" maximum:"524288"`

	// HierarchyDepth is the depth of the trees in which bricks are kept. At 0 a
	// partition is one brick wide, and each level doubles that.
	HierarchyDepth int `json:"hierarchyDepth" minimum:"0" maximum:"8"`

	// HierarchyNodeCount is the number of nodes in the trees for rendering.
	HierarchyNodeCount int `json:"hierarchyNodeCount" minimum:"1" maximum:"1048576"`

	// LODCount is the number of levels of detail.
	LODCount int `json:"lodCount" minimum:"1" maximum:"4"`

	// CollisionHierarchyNodeCount and the next three fields count for collision what
	// their namesakes count for rendering. They are all zero unless HasCollision is
	// set.
	CollisionHierarchyNodeCount        int `json:"collisionHierarchyNodeCount" minimum:"0" maximum:"1048576"`
	CollisionBrickCount                int `json:"collisionBrickCount" minimum:"0" maximum:"524288"`
	CollisionLogicalVoxelCapacity      int `json:"collisionLogicalVoxelCapacity" minimum:"0" maximum:"268435456"`
	CollisionEncodedSurfaceSampleCount int `json:"collisionEncodedSurfaceSampleCount" minimum:"0" maximum:"8388608"`

	// CPUResidentByteLength and GPUResidentByteLength are the memory that the loaded
	// model takes.
	CPUResidentByteLength int `json:"cpuResidentByteLength" minimum:"1" maximum:"536870912"`
	GPUResidentByteLength int `json:"gpuResidentByteLength" minimum:"1" maximum:"536870912"`

	HasCollision bool `json:"hasCollision"`

	// PartitionCount is the number of pieces into which the model is divided.
	PartitionCount int `json:"partitionCount" minimum:"1" maximum:"256"`

	// MaximumPartitionExtentMetres is the longest side of any partition.
	MaximumPartitionExtentMetres contracts.Metres `json:"maximumPartitionExtentMetres"`

	// MaximumPartitionDiagonalMetres is the longest diagonal of any partition.
	MaximumPartitionDiagonalMetres contracts.Metres `json:"maximumPartitionDiagonalMetres" maximum:"3632373.815194686"`
}

// Conditions implements [schema.Conditional].
func (TechnicalProfile) Conditions() []schema.Condition {
	var some, none []schema.Condition
	for _, count := range []string{
		"/collisionHierarchyNodeCount", "/collisionBrickCount", "/collisionLogicalVoxelCapacity", "/collisionEncodedSurfaceSampleCount",
	} {
		some, none = append(some, schema.AtLeast(count, 1)), append(none, schema.Is(count, 0))
	}
	// Tolerances let the very largest model have an extent just past the widest bounds.
	const widest = 2 * MaxCoordinate
	isWidest := schema.Any(schema.AtLeast("/dimensionsMetres/width", widest-1), schema.AtLeast("/dimensionsMetres/depth", widest-1))
	return []schema.Condition{
		schema.If(schema.Is("/hasCollision", true)).Then(some...).Else(none...),
		schema.If(isWidest).Else(schema.AtMost("/maximumPartitionExtentMetres", widest)),
	}
}

// Rules implements [schema.Ruler].
func (p *TechnicalProfile) Rules(f *schema.Faults) {
	p.Bounds.checkCentred(f)
	checkDimensions(f, p.Dimensions, p.Bounds.V1())
	p.checkVoxels(f)
	p.checkLayout(f)
	p.checkPartitions(f)
}

func (p *TechnicalProfile) checkVoxels(f *schema.Faults) {
	f.Equal(p.LogicalVoxelCapacity == p.BrickCount*BrickVoxels, "/logicalVoxelCapacity", "512 times brickCount")
	f.Equal(p.CollisionLogicalVoxelCapacity == p.CollisionBrickCount*BrickVoxels, "/collisionLogicalVoxelCapacity", "512 times collisionBrickCount")
	checkAtMost(f, "/encodedSurfaceSampleCount", p.EncodedSurfaceSampleCount, p.LogicalVoxelCapacity, "logicalVoxelCapacity")
	checkAtMost(f, "/collisionEncodedSurfaceSampleCount", p.CollisionEncodedSurfaceSampleCount, p.CollisionLogicalVoxelCapacity, "collisionLogicalVoxelCapacity")
}

func (p *TechnicalProfile) checkLayout(f *schema.Faults) {
	roots := p.PartitionCount * p.LODCount
	checkAtLeast(f, "/levelSpanRecordCount", p.LevelSpanRecordCount, roots, "one for each partition and level of detail")
	checkAtMost(f, "/levelSpanRecordCount", p.LevelSpanRecordCount, roots*(p.HierarchyDepth+1), "one for each partition, level of detail and depth")

	sections, minimumLength := p.layout()
	f.Equal(p.SectionCount == sections, "/sectionCount", "13, plus 1 with bond records, plus 5 with collision")
	f.Equal(p.ArtifactByteLength == p.PageCount*PageSize, "/artifactByteLength", "65536 times pageCount")
	checkAtLeast(f, "/artifactByteLength", p.ArtifactByteLength, minimumLength, "what the counted records take up")
}

func (p *TechnicalProfile) checkPartitions(f *schema.Faults) {
	const extentPath, diagonalPath = "/maximumPartitionExtentMetres", "/maximumPartitionDiagonalMetres"
	extent, diagonal := float64(p.MaximumPartitionExtentMetres), float64(p.MaximumPartitionDiagonalMetres)

	// The conversions round each product, which a fused multiply-add would not.
	d := axesOf(p.Dimensions)
	longest, across := max(d[0], d[1], d[2]), math.Sqrt(float64(d[0]*d[0])+float64(d[1]*d[1])+float64(d[2]*d[2]))
	withSlack := func(x float64) float64 { return x + float64(1e-9*max(1, x)) }

	checkAtMost(f, extentPath, extent, withSlack(longest), "the largest dimension")
	checkAtLeast(f, diagonalPath, diagonal, extent, "maximumPartitionExtentMetres")
	checkAtMost(f, diagonalPath, diagonal, withSlack(across), "the diagonal of the dimensions")
	if p.PartitionCount == 1 {
		checkNear(f, extentPath, extent, longest, "the largest dimension, as there is one partition")
		checkNear(f, diagonalPath, diagonal, across, "the diagonal of the dimensions, as there is one partition")
	}
}

// MinimumArtifactLength checks p and returns the fewest bytes that can hold the
// header, the directory and the records that p counts.
func (p TechnicalProfile) MinimumArtifactLength() (int, error) {
	p, err := schema.Normalize(p)
	if err != nil {
		return 0, err
	}
	_, length := p.layout()
	return length, nil
}

// layout returns how many sections the file has, and the least that it can weigh.
func (p *TechnicalProfile) layout() (sections, length int) {
	for i, use := range p.sections() {
		if i < requiredSections || use.count > 0 {
			sections++
			length += aligned(use.length())
		}
	}
	return sections, length + aligned(HeaderSize+sections*DirectoryEntrySize)
}
