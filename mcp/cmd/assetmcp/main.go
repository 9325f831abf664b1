// Assetmcp prints, exports, compares and checks MCP tool contracts, in CI or by hand.
//
//	assetmcp export schemas                # write every descriptor and schema
//	assetmcp export --check schemas        # fail if the folder has drifted
//	assetmcp diff released schemas         # fail if old clients could break
//	assetmcp list -- ./my-server | assetmcp lint --policy mcp-policy.json
//	assetmcp validate --tool search_model_catalog arguments.json
//
// The exit status is 0 if all is well, 1 for findings, and 2 for a wrong call or
// an unreadable file. "assetmcp COMMAND --help" shows flags and examples.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

const (
	exitOK       = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a command that has printed its findings.
var errFindings = errors.New("findings")

// A wrongCall is a mistake in the command line.
type wrongCall string

func (w wrongCall) Error() string { return string(w) }

type command struct {
	name, summary string
	usage         []string
	help          string
	formats       []string // beside text and json
	// setUp declares the flags, and returns what runs once they are parsed.
	setUp func(*flag.FlagSet) func(c *console, operands []string) error
}

func commands() []command {
	return []command{toolsCommand(), exportCommand(), diffCommand(), lintCommand(), validateCommand(), listCommand(), portableCommand(), rulesCommand()}
}

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &console{stdin: stdin, stdout: bufio.NewWriter(stdout), stderr: stderr}
	err := dispatch(c, args)
	if flushErr := c.stdout.Flush(); flushErr != nil {
		err = flushErr
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	}
	c.note(err.Error())
	return exitTrouble
}

func dispatch(c *console, args []string) error {
	if len(args) == 0 {
		writeOverview(c.stderr)
		return wrongCall("name a command")
	}
	name, args := args[0], args[1:]
	if name == "--version" || name == "-version" || name == "version" {
		c.line("assetmcp " + version())
		return nil
	}
	if isHelp(name) {
		if len(args) == 0 || isHelp(args[0]) {
			writeOverview(c.stdout)
			return nil
		}
		name, args = args[0], []string{"--help"}
	}
	cmd, err := choose("command", name, commands(), func(c command) string { return c.name })
	if err != nil {
		return err
	}
	err = cmd.run(c, args)
	if _, ok := errors.AsType[wrongCall](err); ok {
		return fmt.Errorf("%w (see assetmcp %s --help)", err, cmd.name)
	}
	return err
}

// version returns that of the module from which the command was built.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func isHelp(arg string) bool { return slices.Contains([]string{"help", "--help", "-help", "-h"}, arg) }

func (cmd command) run(c *console, args []string) error {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	formats := slices.Concat(cmd.formats, []string{formatText, formatJSON})
	choices := strings.Join(formats[:len(formats)-1], ", ") + " or " + formatJSON
	flags.StringVar(&c.format, "format", formatText, "print findings as `FORMAT`: "+choices+"; the default is text")
	action := cmd.setUp(flags)
	operands, err := parseAnywhere(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		cmd.writeHelp(c.stdout, flags)
		return nil
	case err != nil:
		return wrongCall(err.Error())
	case !slices.Contains(formats, c.format):
		return wrongCall("--format is " + choices)
	}
	return action(c, operands)
}

// parseAnywhere parses flags before, between and after the operands, up to "--".
func parseAnywhere(flags *flag.FlagSet, args []string) ([]string, error) {
	var operands, afterDashes []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, afterDashes = args[:i], args[i+1:]
	}
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			return append(operands, afterDashes...), nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

// choose returns the item of that name, or a wrong call that lists the names.
func choose[T any](kind, name string, items []T, nameOf func(T) string) (T, error) {
	names := namesOf(items, nameOf)
	if i := slices.Index(names, name); i >= 0 {
		return items[i], nil
	}
	var zero T
	return zero, wrongCall(fmt.Sprintf("unknown %s; choose from %s", kind, strings.Join(names, ", ")))
}

func namesOf[T any](items []T, nameOf func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	return names
}
