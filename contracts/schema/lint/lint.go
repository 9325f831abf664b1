// Package lint checks a tool's JSON Schemas against what real MCP clients accept.
//
//	for _, f := range lint.Input(inputSchema) {
//		fmt.Println(f)
//	}
//
// It takes any schema, follows no reference, and does work in proportion to
// the schema's size. Package portable writes schemas that have no findings,
// and package mcp/listing checks a whole tools/list result.
package lint

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// A Finding is one thing that some client cannot take.
type Finding struct {
	Path     string   `json:"path"` // a JSON Pointer into what was checked
	Rule     string   `json:"rule"` // a stable name, listed in docs/clients.md
	Severity Severity `json:"severity"`
	Clients  []string `json:"clients"` // the clients that it breaks
	Message  string   `json:"message"`
	Cure     string   `json:"cure"`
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
	if !c.root(doc, inputRootType) {
		return c.findings
	}
	root := c.doc.Root
	c.forbid(root, "", rootUnion, "oneOf", "anyOf", "allOf")
	c.forbid(root, "", rootKeyword, "enum", "not")
	tree.Walk(root, c.input)
	for _, unseen := range clients.CodexUnseen(root) {
		c.report(unseenRule, unseen.Path, strings.Join(unseen.Keywords, ", "))
	}
	if size := clients.CodexSize(root); size > clients.CodexBudget {
		c.report(inputSize, "", size, clients.CodexBudget)
	}
	return c.findings
}

// Output checks a tool's output schema. One that cannot be read is a finding too.
func Output(doc json.RawMessage) []Finding {
	var c checker
	if !c.root(doc, outputRootType) {
		return c.findings
	}
	if strings.Contains(c.doc.Root.Get("$schema").Text(), "draft-07") {
		c.report(dialectDraft07, "/$schema")
	}
	tree.Walk(c.doc.Root, c.output)
	return c.findings
}

type checker struct {
	doc      *tree.Document
	findings []Finding
}

// report adds a finding from its template, whose message takes the details.
func (c *checker) report(f Finding, path string, details ...any) {
	f.Path, f.Clients, f.Message = path, slices.Clone(f.Clients), fmt.Sprintf(f.Message, details...)
	c.findings = append(c.findings, f)
}

func (c *checker) forbid(s *tree.Value, path string, f Finding, keywords ...string) {
	for _, keyword := range keywords {
		if s.Get(keyword) != nil {
			c.report(f, path+"/"+keyword, keyword)
		}
	}
}

// root runs the checks that both sides share, and reports whether doc can be read.
func (c *checker) root(doc json.RawMessage, untyped Finding) bool {
	var err error
	if c.doc, err = tree.ParseDocument(doc); err != nil {
		c.report(malformed, "", err)
		return false
	}
	root := c.doc.Root
	if root.Get("type").Text() != "object" {
		c.report(untyped, "/type")
	}
	if strings.Contains(root.Get("$schema").Text(), "2020-12") {
		c.report(dialect2020, "/$schema")
	}
	for _, m := range root.Get("properties").Members() {
		if !m.Value.Is(tree.Object) {
			c.report(booleanProperty, tree.Pointer("/properties", m.Name))
		}
	}
	return true
}

func (c *checker) input(path string, s *tree.Value) {
	c.objectKeywords(path, s)
	c.forbid(s, path, geminiKeyword, "const", "exclusiveMinimum", "exclusiveMaximum", "propertyNames", "patternProperties")
	c.forbid(s, path, inputRef, "$ref")
	if s.Get("type").Is(tree.Array) {
		c.report(typeList, path+"/type")
	}
	if c.namedTypes(path, s)&tree.Array != 0 && s.Get("items") == nil {
		c.report(arrayItems, path)
	}
	patterns(path, s, func(path string, p clients.Pattern) {
		if p.LooksAround {
			c.report(lookAround, path)
		}
	})
}

func (c *checker) output(path string, s *tree.Value) {
	c.objectKeywords(path, s)
	c.namedTypes(path, s)
	patterns(path, s, func(path string, p clients.Pattern) {
		if !p.Unicode {
			c.report(unicodePattern, path)
		}
	})
	if items := s.Get("items"); s.Get("prefixItems") != nil && items.IsFalse() {
		c.report(closedTuple, path+"/items")
	} else if s.Get("prefixItems") != nil && len(items.Members()) > 0 {
		c.report(tupleRest, path+"/items")
	}
	if s.Get("format").Is(tree.String) {
		c.report(assertedFormat, path+"/format")
	}
	if s.Get("$ref") != nil && c.doc.Target(s) == nil && !c.doc.Bundled {
		c.report(unresolvedRef, path+"/$ref")
	}
}

// objectKeywords reports a malformed properties or required, such as the
// "required": true that draft-03 put on the property itself.
func (c *checker) objectKeywords(path string, s *tree.Value) {
	if v := s.Get("properties"); v != nil && !v.Is(tree.Object) {
		c.report(malformed, path+"/properties", "properties is not an object")
	}
	isNoName := func(v *tree.Value) bool { return !v.Is(tree.String) }
	if v := s.Get("required"); v != nil && (!v.Is(tree.Array) || slices.ContainsFunc(v.Items(), isNoName)) {
		c.report(malformed, path+"/required", "required is not a list of names")
	}
}

// namedTypes returns what the type keyword names, and reports a misspelt name.
func (c *checker) namedTypes(path string, s *tree.Value) (types tree.Types) {
	names := s.Get("type").Items()
	if keyword := s.Get("type"); keyword != nil && names == nil {
		names = []*tree.Value{keyword}
	}
	for _, name := range names {
		named := tree.TypeNamed(name.Text())
		if named == 0 {
			c.report(malformed, path+"/type", "type is not one of JSON Schema's")
			break
		}
		types |= named
	}
	return types
}

func patterns(path string, s *tree.Value, check func(path string, p clients.Pattern)) {
	if pattern := s.Get("pattern"); pattern.Is(tree.String) {
		check(path+"/pattern", clients.ReadPattern(pattern.Text()))
	}
	for _, m := range s.Get("patternProperties").Members() {
		check(tree.Pointer(path+"/patternProperties", m.Name), clients.ReadPattern(m.Name))
	}
}
