package model_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func ExampleOutputOf() {
	stored, previews := modeltest.FullResolution(contracts.StateAwaitingConfirmation)

	shown := model.Presentation{ModelIdentifier: "model:writing-desk"}
	for i, png := range previews {
		shown.PreviewHashes[i] = contracts.HashOf(png)
	}
	out, err := model.OutputOf(stored, shown)

	fmt.Println(out.Resolution.State, out.Review.Views[0].Original.URI, err)
	result, err := out.Result(previews)
	fmt.Println(result.Content[0].MIMEType, err)
	// Output:
	// awaiting-confirmation mcp://models/resolutions/resolution-1/candidates/candidate-1/views/front/original <nil>
	// image/png <nil>
}

func presentation() model.Presentation {
	p := model.Presentation{ModelIdentifier: "model:1"}
	for i := range p.PreviewHashes {
		p.PreviewHashes[i] = contracts.HashOf([]byte{byte(i)})
	}
	return p
}

// requireParses checks that out is what the parser of outputs makes of its JSON.
func requireParses(t *testing.T, out model.ResolutionOutput) {
	t.Helper()
	parsed, err := schema.Parse[model.ResolutionOutput](modeltest.JSON(out))
	require.NoError(t, err)
	require.Equal(t, out, parsed)
}

// unshowable reports whether r has a value that only a full record may have.
func unshowable(r records.Resolution) bool {
	codes, assets := string(r.StateReasonCode), []*contracts.AssetRef{r.FinalAssetRef}
	if best := r.BestCandidate; best != nil && best.Confirmable() {
		codes += strings.Join(best.Match.ReasonCodes, " ")
		assets = append(assets, best.AssetRef.Asset)
	}
	for _, asset := range assets {
		if asset != nil && len(asset.AssetID) > 128 {
			return true
		}
	}
	return codes != strings.ToLower(codes) ||
		regexp.MustCompile("[\u017f\u212a][Ww]{3}\\.").MatchString(strings.Join(r.RefinementQuestions, " "))
}

func TestEveryAcceptedResolutionProjects(t *testing.T) {
	projected, refused := 0, 0
	conformance.Each(t, "resolution", func(t *testing.T, c conformance.Case) {
		r, err := schema.Parse[records.Resolution](c.Input)
		if err != nil {
			require.True(t, !c.Accept || c.Quirk != "")
			return
		}
		out, err := model.OutputOf(r, presentation())
		if unshowable(r) {
			refused++
			require.NotEmpty(t, conformance.Faults(t, err))
			return
		}
		projected++
		require.NoError(t, err)
		requireParses(t, out)
		require.Equal(t, r.BestCandidate != nil && r.BestCandidate.Confirmable(), out.Review != nil)
	})
	t.Logf("%d projected, %d refused", projected, refused)
}

// The expected output is made by editing the record's JSON, key by key.
func TestOutputIsTheRecordLessWhatIsPrivate(t *testing.T) {
	r, _ := modeltest.FullResolution(contracts.StateCompleted)
	r.RefinementQuestions = contracts.Phrases{"Which wood?", "How wide?"}
	out, err := model.OutputOf(r, model.Presentation{ModelIdentifier: "model:1", QuestionIDs: [3]contracts.ID{"wood"}})
	require.NoError(t, err)
	require.Nil(t, out.Review)

	const best = "/bestCandidate"
	move := func(from, to string) conformance.Edit { return conformance.Edit{Op: "move", From: from, Path: to} }
	edits := []conformance.Edit{
		move("/request/revision", "/requestRevision"),
		conformance.Set("/refinementQuestions", `[{"questionId":"wood","prompt":"Which wood?"},{"questionId":"question-2","prompt":"How wide?"}]`),
		conformance.Set(best+"/modelIdentifier", `"model:1"`),
		move(best+"/match", best+"/assessment"),
		move(best+"/assessment/request/revision", best+"/assessment/requestRevision"),
		conformance.Set(best+"/rights/attributionRequired", "false"),
		move(best+"/processingManifest/closureHash", best+"/processingClosureHash"),
		move(best+"/processingManifest/fidelityGate/outcome", best+"/fidelityGateOutcome"),
	}
	remove := func(parent, keys string) {
		for key := range strings.FieldsSeq(keys) {
			edits = append(edits, conformance.Remove(parent+"/"+key))
		}
	}
	remove("", "request candidates confirmation promotionReceipt createdAt updatedAt")
	remove(best, "contractVersion processingManifest views renderEvidence confirmationRequired provenance/sourcePageUri")
	remove(best+"/assessment", "contractVersion request candidateId")
	remove(best+"/rights", "decisionToken evidencePageUri")
	for i := range 4 {
		remove(fmt.Sprint(best, "/hardGates/", i), "reasonCodes attestationToken")
	}
	require.JSONEq(t, string(conformance.Patch(t, modeltest.JSON(r), edits...)), string(modeltest.JSON(out.Resolution)))
}

func TestOutputOfInEveryState(t *testing.T) {
	for _, state := range contracts.States() {
		r, _ := modeltest.FullResolution(state)
		out, err := model.OutputOf(r, presentation())
		require.NoError(t, err, state)
		require.Equal(t, state, out.Resolution.State)
		require.Equal(t, r.BestCandidate.ViewHashes(), out.Review.OriginalHashes())
	}
}

func TestOutputOfRefusals(t *testing.T) {
	for want, change := range map[string]func(*records.Resolution, *model.Presentation){
		"/record/attempts minimum":                            func(r *records.Resolution, _ *model.Presentation) { r.Attempts = 0 },
		"/resolution/stateReasonCode pattern":                 func(r *records.Resolution, _ *model.Presentation) { r.StateReasonCode = "Waiting" },
		"/review required":                                    func(_ *records.Resolution, p *model.Presentation) { p.PreviewHashes = [4]contracts.Hash{} },
		"/review/reviewViews/2/preview/sha256 minLength":      func(_ *records.Resolution, p *model.Presentation) { p.PreviewHashes[2] = "" },
		"/resolution/bestCandidate/modelIdentifier minLength": func(_ *records.Resolution, p *model.Presentation) { p.ModelIdentifier = "" },
		"/resolution/refinementQuestions/0/prompt pattern": func(r *records.Resolution, _ *model.Presentation) {
			r.RefinementQuestions = contracts.Phrases{"\u017fwww.example?"}
		},
		"/resolution/bestCandidate/assessment/reasonCodes/0 pattern": func(r *records.Resolution, _ *model.Presentation) {
			r.Candidates[0].Match.ReasonCodes = contracts.LaxIDs{"Close"}
			r.BestCandidate = &r.Candidates[0]
		},
		"/resolution/bestCandidate/assetRef/asset/assetId maxLength": func(r *records.Resolution, _ *model.Presentation) {
			ref := &r.Candidates[0].AssetRef
			asset := contracts.NewAssetRef(contracts.AssetID(strings.Repeat("a", 129)), "1", ref.Kind, ref.ContentHash)
			*ref = records.CandidateRef{Disposition: records.DispositionExisting, Asset: &asset}
			r.BestCandidate = &r.Candidates[0]
		},
	} {
		r, _ := modeltest.FullResolution(contracts.StateAwaitingConfirmation)
		p := presentation()
		change(&r, &p)
		out, err := model.OutputOf(r, p)
		require.Equal(t, want, conformance.Faults(t, err)[0])
		require.Zero(t, out)
	}
}
