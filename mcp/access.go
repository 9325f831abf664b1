package mcp

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/mcp/internal/memo"
)

// Flags reports whether a feature flag is on for a caller. An error fails the
// request; it is never taken for "off", because clients cache an empty listing.
// A listing asks about each flag once, however many tools need it.
type Flags func(ctx context.Context, caller Caller, flag string) (bool, error)

// FlagsOn returns the Flags under which exactly the given flags are on.
func FlagsOn(flags ...string) Flags {
	flags = slices.Clone(flags)
	return func(_ context.Context, _ Caller, flag string) (bool, error) { return slices.Contains(flags, flag), nil }
}

// Require returns nil if the flag is on, a DISABLED refusal if it is off, and
// any other error if it cannot be evaluated.
func (f Flags) Require(ctx context.Context, caller Caller, flag string) error {
	if f == nil {
		return errors.New("mcp: there is no Flags function")
	}
	on, err := memo.Do(ctx, flagQuestion{reflect.ValueOf(f), caller.Kind, caller.Subject, flag}, func() (bool, error) {
		return f(ctx, caller.clone(), flag)
	})
	if err != nil {
		return &Error{Code: CodeUnavailable, Cause: fmt.Errorf("evaluating %s: %w", flag, err)}
	}
	if !on {
		return &Error{Code: CodeDisabled, Message: "The feature flag " + flag + " is off."}
	}
	return nil
}

// A flagQuestion is what a listing asks only once.
type flagQuestion struct {
	// Families may have different functions, which == cannot compare. Their Values
	// are equal only if they hold the very same closure.
	flags         reflect.Value
	kind          CallerKind
	subject, flag string
}

// Requirements are what a caller needs in order to use a tool or a resource.
// An empty field asks for nothing.
type Requirements struct {
	Flag       string   // a feature flag that must be on for the caller
	Scopes     []string // OAuth scopes, all of which the token must have
	Capability string   // one of the caller's Capabilities
}

// Check decides access. The first failure gives the refusal: no subject, the
// flag, a scope, the capability.
func (r Requirements) Check(ctx context.Context, flags Flags, caller Caller) error {
	if caller.IsAnonymous() {
		return &Error{Code: CodeUnauthenticated, Challenge: &Challenge{Scopes: slices.Clone(r.Scopes), NoToken: true}}
	}
	if r.Flag != "" {
		if err := flags.Require(ctx, caller, r.Flag); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(r.Scopes, func(scope string) bool { return !slices.Contains(caller.Scopes, scope) }) {
		// A client asks for exactly these, so leaving out the held ones would lose them.
		held := slices.DeleteFunc(slices.Clone(caller.Scopes), func(scope string) bool {
			return scope == offlineAccess || slices.Contains(r.Scopes, scope)
		})
		return &Error{
			Code:      CodePermissionDenied,
			Message:   "The access token needs the scopes " + strings.Join(r.Scopes, " and ") + ".",
			Hint:      "Ask the user to authorize this server again with those scopes, then repeat the call.",
			Challenge: &Challenge{InsufficientScope: true, Scopes: slices.Concat(r.Scopes, held)},
		}
	}
	if r.Capability != "" && !caller.Can(r.Capability) {
		return &Error{Code: CodePermissionDenied, Message: "The caller lacks the capability " + r.Capability + "."}
	}
	return nil
}
