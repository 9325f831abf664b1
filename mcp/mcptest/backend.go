package mcptest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// A BackendScenario tells [TestBackend] what it cannot know about a backend's
// data. Request and Unpromoted are required.
type BackendScenario struct {
	// Request reaches awaiting-confirmation, however often it is resolved and
	// confirmed. Its revision is below the last.
	Request contracts.RequestSpec

	// Unpromoted is in the backend's storage but not in its catalogue.
	Unpromoted UnpromotedVersion

	// Attachment has a file that the backend can import and that is not in its
	// catalogue. Its idempotency key is replaced. Leave it nil only for a
	// backend that takes no files: attachments then go unchecked.
	Attachment *model.ResolveInput

	// Owner and Stranger are two requesters with every scope and capability.
	// The defaults are new users from [Caller].
	Owner, Stranger mcp.Caller

	// Flags and Requester are as in [model.Options]. By default the parent and
	// PVOX flags are on, so that nothing is harvested or generated.
	Flags     mcp.Flags
	Requester func(mcp.Caller) string

	// Timeout is how long a resolution may work before it comes to rest.
	// The default is 30 seconds.
	Timeout time.Duration
}

// An UnpromotedVersion is a version of an asset that is staged, rejected or withdrawn.
type UnpromotedVersion struct {
	AssetID contracts.AssetID
	Version contracts.ImmutableVersion
	Query   contracts.Phrase // a search that would find it, were it promoted
}

// TestBackend checks the promises of [model.Backend] that the registry cannot
// check from outside. It returns nil, or a [*Finding] for each broken rule, joined.
//
// It starts about twenty resolutions and confirms some, so give the backend
// scratch storage. A backend may work in the background: the suite polls.
//
// It cannot see whether a rights review or a gate was really carried out, and
// it catches a race only if the race happens in one of its rounds.
func TestBackend(ctx context.Context, backend model.Backend, scenario BackendScenario) error {
	s, err := scenario.withDefaults()
	if backend == nil {
		err = errors.New("there is no backend")
	}
	if err != nil {
		return fmt.Errorf("mcptest: TestBackend: %w", err)
	}
	return runChecks(ctx, backendChecks(), func() *backendProbe { return newBackendProbe(backend, s) })
}

func (s BackendScenario) withDefaults() (_ BackendScenario, err error) {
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
		s.Attachment.IdempotencyKey = backendKey()
		f.Check(s.Attachment.SourceFile != nil, "/Attachment/sourceFile", schema.CodeRequired, "is required")
		*s.Attachment, err = schema.Normalize(*s.Attachment)
		f.Include("/Attachment", err)
	}

	for _, caller := range []*mcp.Caller{&s.Owner, &s.Stranger} {
		if caller.IsAnonymous() {
			*caller = Caller("mcptest-" + rand.Text())
		}
	}
	if s.Flags == nil {
		s.Flags = mcp.FlagsOn(contracts.FlagUnifiedAssets, contracts.FlagPVOX)
	}
	if s.Requester == nil {
		s.Requester = model.RequesterID
	}
	f.Check(s.Requester(s.Owner) != s.Requester(s.Stranger), "/Stranger", schema.CodeMismatch, "must be another requester than Owner")
	s.Timeout = cmp.Or(s.Timeout, 30*time.Second)
	return s, f.Err()
}

func backendChecks() []check[*backendProbe] {
	return []check[*backendProbe]{{
		name: "confirmation",
		rule: "a confirmed candidate that was shown in four readable views becomes a promoted version",
		cure: "keep the originals that the review names; in Confirm, promote the candidate and store the resolution as completed",
		run:  backendConfirmation,
	}, {
		name: "ownership",
		rule: "a resolution belongs to the requester who started it, through every revision, and is missing to anyone else",
		cure: "store call.Requester in Resolve and return it as Record.Owner; share no resolution; return model.ErrNotFound for an unknown id",
		run:  backendOwnership,
	}, {
		name: "ranker-kept",
		rule: "a record has the rankerId of its request, through every revision, so that the registry can refuse another ranker's work",
		cure: "store the whole request in Resolve, carry it over in Retry, and return it as Record.Request",
		run:  backendRankerKept,
	}, {
		name: "immutable-revisions",
		rule: "what a revision showed stays readable and unchanged after a retry",
		cure: "give each revision's candidate an id and files of its own, and neither overwrite nor delete the earlier ones",
		run:  backendImmutableRevisions,
	}, {
		name: "stale-write",
		rule: "Confirm, Retry and Cancel write nothing unless the resolution is still as it was seen",
		cure: "compare the stored resolution's Seen with the argument, all of it, and return model.ErrChanged if they differ",
		run:  backendStaleWrite,
	}, {
		name: "swapped-candidate",
		rule: "a candidate that took the place of the one that was shown is not promoted",
		cure: "in Confirm, compare the revision, candidate id, content hash and token too, not only the state",
		run:  backendSwappedCandidate,
	}, {
		name: "racing-confirm-and-cancel",
		rule: "of confirms and cancels that race, exactly one wins, and the resolution ends as the winner left it",
		cure: "compare and write in one atomic step, such as an UPDATE whose WHERE clause holds all of Seen",
		run:  backendRace,
	}, {
		name: "promoted-only",
		rule: "only promoted versions are found by a search or read from the catalogue",
		cure: "filter the index by promotion, and answer Promoted for the exact version, not for the asset",
		run:  backendPromotedOnly,
	}, {
		name: "attestation",
		rule: "an attached file is not promoted on its rights attestation alone",
		cure: "stage the file, and add it to the catalogue and its index only in Confirm",
		run:  backendAttestation,
	}}
}
