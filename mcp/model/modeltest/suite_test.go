package modeltest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/suite/suitetest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/review"
)

func ExampleTestBackend() {
	backend := modeltest.NewBackend(nil) // yours, on scratch storage

	err := modeltest.TestBackend(context.Background(), backend, modeltest.Scenario{
		Request:    contracts.RequestSpec{Query: "tall walnut bookcase"},
		Unpromoted: modeltest.UnpromotedVersion{AssetID: "walnut-bookcase", Version: "2.0.0", Query: "walnut bookcase"},
		Attachment: new(modeltest.ResolveInput()),
	})
	fmt.Println(err)
	// Output: <nil>
}

func fullScenario() modeltest.Scenario {
	return modeltest.Scenario{
		Request:    modeltest.Request(),
		Unpromoted: modeltest.UnpromotedVersion{AssetID: "walnut-bookcase", Version: "2.0.0", Query: "walnut bookcase"},
		Attachment: new(modeltest.ResolveInput()),
	}
}

func TestBackendCatchesFlaws(t *testing.T) {
	const racing = "racing-confirm-and-cancel"
	for flaw, want := range map[string][]string{
		"forgets to promote":          {"confirmation", "promoted-only"},
		"serves other originals":      {"confirmation", "immutable-revisions"},
		"everyone is the owner":       {"ownership"},
		"shares by idempotency key":   {"ownership"},
		"fails on an unknown id":      {"ownership"},
		"tells strangers no":          {"ownership"},
		"stores no ranker":            {"ranker-kept"},
		"retry drops the ranker":      {"ranker-kept"},
		"retry deletes previews":      {"immutable-revisions"},
		"retry deletes originals":     {"immutable-revisions"},
		"retry overwrites a manifest": {"immutable-revisions"},
		"forks, rewriting the old":    {"immutable-revisions"},
		"forks for everyone":          {"ownership"},
		"retry ignores seen":          {"stale-write"},
		"cancel compares the state":   {"stale-write"},
		"cancel refuses, but writes":  {"stale-write"},
		"confirm compares the state":  {"swapped-candidate"},
		"confirm ignores the hash":    {"swapped-candidate"},
		"compares, then writes":       {racing},
		"promotes by asset":           {"promoted-only"},
		"searches drafts":             {"promoted-only"},
		"trusts the attestation":      {"attestation"},
		"indexes attachments":         {"attestation"},
		"cannot import":               {"attestation"},
	} {
		t.Run(flaw, func(t *testing.T) {
			t.Parallel()
			b := &flawed{Backend: modeltest.NewBackend(nil), flaw: flaw}
			require.Equal(t, want, suitetest.Failed(t, modeltest.TestBackend(t.Context(), b, fullScenario())))
		})
	}
}

func TestBackendAllowsOtherDesigns(t *testing.T) {
	for _, design := range []string{"works in the background", "forks"} {
		b := &flawed{Backend: modeltest.NewBackend(nil), flaw: design}
		require.NoError(t, modeltest.TestBackend(t.Context(), b, fullScenario()), design)
	}
}

func TestBackendGivesUpOnAResolutionThatNeverRests(t *testing.T) {
	scenario := fullScenario()
	scenario.Timeout = time.Millisecond
	err := modeltest.TestBackend(t.Context(), &flawed{Backend: modeltest.NewBackend(nil), flaw: "never rests"}, scenario)
	require.ErrorContains(t, err, "still processing after the scenario's Timeout")
}

func TestBackendMisuse(t *testing.T) {
	for want, spoil := range map[string]func(*modeltest.Scenario){
		"/Request/query":         func(s *modeltest.Scenario) { s.Request.Query = "" },
		"/Request/revision":      func(s *modeltest.Scenario) { s.Request.Revision = contracts.MaxRevision },
		"/Unpromoted/Version":    func(s *modeltest.Scenario) { s.Unpromoted.Version = "latest" },
		"/Attachment/sourceFile": func(s *modeltest.Scenario) { s.Attachment = &model.ResolveInput{Request: s.Request} },
		"/Stranger":              func(s *modeltest.Scenario) { s.Requester = func(mcp.Caller) string { return "all" } },
	} {
		scenario := fullScenario()
		spoil(&scenario)
		require.ErrorContains(t, modeltest.TestBackend(t.Context(), modeltest.NewBackend(nil), scenario), want)
	}
	require.ErrorContains(t, modeltest.TestBackend(t.Context(), nil, fullScenario()), "no backend")
}

