package drivertest_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency/idempotencytest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/actiontest"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/contrib/sqlstore"
)

func TestActionStoreSuite(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		require.NoError(t, actiontest.TestStore(t.Context(), opened(t, db.Actions)))
	})
}

// A replica is one host on the shared database.
type replica struct {
	db       database
	actions  *action.Set
	reg      *mcp.Registry
	provider *actiontest.Provider
}

var ada = mcp.Caller{Subject: "ada"}

func newReplica(t *testing.T, db database, now func() time.Time) replica {
	r := replica{db: db, provider: &actiontest.Provider{Links: map[string]string{"ada": "link"}}}
	sketch := action.New(action.Spec{Route: "/notes/sketch", Title: "Sketch", Description: "Sketches.", Gate: action.Authenticated, Page: "notes"},
		func(context.Context, *action.Call, struct{}) (struct{}, error) { return struct{}{}, nil })
	save := action.New(action.Spec{Route: "/notes/save", Title: "Save", Description: "Saves.", Gate: action.Authenticated, Connection: connection.Google},
		func(ctx context.Context, call *action.Call, _ struct{}) (action.Proposal, error) {
			return call.Connection().ProposeWrite(ctx, connection.Write{Operation: connection.CreateText, Arguments: []byte(`{}`)})
		})
	var err error
	r.actions, err = action.NewSet(&action.Options{
		Store: opened(t, db.Actions), Now: now, Connections: map[string]connection.Provider{connection.Google: r.provider},
		Present: func(context.Context, mcp.Caller, action.Card) error { return nil },
	}, action.Plugin{
		Namespace: "notes", HasUI: true, Actions: []action.Action{sketch, save},
		Approved: []action.Permission{action.ConnectionPermission(connection.Google)},
	})
	require.NoError(t, err)
	r.reg, err = mcp.NewRegistry(nil, r.actions.Tools())
	require.NoError(t, err)
	return r
}

// call returns the status of an MCP call, and the id of what it made.
func (r replica) call(t *testing.T, tool string) (status int, id string) {
	result, err := r.reg.Call(t.Context(), ada, "plugin_notes__"+tool, nil)
	assert.NoError(t, err)
	var made struct {
		Output   struct{ ID string }
		Prepared struct{ DraftID string }
	}
	if !result.IsError {
		assert.NoError(t, json.Unmarshal(result.StructuredContent, &made))
	}
	return action.Status(result.Refusal), made.Output.ID + made.Prepared.DraftID
}

func (r replica) rows(t *testing.T) int { return r.db.rows(t, "assetmcp_action_records") }

const replicaURL = "ASSETMCP_TEST_REPLICA_URL"

// inTwoProcesses runs the calling test again in two processes, where it must
// call serveAsReplica. It starts their work together, and returns their lines.
func inTwoProcesses(t *testing.T, url, argument string) (lines []string) {
	var starts []io.WriteCloser
	var outputs []*bufio.Scanner
	var commands []*exec.Cmd
	for range 2 {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env, cmd.Stderr = append(os.Environ(), replicaURL+"="+url), os.Stderr
		start, err := cmd.StdinPipe()
		require.NoError(t, err)
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		output := bufio.NewScanner(stdout)
		require.True(t, output.Scan())
		require.Equal(t, "ready", output.Text())
		starts, outputs, commands = append(starts, start), append(outputs, output), append(commands, cmd)
	}
	for _, start := range starts {
		fmt.Fprint(start, argument)
		require.NoError(t, start.Close())
	}
	for i, output := range outputs {
		for output.Scan() {
			if line, ok := strings.CutPrefix(output.Text(), "> "); ok {
				lines = append(lines, line)
			}
		}
		require.NoError(t, commands[i].Wait())
	}
	return lines
}

