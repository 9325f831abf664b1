package diff

import (
	"fmt"
	"slices"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// dialects reports a change of $schema that may change what a keyword means.
// The rest of the comparison takes every keyword at its word, which is right
// when each version keeps to the keywords of its own dialect.
func (c *comparison) dialects() {
	dialects := both(c.docs, (*reader).Dialect)
	named := both(c.docs, func(r *reader) string { return r.Root.Get("$schema").Key() })
	if named.before == named.after || dialects.before == dialects.after && dialects.before != tree.UnknownDialect {
		return
	}
	for _, r := range []*reader{c.docs.before, c.docs.after} {
		if dialect := r.Dialect(); dialect == tree.UnknownDialect {
			c.report(nil, Unsure, `keyword "$schema" changed, and one version names an unknown dialect`)
		} else if keyword := foreignKeyword(r.Root, dialect); keyword != "" {
			c.report(nil, Unsure, fmt.Sprintf(`keyword "$schema" changed, and %s means something else in %v`, keyword, dialect))
		}
	}
}

// foreignKeyword names a rule that the dialect ignores or reads in another way
// than the comparison does, or returns "".
func foreignKeyword(root *tree.Value, dialect tree.Dialect) (found string) {
	isRule := func(m tree.Member) bool { return m.Name != "$ref" && m.Name != "id" && !tree.IsAnnotation(m.Name) }
	tree.Walk(nil, root, func(_ *tree.Path, s *tree.Value) {
		for _, m := range s.Members() {
			switch {
			case isRule(m) && !dialect.Knows(m.Name), m.Name == "dependencies" && dialect > tree.Draft7:
				found = m.Name
			case m.Name == "items" && m.Value.Is(tree.Array) && dialect == tree.Draft2020:
				found = "a list under items"
			case (m.Name == "exclusiveMinimum" || m.Name == "exclusiveMaximum") && m.Value.Is(tree.Boolean) != (dialect == tree.Draft4):
				found = m.Name
			case m.Name == "$ref" && dialect <= tree.Draft7 && slices.ContainsFunc(s.Members(), isRule):
				found = "a keyword beside $ref"
			}
		}
	})
	return found
}
