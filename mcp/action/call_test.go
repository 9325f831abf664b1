package action_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/action/items"
)

func TestGates(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		h := newHost(t, action.New(spec("/props/open"), echo[none]), action.New(spec("/props/admin", superusers), echo[none]))
		ctx := t.Context()
		assert.Equal(t, `{"namespace":"props","actionId":"open","input":{},"output":{}}`, call(ctx, h, ada, "open", "{}").is(t, 200, "").body)
		call(ctx, h, robot, "open", "{}").is(t, 200, "")
		call(ctx, h, mcp.Caller{Superuser: true}, "open", "bad").is(t, 401, mcp.CodeUnauthenticated)
		call(ctx, h, mcp.Caller{Subject: "x", Kind: "guest"}, "open", "{}").is(t, 401, mcp.CodeUnauthenticated)
		call(ctx, h, ada, "other", "bad").is(t, 404, mcp.CodeUnknownTool)
		call(ctx, h, ada, "admin", "bad").is(t, 403, mcp.CodePermissionDenied)
		call(ctx, h, ada, "admin", strings.Repeat(" ", 20_000)).is(t, 403, mcp.CodePermissionDenied)
		call(ctx, h, root, "admin", "{}").is(t, 200, "")
		call(ctx, h, mcp.Caller{Subject: "root"}, "admin", "{}").is(t, 403, mcp.CodePermissionDenied)

		assert.Empty(t, h.listed(mcp.Caller{}))
		assert.Equal(t, []string{"plugin_props__open", action.ToolPresent}, h.listed(ada))
		assert.Len(t, h.listed(root), 3)
	})
}

func TestHTTPResponse(t *testing.T) {
	h := newHost(t, action.New(spec("/props/echo", withPage), echo[text]),
		doing(func(context.Context, *action.Call) error {
			return &mcp.Error{Code: mcp.CodeRateLimited, RetryAfter: 1500 * time.Millisecond}
		}))
	post := func(caller mcp.Caller, path string, body io.Reader) action.Response {
		return h.set.Post(t.Context(), caller, path, body)
	}
	assert.Equal(t, action.Response{
		Status: 200,
		Header: map[string][]string{"Cache-Control": {"no-store"}, "Content-Type": {"application/json"}, "X-Content-Type-Options": {"nosniff"}},
		Body:   []byte(`{"data":{"namespace":"props","actionId":"echo","input":{"s":"a"},"output":{"s":"a"}}}`),
	}, post(ada, "/props/echo", strings.NewReader(`{"s":"a"}`)))
	assert.False(t, h.hasDrafts(), "HTTP makes no draft")
	assert.Equal(t, []mcp.Event{{Method: "Post", Tool: "plugin_props__echo", Caller: ada}}, h.events)

	anonymous := post(mcp.Caller{}, "/props/unknown", nil)
	assert.Equal(t, 401, anonymous.Status, "authentication comes before finding the action")
	assert.Contains(t, anonymous.Header["Www-Authenticate"][0], "Bearer")
	assert.Equal(t, []string{"no-store"}, anonymous.Header["Cache-Control"])
	assert.Equal(t, []string{"2"}, post(ada, "/props/x", strings.NewReader("")).Header["Retry-After"])
	replyOf(post(ada, "/props/x", iotest.ErrReader(errors.New(secret)))).is(t, 400, mcp.CodeInvalidArguments)

	huge := strings.NewReader(strings.Repeat(" ", 1<<20))
	assert.Equal(t, 413, post(ada, "/props/x", huge).Status)
	assert.Equal(t, 1<<20-action.MaxInput-1, huge.Len(), "the rest is not read")
}

func TestSizeLimits(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		var out string
		h := newHost(t, action.New(spec("/props/x"), func(context.Context, *action.Call, none) (text, error) { return text{out}, nil }))
		call(t.Context(), h, ada, "x", "{}"+strings.Repeat(" ", 15_998)).is(t, 200, "")
		call(t.Context(), h, ada, "x", "{}"+strings.Repeat(" ", 15_999)).is(t, 413, mcp.CodeInvalidArguments)
		for _, fits := range []string{strings.Repeat("a", 47_970), strings.Repeat("<>&\u2028\u2029", 47_970/9)} {
			out = fits
			call(t.Context(), h, ada, "x", "{}").is(t, 200, "")
			out += "a"
			call(t.Context(), h, ada, "x", "{}").is(t, 422, mcp.CodeUnavailable)
		}
	})
}

