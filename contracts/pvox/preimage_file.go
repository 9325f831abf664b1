package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// This file holds the preimages of a PVOX file and of edits to it.

// A SectionPreimage is the preimage of one section's hash.
type SectionPreimage struct {
	SectionType    uint32 `json:"sectionType"` // see [Section.Type]
	SectionVersion uint16 `json:"sectionVersion"`
	Bytes          []byte `json:"-"`
}

// Rules implements [schema.Ruler].
func (p *SectionPreimage) Rules(f *schema.Faults) {
	f.Check(len(p.Bytes) <= MaxPages*PageSize, "/bytes", schema.CodeSize, "must be at most 171966464 bytes")
}

func (SectionPreimage) domain() Domain { return DomainSection }

func (p SectionPreimage) write(w *frame) {
	w.u32(p.SectionType)
	w.u16(p.SectionVersion)
	w.u64(uint64(len(p.Bytes)))
	w.raw(p.Bytes)
}

// A DirectoryPreimage is the preimage of a file's directoryHash.
type DirectoryPreimage struct {
	EntryCount int    `json:"entryCount" minimum:"1" maximum:"64"`
	Bytes      []byte `json:"-"`
}

func (DirectoryPreimage) domain() Domain { return DomainDirectory }

// Rules implements [schema.Ruler].
func (p *DirectoryPreimage) Rules(f *schema.Faults) {
	f.Check(len(p.Bytes) == p.EntryCount*DirectoryEntrySize, "/bytes", schema.CodeSize, "must be 128 bytes for each entry")
}

func (p DirectoryPreimage) write(w *frame) {
	w.u16(uint16(p.EntryCount))
	w.u16(DirectoryEntrySize)
	w.raw(p.Bytes)
}

// A RootPreimage is the preimage of a file's rootHash. Its sections ascend by
// type and then version.
type RootPreimage struct {
	Header   RootHeader    `json:"header"`
	Sections []SectionHash `json:"sections" maxItems:"64"`
}

// A SectionHash is one section in a [RootPreimage].
type SectionHash struct {
	SectionType    uint32         `json:"sectionType"`
	SectionVersion uint16         `json:"sectionVersion"`
	SectionHash    contracts.Hash `json:"sectionHash"`
}

func (s SectionHash) rank() uint64 { return uint64(s.SectionType)<<16 | uint64(s.SectionVersion) }

// Rules implements [schema.Ruler].
func (p *RootPreimage) Rules(f *schema.Faults) {
	f.Equal(p.Header.SectionCount == len(p.Sections), "/header/sectionCount", "the number of sections")
	for i := 1; i < len(p.Sections); i++ {
		f.InItem("/sections", i, func() {
			f.Check(p.Sections[i-1].rank() < p.Sections[i].rank(), "", schema.CodeOrder, "must sort after the previous section by type, then version")
		})
	}
}

func (RootPreimage) domain() Domain { return DomainRoot }

func (p RootPreimage) write(w *frame) {
	w.raw(p.Header.encode())
	for _, s := range p.Sections {
		w.u32(s.SectionType)
		w.u16(s.SectionVersion)
		w.hashes(s.SectionHash)
	}
}

// A PageSetPreimage is the preimage of an asset manifest's pageSetHash.
type PageSetPreimage struct {
	Pages []PageSetEntry `json:"pages" minItems:"1" maxItems:"2624"`
}

// A PageSetEntry is the part of a [Page] that is hashed.
type PageSetEntry struct {
	PageIndex  int            `json:"pageIndex"`
	ByteOffset int            `json:"byteOffset"`
	ByteLength int            `json:"byteLength" const:"65536"`
	PageSHA256 contracts.Hash `json:"pageSha256"`
}

// Rules implements [schema.Ruler].
func (p *PageSetPreimage) Rules(f *schema.Faults) {
	for i, page := range p.Pages {
		f.InItem("/pages", i, func() { checkPagePlace(f, page.PageIndex, page.ByteOffset, i) })
	}
}

func (PageSetPreimage) domain() Domain { return DomainPageSet }

func (p PageSetPreimage) write(w *frame) {
	w.count(len(p.Pages))
	for _, page := range p.Pages {
		w.u32(uint32(page.PageIndex))
		w.u64(uint64(page.ByteOffset))
		w.u32(uint32(page.ByteLength))
		w.hashes(page.PageSHA256)
	}
}

// A BinaryClosurePreimage is the preimage of an asset manifest's binaryClosureHash.
type BinaryClosurePreimage struct {
	SourceContentHash         contracts.Hash `json:"sourceContentHash"`
	CanonicalDocumentHash     contracts.Hash `json:"canonicalDocumentHash"`
	CompilationInputHash      contracts.Hash `json:"compilationInputHash"`
	RuntimeRequestProfileHash contracts.Hash `json:"runtimeRequestProfileHash"`
	ArtifactSHA256            contracts.Hash `json:"artifactSha256"`
	RootHash                  contracts.Hash `json:"rootHash"`
	DirectoryHash             contracts.Hash `json:"directoryHash"`
	PageSetHash               contracts.Hash `json:"pageSetHash"`
}

func (BinaryClosurePreimage) domain() Domain { return DomainBinaryClosure }

func (p BinaryClosurePreimage) write(w *frame) {
	w.hashes(p.SourceContentHash, p.CanonicalDocumentHash, p.CompilationInputHash, p.RuntimeRequestProfileHash,
		p.ArtifactSHA256, p.RootHash, p.DirectoryHash, p.PageSetHash)
}

// An OverlayRootPreimage is the preimage of a journal's resultingRootHash.
type OverlayRootPreimage struct {
	BaseContentHash     contracts.Hash `json:"baseContentHash"`
	BasePageSetHash     contracts.Hash `json:"basePageSetHash"`
	PlacementID         string         `json:"placementId"`
	GridVersion         string         `json:"gridVersion"`
	ExpectedRevision    int64          `json:"expectedRevision" minimum:"0"`
	ResultingRevision   int64          `json:"resultingRevision"`
	PreviousJournalHash contracts.Hash `json:"previousJournalHash"`
	ExpectedRootHash    contracts.Hash `json:"expectedRootHash"`
	Patches             []Patch        `json:"orderedPatches" minItems:"1" maxItems:"4096"`
}

// Rules implements [schema.Ruler].
func (p *OverlayRootPreimage) Rules(f *schema.Faults) {
	checkNextRevision(f, p.ExpectedRevision, p.ResultingRevision)
	checkPatchOrder(f, "/orderedPatches", p.Patches)
}

func (OverlayRootPreimage) domain() Domain { return DomainEditOverlayRoot }

func (p OverlayRootPreimage) write(w *frame) {
	w.hashes(p.BaseContentHash, p.BasePageSetHash)
	w.text(p.PlacementID)
	w.text(p.GridVersion)
	w.u64(uint64(p.ExpectedRevision))
	w.u64(uint64(p.ResultingRevision))
	w.hashes(p.PreviousJournalHash, p.ExpectedRootHash)
	w.jsonList(marshalEach(p.Patches))
}