// A flawed is the in-memory backend with one mistake.
type flawed struct {
	*modeltest.Backend
	flaw string

	byKey, retried, polled sync.Map
}

func (b *flawed) wasRetried(id contracts.Segment) bool {
	_, ok := b.retried.Load(id)
	return ok
}

func (b *flawed) stored(ctx context.Context, id contracts.Segment) model.ResolutionOutput {
	r, _ := b.Backend.Record(ctx, model.Call{}, id)
	return r.Output
}

// working hides how far a resolution has got from the first two who ask.
func (b *flawed) working(out model.ResolutionOutput) model.ResolutionOutput {
	r := out.Resolution
	for poll := range 2 {
		key := fmt.Sprint(r.ResolutionID, r.State, r.RequestRevision, poll)
		if _, asked := b.polled.LoadOrStore(key, true); b.flaw == "never rests" || b.flaw == "works in the background" && !asked {
			r.State, r.BestCandidate, r.FinalAssetRef = contracts.StateProcessing, nil, nil
			return model.ResolutionOutput{Resolution: r}
		}
	}
	return out
}

func (b *flawed) Search(ctx context.Context, call model.Call, in model.SearchInput) (model.SearchOutput, error) {
	out, err := b.Backend.Search(ctx, call, in)
	if b.flaw == "searches drafts" && len(out.Matches) > 0 {
		found := out.Matches[0].Asset
		out.Matches[0].Asset, out.Review = review.AssetOf(contracts.NewAssetRef(found.AssetID, "2.0.0", found.Kind, found.ContentHash)), nil
	}
	return out, err
}

func (b *flawed) Resolve(ctx context.Context, call model.Call, in model.ResolveInput) (model.ResolutionOutput, error) {
	if b.flaw == "cannot import" {
		in.SourceFile = nil
	}
	out, err := b.Backend.Resolve(ctx, call, in)
	switch {
	case b.flaw == "shares by idempotency key":
		first, _ := b.byKey.LoadOrStore(in.IdempotencyKey, out)
		return first.(model.ResolutionOutput), err
	case b.flaw == "trusts the attestation" && in.RightsAttestation != nil:
		return b.Backend.Confirm(ctx, call, modeltest.ConfirmInput(out, "own"), out.Resolution.Seen())
	case b.flaw == "indexes attachments" && in.SourceFile != nil:
		twin, _ := b.Backend.Resolve(ctx, call, in)
		_, err = b.Backend.Confirm(ctx, call, modeltest.ConfirmInput(twin, "own"), twin.Resolution.Seen())
	}
	return b.working(out), err
}

func (b *flawed) Record(ctx context.Context, call model.Call, id contracts.Segment) (model.Record, error) {
	r, err := b.Backend.Record(ctx, call, id)
	switch {
	case b.flaw == "everyone is the owner", b.flaw == "forks for everyone" && r.Request.Revision > 0:
		r.Owner = call.Requester
	case b.flaw == "stores no ranker", b.flaw == "retry drops the ranker" && r.Request.Revision > 0:
		r.Request.RankerID = ""
	case b.flaw == "fails on an unknown id" && err != nil:
		err = errors.New("sql: no rows in result set")
	case b.flaw == "tells strangers no" && err == nil && r.Owner != call.Requester:
		err = &mcp.Error{Code: mcp.CodePermissionDenied}
	}
	r.Output = b.working(r.Output)
	return r, err
}

// comparedEarlier compares outside the write, which then takes no notice of a change.
func (b *flawed) comparedEarlier(ctx context.Context, id contracts.Segment, seen model.Seen) bool {
	if b.flaw != "compares, then writes" || b.stored(ctx, id).Resolution.Seen() != seen {
		return false
	}
	time.Sleep(50 * time.Millisecond)
	return true
}

