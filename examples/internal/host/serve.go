package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

// Path is where a host serves the protocol.
const Path = "/mcp"

// SessionTimeout is how long a host keeps a session that nobody uses.
const SessionTimeout = 30 * time.Minute

type webFlags struct{ addr, tokens, origin string }

func (p Program) serveHTTP(ctx context.Context, web webFlags, opts *mcp.Options, families []mcp.Family, stderr io.Writer) error {
	origin := strings.TrimSuffix(web.origin, "/")
	if u, err := url.Parse(origin); origin != "" && (err != nil || origin != "https://"+u.Host && origin != "http://"+u.Host) {
		return errors.New("-origin takes a scheme and a host alone, such as https://assets.example.com")
	}
	listener, err := listen(web.addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	local := "http://" + listener.Addr().String()

	gateOpts := mcphttp.Options{Resource: cmp.Or(origin, local) + Path}
	if p.Gate != nil {
		if err := p.Gate(ctx, &gateOpts); err != nil {
			return err
		}
	}
	if gateOpts.Verify == nil {
		if gateOpts.Verify, err = ownTokens(web.tokens, p.Local, stderr); err != nil {
			return err
		}
	} else if web.tokens != "" {
		return errors.New("-tokens cannot be used beside another source of tokens")
	}
	opts.ResourceMetadata = mcphttp.MetadataURL(gateOpts.Resource)
	reg, err := mcp.NewRegistry(opts, families...)
	if err != nil {
		return err
	}
	gate, err := mcphttp.NewGate(reg, gateOpts)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	gate.Mount(mux, p.SDK.Handler(reg, p.Review != nil && p.Review.Approval))
	if p.Routes != nil {
		p.Routes(mux, gate)
	}
	fmt.Fprintln(stderr, "serving", local+Path)
	return serve(ctx, listener, mux)
}

// listen takes an address with no host for loopback, not for every interface.
func listen(addr string) (net.Listener, error) {
	name, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("-http takes an address such as :8080: %w", err)
	}
	return net.Listen("tcp", net.JoinHostPort(cmp.Or(name, "127.0.0.1"), port))
}

// serve answers until ctx ends, then gives running calls a while to finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      5 * time.Minute, // a handler may take four
		IdleTimeout:       2 * time.Minute,
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil // a client's stream of notifications never ends by itself
}
