package action

import (
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/internal/callers"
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

// Post answers a POST to path, which is an action's route. A final "/index" may be
// left out of it. Post reads at most one byte over [MaxInput] from body.
//
// A host whose sessions are cookies must guard the route against cross-site
// requests, as net/http's CrossOriginProtection does.
func (s *Set) Post(ctx context.Context, caller mcp.Caller, path string, body io.Reader) Response {
	start, event := s.opts.Now(), mcp.Event{Method: "Post", Caller: caller}
	input, err := s.receive(&event, path, body)
	if err != nil {
		s.observe(ctx, event, start, err)
		return responseTo(nil, err)
	}
	result, err := s.web.Call(ctx, caller, event.Tool, input) // which tells the observer
	if result.Refusal != nil {
		err = result.Refusal
	}
	return responseTo(result.StructuredContent, err)
}

// receive finds the event's tool, and returns its input.
func (s *Set) receive(event *mcp.Event, path string, body io.Reader) ([]byte, error) {
	if err := authenticate(event.Caller); err != nil {
		return nil, err
	}
	e := s.routes[path]
	if e == nil {
		return nil, unknownAction()
	}
	event.Tool = e.toolName()
	input, err := io.ReadAll(io.LimitReader(body, MaxInput+1))
	if err != nil {
		return nil, &mcp.Error{Code: mcp.CodeInvalidArguments, Message: "The request's body could not be read.", Hint: "Send it again.", Cause: err}
	}
	return input, nil
}

func unknownAction() error {
	return &mcp.Error{Code: mcp.CodeUnknownTool, Message: "There is no such action.", Hint: "Check the route."}
}

// respond authenticates the caller, and answers with what serve returns. In the
// event's Cause, serve may tell the observer of a fault that the answer does not show.
func (s *Set) respond(ctx context.Context, method string, caller mcp.Caller, serve func(*mcp.Event) ([]byte, error)) Response {
	start, event := s.opts.Now(), mcp.Event{Method: method, Caller: caller}
	var data []byte
	err := authenticate(caller)
	if err == nil {
		data, err = serve(&event)
	}
	s.observe(ctx, event, start, err)
	return responseTo(data, err)
}

func (s *Set) observe(ctx context.Context, event mcp.Event, start time.Time, err error) {
	if s.opts.Observe == nil {
		return
	}
	if refusal := mcp.Refusal(err); refusal != nil {
		event.Code, event.Faults, event.Cause = refusal.Code, refusal.Faults, errors.Join(refusal.Cause, event.Cause)
	}
	event.Caller, event.Duration = callers.Clone(event.Caller), s.opts.Now().Sub(start)
	s.opts.Observe(ctx, event)
}

func responseTo(data []byte, err error) Response {
	refusal := mcp.Refusal(err)
	r := Response{Status: Status(refusal), Header: map[string][]string{
		"Cache-Control":          {"no-store"},
		"Content-Type":           {"application/json"},
		"X-Content-Type-Options": {"nosniff"},
	}}
	if refusal == nil {
		r.Body = append(append([]byte(`{"data":`), data...), '}')
		return r
	}
	r.Body, _ = refusal.MarshalJSON() // strings and a number cannot fail
	if refusal.Challenge != nil {
		r.Header["Www-Authenticate"] = []string{refusal.Challenge.Header()}
	}
	if refusal.RetryAfter > 0 {
		r.Header["Retry-After"] = []string{strconv.Itoa(int((refusal.RetryAfter + time.Second - 1) / time.Second))}
	}
	return r
}
