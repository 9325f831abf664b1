package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

var soakCalls = flag.Int("soak", 2000, "how many calls TestSoak makes")

const (
	soakClients = 64

	// What the stores may still take once every client has its resolution: one
	// requester's quota of replay records, and the audit log. Both hold 1,000
	// entries of well under 1 KiB.
	soakQuota     = 1000
	soakStoreRoom = 2 << 20

	// What may be live at any moment, when every client can have its largest
	// message in flight. One batch that reached the SDK would take more.
	soakPeak = 256 << 20
)

// TestSoak runs the host in this process, so as to see its heap and goroutines.
func TestSoak(t *testing.T) {
	s := startSoak(t)
	s.each(func(c *soakClient) {
		var err error
		c.resolved, err = c.reviewed(model.ToolResolve, c.resolveArgs("first"))
		assert.NoError(t, cmp.Or(err, json.Unmarshal(c.resolved, &c.resolution)))
	})
	require.False(t, t.Failed())
	s.issuer.down.Store(true) // from here on, the host has only the keys that it has kept
	kinds := soakKinds()
	for _, kind := range kinds { // builds whatever is built on first use
		require.NoError(t, kind.run(s.clients[0]), kind.name)
	}
	var deck []soakKind
	for _, kind := range kinds {
		for range kind.weight {
			deck = append(deck, kind)
		}
	}
	goroutines, heap := s.settle()

	var made, wrong atomic.Int64
	peaks := make([]uint64, soakClients)
	start := time.Now()
	s.each(func(c *soakClient) {
		random := rand.New(rand.NewPCG(1, uint64(c.number)))
		for n := c.number; n < *soakCalls && wrong.Load() < 10; n += soakClients {
			made.Add(1)
			kind := deck[random.IntN(len(deck))]
			if err := kind.run(c); err != nil {
				wrong.Add(1)
				t.Errorf("%s: %v", kind.name, err)
			}
			peaks[c.number] = max(peaks[c.number], liveHeap())
		}
	})
	elapsed := time.Since(start)

	goroutinesAfter, heapAfter := s.settle()
	runtime.KeepAlive(deck) // or its large message, freed, would hide growth
	t.Logf("%d calls in %v, %d wrong; goroutines %d to %d; heap %d to %d KiB, at most %d",
		made.Load(), elapsed.Round(time.Millisecond), wrong.Load(), goroutines, goroutinesAfter, heap>>10, heapAfter>>10, slices.Max(peaks)>>10)
	assert.LessOrEqual(t, slices.Max(peaks), uint64(soakPeak))
	assert.LessOrEqual(t, goroutinesAfter, goroutines)
	assert.LessOrEqual(t, heapAfter, heap+soakStoreRoom)
	assert.Equal(t, min(s.flooded.Load(), soakQuota), s.admitted.Load(), "new keys admitted")
	assert.NotContains(t, s.log.String(), "ERROR")
}

// liveHeap returns what the latest collection found in use.
func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

type soak struct {
	ctx     context.Context
	url     string
	issuer  *issuer
	tokens  map[string]string // by subject
	log     hosttest.Log
	clients []*soakClient

	leftOver int // the SDK's frames in sessions of earlier tests, which have yet to time out

	flooded, admitted atomic.Int64
}

// A soakClient is one user on a connection of its own.
type soakClient struct {
	*soak
	number     int
	web        *http.Client
	resolution model.ResolutionOutput
	resolved   json.RawMessage
}

func startSoak(t *testing.T) *soak {
	i := newIssuer(t)
	s := &soak{ctx: t.Context(), issuer: i, leftOver: frames("jsonrpc2"), tokens: map[string]string{
		"nobody":   "not-a-token",
		"unscoped": i.sign("current", mcptest.CatalogCaller("unscoped"), claims{"scope": ""}),
		"flooder":  i.sign("current", mcptest.CatalogCaller("flooder"), nil),
		"rotated":  i.sign("next", mcptest.CatalogCaller("rotated"), nil), // its key must be fetched each time
	}}
	for n := range soakClients {
		c := &soakClient{soak: s, number: n, web: &http.Client{Transport: new(http.Transport)}}
		s.clients, s.tokens[c.subject()] = append(s.clients, c), i.sign("current", mcptest.CatalogCaller(c.subject()), nil)
	}
	args := []string{
		"-http", ":0", "-origin", origin, "-issuer", i.url,
		"-config", hosttest.File(t, `{"rate_limit":{"per_minute":100000,"burst":100000}}`),
	}
	previous := slog.SetLogLoggerLevel(slog.LevelError) // each outage is a warning
	t.Cleanup(func() { slog.SetLogLoggerLevel(previous) })
	t.Setenv(hosttest.DatabaseVariable, "")
	done := make(chan error, 1)
	go func() { done <- program().Run(t.Context(), args, &s.log) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })
	s.url, _ = s.log.Serving(t)
	return s
}

