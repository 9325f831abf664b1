package report

import (
	"fmt"
	"strings"
)

// A comment on GitHub may have 65,536 characters, and holds both commands' summaries.
const (
	maxMarkdown = 30_000
	maxRows     = 12 // of one group
)

// Markdown returns a summary for a pull request, line by line. All that comes
// from a listing or a policy is written as code, where it is only text.
func (r *Report) Markdown() []string {
	outcome := "passed"
	if r.Failed {
		outcome = "failed"
	}
	lines := []string{fmt.Sprintf("### assetmcp %s %s", r.Command, outcome), "", r.Summary() + ".", ""}
	room, unlisted := maxMarkdown, 0
	section := func(heading string, blocks [][]string) {
		for i, block := range blocks {
			if room -= len(strings.Join(block, "\n")) + 1; room < 0 {
				unlisted++
				continue
			}
			if i == 0 && heading != "" {
				lines = append(lines, "", "#### "+heading, "")
			}
			lines = append(lines, block...)
		}
	}
	section("", blocks(r.Open))
	var stale [][]string
	for _, e := range r.Stale {
		stale = append(stale, []string{"- " + code(e.String())})
	}
	section("Entries of the policy that match nothing any more", stale)
	section("Accepted by the policy", blocks(r.Accepted))
	if unlisted > 0 {
		lines = append(lines, "", fmt.Sprintf("There is no room for %d more; the command's text output has them.", unlisted))
	}
	return append(lines, "")
}

func blocks(items []Item) (all [][]string) {
	for _, g := range worstFirst(groups(items)) {
		item := g.first()
		head := fmt.Sprintf("- **%s** %s (%s", item.Level, code(item.Message), item.Rule)
		if item.Finding != nil {
			head += "; breaks " + strings.Join(item.Finding.Clients, ", ")
		}
		if head += ")"; g.size() > 1 {
			head += fmt.Sprintf(", %d times", g.size())
		}
		block := []string{head}
		for i := range min(len(g), maxRows) {
			block = append(block, "  - "+markdownRow(g, i))
		}
		if len(g) > maxRows {
			block = append(block, fmt.Sprintf("  - and at %s", Counted(len(g)-maxRows, "more path")))
		}
		if item.Reason != "" {
			block = append(block, "  - Reason: "+code(item.Reason))
		} else if item.evidence != nil {
			block = append(block, "  - Cure: "+code(item.Finding.Cure), "  - Source: "+code(item.evidence.Source)+", "+item.evidence.Seen)
		}
		all = append(all, block)
	}
	return all
}

func markdownRow(g group, i int) string {
	row, text := g[i], "in "+g.subjects(i, code)
	if row[0].Path != "" {
		text = "at " + code(row[0].Path) + " " + text
	}
	if row[0].File != "" {
		text += " (" + code(fmt.Sprintf("%s:%d", row[0].File, row[0].Line)) + ")"
	}
	return text
}

// code returns text as inline code. Plain text goes between backquotes. Any
// other goes in a code element, with its punctuation as character references,
// so that it is safe whatever a renderer makes of backquotes.
func code(text string) string {
	const longest = 400
	if text = Visible(text); len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	if !strings.ContainsAny(text, "`<>[]|@&!*\\") && strings.TrimSpace(text) != "" {
		return "`" + text + "`"
	}
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("`<>[]|@&!*\\_~#$:().", r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return "<code>" + out.String() + "</code>"
}
