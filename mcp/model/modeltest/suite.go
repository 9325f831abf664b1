package modeltest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// A Scenario tells [TestBackend] what it cannot know about a backend's
// data. Request and Unpromoted are required.
type Scenario struct {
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
func TestBackend(ctx context.Context, backend model.Backend, scenario Scenario) error {
	s, err := scenario.withDefaults()
	if backend == nil {
		err = errors.New("there is no backend")
	}
	if err != nil {
		return fmt.Errorf("modeltest: TestBackend: %w", err)
	}
	return suite.Run(ctx, checks(), func() *probe { return newProbe(backend, s) })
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
		f.Include("/Attachment", err)
	}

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
	s.Timeout = cmp.Or(s.Timeout, 30*time.Second)
	return s, f.Err()
}

func checks() []suite.Check[*probe] {
	return []suite.Check[*probe]{{
		Name: "confirmation",
		Rule: "a confirmed candidate that was shown in four readable views becomes a promoted version",
		Cure: "keep the originals that the review names; in Confirm, promote the candidate and store the resolution as completed",
		Run:  checkConfirmation,
	}, {
		Name: "ownership",
		Rule: "a resolution belongs to the requester who started it, through every revision, and is missing to anyone else",
		Cure: "store call.Requester in Resolve and return it as Record.Owner; share no resolution; return model.ErrNotFound for an unknown id",
		Run:  checkOwnership,
	}, {
		Name: "ranker-kept",
		Rule: "a record has the rankerId of its request, through every revision, so that the registry can refuse another ranker's work",
		Cure: "store the whole request in Resolve, carry it over in Retry, and return it as Record.Request",
		Run:  checkRankerKept,
	}, {
		Name: "immutable-revisions",
		Rule: "what a revision showed stays readable and unchanged after a retry",
		Cure: "give each revision's candidate an id and files of its own, and neither overwrite nor delete the earlier ones",
		Run:  checkImmutableRevisions,
	}, {
		Name: "stale-write",
		Rule: "Confirm, Retry and Cancel write nothing unless the resolution is still as it was seen",
		Cure: "compare the stored resolution's Seen with the argument, all of it, and return model.ErrChanged if they differ",
		Run:  checkStaleWrite,
	}, {
		Name: "swapped-candidate",
		Rule: "a candidate that took the place of the one that was shown is not promoted",
		Cure: "in Confirm, compare the revision, candidate id, content hash and token too, not only the state",
		Run:  checkSwappedCandidate,
	}, {
		Name: "racing-confirm-and-cancel",
		Rule: "of confirms and cancels that race, exactly one wins, and the resolution ends as the winner left it",
		Cure: "compare and write in one atomic step, such as an UPDATE whose WHERE clause holds all of Seen",
		Run:  checkRace,
	}, {
		Name: "promoted-only",
		Rule: "only promoted versions are found by a search or read from the catalogue",
		Cure: "filter the index by promotion, and answer Promoted for the exact version, not for the asset",
		Run:  checkPromotedOnly,
	}, {
		Name: "attestation",
		Rule: "an attached file is not promoted on its rights attestation alone",
		Cure: "stage the file, and add it to the catalogue and its index only in Confirm",
		Run:  checkAttestation,
	}}
}
