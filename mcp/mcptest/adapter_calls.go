package mcptest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func adapterUnlistedTool(ctx context.Context, p *adapterProbe) error {
	params := adapterParams{Name: model.ToolListRankers, Arguments: []byte(`{}`)}
	// The owner goes first, for a host that remembers a caller or an answer.
	if _, err := p.send(ctx, p.owner, adapterCall, params); err != nil {
		return err
	}
	for _, caller := range []mcp.Caller{p.powerless, p.unflagged} {
		r, err := p.send(ctx, caller, adapterCall, params)
		if err != nil {
			return err
		}
		if r.Error == nil && string(r.Result["isError"]) != "true" {
			return fmt.Errorf("%s succeeded for %q", params.Name, caller.Subject)
		}
	}
	return nil
}

func adapterUnknownTool(ctx context.Context, p *adapterProbe) error {
	var errs []json.RawMessage
	for _, name := range []string{adapterUnknown, adapterOff} {
		r, err := p.send(ctx, p.owner, adapterCall, adapterParams{Name: name, Arguments: []byte(`{}`)})
		if err != nil {
			return err
		}
		if r.Error == nil || r.Error.Code != -32602 {
			return fmt.Errorf("%s got %.200s", name, r.raw)
		}
		errs = append(errs, r.errorWithout(name))
	}
	if !adapterSame(errs[0], errs[1]) {
		return fmt.Errorf("an unknown tool got %.200s, but one that is off got %.200s", errs[0], errs[1])
	}
	return nil
}

// errorWithout returns the response's error, less the name or URI that was asked for.
func (r adapterResponse) errorWithout(asked string) json.RawMessage {
	return bytes.ReplaceAll(adapterObjectOf(r.raw)["error"], []byte(asked), nil)
}

func adapterCallsObserved(ctx context.Context, p *adapterProbe) error {
	for _, caller := range []mcp.Caller{p.owner, p.powerless, p.unscoped} {
		for _, name := range []string{model.ToolListRankers, adapterOff, adapterUnknown} {
			before := p.calls.Load()
			_, err := p.send(ctx, caller, adapterCall, adapterParams{Name: name, Arguments: []byte(`{}`)})
			if _, challenged := errors.AsType[*HTTPChallenge](err); err != nil && !challenged {
				return err
			}
			if n := p.calls.Load() - before; n != 1 {
				return fmt.Errorf("it heard %d times that %q called %s", n, caller.Subject, name)
			}
		}
	}
	return nil
}

func adapterAliases(ctx context.Context, p *adapterProbe) error {
	return cmp.Or(p.call(ctx, p.owner, adapterEcho, []byte(`{}`)), p.call(ctx, p.owner, adapterEchoAlias, []byte(`{}`)))
}

func adapterRawArguments(ctx context.Context, p *adapterProbe) error {
	for _, args := range []string{`null`, `{"text":"a","text":"b"}`, `{"Text":"a"}`, `{"text":"\ud800"}`} {
		if err := p.call(ctx, p.owner, adapterEchoAlias, []byte(args)); err != nil {
			return fmt.Errorf("with the arguments %s: %w", args, err)
		}
	}
	return nil
}

func adapterResults(ctx context.Context, p *adapterProbe) error {
	return cmp.Or(
		p.call(ctx, p.owner, model.ToolListRankers, []byte(`{}`)),
		p.call(ctx, p.owner, adapterEchoAlias, JSON(adapterText{"<a href=\"x\">&\u2028\n🪑"})),
	)
}

func adapterRefusals(ctx context.Context, p *adapterProbe) error {
	return cmp.Or(
		p.call(ctx, p.owner, model.ToolSearch, []byte(`{"limit":0}`)),
		p.call(ctx, p.owner, model.ToolGet, JSON(model.GetInput{ResolutionID: "missing"})),
		p.call(ctx, p.unlucky, model.ToolListRankers, []byte(`{}`)),
	)
}

