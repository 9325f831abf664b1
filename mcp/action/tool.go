package action

import (
	"context"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// Limits on the size of a call, over both MCP and HTTP.
const (
	MaxInput  = 16_000 // bytes, as sent
	MaxResult = 48_000 // bytes of {"input":…,"output":…}, as compact JSON
)

type channel bool

const (
	overHTTP channel = false
	overMCP  channel = true
)

// An exchange is the part of a result that counts towards MaxResult.
type exchange[In, Out any] struct {
	Input  In  `json:"input"`
	Output Out `json:"output"`
}

type result[In, Out any] struct {
	Namespace string `json:"namespace"`
	ActionID  string `json:"actionId"`
	exchange[In, Out]
}

// An answer is what a successful call returns.
type answer[In, Out any] struct {
	result[In, Out]
	Prepared *draft[In, Out] `json:"prepared,omitzero"`
}

// tool returns the action's steps. They are the same for both channels, except
// that only MCP has drafts and a descriptor that anyone reads.
func (h Handler[In, Out]) tool(s *Set, e *endpoint, ch channel) mcp.Tool {
	contract := mcp.Contract[In, answer[In, Out]]{Descriptor: e.descriptor(), MaxArguments: MaxInput}
	if ch == overMCP {
		shapes := h.shapes()
		if e.Page != "" {
			shapes.result.Add("prepared", shapes.draft)
		}
		contract.Descriptor.InputSchema, contract.Descriptor.OutputSchema = shapes.input.JSON(), shapes.result.JSON()
	}
	return mcp.NewTool(contract, mcp.Steps[*Call, In, answer[In, Out]]{
		Access: func(ctx context.Context, caller mcp.Caller) (*Call, error) { return s.admit(ctx, caller, e, ch) },
		Around: complete[In, Out],
		Handle: h.handle,
		Finish: func(ctx context.Context, c *Call, refusal *mcp.Error) error { return c.finish(ctx, refusal) },
	})
}

func (e *endpoint) descriptor() mcp.Descriptor {
	description := e.Title + " " + e.Description
	if !e.ReadOnly {
		description += " It may change data: call it only when the user asks for that, and never repeat a call on your own."
	}
	if e.Page != "" {
		description += " To offer the result on its page, pass prepared.draftId to " + ToolPresent + "."
	}
	return mcp.Descriptor{
		Name: e.toolName(), Title: e.Title, Description: description,
		Annotations: mcp.Annotations{ReadOnly: e.ReadOnly, Destructive: !e.ReadOnly, OpenWorld: true},
	}
}

func (h Handler[In, Out]) handle(ctx context.Context, c *Call, in In) (a answer[In, Out], err error) {
	a.Namespace, a.ActionID, a.Input = c.endpoint.namespace, c.endpoint.id, in
	// The handler gets a copy, so that the result shows what was sent.
	if in, err = schema.Normalize(in); err == nil {
		a.Output, err = h(ctx, c, in)
	}
	return a, err
}

// complete runs the handler within the call's time, then checks the size and
// saves the draft.
func complete[In, Out any](ctx context.Context, c *Call, _ In, run func(context.Context, *Call) (answer[In, Out], error)) (answer[In, Out], error) {
	ctx, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	var endHandler context.CancelFunc
	c.running, endHandler = context.WithCancel(ctx)
	a, err := await(c.running, func() (answer[In, Out], error) { return run(c.running, c) })
	if endHandler(); err != nil {
		return a, err
	}

	data, err := schema.Marshal(a.exchange)
	if err != nil {
		return a, err
	}
	if len(data) > MaxResult {
		return a, failure(errTooLarge, "Ask for less.", fmt.Errorf("action: the input and output have %d bytes", len(data)))
	}
	if c.channel == overHTTP || c.endpoint.Page == "" {
		return a, nil
	}
	d, err := saveDraft(ctx, c, a.result)
	a.Prepared = &d
	return a, err
}
