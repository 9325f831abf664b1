package action_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
)

// A wire carries every request to a store and a provider, and can misbehave
// before or after one takes effect. Like a real one, it heeds the context.
type wire struct {
	action.Store
	connection.Provider
	fault func(step string, after bool) error
}

func (w wire) carry(ctx context.Context, step string, do func() error) error {
	if err := errors.Join(w.fault(step, false), ctx.Err()); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	return errors.Join(w.fault(step, true), ctx.Err())
}

func (w wire) Insert(ctx context.Context, r action.Record, q action.Quota, now time.Time) error {
	return w.carry(ctx, "insert", func() error { return w.Store.Insert(ctx, r, q, now) })
}

func (w wire) Get(ctx context.Context, kind action.RecordKind, id string) (r action.Record, _ error) {
	err := w.carry(ctx, "get", func() (err error) { r, err = w.Store.Get(ctx, kind, id); return err })
	return r, err
}

func (w wire) Swap(ctx context.Context, kind action.RecordKind, id string, from, to action.State) (moved bool, _ error) {
	err := w.carry(ctx, string(to), func() (err error) { moved, err = w.Store.Swap(ctx, kind, id, from, to); return err })
	return moved && err == nil, err
}

func (w wire) Preview(ctx context.Context, link connection.Link, write connection.Write) (p connection.Preview, _ error) {
	err := w.carry(ctx, "preview", func() (err error) { p, err = w.Provider.Preview(ctx, link, write); return err })
	return p, err
}

func (w wire) Send(ctx context.Context, link connection.Link, write connection.Write, fingerprint string) error {
	return w.carry(ctx, "send", func() error { return w.Provider.Send(ctx, link, write, fingerprint) })
}

// replica returns another host on the same store and provider, behind a wire.
func (h *host) replica(fault func(step string, after bool) error, actions ...action.Action) *host {
	r, w := &host{t: h.t, opts: h.opts}, wire{&h.store, &h.provider, fault}
	r.opts.Store, r.opts.Connections, r.opts.Observe = w, map[string]connection.Provider{connection.Google: w}, r.observe
	r.serve(props(actions...))
	return r
}

var errDown = errors.New(secret)

func TestOneFaultNeitherStrandsNorRepeatsAProposal(t *testing.T) {
	faults := map[string]func(hangUp func()) error{
		"hang-up": func(hangUp func()) error { hangUp(); return nil },
		"error":   func(func()) error { return errDown },
		"panic":   func(func()) error { panic(secret) },
		"stall":   func(func()) error { time.Sleep(action.Timeout + time.Second); return nil },
	}
	for name, fault := range faults {
		for _, step := range []string{"get", "preview", "insert", "executing", "send", "succeeded"} {
			for _, late := range []bool{false, true} {
				if step == "send" && name != "hang-up" {
					continue // that does leave the outcome in doubt
				}
				t.Run(fmt.Sprint(name, " at ", step, ", after it: ", late), func(t *testing.T) {
					synctest.Test(t, func(t *testing.T) {
						h := newHost(t, proposing(trashNotes, withGoogle))
						id := h.propose()
						ctx, hangUp := context.WithCancel(t.Context())
						defer hangUp()
						var struck atomic.Bool
						r := replyOf(h.replica(func(at string, after bool) error {
							if at == step && after == late && !struck.Swap(true) {
								return fault(hangUp)
							}
							return nil
						}).set.ConfirmProposal(ctx, ada, id))
						time.Sleep(time.Minute)

						require.True(t, struck.Load())
						if r.status != 200 {
							assert.Equal(t, mcp.CodeUnavailable, r.code)
							assert.Empty(t, h.provider.Sent())
							h.confirm(ada, id).is(t, 200, "")
						}
						assert.Equal(t, "succeeded", h.state(id))
						assert.Len(t, h.provider.Sent(), 1)
					})
				})
			}
		}
	}
}

func TestStateIsStoredAfterAnOutage(t *testing.T) {
	for step, want := range map[string]struct {
		status int
		state  string
	}{"executing": {500, "pending"}, "send": {200, "succeeded"}} {
		synctest.Test(t, func(t *testing.T) {
			h := newHost(t, proposing(trashNotes, withGoogle))
			id := h.propose()
			var until time.Time
			r := h.replica(func(at string, after bool) error {
				if at == step && after {
					until = time.Now().Add(time.Minute)
				}
				if at != "send" && time.Now().Before(until) {
					return errDown
				}
				return nil
			})
			assert.Equal(t, want.status, r.confirm(ada, id).status)
			assert.ErrorContains(t, r.lastEvent().Cause, "not stored yet")
			time.Sleep(2 * time.Minute)
			assert.Equal(t, want.state, h.state(id))
		})
	}
}

func TestLateAnswerSettlesAnUncertainProposal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, proposing(trashNotes, withGoogle))
		id := h.propose()
		h.opts.Connections[connection.Google] = faultyProvider{&h.provider, "send", func() error { time.Sleep(time.Minute); return nil }}
		h.serve()
		h.confirm(ada, id).is(t, 504, mcp.CodeOutcomeUnknown)
		assert.Equal(t, "uncertain", h.state(id))
		time.Sleep(time.Minute)
		assert.Equal(t, "succeeded", h.state(id))
	})
}

// Undoing a swap that may have happened must never undo another replica's.
func TestReplicasOnAFlakyStoreSendOnce(t *testing.T) {
	for seed := range uint64(100) {
		synctest.Test(t, func(t *testing.T) {
			h := newHost(t, proposing(trashNotes, withGoogle))
			id := h.propose()
			var wg sync.WaitGroup
			for i := range uint64(3) {
				random := rand.New(rand.NewPCG(seed, i))
				r := h.replica(func(step string, _ bool) error {
					time.Sleep(time.Duration(random.IntN(1e7)))
					if step != "send" && random.IntN(6) == 0 {
						return errDown
					}
					return nil
				})
				wg.Go(func() {
					for range 3 {
						r.confirm(ada, id)
					}
				})
			}
			wg.Wait()
			h.confirm(ada, id)
			assert.Equal(t, "succeeded", h.state(id), "seed %d", seed)
			assert.Len(t, h.provider.Sent(), 1, "seed %d", seed)
		})
	}
}
