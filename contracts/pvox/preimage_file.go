package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// This file holds the preimages of a PVOX file and of edits to it.

// A SectionPreimage is the preimage of one section's hash.
type SectionPreimage struct {
	// SectionType is the section's name as a number; see [Section.Type].
	SectionType uint32 `json:"sectionType"`

	SectionVersion uint16 `json:"sectionVersion"`

	// Bytes is the content of the section, as it is in the file.
	Bytes []byte `json:"-"`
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
	// EntryCount is the number of sections.
	EntryCount int `json:"entryCount" minimum:"1" maximum:"64"`

	// Bytes is the directory as it is in the file: [DirectoryEntrySize] bytes for
	// each entry.
	Bytes []byte `json:"-"`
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
	Header RootHeader `json:"header"`

	// Sections has one item for each section that Header counts.
	Sections []SectionHash `json:"sections" maxItems:"64"`
}

// A SectionHash is one section in a [RootPreimage].
type SectionHash struct {
	// SectionType is the section's name as a number; see [Section.Type].
	SectionType uint32 `json:"sectionType"`

	SectionVersion uint16 `json:"sectionVersion"`

	// SectionHash is the hash of the section's [SectionPreimage].
	SectionHash contracts.Hash `json:"sectionHash"`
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
	// PageIndex is the page's position in the file, from 0.
	PageIndex int `json:"pageIndex"`

	// ByteOffset is where the page starts in the file: PageIndex times [PageSize].
	ByteOffset int `json:"byteOffset"`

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
	// SourceContentHash is the SHA-256 of the source file that was compiled.
	SourceContentHash contracts.Hash `json:"sourceContentHash"`

	// CanonicalDocumentHash is the compiler's hash of its normalized form of the
	// source. It cannot be recomputed here.
	CanonicalDocumentHash contracts.Hash `json:"canonicalDocumentHash"`

	// CompilationInputHash is the compiler's hash of its inputs. It cannot be
	// recomputed here.
	CompilationInputHash contracts.Hash `json:"compilationInputHash"`

	// RuntimeRequestProfileHash is the compiler's hash of the runtime profile that
	// it compiled for. It is never recomputed here.
	RuntimeRequestProfileHash contracts.Hash `json:"runtimeRequestProfileHash"`

	// ArtifactSHA256 is the hash of the whole compiled file.
	ArtifactSHA256 contracts.Hash `json:"artifactSha256"`

	// RootHash covers the file's header and the hash of each section; see
	// [RootPreimage].
	RootHash contracts.Hash `json:"rootHash"`

	// DirectoryHash covers the directory, which lists the file's sections; see
	// [DirectoryPreimage].
	DirectoryHash contracts.Hash `json:"directoryHash"`

	// PageSetHash covers the position and hash of every page; see [PageSetPreimage].
	PageSetHash contracts.Hash `json:"pageSetHash"`
}

func (BinaryClosurePreimage) domain() Domain { return DomainBinaryClosure }

func (p BinaryClosurePreimage) write(w *frame) {
	w.hashes(p.SourceContentHash, p.CanonicalDocumentHash, p.CompilationInputHash, p.RuntimeRequestProfileHash,
		p.ArtifactSHA256, p.RootHash, p.DirectoryHash, p.PageSetHash)
}

// An OverlayRootPreimage is the preimage of a journal's resultingRootHash.
type OverlayRootPreimage struct {
	// BaseContentHash is the SHA-256 of the file as compiled, before any edit.
	BaseContentHash contracts.Hash `json:"baseContentHash"`

	// BasePageSetHash is the PageSetHash of that file's [AssetManifest].
	BasePageSetHash contracts.Hash `json:"basePageSetHash"`

	// PlacementID names the copy of the model that stands in a world and is edited.
	PlacementID string `json:"placementId"`

	// GridVersion names the version of the placement's voxel grid. It stays the same
	// through all its edits.
	GridVersion string `json:"gridVersion"`

	// ExpectedRevision is the number of edits before this one.
	ExpectedRevision int64 `json:"expectedRevision" minimum:"0"`

	// ResultingRevision is ExpectedRevision plus one.
	ResultingRevision int64 `json:"resultingRevision"`

	// PreviousJournalHash is the JournalHash of the edit before this one, or
	// [ZeroHash] for the first.
	PreviousJournalHash contracts.Hash `json:"previousJournalHash"`

	// ExpectedRootHash is the placement's root hash before this edit. For the first
	// edit it is the RootHash of the file.
	ExpectedRootHash contracts.Hash `json:"expectedRootHash"`

	// Patches are those of the journal, in its order.
	Patches []Patch `json:"orderedPatches" minItems:"1" maxItems:"4096"`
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
