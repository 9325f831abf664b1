package hosttest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/review"
)

// Approval confirms candidates through an SDK's own client, on a host that
// requires a person's approval, on each transport and revision of the protocol.
func Approval(t *testing.T, sdk host.SDK, newClient func(ClientOptions) Client) {
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		for _, transport := range []string{"stream", "http", "stateless http"} {
			t.Run(protocol+" on "+transport, func(t *testing.T) {
				a := newApproval(t, sdk, newClient, protocol, transport)
				if protocol == "2025-11-25" && transport == "stateless http" {
					a.refused(t, "cannot", a.candidate(t), a.answering(mcp.AnswerAccept)) // there is no way to ask
					return
				}
				t.Run("accept", a.testAccept)
				t.Run("decline", a.testDecline)
				t.Run("no elicitation", func(t *testing.T) { a.refused(t, "cannot", a.candidate(t), nil) })
				t.Run("expired", a.testExpired)
				if protocol == "2026-07-28" && transport != "stream" { // before it, the state never leaves the host
					t.Run("forged", a.testForged)
					t.Run("another candidate's", a.testAnotherCandidate)
				}
			})
		}
	}
}

type approval struct {
	sdk                 host.SDK
	newClient           func(ClientOptions) Client
	protocol, transport string
	reg                 *mcp.Registry
	clock               mcptest.Clock

	mu        sync.Mutex
	keys      int
	questions []string
	last      mcp.Event           // of a confirm
	tamper    func(string) string // changes the state that the client sends back
}

var approver = modeltest.Caller("ada")

func newApproval(t *testing.T, sdk host.SDK, newClient func(ClientOptions) Client, protocol, transport string) *approval {
	a := &approval{sdk: sdk, newClient: newClient, protocol: protocol, transport: transport}
	signer, err := review.NewSigner(bytes.Repeat([]byte("k"), 32))
	require.NoError(t, err)
	opts := modeltest.Options()
	opts.Approval = &model.ApprovalOptions{Signer: signer, Now: a.clock.Now}
	a.reg, err = mcp.NewRegistry(&mcp.Options{Observe: func(_ context.Context, e mcp.Event) {
		if e.Tool == model.ToolConfirm {
			a.with(func() { a.last = e })
		}
	}}, model.Tools(modeltest.NewBackend(nil), opts))
	require.NoError(t, err)
	return a
}

func (a *approval) with(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f()
}

func (a *approval) resolution(t *testing.T, tool string, args []byte) (out model.ResolutionOutput) {
	result, err := a.reg.Call(t.Context(), approver, tool, args)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(result.StructuredContent, &out), result.Refusal)
	return out
}

// candidate returns the input that confirms a new resolution.
func (a *approval) candidate(t *testing.T) model.ConfirmInput {
	a.keys++
	key := model.IdempotencyKey(fmt.Sprint("key-", a.keys))
	return modeltest.ConfirmInput(a.resolution(t, model.ToolResolve, modeltest.JSON(model.ResolveInput{Request: modeltest.Request(), IdempotencyKey: key})), key)
}

func (a *approval) state(t *testing.T, in model.ConfirmInput) contracts.State {
	return a.resolution(t, model.ToolGet, modeltest.JSON(model.GetInput{ResolutionID: in.ResolutionID})).Resolution.State
}

func (a *approval) answering(action mcp.AnswerAction) func(string) mcp.AnswerAction {
	return func(question string) mcp.AnswerAction {
		a.with(func() { a.questions = append(a.questions, question) })
		return action
	}
}

var requestState = regexp.MustCompile(`"requestState":"([^"]*)"`)

func (a *approval) RoundTrip(req *http.Request) (*http.Response, error) {
	var tamper func(string) string
	if a.with(func() { tamper = a.tamper }); tamper != nil && req.Body != nil {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
		if state := requestState.FindSubmatch(body); state != nil {
			body = bytes.Replace(body, state[1], []byte(tamper(string(state[1]))), 1)
		}
		req.Body, req.ContentLength, req.GetBody = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	}
	return http.DefaultTransport.RoundTrip(req)
}

