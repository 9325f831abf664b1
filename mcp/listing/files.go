package listing

import (
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/internal/tree"
)

const fileParamsKey = "openai/fileParams"

// The keys with which ChatGPT passes a file. It always sends the first two.
var fileKeys = []string{"download_url", "file_id", "mime_type", "file_name"}

func (c *linter) fileParams(tool object) {
	raw := members(tool["_meta"])[fileParamsKey]
	if raw == nil {
		return
	}
	path := tree.Pointer("/_meta", fileParamsKey)
	names, ok := decode[[]string](raw)
	if !ok {
		c.report(fileParam, path, "this is not a list of names")
	}
	doc, err := tree.ParseDocument(tool["inputSchema"])
	if err != nil {
		return
	}
	meter := tree.NewMeter(len(tool["inputSchema"]))
	for i, name := range names {
		property := doc.Root.Get("properties").Get(name)
		if property == nil {
			c.report(fileParam, path+"/"+strconv.Itoa(i), "this is not a top-level property of the input")
			continue
		}
		parts := meter.Parts(doc, property)
		if items := tree.First(parts, "items"); items != nil {
			parts = meter.Parts(doc, items)
		}
		if !declaresFile(parts) {
			c.report(fileShape, tree.Pointer("/inputSchema/properties", name), "the file parameter does not have the shape that ChatGPT sends")
		}
	}
}

func declaresFile(parts []*tree.Value) bool {
	names := tree.PropertyNames(parts)
	for i, key := range fileKeys {
		if !slices.Contains(names, key) || tree.Requires(parts, key) != (i < 2) {
			return false
		}
	}
	return len(names) == len(fileKeys)
}
