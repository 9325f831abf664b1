package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An EditJournal records one change to one placed copy of a model. Parsing one
// alone checks only what it says of itself: see [CheckJournal] and [EditChain].
//
// Patches must arrive sorted by field kind (collision first), level, partition,
// depth and Morton code.
type EditJournal struct {
	JournalVersion string `json:"journalVersion" const:"plasius.pvox-edit-journal/1"`

	// BaseContentHash is the SHA-256 of the file as compiled, before any edit.
	BaseContentHash contracts.Hash `json:"baseContentHash"`

	// BasePageSetHash is the PageSetHash of that file's [AssetManifest].
	BasePageSetHash contracts.Hash `json:"basePageSetHash"`

	// PlacementID names the copy of the model that stands in a world and is edited.
	PlacementID Token `json:"placementId"`

	// GridVersion names the version of the placement's voxel grid. It stays the same
	// through all its edits.
	GridVersion Token `json:"gridVersion"`

	// OperationID names this edit. No other in its chain has the same.
	OperationID Token `json:"operationId"`

	// ExpectedRevision is the number of edits before this one.
	ExpectedRevision int64 `json:"expectedRevision" minimum:"0"`

	// ResultingRevision is ExpectedRevision plus one.
	ResultingRevision int64 `json:"resultingRevision" minimum:"1"`

	// PreviousJournalHash is the JournalHash of the edit before this one, or
	// [ZeroHash] for the first.
	PreviousJournalHash contracts.Hash `json:"previousJournalHash"`

	// ExpectedRootHash is the placement's root hash before this edit. For the first
	// edit it is the RootHash of the file.
	ExpectedRootHash contracts.Hash `json:"expectedRootHash"`

	// ResultingRootHash is the placement's root hash after this edit; see
	// [OverlayRootPreimage].
	ResultingRootHash contracts.Hash `json:"resultingRootHash"`

	// ResultingRootHashAttestation signs ResultingRootHash.
	ResultingRootHashAttestation Attestation `json:"resultingRootHashAttestation"`

	// JournalHash covers the whole journal but itself and the two attestations.
	JournalHash contracts.Hash `json:"journalHash"`

	// JournalHashAttestation signs JournalHash.
	JournalHashAttestation Attestation `json:"journalHashAttestation"`

	// Patches are the changed bricks, at most one on each page.
	Patches []Patch `json:"patches" minItems:"1" maxItems:"4096"`

	// DirtyBounds is the box around what changed, in metres.
	DirtyBounds Bounds `json:"dirtyBoundsMetres"`

	// MassDeltaKg is the mass that the edit added. It is negative if the edit took
	// some away.
	MassDeltaKg float64 `json:"massDeltaKg"`

	RecordedAt contracts.Timestamp `json:"recordedAt"`
}

// Conditions implements [schema.Conditional].
func (EditJournal) Conditions() []schema.Condition {
	return []schema.Condition{
		inDomain("/resultingRootHashAttestation", DomainEditOverlayRoot),
		inDomain("/journalHashAttestation", DomainEditJournal),
		zeroHashWhen(schema.Is("/expectedRevision", 0), "/previousJournalHash"),
	}
}

// Rules implements [schema.Ruler].
func (j *EditJournal) Rules(f *schema.Faults) {
	j.ResultingRootHashAttestation.check(f, "/resultingRootHashAttestation", j.ResultingRootHash)
	j.JournalHashAttestation.check(f, "/journalHashAttestation", j.JournalHash)
	checkNextRevision(f, j.ExpectedRevision, j.ResultingRevision)
	f.Check(j.ResultingRootHash != j.ExpectedRootHash, "/resultingRootHash", schema.CodeForbidden, "must differ from expectedRootHash")
	checkPatchOrder(f, "/patches", j.Patches)
}

func checkNextRevision(f *schema.Faults, expected, resulting int64) {
	f.Equal(resulting == expected+1, "/resultingRevision", "expectedRevision plus 1")
}

// copies ties j to its base and to the state that it starts from.
func (j *EditJournal) copies(c copier, base *AssetManifest, s *PlacementState) {
	claim(c, "/baseContentHash", &j.BaseContentHash, base.Artifact.SHA256, "the base's artifact.sha256")
	mirror(c, "/basePageSetHash", &j.BasePageSetHash, base.PageSetHash, "the base's pageSetHash")
	claim(c, "/placementId", &j.PlacementID, s.PlacementID, "that of the state before it")
	claim(c, "/gridVersion", &j.GridVersion, s.GridVersion, "that of the state before it")
	mirror(c, "/expectedRootHash", &j.ExpectedRootHash, s.RootHash, "the rootHash of the state before it, or at first of the base")
	mirror(c, "/previousJournalHash", &j.PreviousJournalHash, s.LatestJournalHash, "the hash of the journal before it")
}

// checkFollows checks j against a state that has a hash for each page of base.
func (j *EditJournal) checkFollows(f *schema.Faults, base *AssetManifest, s *PlacementState) {
	j.copies(copier{f}, base, s)
	f.Equal(j.ExpectedRevision == s.Revision, "/expectedRevision", "the revision of the state before it, or at first 0")
	for i := range j.Patches {
		p := &j.Patches[i]
		f.InItem("/patches", i, func() {
			if page := p.ExpectedPageIndex; page < len(base.Pages) && p.liesIn(&base.Pages[page]) {
				f.Equal(p.ExpectedPageHash == s.PageHashes[page].SHA256, "/expectedPageHash", "the current hash of that page")
			} else {
				f.Add("/expectedPageIndex", schema.CodeMismatch, "must name the page of the base that holds this brick")
			}
		})
	}
}

// CheckJournal checks j against the model that was placed and the placement's
// current state, which is nil before the first edit. It returns the state that j
// leaves. The paths of its faults start with /journal, /baseManifest or
// /currentState.
func CheckJournal(j EditJournal, base AssetManifest, current *PlacementState) (PlacementState, error) {
	checked, err := schema.Normalize(journalInContext{j, base, current})
	if err != nil {
		return PlacementState{}, err
	}
	state := checked.before()
	state.advance(&checked.Journal)
	return *state, nil
}

type journalInContext struct {
	Journal      EditJournal     `json:"journal"`
	BaseManifest AssetManifest   `json:"baseManifest"`
	CurrentState *PlacementState `json:"currentState,omitzero"`
}

func (journalInContext) Conditions() []schema.Condition {
	return []schema.Condition{rule.OnlyWhen(schema.AtLeast("/journal/expectedRevision", 1), "/currentState")}
}

func (x *journalInContext) Rules(f *schema.Faults) {
	base, state := &x.BaseManifest, x.before()
	f.Equal(state.BaseContentHash == base.Artifact.SHA256, "/currentState/baseContentHash", "the base's artifact.sha256")
	f.Equal(state.BasePageSetHash == base.PageSetHash, "/currentState/basePageSetHash", "the base's pageSetHash")
	if len(state.PageHashes) != len(base.Pages) {
		f.Add("/currentState/pageHashes", schema.CodeMismatch, "must have one item for each page of the base")
		return
	}
	f.In("/journal", func() { x.Journal.checkFollows(f, base, state) })
}

func (x *journalInContext) before() *PlacementState {
	if x.CurrentState != nil {
		return x.CurrentState
	}
	return unedited(&x.BaseManifest, &x.Journal)
}
