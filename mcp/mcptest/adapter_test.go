package mcptest_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// An adapterExchange is one request to an adapterHost, and its answer.
type adapterExchange struct {
	reg    *mcp.Registry
	caller mcp.Caller
	method string

	Name, URI, Cursor string
	Arguments         json.RawMessage

	tools     *mcp.ToolList
	templates *mcp.TemplateList
	resources *mcp.ResourceList
	result    *mcp.Result
	read      *mcp.ReadResult
	err       error

	rpc       *adapterRPCError
	challenge *mcptest.HTTPChallenge
	rewrite   []string // pairs of old and new text, for the response
}

type adapterRPCError struct {
	Code    int64           `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// An adapterHost is a right adapter with no SDK, until its hooks spoil the
// request or the answer.
type adapterHost struct {
	reg           *mcp.Registry
	older         bool // it speaks 2025-11-25
	before, after func(*adapterExchange)
}

func (h adapterHost) ProtocolVersion() string {
	if h.older {
		return "2025-11-25"
	}
	return "2026-07-28"
}

func (h adapterHost) Send(ctx context.Context, caller mcp.Caller, method string, params json.RawMessage) (json.RawMessage, error) {
	x := &adapterExchange{reg: h.reg, caller: caller, method: method}
	if err := json.Unmarshal(params, x); err != nil {
		return nil, err
	}
	if h.before != nil {
		h.before(x)
	}
	var result any
	switch method {
	case "tools/list":
		x.tools, x.err = adapterPointer(h.reg.List(ctx, x.caller))
		result = x.tools
	case "tools/call":
		x.result, x.err = adapterPointer(x.reg.Call(ctx, x.caller, x.Name, x.Arguments))
		result = x.result
	case "resources/templates/list":
		x.templates, x.err = adapterPointer(h.reg.ListTemplates(ctx, x.caller))
		result = x.templates
	case "resources/list":
		x.resources, x.err = adapterPointer(h.reg.ListResources(ctx, x.caller))
		result = x.resources
	case "resources/read":
		x.read, x.err = adapterPointer(h.reg.Read(ctx, x.caller, x.URI))
		result = x.read
	}
	if x.Cursor != "" && x.Cursor != "2" {
		x.err = &mcp.Error{Code: mcp.CodeInvalidArguments}
	}
	if refusal := mcp.Refusal(x.err); refusal != nil {
		x.rpc = &adapterRPCError{Code: refusal.RPCCode(), Message: refusal.Error()}
		if x.read != nil {
			x.rpc.Code, x.rpc.Data = refusal.ReadRPC(x.URI, h.ProtocolVersion())
		}
	}
	if h.after != nil {
		h.after(x)
	}
	if x.challenge != nil {
		return nil, x.challenge
	}
	key := "result"
	if x.rpc != nil {
		key, result = "error", x.rpc
	}
	data, err := json.Marshal(result)
	for pair := range slices.Chunk(x.rewrite, 2) {
		data = bytes.ReplaceAll(data, []byte(pair[0]), []byte(pair[1]))
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,%q:%s}`, key, data), err
}

func adapterPointer[T any](v T, err error) (*T, error) { return &v, err }

func (h adapterHost) test(ctx context.Context, only ...string) error {
	return mcptest.RunAdapterChecks(ctx, only, func(reg *mcp.Registry) (mcptest.AdapterClient, error) {
		h.reg = reg
		return h, nil
	})
}

func ExampleTestAdapter() {
	// This host lets a cache show one user's answers to another.
	leaky := func(x *adapterExchange) {
		if x.read != nil {
			x.read.Scope = "public"
		}
	}

	err := mcptest.TestAdapter(context.Background(), func(reg *mcp.Registry) (mcptest.AdapterClient, error) {
		return adapterHost{reg: reg, after: leaky}, nil
	})
	fmt.Println(err)
	// Output:
	// private-caches: listings and reads are private, and are not to be kept
	// 	observed: resources/read has the cacheScope "public"
	// 	cure: set cacheScope to "private" and ttlMs to 0; an SDK's default may be "public"
}

// adapterOwnPage puts a page with a tool of the host's own before the registry's.
func adapterOwnPage(scope string) func(*adapterExchange) {
	return func(x *adapterExchange) {
		if x.tools != nil && x.Cursor == "" {
			x.rpc, *x.tools = nil, mcp.ToolList{Tools: []mcp.Descriptor{{Name: "own"}}}
			x.rewrite = []string{`"cacheScope":""`, `"cacheScope":"` + scope + `","nextCursor":"2"`}
		}
	}
}

