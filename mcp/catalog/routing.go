package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
)

// Inference runs the host's models. It must send the assets to the named
// provider and to no other: falling back is this package's job. It is given only
// what the viewer may read.
//
// Inference never gains a method. New abilities come as optional interfaces.
type Inference interface {
	// Providers returns the preferred provider for a tool, then its fallbacks.
	Providers(ctx context.Context, v Viewer, tool ToolName) ([]Code, error)

	// Summarise returns a summary of the assets.
	Summarise(ctx context.Context, v Viewer, provider Code, in SummariseInput, assets []Asset) (Text, error)

	// Propose chooses at most in.MaxAssets different candidates, and saves nothing.
	Propose(ctx context.Context, v Viewer, provider Code, in ProposeInput, candidates []Asset) (Proposal, error)
}

// ErrTransient says that a provider failed for the moment or is rate limited, so
// the next one is tried. It may be wrapped. Any other error, such as a spent
// budget, ends the call.
var ErrTransient = errors.New("catalog: transient provider failure")

// Privacy is the operator's policy on where assets may be sent. The zero value
// means the defaults.
type Privacy struct {
	LockSensitiveToLocal *bool  `json:"lock_sensitive_to_local,omitzero" default:"true" title:"Keep sensitive assets local" description:"Restricted and embargoed assets go to local providers only."`                        // keeps restricted and embargoed assets local; nil means true
	LocalProviders       []Code `json:"local_providers,omitzero" default:"[\"ollama\",\"vllm\",\"whisper_local\",\"clip_local\"]" title:"Local providers" description:"The providers that run on the studio's own machines."` // nil means ollama, vllm, whisper_local and clip_local
}

// A Route lists the providers that may serve one call, in the order to try them.
type Route struct {
	Reach     Reach
	Providers []Code
}

// Route decides which of the providers may see assets of these sensitivities.
// Under the lock, one that is neither public nor team keeps the whole call local.
func (p Privacy) Route(providers []Code, sensitivities ...Sensitivity) Route {
	route := Route{ReachAny, distinct(slices.Clone(providers))}
	locked := p.LockSensitiveToLocal == nil || *p.LockSensitiveToLocal
	if locked && slices.ContainsFunc(sensitivities, func(s Sensitivity) bool { return s != SensitivityPublic && s != SensitivityTeam }) {
		local := p.LocalProviders
		if local == nil {
			local = defaults().LocalProviders
		}
		route.Reach = ReachLocalOnly
		route.Providers = slices.DeleteFunc(route.Providers, func(c Code) bool { return !slices.Contains(local, c) })
	}
	return route
}

// Run calls try with each provider in turn, for as long as it fails with
// [ErrTransient] and ctx lasts. The routing names the last provider tried, even
// beside an error. The error is an [*mcp.Error]: PRIVACY_BLOCKED if the route has
// no provider, and otherwise REQUEST_UNAVAILABLE.
func (r Route) Run(ctx context.Context, try func(provider Code) error) (Routing, error) {
	routing := Routing{Privacy: r.Reach}
	if len(r.Providers) == 0 {
		return routing, &mcp.Error{Code: mcp.CodePrivacyBlocked}
	}
	var failures []error
	for _, provider := range r.Providers {
		if ctx.Err() != nil {
			break
		}
		routing.Provider = provider
		err := try(provider)
		if err == nil {
			return routing, nil
		}
		if failures = append(failures, fmt.Errorf("provider %s: %w", provider, err)); !errors.Is(err, ErrTransient) {
			break
		}
	}
	return routing, &mcp.Error{Code: mcp.CodeUnavailable, Cause: errors.Join(append(failures, ctx.Err())...)}
}
