// Package memo lets the tools of one listing share their look-ups. Each tool
// decides for itself whether it is listed, and many ask the same question.
package memo

import (
	"context"
	"sync"
)

type answersKey struct{}

// Begin returns the context of a new listing.
func Begin(ctx context.Context) context.Context {
	return context.WithValue(ctx, answersKey{}, new(sync.Map))
}

// InListing reports whether ctx is that of a listing.
func InListing(ctx context.Context) bool { return ctx.Value(answersKey{}) != nil }

// Do returns what lookUp returns. Within one listing, only the first lookUp for
// a key runs, and the others get its answer, even an error. As with a context's
// keys, the key's type should be the caller's own.
func Do[K comparable, V any](ctx context.Context, key K, lookUp func() (V, error)) (V, error) {
	answers, ok := ctx.Value(answersKey{}).(*sync.Map)
	if !ok {
		return lookUp()
	}
	answer, ok := answers.Load(key)
	if !ok {
		answer, _ = answers.LoadOrStore(key, sync.OnceValues(lookUp))
	}
	return answer.(func() (V, error))()
}
