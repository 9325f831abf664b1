package listing

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/lint"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/internal/tree"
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
	maxListing     = 1_000_000

	nameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
)

// Lint checks the tools against the known limits of real clients (see [Rules]),
// and returns the findings in the order of the tools. Those of severity
// [lint.Error] keep a tool, or the whole server, from working in some client.
//
// About 4,000 findings of a rule are listed, and then one that says so.
func Lint(l *Listing) []Finding {
	c := linter{names: make(map[string]bool), outputs: make(map[string]string)}
	for i, raw := range l.Tools {
		tool := members(raw)
		c.tool = tree.Clip(label(tool, "name", i))
		if tool == nil {
			c.report(notADescriptor, "", "the descriptor is not an object")
			continue
		}
		c.name(tool)
		c.description(tool)
		c.fields(tool, descriptorFields())
		c.schemas(tool)
		c.fileParams(tool)
	}
	c.tool = ""
	c.whole(l)
	return c.findings
}

// label names a descriptor by the key that identifies it, or else by its index.
func label(descriptor object, key string, index int) string {
	if name := descriptor.text(key); name != "" {
		return name
	}
	return "#" + strconv.Itoa(index)
}

type linter struct {
	tool     string
	names    map[string]bool
	outputs  map[string]string // by $id, the key of the first output schema that has it
	findings []Finding
	quota    tree.Quota
}

func (c *linter) report(r *lint.Rule, path, message string) {
	c.add(lint.Finding{Path: path, Rule: r.Name, Severity: r.Severity, Clients: r.Clients, Message: message, Cure: r.Cure})
}

func (c *linter) add(f lint.Finding) {
	kind := f.Rule + string(f.Severity) + strings.Join(f.Clients, "")
	if c.quota.Full(kind) {
		return
	}
	f.Clients = slices.Clone(f.Clients)
	finding := Finding{c.tool, f}
	if !c.quota.Admit(kind, len(c.tool)+len(f.Path)) {
		finding.Tool, finding.Path, finding.Message = "", tree.UnlistedPath, tree.UnlistedMessage
	}
	c.findings = append(c.findings, finding)
}

// whole checks what belongs to no one tool.
func (c *linter) whole(l *Listing) {
	for _, extras := range l.Extras {
		c.fields(members(extras), resultFields())
	}
	size := 0
	for _, raw := range l.Tools {
		compact, _ := jsonx.AppendFormat(nil, raw) // what is no JSON has a finding already
		size += len(compact)
	}
	if size > maxListing {
		c.report(listingSize, "", fmt.Sprintf("the tools take %d bytes, which crowds a model's context", size))
	}
	if l.NextCursor != "" {
		c.report(partialListing, "", "further pages were not checked")
	} else if len(l.Tools) == 0 && (l.Tools != nil || len(l.Templates) == 0) {
		c.report(emptyListing, "", "no tool is listed, so nothing was checked")
	}
}

func (c *linter) name(tool object) {
	name, ok := decode[string](tool["name"])
	switch {
	case !ok:
		c.report(unnamed, "/name", "the name is missing, or is not a string")
	case name == "" || len(name) > maxName || strings.Trim(name, nameCharacters) != "":
		c.report(badName, "/name", "one such name hides every tool of the server")
	case len(name) > maxCursorName-minServerName:
		c.report(nameLength, "/name", fmt.Sprintf("the name takes %d of the %d characters that it shares with the server's", len(name), maxCursorName))
	}
	if c.names[name] && name != "" {
		c.report(duplicateName, "/name", "an earlier tool has this name")
	}
	c.names[name] = true
}

func (c *linter) description(tool object) {
	switch text, ok := decode[string](tool["description"]); {
	case !ok && tool["description"] != nil:
		c.report(notADescriptor, "/description", "the description is not a string")
	case ok && strings.TrimSpace(text) == "":
		c.report(emptyDescription, "/description", "the description is empty")
	case len(text) > maxDescription:
		c.report(descriptionSize, "/description", fmt.Sprintf("the description is %d bytes, and is cut at %d", len(text), maxDescription))
	}
}

func (c *linter) schemas(tool object) {
	add := func(key string, check func(json.RawMessage) []lint.Finding) {
		for _, f := range check(tool[key]) {
			f.Path = "/" + key + f.Path
			c.add(f)
		}
	}
	if tool["inputSchema"] == nil {
		c.report(noInput, "/inputSchema", "there is no input schema")
	} else {
		add("inputSchema", lint.Input)
	}
	if tool["outputSchema"] != nil {
		add("outputSchema", lint.Output)
		c.sharedIDs(tool["outputSchema"])
	}
}

func (c *linter) sharedIDs(output json.RawMessage) {
	doc, err := tree.ParseDocument(output)
	if err != nil {
		return
	}
	var top *tree.Path
	tree.Walk(top.To("outputSchema"), doc.Root, func(path *tree.Path, s *tree.Value) {
		shared := false
		for _, id := range doc.Addresses(s) {
			if first, taken := c.outputs[id]; !taken {
				c.outputs[id] = s.Key()
			} else if first != s.Key() {
				shared = true
			}
		}
		if shared {
			c.report(sharedID, path.To("$id").String(), "results are checked against another tool's schema, which has the same $id")
		}
	})
}
