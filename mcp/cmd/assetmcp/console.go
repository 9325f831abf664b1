package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
	"github.com/assetmcp/assetmcp/mcp/internal/report"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
)

// A console is the command's standard streams. Whatever comes from a file or an
// argument is written through its methods, so that it cannot steer a terminal.
type console struct {
	stdin  io.Reader
	stdout *bufio.Writer // keeps a write error for the final Flush
	stderr io.Writer
	format string
}

// The values of --format. Every command takes the first two.
const (
	formatText     = "text"
	formatJSON     = "json"
	formatGitHub   = "github"
	formatMarkdown = "markdown"
)

// line prints one line of a result.
func (c *console) line(text string) { fmt.Fprintln(c.stdout, report.Visible(text)) }

func (c *console) lines(lines []string) {
	for _, line := range lines {
		c.line(line)
	}
}

// note prints one line that is not part of the result.
func (c *console) note(text string) { fmt.Fprintln(c.stderr, "assetmcp:", report.Visible(text)) }

// printJSON prints v, indented.
func (c *console) printJSON(v any) error {
	data, err := jsonx.Marshal(v)
	if err == nil {
		data, err = jsonfile.Indent(data)
	}
	for line := range strings.Lines(string(data)) {
		c.line(strings.TrimSuffix(line, "\n"))
	}
	return err
}

// printDrift prints the files as a list under "drift", or one to a line and then the summary.
func (c *console) printDrift(drift []export.Drift, summary string) error {
	if c.format == formatJSON {
		return c.printJSON(map[string][]export.Drift{"drift": drift})
	}
	for _, d := range drift {
		c.line(d.String())
	}
	c.line(summary)
	return nil
}

// onlyFile returns the one operand, or standard input if there is none.
func onlyFile(operands []string) (string, error) {
	switch len(operands) {
	case 0:
		return source.Stdin, nil
	case 1:
		return operands[0], nil
	}
	return "", wrongCall("give one file at most")
}

// readJSON returns the JSON in a file or on standard input.
func (c *console) readJSON(path string) ([]byte, error) {
	data, err := source.ReadFile(c.stdin, path)
	if err != nil {
		return nil, err
	}
	data, err = jsonfile.Decode(data)
	return data, source.InFile(path, err)
}

// readSource returns the listing at the paths, or on standard input if there are none.
func (c *console) readSource(paths ...string) (*source.Source, error) {
	if len(paths) == 0 {
		paths = []string{source.Stdin}
	}
	return source.Read(c.stdin, paths...)
}
