package mcptest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// The protocol's methods.
const (
	adapterListTools     = "tools/list"
	adapterCall          = "tools/call"
	adapterListTemplates = "resources/templates/list"
	adapterListResources = "resources/list"
	adapterRead          = "resources/read"
)

// What the suite's registry has beside the model tools, and what it plants.
const (
	adapterEcho      = "mcptest.echo"
	adapterEchoAlias = "mcptest_echo"
	adapterOff       = "mcptest_toggled_off"
	adapterUnknown   = "mcptest_never_was"
	adapterCause     = "planted-private-cause"
	adapterFailure   = "backend-fails" // an idempotency key
)

// An adapterProbe compares what a client gets with what the registry answers.
type adapterProbe struct {
	reg    *mcp.Registry
	client AdapterClient

	owner, stranger mcp.Caller // both may do everything
	powerless       mcp.Caller // has no capability
	unscoped        mcp.Caller // has no scope
	unflagged       mcp.Caller // has every flag off
	unlucky         mcp.Caller // has flags that cannot be evaluated

	calls      atomic.Int64             // that the registry has heard of
	ownerTools map[string]adapterObject // the listing, which several checks read
}

func newAdapterProbe() *adapterProbe {
	p := &adapterProbe{
		owner: Caller("owner"), stranger: Caller("stranger"), powerless: Caller("powerless"),
		unscoped: Caller("unscoped"), unflagged: Caller("unflagged"), unlucky: Caller("unlucky"),
	}
	p.powerless.Capabilities, p.unscoped.Scopes = nil, nil
	opts := ModelOptions()
	opts.Flags = func(_ context.Context, caller mcp.Caller, _ string) (bool, error) {
		if caller.Subject == p.unlucky.Subject {
			return false, errors.New(adapterCause)
		}
		return caller.Subject != p.unflagged.Subject, nil
	}
	extras := mcp.Family{ListAliases: true, Resources: []mcp.Resources{adapterPages()}, Tools: []mcp.Tool{
		adapterTool(adapterEcho, nil), adapterTool(adapterOff, &mcp.Error{Code: mcp.CodeUnknownTool}),
	}}
	observe := func(_ context.Context, e mcp.Event) {
		if e.Method == adapterCall {
			p.calls.Add(1)
		}
	}
	models := model.Tools(adapterBackend{NewBackend(nil)}, opts).Override(model.ToolConfirm, mcp.Override{
		Title: "Publish a model", Destructive: new(true), Meta: mcp.Meta{"ui": json.RawMessage(`{"resourceUri":"ui://mcptest/page"}`)},
	})
	p.reg = must(mcp.NewRegistry(&mcp.Options{Observe: observe}, models, extras))
	return p
}

type adapterText struct {
	Text string `json:"text,omitzero" minLength:"1"`
}

func adapterTool(name string, refusal error) mcp.Tool {
	descriptor := mcp.Descriptor{Name: name, Title: "Echo", Description: "Returns its text."}
	return mcp.NewTool(mcp.Contract[adapterText, adapterText]{Descriptor: descriptor}, mcp.Steps[struct{}, adapterText, adapterText]{
		Access: func(context.Context, mcp.Caller) (struct{}, error) { return struct{}{}, refusal },
		Handle: func(_ context.Context, _ struct{}, in adapterText) (adapterText, error) { return in, nil },
	})
}

// An adapterBackend can fail as a download does, with the URL in its error.
type adapterBackend struct{ *Backend }

func (b adapterBackend) Resolve(ctx context.Context, call model.Call, in model.ResolveInput) (model.ResolutionOutput, error) {
	if in.IdempotencyKey == adapterFailure {
		return model.ResolutionOutput{}, fmt.Errorf("%s: Get %q", adapterCause, in.SourceFile.DownloadURL.Reveal())
	}
	return b.Backend.Resolve(ctx, call, in)
}

// An adapterObject is a JSON object whose keys keep their case.
type adapterObject map[string]json.RawMessage

func (o adapterObject) text(key string) (s string) {
	_ = json.Unmarshal(o[key], &s) // anything else reads as empty
	return s
}

// covers returns an error unless o has the same values as want under keys.
func (o adapterObject) covers(want adapterObject, keys ...string) error {
	for _, key := range keys {
		if want[key] != nil && !adapterSame(o[key], want[key]) {
			return fmt.Errorf("%s is missing or changed", key)
		}
	}
	return nil
}

func adapterObjectOf[T any](v T) (o adapterObject) {
	_ = json.Unmarshal(must(json.Marshal(v)), &o) // anything else has no keys
	return o
}

// adapterSame reports whether a and b are the same JSON value, or both absent.
func adapterSame(a, b json.RawMessage) bool {
	if bytes.Equal(a, b) {
		return true
	}
	x, y := jsonx.Value(a).Clone(), jsonx.Value(b).Clone()
	return x.Canonicalize() == nil && y.Canonicalize() == nil && bytes.Equal(x, y)
}

// An adapterResponse has either a result or an error.
type adapterResponse struct {
	Result adapterObject `json:"result"`
	Error  *struct {
		Code int64           `json:"code"`
		Data json.RawMessage `json:"data"`
	} `json:"error"`
	raw json.RawMessage
}