func (b *flawed) Confirm(ctx context.Context, call model.Call, in model.ConfirmInput, seen model.Seen) (model.ResolutionOutput, error) {
	stored := b.stored(ctx, in.ResolutionID).Resolution.Seen()
	switch {
	case b.flaw == "confirm compares the state" && stored.State == seen.State:
		seen, in.ConfirmationToken = stored, stored.ConfirmationToken
	case b.flaw == "confirm ignores the hash":
		seen.ContentHash = stored.ContentHash
	case b.comparedEarlier(ctx, in.ResolutionID, seen):
		seen = b.stored(ctx, in.ResolutionID).Resolution.Seen()
	}
	return b.Backend.Confirm(ctx, call, in, seen)
}

func (b *flawed) Retry(ctx context.Context, call model.Call, in model.RetryInput, seen model.Seen) (model.ResolutionOutput, error) {
	if b.flaw == "retry ignores seen" {
		seen = b.stored(ctx, in.ResolutionID).Resolution.Seen()
	}
	if r, _ := b.Backend.Record(ctx, call, in.ResolutionID); strings.HasPrefix(b.flaw, "forks") && r.Output.Resolution.Seen() == seen {
		if b.flaw == "forks, rewriting the old" {
			_, _ = b.Backend.Retry(ctx, call, in, seen)
		}
		r.Request.Revision++
		return b.Backend.Resolve(ctx, call, model.ResolveInput{Request: r.Request}) // the next revision, under a new id
	}
	out, err := b.Backend.Retry(ctx, call, in, seen)
	if err == nil && len(in.ExcludedCandidateIDs) > 0 {
		b.retried.Store(in.ResolutionID, true)
	}
	return out, err
}

func (b *flawed) Cancel(ctx context.Context, call model.Call, in model.CancelInput, seen model.Seen) (model.Resolution, error) {
	stored := b.stored(ctx, in.ResolutionID).Resolution.Seen()
	switch {
	case b.flaw == "cancel compares the state" && stored.State == seen.State:
		seen = stored
	case b.flaw == "cancel refuses, but writes" && seen.State == contracts.StateUnresolved:
		_, _ = b.Backend.Cancel(ctx, call, in, stored)
		return model.Resolution{}, model.ErrChanged
	case b.comparedEarlier(ctx, in.ResolutionID, seen):
		seen = b.stored(ctx, in.ResolutionID).Resolution.Seen()
	}
	return b.Backend.Cancel(ctx, call, in, seen)
}

func (b *flawed) Promoted(ctx context.Context, call model.Call, id contracts.AssetID, version contracts.ImmutableVersion) (bool, error) {
	if b.flaw == "promotes by asset" {
		version = "1.0.0"
	}
	promoted, err := b.Backend.Promoted(ctx, call, id, version)
	return promoted && b.flaw != "forgets to promote", err
}

func (b *flawed) Previews(ctx context.Context, call model.Call, subject review.Subject) (review.Images, error) {
	if c := subject.Candidate; b.flaw == "retry deletes previews" && c != nil && b.wasRetried(c.ResolutionID) {
		return review.Images{}, model.ErrNotFound
	}
	return b.Backend.Previews(ctx, call, subject)
}

func (b *flawed) Original(ctx context.Context, call model.Call, uri contracts.ResourceURI) ([]byte, error) {
	switch {
	case b.flaw == "retry deletes originals" && b.wasRetried(uri.ResolutionID):
		return nil, model.ErrNotFound
	case b.flaw == "serves other originals":
		uri.View = contracts.ViewTop
	}
	return b.Backend.Original(ctx, call, uri)
}

func (b *flawed) Manifest(ctx context.Context, call model.Call, uri contracts.ResourceURI) (model.Manifest, error) {
	if b.flaw == "retry overwrites a manifest" && b.wasRetried(uri.ResolutionID) {
		return model.Manifest{Vouched: []byte(`{"revision":1}`)}, nil
	}
	return b.Backend.Manifest(ctx, call, uri)
}
