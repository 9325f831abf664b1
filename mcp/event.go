package mcp

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/repair"
	"github.com/assetmcp/assetmcp/idempotency"
)

// An Event is the outcome of one request. It never holds the arguments.
type Event struct {
	Method   string // such as "tools/call"
	Tool     string // its registered name; empty if no tool has the name called
	Caller   Caller
	Code     Code // empty for a success
	Duration time.Duration
	Repairs  []repair.Change // what [Options.Repair] mended in the arguments

	// Cause is the error behind a failure, or the error in which a refusal came
	// wrapped. Secrets are removed from it, and the client never sees it.
	Cause error

	// Faults are those that the client was told of. They quote no value.
	Faults []schema.Fault

	// URI is the resource asked for, as the client wrote it. It is empty if the
	// URI is too long, or if no family serves URIs that start as it does.
	URI string

	Details
}

// Details are the part of an [Event] that only a family knows.
type Details struct {
	// Replayed says that the answer is the stored result of an earlier call with
	// the same idempotency key, so nothing was done this time.
	Replayed bool

	// Operation names the one run that the call's idempotency key stands for.
	Operation idempotency.OperationID

	// ResolutionID and CandidateID say what a call of a model tool was about.
	ResolutionID, CandidateID string

	// Approved says that the client asked its user about this call, and reported
	// that they accepted.
	Approved bool
}

// Annotate adds the fields that are set in d to the event of the request that
// ctx belongs to. A family's steps may call it from any goroutine. Outside a
// request, or once the request has been answered, it does nothing.
func Annotate(ctx context.Context, d Details) {
	x, ok := ctx.Value(exchangeKey{}).(*exchange)
	if !ok {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.details = Details{
		Replayed:     d.Replayed || x.details.Replayed,
		Operation:    cmp.Or(d.Operation, x.details.Operation),
		ResolutionID: cmp.Or(d.ResolutionID, x.details.ResolutionID),
		CandidateID:  cmp.Or(d.CandidateID, x.details.CandidateID),
		Approved:     d.Approved || x.details.Approved,
	}
}

// An exchange is one request on its way to an answer. Steps reach it through
// their context.
type exchange struct {
	event  Event
	start  time.Time
	canAsk bool
	answer *Answer

	mu      sync.Mutex
	details Details
}

type exchangeKey struct{}

// begin opens a request that arrived at start. It must be followed by end.
func (r *Registry) begin(ctx context.Context, event Event, start time.Time) (context.Context, *exchange) {
	if r.opts.Begin != nil {
		opening := event
		opening.Caller = event.Caller.clone()
		ctx = r.opts.Begin(ctx, opening)
	}
	x := &exchange{event: event, start: start}
	return context.WithValue(ctx, exchangeKey{}, x), x
}

// end completes a refusal's challenge and tells the observer.
func (r *Registry) end(ctx context.Context, x *exchange, refusal *Error) {
	event := x.event
	if refusal != nil {
		event.Code, event.Cause, event.Faults = refusal.Code, refusal.Cause, slices.Clone(refusal.Faults)
		if c := refusal.Challenge; c != nil {
			c.ResourceMetadata = cmp.Or(c.ResourceMetadata, r.opts.ResourceMetadata)
			c.NoToken = c.NoToken || event.Caller.IsAnonymous()
		}
	}
	if r.opts.Observe == nil {
		return
	}
	x.mu.Lock()
	event.Details = x.details
	x.mu.Unlock()
	event.Caller, event.Duration = event.Caller.clone(), r.opts.Now().Sub(x.start)
	r.opts.Observe(ctx, event)
}

// request answers anything but a tool call.
func request[T any](ctx context.Context, r *Registry, event Event, answer func(context.Context) (T, error)) (T, error) {
	var result, zero T
	ctx, x := r.begin(ctx, event, r.opts.Now())
	refusal := safeRefusal(protect(func() (err error) {
		result, err = answer(ctx)
		return err
	}), nil)
	if r.end(ctx, x, refusal); refusal != nil {
		return zero, refusal
	}
	return result, nil
}

// challenged reports a request that ends in the challenge of refusal, and returns
// that challenge. If refusal has none, the request is still to come.
func (r *Registry) challenged(ctx context.Context, event Event, start time.Time, refusal *Error) *Challenge {
	if refusal == nil || refusal.Challenge == nil {
		return nil
	}
	ctx, x := r.begin(ctx, event, start)
	r.end(ctx, x, refusal)
	return refusal.Challenge
}
