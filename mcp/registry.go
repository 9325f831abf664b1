package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/mcp/internal/rate"
)

// Options configure a [Registry]. Nil options mean the zero value.
type Options struct {
	// Portable lists each tool as [Descriptor.Portable] gives it, and implies
	// TextAfterImages.
	Portable bool

	// TextAfterImages adds the output as a text block after a result's images,
	// for clients that show a model only the content.
	TextAfterImages bool

	// Repair mends the slips that models make in arguments, such as null for an
	// unset option, before they are parsed. Each [Event] lists the changes.
	Repair bool

	// ResourceMetadata is the URL that a [Challenge] points clients to.
	ResourceMetadata string

	// ListLifetime is how long a client may keep a listing. Access is decided anew
	// for each call, so a stale listing grants nothing. The default is no time.
	ListLifetime time.Duration

	// ImmutableLifetime is how long a client may keep a resource that never
	// changes, such as a file of a promoted model. The default is no time.
	ImmutableLifetime time.Duration

	// Limiter counts requests for every [RateLimit]. The default counts in the
	// memory of this process.
	Limiter Limiter

	// Begin hears of every request before it is served, with the event's Method,
	// Tool, URI and Caller. The context that it returns goes to the handler and
	// then to Observe, so Begin can start a trace span that Observe ends.
	Begin func(context.Context, Event) context.Context

	// Observe hears of every request once, when it has been answered. Like Begin,
	// it runs on the request's goroutine, and a panic in it is not recovered.
	Observe func(context.Context, Event)

	// Now is the clock for an event's duration and for the default Limiter.
	// The default is [time.Now].
	Now func() time.Time
}

// A Registry serves the tools and resources of its families. Apart from the
// counts behind its rate limits, it remembers nothing between requests. It is
// safe for concurrent use.
type Registry struct {
	opts       Options
	tools      []*entry
	byName     map[string]*entry // aliases too
	resources  []*shelf
	extensions Meta
	unknown    []func(context.Context, Caller, string) error
}

// NewRegistry returns a registry that lists the families' tools in the order given.
func NewRegistry(opts *Options, families ...Family) (*Registry, error) {
	r := &Registry{byName: map[string]*entry{}, extensions: Meta{}}
	if opts != nil {
		r.opts = *opts
	}
	if r.opts.Now == nil {
		r.opts.Now = time.Now
	}
	if r.opts.Limiter == nil {
		r.opts.Limiter = &memoryLimiter{rate.Limiter{Now: r.opts.Now}}
	}
	var errs []error
	if min(r.opts.ListLifetime, r.opts.ImmutableLifetime) < 0 {
		errs = append(errs, errors.New("mcp: a cache lifetime cannot be negative"))
	}
	for _, family := range families {
		errs = append(errs, r.addFamily(family))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return r, nil
}

// A Request is a tool call, with what an adapter knows about the client.
type Request struct {
	Caller    Caller
	Name      string // of the tool
	Arguments json.RawMessage

	// CanAsk says that the client declared form elicitation, and that the adapter
	// will put a result's [Question] to it.
	CanAsk bool

	// Answer is set when the client repeats a call that ended in a question.
	// It is ignored without CanAsk.
	Answer *Answer

	// TextAfterImages turns on [Options.TextAfterImages] for this call.
	TextAfterImages bool
}

// Call answers a tool call. A refusal is a result with IsError set, except for
// UNKNOWN_TOOL: that is the only error, an [*Error], which the adapter sends as
// JSON-RPC error -32602.
//
// Call cannot ask the user anything, so a tool that must ask refuses.
func (r *Registry) Call(ctx context.Context, caller Caller, name string, args []byte) (Result, error) {
	return r.Do(ctx, Request{Caller: caller, Name: name, Arguments: args})
}

// Do is [Registry.Call] for an adapter. If req.CanAsk is set, the result may be
// a [Question] for the user and nothing else.
func (r *Registry) Do(ctx context.Context, req Request) (Result, error) {
	tool, event := r.byName[req.Name], Event{Method: "tools/call", Caller: req.Caller}
	if tool != nil {
		event.Tool = tool.name
	}
	ctx, x := r.begin(ctx, event, r.opts.Now())
	x.canAsk, x.answer = req.CanAsk, req.Answer

	var result Result
	var refusal *Error
	if tool == nil {
		refusal = r.unknownTool(ctx, req)
	} else {
		result, refusal = tool.serve(ctx, req.Caller.clone(), admission{
			spend: func() error {
				return r.spend(ctx, req.Caller, tool.familyLimit, Bucket{"tool:" + tool.name, tool.limit})
			},
			arguments: func() []byte {
				if r.opts.Repair {
					req.Arguments, x.event.Repairs = tool.Repair(req.Arguments)
				}
				return req.Arguments
			},
		})
	}
	switch r.end(ctx, x, refusal); {
	case refusal == nil:
		if (r.opts.Portable || r.opts.TextAfterImages || req.TextAfterImages) && result.Content[0].Type == ContentImage {
			result.Content = append(slices.Clip(result.Content), textBlock(result.StructuredContent))
		}
		return result, nil
	case refusal.question != nil && req.CanAsk:
		return Result{Question: refusal.question}, nil
	case refusal.Code == CodeUnknownTool:
		// A tool that is toggled off must look like one that never was.
		return Result{}, Refusal(&Error{Code: CodeUnknownTool})
	}
	return ErrorResult(refusal), nil
}

func (r *Registry) unknownTool(ctx context.Context, req Request) *Error {
	refusal := &Error{Code: CodeUnknownTool}
	for _, hear := range r.unknown {
		refusal.Cause = errors.Join(refusal.Cause, protect(func() error { return hear(ctx, req.Caller.clone(), req.Name) }))
	}
	return refusal
}

// Challenge returns the challenge with which calling the tool would be refused,
// or nil. It is for a host on HTTP, which must know before its SDK starts a
// response. The host then answers with the challenge in place of the call, and
// the observer and the tool's [Steps.Finish] have heard of it.
func (r *Registry) Challenge(ctx context.Context, caller Caller, name string) *Challenge {
	tool, start := r.byName[name], r.opts.Now()
	if tool == nil {
		return nil
	}
	return r.challenged(ctx, Event{Method: "tools/call", Tool: tool.name, Caller: caller}, start, tool.challenge(ctx, caller.clone()))
}
