package pvox_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// A published is one schema beside the parser that it describes.
type published struct {
	parse conformance.Op
	fits  func(testing.TB, []byte) error
}

var publishedSchemas = sync.OnceValue(func() map[string]published {
	parsers := map[string]conformance.Op{
		"modelRequestSpec":           parser[pvox.Request](),
		"pvoxAssetManifest":          parser[pvox.AssetManifest](),
		"voxelTechnicalProfile":      parser[pvox.TechnicalProfile](),
		"voxelCapabilityAssessment":  parser[pvox.CapabilityAssessment](),
		"physicalPropertyEvidence":   parser[pvox.PhysicalEvidence](),
		"pvoxEditJournal":            parser[pvox.EditJournal](),
		"pvoxFidelityEvidence":       parser[pvox.FidelityEvidence](),
		"pvoxGateEvidence":           parser[pvox.GateEvidence](),
		"modelProcessingManifest":    parser[pvox.ProcessingManifest](),
		"modelCandidate":             parser[pvox.Candidate](),
		"modelCandidateConfirmation": parser[pvox.Confirmation](),
		"modelPromotionReceipt":      parser[pvox.PromotionReceipt](),
		"modelRefinementQuestion":    parser[pvox.RefinementQuestion](),
		"modelResolution":            parser[pvox.Resolution](),
	}
	all := map[string]published{}
	for _, d := range pvox.Documents() {
		all[d.Name] = published{parsers[d.Name], conformance.Validator(d.Schema)}
	}
	return all
})

func parser[T any]() conformance.Op {
	return conformance.Function(func(v T) (T, error) { return v, nil })
}

// schemaVectors holds each schema to the verdicts on which the reference's
// schema and our parser agree. A snapshot lists those on which they do not.
func schemaVectors(t *testing.T) {
	t.Parallel()
	cases := conformance.Cases(t, "pvox-schema")
	differences := make([]string, len(cases))
	var ran atomic.Int64
	t.Cleanup(func() {
		if conformance.Bundled() && int(ran.Load()) == len(cases) { // not when -run picks some
			slices.Sort(differences)
			conformance.Snapshot(t, "pvox-schema-differences.txt", strings.Join(differences, ""))
		}
	})
	for i, c := range cases {
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			differences[i] = schemaCase(t, c)
			ran.Add(1)
		})
	}
}

// schemaCase returns the case's line of the snapshot, if it has one.
func schemaCase(t *testing.T, c conformance.Case) string {
	var in struct {
		Schema string          `json:"schema"`
		Value  json.RawMessage `json:"value"`
	}
	require.NoError(t, jsonx.Unmarshal(c.Input, &in, jsonx.AllowInvalidUTF8(true), jsonx.AllowDuplicateNames(true)))
	ours, ok := publishedSchemas()[in.Schema]
	require.True(t, ok, in.Schema)

	output, err := ours.parse(t, in.Value)
	c.CheckPin(t, err)
	if err == nil {
		require.NoError(t, ours.fits(t, output), "the output must fit")
	}
	switch {
	case err == nil && !c.Accept:
		return c.ID + " accepted\n"
	case err != nil && c.Accept:
		return c.ID + " refused: " + conformance.Faults(t, err)[0] + "\n"
	case c.Quirk == "" && !bytes.Equal(output, in.Value): // an unchanged value has just been judged
		verdict := ours.fits(t, in.Value)
		require.Equal(t, c.Accept, verdict == nil, "schema: %v\nparser: %v", verdict, err)
	}
	return ""
}

func TestSchemasLeaveRoomForWhiteSpace(t *testing.T) {
	padded := func(n int) string { return "oak" + strings.Repeat(" ", n-len("oak")) }
	ours := publishedSchemas()["modelRequestSpec"]
	for _, c := range []struct {
		query, item int
		fits        bool
	}{{1000, 256, true}, {1001, 256, false}, {1000, 257, false}} {
		r := mcptest.PVOXResolution(pvox.StateSearchingCatalog).Request
		r.Query, r.Exclusions = contracts.Phrase(padded(c.query)), contracts.Phrases{padded(c.item)}
		data, err := json.Marshal(r)
		require.NoError(t, err)
		_, err = ours.parse(t, data)
		require.NoError(t, err)
		require.Equal(t, c.fits, ours.fits(t, data) == nil, c)
	}
}

func TestDocuments(t *testing.T) {
	var ids []string
	for _, d := range pvox.Documents() {
		s := d.Schema()
		require.Equal(t, d.ID, s.ID)
		require.True(t, strings.HasSuffix(d.ID, "/"+string(pvox.V2)+"/"+d.FileName))
		require.Equal(t, "object", s.Type)
		require.NotNil(t, s.AdditionalProperties.Not, "the root is closed")

		data, err := json.MarshalIndent(s, "", " ")
		require.NoError(t, err)
		conformance.Snapshot(t, "pvox/"+d.FileName, string(data)+"\n")

		s.Required[0] = "changed"
		require.NotContains(t, d.Schema().Required, "changed", "each call gives a new tree")
		ids = append(ids, d.ID)
	}
	require.Len(t, ids, 14)
	require.Subset(t, ids, []string{pvox.ResolutionSchemaID, pvox.CandidateSchemaID, pvox.ProcessingManifestSchemaID})
}

func TestDocumentsHaveTheReferenceIDs(t *testing.T) {
	data, err := os.ReadFile(conformance.Reference(t, "pvox-schemas.json"))
	require.NoError(t, err)
	var reference map[string]struct {
		ID       string `json:"$id"`
		Required []string
	}
	require.NoError(t, json.Unmarshal(data, &reference))
	require.Len(t, pvox.Documents(), len(reference))
	for _, d := range pvox.Documents() {
		require.Equal(t, reference[d.Name].ID, d.ID)
		require.ElementsMatch(t, reference[d.Name].Required, d.Schema().Required, d.Name)
	}
}
