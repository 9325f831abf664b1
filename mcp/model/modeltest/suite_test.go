package modeltest_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency/idempotencytest"
	"github.com/assetmcp/assetmcp/internal/suite/suitetest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

func ExampleTestBackend() {
	var clock idempotencytest.Clock
	backend := modeltest.NewBackend(&modeltest.BackendOptions{Now: clock.Now}) // yours, on scratch storage

	err := modeltest.TestBackend(context.Background(), backend, modeltest.Scenario{
		Request:      contracts.RequestSpec{Query: "tall walnut bookcase"},
		Unpromoted:   modeltest.UnpromotedVersion{AssetID: "walnut-bookcase", Version: "2.0.0", Query: "walnut bookcase"},
		Exclusion:    "walnut",
		Refinement:   modeltest.Refinement{Answer: "a red bar stool", AssetID: "bar-stool"},
		Attachment:   new(modeltest.ResolveInput()),
		ExpireTokens: func() { clock.Advance(48 * time.Hour) },
		Recover:      backend.Recover,
		Logf:         func(format string, args ...any) { fmt.Printf(format+"\n", args...) }, // in a test, t.Logf
	})
	fmt.Println(err)
	// Output:
	// modeltest: the check failed-download was left out: the backend did not fail to download the scenario's DeadURL
	// <nil>
}

// olderScenario has only the fields that the first release had.
func olderScenario() modeltest.Scenario {
	return modeltest.Scenario{
		Request:    modeltest.Request(),
		Unpromoted: modeltest.UnpromotedVersion{AssetID: "walnut-bookcase", Version: "2.0.0", Query: "walnut bookcase"},
		Attachment: new(modeltest.ResolveInput()),
	}
}

// fullScenario fails the test if a check is left out.
func fullScenario(t *testing.T, b *flawed) modeltest.Scenario {
	s := olderScenario()
	s.Exclusion, s.Refinement = "walnut", modeltest.Refinement{Answer: "a red bar stool", AssetID: "bar-stool"}
	s.ExpireTokens, s.Recover = func() { b.clock.Advance(48 * time.Hour) }, b.Recover
	s.Logf = t.Errorf
	return s
}

// flaws lists, for each check, the flaws that it must catch.
var flaws = map[string][]string{
	"confirmation": {"forgets to promote", "serves other originals", "the catalogue serves one view"},
	"four-views":   {"renders one original", "renders one preview", "the catalogue serves one view"},
	"ownership": {
		"everyone is the owner", "shares by idempotency key", "fails on an unknown id", "tells strangers no", "forks for everyone",
	},
	"staged-files": {"finds a view by candidate id", "finds a manifest by candidate id"},
	"ranker-kept":  {"stores no ranker", "retry drops the ranker"},
	"hard-constraints": {
		"search ignores constraints", "resolve ignores constraints", "import ignores constraints",
		"search ignores collision", "resolve ignores the size",
	},
	"request-kept":       {"forks, dropping constraints", "forks, dropping exclusions", "resolve ignores exclusions"},
	"exclusions":         {"search ignores exclusions", "resolve ignores exclusions", "forks, dropping exclusions"},
	"answers":            {"ignores answers"},
	"excluded-candidate": {"ignores excluded candidates", "forks, forgetting who was excluded"},
	"immutable-revisions": {
		"retry deletes previews", "retry deletes originals", "retry overwrites a manifest", "forks, rewriting the old",
	},
	"stale-write":               {"retry ignores seen", "cancel compares the state", "cancel refuses, but writes"},
	"swapped-candidate":         {"confirm compares the state", "confirm ignores the hash"},
	"racing-confirm-and-cancel": {"compares, then writes"},
	"cancel-is-final":           nil, // see TestBackendCatchesACarelessWorker
	"forged-token":              {"verifies no token"},
	"expired-token":             {"ignores a token's expiry"},
	"recovery": {
		"resolve keeps no operation id", "confirm keeps no operation id", "retry keeps no operation id", "cancel keeps no operation id",
		"keeps only the last operation id", "recovers anything",
	},
	"promoted-only":   {"promotes by asset", "searches drafts"},
	"attestation":     {"trusts the attestation", "indexes attachments", "cannot import"},
	"pvox-marked":     {"marks no PVOX", "retry drops the PVOX mark"},
	"failed-download": {"fails on a dead URL", "begins to write before the download"},
	"publishing":      {"publishes no import", "publishes no manifest", "publishes one view", "indexes no import"},
	"rebuild": {
		"rebuild has an error", "repair has an error", "rebuild is refused", "rebuild has the state failed", "rebuild empties the index",
	},
}

