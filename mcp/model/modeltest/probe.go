package modeltest

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// A probe reaches a backend through a registry, as clients do, and
// directly, as a call does that passed the registry's checks a moment ago.
type probe struct {
	Scenario
	backend model.Backend
	reg     *mcp.Registry
	started map[contracts.Segment]mcp.Caller // the resolutions of one check, with their owners
}

func newProbe(backend model.Backend, s Scenario) *probe {
	p := &probe{Scenario: s, backend: backend, started: map[contracts.Segment]mcp.Caller{}}
	p.reg = p.registry(backend, idempotency.Options{})
	return p
}

func (s Scenario) registry(backend model.Backend, replay idempotency.Options) *mcp.Registry {
	opts := model.Options{Flags: s.Flags, Requester: s.Requester, Replays: idempotency.NewMemoryStore(nil), ReplayOptions: replay}
	return suite.Must(mcp.NewRegistry(nil, model.Tools(backend, opts)))
}

// inputs returns the scenario's request, and its attachment if it has one.
func (s Scenario) inputs() []model.ResolveInput {
	inputs := []model.ResolveInput{{Request: s.Request}}
	if s.Attachment != nil {
		inputs = append(inputs, *s.Attachment)
	}
	return inputs
}

// oneCall returns the context for a call, so that one that hangs is reported.
// A short Timeout is about work in the background, and does not shorten it.
func (s Scenario) oneCall(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(s.Timeout, defaultTimeout))
}

func newKey() model.IdempotencyKey { return model.IdempotencyKey("modeltest-" + rand.Text()) }

// callTool calls a tool through the registry.
func callTool[Out, In any](ctx context.Context, p *probe, caller mcp.Caller, tool string, in In) (out Out, err error) {
	ctx, cancel := p.oneCall(ctx)
	defer cancel()
	result, err := p.reg.Call(ctx, caller, tool, JSON(in))
	if ctx.Err() != nil {
		return out, fmt.Errorf("%s did not answer: %w", tool, ctx.Err())
	}
	if result.Refusal != nil {
		err = result.Refusal
	}
	if err != nil {
		return out, explain(tool, err)
	}
	return schema.Parse[Out](result.StructuredContent)
}

// explain adds what a refusal's text leaves out: a host may see it all.
func explain(what string, err error) error {
	refusal := mcp.Refusal(err)
	switch {
	case refusal.Cause != nil:
		return fmt.Errorf("%s: %w (%w)", what, refusal, refusal.Cause)
	case len(refusal.Faults) > 0:
		return fmt.Errorf("%s: %w %v", what, refusal, refusal.Faults)
	}
	return fmt.Errorf("%s: %w", what, refusal)
}

func hasCode(err error, code mcp.Code) bool {
	return err != nil && mcp.Refusal(err).Code == code
}

// refused returns nil if err is a refusal with that code.
func refused(what string, err error, code mcp.Code) error {
	switch {
	case err == nil:
		return fmt.Errorf("%s succeeded", what)
	case !hasCode(err, code):
		return fmt.Errorf("%s was not %s: %w", what, code, err)
	}
	return nil
}

// direct returns what the registry would pass for a new operation of the owner's.
func (p *probe) direct() model.Call {
	return model.Call{Caller: p.Owner, Requester: p.Requester(p.Owner), Operation: idempotency.OperationID(rand.Text()), Flags: p.Flags}
}

func (p *probe) get(ctx context.Context, caller mcp.Caller, id contracts.Segment) (model.ResolutionOutput, error) {
	return callTool[model.ResolutionOutput](ctx, p, caller, model.ToolGet, model.GetInput{ResolutionID: id})
}

func (p *probe) search(ctx context.Context, request contracts.RequestSpec) ([]model.Match, error) {
	out, err := callTool[model.SearchOutput](ctx, p, p.Stranger, model.ToolSearch, model.SearchInput{Request: request})
	return out.Matches, err
}

