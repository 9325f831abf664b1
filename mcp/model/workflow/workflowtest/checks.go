package workflowtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

const racers, rounds = 16, 4

func roundTrip(ctx context.Context, p *probe) error {
	large := strings.Repeat("\x00\xfe\r\n", 1<<18)
	w := withFile(p.first(), large)
	id, done := w.Record.ID, finishing(w)
	done.Record.Written = epoch.Add(time.Millisecond)
	return inTurn(ctx,
		p.lacks(id), p.hasFile(id, large, workflow.ErrNotStored),
		p.commits("a first write", w, nil), p.holds(w.Record), p.hasFile(id, large, nil),
		p.lacks(contracts.Segment(strings.ToLower(string(id)))),
		p.commits("a second write", done, nil), p.holds(done.Record))
}

func ownCopies(ctx context.Context, p *probe) error {
	const file = "file"
	w, hash := withFile(p.first(), file), contracts.HashOf([]byte(file))
	w.Receipt = newReceipt()
	record, receipt := w.Record, *w.Receipt
	record.Data, receipt.Data = slices.Clone(record.Data), slices.Clone(receipt.Data)
	if err := p.Commit(ctx, w); err != nil {
		return err
	}
	got, getErr := p.Get(ctx, record.ID)
	data, fileErr := p.File(ctx, record.ID, hash)
	settled, settleErr := p.Settle(ctx, receipt)
	if err := errors.Join(getErr, fileErr, settleErr); err != nil {
		return err
	}
	for _, slice := range [][]byte{w.Record.Data, w.Files[hash], w.Receipt.Data, got.Data, data, settled.Data} {
		clear(slice)
	}
	return inTurn(ctx, p.holds(record), p.hasFile(record.ID, file, nil), p.settles(receipt, true))
}

func compareAndSwap(ctx context.Context, p *probe) error {
	w := p.first()
	second := following(w)
	return inTurn(ctx,
		p.commits("a second write with no first", second, workflow.ErrStale), p.lacks(w.Record.ID),
		p.commits("a first write", w, nil),
		p.commits("the first write again", w, workflow.ErrStale),
		p.commits("a write that skips a version", following(second), workflow.ErrStale),
		p.commits("the second write", second, nil),
		p.commits("another second write", following(w), workflow.ErrStale),
		p.holds(second.Record))
}

// winners races the writes, and counts those that were not refused with the given error.
func (p *probe) winners(ctx context.Context, refusal error, write func(i int) workflow.Write) (int, error) {
	var won atomic.Int32
	err := suite.Race(racers, func(i int) error {
		err := p.Commit(ctx, write(i))
		if err == nil {
			won.Add(1)
		} else if errors.Is(err, refusal) {
			return nil
		}
		return err
	})
	return int(won.Load()), err
}

func racingWrites(ctx context.Context, p *probe) error {
	w := p.first()
	for range rounds {
		won, err := p.winners(ctx, workflow.ErrStale, func(int) workflow.Write { return w })
		if err != nil {
			return err
		}
		if won != 1 {
			return fmt.Errorf("%d of %d writes of version %d were made", won, racers, w.Record.Version)
		}
		w = following(w)
	}
	return nil
}

func allOrNothing(ctx context.Context, p *probe) error {
	w := p.first()
	if err := p.Commit(ctx, w); err != nil {
		return err
	}
	stale, overQuota := following(following(w)), following(w)
	overQuota.Quota.StagedBytes = 1
	for refusal, refused := range map[error]workflow.Write{workflow.ErrStale: stale, workflow.ErrQuota: overQuota} {
		id := w.Record.ID
		refused = withFile(refused, "refused")
		refused.Receipt, refused.Job = newReceipt(), &workflow.Job{ResolutionID: id}
		if err := inTurn(ctx,
			p.commits("a write that must be refused", refused, refusal), p.holds(w.Record),
			p.hasFile(id, "refused", workflow.ErrNotStored), p.settles(*refused.Receipt, false), p.arranged(id),
		); err != nil {
			return err
		}
	}
	return nil
}

func filesScoped(ctx context.Context, p *probe) error {
	mine, other := withFile(p.first(), "one"), p.first()
	id := mine.Record.ID
	return inTurn(ctx,
		p.commits("a write", mine, nil), p.commits("another resolution", other, nil),
		p.hasFile(other.Record.ID, "one", workflow.ErrNotStored),
		p.commits("a later write", withFile(finishing(mine), "two"), nil),
		p.hasFile(id, "one", nil), p.hasFile(id, "two", nil))
}

func jobsArranged(ctx context.Context, p *probe) error {
	w := p.first()
	id, second := w.Record.ID, following(w)
	third := following(second)
	second.Job, third.Job = &workflow.Job{ResolutionID: id}, &workflow.Job{ResolutionID: id, Delay: time.Hour}
	return inTurn(ctx,
		p.commits("a write with no job", w, nil), p.arranged(id),
		p.commits("a write with a job", second, nil), p.arranged(id, 0),
		p.commits("a write with a delayed job", third, nil), p.arranged(id, 0, time.Hour))
}

func receipts(ctx context.Context, p *probe) error {
	made, late := p.first(), p.first()
	made.Receipt, late.Receipt = newReceipt(), newReceipt()
	again := following(made)
	again.Receipt = made.Receipt
	return inTurn(ctx,
		p.commits("a write with a receipt", made, nil), p.settles(*made.Receipt, true), p.settles(*made.Receipt, true),
		p.commits("a second write by one operation", again, workflow.ErrStale), p.holds(made.Record),
		p.settles(*late.Receipt, false),
		p.commits("a write by an operation that has been settled", late, workflow.ErrStale), p.lacks(late.Record.ID))
}