func adapterAddText(x *adapterExchange) {
	x.result.Content = append(x.result.Content, mcp.Content{Type: mcp.ContentText, Text: string(x.result.StructuredContent)})
}

func TestAdapterPassesRightHosts(t *testing.T) {
	assert.NoError(t, adapterHost{}.test(t.Context()))

	everything := func(x *adapterExchange) {
		adapterOwnPage("private")(x)
		if x.result != nil && x.result.Meta != nil {
			c := x.result.Refusal.Challenge
			x.challenge = &mcptest.HTTPChallenge{Status: c.Status(), Header: c.Header()}
		} else if x.result != nil && len(x.result.Content) == 4 {
			adapterAddText(x)
		}
	}
	assert.NoError(t, adapterHost{older: true, after: everything}.test(t.Context()), "with HTTP challenges, pages and the added text")
}

func TestAdapterAsksNoMoreOfAClientWithoutAVersion(t *testing.T) {
	lax := func(x *adapterExchange) {
		adapterOwnPage("public")(x)
		switch {
		case x.resources != nil:
			panic("this client cannot send resources/list")
		case x.rpc != nil:
			x.rpc.Data = nil
		case x.result != nil && x.result.Meta != nil:
			x.challenge = &mcptest.HTTPChallenge{Status: x.result.Refusal.Challenge.Status(), Header: x.result.Meta.Authenticate[0]}
		}
	}
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	assert.NoError(t, mcptest.TestAdapter(t.Context(), func(reg *mcp.Registry) (mcptest.AdapterClient, error) {
		return struct{ mcptest.AdapterClient }{adapterHost{reg: reg, after: lax}}, nil
	}))
	assert.Contains(t, logged.String(), "the check invalid-cursor was left out")
}

func TestAdapterReportsItsOwnTroubles(t *testing.T) {
	require.Error(t, mcptest.TestAdapter(t.Context(), nil))
	refused := errors.New("refused")
	require.ErrorIs(t, mcptest.TestAdapter(t.Context(), func(*mcp.Registry) (mcptest.AdapterClient, error) { return nil, refused }), refused)
}

func TestAdapterCatchesBrokenHosts(t *testing.T) {
	broken := adapterBrokenHosts()
	for _, check := range mcptest.AdapterCheckNames() {
		require.NotEmpty(t, broken[check], "no broken host proves %s", check)
		for i, host := range broken[check] {
			t.Run(check+"/"+strconv.Itoa(i), func(t *testing.T) {
				var finding *mcptest.Finding
				require.ErrorAs(t, host.test(t.Context(), check), &finding)
				assert.Equal(t, check, finding.Check)
				assert.NotContains(t, finding.Observed, "panic")
			})
		}
	}
}