func (s *soak) each(f func(*soakClient)) {
	var wg sync.WaitGroup
	for _, c := range s.clients {
		wg.Go(func() { f(c) })
	}
	wg.Wait()
}

// frames counts how often name appears in the stacks of all goroutines.
func frames(name string) int {
	stacks := make([]byte, 1<<20)
	return bytes.Count(stacks[:runtime.Stack(stacks, true)], []byte(name))
}

// settle hangs up, waits for the connections' goroutines, and measures what is left.
func (s *soak) settle() (goroutines int, heap uint64) {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		for _, c := range s.clients {
			c.web.CloseIdleConnections()
		}
		if frames("net/http.(*conn)")+frames("net/http.(*persistConn)") == 0 && frames("jsonrpc2") <= s.leftOver {
			break
		}
	}
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return runtime.NumGoroutine(), stats.HeapAlloc
}

type soakKind struct {
	name   string
	weight int
	run    func(*soakClient) error
}

func soakKinds() []soakKind {
	type client = *soakClient
	refused := func(code mcp.Code, tool, args string) func(client) error {
		return func(c client) error { return c.refused(code, tool, []byte(args)) }
	}
	answered := func(status int, text, subject string, body []byte) func(client) error {
		return func(c client) error { return c.answered(status, text, subject, body) }
	}
	const self = ""
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	rankers := hosttest.Call(model.ToolListRankers, []byte(`{}`))
	return []soakKind{
		{"list", 1, answered(200, `"name":"post.find"`, self, []byte(list))},
		{"rankers", 20, answered(200, `"rankerId":"silhouette"`, self, rankers)},
		{"search", 10, client.search},
		{"replay", 10, func(c client) error { return c.repeats(model.ToolResolve, c.resolveArgs("renewed")) }},
		{"get", 10, func(c client) error { return c.repeats(model.ToolGet, c.getArgs()) }},
		{"read", 10, func(c client) error { return c.answered(200, c.confirmationToken(), self, c.readMessage()) }},
		{"catalogue", 20, answered(200, "Oak door", self, hosttest.Call("asset_find_by_tag", []byte(`{"tags":["wood"]}`)))},
		{"summary", 5, answered(200, `"summary"`, self, hosttest.Call("summarise_assets", fmt.Appendf(nil, `{"asset_ids":[%q]}`, mcptest.CatalogID(1))))},
		{"new key", 14, client.flood},

		{"someone else's", 10, func(c client) error { return c.refused(mcp.CodeNotFound, model.ToolGet, c.neighbour().getArgs()) }},
		{"someone else's read", 10, func(c client) error { return c.answered(200, `"error":{"code":-32`, self, c.neighbour().readMessage()) }},
		{"hidden asset", 10, refused(mcp.CodeNotFound, "asset.get", fmt.Sprintf(`{"id":%q}`, mcptest.CatalogID(6)))},
		{"reused key", 10, refused(mcp.CodeConflict, model.ToolResolve, `{"request":{"query":"another","revision":0},"idempotencyKey":"desk-1"}`)},
		{"bad arguments", 10, refused(mcp.CodeInvalidArguments, model.ToolSearch, `{"request":{"query":7},"limit":0,"limit":1}`)},
		{"deep arguments", 4, refused(mcp.CodeInvalidArguments, model.ToolSearch, `{"request":`+strings.Repeat("[", 100)+strings.Repeat("]", 100)+`}`)},
		{"large arguments", 1, refused(mcp.CodeInvalidArguments, model.ToolSearch, `{"request":"`+strings.Repeat("a", mcp.MaxArguments)+`"}`)},
		{"unknown tool", 10, answered(200, `"code":-32602`, self, hosttest.Call("no_such_tool", []byte(`{}`)))},
		{"broken JSON", 10, answered(400, "", self, rankers[:len(rankers)-1])},
		{"unknown token", 10, answered(401, "UNAUTHENTICATED", "nobody", rankers)},
		{"missing scope", 10, answered(403, "PERMISSION_DENIED", "unscoped", rankers)},
		{"failing key server", 10, answered(503, "REQUEST_UNAVAILABLE", "rotated", rankers)},
		{"batch", 10, answered(400, "Batches", self, []byte(" ["+strings.Repeat(list+",", 499)+list+"]"))},
		{"long URI", 2, answered(200, "URI is longer", self, fmt.Appendf(nil, readFormat, strings.Repeat("a", 2_000_000)))},
	}
}

