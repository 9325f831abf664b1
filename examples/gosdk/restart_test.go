//go:build unix

package main

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
)

func TestReplicasLoseNoResultWhenTheDatabaseRestarts(t *testing.T) {
	const calls, outage = 40, 300 * time.Millisecond
	database := newPostgres(t)
	c := &cluster{t: t, database: database.url, runsFile: hosttest.File(t, ""), lease: 5 * time.Minute, patience: time.Minute}
	replicas := []replica{c.start(held), c.start(held)}

	answers := make([]answer, calls)
	var wg sync.WaitGroup
	defer wg.Wait()
	for i := range answers {
		wg.Go(func() {
			var err error
			answers[i], err = replicas[i%2].rebuild(t.Context(), fmt.Sprint("key-", i))
			assert.NoError(t, err)
		})
	}
	assert.Eventually(t, func() bool { return len(c.runs()) == calls }, time.Minute, 5*time.Millisecond)

	// Every run ends while there is nowhere to store its result.
	database.crash()
	c.release()
	time.Sleep(outage)
	database.start()
	wg.Wait()

	for i, first := range answers {
		key, other := fmt.Sprint("key-", i), replicas[(i+1)%2]
		again := other.mustRebuild(t, key)
		for range 20 { // each connection from before the restart may fail one call
			if again.refusal.Code == mcp.CodeUnavailable {
				again = other.mustRebuild(t, key)
			}
		}
		require.True(t, again.IdempotentReplay, "%s got %v", key, again)
		assert.Equal(t, first.OperationID, again.OperationID)
		assert.Len(t, c.runs()[key], 1)
	}
}

// A postgres is a server of the test's own, which only a socket in its folder reaches.
type postgres struct {
	t        *testing.T
	bin, dir string
	owner    *syscall.Credential // set under root, as whom the server refuses to run
	url      *url.URL
	server   *exec.Cmd
}

func newPostgres(t *testing.T) *postgres {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // where Debian keeps it
	if initdb, err := exec.LookPath("initdb"); err == nil {
		found = append(found, initdb)
	}
	if os.Getenv(hosttest.DatabaseVariable) == "" || len(found) == 0 {
		t.Skip("it needs PostgreSQL's initdb, and runs only if " + hosttest.DatabaseVariable + " is set")
	}
	dir, err := os.MkdirTemp("/tmp", "assetmcp-restart") // the server's user may be unable to enter TMPDIR
	require.NoError(t, err)
	p := &postgres{t: t, bin: filepath.Dir(found[len(found)-1]), dir: dir}
	p.url = &url.URL{Scheme: "postgres", Path: "/postgres", RawQuery: url.Values{"host": {dir}, "port": {"5432"}, "user": {"test"}}.Encode()}
	t.Cleanup(func() { p.crash(); assert.NoError(t, os.RemoveAll(dir)) })
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		require.NoError(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		require.NoError(t, os.Chown(dir, uid, gid))
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	output, err := p.command("initdb", "-D", "data", "-U", "test", "-A", "trust", "--no-sync").CombinedOutput()
	require.NoError(t, err, "%s", output)
	p.start()
	return p
}

func (p *postgres) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, name), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = p.dir, []string{"LC_ALL=C"}, &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}

func (p *postgres) start() {
	var log hosttest.Log
	server := p.command("postgres", "-D", "data", "-h", "", "-k", p.dir, "-c", "fsync=off")
	server.Stderr = &log
	require.NoError(p.t, server.Start())
	p.server = server
	require.Eventually(p.t, func() bool {
		conn, err := pgx.Connect(p.t.Context(), p.url.String())
		return err == nil && conn.Close(p.t.Context()) == nil
	}, time.Minute, 20*time.Millisecond, "%s", &log)
}

// crash stops the server at once, so that it must recover when it starts again.
func (p *postgres) crash() {
	if p.server != nil {
		assert.NoError(p.t, p.server.Process.Signal(syscall.SIGQUIT))
		_ = p.server.Wait() // its status says only that it was stopped
		p.server = nil
	}
}
