package idempotency_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency"
)

const lease, retention = 5 * time.Minute, 24 * time.Hour

var (
	key     = idempotency.Key{Requester: "ada", Tool: "resolve", IdempotencyKey: "k"}
	errBoom = errors.New("boom")
)

type runFunc = func(context.Context, idempotency.OperationID) ([]byte, error)

func returns(result string) runFunc {
	return func(context.Context, idempotency.OperationID) ([]byte, error) { return []byte(result), nil }
}

func fails(err error) runFunc {
	return func(context.Context, idempotency.OperationID) ([]byte, error) { return nil, err }
}

// A host is a guard over a memory store that honours contexts, as a database
// does, and can be made to fail.
type host struct {
	t *testing.T
	*idempotency.Guard
	memory            *idempotency.MemoryStore
	afterClaim        func() error
	claimErr, swapErr error
}

func newHost(t *testing.T, opts *idempotency.Options) *host {
	h := &host{t: t, memory: idempotency.NewMemoryStore(nil)}
	var err error
	h.Guard, err = idempotency.NewGuard(h, opts)
	require.NoError(t, err)
	return h
}

func (h *host) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Entry, error) {
	if h.claimErr != nil {
		return idempotency.Entry{}, h.claimErr
	}
	entry, err := h.memory.Claim(ctx, c)
	if h.afterClaim != nil {
		err = h.afterClaim()
	}
	return entry, errors.Join(err, ctx.Err())
}

func (h *host) Swap(ctx context.Context, key idempotency.Key, prev, next []byte) error {
	if err := errors.Join(h.swapErr, ctx.Err()); err != nil {
		return err
	}
	return h.memory.Swap(ctx, key, prev, next)
}

func (h *host) do(run runFunc) error {
	_, _, err := h.Do(h.t.Context(), key, fingerprint, run)
	return err
}

// ask calls with a run that must not happen.
func (h *host) ask() error {
	return h.do(func(context.Context, idempotency.OperationID) ([]byte, error) {
		h.t.Error("the handler ran")
		return nil, nil
	})
}

// answers requires that a call whose run would give "fresh" gets want.
func (h *host) answers(want string) {
	h.t.Helper()
	result, replayed, err := h.Do(h.t.Context(), key, fingerprint, returns("fresh"))
	require.NoError(h.t, err)
	assert.Equal(h.t, want, string(result))
	assert.Equal(h.t, want != "fresh", replayed)
}

// stall starts a call whose run hangs until finish gives it an ending.
func (h *host) stall() (finish func(runFunc)) {
	ending := make(chan runFunc)
	go func() {
		_ = h.do(func(ctx context.Context, op idempotency.OperationID) ([]byte, error) { return (<-ending)(ctx, op) })
	}()
	synctest.Wait()
	return func(run runFunc) {
		ending <- run
		synctest.Wait()
	}
}

// scenario runs f as a subtest in fake time.
func scenario(t *testing.T, name string, opts *idempotency.Options, f func(*testing.T, *host)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { f(t, newHost(t, opts)) })
	})
}

