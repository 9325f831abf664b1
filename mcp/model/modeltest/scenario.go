package modeltest

import (
	"cmp"
	"context"
	"crypto/rand"
	"log"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// A Scenario tells [TestBackend] what it cannot know about a backend's data.
// Request and Unpromoted are required. A check that needs one of the other fields
// is left out if that field is not set, and Logf says so.
type Scenario struct {
	// Request reaches awaiting-confirmation, however often it is resolved and
	// confirmed. Its revision is below the last.
	Request contracts.RequestSpec

	// Unpromoted is in the backend's storage but not in its catalogue.
	Unpromoted UnpromotedVersion

	// Exclusion, added to the exclusions of Request, rules out the model that
	// Request leads to.
	Exclusion contracts.Phrase

	// Refinement is an answer with which a retry of Request finds another model.
	Refinement Refinement

	// Attachment has a file that is not in the backend's catalogue, and that it
	// can download and import many times. The suite confirms it once, and then
	// expects a search for the same request to find it. Its idempotency key is
	// replaced. Leave it nil only for a backend that takes no files.
	Attachment *model.ResolveInput

	// DeadURL is an address from which the backend fails to download. The default
	// is the path /modeltest-no-such-file on the server of Attachment.
	DeadURL contracts.DownloadURL

	// ApproveRights acts as the reviewer, and lets a resolution go on that is
	// awaiting-rights-review. Leave it nil if Attachment needs no review.
	ApproveRights func(ctx context.Context, resolutionID contracts.Segment) error

	// ExpireTokens moves the backend's clock on, until the confirmation tokens
	// that it has issued so far have expired.
	ExpireTokens func()

	// Recover is the function that the host sets in [idempotency.Options].
	Recover func(context.Context, idempotency.Key, idempotency.OperationID) (idempotency.Outcome, []byte, error)

	// Owner and Stranger are two requesters with every scope and capability.
	// The defaults are new users from [Caller].
	Owner, Stranger mcp.Caller

	// Flags and Requester are as in [model.Options]. By default the parent and
	// PVOX flags are on, so that nothing is harvested or generated.
	Flags     mcp.Flags
	Requester func(mcp.Caller) string

	// Timeout is how long a resolution may work before it is final or waits for
	// a person, and how long the index may take to find a new model. The default
	// is 30 seconds.
	Timeout time.Duration

	// Logf is told of each check that was left out, and why. Pass the Logf method
	// of your test. The default is [log.Printf].
	Logf func(format string, args ...any)
}

const defaultTimeout = 30 * time.Second

// A Refinement is an answer for a retry, and the catalogue asset that it leads to.
type Refinement struct {
	Answer  contracts.Prose
	AssetID contracts.AssetID
}

// An UnpromotedVersion is a version of an asset that is staged, rejected or withdrawn.
type UnpromotedVersion struct {
	AssetID contracts.AssetID
	Version contracts.ImmutableVersion
	Query   contracts.Phrase // a search that would find it, were it promoted
}

func (s Scenario) withDefaults() (_ Scenario, err error) {
	var f schema.Faults
	s.Request, err = schema.Normalize(s.Request)
	f.Include("/Request", err)
	f.Check(s.Request.Revision < contracts.MaxRevision, "/Request/revision", schema.CodeMaximum, "must leave room for a retry")
	_, err = schema.Normalize(s.Unpromoted.AssetID)
	f.Include("/Unpromoted/AssetID", err)
	_, err = schema.Normalize(s.Unpromoted.Version)
	f.Include("/Unpromoted/Version", err)
	_, err = schema.Normalize(s.Unpromoted.Query)
	f.Include("/Unpromoted/Query", err)
	if s.Attachment != nil {
		s.Attachment = new(*s.Attachment)
		s.Attachment.IdempotencyKey = newKey()
		f.Check(s.Attachment.SourceFile != nil, "/Attachment/sourceFile", schema.CodeRequired, "is required")
		*s.Attachment, err = schema.Normalize(*s.Attachment)
		if f.Include("/Attachment", err); f.Err() == nil && s.DeadURL.Reveal() == "" {
			s.DeadURL = missingFile(s.Attachment.SourceFile.DownloadURL)
		}
	}
	includeIfSet(&f, "/DeadURL", s.DeadURL)
	includeIfSet(&f, "/Exclusion", s.Exclusion)
	includeIfSet(&f, "/Refinement", s.Refinement)

	for _, caller := range []*mcp.Caller{&s.Owner, &s.Stranger} {
		if caller.IsAnonymous() {
			*caller = Caller("modeltest-" + rand.Text())
		}
	}
	if s.Flags == nil {
		s.Flags = mcp.FlagsOn(contracts.FlagUnifiedAssets, contracts.FlagPVOX)
	}
	if s.Requester == nil {
		s.Requester = model.RequesterID
	}
	f.Check(s.Requester(s.Owner) != s.Requester(s.Stranger), "/Stranger", schema.CodeMismatch, "must be another requester than Owner")
	s.Timeout = cmp.Or(s.Timeout, defaultTimeout)
	if s.Logf == nil {
		s.Logf = log.Printf
	}
	return s, f.Err()
}

func includeIfSet[T comparable](f *schema.Faults, path string, v T) {
	var unset T
	if v != unset {
		_, err := schema.Normalize(v)
		f.Include(path, err)
	}
}
