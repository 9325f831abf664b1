package actiontest

import (
	"context"
	"errors"
	"time"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/action"
)

// TestStore checks that store keeps the promises of [action.Store], on
// which the privacy of drafts, their quotas and writing once depend. It returns
// nil, or a [*Finding] for each broken rule, joined.
//
// The store must be empty, since the suite counts all that it holds and sets the
// time itself. It should accept 16 calls at once. The suite cannot see whether
// records outlive a restart, or whether expired ones are ever dropped.
func TestStore(ctx context.Context, store action.Store) error {
	if store == nil {
		return errors.New("actiontest: TestStore needs a store")
	}
	// Each check has a day of its own, by which the earlier records have expired.
	var clock suite.Clock
	return suite.Run(ctx, checks(), func() *probe {
		clock.Advance(24 * time.Hour)
		return &probe{store: store, now: clock.Now().Add(123 * time.Millisecond)}
	})
}

func checks() []suite.Check[*probe] {
	return []suite.Check[*probe]{{
		Name: "exact-record",
		Rule: "a record comes back as it went in: its owner, state, expiry to the millisecond, and data byte for byte",
		Cure: "keep the owner whole, and the data in a binary column without a size limit",
		Run:  checkExactRecord,
	}, {
		Name: "no-shared-memory",
		Rule: "changing data that was passed in or handed out does not change the record",
		Cure: "copy the data on the way in and on the way out",
		Run:  checkNoSharedMemory,
	}, {
		Name: "no-record",
		Rule: "an unknown id, or one of the other kind, gets ErrNoRecord from Get and false from Swap",
		Cure: "look records up by both kind and id, and never insert in Swap",
		Run:  checkNoRecord,
	}, {
		Name: "swap",
		Rule: "Swap changes only the state, and only of the named record in the state from",
		Cure: "make the id and the state conditions of the update, and report whether it changed a row",
		Run:  checkSwap,
	}, {
		Name: "ended-context",
		Rule: "nothing is inserted once the context has ended",
		Cure: "pass the context on to the database",
		Run:  checkEndedContext,
	}, {
		Name: "owner-quota",
		Rule: "at an owner's quota Insert returns ErrQuota, stores nothing and evicts nothing",
		Cure: "count before inserting, and refuse instead of evicting",
		Run:  checkOwnerQuota,
	}, {
		Name: "total-quota",
		Rule: "the total quota counts the records of all owners, and zero means no limit",
		Cure: "count the kind's records as well as the owner's",
		Run:  checkTotalQuota,
	}, {
		Name: "quota-scope",
		Rule: "quotas count one kind of record, and owners that differ in any byte of kind or id count apart",
		Cure: "compare the record's kind and both parts of the owner, with a binary collation",
		Run:  checkQuotaScope,
	}, {
		Name: "quota-freed",
		Rule: "a record counts until exactly its expiry, and only while it is pending",
		Cure: "count the pending records that expire after the time given to Insert",
		Run:  checkQuotaFreed,
	}, {
		Name: "count",
		Rule: "a store that is a RecordCounter counts one owner's unexpired records of one kind, in every state",
		Cure: "count as for Quota.PerOwner, but with no condition on the state",
		Run:  checkCount,
	}, {
		Name: "racing-owner-quota",
		Rule: "inserts that race for an owner's last places fill the quota exactly",
		Cure: "count and insert under one lock",
		Run:  checkRacingOwnerQuota,
	}, {
		Name: "racing-total-quota",
		Rule: "inserts of different owners that race for the last places fill the total quota exactly",
		Cure: "take one lock for the kind of record, not one for each owner",
		Run:  checkRacingTotalQuota,
	}, {
		Name: "racing-swaps",
		Rule: "of swaps that race from the same state, only one succeeds",
		Cure: "compare and write in one atomic step",
		Run:  checkRacingSwaps,
	}}
}
