package pvox

import "encoding/binary"

// Sizes in a PVOX 1.0 file.
const (
	PageSize           = 65536 // bytes
	HeaderSize         = 256   // bytes
	DirectoryEntrySize = 128   // bytes
	BrickEdge          = 8     // voxels
	BrickVoxels        = BrickEdge * BrickEdge * BrickEdge
	MaxPages           = 2624
	MaxSections        = 64
)

// sectionAlignment is the multiple of bytes at which each part of a file starts.
const sectionAlignment = 256

// SectionVersion is the version of every section of a PVOX 1.0 file.
const SectionVersion = 1

// A Section is one kind of table in a PVOX file.
type Section struct {
	Name       string // four ASCII letters
	RecordSize int    // in bytes; 0 if records vary
}

// Type returns the number by which a file's directory knows s.
func (s Section) Type() uint32 {
	var name [4]byte
	copy(name[:], s.Name)
	return binary.LittleEndian.Uint32(name[:])
}

// Sections returns the sections of a PVOX 1.0 file: the 13 that every file has,
// then BOND, then the five that come with collision.
func Sections() []Section {
	var sections []Section
	for _, use := range new(TechnicalProfile).sections() {
		sections = append(sections, use.Section)
	}
	return sections
}

// A sectionUse says how much of a section one file has.
type sectionUse struct {
	Section
	count int // of records, or the least bytes if records vary
}

func (u sectionUse) length() int { return max(u.RecordSize, 1) * u.count }

const requiredSections = 13

// sections counts what the file that p describes holds of each section.
// An optional section is present if its count is above zero.
func (p *TechnicalProfile) sections() [19]sectionUse {
	roots := p.PartitionCount * p.LODCount
	collisionRoots, collisionSpans := 0, 0
	if p.HasCollision {
		collisionRoots, collisionSpans = roots, p.LevelSpanRecordCount
	}
	return [...]sectionUse{
		{Section{"PART", 128}, p.PartitionCount},
		{Section{"LODS", 128}, p.LODCount},
		{Section{"ROOT", 64}, roots},
		{Section{"LEVL", 32}, p.LevelSpanRecordCount},
		{Section{"NODE", 32}, p.HierarchyNodeCount},
		{Section{"BRIK", 96}, p.BrickCount},
		{Section{"DATA", 0}, 128*p.BrickCount + 16*p.EncodedSurfaceSampleCount},
		{Section{"SURF", 128}, p.SurfacePropertyCount},
		{Section{"PHYS", 256}, p.PhysicalPaletteRecordCount},
		{Section{"PEVI", 96}, p.PhysicalEvidenceRecordCount},
		{Section{"REGN", 128}, p.MaterialRegionCount},
		{Section{"LAYR", 64}, p.InteriorLayerRecordCount},
		{Section{"MASS", 128}, p.MassPropertyRecordCount},
		{Section{"BOND", 32}, p.BondRecordCount},
		{Section{"CROT", 64}, collisionRoots},
		{Section{"CLEV", 32}, collisionSpans},
		{Section{"CNOD", 32}, p.CollisionHierarchyNodeCount},
		{Section{"CBRK", 96}, p.CollisionBrickCount},
		{Section{"CDAT", 0}, 128*p.CollisionBrickCount + 4*p.CollisionEncodedSurfaceSampleCount},
	}
}

func aligned(length int) int {
	return (length + sectionAlignment - 1) / sectionAlignment * sectionAlignment
}
