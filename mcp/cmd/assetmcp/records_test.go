package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func TestFullRecordsFitTheirExportedSchemas(t *testing.T) {
	r, _ := modeltest.FullResolution(contracts.StateCompleted)
	for name, record := range map[string][]byte{
		"processing-manifest": modeltest.JSON(r.BestCandidate.ProcessingManifest),
		"candidate":           modeltest.JSON(r.BestCandidate),
		"confirmation":        modeltest.JSON(r.Confirmation),
		"promotion-receipt":   modeltest.JSON(r.PromotionReceipt),
		"resolution":          modeltest.JSON(r),
	} {
		data, err := os.ReadFile(conformance.Path(t, "testdata", "export", "schemas", name+".schema.json"))
		require.NoError(t, err)
		doc := new(jsonschema.Schema)
		require.NoError(t, json.Unmarshal(data, doc))
		fits := conformance.Validator(func() *jsonschema.Schema { return doc })
		require.NoError(t, fits(t, record), name)
		require.Error(t, fits(t, conformance.Patch(t, record, conformance.Remove("/resolutionId"))), name)
	}
}

// The first release wrote no schemas for the full records.
func TestExportWithoutTheFullRecords(t *testing.T) {
	dir := t.TempDir()
	step := func(line string, status int, stdout string) { call{"", line, "", status, stdout, ""}.check(t, dir) }
	step("export new", 0, "wrote")
	require.NoError(t, os.CopyFS(filepath.Join(dir, "old"), os.DirFS(filepath.Join(dir, "new"))))

	index := members([]byte(contents(t, filepath.Join(dir, "old"))[export.IndexFile]))
	var files []string
	require.NoError(t, json.Unmarshal(index["files"], &files))
	for _, name := range []string{"processing-manifest", "candidate", "confirmation", "promotion-receipt", "resolution"} {
		path := "schemas/" + name + ".schema.json"
		files = slices.DeleteFunc(files, func(file string) bool { return file == path })
		require.NoError(t, os.Remove(filepath.Join(dir, "old", path)))
	}
	index["files"] = modeltest.JSON(files)
	writeFile(t, filepath.Join(dir, "old", export.IndexFile), string(modeltest.JSON(index)))

	step("diff old new", 0, "5 additive")
	step("export --check old", 1, "schemas/candidate.schema.json: missing")
	step("export old", 0, "removed 0")
	require.Equal(t, contents(t, filepath.Join(dir, "new")), contents(t, filepath.Join(dir, "old")))
}
