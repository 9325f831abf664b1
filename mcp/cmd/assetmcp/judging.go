package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/assetmcp/assetmcp/mcp/internal/policy"
	"github.com/assetmcp/assetmcp/mcp/internal/report"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
)

var reviewFormats = []string{formatGitHub, formatMarkdown}

// judging is what lint and diff share: a policy, and the ways to print a report.
type judging struct {
	flags                         policy.Policy
	file, failOn, reason, summary string
	baseline, all                 bool
}

func newJudging(flags *flag.FlagSet, levels string) *judging {
	j := new(judging)
	flags.StringVar(&j.file, "policy", "", "read the team's policy from `FILE`; flags add to it")
	flags.StringVar(&j.failOn, "fail-on", "", "fail on `LEVEL` and worse: "+levels)
	flags.Func("off", "leave out the rules `NAMES`, separated by commas", appendNames(&j.flags.Off))
	flags.Func("accept", "accept what matches `RULE[:TOOL[:PATH]]=REASON`", j.accept)
	flags.BoolVar(&j.baseline, "write-baseline", false, "accept today's findings in the policy's file, which is created if need be")
	flags.StringVar(&j.reason, "reason", "In the baseline, and not yet reviewed.", "give `TEXT` as the reason for what --write-baseline accepts")
	flags.StringVar(&j.summary, "summary", "", "also append the Markdown summary to `FILE`")
	flags.BoolVar(&j.all, "all", false, "print every finding on a line of its own, without grouping repeats")
	return j
}

func appendNames(names *[]string) func(string) error {
	return func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			*names = append(*names, strings.TrimSpace(name))
		}
		return nil
	}
}

func (j *judging) accept(text string) error {
	what, reason, _ := strings.Cut(text, "=")
	rule, place, _ := strings.Cut(what, ":")
	tool, path, hasPath := strings.Cut(place, ":")
	e := report.Entry{Rule: rule, Subject: source.Subject{Tool: tool}, Reason: reason}
	if hasPath {
		e.Path = &path
	}
	j.flags.Accepted = append(j.flags.Accepted, e)
	return nil
}

// policy returns the file's policy with the flags applied. Level picks the
// command's own from the levels that fail.
func (j *judging) policy(level func(*policy.FailOn) *string) (*policy.Policy, error) {
	if j.failOn != "" {
		j.flags.FailOn = new(policy.FailOn)
		*level(j.flags.FailOn) = j.failOn
	}
	switch err := j.flags.Check(); {
	case err != nil:
		return nil, wrongCall("in the flags, read as a policy: " + err.Error())
	case j.baseline && (j.file == "" || strings.TrimSpace(j.reason) == ""):
		return nil, wrongCall("--write-baseline needs --policy FILE, and a reason that is not empty")
	case j.file == "":
		return &j.flags, nil
	}
	p, err := policy.Read(j.file)
	if j.baseline && errors.Is(err, fs.ErrNotExist) {
		return &j.flags, nil
	} else if err != nil {
		return nil, err
	}
	p.Apply(&j.flags)
	return p, nil
}

// finish writes the baseline if asked to, and prints what judge then reports.
// An item is located in the first of the sources that has it.
func (j *judging) finish(c *console, p *policy.Policy, judge func() *report.Report, sources ...*source.Source) error {
	r := judge()
	if j.baseline {
		added := p.Baseline(r, j.reason)
		if err := p.Write(j.file); err != nil {
			return err
		}
		c.note(fmt.Sprintf("%s: accepted %d, removed %d", j.file, added, len(r.Stale)))
		r = judge()
	}
	r.Policy = j.file
	if c.format != formatText || j.summary != "" {
		r.Locate(sources...)
	}
	var err error
	switch c.format {
	case formatJSON:
		err = c.printJSON(r.JSON())
	case formatMarkdown:
		c.lines(r.Markdown())
	case formatGitHub:
		c.lines(append(r.Annotations(), r.Summary()))
	default:
		c.lines(append(r.Lines(j.all), r.Summary()))
	}
	if err == nil && j.summary != "" {
		err = source.InFile(j.summary, appendLines(j.summary, r.Markdown()))
	}
	if err == nil && r.Failed {
		return errFindings
	}
	return err
}

func appendLines(path string, lines []string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(strings.Join(lines, "\n") + "\n")
	return errors.Join(err, f.Close())
}
