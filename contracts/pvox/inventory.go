package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A RegionInventory lists the material regions of a file.
type RegionInventory struct {
	InventoryVersion string `json:"inventoryVersion" const:"plasius.pvox-physical-region-inventory/1"`

	// SubjectContentHash names the file that was examined, by the BinaryClosureHash
	// of its [AssetManifest].
	SubjectContentHash contracts.Hash `json:"subjectContentHash"`

	// InventoryHash covers the subject, the validation evidence and the entries; see
	// [InventoryPreimage].
	InventoryHash contracts.Hash `json:"inventoryHash"`

	// InventoryHashAttestation signs InventoryHash.
	InventoryHashAttestation Attestation `json:"inventoryHashAttestation"`

	// ValidationEvidenceHash repeats the hash of the same name in the file's
	// [AssetManifest].
	ValidationEvidenceHash contracts.Hash `json:"validationEvidenceHash"`

	// Entries has one item for each material region of the file.
	Entries []Region `json:"entries" minItems:"1" maxItems:"64"`
}

// A Region is one part of a model that is made of one material. No two regions
// of an inventory share both ids.
type Region struct {
	// RegionIndex is the region's position in its inventory, from 0.
	RegionIndex int `json:"regionIndex" minimum:"0" maximum:"63"`

	// PhysicalPaletteIndex is the position of the region's material in the file's
	// table of physical materials.
	PhysicalPaletteIndex int `json:"physicalPaletteIndex" minimum:"0" maximum:"63"`

	RegionID   Token `json:"regionId"`
	MaterialID Token `json:"materialId"`
}

// Conditions implements [schema.Conditional].
func (RegionInventory) Conditions() []schema.Condition {
	return []schema.Condition{inDomain("/inventoryHashAttestation", DomainPhysicalInventory)}
}

// Rules implements [schema.Ruler].
func (v *RegionInventory) Rules(f *schema.Faults) {
	v.InventoryHashAttestation.check(f, "/inventoryHashAttestation", v.InventoryHash)
	seen := make(map[[2]Token]bool, len(v.Entries))
	for i, e := range v.Entries {
		ids := [2]Token{e.RegionID, e.MaterialID}
		f.InItem("/entries", i, func() {
			rule.Position(f, "/regionIndex", e.RegionIndex, i)
			f.Check(!seen[ids], "", schema.CodeUniqueItems, "must differ from every earlier entry in regionId or materialId")
		})
		seen[ids] = true
	}
}

func (v *RegionInventory) regionMaterials() []RegionMaterial {
	pairs := make([]RegionMaterial, len(v.Entries))
	for i, e := range v.Entries {
		pairs[i] = RegionMaterial{string(e.RegionID), string(e.MaterialID)}
	}
	return pairs
}
