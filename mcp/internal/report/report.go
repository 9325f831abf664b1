// Package report writes lint's findings and diff's changes for a reviewer, a
// program, GitHub's annotations and a pull request's summary.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/contracts/schema/lint"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

// An Item is a finding or a change.
type Item struct {
	source.Subject
	source.Location
	Path, Rule, Message string
	Level               string // a severity or a class
	Fails               bool   // the policy fails on it
	Reason              string // why the policy accepts it, if it does

	Finding  *listing.Finding // one of these two is set
	Change   *export.Change
	evidence *lint.Rule
}

func (i Item) String() string {
	if i.Finding != nil {
		return i.Finding.String()
	}
	return i.Change.String()
}

// Findings returns the items for lint's findings.
func Findings(findings []listing.Finding) []Item {
	rules := listing.Rules()
	items := make([]Item, len(findings))
	for i := range findings {
		f := &findings[i]
		items[i] = Item{Subject: source.Subject{Tool: f.Tool}, Path: f.Path, Rule: f.Rule, Message: f.Message, Level: string(f.Severity), Finding: f}
		if at := slices.IndexFunc(rules, func(r lint.Rule) bool {
			return r.Name == f.Rule && r.Cure == f.Cure && slices.Equal(r.Clients, f.Clients)
		}); at >= 0 {
			items[i].evidence = &rules[at]
		}
	}
	return items
}

// Changes returns the items for diff's changes.
func Changes(changes []export.Change) []Item {
	items := make([]Item, len(changes))
	for i := range changes {
		c := &changes[i]
		subject := source.Subject{Tool: c.Tool, Template: c.Template, Schema: c.Schema}
		items[i] = Item{Subject: subject, Path: c.Path, Rule: ruleOf(c), Message: c.Message, Level: string(c.Class), Change: c}
	}
	return items
}

// DiffRules are the names by which a policy speaks of changes. Each is a part
// of a listing.
func DiffRules() []string {
	return []string{"tools", "input", "output", "hints", "access", "metadata", "records", "incomplete"}
}

func ruleOf(c *export.Change) string {
	switch key, _, _ := strings.Cut(strings.TrimPrefix(c.Path, "/"), "/"); {
	case c.Schema != "":
		return "records"
	case c.Tool == "" && c.Template == "":
		return "incomplete"
	case c.Path == "":
		return "tools"
	case key == "inputSchema":
		return "input"
	case key == "outputSchema":
		return "output"
	case key == "annotations":
		return "hints"
	case c.Class == diff.Breaking || c.Class == diff.Additive || isAccessKey(c.Path):
		return "access"
	}
	return "metadata"
}

// isAccessKey reports whether a path is under a key that says who may call a tool.
func isAccessKey(path string) bool {
	return slices.ContainsFunc([]string{"securitySchemes", "requiredOAuthScopes", "requiredCapability", "featureFlags", "rollout", "authenticated"},
		func(key string) bool { return strings.Contains(path, key) })
}

// A Report is the result of lint or diff under a policy.
type Report struct {
	Command  string // lint or diff
	Tools    int    // how many were linted
	Open     []Item // neither accepted nor left out
	Accepted []Item
	LeftOut  int // of a rule that is off, or a client that does not matter
	Stale    []Entry
	Policy   string // the path of the policy's file, if any
	Failed   bool
}

// An Entry of a policy accepts the items that match all that it gives.
type Entry struct {
	Rule string `json:"rule"`
	source.Subject
	Path    *string `json:"path,omitzero"` // empty is the root, so nil is any
	Message string  `json:"message,omitzero" minLength:"1"`
	Reason  string  `json:"reason"`
}

func (e Entry) String() string {
	text := "rule " + e.Rule
	if kind, name := describe(e.Subject); name != "" {
		text += fmt.Sprintf(", %s %q", kind, name)
	}
	if e.Path != nil {
		text += fmt.Sprintf(", at %q", *e.Path)
	}
	return text
}

const staleWords = "an accepted entry matches nothing any more, and can be removed"

func describe(s source.Subject) (kind, name string) {
	switch {
	case s.Template != "":
		return "template", s.Template
	case s.Schema != "":
		return "schema", s.Schema
	}
	return "tool", s.Tool
}

// Locate gives each item the line that it has in the first source that knows it.
func (r *Report) Locate(sources ...*source.Source) {
	for _, items := range [][]Item{r.Open, r.Accepted} {
		for i := range items {
			for _, s := range sources {
				var found bool
				if items[i].Location, found = s.Locate(items[i].Subject, items[i].Path); found {
					break
				}
			}
		}
	}
}

// Summary counts the report in one line.
func (r *Report) Summary() string {
	count := make(map[string]int)
	for _, item := range r.Open {
		count[item.Level]++
	}
	text := "no changes"
	if r.Command == "lint" {
		text = fmt.Sprintf("%s: %s, %s", Counted(r.Tools, "tool"), Counted(count[string(lint.Error)], "error"), Counted(count[string(lint.Warning)], "warning"))
	} else if len(r.Open)+len(r.Accepted)+r.LeftOut > 0 {
		text = fmt.Sprintf("%s: %d breaking, %d unsure, %d additive, %d prose", Counted(len(r.Open), "change"),
			count[string(diff.Breaking)], count[string(diff.Unsure)], count[string(diff.Additive)], count[string(diff.Prose)])
	}
	for _, more := range []struct {
		n     int
		words string
	}{{len(r.Accepted), "accepted"}, {r.LeftOut, "left out by the policy"}, {len(r.Stale), "stale in the policy"}} {
		if more.n > 0 {
			text += fmt.Sprintf("; %d %s", more.n, more.words)
		}
	}
	return text
}

// Counted returns the number with its noun, as in "2 tools".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
