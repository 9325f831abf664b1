package action

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/internal/shape"
)

// Limits on a call, in both channels.
const (
	Timeout   = 10 * time.Second // a caller's context may end it sooner
	MaxInput  = 16_000           // bytes, as sent
	MaxResult = 48_000           // bytes of {"input":…,"output":…}, as compact JSON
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
		output := shape.Of[answer[In, Out]]()
		if e.Page != "" {
			output.Add("prepared", shape.Of[draft[In, Out]]())
		}
		contract.Descriptor.InputSchema, contract.Descriptor.OutputSchema = shape.Of[In]().JSON(), output.JSON()
	}
	return mcp.NewTool(contract, mcp.Steps[*Call, In, answer[In, Out]]{
		Access: func(ctx context.Context, caller mcp.Caller) (*Call, error) { return s.admit(ctx, caller, e, ch) },
		Around: complete[In, Out],
		Handle: h.handle,
		Finish: func(_ context.Context, c *Call, refusal *mcp.Error) error { return c.explain(refusal) },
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
		return a, failure(422, fmt.Sprintf("The input and output together exceed %d bytes.", MaxResult), "Ask for less.", nil)
	}
	if c.channel == overHTTP || c.endpoint.Page == "" {
		return a, nil
	}
	raw, err := schema.Parse[exchange[json.RawMessage, json.RawMessage]](data)
	if err != nil {
		return a, err
	}
	link, err := c.saveDraft(ctx, raw)
	a.Prepared = &draft[In, Out]{a.result, link}
	return a, err
}
