package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An EditChain is the whole history of one placement, from its first edit.
type EditChain struct {
	// Journals are the edits, oldest first. Each must start from the state that the
	// one before it left.
	Journals []EditJournal `json:"journals" minItems:"1" maxItems:"10000" uniqueBy:"operationId"`

	// BaseManifest describes the file as compiled, before any edit.
	BaseManifest AssetManifest `json:"baseManifest"`
}

// Rules implements [schema.Ruler].
func (c *EditChain) Rules(f *schema.Faults) {
	c.replay(func(i int, before *PlacementState) {
		j := &c.Journals[i]
		f.InItem("/journals", i, func() {
			j.checkFollows(f, &c.BaseManifest, before)
			if i > 0 {
				rule.NotBefore(f, "/recordedAt", j.RecordedAt, c.Journals[i-1].RecordedAt, "that of the previous journal")
			}
		})
	})
}

// State checks c and returns the state that its last journal leaves.
func (c EditChain) State() (PlacementState, error) {
	c, err := schema.Normalize(c)
	if err != nil {
		return PlacementState{}, err
	}
	return *c.replay(func(int, *PlacementState) {}), nil
}

// replay visits each of the one or more journals before applying it, and
// returns the last state.
func (c *EditChain) replay(visit func(i int, before *PlacementState)) *PlacementState {
	state := unedited(&c.BaseManifest, &c.Journals[0])
	for i := range c.Journals {
		visit(i, state)
		state.advance(&c.Journals[i])
	}
	return state
}

// A PlacementState is what the edits so far have made of one placed model.
type PlacementState struct {
	// BaseContentHash is the SHA-256 of the file as compiled, before any edit.
	BaseContentHash contracts.Hash `json:"baseContentHash"`

	// BasePageSetHash is the PageSetHash of that file's [AssetManifest].
	BasePageSetHash contracts.Hash `json:"basePageSetHash"`

	// PlacementID names the copy of the model that stands in a world and is edited.
	PlacementID Token `json:"placementId"`

	// GridVersion names the version of the placement's voxel grid. It stays the same
	// through all its edits.
	GridVersion Token `json:"gridVersion"`

	// Revision is the number of edits so far.
	Revision int64 `json:"revision" minimum:"1"`

	// RootHash is the ResultingRootHash of the latest edit.
	RootHash contracts.Hash `json:"rootHash"`

	// LatestJournalHash is the JournalHash of the latest edit.
	LatestJournalHash contracts.Hash `json:"latestJournalHash"`

	// PageHashes has the current hash of every page of the file, edited or not, in
	// order.
	PageHashes []PageHash `json:"pageHashes" minItems:"1" maxItems:"2624"`
}

// A PageHash is the current hash of one page.
type PageHash struct {
	// PageIndex is the page's position in the file, from 0.
	PageIndex int `json:"pageIndex"`

	SHA256 contracts.Hash `json:"sha256"`
}

// Rules implements [schema.Ruler].
func (s *PlacementState) Rules(f *schema.Faults) {
	for i, page := range s.PageHashes {
		f.InItem("/pageHashes", i, func() { rule.Position(f, "/pageIndex", page.PageIndex, i) })
	}
}

// unedited returns the state that the first journal starts from.
func unedited(base *AssetManifest, first *EditJournal) *PlacementState {
	pages := make([]PageHash, len(base.Pages))
	for i := range base.Pages {
		pages[i] = PageHash{i, base.Pages[i].SHA256}
	}
	return &PlacementState{
		BaseContentHash: base.Artifact.SHA256, BasePageSetHash: base.PageSetHash,
		PlacementID: first.PlacementID, GridVersion: first.GridVersion,
		RootHash: base.RootHash, LatestJournalHash: ZeroHash, PageHashes: pages,
	}
}

// advance applies j in place, so that a chain costs only what its patches do.
// A patch of a page that does not exist is for checkFollows to report.
func (s *PlacementState) advance(j *EditJournal) {
	s.Revision, s.RootHash, s.LatestJournalHash = j.ResultingRevision, j.ResultingRootHash, j.JournalHash
	for _, p := range j.Patches {
		if 0 <= p.ExpectedPageIndex && p.ExpectedPageIndex < len(s.PageHashes) {
			s.PageHashes[p.ExpectedPageIndex].SHA256 = p.ResultingPageHash
		}
	}
}
