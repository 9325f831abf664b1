package mcp

import (
	"context"
	"slices"
	"strings"
)

// A ReadResult is the protocol's answer to resources/read.
type ReadResult struct {
	Contents []ResourceContents `json:"contents"`
	Caching
}

// Read answers resources/read. An error is an [*Error], which the adapter sends
// as a JSON-RPC error: see [Error.ReadRPC]. A URI that is malformed, unknown,
// someone else's or longer than [MaxURI] is NOT_FOUND.
func (r *Registry) Read(ctx context.Context, caller Caller, uri string) (ReadResult, error) {
	rs, event := r.findResources(caller, uri)
	return request(ctx, r, event, func(ctx context.Context) (ReadResult, error) {
		if rs == nil {
			return ReadResult{}, &Error{Code: CodeNotFound}
		}
		if err := rs.Access(ctx, caller.clone()); err != nil {
			return ReadResult{}, err
		}
		if err := r.spend(ctx, caller, rs.familyLimit); err != nil {
			return ReadResult{}, err
		}
		contents, err := rs.Read(ctx, caller.clone(), uri)
		if err != nil {
			return ReadResult{}, err
		}
		caching := privateFor(0)
		if contents.Immutable {
			caching = privateFor(r.opts.ImmutableLifetime)
		}
		contents.Meta = contents.Meta.clone()
		return ReadResult{[]ResourceContents{contents}, caching}, contents.Meta.check()
	})
}

// Serves reports whether uri starts with the prefix of one of the registry's
// [Resources]. An adapter leaves any other URI to the server's own resources.
func (r *Registry) Serves(uri string) bool { return r.shelfOf(uri) >= 0 }

func (r *Registry) shelfOf(uri string) int {
	return slices.IndexFunc(r.resources, func(rs *shelf) bool { return strings.HasPrefix(uri, rs.Prefix) })
}

// findResources returns what serves uri, or nil, and the event of reading it.
func (r *Registry) findResources(caller Caller, uri string) (*shelf, Event) {
	event := Event{Method: "resources/read", Caller: caller}
	i := r.shelfOf(uri)
	if i < 0 || len(uri) > MaxURI {
		return nil, event
	}
	event.URI = uri
	return r.resources[i], event
}

// ReadChallenge is [Registry.Challenge] for reading the resource at uri.
func (r *Registry) ReadChallenge(ctx context.Context, caller Caller, uri string) *Challenge {
	rs, event := r.findResources(caller, uri)
	if rs == nil {
		return nil
	}
	start := r.opts.Now()
	return r.challenged(ctx, event, start, safeRefusal(protect(func() error { return rs.Access(ctx, caller.clone()) }), nil))
}
