package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
)

// A console is the command's standard streams. Whatever comes from a file or an
// argument is written through its methods, so that it cannot steer a terminal.
type console struct {
	stdin  io.Reader
	stdout *bufio.Writer // keeps a write error for the final Flush
	stderr io.Writer
	json   bool
}

// line prints one line of a result.
func (c *console) line(text string) { fmt.Fprintln(c.stdout, visible(text)) }

// note prints one line that is not part of the result.
func (c *console) note(text string) { fmt.Fprintln(c.stderr, "assetmcp:", visible(text)) }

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

// report prints the items: as the list under key, or one to a line and then the
// summary. It returns errFindings if failed.
func report[T fmt.Stringer](c *console, key string, items []T, summary string, failed bool) error {
	if c.json {
		if err := c.printJSON(map[string][]T{key: items}); err != nil {
			return err
		}
	} else {
		for _, item := range items {
			c.line(item.String())
		}
		c.line(summary)
	}
	if failed {
		return errFindings
	}
	return nil
}

// visible writes control and formatting characters as JSON escapes, which leaves
// the meaning of a line of JSON as it was.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

const stdinPath = "-"

// onlyFile returns the one operand, or standard input if there is none.
func onlyFile(operands []string) (string, error) {
	switch len(operands) {
	case 0:
		return stdinPath, nil
	case 1:
		return operands[0], nil
	}
	return "", wrongCall("give one file at most")
}

// readJSON returns the JSON in a file or on standard input.
func (c *console) readJSON(path string) ([]byte, error) {
	r := c.stdin
	if path != stdinPath {
		f, err := os.Open(path)
		if err != nil && (strings.Contains(path, "://") || strings.Contains(path, "{")) {
			// Naming such a path could print a signed URL.
			return nil, errors.New("no such file; JSON or a URL cannot stand in its place, so pipe the JSON to standard input")
		} else if err != nil {
			return nil, inFile(path, err)
		}
		defer f.Close()
		r = f
	}
	data, err := jsonfile.Read(r)
	return data, inFile(path, err)
}

// inFile puts the file's name in front of err, unless that is nil.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if path == stdinPath {
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, export.Cause(err))
}