func (c *soakClient) subject() string { return fmt.Sprint("user-", c.number) }

func (c *soakClient) neighbour() *soakClient { return c.clients[(c.number+1)%soakClients] }

// confirmationToken is what tells the client's resolution from all others.
func (c *soakClient) confirmationToken() string {
	return string(c.resolution.Resolution.BestCandidate.ConfirmationToken)
}

func (c *soakClient) resolveArgs(signature string) []byte {
	return bytes.Replace(mcptest.JSON(mcptest.ResolveInput()), []byte("signature="), []byte("signature="+signature), 1)
}

func (c *soakClient) getArgs() []byte {
	return mcptest.JSON(model.GetInput{ResolutionID: c.resolution.Resolution.ResolutionID})
}

const readFormat = `{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"mcp://models/resolutions/%s"}}`

func (c *soakClient) readMessage() []byte {
	return fmt.Appendf(nil, readFormat, c.resolution.Resolution.ResolutionID)
}

// post sends body as subject or, if that is empty, as the client's own user.
func (c *soakClient) post(subject string, body []byte) (hosttest.Reply, error) {
	return hosttest.Post(c.ctx, c.web, c.url, c.tokens[cmp.Or(subject, c.subject())], body)
}

func (c *soakClient) answered(status int, text, subject string, body []byte) error {
	reply, err := c.post(subject, body)
	if err == nil && (reply.Status != status || !bytes.Contains(reply.Body, []byte(text))) {
		err = fmt.Errorf("status %d: %.300s", reply.Status, reply.Body)
	}
	return err
}

func (c *soakClient) call(subject, tool string, args []byte) (mcp.Result, error) {
	reply, err := c.post(subject, hosttest.Call(tool, args))
	if err != nil {
		return mcp.Result{}, err
	}
	return reply.Result()
}

func (c *soakClient) refused(code mcp.Code, tool string, args []byte) error {
	result, err := c.call("", tool, args)
	if err == nil && (!result.IsError || result.Refusal.Code != code) {
		err = fmt.Errorf("got %.300s, not %s", result.Content[0].Text, code)
	}
	return err
}

// reviewed makes a call that must give a review, and checks its images against it.
func (c *soakClient) reviewed(tool string, args []byte) (json.RawMessage, error) {
	result, err := c.call("", tool, args)
	if err != nil {
		return nil, err
	}
	var previews review.Images
	if len(result.Content) != len(previews)+1 {
		return nil, fmt.Errorf("no review: %.300s", result.Content[0].Text)
	}
	for i, image := range result.Content[:len(previews)] {
		previews[i] = image.Data
	}
	_, err = model.ReviewResult(tool, result.StructuredContent, previews)
	return result.StructuredContent, err
}

func (c *soakClient) search() error {
	out, err := c.reviewed(model.ToolSearch, mcptest.JSON(model.SearchInput{Request: mcptest.Request()}))
	if err == nil && !bytes.Contains(out, []byte("walnut-bookcase")) {
		err = fmt.Errorf("no bookcase in %.300s", out)
	}
	return err
}

// repeats makes a call that must give the client's own resolution again.
func (c *soakClient) repeats(tool string, args []byte) error {
	out, err := c.reviewed(tool, args)
	if err == nil && !bytes.Equal(out, c.resolved) {
		err = fmt.Errorf("another resolution: %.300s", out)
	}
	return err
}

// flood uses a new key each time, all as one requester, until the quota refuses it.
func (c *soakClient) flood() error {
	result, err := c.call("flooder", model.ToolRebuild, fmt.Appendf(nil, `{"mode":"full","idempotencyKey":"key-%d"}`, c.flooded.Add(1)))
	switch {
	case err != nil:
		return err
	case bytes.Contains(result.StructuredContent, []byte(`"idempotentReplay":false`)):
		c.admitted.Add(1)
	case !result.IsError || result.Refusal.Code != mcp.CodeRateLimited:
		return fmt.Errorf("got %.300s", result.Content[0].Text)
	}
	return nil
}