// serveAsReplica reports whether this is a process of inTwoProcesses, and if so
// does the work n times at once.
func serveAsReplica(t *testing.T, n int, work func(r replica, argument string) string) bool {
	url := os.Getenv(replicaURL)
	if url == "" {
		return false
	}
	r := newReplica(t, connect(t, sqlstore.PostgreSQL, url), nil)
	fmt.Println("ready")
	argument, err := io.ReadAll(os.Stdin)
	require.NoError(t, err)
	var wg sync.WaitGroup
	for range n {
		wg.Go(func() { fmt.Println(">", work(r, string(argument))) })
	}
	wg.Wait()
	return true
}

func TestDraftQuotaHoldsAcrossProcesses(t *testing.T) {
	if serveAsReplica(t, 100, func(r replica, _ string) string {
		status, id := r.call(t, "sketch")
		return fmt.Sprint(status, " ", id)
	}) {
		return
	}
	db := migrated(t, sqlstore.PostgreSQL)
	lines := inTwoProcesses(t, db.source, "")
	restarted, statuses := newReplica(t, db, nil), map[string]int{}
	for _, line := range lines {
		status, id, _ := strings.Cut(line, " ")
		if statuses[status]++; id != "" {
			assert.Equal(t, 200, restarted.actions.GetDraft(t.Context(), ada, "notes", id).Status)
		}
	}
	assert.Equal(t, map[string]int{"200": 32, "429": 168}, statuses)
	assert.Equal(t, 32, restarted.rows(t))
}

func TestProposalConfirmedInTwoProcessesWritesOnce(t *testing.T) {
	if serveAsReplica(t, 1, func(r replica, id string) string {
		status := r.actions.ConfirmProposal(t.Context(), ada, id).Status
		return fmt.Sprintf("status %d, writes %d", status, len(r.provider.Sent()))
	}) {
		return
	}
	db := migrated(t, sqlstore.PostgreSQL)
	r := newReplica(t, db, nil)
	_, id := r.call(t, "save")
	assert.ElementsMatch(t, []string{"status 200, writes 1", "status 404, writes 0"}, inTwoProcesses(t, db.source, id))
	assert.Contains(t, string(r.actions.GetProposal(t.Context(), ada, id).Body), `"state":"succeeded"`)
}

func TestActionStoreSweepsExpiredRecords(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		var clock idempotencytest.Clock
		r := newReplica(t, db, clock.Now)
		for range 10 {
			r.call(t, "sketch")
		}
		require.Equal(t, 10, r.rows(t))
		clock.Advance(action.Lifetime)
		r.call(t, "save")
		assert.Equal(t, 1, r.rows(t))
	})
}

func TestActionStoreMakesNoDraftAfterItsDeadline(t *testing.T) {
	r := newReplica(t, migrated(t, sqlstore.PostgreSQL), nil)
	r.call(t, "sketch") // prepares the statements, so that the next insert is sent at once
	blocker, err := r.db.sql.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = blocker.ExecContext(t.Context(), "SELECT pg_advisory_xact_lock(hashtext('assetmcp_action_records draft'))")
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	result, err := r.reg.Call(ctx, ada, "plugin_notes__sketch", nil)
	require.NoError(t, err)
	assert.Equal(t, 504, action.Status(result.Refusal))

	require.NoError(t, blocker.Rollback())
	r.call(t, "sketch") // queues behind the abandoned insert
	assert.Equal(t, 2, r.rows(t))
}

func TestEndedProposalsAreCountedAcrossReplicas(t *testing.T) {
	onEach(t, func(t *testing.T, db database) {
		now := time.Now()
		r := action.Record{
			Kind: action.KindProposal, ID: "00000000-0000-4000-8000-000000000001", Owner: action.Actor{Kind: mcp.CallerUser, ID: "ada"},
			State: action.Cancelled, ExpiresAt: now.Add(time.Minute), Data: []byte("{}"),
		}
		require.NoError(t, opened(t, db.Actions).Insert(t.Context(), r, action.Quota{}, now))
		kept, err := opened(t, db.Actions).(action.RecordCounter).CountRecords(t.Context(), r.Kind, r.Owner, now)
		require.NoError(t, err)
		assert.Equal(t, 1, kept)
	})
}
