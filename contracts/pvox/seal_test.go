package pvox_test

import (
	"encoding/hex"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// hashedFields holds changes that keep a resolution valid in every other way,
// each of a field that some derivable hash covers.
var hashedFields = map[string]func(r *pvox.Resolution, c *pvox.Candidate, n int){
	"request limit": func(r *pvox.Resolution, _ *pvox.Candidate, n int) {
		r.Request.RuntimeProfile.Limits.MaximumBondRecords = n
	},
	"request preference": func(r *pvox.Resolution, _ *pvox.Candidate, n int) { r.Request.Exclusions = []string{strconv.Itoa(n)} },
	"catalogue row":      func(r *pvox.Resolution, _ *pvox.Candidate, n int) { r.PromotionReceipt.CatalogRowHash = hashOf(-n) },
	"pointer etag": func(r *pvox.Resolution, _ *pvox.Candidate, n int) {
		r.PromotionReceipt.IndexPointerETag = pvox.Token(hashOf(n))
	},
	"page hash":      inManifest(func(m *pvox.ProcessingManifest, n int) { pick(m.PVOX.Pages, n).SHA256 = hashOf(-n) }),
	"root hash":      inManifest(func(m *pvox.ProcessingManifest, n int) { m.PVOX.RootHash = hashOf(-n) }),
	"directory hash": inManifest(func(m *pvox.ProcessingManifest, n int) { m.PVOX.DirectoryHash = hashOf(-n) }),
	"closure hash":   inManifest(func(m *pvox.ProcessingManifest, n int) { m.ProcessingClosureHash = hashOf(-n) }),
	"resident bytes": inManifest(func(m *pvox.ProcessingManifest, n int) { m.TechnicalProfile.CPUResidentByteLength = n }),
	"capability":     inManifest(func(m *pvox.ProcessingManifest, n int) { pick(m.Capabilities[:], n).EvidenceHash = hashOf(-n) }),
	"property value": inManifest(func(m *pvox.ProcessingManifest, n int) { pick(m.PhysicalProperties, n).Value = 0.6 + 0.1/float64(n) }),
	"bond evidence":  inManifest(func(m *pvox.ProcessingManifest, n int) { m.BondGraphEvidence.EvidenceHash = hashOf(-n) }),
	"child position": inManifest(func(m *pvox.ProcessingManifest, n int) { pick(m.Children, n).Transform.TranslationMetres[n%3] = 9.5 }),
	"child closure":  inManifest(func(m *pvox.ProcessingManifest, n int) { pick(m.Children, n).AssetRef.BinaryClosureHash = hashOf(-n) }),
	"view":           func(_ *pvox.Resolution, c *pvox.Candidate, n int) { pick(c.Views[:], n).SHA256 = hashOf(-n) },
	"camera": func(_ *pvox.Resolution, c *pvox.Candidate, n int) {
		c.RenderEvidence.CameraQualificationHash = hashOf(-n)
	},
	"licence": func(_ *pvox.Resolution, c *pvox.Candidate, n int) { c.Rights.LicenseID = contracts.LaxID(hashOf(n)) },
	"score": func(_ *pvox.Resolution, c *pvox.Candidate, n int) {
		c.Match.Score = contracts.Score(0.91 + 0.01/float64(n))
	},
	"gate token": func(_ *pvox.Resolution, c *pvox.Candidate, n int) {
		pick(c.HardGates[:], n).AttestationToken = contracts.SignedToken(hashOf(n))
	},
}

func inManifest(change func(*pvox.ProcessingManifest, int)) func(*pvox.Resolution, *pvox.Candidate, int) {
	return func(_ *pvox.Resolution, c *pvox.Candidate, n int) { change(&c.ProcessingManifest, n) }
}

func pick[T any](items []T, n int) *T { return &items[n%len(items)] }

// completedAssembly has two candidates, the first of them promoted.
func completedAssembly(t *testing.T) pvox.Resolution {
	r, done := grown(t, size{candidates: 2, pages: 6, regions: 2, children: 3}), mcptest.PVOXResolution(pvox.StateCompleted)
	r.State, r.Confirmation, r.PromotionReceipt, r.FinalAssetRef = done.State, done.Confirmation, done.PromotionReceipt, done.FinalAssetRef
	r.FinalAssetRef.Kind = contracts.KindAssembly
	return sealed(t, r)
}

func TestAChangedFieldIsRefusedUntilSealedAgain(t *testing.T) {
	t.Parallel()
	original, random := completedAssembly(t), rand.New(rand.NewPCG(5, 2026))
	for _, name := range slices.Sorted(maps.Keys(hashedFields)) {
		for range 3 {
			r, err := schema.Normalize(original) // a deep copy
			require.NoError(t, err)
			hashedFields[name](&r, pick(r.Candidates, random.IntN(2)), 1+random.IntN(1000))
			*r.BestCandidate = r.Candidates[0] // as a forger would
			conformance.Faults(t, pvox.Verify(r))

			mended := sealed(t, r)
			require.NoError(t, pvox.Verify(mended), name)
			require.Equal(t, name == "closure hash", reflect.DeepEqual(original, mended), "%s: only a hash itself is put back", name)
		}
	}
}

// Each hash that stands in a sealed resolution is changed in every copy at once,
// which validation cannot see. Verify must see it.
func TestVerifyCoversEveryHash(t *testing.T) {
	t.Parallel()
	data := string(encoded(t, completedAssembly(t)))
	seen := map[string]bool{}
	for text := range strings.SplitSeq(data, `"`) {
		if _, err := hex.DecodeString(text); err != nil || len(text) != 64 || seen[text] {
			continue
		}
		seen[text] = true
		forged := strings.ReplaceAll(data, text, string(contracts.HashOf([]byte(text))))
		r, err := schema.Parse[pvox.Resolution]([]byte(forged))
		require.NoError(t, err)
		require.Error(t, pvox.Verify(r), data[strings.Index(data, text)-40:][:40])
		require.NoError(t, pvox.Verify(sealed(t, r)))
	}
	require.Greater(t, len(seen), 50)
}

func TestVerifyNamesTheFalseHash(t *testing.T) {
	r := completedAssembly(t)
	r.Candidates[1].ProcessingManifest.PhysicalProperties[0].Value++
	require.Equal(t, []string{"/candidates/1/processingManifest/physicalEvidenceHash mismatch"}, conformance.Faults(t, pvox.Verify(r)))
}

// The workload's hashes were computed by the reference.
func TestSealAgreesWithTheReference(t *testing.T) {
	t.Parallel()
	want, err := schema.Parse[pvox.Resolution](conformance.Workload(t, "pvox-resolution"))
	require.NoError(t, err)
	require.NoError(t, pvox.Verify(want))

	tokens := map[contracts.Hash][]contracts.SignedToken{}
	keep := func(attestations ...pvox.Attestation) {
		for _, a := range attestations {
			tokens[a.Digest] = append(tokens[a.Digest], a.AttestationToken)
		}
	}
	for _, c := range want.Candidates {
		m := c.ProcessingManifest
		keep(m.PhysicalRegionInventory.InventoryHashAttestation, m.CapabilityEvidenceSetAttestation, m.PhysicalEvidenceAttestation,
			m.ProcessingClosureAttestation, m.AssemblyClosureAttestation, c.RenderEvidence.EvidenceHashAttestation, c.EvaluationClosureAttestation)
		if c.Confirmable() {
			keep(c.ConfirmationBinding.BindingHashAttestation)
		}
	}
	keep(want.PromotionReceipt.PublicationHashAttestation)

	got, err := pvox.Seal(want, func(_ pvox.Domain, digest contracts.Hash) (contracts.SignedToken, error) {
		require.NotEmpty(t, tokens[digest], "asked to sign an unknown digest, or once too often")
		token := tokens[digest][0]
		tokens[digest] = tokens[digest][1:]
		return token, nil
	})
	require.NoError(t, err)
	require.True(t, reflect.DeepEqual(want, got))
}

func otherSigner(_ pvox.Domain, digest contracts.Hash) (contracts.SignedToken, error) {
	return contracts.SignedToken("other-" + digest), nil
}

func TestSealLeavesItsArgumentAlone(t *testing.T) {
	r := completedAssembly(t)
	before := encoded(t, r)
	resealed, err := pvox.Seal(r, otherSigner)
	require.NoError(t, err)
	require.Equal(t, string(before), string(encoded(t, r)))
	require.NotEqual(t, r.Confirmation.ConfirmationBindingHash, resealed.Confirmation.ConfirmationBindingHash, "tokens enter the binding")
}

func TestSealHashesTheNormalizedRecord(t *testing.T) {
	want := mcptest.PVOXResolution(pvox.StateAwaitingConfirmation).Candidates[0]
	untidy := want
	untidy.Request.Query, untidy.Request.Exclusions, untidy.Match.Assurance = " three-legged  oak stool ", nil, contracts.AssuranceNone
	slices.Reverse(untidy.HardGates[:])
	slices.Reverse(untidy.ProcessingManifest.Capabilities[:])
	require.Equal(t, want, sealed(t, untidy))
}

func TestSealNamesEachChildsManifest(t *testing.T) {
	m := completedAssembly(t).BestCandidate.ProcessingManifest
	staged := &m.Children[1].AssetRef
	staged.Disposition, staged.Asset, staged.ProcessingManifestURI = pvox.DispositionStagedDerived, nil, ""
	staged.DerivedID, staged.Kind, staged.ContentHash = "leg", contracts.KindLeaf, hashOf(1)

	children := sealed(t, m).Children
	require.Equal(t, "mcp://models/catalog/part000/versions/1.0.0/processing-manifest", children[0].AssetRef.ProcessingManifestURI)
	require.Equal(t, "mcp://models/resolutions/resolution-1/candidates/candidate-1/derived/leg/processing-manifest", children[1].AssetRef.ProcessingManifestURI)
	require.Empty(t, staged.ProcessingManifestURI, "the argument is unchanged")

	m.Children[2].AssetRef.ProcessingManifestURI = children[0].AssetRef.ProcessingManifestURI
	_, err := pvox.Seal(m, mcptest.PVOXSign)
	require.Equal(t, []string{"/children/2/assetRef/processingManifestUri mismatch"}, conformance.Faults(t, err))
}

func TestSealDerivesAdmission(t *testing.T) {
	c := mcptest.PVOXResolution(pvox.StateEvaluating).Candidates[0]
	c.Rights.Status = contracts.RightsBlocked
	c = sealed(t, c)
	require.False(t, c.Confirmable())
	require.Nil(t, c.ConfirmationBinding)
	require.Equal(t, []contracts.ReasonCode{"rights:blocked"}, c.BlockingReasonCodes)
}

func TestSealRefusesBeforeSigning(t *testing.T) {
	for want, spoil := range map[string]func(*pvox.Resolution){
		"/candidates/0/rights/sourceContentHash mismatch":      func(r *pvox.Resolution) { r.Candidates[0].Rights.SourceContentHash = hashOf(1) },
		"/candidates/0/match/request/query mismatch":           func(r *pvox.Resolution) { r.Request.Query = "pine bench" },
		"/candidates/0/processingManifest/pvox/pages minItems": func(r *pvox.Resolution) { r.Candidates[0].ProcessingManifest.PVOX.Pages = nil },
		"/request/hardConstraints/dimensionsMetres/width type": func(r *pvox.Resolution) {
			r.Request.HardConstraints.Dimensions = &contracts.Dimensions{Width: contracts.Metres(math.NaN())}
		},
		"/bestCandidate/candidateId mismatch":                              func(r *pvox.Resolution) { r.Candidates = nil },
		"/finalAssetRef required":                                          func(r *pvox.Resolution) { r.FinalAssetRef = nil },
		"/confirmation/confirmedBy mismatch":                               func(r *pvox.Resolution) { r.Confirmation.ConfirmedBy = "someone-else" },
		"/bestCandidate/admissionStatus const":                             func(r *pvox.Resolution) { r.Candidates[0].Match.Score = 0.1 },
		"/candidates/0/processingManifest/physicalProperties/0/unit const": func(r *pvox.Resolution) { r.Candidates[0].ProcessingManifest.PhysicalProperties[0].Unit = "g" },
	} {
		r := mcptest.PVOXResolution(pvox.StateCompleted)
		spoil(&r)
		got, err := pvox.Seal(r, func(pvox.Domain, contracts.Hash) (contracts.SignedToken, error) {
			t.Errorf("%s: asked to sign", want)
			return "", nil
		})
		require.Contains(t, conformance.Faults(t, err), want)
		require.Zero(t, got)
	}
}

func TestZeroRecordsAreRefused(t *testing.T) {
	refusesZero[pvox.Request](t)
	refusesZero[pvox.MatchAssessment](t)
	refusesZero[pvox.AssetManifest](t)
	refusesZero[pvox.RegionInventory](t)
	refusesZero[pvox.ProcessingManifest](t)
	refusesZero[pvox.Candidate](t)
	refusesZero[pvox.PromotionReceipt](t)
	refusesZero[pvox.Resolution](t)
	refusesZero[pvox.EditJournal](t)
	refusesZero[pvox.EditChain](t)
}

func refusesZero[R pvox.Hashed](t *testing.T) {
	var zero R
	_, err := pvox.Seal(zero, mcptest.PVOXSign)
	conformance.Faults(t, err)
	conformance.Faults(t, pvox.Verify(zero))
}

func TestSealReportsItsSigner(t *testing.T) {
	r, offline, calls := mcptest.PVOXResolution(pvox.StateCompleted), errors.New("key service offline"), 0
	_, err := pvox.Seal(r, func(pvox.Domain, contracts.Hash) (contracts.SignedToken, error) {
		calls++
		return "", offline
	})
	require.ErrorIs(t, err, offline)
	require.Equal(t, 1, calls)

	_, err = pvox.Seal(r, func(pvox.Domain, contracts.Hash) (contracts.SignedToken, error) {
		calls++
		return "short", nil
	})
	require.Equal(t, []string{" minLength"}, conformance.Faults(t, err))
	require.ErrorContains(t, err, "signing in PVOX-PHYSICAL-INVENTORY-V1")
	require.Equal(t, 2, calls, "nothing is signed over a bad token")

	_, err = pvox.Seal(r, nil)
	require.ErrorContains(t, err, "needs a Signer")
	_, err = pvox.Seal(r.Request, nil)
	require.NoError(t, err)
}

func TestSealReceiptKeepsWhatWasConfirmed(t *testing.T) {
	r := mcptest.PVOXResolution(pvox.StateCompleted)
	r.PromotionReceipt.PublicationHash, r.PromotionReceipt.ConfirmationBindingHash = "", ""
	got, err := pvox.SealReceipt(r, otherSigner)
	require.NoError(t, err)
	require.Equal(t, r.Candidates, got.Candidates)
	require.Equal(t, r.Confirmation, got.Confirmation)
	require.Equal(t, contracts.SignedToken("other-"+got.PromotionReceipt.PublicationHash), got.PromotionReceipt.PublicationToken)

	r.Candidates[0].ProcessingManifest.PhysicalProperties[0].Value++
	r.BestCandidate = &r.Candidates[0]
	_, err = pvox.SealReceipt(r, func(pvox.Domain, contracts.Hash) (contracts.SignedToken, error) {
		t.Error("asked to sign for a forged candidate")
		return "", nil
	})
	require.Equal(t, []string{"/candidates/0/processingManifest/physicalEvidenceHash mismatch"}, conformance.Faults(t, err))
}

func TestAChainAndItsJournalsLeaveTheSameState(t *testing.T) {
	base := mcptest.PVOXResolution(pvox.StateRendering).BestCandidate.ProcessingManifest.PVOX
	chain := sealed(t, editChain(base, 3))
	require.NoError(t, pvox.Verify(chain))

	var current *pvox.PlacementState
	for _, j := range chain.Journals {
		require.Equal(t, j, sealed(t, j))
		next, err := pvox.CheckJournal(j, base, current)
		require.NoError(t, err)
		if current != nil {
			require.Equal(t, j.ExpectedRevision, current.Revision, "the argument is unchanged")
		}
		current = &next
	}
	last, err := chain.State()
	require.NoError(t, err)
	require.Equal(t, *current, last)
	require.Equal(t, chain.Journals[2].Patches[0].ResultingPageHash, last.PageHashes[2].SHA256)

	_, err = pvox.CheckJournal(chain.Journals[2], base, current)
	require.Contains(t, conformance.Faults(t, err), "/journal/expectedRevision mismatch", "a journal applies once")
}
