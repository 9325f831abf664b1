package modeltest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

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
}

func newProbe(backend model.Backend, s Scenario) *probe {
	opts := model.Options{Flags: s.Flags, Requester: s.Requester, Replays: idempotency.NewMemoryStore(nil)}
	return &probe{s, backend, suite.Must(mcp.NewRegistry(nil, model.Tools(backend, opts)))}
}

func newKey() model.IdempotencyKey { return model.IdempotencyKey("modeltest-" + rand.Text()) }

// callTool calls a tool through the registry.
func callTool[Out, In any](ctx context.Context, p *probe, caller mcp.Caller, tool string, in In) (out Out, err error) {
	result, err := p.reg.Call(ctx, caller, tool, JSON(in))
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
	result, err := p.reg.Read(ctx, caller, uri.String())
	if err != nil {
		return "", explain("reading "+uri.String(), err)
	}
	return result.Contents[0].Text + string(result.Contents[0].Blob), nil
}

// rest polls a resolution until it is final or waits for a person.
func (p *probe) rest(ctx context.Context, caller mcp.Caller, id contracts.Segment) (model.ResolutionOutput, error) {
	deadline := time.Now().Add(p.Timeout)
	for pause := time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		out, err := p.get(ctx, caller, id)
		if err != nil {
			return out, err
		}
		switch out.Resolution.State {
		case contracts.StateAwaitingConfirmation, contracts.StateAwaitingRightsReview, contracts.StateAwaitingProviderAuth,
			contracts.StateCompleted, contracts.StateUnresolved, contracts.StateFailed, contracts.StateCancelled:
			return out, nil
		}
		if time.Now().After(deadline) {
			return out, fmt.Errorf("the resolution was still %s after the scenario's Timeout", out.Resolution.State)
		}
		select {
		case <-ctx.Done():
			return out, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// restsIn is rest for a resolution of the owner's that must reach that state.
func (p *probe) restsIn(ctx context.Context, id contracts.Segment, state contracts.State) (model.ResolutionOutput, error) {
	out, err := p.rest(ctx, p.Owner, id)
	if err == nil && out.Resolution.State != state {
		err = fmt.Errorf("the resolution came to rest as %s, not %s", out.Resolution.State, state)
	}
	return out, err
}

func (p *probe) start(ctx context.Context, caller mcp.Caller, in model.ResolveInput) (contracts.Segment, error) {
	out, err := callTool[model.ResolutionOutput](ctx, p, caller, model.ToolResolve, in)
	return out.Resolution.ResolutionID, err
}

// offer returns a new resolution of the owner's that awaits confirmation.
func (p *probe) offer(ctx context.Context) (model.ResolutionOutput, error) {
	id, err := p.start(ctx, p.Owner, model.ResolveInput{Request: p.Request, IdempotencyKey: newKey()})
	if err != nil {
		return model.ResolutionOutput{}, err
	}
	return p.restsIn(ctx, id, contracts.StateAwaitingConfirmation)
}

// retry returns the next revision of shown, at rest.
func (p *probe) retry(ctx context.Context, shown model.ResolutionOutput, excluded ...contracts.Segment) (model.ResolutionOutput, error) {
	in := retryInput(shown)
	in.ExcludedCandidateIDs = excluded
	next, err := callTool[model.ResolutionOutput](ctx, p, p.Owner, model.ToolRetry, in)
	if err != nil {
		return next, err
	}
	return p.rest(ctx, p.Owner, next.Resolution.ResolutionID)
}

func retryInput(shown model.ResolutionOutput) model.RetryInput {
	answer := model.Answer{QuestionID: "free", Answer: "another"}
	if questions := shown.Resolution.RefinementQuestions; len(questions) > 0 {
		answer.QuestionID = questions[0].QuestionID
	}
	return model.RetryInput{ResolutionID: shown.Resolution.ResolutionID, RefinementAnswers: model.Answers{answer}, IdempotencyKey: newKey()}
}

// write calls the backend's method for a tool directly, on what was shown.
func (p *probe) write(ctx context.Context, tool string, shown model.ResolutionOutput, seen model.Seen) (err error) {
	switch tool {
	case model.ToolConfirm:
		_, err = p.backend.Confirm(ctx, p.direct(), ConfirmInput(shown, newKey()), seen)
	case model.ToolRetry:
		_, err = p.backend.Retry(ctx, p.direct(), retryInput(shown), seen)
	default:
		_, err = p.backend.Cancel(ctx, p.direct(), model.CancelInput{ResolutionID: shown.Resolution.ResolutionID, IdempotencyKey: newKey()}, seen)
	}
	return err
}

// writesNothing checks that a write is refused and leaves the resolution as it was.
func (p *probe) writesNothing(ctx context.Context, what, tool string, shown model.ResolutionOutput, seen model.Seen) error {
	before, err := p.get(ctx, p.Owner, shown.Resolution.ResolutionID)
	if err != nil {
		return err
	}
	what = tool + " " + what
	if err := refused(what, p.write(ctx, tool, shown, seen), mcp.CodeConflict); err != nil {
		return err
	}
	after, err := p.get(ctx, p.Owner, shown.Resolution.ResolutionID)
	if err == nil && after.Resolution.Seen() != before.Resolution.Seen() {
		err = errors.New(what + " was refused, but changed the resolution")
	}
	return err
}

// promoted checks that a version which the backend showed is in its catalogue.
func (p *probe) promoted(ctx context.Context, what string, id contracts.AssetID, version contracts.ImmutableVersion) error {
	ok, err := p.backend.Promoted(ctx, p.direct(), id, version)
	if err == nil && !ok {
		err = fmt.Errorf("%s %s %s, which is not promoted", what, id, version)
	}
	return err
}
