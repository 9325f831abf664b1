package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
)

// routes mounts the actions and their drafts, and leaves the rest to next.
func routes(actions *action.Set, tokens *host.Tokens, next http.Handler) http.Handler {
	mux := http.NewServeMux()
	mount := func(pattern string, answer func(*http.Request, mcp.Caller) action.Response) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var caller mcp.Caller
			if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
				caller = tokens.Verify(strings.TrimSpace(token))
			}
			response := answer(r, caller)
			maps.Copy(w.Header(), response.Header)
			w.WriteHeader(response.Status)
			_, _ = w.Write(response.Body) // it fails only if the client has gone
		})
	}
	mount("POST /calculator/", func(r *http.Request, caller mcp.Caller) action.Response {
		return actions.Post(r.Context(), caller, r.URL.Path, r.Body)
	})
	mount("GET /extensions/{namespace}/drafts/{id}", func(r *http.Request, caller mcp.Caller) action.Response {
		return actions.GetDraft(r.Context(), caller, r.PathValue("namespace"), r.PathValue("id"))
	})
	mux.Handle(host.Path, next)
	mux.Handle(host.MetadataPath, next)
	return mux
}

func serveHTTP(ctx context.Context, addr string, actions *action.Set, reg *mcp.Registry, protocol http.Handler) error {
	name, port, err := net.SplitHostPort(addr)
	if err != nil {
		return fmt.Errorf("-http takes an address such as :8080: %w", err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(name, "127.0.0.1"), port))
	if err != nil {
		return err
	}
	defer listener.Close()
	origin, token, tokens := "http://"+listener.Addr().String(), rand.Text(), new(host.Tokens)
	tokens.Add(token, local)
	gate, err := host.Gate(origin, reg, tokens.Verify, protocol)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "bearer token: %s\nserving %s\n", token, origin+host.Path)

	server := &http.Server{Handler: routes(actions, tokens, gate), ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), action.Timeout)
		defer cancel()
		return server.Shutdown(grace)
	}
}