func (p *probe) read(ctx context.Context, caller mcp.Caller, uri contracts.ResourceURI) (string, error) {
	ctx, cancel := p.oneCall(ctx)
	defer cancel()
	result, err := p.reg.Read(ctx, caller, uri.String())
	if err != nil {
		return "", explain("reading "+uri.String(), err)
	}
	return result.Contents[0].Text + string(result.Contents[0].Blob), nil
}

func (p *probe) confirm(ctx context.Context, shown model.ResolutionOutput) (model.ResolutionOutput, error) {
	return callTool[model.ResolutionOutput](ctx, p, p.Owner, model.ToolConfirm, ConfirmInput(shown, newKey()))
}

func (p *probe) cancel(ctx context.Context, caller mcp.Caller, id contracts.Segment) error {
	_, err := callTool[model.CancelOutput](ctx, p, caller, model.ToolCancel, model.CancelInput{ResolutionID: id, IdempotencyKey: newKey()})
	return err
}

// tidy cancels what a check has left open, which may count towards a quota.
func (p *probe) tidy(ctx context.Context) {
	for id, caller := range p.started {
		_ = p.cancel(ctx, caller, id) // many are final, and refuse
	}
}

func (p *probe) start(ctx context.Context, caller mcp.Caller, in model.ResolveInput) (contracts.Segment, error) {
	out, err := callTool[model.ResolutionOutput](ctx, p, caller, model.ToolResolve, in)
	if err == nil {
		p.started[out.Resolution.ResolutionID] = caller
	}
	return out.Resolution.ResolutionID, err
}

// resolve returns a new resolution, at rest.
func (p *probe) resolve(ctx context.Context, caller mcp.Caller, in model.ResolveInput) (model.ResolutionOutput, error) {
	in.IdempotencyKey = newKey()
	id, err := p.start(ctx, caller, in)
	if err != nil {
		return model.ResolutionOutput{}, err
	}
	return p.rest(ctx, caller, id)
}

// offer returns a new resolution of the owner's that awaits confirmation.
func (p *probe) offer(ctx context.Context) (model.ResolutionOutput, error) {
	out, err := p.resolve(ctx, p.Owner, model.ResolveInput{Request: p.Request})
	return out, cmp.Or(err, restedIn(out, contracts.StateAwaitingConfirmation))
}

// retry returns the next revision of a resolution of the scenario's request, at rest.
func (p *probe) retry(ctx context.Context, shown model.ResolutionOutput, excluded ...contracts.Segment) (model.ResolutionOutput, error) {
	return p.retryWith(ctx, shown, neutralAnswer(p.Request), excluded...)
}

func (p *probe) retryWith(ctx context.Context, shown model.ResolutionOutput, answer contracts.Prose, excluded ...contracts.Segment) (model.ResolutionOutput, error) {
	in := retryInput(shown, answer)
	in.ExcludedCandidateIDs = excluded
	next, err := callTool[model.ResolutionOutput](ctx, p, p.Owner, model.ToolRetry, in)
	if err != nil {
		return next, err
	}
	p.started[next.Resolution.ResolutionID] = p.Owner
	return p.rest(ctx, p.Owner, next.Resolution.ResolutionID)
}

// neutralAnswer repeats a word of the query, so that the same models still match.
func neutralAnswer(request contracts.RequestSpec) contracts.Prose {
	word, _, _ := strings.Cut(string(request.Query), " ")
	if answer, err := schema.Normalize(model.Answer{QuestionID: "free", Answer: contracts.Prose(word)}); err == nil {
		return answer.Answer
	}
	return "again"
}

func retryInput(shown model.ResolutionOutput, text contracts.Prose) model.RetryInput {
	answer := model.Answer{QuestionID: "free", Answer: text}
	if questions := shown.Resolution.RefinementQuestions; len(questions) > 0 {
		answer.QuestionID = questions[0].QuestionID
	}
	return model.RetryInput{ResolutionID: shown.Resolution.ResolutionID, RefinementAnswers: model.Answers{answer}, IdempotencyKey: newKey()}
}