func TestHandlerKnowsItsActorAndMiddlewareRuns(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		var actors []action.Actor
		var superuser []bool
		notBo := func(next action.Handler[none, none]) action.Handler[none, none] {
			return func(ctx context.Context, c *action.Call, in none) (none, error) {
				actors, superuser = append(actors, c.Actor()), append(superuser, c.IsSuperuser())
				if c.Actor().ID == "bo" {
					return in, &mcp.Error{Code: mcp.CodeConflict, Message: "Not today."}
				}
				return next(ctx, c, in)
			}
		}
		h := newHost(t, action.New(spec("/props/x"), notBo(echo[none])))
		call(t.Context(), h, root, "x", "").is(t, 200, "")
		call(t.Context(), h, robot, "x", "").is(t, 200, "")
		assert.Equal(t, "Not today.", call(t.Context(), h, bo, "x", "").is(t, 409, mcp.CodeConflict).at("error"))
		assert.Equal(t, []action.Actor{{Kind: mcp.CallerUser, ID: "root"}, {Kind: mcp.CallerService, ID: "ada"}, {Kind: mcp.CallerUser, ID: "bo"}}, actors)
		assert.Equal(t, []bool{true, false, false}, superuser)
	})
}

type oak struct {
	Wood string `json:"wood" enum:"oak"`
}

func TestFaultyHandlers(t *testing.T) {
	for name, c := range map[string]struct {
		fault  func() (oak, error)
		status int
		cause  string
	}{
		"error":        {func() (oak, error) { return oak{"oak"}, errors.New(secret) }, 500, secret},
		"panic":        {func() (oak, error) { panic(secret) }, 500, secret},
		"bad output":   {func() (oak, error) { return oak{secret}, nil }, 500, "/output/wood"},
		"zero output":  {func() (oak, error) { return oak{}, nil }, 500, "/output/wood"},
		"unknown tool": {func() (oak, error) { return oak{}, &mcp.Error{Code: mcp.CodeUnknownTool} }, 500, "UNKNOWN_TOOL"},
		"hang":         {func() (oak, error) { time.Sleep(time.Hour); return oak{"oak"}, nil }, 504, "deadline"},
	} {
		t.Run(name, func(t *testing.T) {
			inBothChannels(t, func(t *testing.T, call channel) {
				synctest.Test(t, func(t *testing.T) {
					h := newHost(t, action.New(spec("/props/x", withPage), func(ctx context.Context, call *action.Call, in field[bool]) (oak, error) {
						if in.F {
							assert.NoError(t, rename(ctx, call))
						}
						return c.fault()
					}))
					call(t.Context(), h, ada, "x", `{"F":false}`).is(t, c.status, mcp.CodeUnavailable)
					assert.ErrorContains(t, h.lastEvent().Cause, c.cause)

					r := call(t.Context(), h, ada, "x", `{"F":true}`).is(t, c.status, mcp.CodeOutcomeUnknown)
					assert.Contains(t, r.at("hint"), "Look at the present state")
					assert.ErrorContains(t, h.lastEvent().Cause, c.cause)

					time.Sleep(2 * time.Hour)
					assert.Len(t, h.items.History(), 1, "the write stays, and is not repeated")
					assert.False(t, h.hasDrafts())
				})
			})
		})
	}
}

func TestNothingHappensAfterTheDeadline(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		synctest.Test(t, func(t *testing.T) {
			pause, late := action.Timeout-time.Nanosecond, make(chan []error, 1)
			h := newHost(t, doing(func(_ context.Context, c *action.Call) error {
				if time.Sleep(pause); pause < action.Timeout {
					return nil
				}
				ctx := context.Background() // a handler that ignores its own context
				_, read := c.Items().List(ctx, "shelves", items.Query{})
				_, propose := c.Connection().ProposeWrite(ctx, connection.Write{Operation: connection.TrashFile, Arguments: []byte("{}")})
				late <- []error{read, rename(ctx, c), propose, c.BeginWrite()}
				return nil
			}, withPage, withGoogle))
			superAda := mcp.Caller{Subject: "ada", Superuser: true}
			call(t.Context(), h, superAda, "x", "").is(t, 200, "")
			h.clock.Advance(action.Lifetime)

			pause = action.Timeout + time.Nanosecond
			start := time.Now()
			call(t.Context(), h, superAda, "x", "").is(t, 504, mcp.CodeUnavailable)
			assert.Equal(t, 10*time.Second, time.Since(start))
			for _, err := range <-late {
				assert.Equal(t, 504, action.Status(mcp.Refusal(err)))
			}
			synctest.Wait()
			assert.Empty(t, h.items.History())
			assert.False(t, h.hasDrafts())
		})
	})
}

func TestCancellationEndsTheCallAtOnce(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		synctest.Test(t, func(t *testing.T) {
			var runs int
			ctx, cancel := context.WithCancel(t.Context())
			h := newHost(t, doing(func(ctx context.Context, _ *action.Call) error {
				runs++
				cancel()
				<-ctx.Done()
				<-t.Context().Done()
				return nil
			}))
			start := time.Now()
			call(ctx, h, ada, "x", "").is(t, 504, mcp.CodeUnavailable)
			assert.Zero(t, time.Since(start))
			call(ctx, h, ada, "x", "").is(t, 504, mcp.CodeUnavailable)
			synctest.Wait()
			assert.Equal(t, 1, runs, "a call that is already cancelled runs nothing")
		})
	})
}

// slowItems takes an hour to commit, unless its context ends.
type slowItems struct{ items.Store }

