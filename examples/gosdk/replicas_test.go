package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/examples/internal/sample"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// The environment of a replica.
const (
	runsVariable     = "ASSETMCP_TEST_RUNS" // the file in which it notes each run
	leaseVariable    = "ASSETMCP_TEST_LEASE"
	patienceVariable = "ASSETMCP_TEST_PATIENCE" // how long it keeps trying the database
	workVariable     = "ASSETMCP_TEST_WORK"     // how long a run takes
)

// replicaMain is the host, with a backend that counts its runs.
func replicaMain() {
	host.Program{
		SDK: gosdkhost.New("replica"), Local: mcptest.Caller("local"),
		Families: func(ctx context.Context) (_ []mcp.Family, err error) {
			lease, _ := time.ParseDuration(os.Getenv(leaseVariable))
			patience, _ := time.ParseDuration(os.Getenv(patienceVariable))
			work, _ := time.ParseDuration(os.Getenv(workVariable))
			opts := mcptest.ModelOptions()
			opts.ReplayOptions = idempotency.Options{Lease: lease, StoreTimeout: patience}
			opts.Replays, err = sample.Replays(ctx)
			return []mcp.Family{model.Tools(countingBackend{mcptest.NewBackend(nil), work}, opts)}, err
		},
	}.Main()
}

type countingBackend struct {
	model.Backend
	work time.Duration
}

// Rebuild gives each run an id of its own, and notes it before it does the work.
func (b countingBackend) Rebuild(_ context.Context, _ model.Call, in model.RebuildInput) (model.RebuildOutput, error) {
	out := model.RebuildOutput{OperationID: contracts.ID(rand.Text()), Mode: in.Mode, State: model.RebuildCompleted}
	runs, err := os.OpenFile(os.Getenv(runsVariable), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return out, err
	}
	defer runs.Close()
	_, err = fmt.Fprintln(runs, in.IdempotencyKey, out.OperationID)
	time.Sleep(b.work)
	for b.work == held && !exists(runs.Name()+releaseSuffix) {
		time.Sleep(10 * time.Millisecond)
	}
	return out, err
}

// A run whose work is held lasts until [cluster.release].
const (
	held          time.Duration = -1
	releaseSuffix               = ".released"
)

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func (c *cluster) release() { assert.NoError(c.t, os.WriteFile(c.runsFile+releaseSuffix, nil, 0o600)) }

// A cluster is replicas on one database.
type cluster struct {
	t        *testing.T
	database *url.URL
	runsFile string
	lease    time.Duration
	patience time.Duration
}

func newCluster(t *testing.T, lease time.Duration) *cluster {
	return &cluster{t, hosttest.Database(t), hosttest.File(t, ""), lease, time.Minute}
}

// runs returns the ids of each key's runs.
func (c *cluster) runs() map[string][]contracts.ID {
	text, err := os.ReadFile(c.runsFile)
	assert.NoError(c.t, err)
	runs := map[string][]contracts.ID{}
	for line := range strings.Lines(string(text)) {
		key, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		runs[key] = append(runs[key], contracts.ID(id))
	}
	return runs
}

type replica struct {
	*hosttest.Process
	url, token string
}

func (c *cluster) start(work time.Duration) (r replica) {
	r.Process, r.url, r.token = hosttest.Serve(c.t, []string{
		hosttest.DatabaseVariable + "=" + c.database.String(), runsVariable + "=" + c.runsFile,
		leaseVariable + "=" + c.lease.String(), patienceVariable + "=" + c.patience.String(), workVariable + "=" + work.String(),
	})
	return r
}

// An answer has an output or a refusal.
type answer struct {
	model.RebuildOutput
	refusal mcp.Error
}

func (r replica) rebuild(ctx context.Context, key string) (a answer, _ error) {
	args := mcptest.JSON(model.RebuildInput{Mode: model.RebuildFull, IdempotencyKey: model.IdempotencyKey(key)})
	reply, err := hosttest.Post(ctx, http.DefaultClient, r.url, r.token, hosttest.Call(model.ToolRebuild, args))
	if err != nil {
		return a, err
	}
	result, err := reply.Result()
	if err != nil {
		return a, err
	}
	if result.IsError {
		return answer{refusal: *result.Refusal}, nil
	}
	err = json.Unmarshal(result.StructuredContent, &a.RebuildOutput)
	return a, err
}

func (r replica) mustRebuild(t *testing.T, key string) answer {
	t.Helper()
	a, err := r.rebuild(t.Context(), key)
	require.NoError(t, err)
	return a
}

