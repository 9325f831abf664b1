package pvox

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An AssetManifest describes one compiled PVOX file: its hashes, its pages and
// its levels of detail. Go code may leave the constants at zero.
type AssetManifest struct {
	ManifestVersion string `json:"manifestVersion" const:"plasius.pvox-asset-manifest/1"`

	// Representation names the kind of model. Go code may leave it at zero.
	Representation string `json:"representation" const:"pvox"`

	FormatVersion FormatVersion `json:"formatVersion"`
	ContentType   string        `json:"contentType" const:"application/vnd.plasius.pvox"`
	FileExtension string        `json:"fileExtension" const:".pvox"`

	// Magic is the four letters with which the file starts.
	Magic string `json:"magic" const:"PVOX"`

	// BrickEdgeVoxels is the side of a brick, the cube of voxels in which the file
	// stores its model.
	BrickEdgeVoxels int `json:"brickEdgeVoxels" const:"8"`

	PageSizeBytes int `json:"pageSizeBytes" const:"65536"`

	// GeometryMode says whether the voxels fill the model, cover only its surface,
	// or do some of each.
	GeometryMode GeometryMode `json:"geometryMode" enum:"solid,shell,mixed"`

	// SourceContentHash is the SHA-256 of the source file that was compiled.
	SourceContentHash contracts.Hash `json:"sourceContentHash"`

	// CanonicalDocumentHash is the compiler's hash of its normalized form of the
	// source. It cannot be recomputed here.
	CanonicalDocumentHash contracts.Hash `json:"canonicalDocumentHash"`

	// RootHash covers the file's header and the hash of each section; see
	// [RootPreimage].
	RootHash contracts.Hash `json:"rootHash"`

	// DirectoryHash covers the directory, which lists the file's sections; see
	// [DirectoryPreimage].
	DirectoryHash contracts.Hash `json:"directoryHash"`

	// PageSetHash covers the position and hash of every page; see [PageSetPreimage].
	PageSetHash contracts.Hash `json:"pageSetHash"`

	// BinaryClosureHash covers the file and what it was compiled from; see
	// [BinaryClosurePreimage]. Evidence names the file by this hash.
	BinaryClosureHash contracts.Hash `json:"binaryClosureHash"`

	// ValidationEvidenceHash is the validator's own hash of its check of the file.
	// It cannot be recomputed here.
	ValidationEvidenceHash contracts.Hash `json:"validationEvidenceHash"`

	// CompilationInputHash is the compiler's hash of its inputs. It cannot be
	// recomputed here.
	CompilationInputHash contracts.Hash `json:"compilationInputHash"`

	// RuntimeRequestProfileHash is the compiler's hash of the runtime profile that
	// it compiled for. It is never recomputed here.
	RuntimeRequestProfileHash contracts.Hash `json:"runtimeRequestProfileHash"`

	HeaderByteLength         int `json:"headerByteLength" const:"256"`
	DirectoryEntryByteLength int `json:"directoryEntryByteLength" const:"128"`

	// SectionCount is the number of tables in the file; see [Section].
	SectionCount int `json:"sectionCount" minimum:"13" maximum:"64"`

	// MaximumRunsPerBrick and the next two fields are the format's fixed limits on
	// one encoded brick.
	MaximumRunsPerBrick             int `json:"maximumRunsPerBrick" const:"512"`
	MaximumLocalSamplesPerBrick     int `json:"maximumLocalSamplesPerBrick" const:"512"`
	MaximumEncodedBrickPayloadBytes int `json:"maximumEncodedBrickPayloadBytes" const:"10384"`

	// CoordinateSystem states the unit, the axes and the origin, which are the same
	// for every file.
	CoordinateSystem contracts.CoordinateSystem `json:"coordinateSystem"`

	// Bounds is the box around the model, in metres. It stands on y = 0 and is
	// centred on x and z.
	Bounds Bounds `json:"boundsMetres"`

	Artifact Artifact `json:"artifact"`

	// Pages lists every page of the file, in order.
	Pages []Page `json:"pages" minItems:"1" maxItems:"2624"`

	// LODs are the levels of detail, finest first. None may have more bricks,
	// smaller cells or a smaller surface error than the one before it.
	LODs []LOD `json:"lods" minItems:"1" maxItems:"4"`
}

