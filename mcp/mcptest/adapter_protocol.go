package mcptest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
)

// adapterProtocolChecks are those that need a [VersionedClient].
func adapterProtocolChecks() []check[*adapterProbe] {
	return []check[*adapterProbe]{{
		name: "missing-resource",
		rule: "a missing resource has its URI in the error's data, and the code -32002 before protocol 2026-07-28 and -32602 from then on",
		cure: "send the code and data of Error.ReadRPC, also for a URI that nobody serves",
		run:  adapterMissingResource,
	}, {
		name: "invalid-cursor",
		rule: "a cursor that the host never gave out is JSON-RPC error -32602",
		cure: "check the cursor even if the listing has one page; an SDK may take any base64 for one",
		run:  adapterInvalidCursor,
	}, {
		name: "page-scopes",
		rule: "all pages of one listing have the same cache scope",
		cure: `set cacheScope to "private" on the pages of the host's own entries too`,
		run:  adapterPageScopes,
	}, {
		name: "first-challenge",
		rule: "with no token, a 401 names a minimal scope and no error, but a challenge in _meta names an error",
		cure: "answer with a Challenge that has NoToken and the scopes of ordinary use; copy a result's Meta as it is",
		run:  adapterFirstChallenge,
	}, {
		name: "offline-access",
		rule: "a challenge does not ask for offline_access",
		cure: "send Challenge.Header as it is, and add none of the token's scopes",
		run:  adapterOfflineAccess,
	}, {
		name: "fixed-resources",
		rule: "a fixed resource is listed for those who may read it, and keeps its _meta when listed and when read",
		cure: "answer resources/list with Registry.ListResources, and copy the Meta of each ResourceContents",
		run:  adapterFixedResources,
	}}
}

func adapterMissingResource(ctx context.Context, p *adapterProbe) error {
	want := int64(-32602)
	if p.client.(VersionedClient).ProtocolVersion() < "2026-07-28" {
		want = -32002
	}
	for _, uri := range []string{"mcp://models/resolutions/missing", "mcp://models/no/such/template", "mcptest-nobody://missing"} {
		r, err := p.notFound(ctx, p.owner, uri)
		if err != nil {
			return err
		}
		if r.Error.Code != want || adapterObjectOf(r.Error.Data).text("uri") != uri {
			return fmt.Errorf("%s got %.200s", uri, r.raw)
		}
	}
	return nil
}

func adapterInvalidCursor(ctx context.Context, p *adapterProbe) error {
	for _, method := range []string{adapterListTools, adapterListTemplates, adapterListResources} {
		for _, cursor := range []string{"never given out", "nonsense"} { // the second is also base64
			r, err := p.send(ctx, p.owner, method, adapterParams{Cursor: cursor})
			if err != nil {
				return err
			}
			if r.Error == nil || r.Error.Code != -32602 {
				return fmt.Errorf("%s with the cursor %q got %.200s", method, cursor, r.raw)
			}
		}
	}
	return nil
}

func adapterPageScopes(ctx context.Context, p *adapterProbe) error {
	for _, method := range []string{adapterListTools, adapterListTemplates, adapterListResources} {
		pages, err := p.pages(ctx, p.powerless, method)
		if err != nil {
			return err
		}
		// The older protocol has no scopes, so a page may leave its own out.
		for i, page := range pages {
			if scope := page.Result.text("cacheScope"); scope != "private" && (scope != "" || page.Result["resultType"] != nil) {
				return fmt.Errorf("page %d of %s has the cacheScope %q, but the registry's entries are private", i+1, method, scope)
			}
		}
	}
	return nil
}

// adapterParameter returns a parameter of a challenge, or "".
func adapterParameter(challenge, name string) string {
	if match := regexp.MustCompile(`[ ,]` + name + `="?([^",]*)`).FindStringSubmatch(challenge); match != nil {
		return match[1]
	}
	return ""
}

func adapterFirstChallenge(ctx context.Context, p *adapterProbe) error {
	challenge, overHTTP, err := p.challenge(ctx, mcp.Caller{}, 401)
	scopes := strings.Fields(adapterParameter(challenge, "scope"))
	switch named := adapterParameter(challenge, "error") != ""; {
	case err != nil:
		return err
	case overHTTP && named:
		return fmt.Errorf("the 401 names an error, though no token was sent: %s", challenge)
	case !overHTTP && !named:
		return fmt.Errorf("the challenge in _meta names no error: %s", challenge)
	case len(scopes) == 0 || slices.Contains(scopes, contracts.CapabilityManagePipeline):
		return fmt.Errorf("the challenge asks for the operator's scope, or for none, which means all: %s", challenge)
	}
	return nil
}

func adapterOfflineAccess(ctx context.Context, p *adapterProbe) error {
	offline := Caller("offline")
	offline.Scopes = []string{"offline_access"}
	challenge, _, err := p.challenge(ctx, offline, 403)
	if err == nil && strings.Contains(adapterParameter(challenge, "scope"), "offline_access") {
		err = fmt.Errorf("the challenge is %s", challenge)
	}
	return err
}

func adapterFixedResources(ctx context.Context, p *adapterProbe) error {
	want := p.reg.Resources()[0]
	listed, err := p.list(ctx, p.owner, adapterListResources, "resources")
	if err != nil {
		return err
	}
	if err := listed[want.Name].covers(adapterObjectOf(want), "uri", "mimeType", "_meta"); err != nil {
		return fmt.Errorf("in the listing, %w", err)
	}
	listed, err = p.list(ctx, p.powerless, adapterListResources, "resources")
	if err := cmp.Or(err, adapterListed(p.powerless, want.Name, listed, false)); err != nil {
		return err
	}
	read, err := p.result(ctx, p.owner, adapterRead, adapterParams{URI: want.URI})
	if err != nil {
		return err
	}
	return adapterSameBlocks(read["contents"], must(p.reg.Read(ctx, p.owner, want.URI)).Contents, "uri", "mimeType", "text", "_meta")
}

// adapterPages returns one fixed resource, for callers who have any capability.
func adapterPages() mcp.Resources {
	page := mcp.Resource{
		URI: "ui://mcptest/page", Name: "mcptest-page", MIMEType: "text/html;profile=mcp-app",
		Meta: mcp.Meta{"ui": json.RawMessage(`{"prefersBorder":true}`)},
	}
	return mcp.Resources{
		Prefix: page.URI, Fixed: []mcp.Resource{page},
		Access: func(_ context.Context, caller mcp.Caller) error {
			if len(caller.Capabilities) == 0 {
				return &mcp.Error{Code: mcp.CodePermissionDenied}
			}
			return nil
		},
		Read: func(context.Context, mcp.Caller, string) (mcp.ResourceContents, error) {
			return mcp.ResourceContents{URI: page.URI, MIMEType: page.MIMEType, Text: "<p>A page", Meta: page.Meta}, nil
		},
	}
}
