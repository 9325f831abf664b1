package listing

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/internal/tree"
)

// access compares a key that may say what a caller needs.
func (d *differ) access(f field) {
	switch f.key {
	case "requiredOAuthScopes", "requiredCapability", "featureFlags", "requiredFeatureFlag", "conditionalFeatureFlags":
		d.names(f, verdict{diff.Breaking, "now requires %q"}, verdict{diff.Additive, "no longer requires %q"})
	case fileParamsKey:
		d.names(f, verdict{diff.Additive, "%q is now a file"}, verdict{diff.Breaking, "%q is no longer a file"})
	case "rollout":
		d.object(f.path, f.before, f.after, d.rollout)
	case "ui":
		d.object(f.path, f.before, f.after, d.page)
	case "authenticated":
		d.flag(f, false, true)
	case "securitySchemes":
		d.schemes(f)
	default:
		d.unknown(f)
	}
}

func (d *differ) rollout(f field) {
	if f.key == "rollout" || f.key == "ui" {
		d.unknown(f)
	} else {
		d.access(f)
	}
}

// page compares a key of _meta.ui, which names a page to show with the tool.
func (d *differ) page(f field) {
	if f.key != "visibility" {
		d.unknown(f)
		return
	}
	d.names(f.withDefault(`["model","app"]`), verdict{diff.Additive, "now visible to %q"}, verdict{diff.Breaking, "no longer visible to %q"})
}

// execution compares whether a call may, or must, be run as a task.
func (d *differ) execution(f field) {
	before, after, ok := decodeBoth[string](f.withDefault(`"forbidden"`))
	switch {
	case f.key != "taskSupport" || !ok || !slices.Contains(taskSupports, before) || !slices.Contains(taskSupports, after):
		d.unknown(f)
	case before == after:
	case after == "optional":
		d.report(f.path, diff.Additive, "turned "+after)
	default:
		d.report(f.path, diff.Breaking, "turned "+after)
	}
}

var taskSupports = []string{"forbidden", "optional", "required"}

// withDefault returns the field with the value that its absence stands for.
func (f field) withDefault(value string) field {
	if f.before == nil {
		f.before = json.RawMessage(value)
	}
	if f.after == nil {
		f.after = json.RawMessage(value)
	}
	return f
}

// A verdict is what to report of a name.
type verdict struct {
	class  diff.Class
	format string
}

// names compares two sets, each written as a list or as its only member.
func (d *differ) names(f field, added, removed verdict) {
	before, after, ok := decodeBoth[[]string](field{before: asList(f.before), after: asList(f.after)})
	if !ok {
		d.unknown(f)
		return
	}
	for _, name := range without(after, before) {
		d.report(f.path, added.class, fmt.Sprintf(added.format, tree.Clip(name)))
	}
	for _, name := range without(before, after) {
		d.report(f.path, removed.class, fmt.Sprintf(removed.format, tree.Clip(name)))
	}
}

func asList(raw json.RawMessage) json.RawMessage {
	if _, ok := decode[string](raw); ok {
		return fmt.Appendf(nil, "[%s]", raw)
	}
	return raw
}

// without returns the names in a that b lacks.
func without(a, b []string) []string {
	b = slices.Sorted(slices.Values(b))
	return slices.DeleteFunc(slices.Clone(a), func(name string) bool {
		_, found := slices.BinarySearch(b, name)
		return found
	})
}

// A scheme is one way to be allowed to call a tool.
type scheme struct {
	Type   string   `json:"type"`
	Scopes []string `json:"scopes"`
}

const noAuth = "noauth"

// readSchemes reports whether raw is a short list of schemes with no unknown
// keys. With none listed, a caller needs nothing.
func readSchemes(raw json.RawMessage) ([]scheme, bool) {
	const maxSchemes = 64
	var schemes []scheme
	if raw != nil && jsonx.Unmarshal(raw, &schemes, jsonx.RejectUnknownMembers(true)) != nil {
		return nil, false
	}
	if len(schemes) == 0 {
		return []scheme{{Type: noAuth}}, true
	}
	return schemes, len(schemes) <= maxSchemes
}

// admits reports whether a caller who met the scheme meets one of the others.
func admits(others []scheme, s scheme) bool {
	return slices.ContainsFunc(others, func(other scheme) bool {
		return other.Type == noAuth || other.Type == s.Type && len(without(other.Scopes, s.Scopes)) == 0
	})
}

func (d *differ) schemes(f field) {
	before, beforeOK := readSchemes(f.before)
	after, afterOK := readSchemes(f.after)
	if !beforeOK || !afterOK {
		d.unknown(f)
		return
	}
	for _, s := range before {
		if !admits(after, s) {
			d.report(f.path, diff.Breaking, fmt.Sprintf("%q with scopes %q is no longer enough", s.Type, s.Scopes))
		}
	}
	for _, s := range after {
		if !admits(before, s) {
			d.report(f.path, diff.Additive, fmt.Sprintf("%q with scopes %q is now enough", s.Type, s.Scopes))
		}
	}
}
