package enginetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// RandomSequences runs n seeded sequences of calls, stages, repeats and faults,
// and checks what must hold whatever happens. It returns how often each move
// between two states was made.
func RandomSequences(t *testing.T, n int, newStore NewStore) map[[2]contracts.State]int {
	moves := map[[2]contracts.State]int{}
	for seed := range n {
		r := &run{t: t, seed: seed, random: rand.New(rand.NewPCG(uint64(seed), 0)), moves: moves}
		r.start(newStore)
		for range 24 {
			r.act()
		}
		r.finish()
	}
	return moves
}

// A run is one sequence. It stands between the engine and both of its stores.
type run struct {
	t      *testing.T
	seed   int
	random *rand.Rand
	host   *Host
	studio *Studio

	calm  bool // no more faults
	depth int  // of actions within actions

	stored  map[contracts.Segment]progress
	outputs []model.ResolutionOutput // the last one seen of each resolution
	calls   []call
	moves   map[[2]contracts.State]int
}

type call struct {
	tool string
	args []byte
}

// progress is the part of a stored resolution that the checks read.
type progress struct {
	Revisions []struct {
		State        contracts.State
		Confirmation idempotency.OperationID
	}
}

var errInjected = errors.New("an injected fault")

func pick[T any](r *run, from ...T) T { return from[r.random.IntN(len(from))] }

func (r *run) oneIn(n int) bool { return !r.calm && r.random.IntN(n) == 0 }

func (r *run) start(newStore NewStore) {
	r.stored, r.studio = map[contracts.Segment]progress{}, NewStudio("oak chair", "pine table")
	r.studio.Hook = r.hook
	r.host = NewHost(r.t, r.studio, newStore, func(c *workflow.Config) {
		c.Store, c.Options.Replays, c.MaxAttempts = faultyStore{c.Store, r}, forgetfulReplays{c.Options.Replays, r}, 2
		if r.oneIn(2) {
			c.Providers = []workflow.Provider{r.studio.Provider("shop", pick(r, "red lamp", "red lamp unreviewed", "damaged", "green lamp"))}
			c.Generators = []workflow.Provider{r.studio.Provider("maker", "red chair")}
		}
	})
}

// hook fails the host's code now and then, or lets something else happen in the middle of it.
func (r *run) hook(method string) error {
	if method == "shop.Search" && r.oneIn(3) {
		return workflow.ErrAuthorization
	}
	if r.interleave(); r.oneIn(16) {
		return errInjected
	}
	return nil
}

func (r *run) interleave() {
	if r.depth == 0 && r.oneIn(8) {
		r.depth++
		r.act()
		r.depth--
	}
}

func (r *run) act() {
	h, ctx := r.host, r.t.Context()
	if len(r.outputs) == 0 || r.oneIn(16) {
		if r.oneIn(2) {
			r.call(h.Attach("red lamp", pick(r, "red lamp", "red lamp", "red lamp unreviewed", "blue lamp", "vase", "damaged")))
		} else {
			r.call(h.Resolve(contracts.RequestSpec{Query: pick[contracts.Phrase](r, "oak chair", "red chair", "red lamp")}))
		}
		return
	}
	out := pick(r, r.outputs...)
	switch n := r.random.IntN(40); {
	case n < 22:
		if !r.work() {
			r.decide(out)
		}
	case n < 29:
		r.decide(out)
	case n < 30:
		r.call(h.Cancel(out))
	case n < 34:
		again := pick(r, r.calls...)
		r.call(again.tool, again.args)
	case n < 37:
		_ = h.Advance(ctx, out.Resolution.ResolutionID) // a late or repeated job, whose error costs nothing
	case n < 38:
		h.Off = []string{pick(r, contracts.FlagPVOX, contracts.FlagHarvest, contracts.FlagGeneration, "none")}
	default:
		h.Clock.Advance(10 * time.Minute)
	}
}

// work runs a job as a queue would, and reports whether there was one.
func (r *run) work() bool {
	job, ok := r.host.Queue.Take()
	if ok && r.host.Advance(r.t.Context(), job.ResolutionID) != nil {
		r.host.Queue.Add(job)
	}
	return ok
}

// decide does what a person might, mostly after a fresh look. Refusals are expected.
func (r *run) decide(out model.ResolutionOutput) {
	h, ctx := r.host, r.t.Context()
	if !r.oneIn(4) {
		if fresh, ok := r.call(h.Get(out)); ok {
			out = fresh
		}
	}
	switch state := out.Resolution.State; {
	case state == contracts.StateAwaitingProviderAuth:
		_ = h.Resume(ctx, out.Resolution.ResolutionID)
	case state == contracts.StateAwaitingRightsReview:
		cases, _ := h.Waiting(ctx, Reviewer("rex"), 100)
		for _, c := range cases {
			if _, ours := r.stored[c.ResolutionID]; ours && r.oneIn(3) {
				_ = h.Reject(ctx, Reviewer("rex"), c.ResolutionID, c.CandidateID, "")
			} else if ours {
				_ = h.Approve(ctx, Reviewer("rex"), c.ResolutionID, c.CandidateID, Approval())
			}
		}
	case out.Review != nil && !r.oneIn(3):
		r.call(h.Confirm(out))
	case out.Review != nil && r.oneIn(2):
		r.call(h.Retry(out, "red", out.Resolution.BestCandidate.CandidateID))
	default:
		r.call(h.Retry(out, "red"))
	}
}