func TestReplicasRunEachKeyOnce(t *testing.T) {
	const calls, keys = 1000, 50
	c := newCluster(t, 5*time.Minute)
	replicas := []replica{c.start(100 * time.Millisecond), c.start(100 * time.Millisecond)}
	key := func(call int) string { return fmt.Sprint("key-", call/(calls/keys)) } // each reaches both replicas

	answers, start := make([]answer, calls), make(chan struct{})
	var wg sync.WaitGroup
	for i := range answers {
		wg.Go(func() {
			<-start
			var err error
			answers[i], err = replicas[i%2].rebuild(t.Context(), key(i))
			assert.NoError(t, err)
		})
	}
	close(start)
	wg.Wait()

	runs := c.runs()
	require.Len(t, runs, keys)
	var fresh, busy int
	for i, a := range answers {
		require.Len(t, runs[key(i)], 1, "runs of %s", key(i))
		if a.refusal.Code == mcp.CodeInProgress {
			busy++
			continue
		}
		require.Equal(t, runs[key(i)][0], a.OperationID, "%s got %v", key(i), a)
		if !a.IdempotentReplay {
			fresh++
		}
	}
	assert.Equal(t, keys, fresh)
	t.Logf("%d calls: %d ran, %d replayed, %d in progress", calls, fresh, calls-fresh-busy, busy)

	for i := 0; i < calls; i += calls / keys {
		for _, r := range replicas {
			assert.Equal(t, runs[key(i)][0], r.mustRebuild(t, key(i)).OperationID)
		}
	}
	assert.Equal(t, runs, c.runs())
}

func TestReplicaKilledInsideAHandler(t *testing.T) {
	c := newCluster(t, 2*time.Second)
	doomed, survivor := c.start(time.Hour), c.start(0)

	before, lost := time.Now(), make(chan error)
	go func() {
		_, err := doomed.rebuild(t.Context(), "key")
		lost <- err
	}()
	require.Eventually(t, func() bool { return len(c.runs()) > 0 }, time.Minute, 5*time.Millisecond)
	require.NoError(t, doomed.Process.Process.Kill())
	require.Error(t, <-lost)

	a := survivor.mustRebuild(t, "key")
	for ; a.refusal.Code == mcp.CodeInProgress && time.Since(before) < time.Minute; a = survivor.mustRebuild(t, "key") {
		assert.Positive(t, a.refusal.RetryAfter)
		time.Sleep(100 * time.Millisecond)
	}
	assert.Equal(t, mcp.CodeOutcomeUnknown, a.refusal.Code)
	assert.GreaterOrEqual(t, time.Since(before), c.lease, "the outcome was unknown before the lease had passed")

	restarted := c.start(0)
	assert.Equal(t, mcp.CodeOutcomeUnknown, restarted.mustRebuild(t, "key").refusal.Code)
	assert.Len(t, c.runs()["key"], 1)
	assert.NotEmpty(t, restarted.mustRebuild(t, "other").OperationID)
}

func TestReplicasWithTheDatabaseDown(t *testing.T) {
	c := newCluster(t, 5*time.Minute)
	c.patience = 3 * time.Second
	link := interpose(t, c.database)
	replicas := []replica{c.start(0), c.start(0)}
	require.NotEmpty(t, replicas[0].mustRebuild(t, "before").OperationID)

	link.down.Store(true)
	var wg sync.WaitGroup
	for _, r := range replicas {
		for _, key := range []string{"before", "during"} {
			wg.Go(func() {
				a, err := r.rebuild(t.Context(), key)
				assert.NoError(t, err)
				assert.Equal(t, *mcp.Refusal(&mcp.Error{Code: mcp.CodeUnavailable}), a.refusal, "in fixed words, which say to keep the key")
			})
		}
	}
	wg.Wait()
	for _, r := range replicas {
		r.Log.Await(t, "claiming the key")
	}
	assert.Len(t, c.runs(), 1)

	link.down.Store(false)
	assert.NotEmpty(t, replicas[1].mustRebuild(t, "during").OperationID)
	assert.True(t, replicas[1].mustRebuild(t, "before").IdempotentReplay)
	assert.Len(t, c.runs()["during"], 1)
}

// A link carries connections to the database, which other tests are using and
// so cannot be stopped. While it is down, each one breaks as soon as it is used.
type link struct{ down atomic.Bool }

// interpose points database at a new link.
func interpose(t *testing.T, database *url.URL) *link {
	config, err := pgconn.ParseConfig(database.String())
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	database.Host = listener.Addr().String()

	l := new(link)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go l.carry(client, config)
		}
	}()
	return l
}

func (l *link) carry(client net.Conn, config *pgconn.Config) {
	defer client.Close()
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	server, err := net.Dial(network, address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() { _, _ = io.Copy(client, server) }() // until either is closed
	for buf := make([]byte, 32<<10); err == nil; {
		var n int
		if n, err = client.Read(buf); l.down.Load() {
			return
		} else if err == nil {
			_, err = server.Write(buf[:n])
		}
	}
}
