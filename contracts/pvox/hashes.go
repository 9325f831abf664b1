package pvox

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
)

// This file says which fields of a record enter which hash. Verify and Seal
// both work from it.

// A derived is one hash of a record that can be computed from the record.
type derived struct {
	path        string
	hash        *contracts.Hash
	attestation *Attestation // nil if it has none
	domain      Domain
	inputs      func() preimage
}

// whole returns the hash of a record over its own JSON.
func whole[T any](record *T, domain Domain, path string, hash *contracts.Hash, attestation *Attestation) derived {
	return derived{path, hash, attestation, domain, func() preimage { return RecordPreimage{domain, marshal(record)} }}
}

func marshalEach[T any](items []T) []json.RawMessage {
	values := make([]json.RawMessage, len(items))
	for i := range items {
		values[i] = marshal(&items[i])
	}
	return values
}

func (r *Request) hash() derived {
	return whole(r, DomainRequestSemanticProfile, "/requestSemanticProfileHash", &r.RequestSemanticProfileHash, nil)
}

func (m *MatchAssessment) hash() derived {
	return derived{"/requestSemanticProfileHash", &m.RequestSemanticProfileHash, nil, DomainRequestSemanticProfile, func() preimage {
		return profileText(m.RequestSemanticProfileCanonical)
	}}
}

// Each list of hashes is in the order in which they depend on one another.

func (m *AssetManifest) hashes() []derived {
	return []derived{
		{"/pageSetHash", &m.PageSetHash, nil, DomainPageSet, m.pageSet},
		{"/binaryClosureHash", &m.BinaryClosureHash, nil, DomainBinaryClosure, m.binaryClosure},
	}
}

func (m *AssetManifest) pageSet() preimage {
	pages := make([]PageSetEntry, len(m.Pages))
	for i, p := range m.Pages {
		pages[i] = PageSetEntry{p.PageIndex, p.ByteOffset, p.ByteLength, p.SHA256}
	}
	return PageSetPreimage{pages}
}

func (m *AssetManifest) binaryClosure() preimage {
	return BinaryClosurePreimage{
		m.SourceContentHash, m.CanonicalDocumentHash, m.CompilationInputHash, m.RuntimeRequestProfileHash,
		m.Artifact.SHA256, m.RootHash, m.DirectoryHash, m.PageSetHash,
	}
}

func (v *RegionInventory) hash() derived {
	return derived{"/inventoryHash", &v.InventoryHash, &v.InventoryHashAttestation, DomainPhysicalInventory, func() preimage {
		entries := make([]InventoryEntry, len(v.Entries))
		for i, ids := range v.regionMaterials() {
			entries[i] = InventoryEntry{v.Entries[i].RegionIndex, uint32(v.Entries[i].PhysicalPaletteIndex), ids}
		}
		return InventoryPreimage{v.InventoryVersion, v.SubjectContentHash, v.ValidationEvidenceHash, entries}
	}}
}

func (m *ProcessingManifest) hashes() []derived {
	return []derived{
		{"/capabilityEvidenceSetHash", &m.CapabilityEvidenceSetHash, &m.CapabilityEvidenceSetAttestation, DomainCapabilitySet, m.capabilitySet},
		{"/physicalEvidenceHash", &m.PhysicalEvidenceHash, &m.PhysicalEvidenceAttestation, DomainPhysicalEvidence, m.physicalEvidence},
		{"/processingClosureHash", &m.ProcessingClosureHash, &m.ProcessingClosureAttestation, DomainProcessingClosure, m.processingClosure},
		{"/assemblyClosureHash", &m.AssemblyClosureHash, &m.AssemblyClosureAttestation, DomainAssemblyClosure, m.assemblyClosure},
	}
}

func (m *ProcessingManifest) capabilitySet() preimage {
	return CapabilitySetPreimage{m.BinaryClosureHash, marshalEach(m.Capabilities[:])}
}

func (m *ProcessingManifest) physicalEvidence() preimage {
	inventory := &m.PhysicalRegionInventory
	return PhysicalEvidencePreimage{inventory.InventoryHash, inventory.regionMaterials(), marshalEach(m.PhysicalProperties)}
}

func (m *ProcessingManifest) processingClosure() preimage {
	return ProcessingClosurePreimage{
		BinaryClosureHash:                       m.BinaryClosureHash,
		RequestSemanticProfileHash:              m.RequestSemanticProfileHash,
		TechnicalProfile:                        marshal(&m.TechnicalProfile),
		PVOXValidationEvidenceHash:              m.PVOX.ValidationEvidenceHash,
		PhysicalInventoryValidationEvidenceHash: m.PhysicalRegionInventory.ValidationEvidenceHash,
		CapabilitySetHash:                       m.CapabilityEvidenceSetHash,
		PhysicalInventoryHash:                   m.PhysicalRegionInventory.InventoryHash,
		PhysicalEvidenceHash:                    m.PhysicalEvidenceHash,
		MassPropertiesEvidenceHash:              m.MassPropertiesEvidence.EvidenceHash,
		BondGraphEvidenceHash:                   m.BondGraphEvidence.EvidenceHash,
		InteriorLayerEvidenceHash:               m.InteriorLayerEvidence.EvidenceHash,
		CompilerEvidenceHash:                    m.Converter.EvidenceHash,
		FidelityEvidenceHash:                    m.Fidelity.EvidenceHash,
	}
}

func (m *ProcessingManifest) assemblyClosure() preimage {
	return AssemblyClosurePreimage{m.BinaryClosureHash, marshalEach(m.Children)}
}

func (c *Candidate) hashes() []derived {
	m, render := &c.ProcessingManifest, &c.RenderEvidence
	return []derived{
		whole(render, DomainRenderEvidence, "/renderEvidence/evidenceHash", &render.EvidenceHash, &render.EvidenceHashAttestation),
		{"/evaluationClosureHash", &c.EvaluationClosureHash, &c.EvaluationClosureAttestation, DomainEvaluationClosure, func() preimage {
			return EvaluationClosurePreimage{m.Fidelity.EvidenceHash, m.PhysicalEvidenceHash, m.CapabilityEvidenceSetHash, render.EvidenceHash}
		}},
	}
}

func (b *ConfirmationBinding) hash() derived {
	return whole(b, DomainConfirmationBinding, "/bindingHash", &b.BindingHash, &b.BindingHashAttestation)
}

func (p *PromotionReceipt) hash() derived {
	return whole(p, DomainPublication, "/publicationHash", &p.PublicationHash, &p.PublicationHashAttestation)
}

func (j *EditJournal) hashes() []derived {
	return []derived{
		{"/resultingRootHash", &j.ResultingRootHash, &j.ResultingRootHashAttestation, DomainEditOverlayRoot, func() preimage {
			return OverlayRootPreimage{
				j.BaseContentHash, j.BasePageSetHash, string(j.PlacementID), string(j.GridVersion),
				j.ExpectedRevision, j.ResultingRevision, j.PreviousJournalHash, j.ExpectedRootHash, j.Patches,
			}
		}},
		whole(j, DomainEditJournal, "/journalHash", &j.JournalHash, &j.JournalHashAttestation),
	}
}