func (r *run) call(tool string, args []byte) (model.ResolutionOutput, bool) {
	r.calls = append(r.calls, call{tool, args})
	out, refusal := r.host.Try(tool, args)
	if refusal != nil {
		if refusal.IsFailure() {
			require.ErrorIs(r.t, r.host.Cause, errInjected, "seed %d: %s failed by itself", r.seed, tool)
		}
		return out, false
	}
	r.outputs = append(slices.DeleteFunc(r.outputs, func(o model.ResolutionOutput) bool {
		return o.Resolution.ResolutionID == out.Resolution.ResolutionID
	}), out)
	return out, true
}

// committed checks a write against the one before it.
func (r *run) committed(record workflow.Record) {
	var now progress
	require.NoError(r.t, json.Unmarshal(record.Data, &now))
	before, last := r.stored[record.ID], len(now.Revisions)-1
	r.stored[record.ID] = now
	from := contracts.StateSearchingCatalog
	switch len(before.Revisions) {
	case len(now.Revisions):
		from = before.Revisions[last].State
	case last:
		if last == 0 && record.State == contracts.StateQuarantining {
			return // an attachment starts there
		}
		if last > 0 {
			retried := before.Revisions[last-1]
			require.Contains(r.t, []contracts.State{contracts.StateAwaitingConfirmation, contracts.StateUnresolved, contracts.StateFailed}, retried.State, "seed %d", r.seed)
			require.Empty(r.t, retried.Confirmation, "seed %d: a confirmed revision was retried", r.seed)
		}
	default:
		r.t.Fatalf("seed %d: a revision was lost or skipped", r.seed)
	}
	require.True(r.t, slices.Equal(before.Revisions[:last], now.Revisions[:last]), "seed %d: an earlier revision changed", r.seed)
	if from != record.State {
		require.Contains(r.t, workflow.Next(from), record.State, "seed %d: a move from %s", r.seed, from)
		r.moves[[2]contracts.State{from, record.State}]++
	}
}

// finish lets the faults pass, and checks that everything comes to rest.
func (r *run) finish() {
	h := r.host
	r.calm, h.Off = true, nil
	h.Clock.Advance(time.Hour) // past every lease
	starts := map[string]contracts.Segment{}
	for _, c := range slices.Clone(r.calls) {
		if c.tool == model.ToolGet {
			continue
		}
		out, refusal := h.Try(c.tool, c.args)
		require.False(r.t, refusal != nil && (refusal.IsFailure() || refusal.Code == mcp.CodeInProgress), "seed %d: %s: %v: %v", r.seed, c.tool, refusal, h.Cause)
		if c.tool == model.ToolResolve {
			starts[string(c.args)] = out.Resolution.ResolutionID
		}
	}
	require.Len(r.t, r.stored, len(starts), "seed %d: each key starts exactly one resolution", r.seed)
	for steps := 0; r.work(); steps++ {
		require.Less(r.t, steps, 1000, "seed %d: the jobs never end", r.seed)
	}

	confirmed := map[idempotency.OperationID]contracts.State{}
	for _, p := range r.stored {
		last := p.Revisions[len(p.Revisions)-1]
		waits := slices.Contains([]contracts.State{contracts.StateAwaitingConfirmation, contracts.StateAwaitingRightsReview, contracts.StateAwaitingProviderAuth}, last.State)
		require.True(r.t, waits || workflow.Next(last.State) == nil, "seed %d: a resolution is stuck in %s", r.seed, last.State)
		confirmed[last.Confirmation] = last.State
	}
	// The studio makes one version for each operation, and a resolution has one confirmation.
	for _, p := range r.studio.Publications() {
		require.Contains(r.t, []contracts.State{contracts.StateCompleted, contracts.StateFailed}, confirmed[p.Operation],
			"seed %d: a publication under an operation that confirmed nothing", r.seed)
	}
}

type faultyStore struct {
	workflow.Store
	run *run
}

func (s faultyStore) Get(ctx context.Context, id contracts.Segment) (workflow.Record, error) {
	if s.run.oneIn(24) {
		return workflow.Record{}, errInjected
	}
	return s.Store.Get(ctx, id)
}

func (s faultyStore) File(ctx context.Context, id contracts.Segment, hash contracts.Hash) ([]byte, error) {
	if s.run.oneIn(100) {
		return nil, errInjected
	}
	return s.Store.File(ctx, id, hash)
}

// Commit may be overtaken, fail, or be made and then seem to fail.
func (s faultyStore) Commit(ctx context.Context, w workflow.Write) error {
	if s.run.interleave(); s.run.oneIn(12) {
		return errInjected
	}
	if err := s.Store.Commit(ctx, w); err != nil {
		// A call that outlasts its lease is shut out, which is no fault of the engine's.
		return fmt.Errorf("%w: %w", errInjected, err)
	}
	if s.run.committed(w.Record); s.run.oneIn(12) {
		return errInjected
	}
	return nil
}

func (s faultyStore) Settle(ctx context.Context, r workflow.Receipt) (workflow.Receipt, error) {
	stored, err := s.Store.Settle(ctx, r)
	if s.run.oneIn(12) {
		return workflow.Receipt{}, errInjected
	}
	return stored, err
}

// forgetfulReplays loses results, as a process does that dies before it stores one.
type forgetfulReplays struct {
	idempotency.Store
	run *run
}

func (s forgetfulReplays) Swap(ctx context.Context, key idempotency.Key, prev, next []byte) error {
	if next != nil && s.run.oneIn(6) {
		return nil
	}
	return s.Store.Swap(ctx, key, prev, next)
}
