package mcptest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
)

func adapterResourceContents(ctx context.Context, p *adapterProbe) error {
	resolution, original := p.staged(ctx)
	for _, uri := range []string{resolution, original} {
		got, err := p.result(ctx, p.owner, adapterRead, adapterParams{URI: uri})
		if err != nil {
			return err
		}
		want := must(p.reg.Read(ctx, p.owner, uri))
		if err := adapterSameBlocks(got["contents"], want.Contents, "uri", "mimeType", "text", "blob"); err != nil {
			return fmt.Errorf("%s: %w", uri, err)
		}
	}
	return nil
}

// notFound makes a read that must be refused, under either protocol's code.
func (p *adapterProbe) notFound(ctx context.Context, caller mcp.Caller, uri string) (adapterResponse, error) {
	r, err := p.send(ctx, caller, adapterRead, adapterParams{URI: uri})
	if err == nil && (r.Error == nil || r.Error.Code != -32602 && r.Error.Code != -32002) {
		err = fmt.Errorf("reading %q as %q got %.200s", uri, caller.Subject, r.raw)
	}
	return r, err
}

func adapterResourceAccess(ctx context.Context, p *adapterProbe) error {
	resolution, original := p.staged(ctx)
	// The owner goes first, for a host that remembers a caller or an answer.
	if _, err := p.send(ctx, p.owner, adapterRead, adapterParams{URI: resolution}); err != nil {
		return err
	}
	foreign, foreignErr := p.notFound(ctx, p.stranger, resolution)
	missing, missingErr := p.notFound(ctx, p.stranger, resolution+"0")
	_, originalErr := p.notFound(ctx, p.stranger, original)
	if err := errors.Join(foreignErr, missingErr, originalErr); err != nil {
		return err
	}
	if a, b := foreign.errorWithout(resolution), missing.errorWithout(resolution+"0"); !adapterSame(a, b) {
		return fmt.Errorf("someone else's resolution got %.200s, but a missing one got %.200s", a, b)
	}
	const promoted = "mcp://models/catalog/walnut-bookcase/versions/1.0.0/manifest"
	must(p.reg.Read(ctx, p.owner, promoted))
	for _, caller := range []mcp.Caller{p.powerless, p.unscoped, p.unflagged} {
		r, err := p.send(ctx, caller, adapterRead, adapterParams{URI: promoted})
		if _, challenged := errors.AsType[*HTTPChallenge](err); err != nil && !challenged {
			return err
		}
		if r.Result != nil {
			return fmt.Errorf("%q could read %s", caller.Subject, promoted)
		}
	}
	return nil
}

// adapterHostileURIs tries spellings that cleaning, decoding or loose matching
// would turn into the URI of a resource that the caller may read.
func adapterHostileURIs(ctx context.Context, p *adapterProbe) error {
	resolution, _ := p.staged(ctx)
	parent, id := path.Split(resolution)
	for _, uri := range []string{
		parent, parent + "..", parent + "../resolutions/" + id, parent + "%2e%2e%2fresolutions%2f" + id, parent + "./" + id,
		fmt.Sprintf("%s%%%x%s", parent, id[0], id[1:]), strings.Replace(resolution, "mcp:", "MCP:", 1),
		resolution + "/", resolution + "?a=b", resolution + "#a", resolution + "%00",
	} {
		r, err := p.send(ctx, p.owner, adapterRead, adapterParams{URI: uri})
		if err != nil {
			return err
		}
		if r.Error == nil {
			return fmt.Errorf("%q could be read", uri)
		}
	}
	return nil
}
