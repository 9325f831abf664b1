package pvox

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

const (
	schemaBase   = "https://schemas.plasius.com/asset-contracts/model-resolution/" + string(V2) + "/"
	schemaSuffix = ".schema.json"
)

// The $id of the schemas that tool descriptors point to.
const (
	ResolutionSchemaID         = schemaBase + "modelResolution" + schemaSuffix
	CandidateSchemaID          = schemaBase + "modelCandidate" + schemaSuffix
	ProcessingManifestSchemaID = schemaBase + "modelProcessingManifest" + schemaSuffix
)

// A Document is one of the published JSON Schemas. It describes a record in its
// normalized form and leaves out most rules between fields, so it is no
// substitute for parsing. Get one from [Documents].
type Document struct {
	Name     string // such as "modelResolution"
	FileName string // the last segment of ID
	ID       string // the schema's $id

	title string
	build func() *jsonschema.Schema
}

// Documents returns the fourteen published schemas.
func Documents() []Document {
	request := documentOf[Request]("modelRequestSpec", "V2")
	request.FileName = "modelRequestSpecV2" + schemaSuffix // version 1 has the plain name
	request.ID = schemaBase + request.FileName
	return []Document{
		request,
		documentOf[AssetManifest]("pvoxAssetManifest", "V1"),
		documentOf[TechnicalProfile]("voxelTechnicalProfile", ""),
		documentOf[CapabilityAssessment]("voxelCapabilityAssessment", ""),
		documentOf[PhysicalEvidence]("physicalPropertyEvidence", ""),
		documentOf[EditJournal]("pvoxEditJournal", ""),
		documentOf[FidelityEvidence]("pvoxFidelityEvidence", ""),
		documentOf[GateEvidence]("pvoxGateEvidence", ""),
		documentOf[ProcessingManifest]("modelProcessingManifest", "V2"),
		documentOf[Candidate]("modelCandidate", "V2"),
		documentOf[Confirmation]("modelCandidateConfirmation", "V2"),
		documentOf[PromotionReceipt]("modelPromotionReceipt", "V2"),
		documentOf[RefinementQuestion]("modelRefinementQuestion", "V2"),
		documentOf[Resolution]("modelResolution", "V2"),
	}
}

func documentOf[T any](name, version string) Document {
	title := strings.ToUpper(name[:1]) + name[1:] + version
	return Document{name, name + schemaSuffix, schemaBase + name + schemaSuffix, title, schema.ForShared[T]}
}

// Schema returns a new, self-contained JSON Schema 2020-12 document.
func (d Document) Schema() *jsonschema.Schema {
	s := d.build()
	s.ID, s.Title = d.ID, d.title
	describeStored(s)
	for _, def := range s.Defs {
		describeStored(def)
	}
	return s
}

// describeStored turns the schema of what the parser takes into that of a stored
// record, which has every field that normalizing fills in.
func describeStored(s *jsonschema.Schema) {
	admitUntidyText(s)
	if s.Items != nil {
		describeStored(s.Items)
	}
	for _, key := range s.PropertyOrder {
		describeStored(s.Properties[key])
		if alwaysStored(s, key) && !slices.Contains(s.Required, key) {
			s.Required = append(s.Required, key)
		}
	}
	if s.Properties["blockingReasonCodes"] != nil {
		s.AllOf = append(s.AllOf, &jsonschema.Schema{
			If:   &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"admissionStatus": {Const: new(any(string(AdmissionDiagnostic)))}}},
			Then: &jsonschema.Schema{Required: []string{"blockingReasonCodes"}},
		})
	}
}

// admitUntidyText loosens the rules of version 1 text. The published contract
// lets stray white space through there, and the parser tidies it. A query and
// the items of a list may be that much longer.
func admitUntidyText(s *jsonschema.Schema) {
	text := rule.Of[contracts.Text]().Match.Expr
	if query := s.Properties["query"]; query != nil {
		query.MaxLength = new(1000)
	}
	if s.Items != nil && s.Items.Pattern == text {
		s.Items.MaxLength = new(256)
	}
	switch s.Pattern {
	case text, rule.Of[contracts.Locale]().Match.Expr:
		s.Pattern = ""
	case rule.Of[contracts.PublicURL]().Match.Expr:
		s.Pattern = "^" + lexical.AnyCase("https") + "://"
	}
}

func alwaysStored(record *jsonschema.Schema, key string) bool {
	switch key {
	case "assurance", "maxTextureBytes", "compatibilityState": // derived by Rules
		return true
	case "collision", "partition": // the published contract lets a version 2 request leave these out
		return record.Properties["maxTriangles"] != nil
	}
	return record.Properties[key].Default != nil
}
