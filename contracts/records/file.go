package records

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A LaxSegment is a [contracts.Segment] once the white space around it is trimmed.
type LaxSegment string

// Constraint implements [schema.Constrained].
func (LaxSegment) Constraint() schema.Constraint {
	c := rule.Of[contracts.Segment]()
	c.Clean = lexical.Collapse
	return c
}

// A URI names something under mcp://models/, such as a model's file. It is
// trimmed, and then has only plain path segments, with no query or escapes.
type URI string

// Constraint implements [schema.Constrained].
func (URI) Constraint() schema.Constraint {
	segment := strings.Trim(rule.Of[contracts.Segment]().Match.Expr, "^$")
	return schema.String{
		Clean:     lexical.Collapse,
		MaxLength: 2048,
		Match: schema.Pattern{
			Expr: `^mcp://models(?:/` + segment + `)+$`,
			Rule: `must be mcp://models/ and then segments of letters, digits and "._~-", joined by single slashes`,
		},
		Forbid: []schema.Pattern{{Expr: `/\.\.?(?:/|$)`, Rule: `must have no "." or ".." segment`}},
	}
}

// FileURI returns the URI of a file of m's candidate, given a path such as
// "lod0.glb" or "front.png". It needs only the two ids of m to be set.
func (m *ProcessingManifest) FileURI(path string) URI {
	return URI("mcp://models/resolutions/" + string(m.ResolutionID) + "/candidates/" + string(m.CandidateID) + "/" + path)
}

// A File describes one stored file of a candidate.
type File struct {
	URI         URI            `json:"uri"` // see [ProcessingManifest.FileURI]
	ByteLength  int64          `json:"byteLength" minimum:"1" maximum:"9007199254740991"`
	SHA256      contracts.Hash `json:"sha256"`
	ContentType MediaType      `json:"contentType"`
}

// A MediaType is a type and a subtype, with no parameters. It is trimmed, and
// keeps its letter case.
type MediaType string

// GLB is the media type of every level of detail and every collision file.
const GLB MediaType = "model/gltf-binary"

// Constraint implements [schema.Constrained].
func (MediaType) Constraint() schema.Constraint {
	const part = `[0-9A-Za-z!#$&^_.+-]+`
	return schema.String{
		Clean:     lexical.Collapse,
		MaxLength: 128,
		Match:     schema.Pattern{Expr: "^" + part + "/" + part + "$", Rule: "must be a media type such as image/png, with no parameters"},
	}
}

// checkFiles checks that every file lies under the candidate, and that no level
// of detail or collision is the same file as another.
func (m *ProcessingManifest) checkFiles(f *schema.Faults) {
	scope := string(m.FileURI(""))
	checkScope := func(file *File) {
		f.Check(strings.HasPrefix(string(file.URI), scope), "/uri", schema.CodeMismatch,
			"must start with mcp://models/resolutions/{resolutionId}/candidates/{candidateId}/, with the manifest's ids")
	}
	var earlier []*File
	checkModel := func(file *File) {
		const distinct = "must differ from that of every earlier level of detail"
		checkScope(file)
		f.Check(!slices.ContainsFunc(earlier, func(e *File) bool { return e.URI == file.URI }), "/uri", schema.CodeUniqueItems, distinct)
		f.Check(!slices.ContainsFunc(earlier, func(e *File) bool { return e.SHA256 == file.SHA256 }), "/sha256", schema.CodeUniqueItems, distinct)
		earlier = append(earlier, file)
	}

	for i := range m.LODs {
		f.InItem("/lods", i, func() { f.In("/resource", func() { checkModel(&m.LODs[i].Resource) }) })
	}
	if file := m.Collision.Resource; file != nil {
		f.In("/collision/resource", func() { checkModel(file) })
	}
	for i, evidence := range m.FidelityEvidence {
		if file := evidence.EvidenceResource; file != nil {
			f.InItem("/fidelityEvidence", i, func() { f.In("/evidenceResource", func() { checkScope(file) }) })
		}
	}
}
