package idempotencytest

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/idempotency"
)

const (
	replayLifetime = 24 * time.Hour
	replayNoQuota  = 1000
)

// A probe drives a store as a requester that no other check uses. It
// keeps its first failure, so that a check reads as a plain list of steps.
type probe struct {
	store     idempotency.Store
	clock     *Clock
	requester string
	err       error
}

// fork returns a probe of the same requester for another goroutine.
func (p *probe) fork() *probe {
	return &probe{store: p.store, clock: p.clock, requester: p.requester}
}

func (p *probe) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// offer returns a claim of the named key with a record that no other has.
func (p *probe) offer(name string) idempotency.Claim {
	return idempotency.Claim{
		Key:       idempotency.Key{Requester: p.requester, Tool: "resolve", IdempotencyKey: name},
		Record:    claimRecord(idempotency.StateClaimed, nil),
		Quota:     replayNoQuota,
		Retention: replayLifetime,
	}
}

func (p *probe) offerWithin(quota int, name string) idempotency.Claim {
	c := p.offer(name)
	c.Quota = quota
	return c
}

// rivalOf returns a claim like c with another record.
func rivalOf(c idempotency.Claim) idempotency.Claim {
	c.Record = claimRecord(idempotency.StateClaimed, nil)
	return c
}

func claimRecord(state idempotency.State, result []byte) []byte {
	data, err := idempotency.Record{
		State:       state,
		Fingerprint: idempotency.Sum("idempotencytest", nil),
		Operation:   idempotency.OperationID(rand.Text()),
		Result:      result,
	}.MarshalBinary()
	if err != nil {
		panic(err)
	}
	return data
}

func resultRecord() []byte { return claimRecord(idempotency.StateDone, []byte(`{"ok":true}`)) }

func (p *probe) claim(ctx context.Context, c idempotency.Claim, what string) idempotency.Entry {
	entry, err := p.store.Claim(ctx, c)
	if err != nil {
		p.failf("%s: Claim failed: %v", what, err)
	}
	return entry
}

// wins requires that c's key is free, and claims it.
func (p *probe) wins(ctx context.Context, c idempotency.Claim, what string) idempotency.Entry {
	entry := p.claim(ctx, c, what)
	if !bytes.Equal(entry.Record, c.Record) {
		p.failf("%s: the key should be free, but Claim did not return the claim's own record", what)
	}
	return entry
}

// holds requires that a rival of c gets want.
func (p *probe) holds(ctx context.Context, c idempotency.Claim, want []byte, what string) idempotency.Entry {
	rival := rivalOf(c)
	entry := p.claim(ctx, rival, what)
	if bytes.Equal(entry.Record, rival.Record) {
		p.failf("%s: the key should be taken, but a new claim won it", what)
	} else if !bytes.Equal(entry.Record, want) {
		p.failf("%s: Claim returned other bytes (%d) than the record that should be there (%d)", what, len(entry.Record), len(want))
	}
	return entry
}

func (p *probe) overQuota(ctx context.Context, c idempotency.Claim, what string) {
	if _, err := p.store.Claim(ctx, c); !errors.Is(err, idempotency.ErrQuota) {
		p.failf("%s: Claim returned the error %v, not ErrQuota", what, err)
	}
}

func (p *probe) swap(ctx context.Context, key idempotency.Key, prev, next []byte) {
	if err := p.store.Swap(ctx, key, prev, next); err != nil {
		p.failf("Swap failed: %v", err)
	}
}

// finish swaps a result in for c's record, and returns it.
func (p *probe) finish(ctx context.Context, c idempotency.Claim) []byte {
	done := resultRecord()
	p.swap(ctx, c.Key, c.Record, done)
	return done
}

func (p *probe) aged(entry idempotency.Entry, want time.Duration, what string) {
	if entry.Age != want {
		p.failf("%s: the age is %v, not %v", what, entry.Age, want)
	}
}
