package workflow

import (
	"context"
	"errors"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
)

// A Store keeps resolutions and their staged files: the sources, pictures and
// files of models that are not yet published. It need not understand either.
//
// Each method is atomic among all the processes that share the store. A store
// reads no clock, and neither keeps nor hands out a slice that another may
// change. The function TestStore of package workflowtest checks an implementation.
type Store interface {
	// Get returns a resolution, or [ErrNotStored].
	Get(ctx context.Context, id contracts.Segment) (Record, error)

	// File returns a file that was staged under that resolution, or [ErrNotStored].
	File(ctx context.Context, id contracts.Segment, hash contracts.Hash) ([]byte, error)

	// List returns up to limit resolutions in a state, the least recently written first.
	List(ctx context.Context, state contracts.State, limit int) ([]Record, error)

	// Commit makes all of the write or, if it returns [ErrStale] or [ErrQuota],
	// none of it. After any other error, either may be so.
	Commit(ctx context.Context, w Write) error

	// Settle returns the receipt that the store has for r.Operation. If it has
	// none it first stores r, so that a late write by that operation is stale.
	Settle(ctx context.Context, r Receipt) (Receipt, error)

	// Prune deletes the resolutions last written before the given time, with
	// their files, and the receipts from before it. It returns how many
	// resolutions it deleted.
	Prune(ctx context.Context, before time.Time) (int, error)
}

// The errors of a [Store].
var (
	ErrNotStored = errors.New("workflow: the store has no such resolution or file")
	ErrStale     = errors.New("workflow: another write came first")
	ErrQuota     = errors.New("workflow: the requester's quota is used up")
)

// A Record is a resolution as it is stored.
type Record struct {
	ID       contracts.Segment
	Version  int64  // 1 when it is first written, and one more with each write
	Owner    string // the requester; it never changes
	State    contracts.State
	Finished bool      // whether State is final
	Written  time.Time // in whole milliseconds
	Data     []byte    // opaque; it carries its own format version
}

// A Write is one atomic change to a resolution.
type Write struct {
	// Record replaces the stored one whose Version is one less, or is new if its
	// Version is 1. If the store holds anything else, the write is stale.
	Record Record

	// Files are staged under the resolution, by their SHA-256. One that the
	// resolution already has is left as it is, and is not counted again.
	Files map[contracts.Hash][]byte

	// Receipt, if set, is stored too. The write is stale if its operation has one already.
	Receipt *Receipt

	// Job, if set, says that the write leaves work to do. The store must then
	// arrange for [Engine.Advance] to be called until it returns nil, even if
	// this process dies.
	Job *Job

	Quota Quota
}

// A Job asks for [Engine.Advance] to be called.
type Job struct {
	ResolutionID contracts.Segment
	Delay        time.Duration // how long to wait first; set after a stage has failed
}

// A Receipt records what became of one tool call that writes. The engine uses it
// to answer a repeated call whose first answer was lost.
type Receipt struct {
	Operation idempotency.OperationID
	Written   time.Time // in whole milliseconds
	Data      []byte    // opaque, and never empty
}

// A Quota bounds what one requester has in a store. It refuses only a write that
// raises a total above its limit, so a requester who is over it can still finish.
type Quota struct {
	Unfinished  int   // resolutions whose state is not final
	StagedBytes int64 // in all their resolutions, until those are pruned
}
