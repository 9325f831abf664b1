package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/repair"
	"github.com/assetmcp/assetmcp/mcp"
)

// tracing returns a tool whose every step goes through step.
func tracing(step func(name string) error) mcp.Family {
	c := noteContract("note")
	c.Parse = func(args []byte) (noteIn, error) {
		if err := step("parse"); err != nil {
			return noteIn{}, err
		}
		return mcp.ParseArguments[noteIn](args)
	}
	return mcp.Family{Tools: []mcp.Tool{mcp.NewTool(c, noteSteps{
		Access: func(_ context.Context, caller mcp.Caller) (mcp.Caller, error) { return caller, step("access") },
		Admit:  func(context.Context, mcp.Caller) error { return step("admit") },
		Around: func(ctx context.Context, s mcp.Caller, _ noteIn, run func(context.Context, mcp.Caller) (noteOut, error)) (noteOut, error) {
			if err := step("around"); err != nil {
				return noteOut{}, err
			}
			return run(ctx, s)
		},
		Handle: func(context.Context, mcp.Caller, noteIn) (noteOut, error) { return noteOut{Count: 1}, step("handle") },
		Bind:   func(mcp.Caller, noteIn, noteOut) error { return step("bind") },
		Images: func(context.Context, mcp.Caller, noteOut) ([]mcp.Content, error) { return nil, step("images") },
		Finish: func(context.Context, mcp.Caller, *mcp.Error) error { return step("finish") },
	})}}
}

func TestStepsRunInOrderUntilOneFails(t *testing.T) {
	order := []string{"access", "admit", "parse", "around", "handle", "bind", "images", "finish"}
	for i, last := range order {
		for _, panics := range []bool{false, true} {
			t.Run(fmt.Sprint(last, " panics=", panics), func(t *testing.T) {
				var ran []string
				result, event := newHost(t, mcp.Options{}, tracing(func(name string) error {
					if ran = append(ran, name); name != last {
						return nil
					}
					if panics {
						panic("private")
					}
					return &mcp.Error{Code: mcp.CodeConflict}
				})).note(writer(), `{}`)

				want, code := order[:i+1:i+1], mcp.CodeConflict
				if last != "finish" {
					want = append(want, "finish")
				}
				if panics || last == "bind" {
					code = mcp.CodeUnavailable
				}
				require.Equal(t, want, ran)
				require.Equal(t, code, result.Refusal.Code)
				require.Equal(t, code, event.Code)
				require.NotContains(t, toJSON(t, result), "private")
			})
		}
	}
}

func TestAccessComesBeforeTheArguments(t *testing.T) {
	h := newHost(t, mcp.Options{Repair: true}, notes(noteSteps{}))
	for _, args := range []string{`{"count":"2"}`, `{`, strings.Repeat(" ", mcp.MaxArguments+1), `{"subject":"ada"}`} {
		result, event := h.note(mcp.Caller{}, args)
		require.Equal(t, mcp.CodeUnauthenticated, result.Refusal.Code)
		require.Empty(t, event.Repairs)
	}
}

func TestArgumentLimits(t *testing.T) {
	sized := func(n int) string { return `{"count":"2","text":"` + strings.Repeat("a", n-23) + `"}` }
	nested := func(n int) string {
		return `{"count":"2","extra":` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + `}`
	}
	for name, c := range map[string]struct {
		limit int
		args  string
		fault schema.Code
	}{
		"absent":               {args: ""},
		"null":                 {args: " null\n"},
		"largest":              {args: sized(1 << 20)},
		"too large":            {args: sized(1<<20 + 1), fault: schema.CodeSize},
		"largest for the tool": {limit: 100, args: sized(100)},
		"too large for it":     {limit: 100, args: sized(101), fault: schema.CodeSize},
		"no raising the limit": {limit: 2 << 20, args: sized(1<<20 + 1), fault: schema.CodeSize},
		"a negative limit":     {limit: -1, args: sized(100)},
		"deepest":              {args: nested(64)},
		"too deep":             {args: nested(65), fault: schema.CodeDepth},
		"far too deep":         {args: nested(400_000), fault: schema.CodeDepth},
		"not an object":        {args: `[]`, fault: schema.CodeType},
		"trailing data":        {args: `{}{}`, fault: schema.CodeSyntax},
	} {
		t.Run(name, func(t *testing.T) {
			contract := noteContract("note")
			contract.MaxArguments = c.limit
			family := mcp.Family{Tools: []mcp.Tool{noteTool(contract, mcp.FlagsOn("notes"), noteSteps{})}}
			result, event := newHost(t, mcp.Options{Repair: true}, family).note(writer(), c.args)
			if c.fault == "" {
				require.Nil(t, result.Refusal)
				return
			}
			require.Equal(t, mcp.CodeInvalidArguments, result.Refusal.Code)
			require.Equal(t, c.fault, result.Refusal.Faults[len(result.Refusal.Faults)-1].Code)
			require.Empty(t, event.Repairs)
		})
	}
}

