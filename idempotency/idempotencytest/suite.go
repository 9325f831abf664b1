package idempotencytest

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/suite"
)

// TestStore checks that store keeps the promises of [idempotency.Store],
// on which running at most once depends. It returns nil, or a [*Finding] for
// each broken rule, joined.
//
// The store must take its time from clock, which the suite advances by days:
// give it a scratch table. It should have room for a few hundred records and
// accept 16 calls at once. Times need be exact only to the second.
//
// The suite cannot see whether records outlive a crash, or whether the space
// of an expired record is given back.
func TestStore(ctx context.Context, store idempotency.Store, clock *Clock) error {
	if store == nil || clock == nil {
		return errors.New("idempotencytest: TestStore needs a store and the clock that it reads")
	}
	return suite.Run(ctx, checks(), func() *probe {
		return &probe{store: store, clock: clock, requester: "idempotencytest-" + rand.Text()}
	})
}

func checks() []suite.Check[*probe] {
	return []suite.Check[*probe]{{
		Name: "first-claim-stands",
		Rule: "a free key goes to its first claim, and later claims get that record",
		Cure: "insert only where there is no live record, and return the record that the key then has",
		Run:  checkFirstClaimStands,
	}, {
		Name: "distinct-keys",
		Rule: "keys that differ in any byte of requester, tool or idempotency key are independent",
		Cure: "keep the three parts whole, in separate columns with a binary collation",
		Run:  checkDistinctKeys,
	}, {
		Name: "exact-bytes",
		Rule: "a record comes back byte for byte, even if it is large or not text",
		Cure: "store it in a binary column without a size limit, not as text or JSON",
		Run:  checkExactBytes,
	}, {
		Name: "no-shared-memory",
		Rule: "changing a slice that was passed in or handed out does not change the record",
		Cure: "copy records on the way in and on the way out",
		Run:  checkNoSharedMemory,
	}, {
		Name: "age",
		Rule: "a record's age is the time since its first claim, on the store's clock",
		Cure: "set the claim time on insert only, and subtract it from the store's current time",
		Run:  checkAge,
	}, {
		Name: "retention",
		Rule: "a record is live for exactly its retention, whatever is done to it meanwhile",
		Cure: "set the expiry on insert only, and treat a record as absent from that instant",
		Run:  checkRetention,
	}, {
		Name: "imported-expiry",
		Rule: "a claim with ExpiresAt is live until exactly then",
		Cure: "use Retention only when ExpiresAt is zero",
		Run:  checkImportedExpiry,
	}, {
		Name: "swap",
		Rule: "Swap replaces the record that it names, or deletes it if next is nil",
		Cure: "update or delete the key's row, however old its claim is",
		Run:  checkSwap,
	}, {
		Name: "late-writer",
		Rule: "a Swap that names another record than the key's live one does nothing, and is no error",
		Cure: "make the key and prev conditions of both the update and the delete, and never insert in Swap",
		Run:  checkLateWriter,
	}, {
		Name: "quota",
		Rule: "at the quota new keys get ErrQuota, and live records are kept and served",
		Cure: "look for the key first, then count; refuse instead of evicting",
		Run:  checkQuota,
	}, {
		Name: "quota-scope",
		Rule: "each requester has a quota of its own for each tool",
		Cure: "count only the records with the claim's requester and tool",
		Run:  checkQuotaScope,
	}, {
		Name: "quota-freed",
		Rule: "deleted and expired records do not count towards the quota",
		Cure: "count live records only",
		Run:  checkQuotaFreed,
	}, {
		Name: "racing-claims",
		Rule: "of claims that race for a free or expired key, one wins and all get its record",
		Cure: "look and insert in one atomic step, under a lock or a unique index",
		Run:  checkRacingClaims,
	}, {
		Name: "racing-swaps",
		Rule: "of swaps that race from the same record, only one takes effect",
		Cure: "compare and write in one atomic step",
		Run:  checkRacingSwaps,
	}, {
		Name: "racing-quota",
		Rule: "claims that race for the last places fill the quota exactly",
		Cure: "count and insert under one lock for the requester and tool",
		Run:  checkRacingQuota,
	}}
}
