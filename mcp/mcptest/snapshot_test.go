package mcptest_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func shelfTool(label string) mcp.Descriptor {
	return mcp.Descriptor{
		Name:        "add_shelf",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"label":{"type":"string",` + label + `}}}`),
	}
}

func ExampleTestSnapshot() {
	dir, err := os.MkdirTemp("", "snapshot") // in a real test, "testdata/tools"
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	reg, update := mcptest.NewRegistry(nil), true // in a real test, your registry and a flag

	err = mcptest.TestSnapshot(reg, dir, &mcptest.SnapshotOptions{Update: update})
	fmt.Println(err)
	fmt.Println(mcptest.TestSnapshot(reg, dir, nil))
	// Output:
	// <nil>
	// <nil>
}

func TestSnapshotClassifiesDrift(t *testing.T) {
	const committed = `"maxLength":40,"pattern":"^a"`
	for _, tt := range []struct {
		name  string
		tools []mcp.Descriptor
		class string
		names string
	}{
		{"tighter", []mcp.Descriptor{shelfTool(`"maxLength":20,"pattern":"^a"`)}, "breaking", "maxLength changed from 40 to 20"},
		{"removed", nil, "breaking", "tools/add_shelf.json: stale"},
		{"looser", []mcp.Descriptor{shelfTool(`"maxLength":80,"pattern":"^a"`)}, "additive", "tools/add_shelf.json: changed"},
		{"pattern", []mcp.Descriptor{shelfTool(`"maxLength":40,"pattern":"^b"`)}, "unsure", `tool "add_shelf"`},
		{"wording", []mcp.Descriptor{shelfTool(committed + `,"description":"On its edge."`)}, "prose", "/inputSchema/properties/label"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir, update := t.TempDir(), &mcptest.SnapshotOptions{Update: true}
			require.NoError(t, mcptest.TestSnapshot([]mcp.Descriptor{shelfTool(committed)}, dir, update))

			err := mcptest.TestSnapshot(tt.tools, dir, nil)
			require.ErrorContains(t, err, tt.names)
			var checks []string
			for _, finding := range err.(interface{ Unwrap() []error }).Unwrap() {
				var f *mcptest.Finding
				require.ErrorAs(t, finding, &f)
				checks = append(checks, f.Check)
			}
			assert.Equal(t, []string{"snapshot-drift", "snapshot-" + tt.class}, checks)

			require.NoError(t, mcptest.TestSnapshot(tt.tools, dir, update))
			assert.NoError(t, mcptest.TestSnapshot(tt.tools, dir, nil))
		})
	}
}

func TestSnapshotIsNeverWrittenUnasked(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tools")
	err := mcptest.TestSnapshot(mcptest.NewRegistry(nil), dir, nil)
	assert.ErrorContains(t, err, "tools/search_model_catalog.json: missing")
	assert.ErrorContains(t, err, "templates/")
	assert.NoDirExists(t, dir)
}

func TestSnapshotRefusesWhatCannotBeListed(t *testing.T) {
	assert.ErrorContains(t, mcptest.TestSnapshot((*mcp.Registry)(nil), t.TempDir(), nil), "nil")
	assert.ErrorContains(t, mcptest.TestSnapshot([]mcp.Descriptor{shelfTool("")}, t.TempDir(), nil), "add_shelf")
}

type logged []any

func (l *logged) Log(args ...any) { *l = append(*l, args...) }

func TestSnapshotUnderAPolicy(t *testing.T) {
	dir, policy := t.TempDir(), filepath.Join(t.TempDir(), "policy.json")
	tools := []mcp.Descriptor{shelfTool(`"maxLength":40,"description":"d"`)}
	require.NoError(t, os.WriteFile(policy, []byte(`{}`), 0o666))
	assert.ErrorContains(t, mcptest.TestSnapshot(tools, dir, &mcptest.SnapshotOptions{Policy: policy}), "missing")
	require.NoError(t, mcptest.TestSnapshot(tools, dir, &mcptest.SnapshotOptions{Update: true}))
	err := mcptest.TestSnapshot(tools, dir, &mcptest.SnapshotOptions{Policy: policy, Log: t})
	require.NoError(t, err)

	const accepted = `{"accepted":[{"rule":"input","tool":"add_shelf","reason":"Agreed."}]}`
	for _, c := range []struct{ policy, label, failure, log string }{
		{`{}`, `"maxLength":20`, "snapshot-breaking", ""},
		{accepted, `"maxLength":20`, "", "out of date"},
		{accepted, `"maxLength":40,"description":"d"`, "", "match nothing any more"},
		{`{}`, `"maxLength":80`, "", "1 additive"},
		{`{"failOn":{"diff":"prose"}}`, `"maxLength":80`, "snapshot-additive", ""},
		{`{}`, `"const":"a"`, "snapshot-lint", ""},
		{`{"clients":["cursor"],"off":["input"]}`, `"const":"a"`, "", ""},
		{`{"off":["typo"]}`, `"maxLength":40`, "/off/0", ""},
	} {
		require.NoError(t, os.WriteFile(policy, []byte(c.policy), 0o666))
		var log logged
		err := mcptest.TestSnapshot([]mcp.Descriptor{shelfTool(c.label)}, dir, &mcptest.SnapshotOptions{Policy: policy, Log: &log})
		if c.failure == "" {
			assert.NoError(t, err, c)
		} else {
			assert.ErrorContains(t, err, c.failure, c)
		}
		assert.Contains(t, fmt.Sprint(log), c.log, c)
	}
}
