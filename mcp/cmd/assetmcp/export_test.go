package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestCommittedExport(t *testing.T) {
	got := assetmcp(t, conformance.Path(t), "export --check testdata/export", "")
	assert.Equal(t, exitOK, got.status, "%s%s\nif the change is meant: go run ./mcp/cmd/assetmcp export testdata/export", got.stdout, got.stderr)
}

// contents returns every file under dir.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, fsys := make(map[string]string), os.DirFS(dir)
	require.NoError(t, fs.WalkDir(fsys, ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			var data []byte
			data, err = fs.ReadFile(fsys, path)
			files[path] = string(data)
		}
		return err
	}))
	return files
}

func TestExportHasEverything(t *testing.T) {
	dir := t.TempDir()
	call{"", "export a/b --format json", "", 0, `"state": "missing"`, ""}.check(t, dir)
	out := filepath.Join(dir, "a", "b")
	for _, name := range []string{
		"tools/search_model_catalog.json", "tools/asset_promote.json", "templates/model_resolution.json", "schemas/request-spec.schema.json",
		"tools/present_plugin_result.json", "schemas/catalog-config.schema.json",
	} {
		assert.FileExists(t, filepath.Join(out, name))
	}
	for _, d := range pvox.Documents() {
		assert.FileExists(t, filepath.Join(out, "schemas", d.FileName))
	}
	tools, err := os.ReadDir(filepath.Join(out, "tools"))
	require.NoError(t, err)
	assert.Len(t, tools, len(allTools()))
}

func TestExportLifeCycle(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "out")
	step := func(line string, status int, stdout string) { call{"", line, "", status, stdout, ""}.check(t, dir) }

	step("export --check out", 1, "tools/search_model_catalog.json: missing")
	assert.NoDirExists(t, out)

	writeFile(t, filepath.Join(out, "README.md"), "mine")
	writeFile(t, filepath.Join(out, "tools", "mine.json"), "{}")
	step("export out", 0, "out: wrote ")
	clean := contents(t, out)
	assert.Equal(t, "mine", clean["README.md"])
	step("export out --check --format json", 0, `"drift": []`)
	step("export out --check --portable", 1, "tools/search_model_catalog.json: changed")

	require.NoError(t, os.CopyFS(filepath.Join(dir, "windows"), os.DirFS(out)))
	for name, content := range clean {
		writeFile(t, filepath.Join(dir, "windows", name), crlf(content))
	}
	step("export --check windows", 0, "windows is up to date")
	step("export windows", 0, "wrote 0 files")
	step("diff out windows", 0, "no changes")

	const spec = "schemas/request-spec.schema.json"
	writeFile(t, filepath.Join(out, spec), strings.Replace(clean[spec], `"maximum": 3`, `"maximum": 2`, 1))
	step("diff windows out", 1, `schema "request-spec": breaking at "/properties/revision"`)
	step("diff out windows --format json", 1, `"class": "unsure"`)

	require.NoError(t, os.Remove(filepath.Join(out, "tools", "asset_promote.json")))
	drifted := contents(t, out)
	step("export --check out", 1, spec+": changed\ntools/asset_promote.json: missing\nout: 2 files drifted")
	call{"", "diff windows out", "", 2, "", "out: tools/asset_promote.json: "}.check(t, dir)
	assert.Equal(t, drifted, contents(t, out))
	step("export out", 0, "wrote 2 files, removed 0")
	assert.Equal(t, clean, contents(t, out))

	step("export --portable out", 0, "wrote")
	step("lint out", 0, "0 errors, 0 warnings")
}

func TestExportRefusals(t *testing.T) {
	runCalls(t, map[string]string{"file": "mine", "taken/tools/asset_promote.json": "{}", "later/assetmcp-export.json": `{"format": 2}`}, []call{
		{"no folder", "export", "", 2, "", "one folder"},
		{"standard output", "export -", "", 2, "", "one folder"},
		{"a file", "export file", "", 2, "", "assetmcp: file: "},
		{"someone's file in the way", "export taken", "", 2, "", "tools/asset_promote.json was not written by an export"},
		{"later format", "export --check later", "", 2, "", "later version"},
	})
}

func TestSnapshotsAreExports(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, mcptest.TestSnapshot(mcptest.NewRegistry(nil), filepath.Join(dir, "snapshot"), &mcptest.SnapshotOptions{Update: true}))
	tools := assetmcp(t, "", "tools", "").stdout
	for _, c := range []call{
		{"templates are not held against a tools/list", "diff snapshot -", tools, 0, "no changes", ""},
		{"nor tools against a list of templates", "diff snapshot -", `{"resourceTemplates":[]}`, 1, "5 changes: 5 breaking", ""},
		{"lint", "lint snapshot", "", 1, "8 tools: ", ""},
		{"export does not take it over", "export snapshot", "", 2, "", "another folder"},
	} {
		t.Run(c.name, func(t *testing.T) { c.check(t, dir) })
	}
}
