package hosttest

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	asHost = "ASSETMCP_TEST_AS_HOST"

	// DatabaseVariable chooses a host's replay store.
	DatabaseVariable = "ASSETMCP_POSTGRES_URL"
)

// Main is the TestMain of a host: it runs the tests or, in a process that they
// have started, the host's main.
func Main(m *testing.M, main func()) {
	if os.Getenv(asHost) != "" {
		main()
	} else {
		m.Run()
	}
}

// A Process is the host under test, running as a command. It has no database
// unless its environment is given one, and is killed when the test ends.
type Process struct {
	*exec.Cmd
	Log Log // its standard error
}

// Command returns a process that has not started.
func Command(t *testing.T, args ...string) *Process {
	self, err := os.Executable()
	require.NoError(t, err)
	p := &Process{Cmd: exec.CommandContext(t.Context(), self, args...)}
	p.Env, p.Stderr = append(os.Environ(), asHost+"=1", DatabaseVariable+"="), &p.Log
	t.Cleanup(func() {
		_ = p.Wait() // killed, or waited for already
		assert.NotContains(t, p.Log.String(), "DATA RACE")
	})
	return p
}

// Serve starts a process on a free loopback port and waits until it serves.
// The token is empty if the process made none.
func Serve(t *testing.T, env []string, args ...string) (p *Process, url, token string) {
	p = Command(t, append([]string{"-http", ":0"}, args...)...)
	p.Env = append(p.Env, env...)
	require.NoError(t, p.Start())
	url, token = p.Log.Serving(t)
	return p, url, token
}

// A Log collects what a host prints. It is safe for concurrent use.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// Await waits for a match of pattern, and returns it with its submatches.
func (l *Log) Await(t *testing.T, pattern string) []string {
	t.Helper()
	re := regexp.MustCompile(pattern)
	require.Eventually(t, func() bool { return re.MatchString(l.String()) }, time.Minute, 5*time.Millisecond, "no %s in: %s", pattern, l)
	return re.FindStringSubmatch(l.String())
}

// Serving waits until the host serves, and returns what it has printed.
func (l *Log) Serving(t *testing.T) (url, token string) {
	t.Helper()
	match := l.Await(t, `(?:bearer token: (\S+)\n)?serving (\S+)\n`)
	return match[2], match[1]
}

// Database returns the URL of an empty schema that is dropped when the test
// ends. Without a database it skips the test.
func Database(t *testing.T) *url.URL {
	base := os.Getenv(DatabaseVariable)
	if base == "" {
		t.Skip(DatabaseVariable + " is not set")
	}
	u, err := url.Parse(base)
	require.True(t, err == nil && u.Scheme != "", DatabaseVariable+" must be a postgres:// URL")
	run := func(statement string) {
		conn, err := pgx.Connect(context.Background(), base)
		require.NoError(t, err)
		defer conn.Close(context.Background())
		_, err = conn.Exec(context.Background(), statement)
		require.NoError(t, err)
	}
	query, schema := u.Query(), "test_"+strings.ToLower(rand.Text())
	run("CREATE SCHEMA " + schema)
	t.Cleanup(func() { run("DROP SCHEMA " + schema + " CASCADE") })
	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	return u
}
