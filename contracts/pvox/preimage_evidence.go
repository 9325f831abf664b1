package pvox

import (
	"encoding/json"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// This file holds the preimages of the evidence about a file.

// A CapabilitySetPreimage is the preimage of a manifest's capabilityEvidenceSetHash.
// Its assessments are in the order of [Capabilities].
type CapabilitySetPreimage struct {
	// SubjectBinaryClosureHash is the BinaryClosureHash of the file that was
	// examined.
	SubjectBinaryClosureHash contracts.Hash `json:"subjectBinaryClosureHash"`

	// Assessments has each [CapabilityAssessment] as JSON.
	Assessments []json.RawMessage `json:"assessments" minItems:"9" maxItems:"9"`
}

// Rules implements [schema.Ruler].
func (p *CapabilitySetPreimage) Rules(f *schema.Faults) {
	for i, raw := range p.Assessments {
		var item struct {
			Capability Capability `json:"capability"`
		}
		f.InItem("/assessments", i, func() {
			checkObject(f, raw)
			f.Equal(jsonx.Unmarshal(raw, &item) == nil && item.Capability == capabilities[i], "/capability", strconv.Quote(string(capabilities[i])))
		})
	}
}

func (CapabilitySetPreimage) domain() Domain { return DomainCapabilitySet }

func (p CapabilitySetPreimage) write(w *frame) {
	w.hashes(p.SubjectBinaryClosureHash)
	w.jsonList(p.Assessments)
}

// An InventoryPreimage is the preimage of a region inventory's inventoryHash.
type InventoryPreimage struct {
	InventoryVersion string `json:"inventoryVersion"`

	// SubjectBinaryClosureHash is the BinaryClosureHash of the file that was
	// examined.
	SubjectBinaryClosureHash contracts.Hash `json:"subjectBinaryClosureHash"`

	// ValidationEvidenceHash is that of the [RegionInventory].
	ValidationEvidenceHash contracts.Hash `json:"validationEvidenceHash"`

	Entries []InventoryEntry `json:"entries" minItems:"1" maxItems:"64"`
}

// An InventoryEntry is a [Region] in an [InventoryPreimage].
type InventoryEntry struct {
	// RegionIndex is the region's position in its inventory, from 0.
	RegionIndex int `json:"regionIndex"`

	// PhysicalPaletteIndex is the position of the region's material in the file's
	// table of physical materials.
	PhysicalPaletteIndex uint32 `json:"physicalPaletteIndex"`

	RegionMaterial
}

// A RegionMaterial is the pair of ids by which a preimage knows a region.
type RegionMaterial struct {
	RegionID   string `json:"regionId"`
	MaterialID string `json:"materialId"`
}

// Rules implements [schema.Ruler].
func (p *InventoryPreimage) Rules(f *schema.Faults) {
	for i, e := range p.Entries {
		f.InItem("/entries", i, func() { rule.Position(f, "/regionIndex", e.RegionIndex, i) })
	}
}

func (InventoryPreimage) domain() Domain { return DomainPhysicalInventory }

func (p InventoryPreimage) write(w *frame) {
	w.text(p.InventoryVersion)
	w.hashes(p.SubjectBinaryClosureHash, p.ValidationEvidenceHash)
	w.count(len(p.Entries))
	for _, e := range p.Entries {
		w.u32(uint32(e.RegionIndex))
		w.u32(e.PhysicalPaletteIndex)
		w.text(e.RegionID)
		w.text(e.MaterialID)
	}
}

// A PhysicalEvidencePreimage is the preimage of a manifest's physicalEvidenceHash.
// Regions only gives the order of Evidence, and is not hashed.
type PhysicalEvidencePreimage struct {
	// PhysicalInventoryHash is the InventoryHash of the manifest's
	// [RegionInventory].
	PhysicalInventoryHash contracts.Hash `json:"physicalInventoryHash"`

	// Regions are the entries of that inventory, in order.
	Regions []RegionMaterial `json:"orderedRegionMaterials" minItems:"1" maxItems:"64" uniqueItems:"true"`

	// Evidence has each [PhysicalEvidence] as JSON, sorted by region and then by
	// property.
	Evidence []json.RawMessage `json:"orderedCanonicalEvidence" maxItems:"1216"`
}

// Rules implements [schema.Ruler].
func (p *PhysicalEvidencePreimage) Rules(f *schema.Faults) {
	order := evidenceOrder{regions: p.Regions}
	for i, raw := range p.Evidence {
		var item struct {
			RegionID   *string  `json:"regionId"`
			MaterialID *string  `json:"materialId"`
			Property   Property `json:"property"`
		}
		f.InItem("/orderedCanonicalEvidence", i, func() {
			checkObject(f, raw)
			if jsonx.Unmarshal(raw, &item) != nil || item.RegionID == nil || item.MaterialID == nil {
				f.Add("", schema.CodeRequired, "must have the strings regionId, materialId and property")
				return
			}
			order.next(f, RegionMaterial{*item.RegionID, *item.MaterialID}, item.Property)
		})
	}
}

func (PhysicalEvidencePreimage) domain() Domain { return DomainPhysicalEvidence }

func (p PhysicalEvidencePreimage) write(w *frame) {
	w.hashes(p.PhysicalInventoryHash)
	w.jsonList(p.Evidence)
}

// A ProcessingClosurePreimage is the preimage of a manifest's processingClosureHash.
type ProcessingClosurePreimage struct {
	BinaryClosureHash contracts.Hash `json:"binaryClosureHash"`

	// RequestSemanticProfileHash is the hash of the [Request] that this answers.
	RequestSemanticProfileHash contracts.Hash `json:"requestSemanticProfileHash"`

	// TechnicalProfile is the manifest's [TechnicalProfile] as JSON.
	TechnicalProfile json.RawMessage `json:"technicalProfile"`

	// PVOXValidationEvidenceHash is the ValidationEvidenceHash of the
	// [AssetManifest].
	PVOXValidationEvidenceHash contracts.Hash `json:"pvoxValidationEvidenceHash"`

	// PhysicalInventoryValidationEvidenceHash is the ValidationEvidenceHash of the
	// [RegionInventory].
	PhysicalInventoryValidationEvidenceHash contracts.Hash `json:"physicalInventoryValidationEvidenceHash"`

	// CapabilitySetHash is the manifest's CapabilityEvidenceSetHash.
	CapabilitySetHash contracts.Hash `json:"capabilitySetHash"`

	// PhysicalInventoryHash is the InventoryHash of the manifest's
	// [RegionInventory].
	PhysicalInventoryHash contracts.Hash `json:"physicalInventoryHash"`

	PhysicalEvidenceHash contracts.Hash `json:"physicalEvidenceHash"`

	// MassPropertiesEvidenceHash and the next two fields are the EvidenceHash of
	// each [StructuralEvidence].
	MassPropertiesEvidenceHash contracts.Hash `json:"massPropertiesEvidenceHash"`
	BondGraphEvidenceHash      contracts.Hash `json:"bondGraphEvidenceHash"`
	InteriorLayerEvidenceHash  contracts.Hash `json:"interiorLayerEvidenceHash"`

	// CompilerEvidenceHash is the EvidenceHash of the manifest's Converter.
	CompilerEvidenceHash contracts.Hash `json:"compilerEvidenceHash"`

	// FidelityEvidenceHash is the EvidenceHash of the manifest's [FidelityEvidence].
	FidelityEvidenceHash contracts.Hash `json:"fidelityEvidenceHash"`
}

// Rules implements [schema.Ruler].
func (p *ProcessingClosurePreimage) Rules(f *schema.Faults) {
	f.In("/technicalProfile", func() { checkObject(f, p.TechnicalProfile) })
}

func (ProcessingClosurePreimage) domain() Domain { return DomainProcessingClosure }

func (p ProcessingClosurePreimage) write(w *frame) {
	w.hashes(p.BinaryClosureHash, p.RequestSemanticProfileHash)
	w.json(p.TechnicalProfile)
	w.hashes(p.PVOXValidationEvidenceHash, p.PhysicalInventoryValidationEvidenceHash,
		p.CapabilitySetHash, p.PhysicalInventoryHash, p.PhysicalEvidenceHash,
		p.MassPropertiesEvidenceHash, p.BondGraphEvidenceHash, p.InteriorLayerEvidenceHash,
		p.CompilerEvidenceHash, p.FidelityEvidenceHash)
}

// An AssemblyClosurePreimage is the preimage of a manifest's assemblyClosureHash.
// A leaf has one too, with no children.
type AssemblyClosurePreimage struct {
	// OwnBinaryClosureHash is the BinaryClosureHash of the manifest itself, not of a
	// child.
	OwnBinaryClosureHash contracts.Hash `json:"ownBinaryClosureHash"`

	// Children has each [Child] as JSON, in the manifest's order.
	Children []json.RawMessage `json:"orderedChildren" maxItems:"256"`
}

// Rules implements [schema.Ruler].
func (p *AssemblyClosurePreimage) Rules(f *schema.Faults) {
	for i, raw := range p.Children {
		f.InItem("/orderedChildren", i, func() { checkObject(f, raw) })
	}
	if f.Err() == nil {
		_, err := CanonicalJSON(marshal(&p.Children))
		f.Include("/orderedChildren", err)
	}
}

func (AssemblyClosurePreimage) domain() Domain { return DomainAssemblyClosure }

func (p AssemblyClosurePreimage) write(w *frame) {
	w.hashes(p.OwnBinaryClosureHash)
	w.count(len(p.Children))
	w.json(marshal(&p.Children)) // one array, unlike the other lists
}

// An EvaluationClosurePreimage is the preimage of a candidate's evaluationClosureHash.
type EvaluationClosurePreimage struct {
	// FidelityEvidenceHash is the EvidenceHash of the manifest's [FidelityEvidence].
	FidelityEvidenceHash contracts.Hash `json:"fidelityEvidenceHash"`

	// PhysicalEvidenceHash is the manifest's hash of the same name.
	PhysicalEvidenceHash contracts.Hash `json:"physicalEvidenceHash"`

	// CapabilitySetHash is the manifest's CapabilityEvidenceSetHash.
	CapabilitySetHash contracts.Hash `json:"capabilitySetHash"`

	// RenderEvidenceHash is the EvidenceHash of the candidate's [RenderEvidence].
	RenderEvidenceHash contracts.Hash `json:"renderEvidenceHash"`
}

func (EvaluationClosurePreimage) domain() Domain { return DomainEvaluationClosure }

func (p EvaluationClosurePreimage) write(w *frame) {
	w.hashes(p.FidelityEvidenceHash, p.PhysicalEvidenceHash, p.CapabilitySetHash, p.RenderEvidenceHash)
}
