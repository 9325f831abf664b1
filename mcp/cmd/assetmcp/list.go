package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema/lint"
	"github.com/assetmcp/assetmcp/mcp/internal/report"
	"github.com/assetmcp/assetmcp/mcp/internal/rewrite"
	"github.com/assetmcp/assetmcp/mcp/internal/stdio"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

// A printedListing is a tools/list result that may have the templates too.
type printedListing struct {
	Tools      []json.RawMessage `json:"tools"`
	Templates  []json.RawMessage `json:"resourceTemplates,omitzero"`
	NextCursor json.RawMessage   `json:"nextCursor,omitzero"`
	Meta       json.RawMessage   `json:"_meta,omitzero"`
	Losses     []rewrite.Loss    `json:"losses,omitzero"`
}

func listCommand() command {
	return command{
		name:    "list",
		usage:   []string{"[--timeout DURATION] -- COMMAND [ARGUMENT...]"},
		summary: "Start a server on standard input and output, and print all that it lists.",
		help: `The server gets this command's environment, is asked for every page of its
tools and resource templates, and is then ended. No tool is called. If it fails,
the end of its standard error is shown.

Examples:
  assetmcp list -- ./my-server --stdio > tools.json
  assetmcp list --timeout 2m -- ./my-server > tools.json`,
		setUp: func(flags *flag.FlagSet) func(*console, []string) error {
			timeout := flags.Duration("timeout", 30*time.Second, "give up after `DURATION`, such as 30s (the default) or 2m")
			return func(c *console, operands []string) error {
				if len(operands) == 0 || *timeout <= 0 {
					return wrongCall("give the server's command after --, and a time limit above zero")
				}
				return runList(c, operands, *timeout)
			}
		},
	}
}

func runList(c *console, command []string, timeout time.Duration) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the server did not finish its listing within the time limit of %v", timeout))
	defer cancel()
	got, err := stdio.List(ctx, version(), command)
	if got.Stray > 0 {
		c.note(fmt.Sprintf("the server's standard output had %s that held no JSON-RPC message", report.Counted(got.Stray, "line")))
	}
	if err != nil {
		for line := range strings.Lines(string(got.Stderr)) {
			c.note("the server said: " + strings.TrimRight(line, "\r\n"))
		}
		return err
	}
	out := printedListing{Tools: got.Tools.JSON, Templates: got.Templates.JSON}
	for _, extras := range got.Extras { // kept, so that lint sees what a client would
		if err := json.Unmarshal(extras, &out); err != nil {
			return errors.New("the server's result cannot be read")
		}
	}
	return c.printJSON(out)
}

func portableCommand() command {
	return command{
		name:    "portable",
		usage:   []string{"[--all] [LISTING...]"},
		summary: "Print any listing in the form that every client accepts.",
		help: `The portable form is looser, so go on checking calls against the original. What
it dropped or shortened goes to standard error, or with --format json under the
key "losses". A tool that has no portable form gives exit status 1.

` + listingHelp + `

Examples:
  assetmcp portable tools.json > portable.json
  assetmcp portable __toolsnaps__ --format json`,
		setUp: func(flags *flag.FlagSet) func(*console, []string) error {
			all := flags.Bool("all", false, "name every loss, without grouping repeats")
			return func(c *console, operands []string) error { return runPortable(c, operands, *all) }
		},
	}
}

func runPortable(c *console, operands []string, all bool) error {
	s, err := c.readSource(operands...)
	if err != nil {
		return err
	}
	tools, losses := rewrite.Tools(s.Tools)
	out := printedListing{Tools: tools, Templates: s.Templates}
	if s.NextCursor != "" {
		out.NextCursor, _ = json.Marshal(s.NextCursor) // a string always encodes
	}
	if c.format == formatJSON {
		out.Losses = append([]rewrite.Loss{}, losses...)
	} else {
		for _, line := range rewrite.Lines(losses, all) {
			c.note(line)
		}
	}
	if slices.ContainsFunc(listing.Lint(&listing.Listing{Tools: tools}), func(f listing.Finding) bool { return f.Severity == lint.Error }) {
		c.note("some errors cannot be cured by a rewrite; lint the result to see them")
	}
	if err = c.printJSON(out); err == nil && slices.ContainsFunc(losses, func(l rewrite.Loss) bool { return l.Kind == rewrite.Failed }) {
		return errFindings
	}
	return err
}
