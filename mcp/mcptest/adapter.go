package mcptest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
)

// An AdapterClient is the client's end of a host under [TestAdapter]. It grows
// only by optional interfaces, such as [VersionedClient].
type AdapterClient interface {
	// Send makes one request, such as "tools/call", which the host must take
	// as coming from caller. It returns the whole JSON-RPC response as it was on
	// the wire, with its result or its error. If the host answers with HTTP
	// status 401 or 403 instead, Send returns an [*HTTPChallenge].
	//
	// The arguments in params must be sent as they are, not decoded and encoded
	// again. Callers with the same subject are the same caller, and the zero
	// caller has no token. Requests come one at a time.
	Send(ctx context.Context, caller mcp.Caller, method string, params json.RawMessage) (json.RawMessage, error)
}

// A VersionedClient is an [AdapterClient] that says which revision of the protocol
// it speaks, and can also send "resources/list". With one, [TestAdapter] also
// checks where the host must agree with that revision: missing resources, cursors,
// the pages of a listing, the first challenge, and fixed resources. With any other
// client those checks are left out, and the standard logger says so.
type VersionedClient interface {
	AdapterClient

	// ProtocolVersion returns the revision, such as "2026-07-28".
	ProtocolVersion() string
}

// An HTTPChallenge is a refusal by HTTP status, as an [AdapterClient] reports it.
type HTTPChallenge struct {
	Status int
	Header string // the value of WWW-Authenticate
}

func (c *HTTPChallenge) Error() string {
	return fmt.Sprintf("HTTP status %d with the challenge %q", c.Status, c.Header)
}

// TestAdapter checks that a host carries a registry's answers to the wire whole,
// and adds nothing that it should not. It returns nil, or a [*Finding] for each
// broken rule, joined.
//
// The suite builds a registry of its own. It calls serve once, which must put
// that registry behind the host's adapter and return a client for it. The host
// may serve other tools and resources too, and may list in pages. After a result's
// images it may add the structured content as text. Return a [VersionedClient] to
// get every check.
func TestAdapter(ctx context.Context, serve func(*mcp.Registry) (AdapterClient, error)) error {
	if serve == nil {
		return errors.New("mcptest: TestAdapter needs a function that serves a registry")
	}
	return adapterRun(ctx, serve, nil)
}

// adapterRun runs the named checks or, if there are no names, all that the client allows.
func adapterRun(ctx context.Context, serve func(*mcp.Registry) (AdapterClient, error), only []string) error {
	probe := newAdapterProbe()
	var err error
	if probe.client, err = serve(probe.reg); err != nil {
		return fmt.Errorf("mcptest: serving the registry: %w", err)
	}
	checks := adapterChecks()
	if _, ok := probe.client.(VersionedClient); ok {
		checks = append(checks, adapterProtocolChecks()...)
	} else {
		for _, c := range adapterProtocolChecks() {
			log.Printf("mcptest: the check %s was left out: the client has no ProtocolVersion method", c.name)
		}
	}
	checks = slices.DeleteFunc(checks, func(c check[*adapterProbe]) bool { return only != nil && !slices.Contains(only, c.name) })
	return runChecks(ctx, checks, func() *adapterProbe { return probe })
}

