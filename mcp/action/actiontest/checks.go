package actiontest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
)

// A probe drives a store at one time. It keeps its first failure, so that
// a check reads as a plain list of steps.
type probe struct {
	store   action.Store
	now     time.Time
	records int
	err     error
}

func (p *probe) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// record returns a new, pending proposal of the given user.
func (p *probe) record(user string) action.Record {
	p.records++
	id := fmt.Sprintf("%08x-0000-4000-8000-%012x", p.now.Unix(), p.records)
	return action.Record{
		Kind: action.KindProposal, ID: id, Owner: action.Actor{Kind: mcp.CallerUser, ID: user},
		State: action.Pending, ExpiresAt: p.now.Add(action.Lifetime), Data: []byte(`{"id":"` + id + `"}`),
	}
}

func (p *probe) admits(ctx context.Context, r action.Record, quota action.Quota, what string) action.Record {
	if err := p.store.Insert(ctx, r, quota, p.now); err != nil {
		p.failf("%s: Insert failed: %v", what, err)
	}
	return r
}

func (p *probe) refuses(ctx context.Context, r action.Record, quota action.Quota, what string) {
	if err := p.store.Insert(ctx, r, quota, p.now); !errors.Is(err, action.ErrQuota) {
		p.failf("%s: Insert returned the error %v, not ErrQuota", what, err)
	}
	p.lacks(ctx, r, what)
}

func (p *probe) lacks(ctx context.Context, r action.Record, what string) {
	if _, err := p.store.Get(ctx, r.Kind, r.ID); !errors.Is(err, action.ErrNoRecord) {
		p.failf("%s: Get returned the error %v, not ErrNoRecord", what, err)
	}
}

func (p *probe) holds(ctx context.Context, want action.Record, what string) action.Record {
	got, err := p.store.Get(ctx, want.Kind, want.ID)
	switch {
	case err != nil:
		p.failf("%s: Get failed: %v", what, err)
	case got.Kind != want.Kind || got.ID != want.ID || got.Owner != want.Owner:
		p.failf("%s: Get returned another kind, id or owner", what)
	case got.State != want.State:
		p.failf("%s: the state is %q, not %q", what, got.State, want.State)
	case !got.ExpiresAt.Equal(want.ExpiresAt):
		p.failf("%s: the expiry is off by %v", what, got.ExpiresAt.Sub(want.ExpiresAt))
	case !bytes.Equal(got.Data, want.Data):
		p.failf("%s: Get returned other data (%d bytes) than was stored (%d)", what, len(got.Data), len(want.Data))
	}
	return got
}

func (p *probe) swaps(ctx context.Context, r action.Record, from, to action.State, want bool, what string) {
	if got, err := p.store.Swap(ctx, r.Kind, r.ID, from, to); err != nil || got != want {
		p.failf("%s: Swap returned %v and the error %v, not %v", what, got, err, want)
	}
}

func checkExactRecord(ctx context.Context, p *probe) error {
	for _, data := range []string{` {"b": 1.0, "a": "\u00e9\u0000<"} `, strings.Repeat("界", 100_000)} {
		r := p.record(`O'Neil "\% ` + strings.Repeat("界", 300))
		r.Kind, r.Owner.Kind, r.Data = action.KindDraft, mcp.CallerService, []byte(data)
		what := fmt.Sprintf("a record of %d bytes", len(data))
		p.holds(ctx, p.admits(ctx, r, action.Quota{}, what), what)
	}
	return p.err
}

func checkNoSharedMemory(ctx context.Context, p *probe) error {
	r := p.admits(ctx, p.record("ada"), action.Quota{}, "a record")
	given := r.Data
	r.Data = bytes.Clone(given)
	clear(given)
	clear(p.holds(ctx, r, "after the data given to Insert was changed").Data)
	p.holds(ctx, r, "after the data from Get was changed")
	return p.err
}

func checkNoRecord(ctx context.Context, p *probe) error {
	asDraft := p.admits(ctx, p.record("ada"), action.Quota{}, "a proposal")
	asDraft.Kind = action.KindDraft
	for i, r := range []action.Record{p.record("ada"), asDraft} {
		what := []string{"an unknown id", "a proposal's id as a draft's"}[i]
		p.swaps(ctx, r, action.Pending, action.Executing, false, what)
		p.lacks(ctx, r, what)
	}
	return p.err
}

func checkSwap(ctx context.Context, p *probe) error {
	r, other := p.admits(ctx, p.record("ada"), action.Quota{}, "a record"), p.admits(ctx, p.record("ada"), action.Quota{}, "another")
	for _, next := range []action.State{action.Executing, action.Uncertain} {
		p.swaps(ctx, r, action.Cancelled, next, false, "a swap from the wrong state")
		p.holds(ctx, r, "after a swap from the wrong state")
		p.swaps(ctx, r, r.State, next, true, "a swap from the right state")
		p.swaps(ctx, r, r.State, next, false, "the same swap again")
		r.State = next
		p.holds(ctx, r, "after a swap")
	}
	p.holds(ctx, other, "a record that was not swapped")
	return p.err
}

func checkEndedContext(ctx context.Context, p *probe) error {
	ended, cancel := context.WithCancel(ctx)
	cancel()
	r := p.record("ada")
	if p.store.Insert(ended, r, action.Quota{}, p.now) == nil {
		p.failf("Insert succeeded with a cancelled context")
	}
	p.lacks(ctx, r, "after an Insert with a cancelled context")
	return p.err
}