// inFakeTime runs a subtest in which waiting costs nothing.
func inFakeTime(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		synctest.Test(t, test)
	})
}

func TestBackendCatchesFlaws(t *testing.T) {
	require.ElementsMatch(t, modeltest.CheckNames(), slices.Collect(maps.Keys(flaws)), "every check needs a flaw that proves it")
	for check, flaws := range flaws {
		for _, flaw := range flaws {
			inFakeTime(t, check+"/"+flaw, func(t *testing.T) {
				b := newFlawed(flaw)
				scenario := fullScenario(t, b)
				scenario.Timeout = time.Second
				err := modeltest.RunCheck(t.Context(), check, b, scenario)
				require.Equal(t, []string{check}, suitetest.Failed(t, err))
				require.NotContains(t, err.Error(), "panic")
				t.Log(err)
			})
		}
	}
}

func TestBackendAllowsOtherDesigns(t *testing.T) {
	for _, design := range []string{"rebuilds one at a time", "works in the background", "forks"} {
		inFakeTime(t, design, func(t *testing.T) {
			b := newFlawed(design)
			require.NoError(t, modeltest.TestBackend(t.Context(), b, fullScenario(t, b)))
		})
	}
}

func TestBackendSaysWhatItLeftOut(t *testing.T) {
	var said []string
	scenario := olderScenario()
	scenario.Attachment = nil
	scenario.Logf = func(_ string, args ...any) { said = append(said, fmt.Sprintf("%s: %s", args...)) }
	require.NoError(t, modeltest.TestBackend(t.Context(), modeltest.NewBackend(nil), scenario))
	require.Equal(t, []string{
		"exclusions: the scenario has no Exclusion", "answers: the scenario has no Refinement", "recovery: the scenario has no Recover",
		"attestation: the scenario has no Attachment", "pvox-marked: the scenario has no Attachment",
		"failed-download: the scenario has no Attachment", "publishing: the scenario has no Attachment",
		"expired-token: the scenario has no ExpireTokens",
	}, said)
}

func TestBackendReportsATimeOutAsOne(t *testing.T) {
	for flaw, want := range map[string]string{
		"never rests":  "in the check confirmation, the resolution was still processing after the scenario's Timeout",
		"search hangs": "in the check four-views, search_model_catalog did not answer",
	} {
		inFakeTime(t, flaw, func(t *testing.T) {
			err := modeltest.TestBackend(t.Context(), newFlawed(flaw), olderScenario())
			require.Equal(t, []string{"timeout"}, suitetest.Failed(t, err))
			require.ErrorContains(t, err, want)
		})
	}
}

func TestBackendMisuse(t *testing.T) {
	for want, spoil := range map[string]func(*modeltest.Scenario){
		"/Request/query":         func(s *modeltest.Scenario) { s.Request.Query = "" },
		"/Request/revision":      func(s *modeltest.Scenario) { s.Request.Revision = contracts.MaxRevision },
		"/Unpromoted/Version":    func(s *modeltest.Scenario) { s.Unpromoted.Version = "latest" },
		"/Attachment/sourceFile": func(s *modeltest.Scenario) { s.Attachment = &model.ResolveInput{Request: s.Request} },
		"/Refinement/AssetID":    func(s *modeltest.Scenario) { s.Refinement.Answer = "oak" },
		"/DeadURL":               func(s *modeltest.Scenario) { s.DeadURL = contracts.NewDownloadURL("nowhere") },
		"/Stranger":              func(s *modeltest.Scenario) { s.Requester = func(mcp.Caller) string { return "all" } },
	} {
		scenario := olderScenario()
		spoil(&scenario)
		require.ErrorContains(t, modeltest.TestBackend(t.Context(), modeltest.NewBackend(nil), scenario), want)
	}
	require.ErrorContains(t, modeltest.TestBackend(t.Context(), nil, olderScenario()), "no backend")
}
