package pvox

import (
	"reflect"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// IngestionLimits bound the work of unpacking a source. Nothing is filled in:
// start from [DefaultIngestionLimits].
type IngestionLimits struct {
	// MaximumDownloadBytes bounds the source as it is fetched. It may not exceed
	// MaximumExpandedBytes.
	MaximumDownloadBytes int64 `json:"maximumDownloadBytes" minimum:"1" maximum:"536870912"`

	// MaximumExpandedBytes bounds the source once it is unpacked.
	MaximumExpandedBytes int64 `json:"maximumExpandedBytes" minimum:"1" maximum:"2147483648"`

	// MaximumArchiveEntries bounds the entries of an archive. It may not exceed
	// MaximumSourceFiles.
	MaximumArchiveEntries int `json:"maximumArchiveEntries" minimum:"1" maximum:"10000"`

	MaximumSourceFiles int `json:"maximumSourceFiles" minimum:"1" maximum:"20000"`

	// MaximumDecodedTextureBytes bounds textures once they are decoded. It may not
	// exceed MaximumExpandedBytes.
	MaximumDecodedTextureBytes int64 `json:"maximumDecodedTextureBytes" minimum:"1" maximum:"536870912"`

	// MaximumTextureDimensionPx bounds the width and the height of a texture.
	MaximumTextureDimensionPx int `json:"maximumTextureDimensionPx" minimum:"1" maximum:"16384"`
}

// DefaultIngestionLimits returns the published defaults, which are the ceilings.
func DefaultIngestionLimits() IngestionLimits { return ceilings[IngestionLimits]() }

// Rules implements [schema.Ruler].
func (l *IngestionLimits) Rules(f *schema.Faults) {
	checkAtMost(f, "/maximumDownloadBytes", l.MaximumDownloadBytes, l.MaximumExpandedBytes, "maximumExpandedBytes")
	checkAtMost(f, "/maximumArchiveEntries", l.MaximumArchiveEntries, l.MaximumSourceFiles, "maximumSourceFiles")
	checkAtMost(f, "/maximumDecodedTextureBytes", l.MaximumDecodedTextureBytes, l.MaximumExpandedBytes, "maximumExpandedBytes")
}

// RuntimeLimits bound the [TechnicalProfile] of a candidate. Nodes, bricks,
// voxels and samples count rendering and collision together. Nothing is filled
// in: start from [DefaultRuntimeLimits].
type RuntimeLimits struct {
	// MaximumArtifactBytes bounds the size of the file. It may not exceed what
	// MaximumPages can hold.
	MaximumArtifactBytes int `json:"maximumArtifactBytes" minimum:"1" maximum:"171966464"`

	MaximumPages          int `json:"maximumPages" minimum:"1" maximum:"2624"`
	MaximumHierarchyDepth int `json:"maximumHierarchyDepth" minimum:"0" maximum:"8"`
	MaximumHierarchyNodes int `json:"maximumHierarchyNodes" minimum:"1" maximum:"1048576"`
	MaximumBricks         int `json:"maximumBricks" minimum:"1" maximum:"524288"`

	// MaximumLogicalVoxels bounds the voxels that the bricks have room for. It may
	// not exceed 512 for each of MaximumBricks.
	MaximumLogicalVoxels int `json:"maximumLogicalVoxels" minimum:"1" maximum:"268435456"`

	// MaximumEncodedSurfaceSamples bounds the surface samples that are stored. It
	// may not exceed MaximumLogicalVoxels.
	MaximumEncodedSurfaceSamples int `json:"maximumEncodedSurfaceSamples" minimum:"1" maximum:"8388608"`

	MaximumSurfaceProperties      int `json:"maximumSurfaceProperties" minimum:"1" maximum:"65536"`
	MaximumPhysicalPaletteRecords int `json:"maximumPhysicalPaletteRecords" minimum:"1" maximum:"64"`

	// MaximumPhysicalEvidenceEntries bounds the items of [PhysicalEvidence]. For a
	// world that can be edited, it must allow all 19 properties for each of
	// MaximumMaterialRegions.
	MaximumPhysicalEvidenceEntries int `json:"maximumPhysicalEvidenceEntries" minimum:"1" maximum:"1216"`

	MaximumMaterialRegions     int `json:"maximumMaterialRegions" minimum:"1" maximum:"64"`
	MaximumInteriorLayers      int `json:"maximumInteriorLayers" minimum:"1" maximum:"1024"`
	MaximumMassPropertyRecords int `json:"maximumMassPropertyRecords" minimum:"1" maximum:"256"`
	MaximumBondRecords         int `json:"maximumBondRecords" minimum:"0" maximum:"524288"`
	MaximumPartitions          int `json:"maximumPartitions" minimum:"1" maximum:"256"`
	MaximumLODCount            int `json:"maximumLodCount" minimum:"1" maximum:"4"`

	// MaximumCPUResidentBytes and MaximumGPUResidentBytes bound the memory that the
	// loaded model takes.
	MaximumCPUResidentBytes int `json:"maximumCpuResidentBytes" minimum:"1" maximum:"536870912"`
	MaximumGPUResidentBytes int `json:"maximumGpuResidentBytes" minimum:"1" maximum:"536870912"`
}

// DefaultRuntimeLimits returns the published defaults, which are the ceilings.
func DefaultRuntimeLimits() RuntimeLimits { return ceilings[RuntimeLimits]() }

// Rules implements [schema.Ruler].
func (l *RuntimeLimits) Rules(f *schema.Faults) {
	checkAtMost(f, "/maximumArtifactBytes", l.MaximumArtifactBytes, l.MaximumPages*PageSize, "65536 times maximumPages")
	checkAtMost(f, "/maximumLogicalVoxels", l.MaximumLogicalVoxels, l.MaximumBricks*BrickVoxels, "512 times maximumBricks")
	checkAtMost(f, "/maximumEncodedSurfaceSamples", l.MaximumEncodedSurfaceSamples, l.MaximumLogicalVoxels, "maximumLogicalVoxels")
}

// admit checks the technical profile of a candidate against l.
func (l *RuntimeLimits) admit(f *schema.Faults, p *TechnicalProfile) {
	const shared = ", less its collision counterpart"
	for _, budget := range [...]struct {
		path        string
		used, limit int
		name        string
	}{
		{"/artifactByteLength", p.ArtifactByteLength, l.MaximumArtifactBytes, "maximumArtifactBytes"},
		{"/pageCount", p.PageCount, l.MaximumPages, "maximumPages"},
		{"/hierarchyDepth", p.HierarchyDepth, l.MaximumHierarchyDepth, "maximumHierarchyDepth"},
		{"/hierarchyNodeCount", p.HierarchyNodeCount + p.CollisionHierarchyNodeCount, l.MaximumHierarchyNodes, "maximumHierarchyNodes" + shared},
		{"/brickCount", p.BrickCount + p.CollisionBrickCount, l.MaximumBricks, "maximumBricks" + shared},
		{"/logicalVoxelCapacity", p.LogicalVoxelCapacity + p.CollisionLogicalVoxelCapacity, l.MaximumLogicalVoxels, "maximumLogicalVoxels" + shared},
		{"/encodedSurfaceSampleCount", p.EncodedSurfaceSampleCount + p.CollisionEncodedSurfaceSampleCount, l.MaximumEncodedSurfaceSamples, "maximumEncodedSurfaceSamples" + shared},
		{"/surfacePropertyCount", p.SurfacePropertyCount, l.MaximumSurfaceProperties, "maximumSurfaceProperties"},
		{"/physicalPaletteRecordCount", p.PhysicalPaletteRecordCount, l.MaximumPhysicalPaletteRecords, "maximumPhysicalPaletteRecords"},
		{"/physicalEvidenceRecordCount", p.PhysicalEvidenceRecordCount, l.MaximumPhysicalEvidenceEntries, "maximumPhysicalEvidenceEntries"},
		{"/materialRegionCount", p.MaterialRegionCount, l.MaximumMaterialRegions, "maximumMaterialRegions"},
		{"/interiorLayerRecordCount", p.InteriorLayerRecordCount, l.MaximumInteriorLayers, "maximumInteriorLayers"},
		{"/massPropertyRecordCount", p.MassPropertyRecordCount, l.MaximumMassPropertyRecords, "maximumMassPropertyRecords"},
		{"/bondRecordCount", p.BondRecordCount, l.MaximumBondRecords, "maximumBondRecords"},
		{"/partitionCount", p.PartitionCount, l.MaximumPartitions, "maximumPartitions"},
		{"/lodCount", p.LODCount, l.MaximumLODCount, "maximumLodCount"},
		{"/cpuResidentByteLength", p.CPUResidentByteLength, l.MaximumCPUResidentBytes, "maximumCpuResidentBytes"},
		{"/gpuResidentByteLength", p.GPUResidentByteLength, l.MaximumGPUResidentBytes, "maximumGpuResidentBytes"},
	} {
		if budget.used > budget.limit {
			f.Add(budget.path, schema.CodeMaximum, "must be at most the request's "+budget.name)
		}
	}
}

// ceilings returns the limits with each field at the maximum in its tag.
func ceilings[L IngestionLimits | RuntimeLimits]() (limits L) {
	for field, value := range reflect.ValueOf(&limits).Elem().Fields() {
		ceiling, _ := strconv.ParseInt(field.Tag.Get("maximum"), 10, 64) // package schema refuses a bad tag
		value.SetInt(ceiling)
	}
	return limits
}
