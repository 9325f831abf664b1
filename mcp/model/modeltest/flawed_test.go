package modeltest_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/review"
)

// A flawed is the in-memory backend with one mistake.
type flawed struct {
	*modeltest.Backend
	flaw string

	byKey, retried, polled sync.Map
	history                sync.Map // of each fork, by its id
	staged                 sync.Map // the first resolution to have each candidate id
	lastOperation          sync.Map // by resolution id
	replaced               sync.Map // the operations that a later one has overwritten
	rebuilt                atomic.Bool
	clock                  suite.Clock
}

func newFlawed(flaw string) *flawed {
	b := &flawed{flaw: flaw}
	opts := &modeltest.BackendOptions{Now: b.clock.Now}
	if flaw == "ignores a token's expiry" {
		opts.Now = nil
	}
	b.Backend = modeltest.NewBackend(opts)
	return b
}

// heard returns the request as the flawed search hears it.
func (b *flawed) heard(in string, request contracts.RequestSpec) contracts.RequestSpec {
	switch c := &request.HardConstraints; strings.TrimPrefix(b.flaw, in+" ") {
	case "ignores constraints":
		*c = modeltest.Request().HardConstraints
	case "ignores collision":
		c.Collision = contracts.PolicyOptional
	case "ignores the size":
		c.Dimensions = nil
	case "ignores exclusions":
		request.Exclusions = nil
	}
	return request
}

// writing returns the call as the flawed storage keeps it.
func (b *flawed) writing(in string, call model.Call, id contracts.Segment) model.Call {
	if b.flaw == in+" keeps no operation id" {
		call.Operation = ""
	}
	if earlier, ok := b.lastOperation.Swap(id, call.Operation); ok && id != "" {
		b.replaced.Store(earlier, true)
	}
	return call
}

func (b *flawed) Recover(ctx context.Context, key idempotency.Key, op idempotency.OperationID) (idempotency.Outcome, []byte, error) {
	outcome, output, err := b.Backend.Recover(ctx, key, op)
	if _, replaced := b.replaced.Load(op); replaced && b.flaw == "keeps only the last operation id" {
		outcome = idempotency.NothingHappened
	}
	if b.flaw == "recovers anything" {
		outcome = idempotency.Happened
	}
	return outcome, output, err
}

// shown returns an output as the flawed pipeline shows it.
func (b *flawed) shown(out model.ResolutionOutput) model.ResolutionOutput {
	if out.Review != nil {
		b.staged.LoadOrStore(out.Resolution.BestCandidate.CandidateID, out.Resolution.ResolutionID)
		for i := range out.Review.Views {
			switch view, front := &out.Review.Views[i], out.Review.Views[0]; b.flaw {
			case "renders one original":
				view.Original.SHA256 = front.Original.SHA256
			case "renders one preview":
				view.Preview.SHA256 = front.Preview.SHA256
			}
		}
	}
	return b.working(out)
}

func isUpload(id contracts.AssetID) bool { return strings.HasPrefix(string(id), "upload-") }

func (b *flawed) Rebuild(ctx context.Context, call model.Call, in model.RebuildInput) (model.RebuildOutput, error) {
	out, err := b.Backend.Rebuild(ctx, call, in)
	switch again := b.rebuilt.Swap(true); {
	case b.flaw == "rebuild has an error", b.flaw == "repair has an error" && in.Mode == model.RebuildRepair:
		err = errors.New("not implemented")
	case b.flaw == "rebuild is refused", b.flaw == "rebuilds one at a time" && again:
		err = &mcp.Error{Code: mcp.CodeConflict}
	case b.flaw == "rebuild has the state failed":
		out.State = model.RebuildFailed
	}
	return out, err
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
	if b.flaw == "search hangs" {
		<-ctx.Done()
	}
	in.Request = b.heard("search", in.Request)
	out, err := b.Backend.Search(ctx, call, in)
	if b.flaw == "rebuild empties the index" && b.rebuilt.Load() ||
		b.flaw == "indexes no import" && slices.ContainsFunc(out.Matches, func(m model.Match) bool { return isUpload(m.Asset.AssetID) }) {
		out.Matches, out.Review = nil, nil
	}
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
	if in.SourceFile != nil && strings.HasSuffix(in.SourceFile.DownloadURL.Reveal(), "no-such-file") {
		switch b.flaw {
		case "fails on a dead URL":
			return model.ResolutionOutput{}, errors.New("404 Not Found")
		case "begins to write before the download":
			call.BeginWrite()
		}
		return model.ResolutionOutput{}, &mcp.Error{Code: mcp.CodeInvalidArguments, Message: "The file could not be downloaded."}
	}
	in.Request = b.heard("resolve", in.Request)
	if in.SourceFile != nil {
		in.Request = b.heard("import", in.Request)
	}
	out, err := b.Backend.Resolve(ctx, b.writing("resolve", call, ""), in)
	b.lastOperation.Store(out.Resolution.ResolutionID, call.Operation)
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
	return b.shown(out), err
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
	case b.flaw == "marks no PVOX", b.flaw == "retry drops the PVOX mark" && r.Request.Revision > 0:
		r.PVOX = false
	}
	r.Output = b.shown(r.Output)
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
	case b.flaw == "verifies no token":
		in.ConfirmationToken = stored.ConfirmationToken
	case b.comparedEarlier(ctx, in.ResolutionID, seen):
		seen = b.stored(ctx, in.ResolutionID).Resolution.Seen()
	}
	return b.Backend.Confirm(ctx, b.writing("confirm", call, in.ResolutionID), in, seen)
}

