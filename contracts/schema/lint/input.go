package lint

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
	"github.com/assetmcp/assetmcp/internal/tree"
)

func (c *checker) input() {
	root := c.doc.Root
	c.forbid(rootPath, root, rootUnion, "oneOf", "allOf")
	c.forbid(rootPath, root, rootAnyOf, "anyOf")
	c.forbid(rootPath, root, rootKeyword, "enum", "not")
	if root.Get("type").Text() == "object" && root.Get("properties") == nil {
		c.report(rootProperties, rootPath)
	}
	for _, m := range root.Get("properties").Members() {
		if !isParameterName(m.Name) {
			c.report(propertyName, rootPath.To("properties", m.Name))
		}
	}
	c.walk(rootPath, root, c.inputSchema)
	for _, unseen := range clients.CodexUnseen(root) {
		c.report(unseenRule, unseen.Path, strings.Join(unseen.Keywords, ", "))
	}
	if size := clients.CodexSize(root); size > clients.CodexBudget {
		c.report(inputSize, rootPath, size, clients.CodexBudget)
	}
}

func isParameterName(name string) bool {
	const longest, characters = 64, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"
	return name != "" && len(name) <= longest && strings.Trim(name, characters) == ""
}

func (c *checker) forbid(path *tree.Path, s *tree.Value, r *rule, keywords ...string) {
	for _, keyword := range keywords {
		if s.Get(keyword) != nil {
			c.report(r, path.To(keyword), keyword)
		}
	}
}

func (c *checker) inputSchema(path *tree.Path, s *tree.Value) {
	c.forbid(path, s, geminiKeyword, "const", "exclusiveMinimum", "exclusiveMaximum", "propertyNames", "patternProperties")
	c.forbid(path, s, inputRef, "$ref")
	if s.Get("type").Is(tree.Array) {
		c.report(typeList, path.To("type"))
	}
	if s.Get("type").NamedTypes()&tree.Array != 0 && s.Get("items") == nil {
		c.report(arrayItems, path)
	}
	if s.Get("default").Is(tree.Null) {
		c.report(defaultNull, path.To("default"))
	}
	c.enum(path, s)
	if s != c.doc.Root {
		c.union(path, s)
	}
	patterns(path, s, func(path *tree.Path, p clients.Pattern) {
		if p.LooksAround {
			c.report(lookAround, path)
		}
		if !p.Unicode {
			c.report(inputPattern, path)
		}
	})
	if pattern := s.Get("pattern"); pattern.Is(tree.String) && !clients.ReadPattern(pattern.Text()).Anchored {
		c.report(unanchored, path.To("pattern"))
	}
}

func (c *checker) enum(path *tree.Path, s *tree.Value) {
	enum := s.Get("enum")
	if !enum.Is(tree.Array) || s == c.doc.Root {
		return
	}
	if clients.ListsOtherThanText(enum) {
		c.report(nonStringEnum, path.To("enum"))
	}
	if clients.ListsEmptyText(enum) {
		c.report(emptyEnumValue, path.To("enum"))
	}
	if s.Get("type") == nil {
		c.report(untypedEnum, path.To("enum"))
	}
}

func (c *checker) union(path *tree.Path, s *tree.Value) {
	notObject := func(branch *tree.Value) bool { return branch.Get("type").Text() != "object" }
	switch branches := tree.Branches(s); {
	case s.Get("type") != nil && s.Get("anyOf") != nil:
		c.report(typeBesideAnyOf, path.To("type"))
	case s.Get("type") == nil && len(branches) > 0 && !slices.ContainsFunc(branches, notObject):
		c.report(untypedUnion, path)
	}
}

func patterns(path *tree.Path, s *tree.Value, check func(path *tree.Path, p clients.Pattern)) {
	if pattern := s.Get("pattern"); pattern.Is(tree.String) {
		check(path.To("pattern"), clients.ReadPattern(pattern.Text()))
	}
	for _, m := range s.Get("patternProperties").Members() {
		check(path.To("patternProperties", m.Name), clients.ReadPattern(m.Name))
	}
}