func TestReplay(t *testing.T) {
	scenario(t, "until the record expires", nil, func(t *testing.T, h *host) {
		require.NoError(t, h.do(returns("first")))
		time.Sleep(retention - 1)
		h.answers("first")
		time.Sleep(time.Nanosecond)
		h.answers("fresh")
	})
	scenario(t, "an empty result", nil, func(t *testing.T, h *host) {
		require.NoError(t, h.do(fails(nil)))
		h.answers("")
	})
	scenario(t, "other input conflicts in every state", nil, func(t *testing.T, h *host) {
		for _, ending := range []runFunc{returns("first"), fails(errBoom)} {
			finish := h.stall()
			_, _, err := h.Do(t.Context(), key, idempotency.Sum("other", nil), returns("second"))
			assert.ErrorIs(t, err, idempotency.ErrConflict)
			finish(ending)
			_, _, err = h.Do(t.Context(), key, idempotency.Sum("other", nil), returns("second"))
			assert.ErrorIs(t, err, idempotency.ErrConflict)
			time.Sleep(retention)
		}
	})
	scenario(t, "in progress, unknown, then a late result", nil, func(t *testing.T, h *host) {
		finish, start := h.stall(), time.Now()
		for _, step := range [][2]time.Duration{{0, 1}, {4500 * time.Millisecond, 4}, {time.Minute, 30}, {lease - 3*time.Second, 3}, {lease - 1, 1}} {
			time.Sleep(time.Until(start.Add(step[0])))
			assert.Equal(t, &idempotency.InProgressError{RetryAfter: step[1] * time.Second}, h.ask())
		}
		time.Sleep(time.Nanosecond)
		assert.ErrorIs(t, h.ask(), idempotency.ErrOutcomeUnknown)
		finish(returns("late"))
		h.answers("late")
	})
	for name, ending := range map[string]runFunc{"result": returns("late"), "failure": fails(errBoom), "refusal": fails(idempotency.Unchanged(errBoom))} {
		scenario(t, "a late "+name+" spares a newer claim", nil, func(t *testing.T, h *host) {
			finishOld := h.stall()
			time.Sleep(retention)
			finishNew := h.stall()
			finishOld(ending)
			assert.ErrorContains(t, h.ask(), "in progress")
			finishNew(returns("new"))
			h.answers("new")
		})
	}
	scenario(t, "quota", &idempotency.Options{Quota: 1}, func(t *testing.T, h *host) {
		require.NoError(t, h.do(returns("first")))
		second := key
		second.IdempotencyKey = "second"
		_, _, err := h.Do(t.Context(), second, fingerprint, fails(errBoom))
		require.ErrorIs(t, err, idempotency.ErrQuota)
		h.answers("first")
	})
}

func TestFailedRuns(t *testing.T) {
	scenario(t, "an error keeps the key", nil, func(t *testing.T, h *host) {
		for _, cause := range []error{errBoom, fmt.Errorf("step two: %w", idempotency.Unchanged(errBoom))} {
			err := h.do(fails(cause))
			require.ErrorIs(t, err, idempotency.ErrOutcomeUnknown)
			require.ErrorIs(t, err, errBoom)
			assert.Same(t, idempotency.ErrOutcomeUnknown, h.ask())
			time.Sleep(retention)
		}
	})
	scenario(t, "a panic keeps the key", nil, func(t *testing.T, h *host) {
		assert.PanicsWithValue(t, "boom", func() {
			_ = h.do(func(context.Context, idempotency.OperationID) ([]byte, error) { panic("boom") })
		})
		assert.ErrorIs(t, h.ask(), idempotency.ErrOutcomeUnknown)
	})
	scenario(t, "a refusal frees the key", nil, func(t *testing.T, h *host) {
		assert.Same(t, errBoom, h.do(fails(idempotency.Unchanged(errBoom))))
		require.Error(t, h.do(fails(idempotency.Unchanged(nil))))
		h.answers("fresh")
	})
}

func TestContexts(t *testing.T) {
	scenario(t, "the run outlives its caller, until its deadline", nil, func(t *testing.T, h *host) {
		type tag struct{}
		ctx, cancel := context.WithCancel(context.WithValue(t.Context(), tag{}, "kept"))
		start := time.Now()
		h.afterClaim = func() error { cancel(); time.Sleep(time.Second); return nil }
		_, _, err := h.Do(ctx, key, fingerprint, func(ctx context.Context, op idempotency.OperationID) ([]byte, error) {
			assert.Regexp(t, `^[0-9A-Za-z][0-9A-Za-z._-]{0,63}$`, op)
			<-ctx.Done()
			return []byte(ctx.Value(tag{}).(string)), nil
		})
		require.NoError(t, err)
		assert.Equal(t, 4*time.Minute, time.Since(start))
		h.answers("kept")
	})
	scenario(t, "a caller that has gone claims nothing", nil, func(t *testing.T, h *host) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, _, err := h.Do(ctx, key, fingerprint, returns("first"))
		require.ErrorIs(t, err, context.Canceled)
		h.answers("fresh")
	})
	for name, opts := range map[string]*idempotency.Options{"store's": {StoreTimeout: time.Second}, "handler's": {HandlerTimeout: time.Second}} {
		scenario(t, "a claim that outlasts the "+name+" time is taken back", opts, func(t *testing.T, h *host) {
			h.afterClaim = func() error { time.Sleep(2 * time.Second); return nil }
			require.ErrorIs(t, h.ask(), context.DeadlineExceeded)
			h.afterClaim = nil
			h.answers("fresh")
		})
	}
}

