package model

import (
	"context"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/ranker"
	"github.com/assetmcp/assetmcp/review"
)

// A Backend is the host's half of the tools: storage, search and processing.
//
// Each method is called only once the caller has passed every check, with
// normalized input, and from many goroutines. Outputs are normalized afterwards,
// so constants may be left at zero.
//
// The error of a method that writes decides what becomes of the idempotency key.
// A refusal, which is an [*mcp.Error] such as [ErrNotFound], promises that nothing
// changed, and so does [Down]: the key is then free for another try. That holds
// for a wrapped one too, so call [Call.BeginWrite] before any step after a write
// that could return one. After any other error the outcome counts as unknown.
//
// Backend never gains a method. New abilities come as optional interfaces.
//
// The function TestBackend of package modeltest checks an implementation.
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

	// Record returns a resolution, whoever owns it, or [ErrNotFound]. It must
	// find one as soon as Resolve or Retry has returned it: that is how the registry
	// checks that the requester is given no one else's.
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
