package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/mcp/internal/memo"
)

// Caching says who may keep an answer, and for how long. Every answer of a
// registry depends on its caller, so its Scope is always "private".
type Caching struct {
	TTLMilliseconds int    `json:"ttlMs"`
	Scope           string `json:"cacheScope"`
}

func privateFor(lifetime time.Duration) Caching {
	return Caching{TTLMilliseconds: int(lifetime.Milliseconds()), Scope: "private"}
}

// A ToolList is the protocol's answer to tools/list.
type ToolList struct {
	Tools []Descriptor `json:"tools"`
	Caching
}

// A RawToolList is a [ToolList] whose descriptors are already JSON.
type RawToolList struct {
	// Tools share their bytes with every other listing. Do not change those bytes.
	Tools []json.RawMessage `json:"tools"`
	Caching
}

// Names returns every name that [Registry.Call] knows, aliases included, sorted.
// It is for SDKs that route only the names registered with them.
func (r *Registry) Names() []string { return slices.Sorted(maps.Keys(r.byName)) }

// Descriptors returns every tool as it is listed, whoever may use it. It is for
// snapshots and for registering with an SDK; answer clients with [Registry.List].
func (r *Registry) Descriptors() ([]Descriptor, error) { return describe(r.tools, (*entry).copy) }

// List returns the tools that the caller may use. A missing OAuth scope hides
// nothing, so that a client can call the tool and be asked to sign in with more
// scopes. An error is an [*Error].
func (r *Registry) List(ctx context.Context, caller Caller) (ToolList, error) {
	tools, caching, err := listTools(ctx, r, caller, (*entry).copy)
	return ToolList{tools, caching}, err
}

// ListRaw is [Registry.List] for an adapter, which only sends the listing on.
// Each descriptor is encoded once in the registry's life, and is never copied.
func (r *Registry) ListRaw(ctx context.Context, caller Caller) (RawToolList, error) {
	tools, caching, err := listTools(ctx, r, caller, func(e *entry) (json.RawMessage, error) { return e.encoded() })
	return RawToolList{tools, caching}, err
}

func (e *entry) copy() (Descriptor, error) {
	d, err := e.listed()
	return d.clone(), err
}

func describe[T any](tools []*entry, form func(*entry) (T, error)) ([]T, error) {
	described := make([]T, len(tools))
	for i, e := range tools {
		var err error
		if described[i], err = form(e); err != nil {
			return nil, err
		}
	}
	return described, nil
}

func listTools[T any](ctx context.Context, r *Registry, caller Caller, form func(*entry) (T, error)) ([]T, Caching, error) {
	return list(ctx, r, "tools/list", caller, func(ctx context.Context) ([]T, error) {
		shown := make([]*entry, 0, len(r.tools))
		for _, e := range r.tools {
			if ok, err := visible(ctx, caller, e.requires.Scopes, e.access); err != nil {
				return nil, err
			} else if ok {
				shown = append(shown, e)
			}
		}
		return describe(shown, form)
	})
}

// list answers a listing of any kind.
func list[T any](ctx context.Context, r *Registry, method string, caller Caller, collect func(context.Context) ([]T, error)) ([]T, Caching, error) {
	items, err := request(ctx, r, Event{Method: method, Caller: caller}, func(ctx context.Context) ([]T, error) {
		return collect(memo.Begin(ctx))
	})
	if err != nil {
		return nil, Caching{}, err
	}
	return items, privateFor(r.opts.ListLifetime), nil
}

// visible reports whether access would admit the caller, if they had the scopes.
func visible(ctx context.Context, caller Caller, scopes []string, access func(context.Context, Caller) error) (bool, error) {
	caller.Scopes, caller.Capabilities = slices.Concat(caller.Scopes, scopes), slices.Clone(caller.Capabilities)
	refusal := Refusal(access(ctx, caller))
	if refusal != nil && refusal.IsFailure() {
		return false, refusal
	}
	return refusal == nil, nil
}
