package contracts

import (
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A URITemplate is the RFC 6570 template of one kind of model resource.
type URITemplate string

// The templates of the model resources.
const (
	ResolutionTemplate        URITemplate = "mcp://models/resolutions/{resolutionId}"
	CandidateManifestTemplate URITemplate = "mcp://models/resolutions/{resolutionId}/candidates/{candidateId}/manifest"
	CandidateOriginalTemplate URITemplate = "mcp://models/resolutions/{resolutionId}/candidates/{candidateId}/views/{viewKind}/original"
	CatalogOriginalTemplate   URITemplate = "mcp://models/catalog/{assetId}/versions/{version}/views/{viewKind}/original"
	CatalogManifestTemplate   URITemplate = "mcp://models/catalog/{assetId}/versions/{version}/manifest"
)

// A ResourceURI is a template with the values of its variables; the other
// fields are empty. ResourceURIs are comparable.
type ResourceURI struct {
	Template     URITemplate
	ResolutionID Segment
	CandidateID  Segment
	AssetID      AssetID
	Version      ImmutableVersion
	View         ViewKind
}

// ParseResourceURI reads a URI that is exactly one of the templates, filled in.
// Nothing is trimmed, decoded or resolved. A refusal is a [*schema.Error].
func ParseResourceURI(s string) (ResourceURI, error) {
	var f schema.Faults
	for _, t := range []URITemplate{
		ResolutionTemplate, CandidateManifestTemplate, CandidateOriginalTemplate, CatalogOriginalTemplate, CatalogManifestTemplate,
	} {
		u := ResourceURI{Template: t}
		if !u.scan(s) {
			continue
		}
		checkVariable(t, "resolutionId", u.ResolutionID, &f)
		checkVariable(t, "candidateId", u.CandidateID, &f)
		checkVariable(t, "assetId", u.AssetID, &f)
		checkVariable(t, "version", u.Version, &f)
		checkVariable(t, "viewKind", u.View, &f)
		if err := f.Err(); err != nil {
			return ResourceURI{}, err
		}
		return u, nil
	}
	f.Add("", schema.CodePattern, "must follow one of the resource templates under mcp://models/")
	return ResourceURI{}, f.Err()
}

func checkVariable[S ~string](t URITemplate, name string, value S, f *schema.Faults) {
	if strings.Contains(string(t), "{"+name+"}") {
		_, err := schema.Normalize(value)
		f.Include("/"+name, err)
	}
}

// scan fills in the variables of u from s, and reports whether s has the shape
// of the template.
func (u *ResourceURI) scan(s string) bool {
	for t := u.Template; ; {
		literal, variable, rest := t.cut()
		after, ok := strings.CutPrefix(s, literal)
		if !ok || variable == "" {
			return ok && after == ""
		}
		value, _, _ := strings.Cut(after, "/")
		*u.variable(variable) = value
		t, s = rest, after[len(value):]
	}
}

// cut splits t at its first variable.
func (t URITemplate) cut() (literal, variable string, rest URITemplate) {
	literal, after, _ := strings.Cut(string(t), "{")
	variable, after, _ = strings.Cut(after, "}")
	return literal, variable, URITemplate(after)
}

func (u *ResourceURI) variable(name string) *string {
	switch name {
	case "resolutionId":
		return (*string)(&u.ResolutionID)
	case "candidateId":
		return (*string)(&u.CandidateID)
	case "assetId":
		return (*string)(&u.AssetID)
	case "version":
		return (*string)(&u.Version)
	}
	return (*string)(&u.View)
}

// String returns the template with its variables filled in.
func (u ResourceURI) String() string {
	return u.Template.fill(func(name string) string { return *u.variable(name) })
}

// Matches reports whether s spells u.
func (u ResourceURI) Matches(s string) bool {
	other := ResourceURI{Template: u.Template}
	return other.scan(s) && other == u
}

func (t URITemplate) fill(value func(variable string) string) string {
	var b strings.Builder
	for t != "" {
		literal, variable, rest := t.cut()
		b.WriteString(literal)
		if t = rest; variable != "" {
			b.WriteString(value(variable))
		}
	}
	return b.String()
}