func TestResultForms(t *testing.T) {
	const output, text = `"structuredContent":{"count":2,"unit":"note"}`, `{"type":"text","text":"{\"count\":2,\"unit\":\"note\"}"}`
	const image = `{"type":"image","data":"AQI=","mimeType":"image/png"}`
	pictured := noteSteps{Images: func(context.Context, mcp.Caller, noteOut) ([]mcp.Content, error) {
		return []mcp.Content{{Type: mcp.ContentImage, Data: []byte{1, 2}, MIMEType: "image/png"}}, nil
	}}
	for name, c := range map[string]struct {
		opts    mcp.Options
		steps   noteSteps
		content string
	}{
		"no images":         {content: text},
		"no second text":    {opts: mcp.Options{TextAfterImages: true}, content: text},
		"images":            {steps: pictured, content: image},
		"text after images": {mcp.Options{TextAfterImages: true}, pictured, image + "," + text},
		"portable":          {mcp.Options{Portable: true}, pictured, image + "," + text},
	} {
		result, _ := newHost(t, c.opts, notes(c.steps)).note(writer(), `{"count":2}`)
		require.JSONEq(t, `{"content":[`+c.content+`],`+output+`}`, toJSON(t, result), name)
	}
}

func TestRefusalForm(t *testing.T) {
	refusal := &mcp.Error{
		Code: mcp.CodeRateLimited, Message: "Slow down.", Hint: "Wait.", RetryAfter: 1500 * time.Millisecond,
		Faults: []schema.Fault{{Path: "/count", Code: schema.CodeMaximum, Rule: "must be at most 1"}}, Cause: errors.New("private"),
	}
	result, event := newHost(t, mcp.Options{}, notes(failing(fmt.Errorf("private: %w", refusal)))).note(writer(), `{}`)
	const text = `{"code":"RATE_LIMITED","error":"Slow down.","hint":"Wait.",` +
		`"faults":[{"path":"/count","code":"maximum","rule":"must be at most 1"}],"retry_after_seconds":2}`
	require.JSONEq(t, `{"isError":true,"content":[{"type":"text","text":`+toJSON(t, text)+`}]}`, toJSON(t, result))
	require.ErrorIs(t, event.Cause, refusal.Cause)

	var read mcp.Error
	require.NoError(t, json.Unmarshal([]byte(text), &read))
	require.Equal(t, mcp.Error{Code: refusal.Code, Message: "Slow down.", Hint: "Wait.", Faults: refusal.Faults, RetryAfter: 2 * time.Second}, read)
}

func TestEveryCodeHasItsOwnWords(t *testing.T) {
	messages := map[string]bool{}
	for _, code := range []mcp.Code{
		"DISABLED", "UNAUTHENTICATED", "PERMISSION_DENIED", "UNKNOWN_TOOL", "RATE_LIMITED", "INVALID_ARGUMENTS", "NOT_FOUND",
		"CONFLICT", "IN_PROGRESS", "OUTCOME_UNKNOWN", "PRIVACY_BLOCKED", "REQUEST_UNAVAILABLE",
	} {
		r := mcp.Refusal(&mcp.Error{Code: code})
		require.Equal(t, code, r.Code)
		require.NotEmpty(t, r.Hint)
		require.EqualError(t, r, string(code)+": "+r.Message)
		failure := code == "OUTCOME_UNKNOWN" || code == "REQUEST_UNAVAILABLE"
		require.Equal(t, failure, r.IsFailure())
		require.Equal(t, map[bool]int64{true: -32603, false: -32602}[failure], r.RPCCode())
		messages[r.Message] = true
	}
	require.Len(t, messages, 12)
}

