package review_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func four(image []byte) review.Images { return review.Images{image, image, image, image} }

// padded returns a valid image of exactly that many bytes.
func padded(size, bytes int) []byte {
	return black(size, chunk("paDd", make([]byte, bytes-len(black(size, chunk("paDd", nil))))))
}

func TestNewEnvelope(t *testing.T) {
	out, _ := mcptest.ResolutionOutput()
	best := out.Resolution.BestCandidate
	previews, originals := four(black(512)), four(black(1024))
	previews[1], originals[1] = padded(512, review.MaxPreviewBytes), padded(1024, review.MaxOriginalBytes)

	e, err := review.NewEnvelope(best.Subject(), best.Evidence, previews, originals)
	require.NoError(t, err)
	require.NoError(t, e.CheckPreviews(previews, inflate))
	require.Equal(t, originals.Hashes(), e.OriginalHashes())
	require.Equal(t, review.View{
		Kind:    contracts.ViewLeft,
		Preview: review.Preview{ContentIndex: 1, Width: review.PreviewSize, Height: review.PreviewSize, ContentType: review.MIMEType, SHA256: contracts.HashOf(previews[1])},
		Original: review.Original{
			URI:   contracts.OriginalURI("mcp://models/resolutions/" + best.ResolutionID + "/candidates/" + best.CandidateID + "/views/left/original"),
			Width: review.OriginalSize, Height: review.OriginalSize, ContentType: review.MIMEType, SHA256: contracts.HashOf(originals[1]),
		},
	}, e.Views[1])

	previews[0], previews[1], previews[3] = previews[1], padded(512, review.MaxPreviewBytes+1), nil
	require.Equal(t, []string{"/0 mismatch", "/1 size", "/3 format"}, conformance.Faults(t, e.CheckPreviews(previews, nil)))

	originals[1], originals[2] = padded(1024, review.MaxOriginalBytes+1), black(512)
	_, err = review.NewEnvelope(best.Subject(), best.Evidence, previews, originals)
	require.Equal(t, []string{"/previews/1 size", "/originals/1 size", "/originals/2 mismatch", "/previews/3 format"}, conformance.Faults(t, err))

	best.HardGates[2].Outcome = ""
	_, err = review.NewEnvelope(best.Subject(), best.Evidence, four(black(512)), four(black(1024)))
	require.Equal(t, []string{"/hardGates/2/outcome const"}, conformance.Faults(t, err), "a gate is never taken as passed")
}

func TestDecodePreviews(t *testing.T) {
	largest := base64.StdEncoding.EncodeToString(make([]byte, review.MaxPreviewBytes))
	for data, want := range map[string]string{
		largest: "", "AA==": "",
		largest + "AAAA": "/2/data maxLength", "": "/2/data minLength",
		"AB==": "/2/data format", "AA": "/2/data format", "AAAA\r\n\r\nAAAA": "/2/data format", "-_-_": "/2/data format",
	} {
		var encoded [4]review.EncodedImage
		for i, kind := range contracts.ViewKinds() {
			encoded[i] = review.EncodedImage{Kind: kind, Data: "AAAA"}
		}
		encoded[2].Data = data
		images, err := review.DecodePreviews(encoded)
		if want == "" {
			require.NoError(t, err)
			require.Len(t, images[2], len(strings.TrimRight(data, "="))*6/8)
		} else {
			require.Equal(t, []string{want}, conformance.Faults(t, err))
		}
	}
}

// accepted returns the records that the vectors of op accept.
func accepted[T any](t *testing.T, op string) (records []T) {
	for _, c := range conformance.Cases(t, op) {
		if v, err := schema.Parse[T](c.Input); err == nil {
			records = append(records, v)
		}
	}
	return records
}

func TestProjections(t *testing.T) {
	for _, p := range accepted[contracts.Provenance](t, "provenance") {
		shown, err := review.ProvenanceOf(p)
		require.NoError(t, err)
		_, err = schema.Normalize(shown)
		require.NoError(t, err)
		require.Equal(t, p.ContentHash, shown.ContentHash)
	}
	for _, r := range accepted[contracts.RightsAssessment](t, "rights-assessment") {
		shown, err := review.RightsOf(r)
		require.Equal(t, r.Status == contracts.RightsQuarantined || r.Status == contracts.RightsBlocked, err != nil, r.Status)
		require.Equal(t, r.Status == contracts.RightsAttributionRequired, shown.AttributionRequired)
	}
}

// The band is derived by code in one record and stated as conditions in the other.
func TestAssessmentAdmitsExactlyTheDerivedBand(t *testing.T) {
	bands, shownCount := []contracts.Assurance{"high", "low", "none"}, 0
	for _, mode := range []contracts.EvidenceMode{"text-only", "vision", "exact-identifier"} {
		for _, ceiling := range bands {
			for _, score := range []contracts.Score{0, 0.49, 0.5, 0.74, 0.75, 1} {
				m := contracts.MatchAssessment{
					Score: score, HardConstraintPass: true, ExactMatch: mode == "exact-identifier",
					Request: mcptest.Request(), CandidateID: "c", CandidateContentHash: contracts.HashOf(nil),
					Ranker: contracts.RankerRef{ID: "r", Version: "1", CalibrationID: "c", CalibrationVersion: "1", EvidenceMode: mode, AssuranceCeiling: ceiling},
				}
				derived, derivedErr := schema.Normalize(m)
				shown, err := review.AssessmentOf(m)
				if derivedErr != nil || derived.Assurance == contracts.AssuranceNone {
					require.Error(t, err)
					continue
				}
				require.NoError(t, err)
				shownCount++
				for _, shown.Assurance = range bands {
					_, err := schema.Normalize(shown)
					require.Equal(t, shown.Assurance == derived.Assurance, err == nil, "%+v", shown)
				}
			}
		}
	}
	require.Equal(t, 24, shownCount)
}
