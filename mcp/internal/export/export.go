// Package export is the folder format that the command's export and the
// snapshots of package mcptest share: one indented JSON file for each tool,
// resource template and schema, and an index that says which files are ours.
package export

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

// The parts of a folder. Exports are stored data: a change to any of this needs
// a new format number, and Read must go on reading the old ones.
const (
	IndexFile = "assetmcp-export.json"
	format    = 1

	toolsDir     = "tools/"
	templatesDir = "templates/"
	schemasDir   = "schemas/"
	schemaSuffix = ".schema.json"
)

// ownPath matches the paths that an index may list, so that an edited one
// cannot have any other file replaced or removed.
var ownPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(tools|templates|schemas)/[\w~-][\w.~-]*\.json$`)
})

// A Writer is what wrote a folder. Neither replaces the other's files.
type Writer string

// The writers.
const (
	Command  Writer = "command"
	Snapshot Writer = "snapshot"
)

type index struct {
	Format int      `json:"format"`
	Writer Writer   `json:"writer"`
	Files  []string `json:"files"`
}

// An Export is the content of a folder.
type Export struct {
	writer Writer
	files  map[string][]byte // by slash-separated path; the index is not among them
}

// New returns the export of the tools, the templates and the schemas by name.
func New(writer Writer, tools []mcp.Descriptor, templates []mcp.ResourceTemplate, schemas map[string]json.RawMessage) (*Export, error) {
	type entry struct {
		dir, name, suffix string
		value             any
	}
	var entries []entry
	for _, d := range tools {
		entries = append(entries, entry{toolsDir, d.Name, ".json", d})
	}
	for _, t := range templates {
		entries = append(entries, entry{templatesDir, t.Name, ".json", t})
	}
	for name, doc := range schemas {
		entries = append(entries, entry{schemasDir, name, schemaSuffix, doc})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })

	e := &Export{writer, make(map[string][]byte)}
	uses := make(map[string]int) // in lower case, as Windows and macOS see names
	for _, entry := range entries {
		path := entry.dir + fileName(entry.name)
		folded := strings.ToLower(path)
		if uses[folded]++; uses[folded] > 1 {
			path += fmt.Sprint("~", uses[folded])
		}
		data, err := indented(entry.value)
		if err != nil {
			return nil, fmt.Errorf("%s%s: %w", path, entry.suffix, err)
		}
		e.files[path+entry.suffix] = data
	}
	return e, nil
}

// fileName returns name in characters that every file system takes.
func fileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] == '.' {
		name = "_" + name
	}
	return name[:min(len(name), 128)]
}

func indented(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return jsonfile.Indent(data)
}

// Paths returns the paths of the files, sorted, without the index.
func (e *Export) Paths() []string { return slices.Sorted(maps.Keys(e.files)) }

func (e *Export) index() ([]byte, error) {
	return indented(index{format, e.writer, append([]string{}, e.Paths()...)})
}

// A File is one file of an export.
type File struct {
	Path string
	JSON []byte
}

// IsTool reports whether f holds a tool's descriptor.
func (f File) IsTool() bool { return strings.HasPrefix(f.Path, toolsDir) }

// IsTemplate reports whether f holds a resource template.
func (f File) IsTemplate() bool { return strings.HasPrefix(f.Path, templatesDir) }

// SchemaName returns the name of the record whose schema f holds, or "".
func (f File) SchemaName() string {
	if name, ok := strings.CutPrefix(f.Path, schemasDir); ok {
		return strings.TrimSuffix(name, schemaSuffix)
	}
	return ""
}

// Files yields the files in the order of their paths.
func (e *Export) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, path := range e.Paths() {
			if !yield(File{path, e.files[path]}) {
				return
			}
		}
	}
}

// Listing returns the tools and templates.
func (e *Export) Listing() *listing.Listing {
	l := new(listing.Listing)
	for f := range e.Files() {
		switch {
		case f.IsTool():
			l.Tools = append(l.Tools, f.JSON)
		case f.IsTemplate():
			l.Templates = append(l.Templates, f.JSON)
		}
	}
	return l
}