func TestStoreFailures(t *testing.T) {
	scenario(t, "no claim, no run", nil, func(t *testing.T, h *host) {
		require.NoError(t, h.do(returns("first")))
		h.claimErr = errBoom
		require.ErrorIs(t, h.ask(), errBoom)
		h.claimErr = nil
		h.answers("first")
	})
	scenario(t, "a store that claimed nothing is not waited for", nil, func(t *testing.T, h *host) {
		start := time.Now()
		h.claimErr, h.swapErr = idempotency.Unchanged(errBoom), errBoom
		require.ErrorIs(t, h.ask(), errBoom)
		assert.Zero(t, time.Since(start))
	})
	var heard error
	listen := &idempotency.Options{OnStoreError: func(_ context.Context, _ idempotency.Key, err error) { heard = err }}
	scenario(t, "a result that cannot be stored is returned", listen, func(t *testing.T, h *host) {
		h.swapErr = errBoom
		h.answers("fresh")
		require.ErrorIs(t, heard, errBoom)
		time.Sleep(lease)
		assert.ErrorIs(t, h.ask(), idempotency.ErrOutcomeUnknown)
	})
	scenario(t, "a record of a later release", nil, func(t *testing.T, h *host) {
		_, err := h.Claim(t.Context(), idempotency.Claim{Key: key, Record: []byte("assetmcp-replay/2 ?"), Quota: 1, Retention: retention})
		require.NoError(t, err)
		assert.ErrorContains(t, h.ask(), "unknown format version")
	})
}

func TestMisuse(t *testing.T) {
	_, err := idempotency.NewGuard(nil, nil)
	require.Error(t, err)
	for _, opts := range []idempotency.Options{
		{HandlerTimeout: lease}, {Lease: retention}, {Retention: time.Minute}, {HandlerTimeout: -1}, {StoreTimeout: -1}, {Quota: -1},
	} {
		_, err := idempotency.NewGuard(idempotency.NewMemoryStore(nil), &opts)
		require.Error(t, err, "%+v", opts)
	}
	h := newHost(t, nil)
	for _, k := range []idempotency.Key{{Tool: "t", IdempotencyKey: "k"}, {Requester: "r", IdempotencyKey: "k"}, {Requester: "r", Tool: "t"}} {
		_, _, err = h.Do(t.Context(), k, fingerprint, returns("ran"))
		require.ErrorContains(t, err, "a key needs")
	}
	_, _, err = h.Do(t.Context(), key, idempotency.Fingerprint{}, returns("ran"))
	require.ErrorContains(t, err, "fingerprint")
}

func TestConcurrentCallsRunOnce(t *testing.T) {
	h := newHost(t, nil)
	var runs [50]atomic.Int32
	var wg sync.WaitGroup
	for i := range 1000 {
		wg.Go(func() {
			k := idempotency.Key{Requester: "ada", Tool: "resolve", IdempotencyKey: strconv.Itoa(i / 20)}
			result, _, err := h.Do(t.Context(), k, fingerprint, func(context.Context, idempotency.OperationID) ([]byte, error) {
				runs[i/20].Add(1)
				time.Sleep(time.Millisecond)
				return []byte(k.IdempotencyKey), nil
			})
			if _, busy := errors.AsType[*idempotency.InProgressError](err); !busy {
				assert.NoError(t, err)
				assert.Equal(t, k.IdempotencyKey, string(result))
			}
		})
	}
	wg.Wait()
	for i := range runs {
		assert.EqualValues(t, 1, runs[i].Load())
	}
}

