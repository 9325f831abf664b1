package mcptest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
)

// SnapshotOptions configure [TestSnapshot]. Nil options mean the zero value.
type SnapshotOptions struct {
	// Update writes the snapshot instead of checking it. Set it from a test flag.
	Update bool
}

// TestSnapshot checks that a host's tools, and a registry's resource templates,
// are the ones committed in the folder dir.
//
//	err := mcptest.TestSnapshot(reg, "testdata/tools", &mcptest.SnapshotOptions{Update: *update})
//
// Any difference but line endings is a failure, and so is a missing folder. One
// [*Finding], "snapshot-drift", names the files. One for each class of change,
// from "snapshot-breaking" to "snapshot-prose", lists what clients would see.
//
// The folder has the layout of an export, so the assetmcp command can diff and
// lint it. An update leaves alone every file that it did not write.
func TestSnapshot[Tools *mcp.Registry | []mcp.Descriptor](tools Tools, dir string, opts *SnapshotOptions) error {
	current, err := exportOf(tools)
	var drift []export.Drift
	switch {
	case err != nil:
	case opts != nil && opts.Update:
		_, err = current.Write(dir)
	default:
		drift, err = current.Check(dir)
	}
	if err != nil {
		return fmt.Errorf("mcptest: snapshot %s: %w", dir, err)
	}
	if len(drift) == 0 {
		return nil
	}
	findings := []error{&Finding{
		Check:    "snapshot-drift",
		Rule:     "the snapshot in " + dir + " matches the tools",
		Observed: listed(drift),
		Cure:     "if the change is meant, run the test with SnapshotOptions.Update set and commit the folder",
	}}
	// A snapshot that is missing or damaged has drifted, but says nothing of classes.
	if committed, err := export.Read(dir); err == nil {
		findings = append(findings, changeFindings(export.Diff(committed, current))...)
	}
	return errors.Join(findings...)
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
	return strings.Join(lines, "\n\t          ")
}
