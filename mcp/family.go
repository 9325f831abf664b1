package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/assetmcp/assetmcp/mcp/internal/toolname"
)

// A Family is a set of tools and resources that are registered together.
type Family struct {
	Tools     []Tool
	Resources []Resources

	// RateLimit limits each caller's tool calls and resource reads, counted
	// together over the whole family. Listings are not counted.
	RateLimit RateLimit

	// Extensions are the protocol extensions that the family needs the server to
	// declare, such as "io.modelcontextprotocol/ui". Each value is a JSON object
	// of settings. Adapters find them in [Registry.Extensions].
	Extensions map[string]json.RawMessage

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

// An Override holds a host's changes to one tool. A field that is left at zero
// changes nothing.
type Override struct {
	Title, Description string

	// These replace the hints of the same names in [Annotations]. A hint only
	// advises the client: it does not change what the tool does.
	ReadOnly, Destructive, Idempotent, OpenWorld *bool

	// Meta is added to the descriptor's Meta.
	Meta Meta

	// RateLimit limits each caller's calls of this tool. The family's limit
	// applies as well.
	RateLimit RateLimit
}

// Override returns a copy of f in which the named tool is changed as o says.
// If f has no such tool, [NewRegistry] reports the mistake.
func (f Family) Override(name string, o Override) Family {
	i := slices.IndexFunc(f.Tools, func(t Tool) bool {
		return t.Definition != nil && toolname.Alias(t.name) == toolname.Alias(name)
	})
	if i < 0 {
		f.Err = cmp.Or(f.Err, fmt.Errorf("mcp: there is no tool %q to override", name))
		return f
	}
	f.Tools = slices.Clone(f.Tools)
	f.Tools[i] = o.apply(f.Tools[i])
	return f
}

func (o Override) apply(t Tool) Tool {
	t.limit, t.err = cmp.Or(o.RateLimit, t.limit), errors.Join(t.err, o.Meta.checkForTool())
	if t.err != nil {
		return t // its schemas may not exist
	}
	d := t.Descriptor()
	d.Title, d.Description = cmp.Or(o.Title, d.Title), cmp.Or(o.Description, d.Description)
	hints := &d.Annotations
	*hints = Annotations{
		ReadOnly:    *cmp.Or(o.ReadOnly, &hints.ReadOnly),
		Destructive: *cmp.Or(o.Destructive, &hints.Destructive),
		Idempotent:  *cmp.Or(o.Idempotent, &hints.Idempotent),
		OpenWorld:   *cmp.Or(o.OpenWorld, &hints.OpenWorld),
	}
	if d.Meta == nil && len(o.Meta) > 0 {
		d.Meta = Meta{}
	}
	maps.Copy(d.Meta, o.Meta.clone())
	t.Definition = new(*t.Definition)
	t.descriptor = func() Descriptor { return d }
	return t
}

// An entry is a tool in a registry.
type entry struct {
	Tool
	familyLimit Bucket
	listed      func() (Descriptor, error)
	encoded     func() (json.RawMessage, error) // of listed
}

func (r *Registry) addFamily(f Family) error {
	errs := []error{f.Err}
	if err := f.RateLimit.check(); err != nil {
		errs = append(errs, fmt.Errorf("mcp: %w", err))
	}
	if f.Unknown != nil {
		r.unknown = append(r.unknown, f.Unknown)
	}
	for name, settings := range f.Extensions {
		errs = append(errs, r.addExtension(name, settings))
	}
	// A family has no name, so its first member stands for it.
	limit := Bucket{Limit: f.RateLimit}
	for _, tool := range f.Tools {
		if tool.Definition == nil {
			errs = append(errs, errors.New("mcp: a tool must come from NewTool or ToolFunc"))
			continue
		}
		limit.Key = cmp.Or(limit.Key, "family:"+tool.name)
		if err := r.addTool(tool, f.ListAliases, limit); err != nil {
			errs = append(errs, fmt.Errorf("mcp: tool %q: %w", tool.name, err))
		}
	}
	for _, resources := range f.Resources {
		limit.Key = cmp.Or(limit.Key, "family:"+resources.Prefix)
		errs = append(errs, r.addResources(resources, limit))
	}
	return errors.Join(errs...)
}

func (r *Registry) addTool(tool Tool, listAlias bool, familyLimit Bucket) error {
	if err := errors.Join(tool.err, tool.limit.check()); err != nil {
		return err
	}
	if r.byName[toolname.Alias(tool.name)] != nil {
		return errors.New("the name is taken")
	}
	e := &entry{Tool: tool, familyLimit: familyLimit}
	e.listed = sync.OnceValues(func() (Descriptor, error) {
		d := tool.descriptor()
		if listAlias {
			d.Name = toolname.Alias(d.Name)
		}
		if r.opts.Portable {
			return d.Portable()
		}
		return d, nil
	})
	e.encoded = sync.OnceValues(func() (json.RawMessage, error) {
		d, err := e.listed()
		if err != nil {
			return nil, err
		}
		data, err := json.Marshal(d)
		return slices.Clip(data), err
	})
	r.tools, r.byName[tool.name], r.byName[toolname.Alias(tool.name)] = append(r.tools, e), e, e
	return nil
}

func (r *Registry) addExtension(name string, settings json.RawMessage) error {
	var members map[string]json.RawMessage
	if !metaKey().MatchString(name) || json.Unmarshal(settings, &members) != nil || members == nil {
		return fmt.Errorf(`mcp: extension %q needs a name such as "com.example/name", and a JSON object`, name)
	}
	settings, _ = json.Marshal(members) // one spelling, and a copy
	if earlier, ok := r.extensions[name]; ok && !slices.Equal(earlier, settings) {
		return fmt.Errorf("mcp: two families declare extension %q with different settings", name)
	}
	r.extensions[name] = settings
	return nil
}

// Extensions returns the protocol extensions of all the families, with their
// settings. An adapter declares them among the server's capabilities.
func (r *Registry) Extensions() map[string]json.RawMessage { return r.extensions.clone() }
