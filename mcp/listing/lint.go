package listing

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/lint"
)

// A Finding is one thing in a listing that some client cannot take. Its Path is
// a JSON Pointer into the tool's descriptor.
type Finding struct {
	// Tool is the tool's name, or its index, as in "#3", if it has none. It is
	// empty for a finding about the whole listing.
	Tool string `json:"tool"`
	lint.Finding
}

// String returns the finding as one line.
func (f Finding) String() string {
	if f.Tool == "" {
		return f.Finding.String()
	}
	return fmt.Sprintf("tool %q: %v", f.Tool, f.Finding)
}

const (
	maxName        = 64
	maxCursorName  = 60 // the server's name and the tool's together
	minServerName  = 10 // the room that a tool's name should leave for the server's
	maxDescription = 2048

	nameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	everyClient    = "every client"
)

// Lint checks the tools against the known limits of real clients, and returns
// the findings in the order of the tools. Those of severity [lint.Error] keep
// a tool, or the whole server, from working in some client.
func Lint(l *Listing) []Finding {
	c := linter{names: make(map[string]bool), outputs: make(map[string]json.RawMessage)}
	for i, raw := range l.Tools {
		tool := members(raw)
		c.tool = label(tool, "name", i)
		if tool == nil {
			c.report(lint.Error, "", "malformed", "the descriptor is not an object", "list each tool as an object", everyClient)
			continue
		}
		c.name(tool.text("name"))
		c.description(tool)
		c.schemas(tool)
		c.fileParams(tool)
	}
	if l.NextCursor != "" {
		c.tool = ""
		c.report(lint.Warning, "", "partial-listing", "further pages were not checked", "join the pages into one list", everyClient)
	}
	return c.findings
}

// label names a descriptor by the key that identifies it, or else by its index.
func label(descriptor object, key string, index int) string {
	if name := descriptor.text(key); name != "" {
		return name
	}
	return fmt.Sprintf("#%d", index)
}

type linter struct {
	tool     string
	names    map[string]bool
	outputs  map[string]json.RawMessage // the first output schema with each $id
	findings []Finding
}

func (c *linter) report(severity lint.Severity, path, rule, message, cure string, clients ...string) {
	c.findings = append(c.findings, Finding{c.tool, lint.Finding{
		Path: path, Rule: rule, Severity: severity, Clients: clients, Message: message, Cure: cure,
	}})
}

func (c *linter) name(name string) {
	switch {
	case name == "" || len(name) > maxName || strings.Trim(name, nameCharacters) != "":
		c.report(lint.Error, "/name", "name", "one such name hides every tool of the server",
			fmt.Sprintf("use 1 to %d of A-Z, a-z, 0-9, _ and -", maxName), "Claude apps", "Cursor")
	case len(name) > maxCursorName-minServerName:
		c.report(lint.Warning, "/name", "name-length",
			fmt.Sprintf("the name takes %d of the %d characters that it shares with the server's", len(name), maxCursorName),
			"shorten the name", "Cursor")
	}
	if c.names[name] && name != "" {
		c.report(lint.Error, "/name", "duplicate-name", "an earlier tool has this name", "rename one of them", everyClient)
	}
	c.names[name] = true
}

func (c *linter) description(tool object) {
	text, ok := decode[string](tool["description"])
	if !ok && tool["description"] != nil {
		c.report(lint.Error, "/description", "malformed", "the description is not a string", "write a string, or leave it out", everyClient)
	}
	if len(text) > maxDescription {
		c.report(lint.Warning, "/description", "description-size",
			fmt.Sprintf("the description is %d bytes, and is cut at %d", len(text), maxDescription),
			"shorten it, and move details to the properties", "Claude Code")
	}
}

func (c *linter) schemas(tool object) {
	add := func(key string, check func(json.RawMessage) []lint.Finding) {
		for _, f := range check(tool[key]) {
			f.Path = "/" + key + f.Path
			c.findings = append(c.findings, Finding{c.tool, f})
		}
	}
	if tool["inputSchema"] == nil {
		c.report(lint.Error, "/inputSchema", "malformed", "there is no input schema", `give at least {"type": "object"}`, everyClient)
	} else {
		add("inputSchema", lint.Input)
	}
	output := tool["outputSchema"]
	if output == nil {
		return
	}
	add("outputSchema", lint.Output)
	id := members(output).text("$id")
	if first, taken := c.outputs[id]; !taken {
		c.outputs[id] = output
	} else if id != "" && !equal(first, output) {
		c.report(lint.Error, "/outputSchema/$id", "shared-id", "results are checked against another tool's schema, which has the same $id",
			"leave $id out, or give each schema its own", "TypeScript SDK")
	}
}

const fileParamsKey = "openai/fileParams"

func (c *linter) fileParams(tool object) {
	names, _ := decode[[]string](members(tool["_meta"])[fileParamsKey])
	if len(names) == 0 {
		return
	}
	properties := members(members(tool["inputSchema"])["properties"])
	for i, name := range names {
		if properties[name] == nil {
			c.report(lint.Error, fmt.Sprintf("%s/%d", pointer("/_meta", fileParamsKey), i), "file-param",
				"this is not a top-level property of the input", "move the file to the top level", "ChatGPT")
		}
	}
}
