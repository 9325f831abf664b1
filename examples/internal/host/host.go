// Package host is what the example hosts share: their flags, and serving a
// registry on standard input and output or on HTTP behind bearer tokens.
//
//	host.Program{SDK: gosdkhost.New("studio"), Local: caller, Families: families}.Main()
package host

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

// An SDK puts a registry on a transport.
type SDK interface {
	// ServeStream serves one caller, a message to a line, until in or ctx ends.
	ServeStream(ctx context.Context, reg *mcp.Registry, caller mcp.Caller, in io.ReadCloser, out io.WriteCloser) error

	// Handler returns streamable HTTP that takes each request's caller from
	// [mcphttp.Caller]. With sessions, clients of the older protocol get one,
	// which they need in order to be asked a question.
	Handler(reg *mcp.Registry, sessions bool) http.Handler
}

// A Program is an example host.
type Program struct {
	SDK SDK

	// Local is the caller on standard input and output, and the holder of the
	// token that is made when -http has no -tokens.
	Local mcp.Caller

	// Flags, if set, declares the program's own flags.
	Flags func(*flag.FlagSet)

	// Families returns the tools, once the flags are parsed. Its context ends
	// when serving has.
	Families func(context.Context) ([]mcp.Family, error)

	// Review, if set, gives the program the flags -card and -approval, and has
	// their values by the time that Families runs.
	Review *Review

	// Options, if set, changes the registry's options, after Families. They
	// already hold the values of the flags, and an observer that logs failures.
	Options func(*mcp.Options)

	// Gate, if set, changes the gate's options under -http. If it sets Verify,
	// the host takes no tokens of its own.
	Gate func(context.Context, *mcphttp.Options) error

	// Routes, if set, adds the program's own routes under -http, after Families.
	// Those that need a token go through the gate's Protect.
	Routes func(*http.ServeMux, *mcphttp.Gate)

	// Close, if set, runs when serving has ended, if Families succeeded. The
	// context that Families got is still live.
	Close func()
}

// Review says how a person takes part in confirming a model.
type Review struct {
	Card     bool // clients show the review card
	Approval bool // a confirm runs only after the person accepts it
}

// ErrDone is what Families returns to end the program well, without serving.
var ErrDone = errors.New("nothing to serve")

// errUsage is a wrong command line, which has been reported.
var errUsage = errors.New("wrong usage")

// Main runs the program as a command, until it is interrupted.
func (p Program) Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := p.Run(ctx, os.Args[1:], os.Stderr)
	stop()
	if errors.Is(err, errUsage) {
		os.Exit(2)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Run serves as args say, until ctx ends.
func (p Program) Run(ctx context.Context, args []string, stderr io.Writer) error {
	var web webFlags
	opts := &mcp.Options{Observe: Observer(slog.New(slog.NewTextHandler(stderr, nil)))}
	flags := flag.NewFlagSet(filepath.Base(os.Args[0]), flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&web.addr, "http", "", "serve HTTP at `ADDR`, not standard input and output; :8080 means 127.0.0.1:8080")
	flags.StringVar(&web.tokens, "tokens", "", "with -http, accept the bearer tokens in `FILE`; without it one is made and printed")
	flags.StringVar(&web.origin, "origin", "", "with -http behind a proxy, the `URL` that clients use, such as https://assets.example.com")
	flags.BoolVar(&opts.Portable, "portable", false, "list the tools in the form that every client accepts")
	flags.BoolVar(&opts.Repair, "repair", false, "mend the slips that models make in arguments")
	if p.Review != nil {
		flags.BoolVar(&p.Review.Card, "card", false, "have clients show a card on which a person reviews each candidate")
		flags.BoolVar(&p.Review.Approval, "approval", false, "ask the person, through the client, before confirming a candidate")
	}
	if p.Flags != nil {
		p.Flags(flags)
	}
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return nil
	case err != nil:
		return errUsage
	case flags.NArg() > 0 || web.addr == "" && web != webFlags{}:
		fmt.Fprintln(stderr, "only flags are taken, and -tokens and -origin need -http")
		flags.Usage()
		return errUsage
	}

	// The stores must outlast the calls that are still running when ctx ends.
	storesCtx, closeStores := context.WithCancel(context.WithoutCancel(ctx))
	defer closeStores()
	stopWatching := context.AfterFunc(ctx, closeStores)
	families, err := p.Families(storesCtx)
	if stopWatching(); errors.Is(err, ErrDone) {
		return nil
	} else if err != nil {
		return err
	}
	if p.Close != nil {
		defer p.Close()
	}
	if p.Options != nil {
		p.Options(opts)
	}
	if web.addr != "" {
		return p.serveHTTP(ctx, web, opts, families, stderr)
	}
	reg, err := mcp.NewRegistry(opts, families...)
	if err != nil {
		return err
	}
	if err := p.SDK.ServeStream(ctx, reg, p.Local, os.Stdin, os.Stdout); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// Observer logs what a client is not told: repairs, and why a request failed.
func Observer(log *slog.Logger) func(context.Context, mcp.Event) {
	return func(ctx context.Context, e mcp.Event) {
		if len(e.Repairs) > 0 {
			log.InfoContext(ctx, "repaired", "tool", e.Tool, "changes", e.Repairs)
		}
		if e.Code == mcp.CodeUnavailable || e.Code == mcp.CodeOutcomeUnknown {
			log.ErrorContext(ctx, "failed", "method", e.Method, "tool", e.Tool, "code", e.Code, "cause", e.Cause)
		}
	}
}

// ReadText reads a text file as UTF-8, even if it was saved on Windows with a
// byte-order mark or as UTF-16.
func ReadText(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}
