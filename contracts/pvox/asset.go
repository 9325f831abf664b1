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
	ManifestVersion                 string                     `json:"manifestVersion" const:"plasius.pvox-asset-manifest/1"`
	Representation                  string                     `json:"representation" const:"pvox"`
	FormatVersion                   FormatVersion              `json:"formatVersion"`
	ContentType                     string                     `json:"contentType" const:"application/vnd.plasius.pvox"`
	FileExtension                   string                     `json:"fileExtension" const:".pvox"`
	Magic                           string                     `json:"magic" const:"PVOX"`
	BrickEdgeVoxels                 int                        `json:"brickEdgeVoxels" const:"8"`
	PageSizeBytes                   int                        `json:"pageSizeBytes" const:"65536"`
	GeometryMode                    GeometryMode               `json:"geometryMode" enum:"solid,shell,mixed"`
	SourceContentHash               contracts.Hash             `json:"sourceContentHash"`
	CanonicalDocumentHash           contracts.Hash             `json:"canonicalDocumentHash"`
	RootHash                        contracts.Hash             `json:"rootHash"`
	DirectoryHash                   contracts.Hash             `json:"directoryHash"`
	PageSetHash                     contracts.Hash             `json:"pageSetHash"`
	BinaryClosureHash               contracts.Hash             `json:"binaryClosureHash"`
	ValidationEvidenceHash          contracts.Hash             `json:"validationEvidenceHash"`
	CompilationInputHash            contracts.Hash             `json:"compilationInputHash"`
	RuntimeRequestProfileHash       contracts.Hash             `json:"runtimeRequestProfileHash"`
	HeaderByteLength                int                        `json:"headerByteLength" const:"256"`
	DirectoryEntryByteLength        int                        `json:"directoryEntryByteLength" const:"128"`
	SectionCount                    int                        `json:"sectionCount" minimum:"13" maximum:"64"`
	MaximumRunsPerBrick             int                        `json:"maximumRunsPerBrick" const:"512"`
	MaximumLocalSamplesPerBrick     int                        `json:"maximumLocalSamplesPerBrick" const:"512"`
	MaximumEncodedBrickPayloadBytes int                        `json:"maximumEncodedBrickPayloadBytes" const:"10384"`
	CoordinateSystem                contracts.CoordinateSystem `json:"coordinateSystem"`
	Bounds                          Bounds                     `json:"boundsMetres"`
	Artifact                        Artifact                   `json:"artifact"`
	Pages                           []Page                     `json:"pages" minItems:"1" maxItems:"2624"`
	LODs                            []LOD                      `json:"lods" minItems:"1" maxItems:"4"`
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
	Level          int              `json:"level" minimum:"0" maximum:"3"`
	FirstPageIndex int              `json:"firstPageIndex" minimum:"0" maximum:"2623"`
	PageCount      int              `json:"pageCount" minimum:"1" maximum:"2624"`
	BrickCount     int              `json:"brickCount" minimum:"1" maximum:"524288"`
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
