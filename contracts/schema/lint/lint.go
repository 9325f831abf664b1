// Package lint checks a tool's JSON Schemas against what real MCP clients accept.
//
//	for _, f := range lint.Input(inputSchema) {
//		fmt.Println(f)
//	}
//
// It takes any schema, fetches nothing, and does work in proportion to the
// schema's size. About 4,000 findings of a rule are listed, and then one that
// says so. Package portable rewrites a schema to cure its findings, and package
// mcp/listing checks a whole tools/list result.
package lint

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A Finding is one thing that some client cannot take.
type Finding struct {
	// Path is a JSON Pointer into what was checked. A key of over 256 bytes, or
	// a path of over 1,024, is cut short with "…".
	Path     string   `json:"path"`
	Rule     string   `json:"rule"` // the stable name of one of the [Rules]
	Severity Severity `json:"severity"`
	Clients  []string `json:"clients"` // the clients that it breaks
	Message  string   `json:"message"` // what is wrong
	Cure     string   `json:"cure"`    // what to write instead
}

// String returns the finding as one line.
func (f Finding) String() string {
	return fmt.Sprintf("%s at %q: %s (%s; breaks %s). Cure: %s.",
		f.Severity, f.Path, f.Message, f.Rule, strings.Join(f.Clients, ", "), f.Cure)
}

// Severity says how much harm a [Finding] does.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // a client refuses the tool or the server, or cannot call the tool
	Warning Severity = "warning" // the tool works, but less well or not with every value
)

// Input checks a tool's input schema. One that cannot be read is a finding too.
func Input(doc json.RawMessage) []Finding {
	var c checker
	if c.root(doc, inputRootType) {
		c.input()
	}
	return c.findings
}

// Output checks a tool's output schema. One that cannot be read is a finding too.
func Output(doc json.RawMessage) []Finding {
	c := checker{isOutput: true}
	if c.root(doc, outputRootType) {
		c.output()
	}
	return c.findings
}

type checker struct {
	doc      *tree.Document
	dialect  tree.Dialect
	isOutput bool
	visited  map[*tree.Value]bool
	findings []Finding
	quota    tree.Quota
}

// report adds a finding of the rule, whose message takes the details.
func (c *checker) report(r *rule, path *tree.Path, details ...any) {
	if c.quota.Full(r.Limit) {
		return
	}
	f := Finding{path.String(), r.Name, r.Severity, slices.Clone(r.Clients), fmt.Sprintf(r.message, details...), r.Cure}
	if !c.quota.Admit(r.Limit, len(f.Path)) {
		f.Path, f.Message = tree.UnlistedPath, tree.UnlistedMessage
	}
	c.findings = append(c.findings, f)
}

// rootPath is the path of the schema itself.
var rootPath *tree.Path

// root runs the checks that both sides share, and reports whether doc can be read.
func (c *checker) root(doc json.RawMessage, untyped *rule) bool {
	var err error
	if c.doc, err = tree.ParseDocument(doc); err != nil {
		c.report(malformed, rootPath, err)
		return false
	}
	root := c.doc.Root
	c.dialect, c.visited = c.doc.Dialect(), make(map[*tree.Value]bool)
	if c.dialect == tree.UnknownDialect {
		c.dialect = tree.Draft2019 // which takes the old spellings and most of the new
	}
	if root.Get("type").Text() != "object" {
		c.report(untyped, rootPath.To("type"))
	}
	if strings.Contains(root.Get("$schema").Text(), "2020-12") {
		c.report(dialect2020, rootPath.To("$schema"))
	}
	return true
}

// walk checks that s and the schemas written inside it are valid, and calls
// check for each that is an object and has not been visited.
func (c *checker) walk(path *tree.Path, s *tree.Value, check func(*tree.Path, *tree.Value)) {
	if !s.Is(tree.Object) || c.visited[s] {
		return
	}
	c.visited[s] = true
	check(path, s)
	for _, keyword := range s.Members() {
		if !c.valid(path, keyword) {
			continue
		}
		for path, sub := range tree.Subschemas(path, keyword) {
			if sub.Is(tree.Boolean) {
				c.boolean(path, s, keyword.Name)
			}
			c.walk(path, sub, check)
		}
	}
}

// boolean judges true or false as a subschema under a keyword of parent.
func (c *checker) boolean(path *tree.Path, parent *tree.Value, keyword string) {
	switch keyword {
	case "additionalProperties", "unevaluatedProperties", "additionalItems", "unevaluatedItems":
		return
	}
	switch {
	case keyword == "properties" && parent == c.doc.Root:
		c.report(booleanProperty, path)
	case keyword == "items" && c.isOutput && parent.Get("prefixItems") != nil && parent.Get("items").IsFalse():
		c.report(closedTuple, path)
	default:
		c.report(booleanSchema, path)
	}
}
