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
// mcptest.TestActionStore checks an implementation.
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

// The errors of a [Store].
var (
	ErrQuota    = errors.New("action: the quota is used up")
	ErrNoRecord = errors.New("action: there is no such record")
)

// A Record is a draft or a proposal as it is stored.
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

// The states. Only Pending and Executing lead on to others.
const (
	Pending   State = "pending"
	Cancelled State = "cancelled"
	Executing State = "executing" // if it stays so, the host stopped, and the outcome is unknown
	Succeeded State = "succeeded"
	Failed    State = "failed"    // nothing was sent
	Uncertain State = "uncertain" // sending began and did not end well
)

// A Quota bounds the live, pending records of one kind. Zero means no limit.
type Quota struct{ PerOwner, Total int }

// Limits on drafts and proposals.
const (
	Lifetime    = 20 * time.Minute
	MaxPerOwner = 32  // live drafts, and apart from them pending proposals
	MaxDrafts   = 256 // live, of all owners
)

// insert stores a new record of the caller's. content makes its data.
func insert[T any](ctx context.Context, c *Call, kind RecordKind, quota Quota, content func(Record) T) (stored T, err error) {
	now := c.set.opts.Now()
	r := Record{Kind: kind, ID: c.set.opts.NewID(), Owner: c.Actor(), State: Pending, ExpiresAt: now.Add(Lifetime).UTC().Truncate(time.Millisecond)}
	if !isUUID(r.ID) {
		return stored, errors.New("action: Options.NewID must return a UUID in lower case")
	}
	stored = content(r)
	if r.Data, err = schema.Marshal(stored); err != nil {
		return stored, err
	}
	return stored, awaitError(ctx, func() error { return c.set.opts.Store.Insert(ctx, r, quota, now) })
}

// load returns a live record of the caller's with its data decoded. For any
// other id, well-formed or not, it returns ErrNoRecord.
func load[T any](ctx context.Context, s *Set, caller mcp.Caller, kind RecordKind, id string) (stored T, state State, err error) {
	if !isUUID(id) || s.opts.Store == nil {
		return stored, "", ErrNoRecord
	}
	r, err := await(ctx, func() (Record, error) { return s.opts.Store.Get(ctx, kind, id) })
	if err != nil {
		return stored, "", err
	}
	if r.Owner != actorOf(caller) || !s.opts.Now().Before(r.ExpiresAt) {
		return stored, "", ErrNoRecord
	}
	if stored, err = schema.Parse[T](r.Data); err != nil {
		return stored, "", fmt.Errorf("action: a stored %s is damaged, or from a later release: %w", kind, err)
	}
	return stored, r.State, nil
}

func isUUID(id string) bool {
	return len(id) == 36 && strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdef", r) {
			return '0'
		}
		return r
	}, id) == "00000000-0000-0000-0000-000000000000"
}
