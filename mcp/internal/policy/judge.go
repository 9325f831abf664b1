package policy

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/internal/tree"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/internal/report"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

// Lint lints a listing, and judges the findings.
func (p *Policy) Lint(l *listing.Listing) *report.Report {
	r := &report.Report{Command: "lint", Tools: len(l.Tools)}
	p.judge(r, report.Findings(listing.Lint(l)), lintRules(), upTo(lintLevels, p.failOn().Lint))
	return r
}

// Diff judges the changes.
func (p *Policy) Diff(changes []export.Change) *report.Report {
	r := &report.Report{Command: "diff"}
	p.judge(r, report.Changes(changes), report.DiffRules(), upTo(diffLevels, p.failOn().Diff))
	return r
}

func upTo(levels []string, mildest string) []string { return levels[:slices.Index(levels, mildest)+1] }

// A pattern is an entry without its reason, in a form that a map can hold.
type pattern struct {
	rule, path, message string
	subject             source.Subject
	anyPath             bool
}

func patternOf(e report.Entry) pattern {
	p := pattern{rule: e.Rule, subject: e.Subject, message: e.Message, anyPath: e.Path == nil}
	if e.Path != nil {
		p.path = *e.Path
	}
	return p
}

// patterns returns all that match the item, the most exact first.
func patterns(item report.Item) (all []pattern) {
	for _, subject := range []source.Subject{item.Subject, {}} {
		for _, message := range []string{item.Message, ""} {
			all = append(all,
				pattern{rule: item.Rule, subject: subject, message: message, path: item.Path},
				pattern{rule: item.Rule, subject: subject, message: message, anyPath: true})
		}
	}
	return all
}

// judge sorts the items into the report. The rules are those of its command;
// entries for any other are none of its business.
func (p *Policy) judge(r *report.Report, items []report.Item, rules, failing []string) {
	reasons, used := make(map[pattern]string), make(map[pattern]bool)
	for _, e := range slices.Backward(p.Accepted) {
		reasons[patternOf(e)] = e.Reason
	}
	for _, item := range items {
		for _, pattern := range slices.Backward(patterns(item)) {
			if reason, ok := reasons[pattern]; ok {
				item.Reason, used[pattern] = reason, true
			}
		}
		switch {
		case slices.Contains(p.Off, item.Rule) || item.Finding != nil && !p.matters(item.Finding.Clients):
			r.LeftOut++
		case item.Reason != "":
			r.Accepted = append(r.Accepted, item)
		default:
			item.Fails = slices.Contains(failing, item.Level)
			r.Open, r.Failed = append(r.Open, item), r.Failed || item.Fails
		}
	}
	for _, e := range p.Accepted {
		if slices.Contains(rules, e.Rule) && !used[patternOf(e)] {
			r.Stale = append(r.Stale, e)
		}
	}
	// A finding that was mended should not stay accepted, so its entry counts as
	// a warning. An accepted change goes stale by being merged, and fails nothing.
	r.Failed = r.Failed || len(r.Stale) > 0 && slices.Contains(failing, "warning")
}

// Baseline accepts what is open in the report, but for the changes that are safe
// and pass, and removes the entries that it found stale. It returns how many
// entries it added.
//
// It never accepts the item that stands for those past a report's bound, since
// that would accept every later one unseen.
func (p *Policy) Baseline(r *report.Report, reason string) (added int) {
	taken := make(map[pattern]bool)
	for _, e := range r.Stale {
		taken[patternOf(e)] = true
	}
	p.Accepted = slices.DeleteFunc(p.Accepted, func(e report.Entry) bool { return taken[patternOf(e)] })
	for _, item := range r.Open {
		if !item.Fails && diff.Class(item.Level).Safe() || strings.HasSuffix(item.Message, tree.UnlistedMessage) {
			continue
		}
		e := report.Entry{Rule: item.Rule, Subject: item.Subject, Path: &item.Path, Reason: reason}
		if item.Change != nil {
			e.Message = item.Message // another change at the same place needs its own review
		}
		if !taken[patternOf(e)] {
			taken[patternOf(e)], p.Accepted = true, append(p.Accepted, e)
			added++
		}
	}
	return added
}
