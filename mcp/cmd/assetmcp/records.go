package main

import (
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/legacy"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// A check returns normalized JSON, or a [*schema.Error].
type check func([]byte) ([]byte, error)

type record struct {
	name      string
	normalize check
	verify    check                     // nil but for PVOX
	schema    func() *jsonschema.Schema // nil if another file of an export has it
}

func recordName(r record) string { return r.name }

const catalogConfig = "catalog-config"

func records() []record {
	all := []record{
		published[contracts.AssetRef]("asset-ref"),
		published[legacy.Envelope]("legacy-envelope"),
		published[contracts.MatchAssessment]("match-assessment"),
		published[contracts.Provenance]("provenance"),
		published[contracts.RequestSpec]("request-spec"),
		published[contracts.RightsAssessment]("rights-assessment"),
		published[contracts.TechnicalProfile]("technical-profile"),
		{name: catalogConfig, normalize: parsed(catalogConfig, parseCatalogConfig).normalize, schema: catalog.NewSettings().Schema},

		parsed("immutable-version", schema.Parse[contracts.ImmutableVersion]),
		parsed("refinement-answers", schema.Parse[model.Answers]),
		parsed("resolution-output", schema.Parse[model.ResolutionOutput]),
		parsed("resolve-input", model.ParseResolveInput),
		parsed("resource-uri", parseResourceURI),
		parsed("search-output", schema.Parse[model.SearchOutput]),
	}
	all = append(all, fullRecords()...)
	for _, kind := range pvox.RecordKinds() {
		all = append(all, record{name: kind.Name, normalize: kind.Normalize, verify: kind.Verify})
	}
	return all
}

func parsed[T any](name string, parse func([]byte) (T, error)) record {
	return record{name: name, normalize: func(data []byte) ([]byte, error) {
		v, err := parse(data)
		if err != nil {
			return nil, err
		}
		return schema.Marshal(v)
	}}
}

// published returns a record whose schema has a file of its own.
func published[T any](name string) record {
	r := parsed(name, schema.Parse[T])
	r.schema = schema.For[T]
	return r
}

func parseResourceURI(data []byte) (string, error) {
	text, err := schema.Parse[string](data)
	if err == nil {
		_, err = contracts.ParseResourceURI(text)
	}
	return text, err
}

// parseCatalogConfig goes through settings, which also check the tools' names.
func parseCatalogConfig(data []byte) (catalog.Config, error) {
	settings := catalog.NewSettings()
	err := settings.Load(data)
	return settings.Config(), err
}

// recordSchemas returns the schemas of an export, by name.
func recordSchemas() (map[string]json.RawMessage, error) {
	docs := make(map[string]*jsonschema.Schema)
	for _, r := range records() {
		if r.schema != nil {
			docs[r.name] = r.schema()
		}
	}
	docs["promotion-receipt"] = receiptSchema()
	for _, d := range pvox.Documents() {
		name, _, _ := strings.Cut(d.FileName, ".")
		docs[name] = d.Schema()
	}
	schemas := make(map[string]json.RawMessage)
	for name, doc := range docs {
		var err error
		if schemas[name], err = json.Marshal(doc); err != nil {
			return nil, err
		}
	}
	return schemas, nil
}
