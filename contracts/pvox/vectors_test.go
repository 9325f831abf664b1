package pvox_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestVectors(t *testing.T) {
	t.Parallel()
	conformance.Run(t, map[string]conformance.Op{
		"pvox-request":            typed[pvox.Request]("pvox-request"),
		"pvox-asset-manifest":     typed[pvox.AssetManifest]("pvox-asset-manifest"),
		"pvox-technical-profile":  typed[pvox.TechnicalProfile]("pvox-technical-profile"),
		"pvox-capability":         typed[pvox.CapabilityAssessment]("pvox-capability"),
		"pvox-physical-evidence":  typed[pvox.PhysicalEvidence]("pvox-physical-evidence"),
		"pvox-region-inventory":   typed[pvox.RegionInventory]("pvox-region-inventory"),
		"pvox-gate":               typed[pvox.GateEvidence]("pvox-gate"),
		"pvox-edit-journal-chain": typed[pvox.EditChain]("pvox-edit-journal-chain"),
		"pvox-edit-journal":       journalOp,
		"pvox-request-profile":    conformance.Function(pvox.Request.SemanticProfile),
		"pvox-minimum-length":     conformance.Function(pvox.TechnicalProfile.MinimumArtifactLength),
		"pvox-legacy-state":       conformance.Function(func(s pvox.State) (contracts.State, error) { return s.V1(), nil }),
		"pvox-verify":             verifyOp,
		"canonical-json":          canonicalOp,

		// A surface limit at its ceiling can come out just above it, as in the
		// reference, so this output need not be valid input.
		"pvox-fidelity": func(t *testing.T, input []byte) ([]byte, error) { return kind(t, "pvox-fidelity").Normalize(input) },
	})

	// In these ops an accepted case has true hashes unless it is marked as forged.
	const forged = "PVS-Q1"
	for _, hashed := range []struct {
		name, kind string
		op         conformance.Op
	}{
		{"pvox-processing-manifest", "pvox-processing-manifest", large[pvox.ProcessingManifest]()},
		{"pvox-match-assessment", "pvox-match-assessment", conformance.Normalizer(schema.Parse[pvox.MatchAssessment])},
		{"pvox-candidate", "pvox-candidate", large[pvox.Candidate]()},
		{"pvox-resolution", "pvox-resolution", large[pvox.Resolution]()},
		{"pvox-confirmation", "pvox-confirmation", confirmationOp},
		{"pvox-confirmable", "pvox-candidate", conformance.Function(func(c pvox.Candidate) (bool, error) { return c.Confirmable(), nil })},
	} {
		conformance.Each(t, hashed.name, func(t *testing.T, c conformance.Case) {
			t.Parallel()
			output, err := hashed.op(t, c.Input)
			c.Check(t, output, err)
			if c.Quirk == forged && c.Accept {
				require.NoError(t, err, "a forged record is valid")
			}
			_, verifyErr := kind(t, hashed.kind).Verify(c.Input)
			require.Equal(t, err == nil && c.Quirk != forged, verifyErr == nil, "Verify: %v", verifyErr)
		})
	}

	// Preimages and headers must match even where they take more than records do.
	for name, op := range map[string]conformance.Op{"pvox-hash": hashOp, "pvox-root-header": headerOp} {
		conformance.Each(t, name, func(t *testing.T, c conformance.Case) {
			if c.Quirk == "PVH-Q5" {
				c.Quirk = ""
			}
			output, err := op(t, c.Input)
			c.Check(t, output, err)
		})
	}

	t.Run("pvox-schema", schemaVectors)
}

func kind(tb testing.TB, name string) pvox.RecordKind {
	kinds := pvox.RecordKinds()
	i := slices.IndexFunc(kinds, func(k pvox.RecordKind) bool { return k.Name == name })
	require.GreaterOrEqual(tb, i, 0, name)
	return kinds[i]
}

// typed parses a T, and checks that the kind of that name does the same.
func typed[T any](name string) conformance.Op {
	op := conformance.Normalizer(schema.Parse[T])
	return func(t *testing.T, input []byte) ([]byte, error) {
		output, err := op(t, input)
		byName, errByName := kind(t, name).Normalize(input)
		require.Equal(t, err, errByName)
		require.Equal(t, string(output), string(byName))
		return output, err
	}
}

// large is a lighter conformance.Normalizer for records of tens of kilobytes.
// The fuzz targets make the slower checks on a sample.
func large[T any]() conformance.Op {
	return conformance.Function(schema.Normalize[T])
}

func journalOp(t *testing.T, input []byte) ([]byte, error) {
	output, err := kind(t, "pvox-edit-journal").Normalize(input)
	_, errTyped := conformance.Function(func(in struct {
		Journal pvox.EditJournal     `json:"journal"`
		Base    pvox.AssetManifest   `json:"baseManifest"`
		State   *pvox.PlacementState `json:"currentState,omitzero"`
	}) (pvox.PlacementState, error) {
		return pvox.CheckJournal(in.Journal, in.Base, in.State)
	})(t, input)
	require.Equal(t, err, errTyped)
	return output, err
}

func confirmationOp(t *testing.T, input []byte) ([]byte, error) {
	output, err := conformance.Function(func(in struct {
		Confirmation pvox.Confirmation `json:"confirmation"`
		Candidate    pvox.Candidate    `json:"candidate"`
		ResolutionID pvox.Segment      `json:"resolutionId"`
	}) (pvox.Confirmation, error) {
		return pvox.CheckConfirmation(in.Confirmation, in.Candidate, in.ResolutionID)
	})(t, input)
	byName, errByName := kind(t, "pvox-confirmation").Normalize(input)
	require.Equal(t, err, errByName)
	require.Equal(t, string(output), string(byName))
	return output, err
}

func verifyOp(t *testing.T, input []byte) ([]byte, error) {
	var in struct {
		Record string
		Value  json.RawMessage
	}
	require.NoError(t, json.Unmarshal(input, &in))
	_, err := kind(t, "pvox-"+in.Record).Verify(in.Value)
	if verifyTyped := typedVerifiers[in.Record]; verifyTyped != nil {
		require.Equal(t, err, verifyTyped(in.Value))
	}
	return input, err
}

var typedVerifiers = map[string]func([]byte) error{
	"request":             parseAndVerify[pvox.Request],
	"match-assessment":    parseAndVerify[pvox.MatchAssessment],
	"asset-manifest":      parseAndVerify[pvox.AssetManifest],
	"region-inventory":    parseAndVerify[pvox.RegionInventory],
	"processing-manifest": parseAndVerify[pvox.ProcessingManifest],
	"candidate":           parseAndVerify[pvox.Candidate],
	"resolution":          parseAndVerify[pvox.Resolution],
	"edit-journal-chain":  parseAndVerify[pvox.EditChain],
}

func parseAndVerify[R pvox.Hashed](data []byte) error {
	record, err := schema.Parse[R](data)
	if err != nil {
		return err
	}
	return pvox.Verify(record)
}

// canonicalOp takes JSON text as a string, whose lone surrogates must not be repaired.
var canonicalOp = conformance.Function(func(text string) (string, error) {
	canonical, err := pvox.CanonicalJSON([]byte(text))
	return string(canonical), err
})
