package mcpgo

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/assetmcp/assetmcp/mcp"
)

// questionKey names the one question of an input-required result, and its answer.
const questionKey = "question"

func (a *adapter) serveCalls(hooks *server.Hooks) {
	// These entries only route. Their schema takes anything, because the errors of
	// the SDK's own validation would quote a download URL.
	var routes []server.ServerTool
	for name := range a.names {
		routes = append(routes, server.ServerTool{Tool: sdk.NewToolWithRawSchema(name, "", []byte(`{}`)), Handler: a.call})
	}
	a.server.AddTools(routes...)
	hooks.AddOnError(func(ctx context.Context, _ any, _ sdk.MCPMethod, request any, err error) {
		if r, ok := request.(*sdk.CallToolRequest); ok && errors.Is(err, server.ErrToolNotFound) && !a.names[r.Params.Name] {
			_, _ = a.call(ctx, *r) // the SDK has answered, but the registry's audit must hear of a name that nobody has
		}
	})
}

func (a *adapter) call(ctx context.Context, r sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	req := mcp.Request{Caller: a.caller(ctx), Name: r.Params.Name, Arguments: r.Params.RawArguments, CanAsk: canAsk(ctx), TextAfterImages: !a.opts.OmitText}
	if reply := server.ElicitationResponse(r.Params.InputResponses, questionKey); reply != nil {
		req.Answer = &mcp.Answer{Action: mcp.AnswerAction(reply.Action), State: r.Params.RequestState}
		if reply.Content != nil {
			req.Answer.Content, _ = json.Marshal(reply.Content) // it was JSON a moment ago
		}
	}
	result, err := a.reg.Do(ctx, req)
	if err != nil {
		// In the SDK's own words, so that a tool that is off looks like one that never was.
		return nil, protocolError(mcp.Refusal(err).RPCCode(), fmt.Sprintf("tool '%s' not found: %v", r.Params.Name, server.ErrToolNotFound), nil)
	}
	if q := result.Question; q != nil {
		// The SDK puts the question to an older client itself, and then calls again.
		form := sdk.ElicitationParams{Mode: sdk.ElicitationModeForm, Message: q.Message, RequestedSchema: q.Schema}
		return server.NewInputRequestBuilder(q.State).Elicit(questionKey, form).ToolResult(), nil
	}
	return toolResult(result), nil
}

// canAsk reports whether the client shows forms. Elicitation that names no mode means forms.
func canAsk(ctx context.Context) bool {
	var c *sdk.ClientCapabilities
	if server.IsModernRequest(ctx) {
		c = server.RequestProtocolInfoFromContext(ctx).ClientCapabilities
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		c = new(session.GetClientCapabilities())
	}
	return c != nil && c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
}

func toolResult(r mcp.Result) *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: r.IsError}
	if !r.IsError {
		result.StructuredContent = r.StructuredContent
	} else if r.Meta != nil {
		result.Meta = sdk.NewMetaFromMap(map[string]any{"mcp/www_authenticate": r.Meta.Authenticate})
	}
	for _, c := range r.Content {
		if c.Type == mcp.ContentImage {
			result.Content = append(result.Content, sdk.NewImageContent(base64.StdEncoding.EncodeToString(c.Data), c.MIMEType))
		} else {
			result.Content = append(result.Content, sdk.NewTextContent(c.Text))
		}
	}
	return result
}
