package pvox_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

// A size says how large to make the parts of a resolution that can grow.
type size struct {
	candidates, pages, regions, children int
	idLength                             int // of region, material, reviewer and child ids
}

// grown returns the fixture, sealed, at the given size.
func grown(tb testing.TB, n size) pvox.Resolution {
	r := mcptest.PVOXResolution(pvox.StateAwaitingConfirmation)
	model := r.Candidates[0]
	r.Candidates = nil
	for i := range n.candidates {
		c := model
		m := &c.ProcessingManifest
		if i > 0 {
			c.CandidateID, c.Match.CandidateID, m.CandidateID = pvox.Segment("candidate-"+strconv.Itoa(i+1)), "", ""
			m.PVOX.Artifact.URI = pvox.CandidateArtifactURI(r.ResolutionID, c.CandidateID, m.ContentHash)
			for v := range c.Views {
				c.Views[v].ImageURI = ""
			}
		}
		growPages(m, n.pages)
		growRegions(m, n)
		if growChildren(m, n); n.children > 0 {
			m.Kind, c.AssetRef.Kind = contracts.KindAssembly, contracts.KindAssembly
		}
		r.Candidates = append(r.Candidates, c)
	}
	return sealed(tb, r)
}

func sealed[R pvox.Hashed](tb testing.TB, record R) R {
	tb.Helper()
	record, err := pvox.Seal(record, mcptest.PVOXSign)
	require.NoError(tb, err)
	return record
}

func encoded[T any](tb testing.TB, record T) []byte {
	tb.Helper()
	data, err := schema.Marshal(record)
	require.NoError(tb, err)
	return data
}

func (n size) id(prefix string, i int) pvox.Token {
	return pvox.Token(fmt.Sprintf("%s%0*d", prefix, max(3, n.idLength-len(prefix)), i))
}

func hashOf(i int) contracts.Hash { return contracts.HashOf([]byte(strconv.Itoa(i))) }

func growPages(m *pvox.ProcessingManifest, count int) {
	file, field := &m.PVOX, m.PVOX.Pages[2]
	file.Pages = slices.Clone(file.Pages[:2])
	for i := 2; i < count; i++ {
		code := pvox.MortonCode(fmt.Sprintf("%016x", i))
		page := field
		page.PageIndex, page.ByteOffset, page.SHA256 = i, i*pvox.PageSize, hashOf(i)
		page.SpatialKey = &pvox.SpatialKey{Layer: field.SpatialKey.Layer, MinimumMortonCode: code, MaximumMortonCode: code}
		file.Pages = append(file.Pages, page)
	}
	file.LODs = slices.Clone(file.LODs)
	file.LODs[0].PageCount, file.Artifact.ByteLength = count-2, count*pvox.PageSize
	m.TechnicalProfile.PageCount, m.TechnicalProfile.ArtifactByteLength = count, count*pvox.PageSize
}

// growRegions gives each region every property, reviewed.
func growRegions(m *pvox.ProcessingManifest, n size) {
	e := m.PhysicalProperties[0]
	e.Value, e.ReviewedBy, e.ReviewedAt, e.ReviewToken = 0.5, n.id("reviewer", 1), m.ProcessedAt, m.BondGraphEvidence.ReviewToken
	m.PhysicalRegionInventory.Entries, m.PhysicalProperties = nil, nil
	for i := range n.regions {
		e.RegionID, e.MaterialID = n.id("region", i), n.id("material", i)
		m.PhysicalRegionInventory.Entries = append(m.PhysicalRegionInventory.Entries, pvox.Region{RegionIndex: i, RegionID: e.RegionID, MaterialID: e.MaterialID})
		for _, e.Property = range pvox.Properties() {
			e.Unit = e.Property.Unit()
			m.PhysicalProperties = append(m.PhysicalProperties, e)
		}
	}
	m.TechnicalProfile.MaterialRegionCount, m.TechnicalProfile.PhysicalEvidenceRecordCount = n.regions, len(m.PhysicalProperties)
}

func growChildren(m *pvox.ProcessingManifest, n size) {
	for i := range n.children {
		asset := contracts.NewAssetRef(contracts.AssetID(n.id("part", i)), "1.0.0", contracts.KindLeaf, hashOf(i))
		child := pvox.Child{
			InstanceID: n.id("child", i),
			AssetRef: pvox.ChildRef{
				Disposition: pvox.DispositionExisting, Asset: &asset,
				BinaryClosureHash: hashOf(i + 1), ProcessingClosureHash: hashOf(i + 2), ProcessingManifestID: n.id("manifest", i),
			},
			Transform: pvox.Transform{RotationQuaternion: [4]pvox.QuaternionPart{0, 0, 0, 1}, Scale: [3]pvox.ScaleFactor{1, 1, 1}},
		}
		if i > 0 {
			child.ParentInstanceID = n.id("child", (i-1)/2)
		}
		m.Children = append(m.Children, child)
	}
}

// editChain returns an unsealed chain that rewrites one brick of the base's
// last page again and again.
func editChain(base pvox.AssetManifest, edits int) pvox.EditChain {
	chain, page := pvox.EditChain{BaseManifest: base}, base.Pages[len(base.Pages)-1]
	for i := range edits {
		patch := pvox.Patch{
			FieldKind: page.PageKind, Layer: page.SpatialKey.Layer, MortonCode: page.SpatialKey.MinimumMortonCode,
			ExpectedPageIndex: page.PageIndex, Operation: pvox.OperationReplace,
			ExpectedPageHash: page.SHA256, ResultingPageHash: hashOf(-1 - i), ExpectedBrickHash: hashOf(i), ResultingBrickHash: hashOf(i + 1),
		}
		page.SHA256 = patch.ResultingPageHash
		chain.Journals = append(chain.Journals, pvox.EditJournal{
			PlacementID: "yard:stool-1", GridVersion: "grid-1", OperationID: pvox.Token("edit-" + strconv.Itoa(i)),
			ExpectedRevision: int64(i), ResultingRevision: int64(i + 1), Patches: []pvox.Patch{patch},
			DirtyBounds: base.Bounds, RecordedAt: "2026-09-02T08:00:00.000Z",
		})
	}
	return chain
}