func adapterChecks() []check[*adapterProbe] {
	return []check[*adapterProbe]{{
		name: "tools-listed",
		rule: "each tool that the caller may use is listed once, under the registry's name for it",
		cure: "answer tools/list with Registry.List, and register aliases without listing them",
		run:  adapterToolsListed,
	}, {
		name: "schemas",
		rule: "input and output schemas reach the wire unchanged",
		cure: "give the SDK the schemas as raw JSON, not through its own schema type",
		run:  adapterToolKeys("inputSchema", "outputSchema"),
	}, {
		name: "annotations",
		rule: "a tool's title, description and four hints reach the wire, false hints and the host's overrides too",
		cure: "copy them all from the descriptor; an absent hint does not mean false",
		run:  adapterToolKeys("title", "description", "annotations"),
	}, {
		name: "meta",
		rule: "every key of a tool's _meta reaches the wire",
		cure: "unmarshal the descriptor's JSON into the SDK's tool, or send it as it is",
		run:  adapterToolKeys("_meta"),
	}, {
		name: "templates",
		rule: "each resource template is listed with its name, URI template and media type",
		cure: "answer resources/templates/list with Registry.ListTemplates",
		run:  adapterTemplates,
	}, {
		name: "listing-per-caller",
		rule: "a listing has what its own caller may use, and a missing scope hides nothing",
		cure: "call Registry.List and ListTemplates for each request, and keep no answer",
		run:  adapterListingPerCaller,
	}, {
		name: "listing-failure",
		rule: "a listing that fails is a protocol error, since clients would cache an empty one",
		cure: "send the error of Registry.List or ListTemplates as a JSON-RPC error",
		run:  adapterListingFailure,
	}, {
		name: "unlisted-tool",
		rule: "a tool that is not listed for a caller is refused when that caller calls it",
		cure: "pass every call to Registry.Call, with the caller of that very request",
		run:  adapterUnlistedTool,
	}, {
		name: "unknown-tool",
		rule: "an unknown tool is JSON-RPC error -32602, and one that is toggled off looks the same",
		cure: "answer an error from Registry.Call just as a name that was never registered",
		run:  adapterUnknownTool,
	}, {
		name: "calls-observed",
		rule: "the registry hears of every call once, even one that is refused or has an unknown name",
		cure: "let no SDK filter answer in the registry's place, and never repeat a call: audit logs depend on it",
		run:  adapterCallsObserved,
	}, {
		name: "aliases",
		rule: "a name with dots can be called in either spelling",
		cure: "route every name of Registry.Names, listed or not",
		run:  adapterAliases,
	}, {
		name: "raw-arguments",
		rule: "arguments reach the registry as they were sent, be they null or have a key twice",
		cure: "pass the SDK's raw arguments, and switch its own validation off",
		run:  adapterRawArguments,
	}, {
		name: "results",
		rule: "a success has its structured content, and the same JSON as text",
		cure: "copy both Content and StructuredContent",
		run:  adapterResults,
	}, {
		name: "refusals",
		rule: "a refusal is a result with isError, the registry's one text block and no structured content",
		cure: "copy IsError and Content, and set structured content on a success only",
		run:  adapterRefusals,
	}, {
		name: "challenges",
		rule: "a missing token or scope gets its challenge, in the result's _meta or with HTTP status 401 or 403",
		cure: "copy the result's Meta; on HTTP, answer with the status and header of Registry.Challenge",
		run:  adapterChallenges,
	}, {
		name: "images",
		rule: "a review's four images arrive intact and in order",
		cure: "Content.Data is the PNG itself: see that it is encoded in base64 exactly once",
		run:  adapterImages,
	}, {
		name: "download-url",
		rule: "no answer repeats an attachment's download URL",
		cure: "switch off the SDK's input validation, whose errors quote values, and never echo arguments",
		run:  adapterDownloadURL,
	}, {
		name: "private-causes",
		rule: "no answer tells why the server failed",
		cure: "send an mcp.Error's own text or JSON, and never its Cause",
		run:  adapterPrivateCauses,
	}, {
		name: "resource-contents",
		rule: "JSON and PNG resources arrive intact, with their URI and media type",
		cure: "send Text as text, and Blob encoded in base64 exactly once",
		run:  adapterResourceContents,
	}, {
		name: "resource-access",
		rule: "a read needs access, and someone else's resource is not found, just like a missing one",
		cure: "pass every read to Registry.Read with that request's caller, and send its error under RPCCode",
		run:  adapterResourceAccess,
	}, {
		name: "hostile-uris",
		rule: "a URI that is not exactly a resource's is refused",
		cure: "pass the URI as it was sent: do not clean or decode it, or rebuild it from the SDK's variables",
		run:  adapterHostileURIs,
	}, {
		name: "private-caches",
		rule: "listings and reads are private, and are not to be kept",
		cure: `set cacheScope to "private" and ttlMs to 0; an SDK's default may be "public"`,
		run:  adapterPrivateCaches,
	}}
}