// A restarting store fails every swap until it is back.
type restarting struct {
	*host
	back  time.Time
	tries int
}

func (s *restarting) Swap(ctx context.Context, key idempotency.Key, prev, next []byte) error {
	if s.tries++; time.Now().Before(s.back) {
		return errBoom
	}
	return s.host.Swap(ctx, key, prev, next)
}

func TestARestartCostsNeitherResultNorKey(t *testing.T) {
	for _, outage := range []time.Duration{time.Nanosecond, 300 * time.Millisecond, 14 * time.Second} {
		for name, c := range map[string]struct {
			run        runFunc
			afterClaim func() error
			want       string
		}{
			"a result":            {run: returns("first"), want: "first"},
			"a refusal":           {run: fails(idempotency.Unchanged(errBoom)), want: "fresh"},
			"an unanswered claim": {afterClaim: func() error { return errBoom }, want: "fresh"},
		} {
			scenario(t, name+" for "+outage.String(), nil, func(t *testing.T, h *host) {
				store := &restarting{host: h, back: time.Now().Add(outage)}
				guard, err := idempotency.NewGuard(store, nil)
				require.NoError(t, err)
				h.afterClaim = c.afterClaim
				_, _, _ = guard.Do(t.Context(), key, fingerprint, c.run)
				h.afterClaim = nil
				h.answers(c.want)
				assert.Less(t, store.tries, 40)
				assert.LessOrEqual(t, time.Since(store.back), 500*time.Millisecond)
			})
		}
	}
}

// An unlimited store takes a quota of zero for no quota.
type unlimited struct{ idempotency.Store }

func (s unlimited) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Entry, error) {
	c.Quota = 1000
	return s.Store.Claim(ctx, c)
}

func TestLookup(t *testing.T) {
	var repeated []idempotency.OperationID
	opts := &idempotency.Options{
		OnRepeat: func(_ context.Context, _ idempotency.Key, op idempotency.OperationID) {
			repeated = append(repeated, op)
		},
		Recover: func(context.Context, idempotency.Key, idempotency.OperationID) (idempotency.Outcome, []byte, error) {
			return idempotency.NothingHappened, nil, nil
		},
	}
	scenario(t, "in each state", opts, func(t *testing.T, h *host) {
		lookup := func(g *idempotency.Guard) string {
			result, found, err := g.Lookup(t.Context(), key, fingerprint)
			return fmt.Sprintf("%s %t %v", result, found, err)
		}
		const nothing = " false <nil>"
		lax, err := idempotency.NewGuard(unlimited{h}, nil)
		require.NoError(t, err)
		assert.Equal(t, nothing, lookup(lax))
		assert.Equal(t, nothing, lookup(h.Guard))

		finish := h.stall()
		assert.Contains(t, lookup(h.Guard), "in progress")
		finish(fails(errBoom))
		assert.Contains(t, lookup(lax), "unknown")
		assert.Equal(t, nothing, lookup(h.Guard), "recovery frees the key")

		repeated = nil
		var ran idempotency.OperationID
		require.NoError(t, h.do(func(_ context.Context, op idempotency.OperationID) ([]byte, error) {
			ran = op
			return []byte("first"), nil
		}))
		assert.Equal(t, "first true <nil>", lookup(h.Guard))
		_, _, err = h.Lookup(t.Context(), key, idempotency.Sum("other", nil))
		require.ErrorIs(t, err, idempotency.ErrConflict)
		assert.Equal(t, []idempotency.OperationID{ran}, repeated)

		h.claimErr = errBoom
		assert.Contains(t, lookup(h.Guard), "boom")
	})
}