type adapterParams struct {
	Name      string          `json:"name,omitzero"`
	Arguments json.RawMessage `json:"arguments,omitzero"`
	URI       string          `json:"uri,omitzero"`
	Cursor    string          `json:"cursor,omitzero"`
}

func (p *adapterProbe) send(ctx context.Context, caller mcp.Caller, method string, params adapterParams) (r adapterResponse, err error) {
	if r.raw, err = p.client.Send(ctx, caller, method, must(json.Marshal(params))); err != nil {
		return r, fmt.Errorf("%s as %q: %w", method, caller.Subject, err)
	}
	if json.Unmarshal(r.raw, &r) != nil || (r.Result == nil) == (r.Error == nil) {
		return r, fmt.Errorf("%s got no JSON-RPC response: %.200s", method, r.raw)
	}
	return r, nil
}

// result is send for a request that must have a result.
func (p *adapterProbe) result(ctx context.Context, caller mcp.Caller, method string, params adapterParams) (adapterObject, error) {
	r, err := p.send(ctx, caller, method, params)
	if err == nil && r.Error != nil {
		err = fmt.Errorf("%s as %q got a protocol error: %.200s", method, caller.Subject, r.raw)
	}
	return r.Result, err
}

// pages returns every response of a listing, up to the last page or an error.
func (p *adapterProbe) pages(ctx context.Context, caller mcp.Caller, method string) (pages []adapterResponse, _ error) {
	for cursor := ""; len(pages) < 1000; {
		page, err := p.send(ctx, caller, method, adapterParams{Cursor: cursor})
		if pages, cursor = append(pages, page), page.Result.text("nextCursor"); err != nil || cursor == "" {
			return pages, err
		}
	}
	return nil, fmt.Errorf("%s has no last page", method)
}

// list returns by name the entries under key, from every page of a listing.
func (p *adapterProbe) list(ctx context.Context, caller mcp.Caller, method, key string) (map[string]adapterObject, error) {
	pages, err := p.pages(ctx, caller, method)
	if err != nil {
		return nil, err
	}
	all := map[string]adapterObject{}
	for _, page := range pages {
		var entries []adapterObject
		if json.Unmarshal(page.Result[key], &entries) != nil || entries == nil {
			return nil, fmt.Errorf("%s as %q has no array %s: %.200s", method, caller.Subject, key, page.raw)
		}
		for _, entry := range entries {
			if all[entry.text("name")] != nil {
				return nil, fmt.Errorf("%s has %s twice", method, entry.text("name"))
			}
			all[entry.text("name")] = entry
		}
	}
	return all, nil
}

// call makes a call that may be repeated, and compares the two answers.
func (p *adapterProbe) call(ctx context.Context, caller mcp.Caller, name string, args []byte) error {
	got, err := p.result(ctx, caller, adapterCall, adapterParams{Name: name, Arguments: args})
	if err != nil {
		return err
	}
	want := must(p.reg.Call(ctx, caller, name, args))
	switch {
	case (string(got["isError"]) == "true") != want.IsError:
		err = fmt.Errorf("isError is not %t", want.IsError)
	case !adapterSame(got["structuredContent"], want.StructuredContent):
		err = fmt.Errorf("structuredContent is %.100q, not %.100q", got["structuredContent"], want.StructuredContent)
	default:
		err = adapterSameContent(got["content"], want)
	}
	if err != nil {
		return fmt.Errorf("%s as %q: %w", name, caller.Subject, err)
	}
	return nil
}

// adapterSameContent lets an adapter add the structured content as text after images.
func adapterSameContent(list json.RawMessage, want mcp.Result) error {
	var got []adapterObject
	_ = json.Unmarshal(list, &got) // anything else has no blocks
	if n := len(want.Content); len(got) == n+1 && want.Content[n-1].Type == mcp.ContentImage {
		text := got[n].text("text")
		if !adapterSame([]byte(text), want.StructuredContent) {
			return errors.New("the block after the images is not the structured content as text")
		}
		want.Content = append(slices.Clip(want.Content), mcp.Content{Type: mcp.ContentText, Text: text})
	}
	return adapterSameBlocks(list, want.Content, "type", "text", "mimeType", "data")
}

// adapterSameBlocks compares a list of content with want, in the given keys.
func adapterSameBlocks[T any](list json.RawMessage, want []T, keys ...string) error {
	var got []adapterObject
	if json.Unmarshal(list, &got) != nil || len(got) != len(want) {
		return fmt.Errorf("there are %d blocks of content, not %d", len(got), len(want))
	}
	for i := range want {
		if err := got[i].covers(adapterObjectOf(want[i]), keys...); err != nil {
			return fmt.Errorf("in block %d, %w", i, err)
		}
	}
	return nil
}

// staged returns the URIs of a resolution of the owner's, and of one of its originals.
func (p *adapterProbe) staged(ctx context.Context) (resolution, original string) {
	result := must(p.reg.Call(ctx, p.owner, model.ToolResolve, JSON(ResolveInput()))) // a replay, after the first
	var out model.ResolutionOutput
	if err := json.Unmarshal(result.StructuredContent, &out); err != nil {
		panic(result.Refusal)
	}
	uri := contracts.ResourceURI{Template: contracts.ResolutionTemplate, ResolutionID: out.Resolution.ResolutionID}
	return uri.String(), out.Review.Subject.OriginalURI(contracts.ViewFront).String()
}