func (s slowItems) Commit(ctx context.Context, caller mcp.Caller, writes []items.Write) ([]*items.Item, error) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Hour):
	}
	return s.Store.Commit(ctx, caller, writes)
}

func TestWriteUnderWayIsStoppedAndUnknown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t)
		h.opts.Items = slowItems{&h.items}
		h.serve(props(doing(func(_ context.Context, c *action.Call) error { return rename(context.Background(), c) })))
		overMCP(t.Context(), h, ada, "x", "").is(t, 504, mcp.CodeOutcomeUnknown)
		time.Sleep(2 * time.Hour)
		assert.Empty(t, h.items.History())
	})
}

func TestCallIsUselessOnceItsHandlerHasReturned(t *testing.T) {
	var kept *action.Call
	h := newHost(t, doing(func(_ context.Context, c *action.Call) error { kept = c; return nil }))
	overHTTP(t.Context(), h, ada, "x", "").is(t, 200, "")
	require.Error(t, rename(t.Context(), kept))
	assert.Empty(t, h.items.History())
}

func TestWhatCountsAsAWrite(t *testing.T) {
	run := func(f func(context.Context, *action.Call) error, changes ...func(*action.Spec)) reply {
		return overMCP(t.Context(), newHost(t, doing(f, changes...)), ada, "x", "")
	}
	elsewhere := func(_ context.Context, c *action.Call) error { return errors.Join(c.BeginWrite(), errors.New(secret)) }
	run(elsewhere).is(t, 500, mcp.CodeOutcomeUnknown)
	run(elsewhere, readOnly).is(t, 403, mcp.CodePermissionDenied)

	run(func(ctx context.Context, c *action.Call) error {
		_, err := c.Items().Update(ctx, "shelves", "missing", nil)
		assert.Equal(t, mcp.CodeNotFound, mcp.Refusal(err).Code)
		return errors.New(secret)
	}).is(t, 500, mcp.CodeUnavailable)

	denied := run(func(ctx context.Context, c *action.Call) error {
		return errors.Join(rename(ctx, c), c.Items().Delete(ctx, "shelves", "1"))
	}).is(t, 403, mcp.CodePermissionDenied)
	assert.Contains(t, denied.at("hint"), "already written")
}

func TestRefusalAfterAWriteInvitesNoRetry(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		h := newHost(t, doing(func(ctx context.Context, c *action.Call) error {
			return errors.Join(rename(ctx, c), &mcp.Error{Code: mcp.CodeRateLimited, RetryAfter: time.Second})
		}))
		r := call(t.Context(), h, ada, "x", "").is(t, 429, mcp.CodeRateLimited)
		assert.Regexp(t, `^The action had already written.* Do not repeat`, r.at("hint"))
		assert.Empty(t, r.at("retry_after_seconds"))
	})
}

func TestItemsFollowTheCall(t *testing.T) {
	inBothChannels(t, func(t *testing.T, call channel) {
		h := newHost(t, doing(rename))
		require.Contains(t, h.listed(ada), "plugin_props__x")
		call(t.Context(), h, bo, "x", "").is(t, 403, mcp.CodePermissionDenied)
		call(t.Context(), h, ada, "x", "").is(t, 200, "")
		h.items.Granted = nil
		call(t.Context(), h, ada, "x", "").is(t, 403, mcp.CodePermissionDenied)

		h.serve(props(doing(rename, readOnly)))
		call(t.Context(), h, root, "x", "").is(t, 403, mcp.CodePermissionDenied)

		for _, approved := range [][]action.Permission{nil, {action.ItemsRead}} {
			h.serve(action.Plugin{Namespace: "props", Approved: approved, Actions: []action.Action{doing(rename)}})
			call(t.Context(), h, root, "x", "").is(t, 403, mcp.CodePermissionDenied)
		}
		require.Len(t, h.items.History(), 1)
		assert.Equal(t, "ada", h.items.History()[0].By)
	})

	readLedger := doing(func(ctx context.Context, c *action.Call) error {
		_, err := c.Items().List(ctx, "ledger", items.Query{})
		return err
	})
	h := newHost(t, readLedger)
	overHTTP(t.Context(), h, root, "x", "").is(t, 200, "")
	overMCP(t.Context(), h, root, "x", "").is(t, 403, mcp.CodePermissionDenied)
	h.serve(action.Plugin{Namespace: "props", Approved: []action.Permission{action.ItemsWrite}, Actions: []action.Action{readLedger}})
	overHTTP(t.Context(), h, root, "x", "").is(t, 403, mcp.CodePermissionDenied)
}

func BenchmarkPost(b *testing.B) {
	set, err := action.NewSet(nil, action.Plugin{Namespace: "props", Actions: []action.Action{action.New(spec("/props/x"), echo[base])}})
	require.NoError(b, err)
	b.ReportAllocs()
	for b.Loop() {
		if set.Post(b.Context(), ada, "/props/x", strings.NewReader(`{"legs":4}`)).Status != 200 {
			b.Fatal("refused")
		}
	}
}