// Rules implements [schema.Ruler].
func (m *AssetManifest) Rules(f *schema.Faults) {
	m.Bounds.checkCentred(f)
	m.checkInputsDiffer(f)
	f.Equal(m.Artifact.ByteLength == len(m.Pages)*PageSize, "/artifact/byteLength", "65536 times the number of pages")
	checkPages(f, m.Pages)
	for i := range m.LODs {
		f.InItem("/lods", i, func() {
			rule.Position(f, "/level", m.LODs[i].Level, i)
			m.LODs[i].checkPages(f, m.Pages)
			if i > 0 {
				m.LODs[i].checkCoarser(f, &m.LODs[i-1])
			}
		})
	}
}

func (m *AssetManifest) checkInputsDiffer(f *schema.Faults) {
	paths := [...]string{"/sourceContentHash", "/canonicalDocumentHash", "/compilationInputHash", "/runtimeRequestProfileHash"}
	hashes := [...]contracts.Hash{m.SourceContentHash, m.CanonicalDocumentHash, m.CompilationInputHash, m.RuntimeRequestProfileHash}
	for i, hash := range hashes {
		if first := slices.Index(hashes[:], hash); first < i {
			f.Add(paths[i], schema.CodeForbidden, "must differ from "+paths[first][1:])
		}
	}
}

// A FormatVersion is the version of the file format, which is 1.0.
type FormatVersion struct {
	Major int `json:"major" const:"1"`
	Minor int `json:"minor" const:"0"`
}

// A LOD is one level of detail: a run of render pages, and how closely they
// follow the source.
type LOD struct {
	// Level is the position among the levels of detail. Level 0 is the finest.
	Level int `json:"level" minimum:"0" maximum:"3"`

	// FirstPageIndex and PageCount give the run of render pages that holds this
	// level.
	FirstPageIndex int `json:"firstPageIndex" minimum:"0" maximum:"2623"`
	PageCount      int `json:"pageCount" minimum:"1" maximum:"2624"`

	BrickCount int `json:"brickCount" minimum:"1" maximum:"524288"`

	// CellSizeMetres is the side of one voxel.
	CellSizeMetres contracts.Metres `json:"cellSizeMetres" maximum:"1e6"`

	Measurements
}

// Rules implements [schema.Ruler].
func (l *LOD) Rules(f *schema.Faults) {
	checkAtMost(f, "/p99SurfaceErrorMetres", l.P99SurfaceErrorMetres, l.MaximumSurfaceErrorMetres, "maximumSurfaceErrorMetres")
}

func (l *LOD) checkPages(f *schema.Faults, pages []Page) {
	end := l.FirstPageIndex + l.PageCount
	if end > len(pages) {
		f.Add("/pageCount", schema.CodeMaximum, "must not run past the last page")
		return
	}
	foreign := func(p Page) bool { return p.PageKind != PageRenderField || p.SpatialKey.LODLevel != l.Level }
	f.Check(!slices.ContainsFunc(pages[l.FirstPageIndex:end], foreign), "/firstPageIndex", schema.CodeMismatch,
		"must start a run of pageCount render-field pages of this level")
}

func (l *LOD) checkCoarser(f *schema.Faults, finer *LOD) {
	const before = "that of the level before"
	checkAtMost(f, "/brickCount", l.BrickCount, finer.BrickCount, before)
	checkAtLeast(f, "/cellSizeMetres", l.CellSizeMetres, finer.CellSizeMetres, before)
	checkAtLeast(f, "/maximumSurfaceErrorMetres", l.MaximumSurfaceErrorMetres, finer.MaximumSurfaceErrorMetres, before)
	checkAtLeast(f, "/p99SurfaceErrorMetres", l.P99SurfaceErrorMetres, finer.P99SurfaceErrorMetres, before)
}
