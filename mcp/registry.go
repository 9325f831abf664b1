package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema/repair"
	"github.com/assetmcp/assetmcp/mcp/internal/toolname"
)

// A Family is a set of tools and resources that are registered together.
type Family struct {
	Tools     []Tool
	Resources []Resources

	// ListAliases lists a name that has dots with underscores in their place, as
	// the portable form always does. Either spelling can be called.
	ListAliases bool

	// Unknown hears of each call to a name that no family has, for a family that
	// audits every call. The name is the client's own text. The answer stays
	// UNKNOWN_TOOL; an error goes to the observer as its cause.
	Unknown func(ctx context.Context, caller Caller, name string) error

	// Err is a mistake in setting up the family. NewRegistry returns it.
	Err error
}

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

	// Observe hears of every request once, when it has been answered.
	// It runs on the request's goroutine, and a panic in it is not recovered.
	Observe func(context.Context, Event)

	// Now is the clock for an event's duration. The default is [time.Now].
	Now func() time.Time
}

// An Event is the outcome of one request. It never holds the arguments.
type Event struct {
	Method   string // such as "tools/call"
	Tool     string // its registered name; empty if no tool has the name called
	Caller   Caller
	Code     Code // empty for a success
	Duration time.Duration
	Repairs  []repair.Change
	Cause    error // of a failure, with secrets removed; the client never sees it
}

// A Registry serves the tools and resources of its families. It remembers
// nothing between requests and is safe for concurrent use.
type Registry struct {
	opts      Options
	tools     []*entry
	byName    map[string]*entry // aliases too
	resources []Resources
	unknown   []func(context.Context, Caller, string) error
}

type entry struct {
	Tool
	listed func() (Descriptor, error)
}

