// Package stdio starts an MCP server as a child process, and asks it for its
// listing over standard input and output.
package stdio

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/mcp/internal/capture"
)

// A Result is what a server gave.
type Result struct {
	capture.Capture
	Stray  int    // lines on its standard output that were no message
	Stderr []byte // the end of what it wrote to standard error
}

// grace is how long a server has to end by itself once its input is closed.
const grace = time.Second

// List starts the command and returns every page of its tools, and of its
// resource templates if it has resources. It ends the server, and what that
// started, before it returns. The result is not nil, even with an error.
func List(ctx context.Context, version string, command []string) (*Result, error) {
	result := new(Result)
	// With pipes of our own, a child that the server leaves behind cannot keep Wait from returning.
	serverIn, toServer, err := os.Pipe()
	if err != nil {
		return result, err
	}
	defer serverIn.Close()
	defer toServer.Close()
	fromServer, serverOut, err := os.Pipe()
	if err != nil {
		return result, err
	}
	defer fromServer.Close()

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = serverIn, serverOut, tail{&result.Stderr}, grace
	isolate(cmd)
	err = cmd.Start()
	serverIn.Close()
	serverOut.Close()
	if err != nil {
		return result, fmt.Errorf("starting the server: %w", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	stop := context.AfterFunc(ctx, func() {
		kill(cmd)
		fromServer.Close()
		toServer.Close()
	})
	defer stop()

	err = newSession(fromServer, toServer, result).list(version)
	late := context.Cause(ctx)
	toServer.Close()
	timer := time.AfterFunc(grace, func() { kill(cmd) })
	exit := <-ended
	killed := !timer.Stop()
	kill(cmd) // whatever it left behind
	switch {
	case err != nil && late != nil:
		return result, late
	case err != nil && exit != nil && !killed:
		return result, fmt.Errorf("%w (%w)", err, exit)
	}
	return result, err
}

// A tail keeps the end of what is written to it.
type tail struct{ kept *[]byte }

func (t tail) Write(p []byte) (int, error) {
	const size = 4 << 10
	*t.kept = append(*t.kept, p...)
	*t.kept = slices.Delete(*t.kept, 0, max(0, len(*t.kept)-size))
	return len(p), nil
}