func adapterBrokenHosts() map[string][]adapterHost {
	type exchange = adapterExchange
	before := func(f func(*exchange)) adapterHost { return adapterHost{before: f} }
	on := func(method string, f func(*exchange)) adapterHost {
		return adapterHost{after: func(x *exchange) {
			if x.method == method {
				f(x)
			}
		}}
	}
	const list, call, templates, read = "tools/list", "tools/call", "resources/templates/list", "resources/read"
	const resources = "resources/list"
	rewrite := func(method, from, to string) adapterHost {
		return on(method, func(x *exchange) { x.rewrite = []string{from, to} })
	}
	asOwner := func(method string) adapterHost {
		return before(func(x *exchange) {
			if x.method == method {
				x.caller = mcptest.Caller("owner")
			}
		})
	}
	onCode := func(method string, code mcp.Code, f func(*exchange)) adapterHost {
		return on(method, func(x *exchange) {
			if x.err != nil && mcp.Refusal(x.err).Code == code || x.result != nil && x.result.IsError && x.result.Refusal.Code == code {
				f(x)
			}
		})
	}
	eachImage := func(f func(*mcp.Content)) adapterHost {
		return on(call, func(x *exchange) { f(&x.result.Content[0]) })
	}
	answer401 := func(header string) adapterHost {
		return on(call, func(x *exchange) { x.challenge = &mcptest.HTTPChallenge{Status: 401, Header: header} })
	}
	twice := func(data []byte) []byte { return base64.StdEncoding.AppendEncode(nil, data) }
	tellCause := func(x *exchange) { x.rpc.Message = mcp.Refusal(x.err).Cause.Error() }
	echo := func(x *exchange) { x.result.Content[0].Text = string(x.Arguments) }

	return map[string][]adapterHost{
		"tools-listed": {
			on(list, func(x *exchange) { x.tools.Tools = x.tools.Tools[1:] }),
			on(list, func(x *exchange) { x.tools.Tools = append(x.tools.Tools, x.tools.Tools[0]) }),
			on(list, func(x *exchange) { x.tools.Tools = append(x.tools.Tools, mcp.Descriptor{Name: "mcptest.echo"}) }),
			on(list, func(x *exchange) { x.tools.Tools, _ = x.reg.Descriptors() }),
		},
		"schemas": {
			rewrite(list, `"additionalProperties":false`, `"additionalProperties":true`),
			on(list, func(x *exchange) { x.tools.Tools[1].OutputSchema = nil }),
		},
		"annotations": {
			rewrite(list, `"destructiveHint":false,`, ``), on(list, func(x *exchange) { x.tools.Tools[0].Title = "" }),
			on(list, func(x *exchange) { // from the definitions, without the host's overrides
				for i, d := range model.Definitions() {
					x.tools.Tools[i].Annotations = d.Descriptor().Annotations
				}
			}),
		},
		"meta": {rewrite(list, `"_meta"`, `"meta"`), rewrite(list, `"openai/fileParams"`, `"fileParams"`), rewrite(list, `"ui":`, `"x":`)},
		"templates": {
			on(templates, func(x *exchange) { x.templates.Templates = x.templates.Templates[1:] }),
			rewrite(templates, `"mimeType"`, `"mime"`),
		},
		"listing-per-caller": {
			asOwner(list), asOwner(templates),
			on(list, func(x *exchange) { x.tools.Tools = x.tools.Tools[:min(len(x.tools.Tools), 9*len(x.caller.Scopes))] }),
		},
		"listing-failure": {on(list, func(x *exchange) { x.rpc = nil }), on(templates, func(x *exchange) { x.rpc = nil })},
		"unlisted-tool":   {asOwner(call)},
		"unknown-tool": {
			on(call, func(x *exchange) { x.rpc, *x.result = nil, mcp.ErrorResult(x.err) }),
			on(call, func(x *exchange) { x.rpc.Code = -32603 }),
			on(call, func(x *exchange) { x.rpc.Message = fmt.Sprint("registered: ", slices.Contains(x.reg.Names(), x.Name)) }),
		},
		"calls-observed": {
			on(call, func(x *exchange) { _, _ = x.reg.Call(context.Background(), x.caller, x.Name, x.Arguments) }),
			before(func(x *exchange) {
				if !slices.Contains(x.reg.Names(), x.Name) {
					x.reg = mcptest.NewRegistry(nil) // as an SDK that routes by name answers alone
				}
			}),
		},
		"aliases": {before(func(x *exchange) { x.Name = strings.ReplaceAll(x.Name, ".", "-") })},
		"raw-arguments": {
			before(func(x *exchange) {
				var decoded any
				_ = json.Unmarshal(x.Arguments, &decoded)
				x.Arguments, _ = json.Marshal(decoded)
			}),
			before(func(x *exchange) { x.Arguments = bytes.Replace(x.Arguments, []byte("null"), []byte("nil"), 1) }),
		},
		"results": {
			on(call, func(x *exchange) { x.result.StructuredContent = nil }),
			on(call, func(x *exchange) { x.result.Content = []mcp.Content{} }),
			on(call, adapterAddText), // a second time
		},
		"refusals": {
			on(call, func(x *exchange) { x.result.IsError = false }),
			on(call, func(x *exchange) { x.result.StructuredContent = []byte(x.result.Content[0].Text) }),
			on(call, func(x *exchange) { x.result.Content[0].Text = x.result.Refusal.Error() }),
			onCode(call, mcp.CodeUnavailable, func(x *exchange) { x.rpc = &adapterRPCError{Code: -32603} }),
		},
		"challenges": {
			on(call, func(x *exchange) { x.result.Meta = nil }),
			on(call, func(x *exchange) {
				x.challenge = &mcptest.HTTPChallenge{Status: 401, Header: x.result.Meta.Authenticate[0]}
			}),
			onCode(call, mcp.CodePermissionDenied, func(x *exchange) { x.challenge = &mcptest.HTTPChallenge{Status: 403, Header: "Bearer"} }),
			onCode(call, mcp.CodeUnauthenticated, func(x *exchange) { x.challenge = &mcptest.HTTPChallenge{Status: 401} }),
		},
		"images": {
			eachImage(func(c *mcp.Content) { c.Data = twice(c.Data) }),
			eachImage(func(c *mcp.Content) { c.MIMEType = "" }),
			on(call, func(x *exchange) { slices.Reverse(x.result.Content) }),
			on(call, func(x *exchange) { adapterAddText(x); slices.Reverse(x.result.Content) }),
			on(call, func(x *exchange) { adapterAddText(x); x.result.Content[4].Text = "{}" }),
		},
		"download-url": {onCode(call, mcp.CodeInvalidArguments, echo), onCode(call, mcp.CodeUnavailable, echo)},
		"private-causes": {
			on(call, func(x *exchange) { x.result.Content[0].Text = x.result.Refusal.Cause.Error() }),
			on(list, tellCause), on(templates, tellCause), on(read, tellCause),
		},
		"resource-contents": {
			on(read, func(x *exchange) { x.read.Contents[0].Blob = twice(x.read.Contents[0].Blob) }),
			on(read, func(x *exchange) { x.read.Contents[0].URI = "" }),
		},
		"resource-access": {
			asOwner(read),
			onCode(read, mcp.CodeNotFound, func(x *exchange) { x.rpc.Code = -32603 }),
			onCode(read, mcp.CodeNotFound, func(x *exchange) {
				_, err := x.reg.Read(context.Background(), mcptest.Caller("owner"), x.URI)
				x.rpc.Message = fmt.Sprint("exists: ", err == nil)
			}),
			before(func(x *exchange) { x.caller = mcptest.Caller(x.caller.Subject) }),
		},
		"hostile-uris": {
			before(func(x *exchange) { x.URI, _ = url.PathUnescape(x.URI) }),
			before(func(x *exchange) { x.URI, _ = url.JoinPath(x.URI) }),
			before(func(x *exchange) { x.URI, _, _ = strings.Cut(x.URI, "?") }),
		},
		"missing-resource": {
			on(read, func(x *exchange) { x.rpc.Data = nil }),
			on(read, func(x *exchange) { x.rpc.Code = -32002 }),
			{older: true, after: func(x *exchange) { x.rpc.Code = -32602 }},
			on(read, func(x *exchange) {
				if !x.reg.Serves(x.URI) {
					x.rpc.Data = nil // as when the SDK answers alone
				}
			}),
		},
		"invalid-cursor": {
			on(list, func(x *exchange) { x.rpc = nil }), on(resources, func(x *exchange) { x.rpc = nil }),
			on(templates, func(x *exchange) { x.rpc.Code = -32603 }),
			before(func(x *exchange) {
				if _, err := base64.StdEncoding.DecodeString(x.Cursor); err == nil {
					x.Cursor = ""
				}
			}),
		},
		"page-scopes": {{after: adapterOwnPage("public")}, rewrite(resources, `"private"`, `"public"`)},
		"first-challenge": {
			answer401(`Bearer error="invalid_token", scope="mcp:access"`), answer401(`Bearer resource_metadata="https://example.com/scope=a"`),
			answer401(`Bearer scope="mcp:access asset.pipeline.mcp.manage"`),
			on(call, func(x *exchange) { x.result.Meta.Authenticate[0] = x.result.Refusal.Challenge.Header() }),
		},
		"offline-access": {rewrite(call, `scope=\"`, `scope=\"offline_access `)},
		"fixed-resources": {
			asOwner(resources), on(resources, func(x *exchange) { x.resources.Resources = []mcp.Resource{} }),
			rewrite(resources, `"_meta"`, `"meta"`), rewrite(read, `"_meta"`, `"meta"`),
		},
		"private-caches": {
			rewrite(list, `"private"`, `"public"`), rewrite(templates, `"private"`, `"public"`), rewrite(read, `"private"`, `"public"`),
			rewrite(list, `"ttlMs":0`, `"ttlMs":60000`), rewrite(read, `"cacheScope":"private"`, `"resultType":"complete"`),
		},
	}
}