// fills requires that the quota has room for exactly one record of each user.
func (p *probe) fills(ctx context.Context, quota action.Quota, users []string, next string) {
	var held []action.Record
	for _, user := range users {
		held = append(held, p.admits(ctx, p.record(user), quota, "a record within the quota"))
	}
	p.refuses(ctx, p.record(next), quota, "a record over the quota")
	for _, r := range held {
		p.holds(ctx, r, "an earlier record")
	}
}

func checkOwnerQuota(ctx context.Context, p *probe) error {
	p.fills(ctx, action.Quota{PerOwner: 3, Total: 100}, []string{"ada", "ada", "ada"}, "ada")
	return p.err
}

func checkTotalQuota(ctx context.Context, p *probe) error {
	p.fills(ctx, action.Quota{PerOwner: 100, Total: 3}, []string{"ada", "bo", "bo"}, "cy")
	p.admits(ctx, p.record("cy"), action.Quota{PerOwner: 1}, "a record with no total quota")
	return p.err
}

func checkQuotaScope(ctx context.Context, p *probe) error {
	one, long := action.Quota{PerOwner: 1}, strings.Repeat("x", 300)
	for _, user := range []string{"a", "A", "a ", "%", "\u00e1", "a\u0301", long + "1", long + "2"} {
		p.admits(ctx, p.record(user), one, fmt.Sprintf("the first record of the user %+.8q", user))
	}
	service, draft := p.record("a"), p.record("a")
	service.Owner.Kind, draft.Kind = mcp.CallerService, action.KindDraft
	p.admits(ctx, service, one, "the first record of a service with a user's id")
	p.admits(ctx, draft, action.Quota{PerOwner: 1, Total: 1}, "the first draft, beside proposals")
	return p.err
}

func checkQuotaFreed(ctx context.Context, p *probe) error {
	one := action.Quota{PerOwner: 1, Total: 1}
	for _, state := range []action.State{action.Cancelled, action.Executing} {
		r := p.admits(ctx, p.record("ada"), one, "a record with none other pending")
		p.swaps(ctx, r, action.Pending, state, true, "a swap")
	}
	r := p.admits(ctx, p.record("ada"), one, "a record with none other pending")
	p.now = r.ExpiresAt.Add(-time.Millisecond)
	p.refuses(ctx, p.record("ada"), one, "a millisecond before the other record expires")
	p.holds(ctx, r, "a millisecond before it expires")
	p.now = r.ExpiresAt
	p.admits(ctx, p.record("ada"), one, "as the other record expires")
	return p.err
}

func checkCount(ctx context.Context, p *probe) error {
	counter, ok := p.store.(action.RecordCounter)
	if !ok {
		return nil
	}
	r, service, draft := p.record("ada"), p.record("ada"), p.record("ada")
	service.Owner.Kind, draft.Kind = mcp.CallerService, action.KindDraft
	for _, each := range []action.Record{r, service, draft, p.record("Ada")} {
		p.admits(ctx, each, action.Quota{}, "a record")
	}
	counts := func(want int, what string) {
		if got, err := counter.CountRecords(ctx, r.Kind, r.Owner, p.now); err != nil || got != want {
			p.failf("%s: CountRecords returned %d and the error %v, not %d", what, got, err, want)
		}
	}
	counts(1, "a pending record, beside those of another kind or owner")
	for _, next := range []action.State{action.Executing, action.Uncertain, action.Succeeded} {
		p.swaps(ctx, r, r.State, next, true, "a swap")
		r.State = next
		counts(1, "a record that is "+string(next))
	}
	p.now = r.ExpiresAt
	counts(0, "as the record expires")
	return p.err
}

const racers, rounds = 16, 8

func checkRacingOwnerQuota(ctx context.Context, p *probe) error {
	return p.raceInserts(ctx, action.Quota{PerOwner: 3}, func(int) string { return "ada" })
}

func checkRacingTotalQuota(ctx context.Context, p *probe) error {
	return p.raceInserts(ctx, action.Quota{PerOwner: 3, Total: 3}, strconv.Itoa)
}

// raceInserts requires that 3 of the racers get in, round after round.
func (p *probe) raceInserts(ctx context.Context, quota action.Quota, user func(racer int) string) error {
	for range rounds {
		p.now = p.now.Add(time.Hour)
		records := make([]action.Record, racers)
		for i := range records {
			records[i] = p.record(user(i))
		}
		if err := countWinners(3, func(i int) (bool, error) {
			err := p.store.Insert(ctx, records[i], quota, p.now)
			if errors.Is(err, action.ErrQuota) {
				return false, nil
			}
			return true, err
		}); err != nil {
			return err
		}
	}
	return nil
}

func checkRacingSwaps(ctx context.Context, p *probe) error {
	for i := 0; i < rounds && p.err == nil; i++ {
		r := p.admits(ctx, p.record("ada"), action.Quota{}, "a record")
		if err := countWinners(1, func(int) (bool, error) { return p.store.Swap(ctx, r.Kind, r.ID, action.Pending, action.Executing) }); err != nil {
			p.failf("%w", err)
		}
	}
	return p.err
}

func countWinners(want int32, try func(racer int) (bool, error)) error {
	var winners atomic.Int32
	err := suite.Race(racers, func(i int) error {
		won, err := try(i)
		if won {
			winners.Add(1)
		}
		return err
	})
	if err == nil && winners.Load() != want {
		err = fmt.Errorf("%d of %d racing calls succeeded, not %d", winners.Load(), racers, want)
	}
	return err
}