func adapterChallenges(ctx context.Context, p *adapterProbe) error {
	scopes := contracts.ScopeAccess + " " + contracts.CapabilityRequest
	return cmp.Or(
		p.challenged(ctx, p.unscoped, 403, `error="insufficient_scope"`, `scope="`+scopes+`"`),
		p.challenged(ctx, mcp.Caller{}, 401),
	)
}

// challenged makes a call that must get a challenge with the given parameters.
func (p *adapterProbe) challenged(ctx context.Context, caller mcp.Caller, status int, parameters ...string) error {
	challenge, _, err := p.challenge(ctx, caller, status)
	for _, part := range append(parameters, "Bearer") {
		if err == nil && !strings.Contains(challenge, part) {
			err = fmt.Errorf("the challenge %q lacks %s", challenge, part)
		}
	}
	return err
}

// challenge makes a call that must get a challenge, with that HTTP status or in
// the result's _meta, and returns it.
func (p *adapterProbe) challenge(ctx context.Context, caller mcp.Caller, status int) (_ string, overHTTP bool, _ error) {
	result, err := p.result(ctx, caller, adapterCall, adapterParams{Name: model.ToolListRankers, Arguments: []byte(`{}`)})
	if challenge, ok := errors.AsType[*HTTPChallenge](err); ok && challenge.Status == status {
		return challenge.Header, true, nil
	} else if err != nil {
		return "", false, err
	}
	var meta mcp.ResultMeta
	if string(result["isError"]) != "true" || json.Unmarshal(result["_meta"], &meta) != nil || len(meta.Authenticate) != 1 {
		return "", false, fmt.Errorf("%q got no refusal with one challenge in its _meta", caller.Subject)
	}
	return meta.Authenticate[0], false, nil
}

func adapterImages(ctx context.Context, p *adapterProbe) error {
	return p.call(ctx, p.owner, model.ToolSearch, JSON(model.SearchInput{Request: Request()}))
}

// adapterFailingInput returns arguments with an attachment, on which the backend fails.
func adapterFailingInput() []byte {
	in := ResolveInput()
	in.IdempotencyKey = adapterFailure
	return JSON(in)
}

func adapterDownloadURL(ctx context.Context, p *adapterProbe) error {
	url, good := ResolveInput().SourceFile.DownloadURL.Reveal(), JSON(ResolveInput())
	_, signature, _ := strings.Cut(url, "=")
	for _, c := range []struct {
		what string
		args []byte
	}{
		{"a valid attachment", good},
		{"a URL that is not https", bytes.Replace(good, []byte("https:"), []byte("http:"), 1)},
		{"a URL in place of the attachment", fmt.Appendf(nil, `{"sourceFile":%q}`, url)},
		{"a URL in place of the arguments", fmt.Appendf(nil, `%q`, url)},
		{"a failed download", adapterFailingInput()},
	} {
		r, err := p.send(ctx, p.owner, adapterCall, adapterParams{Name: model.ToolResolve, Arguments: c.args})
		if err != nil {
			return err
		}
		if bytes.Contains(r.raw, []byte(signature)) {
			return fmt.Errorf("the answer to %s has the URL", c.what)
		}
	}
	return nil
}

func adapterPrivateCauses(ctx context.Context, p *adapterProbe) error {
	resolution, _ := p.staged(ctx)
	for _, c := range []struct {
		caller mcp.Caller
		method string
		params adapterParams
	}{
		{p.stranger, adapterCall, adapterParams{Name: model.ToolResolve, Arguments: adapterFailingInput()}},
		{p.unlucky, adapterListTools, adapterParams{}},
		{p.unlucky, adapterListTemplates, adapterParams{}},
		{p.unlucky, adapterRead, adapterParams{URI: resolution}},
	} {
		r, err := p.send(ctx, c.caller, c.method, c.params)
		if err != nil {
			return err
		}
		if bytes.Contains(r.raw, []byte(adapterCause)) {
			return fmt.Errorf("the answer to a failed %s has the cause", c.method)
		}
	}
	return nil
}