// confirm makes the call on a new connection, and returns the text that the
// client got, the questions that it was asked, and the event.
func (a *approval) confirm(t *testing.T, in model.ConfirmInput, ask func(string) mcp.AnswerAction) (text string, questions []string, e mcp.Event) {
	client := a.newClient(ClientOptions{Protocol: a.protocol, Ask: ask})
	var session Session
	var err error
	if a.transport == "stream" {
		in, out := stream(t, a.sdk, a.reg, approver)
		session, err = client.Stream(t.Context(), in, out)
	} else {
		url, token := Web(t, a.reg, a.sdk.Handler(a.reg, a.transport == "http"))
		session, err = client.HTTP(t.Context(), url, &http.Client{Transport: roundTripper(func(req *http.Request) (*http.Response, error) {
			req = req.Clone(req.Context())
			authorize(req, token(approver))
			return a.RoundTrip(req)
		})})
	}
	require.NoError(t, err)
	defer session.Close()
	text, err = session.Text(t.Context(), model.ToolConfirm, modeltest.JSON(in))
	require.NoError(t, err)
	a.with(func() { questions, e, a.questions, a.tamper = a.questions, a.last, nil, nil })
	return text, questions, e
}

func (a *approval) refused(t *testing.T, says string, in model.ConfirmInput, ask func(string) mcp.AnswerAction) {
	t.Helper()
	text, _, e := a.confirm(t, in, ask)
	assert.Contains(t, text, string(mcp.CodePermissionDenied))
	assert.Contains(t, text, says)
	assert.False(t, e.Approved)
	assert.Equal(t, contracts.StateAwaitingConfirmation, a.state(t, in))
}

func (a *approval) testAccept(t *testing.T) {
	in := a.candidate(t)
	first, questions, e := a.confirm(t, in, a.answering(mcp.AnswerAccept))
	require.Len(t, questions, 1)
	assert.Contains(t, questions[0], "Licence: ")
	assert.True(t, e.Approved)
	assert.Contains(t, first, `"state":"completed"`)

	again, questions, _ := a.confirm(t, in, a.answering(mcp.AnswerDecline))
	assert.Empty(t, questions, "a replay does not ask again")
	assert.Equal(t, first, again)
}

func (a *approval) testDecline(t *testing.T) {
	in := a.candidate(t)
	a.refused(t, "did not approve", in, a.answering(mcp.AnswerDecline))
	a.refused(t, "did not approve", in, a.answering(mcp.AnswerCancel))
	a.confirm(t, in, a.answering(mcp.AnswerAccept))
	assert.Equal(t, contracts.StateCompleted, a.state(t, in), "the key was not spent")
}

func (a *approval) testExpired(t *testing.T) {
	a.refused(t, "expired", a.candidate(t), func(string) mcp.AnswerAction {
		a.clock.Advance(time.Hour)
		return mcp.AnswerAccept
	})
}

func (a *approval) testForged(t *testing.T) {
	in := a.candidate(t)
	for _, forge := range []func(string) string{
		func(string) string { return "approved" },
		func(string) string { return string(in.ConfirmationToken) }, // which the agent does hold
	} {
		a.with(func() { a.tamper = forge })
		a.refused(t, "not to a question", in, a.answering(mcp.AnswerAccept))
	}
}

func (a *approval) testAnotherCandidate(t *testing.T) {
	var kept string
	keepFirst := func(state string) string { kept = cmp.Or(kept, state); return kept }
	a.with(func() { a.tamper = keepFirst })
	_, _, e := a.confirm(t, a.candidate(t), a.answering(mcp.AnswerAccept))
	require.True(t, e.Approved, "the state is good for its own candidate")

	a.with(func() { a.tamper = keepFirst })
	a.refused(t, "not to a question", a.candidate(t), a.answering(mcp.AnswerAccept))
}