func (b *flawed) Retry(ctx context.Context, call model.Call, in model.RetryInput, seen model.Seen) (model.ResolutionOutput, error) {
	switch b.flaw {
	case "retry ignores seen":
		seen = b.stored(ctx, in.ResolutionID).Resolution.Seen()
	case "ignores excluded candidates":
		in.ExcludedCandidateIDs = nil
	case "ignores answers":
		in.RefinementAnswers = nil
	}
	if strings.HasPrefix(b.flaw, "forks") && b.stored(ctx, in.ResolutionID).Resolution.Seen() == seen {
		return b.fork(ctx, call, in, seen)
	}
	out, err := b.Backend.Retry(ctx, b.writing("retry", call, in.ResolutionID), in, seen)
	if err == nil && len(in.ExcludedCandidateIDs) > 0 {
		b.retried.Store(in.ResolutionID, true)
	}
	return b.shown(out), err
}

// A lineage is all that led to a revision.
type lineage struct {
	first   model.ResolveInput
	retries []model.RetryInput
}

// fork makes the next revision under a new id, by going through its lineage again.
func (b *flawed) fork(ctx context.Context, call model.Call, in model.RetryInput, seen model.Seen) (model.ResolutionOutput, error) {
	r, _ := b.Backend.Record(ctx, call, in.ResolutionID)
	l := lineage{first: model.ResolveInput{Request: r.Request}}
	if earlier, ok := b.history.Load(in.ResolutionID); ok {
		l = earlier.(lineage)
	}
	l.retries = append(slices.Clone(l.retries), in)
	switch b.flaw {
	case "forks, rewriting the old":
		_, _ = b.Backend.Retry(ctx, call, in, seen)
	case "forks, dropping constraints":
		l.first.Request.HardConstraints = modeltest.Request().HardConstraints
	case "forks, dropping exclusions":
		l.first.Request.Exclusions = nil
	case "forks, forgetting who was excluded":
		for i := range len(l.retries) - 1 {
			l.retries[i].ExcludedCandidateIDs = nil
		}
	}
	out, err := b.Backend.Resolve(ctx, call, l.first)
	for _, retry := range l.retries {
		retry.ResolutionID = out.Resolution.ResolutionID
		out, err = b.Backend.Retry(ctx, call, retry, out.Resolution.Seen())
	}
	b.history.Store(out.Resolution.ResolutionID, l)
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
	return b.Backend.Cancel(ctx, b.writing("cancel", call, in.ResolutionID), in, seen)
}

func (b *flawed) Promoted(ctx context.Context, call model.Call, id contracts.AssetID, version contracts.ImmutableVersion) (bool, error) {
	if b.flaw == "promotes by asset" {
		version = "1.0.0"
	}
	promoted, err := b.Backend.Promoted(ctx, call, id, version)
	return promoted && b.flaw != "forgets to promote" && (b.flaw != "publishes no import" || !isUpload(id)), err
}

func (b *flawed) Previews(ctx context.Context, call model.Call, subject review.Subject) (review.Images, error) {
	if c := subject.Candidate; b.flaw == "retry deletes previews" && c != nil && b.wasRetried(c.ResolutionID) {
		return review.Images{}, model.ErrNotFound
	}
	images, err := b.Backend.Previews(ctx, call, subject)
	if b.flaw == "renders one preview" && subject.Candidate != nil {
		images = review.Images{images[0], images[0], images[0], images[0]}
	}
	return images, err
}

func (b *flawed) Original(ctx context.Context, call model.Call, uri contracts.ResourceURI) ([]byte, error) {
	switch {
	case b.flaw == "retry deletes originals" && b.wasRetried(uri.ResolutionID):
		return nil, model.ErrNotFound
	case b.flaw == "serves other originals":
		uri.View = contracts.ViewTop
	case b.flaw == "renders one original" && uri.ResolutionID != "",
		b.flaw == "the catalogue serves one view" && uri.AssetID != "", b.flaw == "publishes one view" && isUpload(uri.AssetID):
		uri.View = contracts.ViewFront
	}
	png, err := b.Backend.Original(ctx, call, uri)
	if err != nil && b.flaw == "finds a view by candidate id" {
		return b.Backend.Original(ctx, call, b.byCandidateID(uri))
	}
	return png, err
}

func (b *flawed) byCandidateID(uri contracts.ResourceURI) contracts.ResourceURI {
	if id, ok := b.staged.Load(uri.CandidateID); ok {
		uri.ResolutionID = id.(contracts.Segment)
	}
	return uri
}

func (b *flawed) Manifest(ctx context.Context, call model.Call, uri contracts.ResourceURI) (model.Manifest, error) {
	if b.flaw == "retry overwrites a manifest" && b.wasRetried(uri.ResolutionID) {
		return model.Manifest{Vouched: []byte(`{"revision":1}`)}, nil
	}
	if b.flaw == "publishes no manifest" && isUpload(uri.AssetID) {
		return model.Manifest{}, model.ErrNotFound
	}
	manifest, err := b.Backend.Manifest(ctx, call, uri)
	if err != nil && b.flaw == "finds a manifest by candidate id" {
		return b.Backend.Manifest(ctx, call, b.byCandidateID(uri))
	}
	return manifest, err
}
