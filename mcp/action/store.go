package action

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// A Store keeps drafts and proposals. All replicas of a host must share it, and
// it should outlive them. It reads no clock, and may drop a record once an
// Insert has been given a time at or after the record's expiry.
// Package actiontest checks an implementation.
//
// This interface will never gain a method. It grows only by optional interfaces.
type Store interface {
	// Insert adds r, whose id is new, unless that would exceed the quota: then
	// it returns [ErrQuota] and evicts nothing. The quota counts the records of
	// r's kind that are [Pending] and expire after now. Counting and adding are
	// one atomic step, which happens only while ctx lasts.
	Insert(ctx context.Context, r Record, quota Quota, now time.Time) error

	// Get returns the record, expired or not, or [ErrNoRecord].
	Get(ctx context.Context, kind RecordKind, id string) (Record, error)

	// Swap atomically changes the record's state, if it exists and is in the
	// state from, and reports whether it did.
	Swap(ctx context.Context, kind RecordKind, id string, from, to State) (bool, error)
}

// A RecordCounter is an optional interface of a [Store]. With it,
// [Options.MaxProposalsKept] holds for all replicas together. Without it, each
// [Set] counts only the proposals that it has made itself.
type RecordCounter interface {
	// CountRecords returns how many of the owner's records of that kind expire
	// after now, whatever their state.
	CountRecords(ctx context.Context, kind RecordKind, owner Actor, now time.Time) (int, error)
}

// The errors of a [Store].
var (
	ErrQuota    = errors.New("action: the quota is used up")
	ErrNoRecord = errors.New("action: there is no such record")
)

// A Record is a draft or a proposal as it is stored. Confirming a proposal adds
// one more record of [KindProposal], owned by a made-up service, as a lock.
type Record struct {
	Kind      RecordKind
	ID        string // a UUID in lower case
	Owner     Actor
	State     State
	ExpiresAt time.Time // whole milliseconds
	Data      []byte    // opaque; it carries its own format version
}

// A RecordKind says what a [Record] holds.
type RecordKind string

// The kinds of record.
const (
	KindDraft    RecordKind = "draft"
	KindProposal RecordKind = "proposal"
)

// A State is how far a proposal has come. A draft is always Pending.
type State string

// The states.
const (
	Pending   State = "pending"   // it waits for its owner
	Cancelled State = "cancelled" // its owner withdrew it, or the call that made it was refused
	Executing State = "executing" // it is being sent; if it stays so, the host stopped and the outcome is unknown
	Succeeded State = "succeeded" // it was sent, once
	Failed    State = "failed"    // it was not sent, because its target has changed or gone
	Uncertain State = "uncertain" // sending began, and the provider has not reported success
)

// A Quota limits the records of one kind that are pending and unexpired. Zero
// means no limit.
type Quota struct {
	PerOwner int // of one owner
	Total    int // of all owners together
}

// newRecord returns a pending record of the caller's, whose data is what content returns.
func newRecord[T any](c *Call, kind RecordKind, now time.Time, content func(Record) T) (r Record, stored T, err error) {
	opts := &c.set.opts
	r = Record{Kind: kind, ID: opts.NewID(), Owner: c.Actor(), State: Pending, ExpiresAt: now.Add(opts.Lifetime).UTC().Truncate(time.Millisecond)}
	if !isUUID(r.ID) {
		return r, stored, errors.New("action: Options.NewID must return a UUID in lower case")
	}
	stored = content(r)
	r.Data, err = schema.Marshal(stored)
	return r, stored, err
}

// load returns a live record of the caller's with its data decoded. For any
// other id, well-formed or not, it returns ErrNoRecord.
func load[T any](ctx context.Context, s *Set, caller mcp.Caller, kind RecordKind, id string) (stored T, _ Record, err error) {
	if !isUUID(id) || s.opts.Store == nil {
		return stored, Record{}, ErrNoRecord
	}
	r, err := await(ctx, func() (Record, error) { return s.opts.Store.Get(ctx, kind, id) })
	if err != nil {
		return stored, Record{}, err
	}
	if r.Owner != actorOf(caller) || !s.opts.Now().Before(r.ExpiresAt) {
		return stored, Record{}, ErrNoRecord
	}
	if stored, err = schema.Parse[T](r.Data); err != nil {
		return stored, Record{}, fmt.Errorf("action: a stored %s is damaged, or from a later release: %w", kind, err)
	}
	return stored, r, nil
}

func isUUID(id string) bool {
	return len(id) == 36 && strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdef", r) {
			return '0'
		}
		return r
	}, id) == "00000000-0000-0000-0000-000000000000"
}
