package pvox

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// This file holds the rules of a ProcessingManifest for its physical evidence.

func (m *ProcessingManifest) checkRegions(f *schema.Faults) {
	p, entries := &m.TechnicalProfile, m.PhysicalRegionInventory.Entries
	f.Equal(p.MaterialRegionCount == len(entries), "/technicalProfile/materialRegionCount", "the number of physicalRegionInventory.entries")
	for i := range entries {
		f.InItem("/physicalRegionInventory/entries", i, func() {
			f.Check(entries[i].PhysicalPaletteIndex < p.PhysicalPaletteRecordCount, "/physicalPaletteIndex", schema.CodeMaximum,
				"must be below technicalProfile.physicalPaletteRecordCount")
		})
	}
}

// checkPhysicalProperties checks that the evidence is in order, and that every
// region has reliable values of what the supported capabilities need.
func (m *ProcessingManifest) checkPhysicalProperties(f *schema.Faults) {
	const path = "/physicalProperties"
	f.Equal(m.TechnicalProfile.PhysicalEvidenceRecordCount == len(m.PhysicalProperties),
		"/technicalProfile/physicalEvidenceRecordCount", "the number of physicalProperties")

	var wanted [len(properties)]int // how many regions still lack each property
	for i := range properties {
		if slices.ContainsFunc(properties[i].neededBy, m.Supports) {
			wanted[i] = len(m.PhysicalRegionInventory.Entries)
		}
	}
	order, inOrder := evidenceOrder{regions: m.PhysicalRegionInventory.regionMaterials()}, true
	for i := 0; i < len(m.PhysicalProperties) && inOrder; i++ {
		e := &m.PhysicalProperties[i]
		f.InItem(path, i, func() {
			inOrder = order.next(f, RegionMaterial{string(e.RegionID), string(e.MaterialID)}, e.Property)
			if p := e.Property.position(); wanted[p] > 0 {
				e.checkReliable(f, properties[p].critical)
				wanted[p]--
			}
		})
	}
	for i, regions := range wanted {
		if regions > 0 && inOrder {
			f.Add(path, schema.CodeContains, "must give the "+string(properties[i].name)+" of every region, as a supported capability relies on it")
		}
	}
}
