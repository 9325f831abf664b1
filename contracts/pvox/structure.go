package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// StructuralEvidence is a reviewer's approval of one table of a file.
type StructuralEvidence struct {
	// Kind names the table: mass properties, bonds or interior layers.
	Kind StructureKind `json:"kind"`

	// SubjectContentHash names the file that was examined, by the BinaryClosureHash
	// of its [AssetManifest].
	SubjectContentHash contracts.Hash `json:"subjectContentHash"`

	// PhysicalInventoryHash is the InventoryHash of the manifest's
	// [RegionInventory].
	PhysicalInventoryHash contracts.Hash `json:"physicalInventoryHash"`

	// RecordCount is the number of records in the table, which the
	// [TechnicalProfile] also gives.
	RecordCount int `json:"recordCount" minimum:"0" maximum:"524288"`

	// EvidenceHash is the reviewer's own hash of the findings. It cannot be
	// recomputed here.
	EvidenceHash contracts.Hash `json:"evidenceHash"`

	ReviewerID Token               `json:"reviewerId"`
	ReviewedAt contracts.Timestamp `json:"reviewedAt"`

	// ReviewToken is the reviewer's signature, which only the host can verify.
	ReviewToken contracts.SignedToken `json:"reviewToken"`
}

// A StructureKind names the table that [StructuralEvidence] is about.
type StructureKind string

// The reviewed tables.
const (
	StructureMassProperties StructureKind = "mass-properties"
	StructureBondGraph      StructureKind = "bond-graph"
	StructureInteriorLayers StructureKind = "interior-layers"
)

// Constraint implements [schema.Constrained].
func (StructureKind) Constraint() schema.Constraint {
	return schema.Enum(StructureMassProperties, StructureBondGraph, StructureInteriorLayers)
}

// A structure is one reviewed table of the file.
type structure struct {
	path     string
	evidence *StructuralEvidence
	kind     StructureKind
	count    int
	countKey string
}

func (m *ProcessingManifest) structures() [3]structure {
	p := &m.TechnicalProfile
	return [...]structure{
		{"/massPropertiesEvidence", &m.MassPropertiesEvidence, StructureMassProperties, p.MassPropertyRecordCount, "/technicalProfile/massPropertyRecordCount"},
		{"/bondGraphEvidence", &m.BondGraphEvidence, StructureBondGraph, p.BondRecordCount, "/technicalProfile/bondRecordCount"},
		{"/interiorLayerEvidence", &m.InteriorLayerEvidence, StructureInteriorLayers, p.InteriorLayerRecordCount, "/technicalProfile/interiorLayerRecordCount"},
	}
}

func (m *ProcessingManifest) checkStructures(f *schema.Faults) {
	for _, s := range m.structures() {
		f.In(s.path, func() { f.Equal(s.evidence.RecordCount == s.count, "/recordCount", s.countKey) })
		if m.Supports(CapabilityDestruction) {
			checkAtLeast(f, s.countKey, s.count, 1, "1, as destruction is supported")
		}
	}
}
