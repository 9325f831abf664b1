package main

import (
	"flag"
	"fmt"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/internal/report"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func exportCommand() command {
	return command{
		name:    "export",
		usage:   []string{"[--portable] [--check] DIR"},
		summary: "Write every descriptor, resource template and schema to a folder.",
		help: `Export replaces and removes only files that it wrote, which ` + export.IndexFile + `
lists. If it fails, the earlier export stays as it was.

Examples:
  assetmcp export schemas
  assetmcp export --check schemas
  assetmcp export --portable --check schemas/portable --format json`,
		setUp: func(flags *flag.FlagSet) func(*console, []string) error {
			portable := portableFlag(flags)
			checkOnly := flags.Bool("check", false, "write nothing, and name the files that have drifted")
			return func(c *console, operands []string) error {
				if len(operands) != 1 || operands[0] == "" || operands[0] == source.Stdin {
					return wrongCall("give one folder")
				}
				e, err := currentExport(*portable)
				if err != nil {
					return err
				}
				if *checkOnly {
					return checkExport(c, e, operands[0])
				}
				return writeExport(c, e, operands[0])
			}
		},
	}
}

func currentExport(portable bool) (*export.Export, error) {
	var tools []mcp.Descriptor
	for _, f := range families() {
		descriptors, err := f.descriptors(portable)
		if err != nil {
			return nil, err
		}
		tools = append(tools, descriptors...)
	}
	schemas, err := recordSchemas()
	if err != nil {
		return nil, err
	}
	return export.New(export.Command, tools, model.ResourceTemplates(), schemas)
}

func checkExport(c *console, e *export.Export, dir string) error {
	drift, err := e.Check(dir)
	if err != nil {
		return source.InFile(dir, err)
	}
	summary := dir + " is up to date"
	if len(drift) > 0 {
		summary = fmt.Sprintf("%s: %s drifted; run the same command without --check", dir, report.Counted(len(drift), "file"))
	}
	if err = c.printDrift(drift, summary); err == nil && len(drift) > 0 {
		return errFindings
	}
	return err
}

func writeExport(c *console, e *export.Export, dir string) error {
	drift, err := e.Write(dir)
	if err != nil {
		return source.InFile(dir, err)
	}
	if c.format == formatJSON {
		return c.printDrift(drift, "")
	}
	removed := 0
	for _, d := range drift {
		if d.State == export.Stale {
			removed++
		}
	}
	c.line(fmt.Sprintf("%s: wrote %s, removed %d", dir, report.Counted(len(drift)-removed, "file"), removed))
	return nil
}
