// Package source reads the listing that the command is pointed at, from files,
// folders or an export, and finds the line of anything in it.
package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/internal/capture"
	"github.com/assetmcp/assetmcp/mcp/internal/export"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Source is a listing, with where its parts came from.
type Source struct {
	*listing.Listing
	Export *export.Export // if it is one export and nothing else

	capture capture.Capture
	files   []string
	size    int
	places  map[Subject][]*place
	indexed bool
}

// Read joins the listings at the paths. Each is a file, a folder of files, an
// export, or a pattern that matches such paths.
func Read(stdin io.Reader, paths ...string) (*Source, error) {
	s := &Source{places: make(map[Subject][]*place)}
	var all []string
	for _, path := range paths {
		matches, _ := filepath.Glob(path) // a bad pattern is a missing file
		if _, err := os.Stat(path); err == nil || len(matches) == 0 {
			matches = []string{path}
		}
		all = append(all, matches...)
	}
	for _, path := range all {
		read := s.file
		if info, err := os.Stat(path); path != Stdin && err == nil && info.IsDir() {
			read = s.folder
		}
		if err := read(stdin, path); err != nil {
			return nil, err
		}
	}
	if len(all) > 1 {
		s.Export = nil
	}
	c := &s.capture
	s.Listing = &listing.Listing{Tools: c.Tools.JSON, Templates: c.Templates.JSON, NextCursor: c.NextCursor(), Extras: c.Extras}
	return s, nil
}

func (s *Source) file(stdin io.Reader, path string) error {
	data, err := ReadFile(stdin, path)
	if err != nil {
		return err
	}
	if s.size += len(data); s.size > schema.MaxSize {
		return fmt.Errorf("the files together are %w", jsonfile.ErrTooLarge)
	}
	s.files = append(s.files, path)
	return InFile(path, s.capture.Add(path, data))
}

// extensions are those of the files that are read in a folder. GitHub's server
// keeps each tool in a .snap file.
var extensions = []string{".json", ".jsonl", ".ndjson", ".snap", ".sse"}

func (s *Source) folder(_ io.Reader, dir string) error {
	if _, err := os.Lstat(filepath.Join(dir, export.IndexFile)); err == nil {
		return InFile(dir, s.export(dir))
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return InFile(dir, err)
	}
	before := len(s.files)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
			continue
		}
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			continue
		}
		if err := s.file(nil, path); err != nil {
			return err
		}
	}
	if len(s.files) == before {
		return fmt.Errorf("%s: not an export, and it has no file that ends in %s", dir, strings.Join(extensions, ", "))
	}
	return nil
}

func (s *Source) export(dir string) error {
	e, err := export.Read(dir)
	if err != nil {
		return err
	}
	s.Export = e
	for f := range e.Files() {
		origin := capture.Origin{File: &capture.File{Name: filepath.Join(dir, f.Path), Text: f.JSON}}
		switch {
		case f.IsTool():
			s.capture.Tools.Add(f.JSON, origin)
		case f.IsTemplate():
			s.capture.Templates.Add(f.JSON, origin)
		default:
			s.places[Subject{Schema: f.SchemaName()}] = []*place{{Origin: origin, json: f.JSON}}
		}
	}
	return nil
}

// Diff returns what changed from one source to the next.
func Diff(before, after *Source, literal bool) []export.Change {
	if before.Export != nil && after.Export != nil {
		return append(export.DiffListings(before.Listing, after.Listing, literal), export.DiffRecords(before.Export, after.Export)...)
	}
	return export.DiffListings(before.comparableTo(after), after.comparableTo(before), literal)
}

// comparableTo cuts an export down to the lists that the other side has.
// A tools/list result does not say that the templates are gone.
func (s *Source) comparableTo(other *Source) *listing.Listing {
	l := *s.Listing
	switch {
	case s.Export == nil:
	case other.Templates == nil:
		l.Templates = nil
	case other.Tools == nil:
		l.Tools = nil
	}
	return &l
}

// ReadFile returns the bytes of a file or of standard input.
func ReadFile(stdin io.Reader, path string) ([]byte, error) {
	r := stdin
	if path != Stdin {
		f, err := os.Open(path)
		if err != nil && (strings.Contains(path, "://") || strings.Contains(path, "{")) {
			// Naming such a path could print a signed URL.
			return nil, errors.New("no such file; JSON or a URL cannot stand in its place, so pipe the JSON to standard input")
		} else if err != nil {
			return nil, InFile(path, err)
		}
		defer f.Close()
		r = f
	}
	data, err := jsonfile.ReadBytes(r)
	return data, InFile(path, err)
}

// InFile puts the file's name in front of err, unless that is nil.
func InFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if path == Stdin {
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, export.Cause(err))
}
