package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

// Lines returns the open items and the stale entries for a terminal. Unless all
// is set, an item's repeats are named briefly below it.
func (r *Report) Lines(all bool) (lines []string) {
	if all {
		for _, item := range r.Open {
			lines = append(lines, item.String())
		}
	} else {
		for _, g := range groups(r.Open) {
			lines = append(lines, g.first().String())
			if len(g[0]) > 1 {
				lines = append(lines, "    also in "+subjects(g[0][1:], strconv.Quote))
			}
			for i := 1; i < len(g); i++ {
				lines = append(lines, fmt.Sprintf("    also at %q in %s", g[i][0].Path, g.subjects(i, strconv.Quote)))
			}
		}
	}
	for _, e := range r.Stale {
		lines = append(lines, fmt.Sprintf("%s: %v", staleWords, e))
	}
	return lines
}

// JSON returns what to encode for a program.
func (r *Report) JSON() any {
	type extras struct {
		source.Location
		Source string `json:"source,omitzero"`
		Seen   string `json:"seen,omitzero"`
		Reason string `json:"reason,omitzero"`
	}
	type finding struct {
		listing.Finding
		extras
	}
	type change struct {
		export.Change
		Rule string `json:"rule"`
		extras
	}
	list := func(items []Item) []any {
		values := make([]any, len(items))
		for i, item := range items {
			more := extras{Location: item.Location, Reason: item.Reason}
			if item.evidence != nil {
				more.Source, more.Seen = item.evidence.Source, item.evidence.Seen
			}
			if item.Finding != nil {
				values[i] = finding{*item.Finding, more}
			} else {
				values[i] = change{*item.Change, item.Rule, more}
			}
		}
		return values
	}
	out := struct {
		Findings []any   `json:"findings,omitzero"`
		Changes  []any   `json:"changes,omitzero"`
		Accepted []any   `json:"accepted,omitempty"`
		Stale    []Entry `json:"stale,omitempty"`
	}{Findings: list(r.Open), Accepted: list(r.Accepted), Stale: r.Stale}
	if r.Command != "lint" {
		out.Findings, out.Changes = nil, out.Findings
	}
	return out
}

// Visible writes control and formatting characters as JSON escapes, so that a
// line cannot steer a terminal, and a line of JSON keeps its meaning. It also
// breaks up "##[", which starts a command anywhere in a line of GitHub's logs.
func Visible(text string) string {
	text = strings.ReplaceAll(text, "##[", `##\u005b`)
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) || r == unicode.ReplacementChar }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
