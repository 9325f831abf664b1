package mcptest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
)

func (p *adapterProbe) tools(ctx context.Context) (_ map[string]adapterObject, err error) {
	if p.ownerTools == nil {
		p.ownerTools, err = p.list(ctx, p.owner, adapterListTools, "tools")
	}
	return p.ownerTools, err
}

// sameTools looks only at the registry's names: the others are the host's own.
func (p *adapterProbe) sameTools(ctx context.Context, caller mcp.Caller, got map[string]adapterObject) error {
	want := must(p.reg.List(ctx, caller)).Tools
	for _, name := range p.reg.Names() {
		if err := adapterListed(caller, name, got, slices.ContainsFunc(want, func(d mcp.Descriptor) bool { return d.Name == name })); err != nil {
			return err
		}
	}
	return nil
}

func adapterListed(caller mcp.Caller, name string, got map[string]adapterObject, wanted bool) error {
	switch listed := got[name] != nil; {
	case listed && !wanted:
		return fmt.Errorf("%s is listed for %q", name, caller.Subject)
	case !listed && wanted:
		return fmt.Errorf("%s is not listed for %q", name, caller.Subject)
	}
	return nil
}

func adapterToolsListed(ctx context.Context, p *adapterProbe) error {
	got, err := p.tools(ctx)
	if err != nil {
		return err
	}
	return p.sameTools(ctx, p.owner, got)
}

// adapterToolKeys returns the check that each listed tool has the descriptor's
// values under keys. A host may add to _meta.
func adapterToolKeys(keys ...string) func(context.Context, *adapterProbe) error {
	return func(ctx context.Context, p *adapterProbe) error {
		tools, err := p.tools(ctx)
		if err != nil {
			return err
		}
		for _, d := range must(p.reg.Descriptors()) {
			got, want, keys := tools[d.Name], adapterObjectOf(d), keys
			if got == nil {
				continue
			}
			if keys[0] == "_meta" {
				got, want = adapterObjectOf(got["_meta"]), adapterObjectOf(want["_meta"])
				keys = slices.Sorted(maps.Keys(want))
			}
			if err := got.covers(want, keys...); err != nil {
				return fmt.Errorf("in %s, %w", d.Name, err)
			}
		}
		return nil
	}
}

func adapterTemplates(ctx context.Context, p *adapterProbe) error {
	got, err := p.list(ctx, p.owner, adapterListTemplates, "resourceTemplates")
	if err != nil {
		return err
	}
	for _, t := range p.reg.Templates() {
		if err := got[t.Name].covers(adapterObjectOf(t), "name", "uriTemplate", "mimeType", "description"); err != nil {
			return fmt.Errorf("in %s, %w", t.Name, err)
		}
	}
	return nil
}

func adapterListingPerCaller(ctx context.Context, p *adapterProbe) error {
	for _, caller := range []mcp.Caller{p.powerless, p.unscoped, p.unflagged} {
		tools, err := p.list(ctx, caller, adapterListTools, "tools")
		if err == nil {
			err = p.sameTools(ctx, caller, tools)
		}
		if err != nil {
			return err
		}
		templates, err := p.list(ctx, caller, adapterListTemplates, "resourceTemplates")
		if err != nil {
			return err
		}
		wanted := len(must(p.reg.ListTemplates(ctx, caller)).Templates) > 0 // all or none
		for _, t := range p.reg.Templates() {
			if err := adapterListed(caller, t.Name, templates, wanted); err != nil {
				return err
			}
		}
	}
	return nil
}

func adapterListingFailure(ctx context.Context, p *adapterProbe) error {
	for _, method := range []string{adapterListTools, adapterListTemplates} {
		pages, err := p.pages(ctx, p.unlucky, method)
		if err != nil {
			return err
		}
		if pages[len(pages)-1].Error == nil {
			return fmt.Errorf("%s has a result although the feature flags could not be evaluated", method)
		}
	}
	return nil
}

func adapterPrivateCaches(ctx context.Context, p *adapterProbe) error {
	resolution, _ := p.staged(ctx)
	read, err := p.result(ctx, p.owner, adapterRead, adapterParams{URI: resolution})
	if err != nil {
		return err
	}
	if err := adapterPrivate(adapterRead, read); err != nil {
		return err
	}
	for _, method := range []string{adapterListTools, adapterListTemplates} {
		pages, err := p.pages(ctx, p.powerless, method)
		if err != nil {
			return err
		}
		// The other pages are a matter for adapterPageScopes.
		if err := adapterPrivate(method, pages[len(pages)-1].Result); err != nil {
			return err
		}
	}
	return nil
}

// adapterPrivate lets the older protocols, which have no resultType, say nothing.
func adapterPrivate(method string, result adapterObject) error {
	if scope := result.text("cacheScope"); scope != "private" && (scope != "" || result["resultType"] != nil) {
		return fmt.Errorf("%s has the cacheScope %q", method, scope)
	}
	if ttl := result["ttlMs"]; ttl != nil && string(ttl) != "0" {
		return fmt.Errorf("%s has the ttlMs %s", method, ttl)
	}
	return nil
}
