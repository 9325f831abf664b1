package gosdk

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

// questionKey names the one question of an input-required result, and its answer.
const questionKey = "question"

// maxQuestions bounds how often one call may ask an older client.
const maxQuestions = 10

func (a *adapter) callTool(ctx context.Context, caller mcp.Caller, r *sdk.CallToolRequest) (sdk.Result, error) {
	// A name that nobody has goes on to the registry, whose audit must hear of it.
	if !a.names[r.Params.Name] {
		if own, err := a.server(ctx, "tools/call", r); !isInvalidParams(err) || a.serverHasTool(ctx, r) {
			return own, err
		}
	}
	req := mcp.Request{Caller: caller, Name: r.Params.Name, Arguments: r.Params.Arguments, CanAsk: canAsk(r), TextAfterImages: !a.opts.OmitText}
	if reply, ok := r.Params.InputResponses[questionKey].(*sdk.ElicitResult); ok && reply != nil {
		req.Answer = answer(reply, r.Params.RequestState)
	}
	for range maxQuestions {
		result, err := a.reg.Do(ctx, req)
		if err != nil {
			return nil, protocolError(err)
		}
		q := result.Question
		if q == nil {
			return toolResult(result), nil
		}
		form := &sdk.ElicitParams{Mode: "form", Message: q.Message, RequestedSchema: q.Schema}
		if revision(r.Params.Meta) >= firstStateless {
			return &sdk.CallToolResult{Content: []sdk.Content{}, InputRequests: sdk.InputRequestMap{questionKey: form}, RequestState: q.State}, nil
		}
		// The SDK would ask an older client for us, but only inside all middleware.
		reply, err := r.Session.Elicit(ctx, form)
		if err != nil {
			break
		}
		req.Answer = answer(reply, q.State)
	}
	unanswered := &mcp.Error{Code: mcp.CodeUnavailable, Message: "The client gave no usable answer to a question for the user."}
	return toolResult(mcp.ErrorResult(unanswered)), nil //nolint:nilerr // a refusal is a result, which the model can read
}

func isInvalidParams(err error) bool {
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && rpc.Code == jsonrpc.CodeInvalidParams
}

// serverHasTool looks in the server's own listing, because the SDK gives an
// unknown tool the same code as bad parameters.
func (a *adapter) serverHasTool(ctx context.Context, r *sdk.CallToolRequest) bool {
	for cursor := ""; ; {
		params := &sdk.ListToolsParams{Meta: r.Params.Meta, Cursor: cursor}
		result, err := a.server(ctx, "tools/list", &sdk.ListToolsRequest{Session: r.Session, Params: params, Extra: r.Extra, ID: r.ID})
		page, ok := result.(*sdk.ListToolsResult)
		if err != nil || !ok || slices.ContainsFunc(page.Tools, func(t *sdk.Tool) bool { return t.Name == r.Params.Name }) {
			return true // or it cannot be told, and the server's answer stands
		}
		if cursor = page.NextCursor; cursor == "" {
			return false
		}
	}
}

// canAsk reports whether the client shows forms. Elicitation that names no mode means forms.
func canAsk(r *sdk.CallToolRequest) bool {
	c := r.ClientCapabilities()
	return c != nil && c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
}

func answer(reply *sdk.ElicitResult, state string) *mcp.Answer {
	a := &mcp.Answer{Action: mcp.AnswerAction(reply.Action), State: state}
	if reply.Content != nil {
		a.Content, _ = json.Marshal(reply.Content) // it was JSON a moment ago
	}
	return a
}

// toolResult does without convert, to spare each call a second encoding of its images.
func toolResult(r mcp.Result) *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: r.IsError}
	if !r.IsError {
		result.StructuredContent = r.StructuredContent
	} else if r.Meta != nil {
		result.Meta = sdk.Meta{"mcp/www_authenticate": r.Meta.Authenticate}
	}
	for _, c := range r.Content {
		if c.Type == mcp.ContentImage {
			result.Content = append(result.Content, &sdk.ImageContent{Data: c.Data, MIMEType: c.MIMEType})
		} else {
			result.Content = append(result.Content, &sdk.TextContent{Text: c.Text})
		}
	}
	return result
}
