package main

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

const conventions = `Flags may follow a file. A file named - is standard input.
Exit status: 0 fine, 1 findings, 2 a wrong call or an unreadable file.
`

func writeOverview(w io.Writer) {
	fmt.Fprint(w, "assetmcp prints, exports, compares and checks MCP tool contracts.\n\nCommands:\n")
	for _, cmd := range commands() {
		for _, usage := range cmd.usage {
			fmt.Fprintf(w, "  assetmcp %s %s\n", cmd.name, usage)
		}
		fmt.Fprintf(w, "      %s\n", cmd.summary)
	}
	fmt.Fprint(w, `
Examples:
  assetmcp export schemas
  assetmcp export --check schemas
  assetmcp diff released schemas
  assetmcp list -- ./my-server | assetmcp lint
  assetmcp validate --tool search_model_catalog arguments.json

Every command takes --format json, and --help for its flags and more examples.
"assetmcp --version" prints the version.
`+conventions)
}

func (cmd command) writeHelp(w io.Writer, flags *flag.FlagSet) {
	fmt.Fprintf(w, "%s\n\nUsage:\n", cmd.summary)
	for _, usage := range cmd.usage {
		fmt.Fprintf(w, "  assetmcp %s %s\n", cmd.name, usage)
	}
	fmt.Fprint(w, "\nFlags:\n")
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(table, "  --%s %s\t%s\n", f.Name, value, usage)
	})
	table.Flush()
	fmt.Fprintf(w, "\n%s\n\n%s", cmd.help, conventions)
}

// wrapped returns the names as indented lines that fit a terminal.
func wrapped(names []string) string {
	var text strings.Builder
	width := 0
	for _, name := range names {
		if width == 0 || width+len(name) > 77 {
			text.WriteString("\n ")
			width = 0
		}
		text.WriteString(" " + name)
		width += 1 + len(name)
	}
	return text.String()
}