func TestFailuresHaveFixedWords(t *testing.T) {
	handling := func(f func() noteOut) noteSteps {
		return noteSteps{Handle: func(context.Context, mcp.Caller, noteIn) (noteOut, error) { return f(), nil }}
	}
	_, faults := schema.Parse[noteOut]([]byte(`{}`))
	want := toJSON(t, mcp.ErrorResult(&mcp.Error{Code: mcp.CodeUnavailable}))
	for cause, steps := range map[string]noteSteps{
		"disk full":              failing(errors.New("disk full")),
		"/count":                 failing(faults), // a handler's own parsing is not the caller's mistake
		"saving row 7":           failing(fmt.Errorf("saving row 7: %w", &mcp.Error{Code: mcp.CodeUnavailable})),
		"MADE_UP":                failing(&mcp.Error{Code: "MADE_UP", Message: "private"}),
		"*mcp.Error panicked":    failing((*mcp.Error)(nil)),
		"*fs.PathError panicked": failing((*fs.PathError)(nil)),
		"panic: out of ink":      handling(func() noteOut { panic("out of ink") }),
		"output is not valid":    handling(func() noteOut { return noteOut{Count: 4} }),
	} {
		result, event := newHost(t, mcp.Options{}, notes(steps)).note(writer(), `{}`)
		require.Equal(t, want, toJSON(t, result))
		require.ErrorContains(t, event.Cause, cause)
	}
}

func TestAToolThatIsOffIsUnknown(t *testing.T) {
	h := newHost(t, mcp.Options{}, notes(noteSteps{Access: func(context.Context, mcp.Caller) (mcp.Caller, error) {
		return mcp.Caller{}, &mcp.Error{Code: mcp.CodeUnknownTool, Message: "It is toggled off."}
	}}))
	for _, name := range []string{"note", "Note", "other", ""} {
		result, err := h.Call(t.Context(), writer(), name, nil)
		require.Zero(t, result)
		require.Equal(t, mcp.Refusal(&mcp.Error{Code: mcp.CodeUnknownTool}), err)
	}
	require.Len(t, h.events, 4)
	require.Empty(t, h.events[2].Tool, "a name that the client made up is not logged")
}

func TestEvent(t *testing.T) {
	var now time.Time
	h := newHost(t, mcp.Options{Repair: true, Now: func() time.Time { now = now.Add(time.Second); return now }}, notes(noteSteps{}))
	_, event := h.note(writer(), `{"text":"private","count":"2"}`)
	require.Equal(t, mcp.Event{
		Method: "tools/call", Tool: "note", Caller: writer(), Duration: time.Second,
		Repairs: []repair.Change{{Path: "/count", Kind: repair.LiteralDecoded}},
	}, event)
}

func TestScrubCoversEveryText(t *testing.T) {
	steps := failing(&mcp.Error{
		Code: mcp.CodeConflict, Message: "m secret", Hint: "h secret", Cause: fmt.Errorf("secret: %w", &fs.PathError{Path: "secret", Err: fs.ErrExist}),
		Faults: []schema.Fault{{Path: "/secret", Code: "secret", Rule: "r secret"}},
	})
	steps.Scrub = func(in noteIn, text string) string { return strings.ReplaceAll(text, in.Text, "x") }
	result, event := newHost(t, mcp.Options{}, notes(steps)).note(writer(), `{"text":"secret"}`)
	require.NotContains(t, fmt.Sprintf("%s %+v %#v", toJSON(t, result), event, event.Cause), "secret")
	require.ErrorIs(t, event.Cause, fs.ErrExist)
	require.NotErrorAs(t, event.Cause, new(*fs.PathError))
}

func TestAHandlersRefusalIsCopied(t *testing.T) {
	refusal := func() *mcp.Error {
		return &mcp.Error{Code: mcp.CodePermissionDenied, Faults: []schema.Fault{{Rule: "r"}}, Challenge: &mcp.Challenge{Scopes: []string{"s"}}}
	}
	shared := refusal()
	result, _ := newHost(t, mcp.Options{ResourceMetadata: "https://host.example/m"}, notes(failing(shared))).note(writer(), `{}`)
	result.Refusal.Faults[0].Rule, result.Refusal.Challenge.Scopes[0] = "changed", "changed"
	require.Equal(t, refusal(), shared)
}
