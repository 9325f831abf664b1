package records

import (
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An LOD is one level of detail of a model. Level 0 is the model itself. Each
// later level has at least 512 triangles, and at most 70% of those before it.
type LOD struct {
	Level                int     `json:"level" minimum:"0" maximum:"3"` // its position in the manifest's list
	Resource             File    `json:"resource"`
	TriangleCount        int     `json:"triangleCount" minimum:"1" maximum:"1000000000"`
	GeometricErrorMetres float64 `json:"geometricErrorMetres" minimum:"0" maximum:"1000000"` // how far it strays from level 0
}

// Conditions implements [schema.Conditional].
func (LOD) Conditions() []schema.Condition {
	return []schema.Condition{
		schema.Is("/resource/contentType", GLB),
		schema.If(schema.Is("/level", 0)).
			Then(schema.Is("/geometricErrorMetres", 0.0)).
			Else(schema.AtLeast("/triangleCount", 512)),
	}
}

func (m *ProcessingManifest) checkLODs(f *schema.Faults) {
	profile, finest := &m.TechnicalProfile, &m.LODs[0]
	f.Equal(profile.LODCount == len(m.LODs), "/technicalProfile/lodCount", "the number of lods")
	f.Equal(finest.TriangleCount == profile.TriangleCount, "/lods/0/triangleCount", "that of technicalProfile")
	f.Equal(finest.Resource.ByteLength == profile.ByteLength, "/lods/0/resource/byteLength", "that of technicalProfile")
	f.Equal(finest.Resource.SHA256 == m.ContentHash, "/lods/0/resource/sha256", "the manifest's contentHash")
	for i := range m.LODs {
		f.InItem("/lods", i, func() {
			rule.Position(f, "/level", m.LODs[i].Level, i)
			if i > 0 {
				m.LODs[i].checkCoarser(f, &m.LODs[i-1])
			}
		})
	}
}

func (l *LOD) checkCoarser(f *schema.Faults, before *LOD) {
	// The contract takes this product in doubles, so 1300 allows 909 and not 910.
	f.Check(l.TriangleCount <= int(float64(before.TriangleCount)*0.7), "/triangleCount", schema.CodeMaximum,
		"must be at most 0.7 times that of the level before, multiplied as doubles and rounded down")
	f.Check(l.GeometricErrorMetres >= before.GeometricErrorMetres, "/geometricErrorMetres", schema.CodeMinimum,
		"must be at least that of the level before")
}
