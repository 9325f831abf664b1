// Package workflowtest tests implementations of [workflow.Store].
package workflowtest

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// A Finding is one broken rule. Its fields are the name of the Check, the Rule,
// what was Observed instead, and the Cure.
type Finding = suite.Finding

// TestStore checks that store keeps the promises of [workflow.Store]. It returns
// nil, or a [*Finding] for each broken rule, joined.
//
// The function jobs must return every job that the store has arranged so far,
// for example by reading the queue's table. No worker should be running them.
//
// The suite prunes everything, so give the store scratch tables. It makes 16
// calls at once. It cannot see whether a write outlives a crash.
func TestStore(ctx context.Context, store workflow.Store, jobs func() ([]workflow.Job, error)) error {
	if store == nil || jobs == nil {
		return errors.New("workflowtest: TestStore needs a store and a function that returns its jobs")
	}
	return suite.Run(ctx, checks(), func() *probe { return &probe{store, jobs, "owner-" + rand.Text()} })
}

func checks() []suite.Check[*probe] {
	return []suite.Check[*probe]{{
		Name: "round-trip", Run: roundTrip,
		Rule: "a record and its files come back exactly as they were written, and what was never written is ErrNotStored",
		Cure: "store data as bytes, times to the millisecond, and ids as case-sensitive text",
	}, {
		Name: "own-copies", Run: ownCopies,
		Rule: "a store neither keeps nor hands out a slice that another may change",
		Cure: "copy data on the way in and on the way out",
	}, {
		Name: "compare-and-swap", Run: compareAndSwap,
		Rule: "a write replaces only the version before its own",
		Cure: "compare the stored version, and return ErrStale for any other, or for a missing record",
	}, {
		Name: "racing-writes", Run: racingWrites,
		Rule: "of writes that race for one version, exactly one wins",
		Cure: "compare and write in one atomic step",
	}, {
		Name: "all-or-nothing", Run: allOrNothing,
		Rule: "a write that is refused leaves no record, file, receipt or job",
		Cure: "make the whole write, its job included, in one transaction",
	}, {
		Name: "files-scoped", Run: filesScoped,
		Rule: "a file is found only under its own resolution, and stays through later writes",
		Cure: "key files by resolution and hash",
	}, {
		Name: "jobs", Run: jobsArranged,
		Rule: "a write with a job arranges that job with its delay, and one without arranges none",
		Cure: "enqueue Write.Job when it is set, and never merge it with an earlier one",
	}, {
		Name: "receipts", Run: receipts,
		Rule: "an operation's first receipt stands, and shuts out any later write by it",
		Cure: "in Settle, insert the receipt unless there is one; in Commit, return ErrStale if there is",
	}, {
		Name: "racing-recovery", Run: racingRecovery,
		Rule: "when a write and Settle race, the receipt says truly whether the write was made",
		Cure: "insert the receipt under a unique key, in the write's own transaction",
	}, {
		Name: "unfinished-quota", Run: unfinishedQuota,
		Rule: "a write may not raise its owner's unfinished resolutions above the quota, and no other write is refused",
		Cure: "count the owner's unfinished records when one is added or reopened, under a lock on the owner",
	}, {
		Name: "staged-quota", Run: stagedQuota,
		Rule: "a write may not raise its owner's staged bytes above the quota, and no other write is refused",
		Cure: "add up the files of all the owner's resolutions, each once, under a lock on the owner",
	}, {
		Name: "list", Run: list,
		Rule: "List gives the records now in a state, the least recently written first, up to the limit",
		Cure: "filter by the present state, order by Written, then limit",
	}, {
		Name: "prune", Run: prune,
		Rule: "Prune deletes exactly the records and receipts written before its time, with their files, and gives their quota back",
		Cure: "compare the time of the last write, and delete a record's files with it",
	}}
}
