package mcptest

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/assetmcp/assetmcp/idempotency"
)

// TestReplayStore checks that store keeps the promises of [idempotency.Store],
// on which running at most once depends. It returns nil, or a [*Finding] for
// each broken rule, joined.
//
// The store must take its time from clock, which the suite advances by days:
// give it a scratch table. It should have room for a few hundred records and
// accept 16 calls at once. Times need be exact only to the second.
//
// The suite cannot see whether records outlive a crash, or whether the space
// of an expired record is given back.
func TestReplayStore(ctx context.Context, store idempotency.Store, clock *Clock) error {
	if store == nil || clock == nil {
		return errors.New("mcptest: TestReplayStore needs a store and the clock that it reads")
	}
	return runChecks(ctx, replayChecks(), func() *replayProbe {
		return &replayProbe{store: store, clock: clock, requester: "mcptest-" + rand.Text()}
	})
}

func replayChecks() []check[*replayProbe] {
	return []check[*replayProbe]{{
		name: "first-claim-stands",
		rule: "a free key goes to its first claim, and later claims get that record",
		cure: "insert only where there is no live record, and return the record that the key then has",
		run:  replayFirstClaimStands,
	}, {
		name: "distinct-keys",
		rule: "keys that differ in any byte of requester, tool or idempotency key are independent",
		cure: "keep the three parts whole, in separate columns with a binary collation",
		run:  replayDistinctKeys,
	}, {
		name: "exact-bytes",
		rule: "a record comes back byte for byte, even if it is large or not text",
		cure: "store it in a binary column without a size limit, not as text or JSON",
		run:  replayExactBytes,
	}, {
		name: "no-shared-memory",
		rule: "changing a slice that was passed in or handed out does not change the record",
		cure: "copy records on the way in and on the way out",
		run:  replayNoSharedMemory,
	}, {
		name: "age",
		rule: "a record's age is the time since its first claim, on the store's clock",
		cure: "set the claim time on insert only, and subtract it from the store's current time",
		run:  replayAge,
	}, {
		name: "retention",
		rule: "a record is live for exactly its retention, whatever is done to it meanwhile",
		cure: "set the expiry on insert only, and treat a record as absent from that instant",
		run:  replayRetention,
	}, {
		name: "imported-expiry",
		rule: "a claim with ExpiresAt is live until exactly then",
		cure: "use Retention only when ExpiresAt is zero",
		run:  replayImportedExpiry,
	}, {
		name: "swap",
		rule: "Swap replaces the record that it names, or deletes it if next is nil",
		cure: "update or delete the key's row, however old its claim is",
		run:  replaySwap,
	}, {
		name: "late-writer",
		rule: "a Swap that names another record than the key's live one does nothing, and is no error",
		cure: "make the key and prev conditions of both the update and the delete, and never insert in Swap",
		run:  replayLateWriter,
	}, {
		name: "quota",
		rule: "at the quota new keys get ErrQuota, and live records are kept and served",
		cure: "look for the key first, then count; refuse instead of evicting",
		run:  replayQuota,
	}, {
		name: "quota-scope",
		rule: "each requester has a quota of its own for each tool",
		cure: "count only the records with the claim's requester and tool",
		run:  replayQuotaScope,
	}, {
		name: "quota-freed",
		rule: "deleted and expired records do not count towards the quota",
		cure: "count live records only",
		run:  replayQuotaFreed,
	}, {
		name: "racing-claims",
		rule: "of claims that race for a free or expired key, one wins and all get its record",
		cure: "look and insert in one atomic step, under a lock or a unique index",
		run:  replayRacingClaims,
	}, {
		name: "racing-swaps",
		rule: "of swaps that race from the same record, only one takes effect",
		cure: "compare and write in one atomic step",
		run:  replayRacingSwaps,
	}, {
		name: "racing-quota",
		rule: "claims that race for the last places fill the quota exactly",
		cure: "count and insert under one lock for the requester and tool",
		run:  replayRacingQuota,
	}}
}