func racingRecovery(ctx context.Context, p *probe) error {
	for range rounds * racers {
		w := p.first()
		w.Receipt = newReceipt()
		var commitErr error
		var settled workflow.Receipt
		err := suite.Race(2, func(i int) (err error) {
			if i == 0 {
				commitErr = p.Commit(ctx, w)
			} else {
				settled, err = p.Settle(ctx, workflow.Receipt{Operation: w.Receipt.Operation, Written: epoch, Data: []byte("shut out")})
			}
			return err
		})
		if err != nil || commitErr != nil && !errors.Is(commitErr, workflow.ErrStale) {
			return errors.Join(err, commitErr)
		}
		if made := commitErr == nil; made != slices.Equal(settled.Data, w.Receipt.Data) {
			return fmt.Errorf("the write was made: %t, but the receipt says the opposite", made)
		}
	}
	return nil
}

// racingQuota expects exactly three of many racing writes to fit.
func (p *probe) racingQuota(ctx context.Context, write func(i int) workflow.Write) error {
	for range rounds {
		p.owner += "'"
		won, err := p.winners(ctx, workflow.ErrQuota, write)
		if err != nil {
			return err
		}
		if won != 3 {
			return fmt.Errorf("%d racing writes were made, where the quota had room for 3", won)
		}
	}
	return nil
}

func unfinishedQuota(ctx context.Context, p *probe) error {
	limited := func(limit int) workflow.Write {
		w := p.first()
		w.Quota.Unfinished = limit
		return w
	}
	a, b, finished, stranger := limited(1), limited(1), limited(1), limited(1)
	finished.Record.Finished, stranger.Record.Owner = true, p.owner+"-other"
	goesOn := following(a)
	goesOn.Quota.Unfinished = 0
	done := finishing(goesOn)
	reopened := following(done)
	reopened.Record.Finished, reopened.Quota.Unfinished = false, 1
	if err := inTurn(ctx,
		p.commits("the first resolution", a, nil), p.commits("one too many", b, workflow.ErrQuota),
		p.commits("one that is finished at once", finished, nil), p.commits("another owner's", stranger, nil),
		p.commits("going on, over the quota", goesOn, nil), p.commits("finishing", done, nil),
		p.commits("a resolution in the room that left", b, nil), p.commits("reopening one too many", reopened, workflow.ErrQuota),
	); err != nil {
		return err
	}
	return p.racingQuota(ctx, func(int) workflow.Write { return limited(3) })
}

func stagedQuota(ctx context.Context, p *probe) error {
	limited := func(data string) workflow.Write {
		w := withFile(p.first(), data)
		w.Quota.StagedBytes = 10
		return w
	}
	a, stranger := limited("123456"), limited("1234567890")
	stranger.Record.Owner += "-other"
	again := withFile(finishing(a), "123456")
	over := following(again)
	over.Quota.StagedBytes = 1
	if err := inTurn(ctx,
		p.commits("6 bytes of 10", a, nil), p.commits("the same file again", again, nil),
		p.commits("5 more beside a finished resolution", limited("12345"), workflow.ErrQuota),
		p.commits("4 more", limited("1234"), nil), p.commits("another owner's 10", stranger, nil),
		p.commits("no file, over the quota", over, nil),
	); err != nil {
		return err
	}
	return p.racingQuota(ctx, func(i int) workflow.Write { return limited(strconv.Itoa(100 + i)) })
}

func list(ctx context.Context, p *probe) error {
	var writes []workflow.Write
	for _, minutes := range []time.Duration{3, 0, 2, 1} {
		w := p.first()
		w.Record.State, w.Record.Written = contracts.StateAwaitingRightsReview, epoch.Add(minutes*time.Minute)
		if err := p.Commit(ctx, w); err != nil {
			return err
		}
		writes = append(writes, w)
	}
	if err := p.Commit(ctx, finishing(writes[1])); err != nil {
		return err
	}
	records, err := p.List(ctx, contracts.StateAwaitingRightsReview, 2)
	var got []string
	for _, r := range records {
		got = append(got, describe(r))
	}
	if want := []string{describe(writes[3].Record), describe(writes[2].Record)}; err == nil && !slices.Equal(got, want) {
		return mismatch("List", got, want)
	}
	return err
}

func prune(ctx context.Context, p *probe) error {
	cutoff := epoch.Add(24 * time.Hour)
	prunes := func(want int) step {
		return func(ctx context.Context) error {
			got, err := p.Prune(ctx, cutoff)
			if err == nil && got != want {
				return mismatch("Prune", got, want)
			}
			return err
		}
	}
	if _, err := p.Prune(ctx, cutoff); err != nil { // what the other checks left
		return err
	}
	old, touched := withFile(p.first(), "same"), withFile(p.first(), "same")
	young := following(touched)
	old.Receipt, young.Receipt = newReceipt(), newReceipt()
	young.Record.Written, young.Receipt.Written = cutoff, cutoff
	next := withFile(p.first(), "next")
	next.Quota = workflow.Quota{Unfinished: 2, StagedBytes: 8}
	steps := []step{p.commits("a write", old, nil), p.commits("a write", touched, nil), p.commits("a write", young, nil)}
	const many = 150 // more than a store is likely to delete at once
	for range many {
		steps = append(steps, p.commits("a write", p.first(), nil))
	}
	return inTurn(ctx, append(steps,
		prunes(1+many), prunes(0),
		p.lacks(old.Record.ID), p.hasFile(old.Record.ID, "same", workflow.ErrNotStored), p.settles(*old.Receipt, false),
		p.holds(young.Record), p.hasFile(young.Record.ID, "same", nil), p.settles(*young.Receipt, true),
		p.commits("a late write to a pruned resolution", following(old), workflow.ErrStale),
		p.commits("a write in the room that pruning left", next, nil))...)
}
