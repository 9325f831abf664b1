package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A RegionInventory lists the material regions of a file.
type RegionInventory struct {
	InventoryVersion         string         `json:"inventoryVersion" const:"plasius.pvox-physical-region-inventory/1"`
	SubjectContentHash       contracts.Hash `json:"subjectContentHash"`
	InventoryHash            contracts.Hash `json:"inventoryHash"`
	InventoryHashAttestation Attestation    `json:"inventoryHashAttestation"`
	ValidationEvidenceHash   contracts.Hash `json:"validationEvidenceHash"`
	Entries                  []Region       `json:"entries" minItems:"1" maxItems:"64"`
}

// A Region is one part of a model that is made of one material. No two regions
// of an inventory share both ids.
type Region struct {
	RegionIndex          int   `json:"regionIndex" minimum:"0" maximum:"63"`
	PhysicalPaletteIndex int   `json:"physicalPaletteIndex" minimum:"0" maximum:"63"`
	RegionID             Token `json:"regionId"`
	MaterialID           Token `json:"materialId"`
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
