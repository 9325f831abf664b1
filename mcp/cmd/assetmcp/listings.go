package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/contracts/schema/lint"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

func lintCommand() command {
	return command{
		name:    "lint",
		usage:   []string{"[FILE]"},
		summary: "Check any server's tools/list against the limits of real clients.",
		help: `FILE is a tools/list result, bare or in a JSON-RPC response, or the folder of an
export or a snapshot. Errors give exit status 1; warnings alone do not.

Examples:
  assetmcp lint tools.json
  assetmcp tools --portable | assetmcp lint
  assetmcp lint testdata/tools --format json`,
		setUp: func(*flag.FlagSet) func(*console, []string) error { return runLint },
	}
}

func runLint(c *console, operands []string) error {
	path, err := onlyFile(operands)
	if err != nil {
		return err
	}
	s, err := c.readSource(path)
	if err != nil {
		return err
	}
	findings := listing.Lint(s.Listing)
	count := make(map[lint.Severity]int)
	for _, f := range findings {
		count[f.Severity]++
	}
	summary := fmt.Sprintf("%s: %s, %s", counted(len(s.Tools), "tool"), counted(count[lint.Error], "error"), counted(count[lint.Warning], "warning"))
	return report(c, "findings", findings, summary, count[lint.Error] > 0)
}

func diffCommand() command {
	return command{
		name:    "diff",
		usage:   []string{"OLD NEW"},
		summary: "Class each change between two exports or two tools/list files.",
		help: `A change is breaking, unsure, additive or prose, for a client that still holds
OLD. The first two give exit status 1. Between a file and an export, only what
the file lists is compared.

Examples:
  assetmcp diff released schemas
  assetmcp diff old-tools.json new-tools.json --format json
  assetmcp tools | assetmcp diff tools.json -`,
		setUp: func(*flag.FlagSet) func(*console, []string) error { return runDiff },
	}
}

func runDiff(c *console, operands []string) error {
	if len(operands) != 2 {
		return wrongCall("give OLD and NEW")
	}
	if operands[0] == stdinPath && operands[1] == stdinPath {
		return wrongCall("only one of OLD and NEW can be standard input")
	}
	before, err := c.readSource(operands[0])
	if err != nil {
		return err
	}
	after, err := c.readSource(operands[1])
	if err != nil {
		return err
	}
	var changes []export.Change
	if before.export != nil && after.export != nil {
		changes = export.Diff(before.export, after.export)
	} else {
		changes = export.DiffListings(before.comparableTo(after), after.comparableTo(before))
	}
	count, failed := make(map[diff.Class]int), false
	for _, change := range changes {
		count[change.Class]++
		failed = failed || !change.Class.Safe()
	}
	summary := fmt.Sprintf("%s: %d breaking, %d unsure, %d additive, %d prose",
		counted(len(changes), "change"), count[diff.Breaking], count[diff.Unsure], count[diff.Additive], count[diff.Prose])
	if len(changes) == 0 {
		summary = "no changes"
	}
	return report(c, "changes", changes, summary, failed)
}

// A source is a listing, and the export that it came from, if any.
type source struct {
	*listing.Listing
	export *export.Export
}

func (c *console) readSource(path string) (source, error) {
	if info, err := os.Stat(path); path != stdinPath && err == nil && info.IsDir() {
		e, err := export.Read(path)
		if err != nil {
			return source{}, inFile(path, err)
		}
		return source{e.Listing(), e}, nil
	}
	data, err := c.readJSON(path)
	if err != nil {
		return source{}, err
	}
	l, err := listing.Parse(data)
	return source{Listing: l}, inFile(path, err)
}

// comparableTo cuts an export down to the lists that the other side, a file, has.
// A tools/list result does not say that the templates are gone.
func (s source) comparableTo(other source) *listing.Listing {
	l := *s.Listing
	switch {
	case s.export == nil:
	case other.Templates == nil:
		l.Templates = nil
	case other.Tools == nil:
		l.Tools = nil
	}
	return &l
}
