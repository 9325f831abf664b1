package export

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
)

// formatOne is an export as users have stored it. It must never be edited.
var formatOne = map[string]string{
	"assetmcp-export.json": `{
  "format": 1,
  "writer": "command",
  "files": [
    "schemas/shelf.schema.json",
    "templates/shelf.json",
    "tools/add_shelf.json"
  ]
}
`,
	"schemas/shelf.schema.json": `{
  "type": "string",
  "enum": [
    "<é>"
  ]
}
`,
	"templates/shelf.json": `{
  "name": "shelf",
  "uriTemplate": "shop://shelves/{id}"
}
`,
	"tools/add_shelf.json": `{
  "name": "add_shelf",
  "inputSchema": {
    "type": "object",
    "properties": {}
  },
  "annotations": {
    "readOnlyHint": false,
    "destructiveHint": false,
    "idempotentHint": false,
    "openWorldHint": false
  }
}
`,
}

func tools(names ...string) []mcp.Descriptor {
	var descriptors []mcp.Descriptor
	for _, name := range names {
		descriptors = append(descriptors, mcp.Descriptor{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{}}`)})
	}
	return descriptors
}

func sample(t *testing.T, shelf string, toolNames ...string) *Export {
	t.Helper()
	e, err := New(Command, tools(toolNames...), []mcp.ResourceTemplate{{Name: "shelf", URITemplate: "shop://shelves/{id}"}},
		map[string]json.RawMessage{"shelf": json.RawMessage(shelf)})
	require.NoError(t, err)
	return e
}

const shelf = `{"type":"string","enum":["<é>"]}`

// folder returns a new folder with the files; later maps override earlier ones.
func folder(t *testing.T, files ...map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for _, m := range files {
		for name, content := range m {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
		}
	}
	return dir
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := make(map[string]string)
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
		}
		return err
	}))
	return files
}

func TestFormatOne(t *testing.T) {
	e, dir := sample(t, shelf, "add_shelf"), t.TempDir()
	_, err := e.Write(dir)
	require.NoError(t, err)
	assert.Equal(t, formatOne, contents(t, dir))

	stored, err := Read(folder(t, formatOne))
	require.NoError(t, err)
	assert.Equal(t, e, stored)
}

func TestFileNames(t *testing.T) {
	e, err := New(Snapshot, tools("get", "Get", "../up", "a:b", "a.b", "", "é"), nil, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"tools/Get.json", "tools/_.._up.json", "tools/_.json", "tools/_~2.json", "tools/a.b.json", "tools/a_b.json", "tools/get~2.json",
	}, e.Paths())
	dir := t.TempDir()
	_, err = e.Write(dir)
	require.NoError(t, err)
	stored, err := Read(dir)
	require.NoError(t, err)
	assert.Equal(t, e, stored)
}

func TestWriteRemovesOnlyItsOwn(t *testing.T) {
	dir := folder(t, formatOne, map[string]string{"tools/mine.json": "{}", "templates/shelf.json": "<<<<<<< a conflict"})
	drift, err := sample(t, shelf, "add_rack").Write(dir)
	require.NoError(t, err)
	assert.Equal(t, []Drift{
		{"templates/shelf.json", Changed}, {"tools/add_rack.json", Missing}, {"tools/add_shelf.json", Stale}, {IndexFile, Changed},
	}, drift)
	assert.Len(t, contents(t, dir), 5)
	assert.FileExists(t, filepath.Join(dir, "tools", "mine.json"))
	assert.NoFileExists(t, filepath.Join(dir, "tools", "add_shelf.json"))
}

func TestRefusedWriteChangesNothing(t *testing.T) {
	listing := func(path string) string { return `{"format":1,"writer":"command","files":["` + path + `"]}` }
	for name, tt := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a file in the way":    {map[string]string{"tools/add_rack.json": "{}"}, "was not written by an export"},
		"a folder in the way":  {map[string]string{"tools/add_rack.json/mine": ""}, "not a regular file"},
		"someone else's index": {map[string]string{IndexFile: `{"mine": true}`}, "not the index"},
		"a broken index":       {map[string]string{IndexFile: "{\n<<<<<<<"}, "line 2, column 1"},
		"a later format":       {map[string]string{IndexFile: `{"format":2,"files":{}}`}, "later version"},
		"a snapshot":           {map[string]string{IndexFile: `{"format":1,"writer":"snapshot","files":[]}`}, "another writer"},
		"a path that climbs":   {map[string]string{IndexFile: listing("tools/../mine.json"), "mine.json": "{}"}, "/files/0"},
		"a path elsewhere":     {map[string]string{IndexFile: listing("mine.json"), "mine.json": "{}"}, "/files/0"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t, formatOne, tt.files)
			before := contents(t, dir)
			_, err := sample(t, "{}", "add_rack").Write(dir)
			assert.ErrorContains(t, err, tt.want)
			assert.Equal(t, before, contents(t, dir))
		})
	}
}

func TestWriteFollowsNoLinkOut(t *testing.T) {
	for _, link := range []string{"tools", "tools/add_shelf.json"} {
		outside, dir := folder(t, formatOne), folder(t, formatOne)
		require.NoError(t, os.RemoveAll(filepath.Join(dir, link)))
		if err := os.Symlink(filepath.Join(outside, link), filepath.Join(dir, link)); err != nil {
			t.Skip("no symbolic links here")
		}
		_, err := sample(t, shelf, "add_rack").Write(dir)
		assert.Error(t, err, link)
		assert.Equal(t, formatOne, contents(t, outside))
	}
}

func TestFailureAtAnyStepLeavesTheEarlierExport(t *testing.T) {
	errDisk := errors.New("disk failure")
	const renames = 6 // two for the schema, two for the index, one for each tool
	for failAt := range renames {
		dir := folder(t, formatOne)
		root, err := os.OpenRoot(dir)
		require.NoError(t, err)
		p, err := sample(t, "{}", "add_rack").plan(root)
		require.NoError(t, err)
		step := -1
		err = p.apply(root, func(from, to string) error {
			if step++; step == failAt {
				return errDisk
			}
			return root.Rename(from, to)
		})
		assert.ErrorIs(t, err, errDisk)
		assert.Equal(t, formatOne, contents(t, dir))
		require.NoError(t, root.Close())
	}
}

func TestDiffOfRecordSchemas(t *testing.T) {
	old := sample(t, `{"maxLength":4}`)
	none, err := New(Command, nil, []mcp.ResourceTemplate{{Name: "shelf", URITemplate: "shop://shelves/{id}"}}, nil)
	require.NoError(t, err)
	for _, tt := range []struct {
		before, after *Export
		want          string
	}{
		{old, sample(t, `{"maxLength":3}`), "breaking"},
		{old, sample(t, `{"maxLength":5}`), "unsure"},
		{old, sample(t, `{"maxLength":4,"title":"Shelf"}`), "prose"},
		{old, sample(t, `[]`), "unsure"},
		{old, none, "breaking"},
		{none, old, "additive"},
	} {
		changes := Diff(tt.before, tt.after)
		require.Len(t, changes, 1)
		assert.Contains(t, changes[0].String(), `schema "shelf": `+tt.want)
	}
}

func TestWritersTakeTurns(t *testing.T) {
	exports := []*Export{sample(t, "{}", "a", "b", "c", "d"), sample(t, "true", "c", "d", "e", "f")}
	var wholes []map[string]string
	for _, e := range exports {
		dir := t.TempDir()
		_, err := e.Write(dir)
		require.NoError(t, err)
		wholes = append(wholes, contents(t, dir))
	}
	for range 20 {
		dir := t.TempDir()
		var wg sync.WaitGroup
		for i := range 4 {
			wg.Go(func() {
				_, err := exports[i%2].Write(dir)
				assert.NoError(t, err)
			})
		}
		wg.Wait()
		require.Contains(t, wholes, contents(t, dir))
	}
}
