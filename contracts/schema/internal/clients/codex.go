// Package clients holds the facts about MCP clients that the portable form
// meets and that lint checks, so that the two cannot disagree.
package clients

import "github.com/assetmcp/assetmcp/internal/tree"

// CodexBudget is the [CodexSize] above which Codex prunes an input schema.
const CodexBudget = 5000

// codexHides reports whether Codex strips the keyword before the model sees it.
func codexHides(keyword string) bool {
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "maxItems",
		"pattern", "format", "default", "if", "then", "else", "prefixItems":
		return true
	}
	return false
}

// Unseen is a schema with rules that Codex strips and no description to say them.
type Unseen struct {
	Path     *tree.Path
	Schema   *tree.Value
	Keywords []string
}

// CodexUnseen returns the rules that a model behind Codex cannot learn of. The
// description of a list, map or union counts for its members.
func CodexUnseen(root *tree.Value) []Unseen {
	var all []Unseen
	var visit func(path *tree.Path, s *tree.Value, described bool)
	visit = func(path *tree.Path, s *tree.Value, described bool) {
		described = described || s.Get("description").Text() != ""
		var hidden []string
		for _, m := range s.Members() {
			if codexHides(m.Name) {
				hidden = append(hidden, m.Name)
				continue
			}
			for path, sub := range tree.Subschemas(path, m) {
				visit(path, sub, described && tree.Holds(m.Name) != tree.NamedSchemas)
			}
		}
		if len(hidden) > 0 && !described {
			all = append(all, Unseen{path, s, hidden})
		}
	}
	visit(nil, root, false)
	return all
}

// CodexSize returns the length of a schema as compact JSON, without the
// keywords that Codex strips.
func CodexSize(s *tree.Value) int {
	size, kept := len("{}"), 0
	if !s.Is(tree.Object) {
		return len(s.JSON())
	}
	for _, m := range s.Members() {
		if !codexHides(m.Name) {
			size += keySize(m.Name) + keywordSize(m)
			kept++
		}
	}
	return size + commas(kept)
}

func keywordSize(keyword tree.Member) int {
	v, size := keyword.Value, len("{}")
	switch holding := tree.Holds(keyword.Name); {
	case holding == tree.NoSchemas:
		return len(v.JSON())
	case holding == tree.NamedSchemas && v.Is(tree.Object):
		for _, m := range v.Members() {
			size += keySize(m.Name) + CodexSize(m.Value)
		}
		return size + commas(len(v.Members()))
	case v.Is(tree.Array):
		for _, item := range v.Items() {
			size += CodexSize(item)
		}
		return size + commas(len(v.Items()))
	}
	return CodexSize(v)
}

func keySize(name string) int { return len(tree.NewString(name).JSON()) + len(":") }

func commas(n int) int { return max(n-1, 0) }
