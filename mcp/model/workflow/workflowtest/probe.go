package workflowtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// A probe writes to a store as an owner of its own.
type probe struct {
	workflow.Store
	jobs  func() ([]workflow.Job, error)
	owner string
}

var epoch = time.Date(2020, 1, 1, 0, 0, 0, 123e6, time.UTC)

// first returns the first write of a new resolution, with room to spare.
func (p *probe) first() workflow.Write {
	return workflow.Write{
		Record: workflow.Record{
			ID: contracts.Segment("Res-" + rand.Text()), Version: 1, Owner: p.owner,
			State: contracts.StateProcessing, Written: epoch, Data: []byte("\x00\xff" + rand.Text()),
		},
		Quota: workflow.Quota{Unfinished: 1000, StagedBytes: 1 << 40},
	}
}

// following returns the write after w, with other data and nothing else.
func following(w workflow.Write) workflow.Write {
	w.Record.Version++
	w.Record.Data = []byte(rand.Text())
	return workflow.Write{Record: w.Record, Quota: w.Quota}
}

func finishing(w workflow.Write) workflow.Write {
	w = following(w)
	w.Record.State, w.Record.Finished = contracts.StateCompleted, true
	return w
}

func withFile(w workflow.Write, data string) workflow.Write {
	w.Files = map[contracts.Hash][]byte{contracts.HashOf([]byte(data)): []byte(data)}
	return w
}

func newReceipt() *workflow.Receipt {
	return &workflow.Receipt{Operation: idempotency.OperationID(rand.Text()), Written: epoch, Data: []byte("\x00" + rand.Text())}
}

// A step is one expectation of a check.
type step func(context.Context) error

// inTurn runs the steps until one fails.
func inTurn(ctx context.Context, steps ...step) error {
	for _, s := range steps {
		if err := s(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *probe) commits(what string, w workflow.Write, want error) step {
	return func(ctx context.Context) error {
		if err := p.Commit(ctx, w); !errors.Is(err, want) {
			return mismatch(what, err, want)
		}
		return nil
	}
}

func (p *probe) holds(want workflow.Record) step {
	return func(ctx context.Context) error {
		got, err := p.Get(ctx, want.ID)
		if err == nil && describe(got) != describe(want) {
			return mismatch("Get", describe(got), describe(want))
		}
		return err
	}
}

func (p *probe) lacks(id contracts.Segment) step {
	return func(ctx context.Context) error {
		if _, err := p.Get(ctx, id); !errors.Is(err, workflow.ErrNotStored) {
			return mismatch("Get of a record that should not be there", err, workflow.ErrNotStored)
		}
		return nil
	}
}

// hasFile expects the file with that data under a resolution, or the error want.
func (p *probe) hasFile(id contracts.Segment, data string, want error) step {
	return func(ctx context.Context) error {
		got, err := p.File(ctx, id, contracts.HashOf([]byte(data)))
		if !errors.Is(err, want) {
			return mismatch("File", err, want)
		}
		if err == nil && string(got) != data {
			return errors.New("a file came back changed")
		}
		return nil
	}
}

// settles offers another receipt for the operation of r, and expects r back or, if kept is false, the other.
func (p *probe) settles(r workflow.Receipt, kept bool) step {
	return func(ctx context.Context) error {
		want := workflow.Receipt{Operation: r.Operation, Written: r.Written.Add(time.Hour), Data: []byte("later")}
		got, err := p.Settle(ctx, want)
		if kept {
			want = r
		}
		if err == nil && (got.Operation != want.Operation || !got.Written.Equal(want.Written) || string(got.Data) != string(want.Data)) {
			return mismatch("Settle", got, want)
		}
		return err
	}
}

// arranged expects the jobs of a resolution to have exactly these delays, in any order.
func (p *probe) arranged(id contracts.Segment, delays ...time.Duration) step {
	return func(context.Context) error {
		jobs, err := p.jobs()
		got, want := map[time.Duration]int{}, map[time.Duration]int{}
		for _, job := range jobs {
			if job.ResolutionID == id {
				got[job.Delay.Round(time.Minute)]++ // a queue may keep a time instead
			}
		}
		for _, delay := range delays {
			want[delay]++
		}
		if err == nil && fmt.Sprint(got) != fmt.Sprint(want) {
			return mismatch("counting the jobs by their delay", got, want)
		}
		return err
	}
}

func describe(r workflow.Record) string {
	return fmt.Sprintf("{%s, version %d, of %s, %s, finished %t, at %d, %q}", r.ID, r.Version, r.Owner, r.State, r.Finished, r.Written.UnixMilli(), r.Data)
}

func mismatch[T any](what string, got, want T) error {
	return fmt.Errorf("%s gave %v, not %v", what, got, want)
}
