package mcptest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/internal/policy"
)

// SnapshotOptions configure [TestSnapshot]. Nil options mean the zero value.
type SnapshotOptions struct {
	// Update writes the snapshot instead of checking it. Set it from a test flag.
	Update bool

	// Policy is the path of the policy file that the assetmcp command's lint and
	// diff read too. With one, the test gives their verdict in place of failing on
	// any drift: it lints the tools, compares them with the snapshot, and fails
	// on what the policy does not accept.
	Policy string

	// Log, such as a *testing.T, is told what does not fail the test: the entries
	// of the policy that match nothing any more, and drift that passes.
	Log interface{ Log(args ...any) }
}

// TestSnapshot checks that a host's tools, and a registry's resource templates,
// are the ones committed in the folder dir.
//
//	err := mcptest.TestSnapshot(reg, "testdata/tools", &mcptest.SnapshotOptions{Update: *update})
//
// Any difference but line endings is a failure, and so is a missing folder. One
// [*Finding], "snapshot-drift", names the files. One for each class of change,
// from "snapshot-breaking" to "snapshot-prose", lists what clients would see.
// With [SnapshotOptions.Policy], only what the policy fails on is a failure, and
// "snapshot-lint" lists lint's findings.
//
// The folder has the layout of an export, so the assetmcp command can diff and
// lint it. An update leaves alone every file that it did not write.
func TestSnapshot[Tools *mcp.Registry | []mcp.Descriptor](tools Tools, dir string, opts *SnapshotOptions) error {
	opts = cmp.Or(opts, new(SnapshotOptions))
	current, err := exportOf(tools)
	var drift []export.Drift
	switch {
	case err != nil:
	case opts.Update:
		_, err = current.Write(dir)
	default:
		drift, err = current.Check(dir)
	}
	if err != nil {
		return fmt.Errorf("mcptest: snapshot %s: %w", dir, err)
	}
	if opts.Policy != "" {
		return opts.judge(current, dir, drift)
	}
	if len(drift) == 0 {
		return nil
	}
	findings := []error{driftFinding(dir, drift)}
	// A snapshot that is missing or damaged has drifted, but says nothing of classes.
	if committed, err := export.Read(dir); err == nil {
		findings = append(findings, changeFindings(export.Diff(committed, current))...)
	}
	return errors.Join(findings...)
}

// judge returns the findings of lint and diff under the policy.
func (opts *SnapshotOptions) judge(current *export.Export, dir string, drift []export.Drift) error {
	p, err := policy.Read(opts.Policy)
	if err != nil {
		return fmt.Errorf("mcptest: policy: %w", err)
	}
	var findings []error
	linted := p.Lint(current.Listing())
	if linted.Failed {
		findings = append(findings, &Finding{
			Check:    "snapshot-lint",
			Rule:     "the clients that matter can take the tools",
			Observed: strings.Join(linted.Lines(false), nextLine),
			Cure:     "follow each cure, or accept the finding with a reason in " + opts.Policy,
		})
	}
	committed, err := export.Read(dir)
	if err != nil {
		return errors.Join(append(findings, driftFinding(dir, drift))...)
	}
	compared := p.Diff(export.DiffListings(committed.Listing(), current.Listing(), p.Literal))
	var failing []export.Change
	for _, item := range compared.Open {
		if item.Fails {
			failing = append(failing, *item.Change)
		}
	}
	if stale := slices.Concat(linted.Stale, compared.Stale); opts.Log != nil && len(stale) > 0 {
		opts.Log.Log("these entries of", opts.Policy, "match nothing any more:"+nextLine+listed(stale))
	}
	if compared.Failed {
		findings = append(append(findings, driftFinding(dir, drift)), changeFindings(failing)...)
	} else if opts.Log != nil && len(drift) > 0 {
		opts.Log.Log("the snapshot in", dir, "is out of date:", compared.Summary())
	}
	return errors.Join(findings...)
}

func driftFinding(dir string, drift []export.Drift) error {
	return &Finding{
		Check:    "snapshot-drift",
		Rule:     "the snapshot in " + dir + " matches the tools",
		Observed: listed(drift),
		Cure:     "if the change is meant, run the test with SnapshotOptions.Update set and commit the folder",
	}
}

func exportOf[Tools *mcp.Registry | []mcp.Descriptor](tools Tools) (*export.Export, error) {
	if descriptors, ok := any(tools).([]mcp.Descriptor); ok {
		return export.New(export.Snapshot, descriptors, nil, nil)
	}
	reg := any(tools).(*mcp.Registry)
	if reg == nil {
		return nil, errors.New("the registry is nil")
	}
	descriptors, err := reg.Descriptors()
	if err != nil {
		return nil, err
	}
	return export.New(export.Snapshot, descriptors, reg.Templates(), nil)
}

func changeFindings(changes []export.Change) []error {
	byClass := make(map[diff.Class][]export.Change)
	for _, c := range changes {
		byClass[c.Class] = append(byClass[c.Class], c)
	}
	var findings []error
	for _, c := range []struct {
		class      diff.Class
		rule, cure string
	}{
		{diff.Breaking, "clients that hold the old listing keep working", "take the change back, or offer it as a new tool"},
		{diff.Unsure, "a person judges what the diff cannot", "update the snapshot if old clients keep working"},
		{diff.Additive, "additions are in the snapshot", "update the snapshot; old clients keep working"},
		{diff.Prose, "the wording is that of the snapshot", "update the snapshot; old clients keep working"},
	} {
		if changes := byClass[c.class]; len(changes) > 0 {
			findings = append(findings, &Finding{Check: "snapshot-" + string(c.class), Rule: c.rule, Observed: listed(changes), Cure: c.cure})
		}
	}
	return findings
}

// listed returns the items one to a line, indented for [Finding.Observed].
func listed[T fmt.Stringer](items []T) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = item.String()
	}
	return strings.Join(lines, nextLine)
}

const nextLine = "\n\t          "