// NewRegistry returns a registry that lists the families' tools in the order given.
func NewRegistry(opts *Options, families ...Family) (*Registry, error) {
	r := &Registry{byName: map[string]*entry{}}
	if opts != nil {
		r.opts = *opts
	}
	if r.opts.Now == nil {
		r.opts.Now = time.Now
	}
	var errs []error
	for _, family := range families {
		errs = append(errs, family.Err)
		if family.Unknown != nil {
			r.unknown = append(r.unknown, family.Unknown)
		}
		for _, tool := range family.Tools {
			errs = append(errs, r.addTool(tool, family.ListAliases))
		}
		for _, resources := range family.Resources {
			errs = append(errs, r.addResources(resources))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Registry) addTool(tool Tool, listAlias bool) error {
	switch {
	case tool.Definition == nil:
		return errors.New("mcp: a tool must come from NewTool")
	case tool.err != nil:
		return fmt.Errorf("mcp: tool %q: %w", tool.name, tool.err)
	case r.byName[toolname.Alias(tool.name)] != nil:
		return fmt.Errorf("mcp: tool %q: the name is taken", tool.name)
	}
	e := &entry{tool, sync.OnceValues(func() (Descriptor, error) {
		d := tool.descriptor()
		if listAlias {
			d.Name = toolname.Alias(d.Name)
		}
		if r.opts.Portable {
			return d.Portable()
		}
		return d, nil
	})}
	r.tools, r.byName[tool.name], r.byName[toolname.Alias(tool.name)] = append(r.tools, e), e, e
	return nil
}

// Names returns every name that [Registry.Call] knows, aliases included, sorted.
// It is for SDKs that route only the names registered with them.
func (r *Registry) Names() []string { return slices.Sorted(maps.Keys(r.byName)) }

// Descriptors returns every tool as it is listed, whoever may use it. It is for
// snapshots and for registering with an SDK; answer clients with [Registry.List].
func (r *Registry) Descriptors() ([]Descriptor, error) {
	return r.describe(func(*entry) (bool, error) { return true, nil })
}

func (r *Registry) describe(include func(*entry) (bool, error)) ([]Descriptor, error) {
	descriptors := []Descriptor{}
	for _, e := range r.tools {
		ok, err := include(e)
		if ok {
			var d Descriptor
			d, err = e.listed()
			descriptors = append(descriptors, d.clone())
		}
		if err != nil {
			return nil, err
		}
	}
	return descriptors, nil
}

// List returns the tools that the caller may use. A missing OAuth scope hides
// nothing, so that a client can call the tool and be asked to step up.
// An error is an [*Error].
func (r *Registry) List(ctx context.Context, caller Caller) (ToolList, error) {
	return request(ctx, r, Event{Method: "tools/list", Caller: caller}, func() (ToolList, error) {
		tools, err := r.describe(func(e *entry) (bool, error) { return visible(ctx, caller, e.requires, e.access) })
		return ToolList{tools, private}, err
	})
}

// visible reports whether access would admit the caller, given the scopes.
func visible(ctx context.Context, caller Caller, needs Requirements, access func(context.Context, Caller) error) (bool, error) {
	caller.Scopes = slices.Concat(caller.Scopes, needs.Scopes)
	refusal := Refusal(access(ctx, caller))
	if refusal != nil && refusal.IsFailure() {
		return false, refusal
	}
	return refusal == nil, nil
}

// Call answers a tool call. A refusal is a result with IsError set, except for
// UNKNOWN_TOOL: that is the only error, an [*Error], which the adapter sends as
// JSON-RPC error -32602.
func (r *Registry) Call(ctx context.Context, caller Caller, name string, args []byte) (Result, error) {
	event, start := Event{Method: "tools/call", Caller: caller}, r.opts.Now()
	var result Result
	var refusal *Error
	if tool := r.byName[name]; tool == nil {
		refusal = &Error{Code: CodeUnknownTool}
		for _, hear := range r.unknown {
			refusal.Cause = errors.Join(refusal.Cause, protect(func() error { return hear(ctx, caller, name) }))
		}
	} else {
		event.Tool = tool.name
		result, refusal = tool.serve(ctx, caller, func() []byte {
			if r.opts.Repair {
				args, event.Repairs = tool.Repair(args)
			}
			return args
		})
	}
	switch r.report(ctx, event, start, refusal); {
	case refusal == nil:
		if (r.opts.Portable || r.opts.TextAfterImages) && result.Content[0].Type == ContentImage {
			result.Content = append(slices.Clip(result.Content), textBlock(result.StructuredContent))
		}
		return result, nil
	case refusal.Code == CodeUnknownTool:
		// A tool that is toggled off must look like one that never was.
		return Result{}, Refusal(&Error{Code: CodeUnknownTool})
	}
	return ErrorResult(refusal), nil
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
	refusal := tool.challenge(ctx, caller)
	if refusal == nil {
		return nil
	}
	r.report(ctx, Event{Method: "tools/call", Tool: tool.name, Caller: caller}, start, refusal)
	return refusal.Challenge
}

// request answers anything but a tool call.
func request[T any](ctx context.Context, r *Registry, event Event, answer func() (T, error)) (T, error) {
	var result, zero T
	start := r.opts.Now()
	refusal := safeRefusal(protect(func() (err error) {
		result, err = answer()
		return err
	}), nil)
	if r.report(ctx, event, start, refusal); refusal != nil {
		return zero, refusal
	}
	return result, nil
}

// report completes a refusal's challenge and tells the observer.
func (r *Registry) report(ctx context.Context, event Event, start time.Time, refusal *Error) {
	if refusal != nil {
		event.Code, event.Cause = refusal.Code, refusal.Cause
		if c := refusal.Challenge; c != nil && c.ResourceMetadata == "" {
			c.ResourceMetadata = r.opts.ResourceMetadata
		}
	}
	if r.opts.Observe != nil {
		event.Duration = r.opts.Now().Sub(start)
		r.opts.Observe(ctx, event)
	}
}
