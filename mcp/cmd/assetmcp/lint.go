package main

import (
	"flag"
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/lint"
	"github.com/assetmcp/assetmcp/mcp/internal/policy"
	"github.com/assetmcp/assetmcp/mcp/internal/report"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

const listingHelp = `A listing is a tools/list result, bare or in a JSON-RPC response; one descriptor;
several of these as an array, JSON Lines or an event stream; a folder of such
files, or a quoted pattern that matches them; or an export or a snapshot.`

func lintCommand() command {
	return command{
		name:    "lint",
		usage:   []string{"[--policy FILE] [LISTING...]"},
		summary: "Check any server's tools against the limits of real clients.",
		formats: reviewFormats,
		help: listingHelp + `
Several listings are joined. Errors give exit status 1; warnings alone do not.

Clients:` + wrapped(policy.Clients()) + `

Examples:
  assetmcp lint tools.json
  assetmcp tools --portable | assetmcp lint
  assetmcp lint __toolsnaps__ --clients claude-code,openai --off unseen-rule
  assetmcp lint tools.json --policy mcp-policy.json --write-baseline
  assetmcp lint testdata/tools --format json`,
		setUp: func(flags *flag.FlagSet) func(*console, []string) error {
			r := newJudging(flags, "error (the default), warning or never")
			flags.Func("clients", "check only the limits of the clients `NAMES`, separated by commas", appendNames(&r.flags.Clients))
			return func(c *console, operands []string) error {
				p, err := r.policy(func(f *policy.FailOn) *string { return &f.Lint })
				if err != nil {
					return err
				}
				s, err := c.readSource(operands...)
				if err != nil {
					return err
				}
				return r.finish(c, p, func() *report.Report { return p.Lint(s.Listing) }, s)
			}
		},
	}
}

func diffCommand() command {
	return command{
		name:    "diff",
		usage:   []string{"[--policy FILE] OLD NEW"},
		summary: "Class each change between two listings or two exports.",
		formats: reviewFormats,
		help: `A change is breaking, unsure, additive or prose, for a client that still holds
OLD. The first two give exit status 1. Between a file and an export, only what
the file lists is compared.

` + listingHelp + `

Rules, for --off and --accept:` + wrapped(report.DiffRules()) + `

Examples:
  assetmcp diff released schemas
  assetmcp diff old-tools.json new-tools.json --policy mcp-policy.json --format markdown
  assetmcp tools | assetmcp diff tools.json -`,
		setUp: func(flags *flag.FlagSet) func(*console, []string) error {
			r := newJudging(flags, "breaking, unsure (the default), additive, prose or never")
			flags.BoolVar(&r.flags.Literal, "literal", false, "judge schemas only by the values that fit them, not by the properties that they declare")
			return func(c *console, operands []string) error { return runDiff(c, r, operands) }
		},
	}
}

func runDiff(c *console, r *judging, operands []string) error {
	if len(operands) != 2 {
		return wrongCall("give OLD and NEW")
	}
	if operands[0] == source.Stdin && operands[1] == source.Stdin {
		return wrongCall("only one of OLD and NEW can be standard input")
	}
	p, err := r.policy(func(f *policy.FailOn) *string { return &f.Diff })
	if err != nil {
		return err
	}
	before, err := c.readSource(operands[0])
	if err != nil {
		return err
	}
	after, err := c.readSource(operands[1])
	if err != nil {
		return err
	}
	changes := source.Diff(before, after, p.Literal)
	return r.finish(c, p, func() *report.Report { return p.Diff(changes) }, after, before)
}

func rulesCommand() command {
	return command{
		name:    "rules",
		usage:   []string{"[--format json]"},
		summary: "Print lint's rules, each with its source and when it was seen.",
		help: `Examples:
  assetmcp rules --format json`,
		setUp: func(*flag.FlagSet) func(*console, []string) error {
			return func(c *console, operands []string) error {
				if len(operands) > 0 {
					return wrongCall("rules takes only flags")
				} else if c.format == formatJSON {
					return c.printJSON(map[string][]lint.Rule{"rules": listing.Rules()})
				}
				for _, r := range listing.Rules() {
					c.line(fmt.Sprintf("%s (%s; %s): %s.", r.Name, r.Severity, strings.Join(r.Clients, ", "), r.Limit))
					c.line(fmt.Sprintf("    Source: %s; %s", r.Source, r.Seen))
				}
				return nil
			}
		},
	}
}
