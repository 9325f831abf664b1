package mcptest

import (
	"context"
	"errors"
	"time"

	"github.com/assetmcp/assetmcp/mcp/action"
)

// TestActionStore checks that store keeps the promises of [action.Store], on
// which the privacy of drafts, their quotas and writing once depend. It returns
// nil, or a [*Finding] for each broken rule, joined.
//
// The store must be empty, since the suite counts all that it holds and sets the
// time itself. It should accept 16 calls at once. The suite cannot see whether
// records outlive a restart, or whether expired ones are ever dropped.
func TestActionStore(ctx context.Context, store action.Store) error {
	if store == nil {
		return errors.New("mcptest: TestActionStore needs a store")
	}
	// Each check has a day of its own, by which the earlier records have expired.
	var clock Clock
	return runChecks(ctx, actionChecks(), func() *actionProbe {
		clock.Advance(24 * time.Hour)
		return &actionProbe{store: store, now: clock.Now().Add(123 * time.Millisecond)}
	})
}

func actionChecks() []check[*actionProbe] {
	return []check[*actionProbe]{{
		name: "exact-record",
		rule: "a record comes back as it went in: its owner, state, expiry to the millisecond, and data byte for byte",
		cure: "keep the owner whole, and the data in a binary column without a size limit",
		run:  actionExactRecord,
	}, {
		name: "no-shared-memory",
		rule: "changing data that was passed in or handed out does not change the record",
		cure: "copy the data on the way in and on the way out",
		run:  actionNoSharedMemory,
	}, {
		name: "no-record",
		rule: "an unknown id, or one of the other kind, gets ErrNoRecord from Get and false from Swap",
		cure: "look records up by both kind and id, and never insert in Swap",
		run:  actionNoRecord,
	}, {
		name: "swap",
		rule: "Swap changes only the state, and only of the named record in the state from",
		cure: "make the id and the state conditions of the update, and report whether it changed a row",
		run:  actionSwap,
	}, {
		name: "ended-context",
		rule: "nothing is inserted once the context has ended",
		cure: "pass the context on to the database",
		run:  actionEndedContext,
	}, {
		name: "owner-quota",
		rule: "at an owner's quota Insert returns ErrQuota, stores nothing and evicts nothing",
		cure: "count before inserting, and refuse instead of evicting",
		run:  actionOwnerQuota,
	}, {
		name: "total-quota",
		rule: "the total quota counts the records of all owners, and zero means no limit",
		cure: "count the kind's records as well as the owner's",
		run:  actionTotalQuota,
	}, {
		name: "quota-scope",
		rule: "quotas count one kind of record, and owners that differ in any byte of kind or id count apart",
		cure: "compare the record's kind and both parts of the owner, with a binary collation",
		run:  actionQuotaScope,
	}, {
		name: "quota-freed",
		rule: "a record counts until exactly its expiry, and only while it is pending",
		cure: "count the pending records that expire after the time given to Insert",
		run:  actionQuotaFreed,
	}, {
		name: "racing-owner-quota",
		rule: "inserts that race for an owner's last places fill the quota exactly",
		cure: "count and insert under one lock",
		run:  actionRacingOwnerQuota,
	}, {
		name: "racing-total-quota",
		rule: "inserts of different owners that race for the last places fill the total quota exactly",
		cure: "take one lock for the kind of record, not one for each owner",
		run:  actionRacingTotalQuota,
	}, {
		name: "racing-swaps",
		rule: "of swaps that race from the same state, only one succeeds",
		cure: "compare and write in one atomic step",
		run:  actionRacingSwaps,
	}}
}
