package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A group is the items that say the same thing, with those at the same path
// together. A definition that every tool repeats is then one row.
type group [][]Item

func (g group) first() Item { return g[0][0] }

func (g group) size() (n int) {
	for _, row := range g {
		n += len(row)
	}
	return n
}

// groups returns the items in the order in which each group first occurs.
func groups(items []Item) []group {
	type groupKey struct{ rule, level, message, reason, subject string }
	type rowKey struct {
		group int
		path  string
	}
	var all []group
	groupAt, rowAt := make(map[groupKey]int), make(map[rowKey]int)
	for _, item := range items {
		key := groupKey{rule: item.Rule, level: item.Level, message: item.Message, reason: item.Reason}
		if item.Change != nil && item.Fails && item.Path == "" {
			_, key.subject = describe(item.Subject) // each lost tool deserves its own line
		}
		g, ok := groupAt[key]
		if !ok {
			g, groupAt[key] = len(all), len(all)
			all = append(all, nil)
		}
		row, ok := rowAt[rowKey{g, item.Path}]
		if !ok {
			row, rowAt[rowKey{g, item.Path}] = len(all[g]), len(all[g])
			all[g] = append(all[g], nil)
		}
		all[g][row] = append(all[g][row], item)
	}
	return all
}

// worstFirst puts the groups that fail in front, for readers who see only the start.
func worstFirst(all []group) []group {
	rank := func(g group) int {
		return slices.Index([]string{"error", "breaking", "unsure", "warning", "additive", "prose"}, g.first().Level)
	}
	slices.SortStableFunc(all, func(a, b group) int { return cmp.Compare(rank(a), rank(b)) })
	return all
}

// subjects names what a row is in, and does not repeat the row above.
func (g group) subjects(row int, quote func(string) string) string {
	same := func(a, b Item) bool { return a.Subject == b.Subject }
	if row > 0 && len(g[row]) > 1 && slices.EqualFunc(g[row-1], g[row], same) {
		kind, _ := describe(g[row][0].Subject)
		return "the same " + Counted(len(g[row]), kind)
	}
	return subjects(g[row], quote)
}

// subjects names what the items are in, as in `3 tools: "a", "b", "c"`. Quote
// writes a name.
func subjects(items []Item, quote func(string) string) string {
	const shown = 8
	kind, name := describe(items[0].Subject)
	if name == "" {
		return "the listing"
	} else if len(items) == 1 {
		return kind + " " + quote(name)
	}
	var names []string
	for _, item := range items[:min(len(items), shown)] {
		_, name := describe(item.Subject)
		names = append(names, quote(name))
	}
	text := Counted(len(items), kind) + ": " + strings.Join(names, ", ")
	if len(items) > shown {
		text += fmt.Sprintf(" and %d more", len(items)-shown)
	}
	return text
}
