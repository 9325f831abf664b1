package source

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/internal/tree"
	"github.com/assetmcp/assetmcp/mcp/internal/capture"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
)

// A Subject names a tool, a resource template or a record's schema, as findings
// and changes do. The zero value is the whole listing.
type Subject struct {
	Tool     string `json:"tool,omitzero" minLength:"1"`
	Template string `json:"template,omitzero" minLength:"1"`
	Schema   string `json:"schema,omitzero" minLength:"1"`
}

// A Location is a line of a file. It has no file for standard input.
type Location struct {
	File string `json:"file,omitzero"`
	Line int    `json:"line,omitzero"`
}

// A place is where one descriptor or schema stands.
type place struct {
	capture.Origin
	json []byte
	root *tree.Value // read when first needed
}

// Locate returns the line of what the path names in the subject, or of the
// nearest thing around it. It reports false if it cannot even name a file.
func (s *Source) Locate(subject Subject, path string) (Location, bool) {
	if !s.indexed {
		s.index(s.capture.Tools, "name", func(name string) Subject { return Subject{Tool: name} })
		s.index(s.capture.Templates, "uriTemplate", func(uri string) Subject { return Subject{Template: uri} })
		s.indexed = true
	}
	// Of the descriptors that share a name, the one that has most of the path is meant.
	var best *place
	var bestOffset, bestSteps int
	for _, p := range s.places[subject] {
		if offset, steps := p.follow(path); steps >= bestSteps {
			best, bestOffset, bestSteps = p, offset, steps
		}
	}
	switch {
	case best != nil:
		return locate(best.File.Name, best.File.Line(best.Offset+bestOffset)), true
	case len(s.files) == 1:
		return locate(s.files[0], 1), true
	}
	return Location{}, false
}

func locate(file string, line int) Location {
	if file == Stdin {
		return Location{Line: line}
	}
	return Location{filepath.ToSlash(filepath.Clean(file)), line}
}

func (s *Source) index(l capture.List, key string, subjectOf func(string) Subject) {
	const maxNamesakes = 8
	for i, descriptor := range l.JSON {
		var name string
		for k, v := range (jsonfile.Span{JSON: bytes.TrimSpace(descriptor)}).Elements() {
			if k == key {
				_ = jsonx.Unmarshal(v.JSON, &name) // a tool with no name goes by its index
			}
		}
		if subject := subjectOf(cmp.Or(tree.Clip(name), "#"+strconv.Itoa(i))); len(s.places[subject]) < maxNamesakes {
			s.places[subject] = append(s.places[subject], &place{Origin: l.Origins[i], json: descriptor})
		}
	}
}

// follow goes along the path as far as it leads, and returns the offset reached.
// The path of a change passes through references, so it does too.
func (p *place) follow(path string) (offset, steps int) {
	if p.root == nil {
		root, _ := tree.Parse(p.json, tree.MaxDepth+1) // too deep: the first line will do
		p.root = cmp.Or(root, tree.NewNull())
	}
	v, schema := p.root, p.root
	for token := range jsonx.Pointer(path).Tokens() {
		next := v.Step(token)
		if pointer, local := strings.CutPrefix(tree.Clip(v.Get("$ref").Text()), "#"); next == nil && local {
			next = schema
			for token := range jsonx.Pointer(pointer).Tokens() {
				next = next.Step(token)
			}
			next = next.Step(token)
		}
		if next == nil {
			break
		}
		if v, steps = next, steps+1; steps == 1 && (token == "inputSchema" || token == "outputSchema") {
			schema = v
		}
	}
	return v.Offset(), steps
}
