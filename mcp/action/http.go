package action

import (
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
)

// A Response is an answer for the host to send over HTTP:
//
//	maps.Copy(w.Header(), response.Header)
//	w.WriteHeader(response.Status)
//	w.Write(response.Body)
//
// The body of a success is {"data":…}. That of a refusal is the JSON of an
// [mcp.Error], as over MCP.
type Response struct {
	Status int
	Header map[string][]string
	Body   []byte
}

// Post answers a POST to path, which is an action's route, less a final
// "/index" or not. It reads at most one byte over [MaxInput] from body.
//
// A host whose sessions are cookies must guard the route against cross-site
// requests, as net/http's CrossOriginProtection does.
func (s *Set) Post(ctx context.Context, caller mcp.Caller, path string, body io.Reader) Response {
	event := &mcp.Event{Method: "Post", Caller: caller}
	return s.respond(ctx, event, func() ([]byte, error) {
		e := s.routes[path]
		if e == nil {
			return nil, unknownAction()
		}
		event.Tool = e.toolName()
		input, err := io.ReadAll(io.LimitReader(body, MaxInput+1))
		if err != nil {
			return nil, &mcp.Error{Code: mcp.CodeInvalidArguments, Message: "The request's body could not be read.", Hint: "Send it again.", Cause: err}
		}
		result, err := s.web.Call(ctx, caller, event.Tool, input)
		if result.Refusal != nil {
			return nil, result.Refusal
		}
		return result.StructuredContent, err
	})
}

func unknownAction() error {
	return &mcp.Error{Code: mcp.CodeUnknownTool, Message: "There is no such action.", Hint: "Check the route."}
}

// respond authenticates the event's caller, and turns what serve returns into
// a response.
func (s *Set) respond(ctx context.Context, event *mcp.Event, serve func() ([]byte, error)) Response {
	start := s.opts.Now()
	var data []byte
	err := authenticate(event.Caller)
	if err == nil {
		data, err = serve()
	}
	refusal := mcp.Refusal(err)
	r := Response{Status: Status(refusal), Header: map[string][]string{
		"Cache-Control":          {"no-store"},
		"Content-Type":           {"application/json"},
		"X-Content-Type-Options": {"nosniff"},
	}}
	if refusal == nil {
		r.Body = append(append([]byte(`{"data":`), data...), '}')
	} else {
		event.Code, event.Cause = refusal.Code, errors.Join(refusal.Cause, event.Cause)
		r.Body, _ = refusal.MarshalJSON() // strings and a number cannot fail
		if refusal.Challenge != nil {
			r.Header["Www-Authenticate"] = []string{refusal.Challenge.Header()}
		}
		if refusal.RetryAfter > 0 {
			r.Header["Retry-After"] = []string{strconv.Itoa(int((refusal.RetryAfter + time.Second - 1) / time.Second))}
		}
	}
	if s.opts.Observe != nil {
		event.Duration = s.opts.Now().Sub(start)
		s.opts.Observe(ctx, *event)
	}
	return r
}
