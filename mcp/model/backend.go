package model

import (
	"context"
	"errors"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// A Backend is the host's half of the tools: storage, search and processing.
//
// Each method is called only once the caller has passed every check, with
// normalized input, and from many goroutines. Outputs are normalized afterwards,
// so constants may be left at zero. A method refuses with an [*mcp.Error], such
// as [ErrNotFound], and thereby promises that it changed nothing. That holds for
// a wrapped one too: after a write, report a refusal with %v, not %w.
//
// The function TestBackend of package mcptest checks an implementation.
type Backend interface {
	// Rankers lists the registered rankers.
	Rankers(ctx context.Context, call Call) ([]ranker.Descriptor, error)

	// Search looks through promoted versions only, with the ranker that
	// [ranker.SelectFor] gives, for up to [SearchInput.MaxMatches] models.
	Search(ctx context.Context, call Call, in SearchInput) (SearchOutput, error)

	// Resolve starts a resolution whose owner is call.Requester. A rights
	// attestation is input to a rights review, and never a reason to promote.
	// If the attachment cannot be fetched and nothing is stored yet, refuse:
	// the key then stays free for a call with a fresh URL.
	Resolve(ctx context.Context, call Call, in ResolveInput) (ResolutionOutput, error)

	// Record returns a resolution, whoever owns it, or [ErrNotFound].
	Record(ctx context.Context, call Call, id contracts.Segment) (Record, error)

	// Confirm promotes the best candidate. Like Retry and Cancel, it compares
	// the stored resolution with seen and writes in one atomic step, or else
	// returns [ErrChanged].
	Confirm(ctx context.Context, call Call, in ConfirmInput, seen Seen) (ResolutionOutput, error)

	// Retry starts the next revision, under the same id or a new one. What the
	// earlier revision showed stays readable and never changes.
	Retry(ctx context.Context, call Call, in RetryInput, seen Seen) (ResolutionOutput, error)

	// Cancel stops a resolution.
	Cancel(ctx context.Context, call Call, in CancelInput, seen Seen) (Resolution, error)

	// Rebuild starts rebuilding the search index.
	Rebuild(ctx context.Context, call Call, in RebuildInput) (RebuildOutput, error)

	// Previews returns the four images for a review that another method gave.
	// A replay asks again, even after the resolution has moved on.
	Previews(ctx context.Context, call Call, subject review.Subject) (review.Images, error)

	// Promoted reports whether that version of an asset is in the catalogue.
	Promoted(ctx context.Context, call Call, id contracts.AssetID, version contracts.ImmutableVersion) (bool, error)

	// Original returns the PNG at a URI of either template for originals, or
	// [ErrNotFound]. Ownership or promotion has been checked.
	Original(ctx context.Context, call Call, uri contracts.ResourceURI) ([]byte, error)

	// Manifest is like Original, for the two templates for manifests.
	Manifest(ctx context.Context, call Call, uri contracts.ResourceURI) (Manifest, error)
}

// A Call tells a backend on whose behalf it is working.
type Call struct {
	Caller    mcp.Caller
	Requester string // see [Options.Requester]

	// Operation is set in Resolve, Confirm, Retry, Cancel and Rebuild. Store it
	// with the write, so that [idempotency.Options.Recover] can find it.
	Operation idempotency.OperationID

	Flags mcp.Flags
}

// Work is a kind of work that has a feature flag of its own.
type Work string

// The kinds of work, as their flags.
const (
	WorkPVOX       Work = contracts.FlagPVOX       // importing or promoting a PVOX model
	WorkHarvest    Work = contracts.FlagHarvest    // fetching from an outside provider
	WorkGeneration Work = contracts.FlagGeneration // generating a model
)

// Allows reports whether both the parent flag and that of the work are on.
func (c Call) Allows(ctx context.Context, work Work) (bool, error) {
	if !slices.Contains(sourcingFlags(), string(work)) {
		return false, errors.New("model: no such kind of work")
	}
	err := c.Flags.Require(ctx, c.Caller, contracts.FlagUnifiedAssets)
	if err == nil {
		err = c.Flags.Require(ctx, c.Caller, string(work))
	}
	if hasCode(err, mcp.CodeDisabled) {
		return false, nil
	}
	return err == nil, err
}

func hasCode(err error, code mcp.Code) bool { return err != nil && mcp.Refusal(err).Code == code }
