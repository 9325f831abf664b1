package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
)

var errNotRegular = errors.New("not a regular file")

// Read returns the export in dir. Files that its index does not list are ignored.
func Read(dir string) (*Export, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	idx, err := readIndex(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("not an export: it has no %s", IndexFile)
	} else if err != nil {
		return nil, err
	}
	e, size := &Export{idx.Writer, make(map[string][]byte)}, 0
	for _, path := range idx.Files {
		if e.files[path], err = readFile(root, path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, Cause(err))
		}
		if size += len(e.files[path]); size > schema.MaxSize {
			return nil, jsonfile.ErrTooLarge
		}
	}
	return e, nil
}

// Cause returns err without the operation and path that package os puts in front.
func Cause(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has words of ours in front
		return pathErr.Err
	}
	return err
}

// readFile returns a JSON file as it was before a checkout on Windows.
func readFile(root *os.Root, path string) ([]byte, error) {
	if info, err := root.Lstat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	f, err := root.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := jsonfile.Read(f)
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), err
}

func readIndex(root *os.Root) (index, error) {
	data, err := readFile(root, IndexFile)
	if err != nil {
		return index{}, fmt.Errorf("%s: %w", IndexFile, Cause(err))
	}
	var idx index
	err = json.Unmarshal(data, &idx)
	switch {
	case idx.Format > format:
		return index{}, fmt.Errorf("%s: format %d needs a later version of assetmcp", IndexFile, idx.Format)
	case err != nil || idx.Format != format || idx.Files == nil:
		return index{}, fmt.Errorf("%s: not the index of an export", IndexFile)
	}
	if i := slices.IndexFunc(idx.Files, func(path string) bool { return !ownPath().MatchString(path) }); i >= 0 {
		return index{}, fmt.Errorf("%s: /files/%d is not a path that an export has", IndexFile, i)
	}
	slices.Sort(idx.Files)
	idx.Files = slices.Compact(idx.Files)
	return idx, nil
}

// A State says how a file differs from what would be written.
type State string

// The states.
const (
	Missing State = "missing"
	Changed State = "changed"
	Stale   State = "stale" // written once, and no longer part of the export
)

// A Drift is one file that [Export.Write] would create, replace or remove.
type Drift struct {
	File  string `json:"file"`
	State State  `json:"state"`
}

func (d Drift) String() string { return fmt.Sprintf("%s: %s", d.File, d.State) }

// Check returns the files of dir that differ from e, and writes nothing.
// Line endings and a byte-order mark are no difference.
func (e *Export) Check(dir string) ([]Drift, error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		var drift []Drift
		for _, path := range append(e.Paths(), IndexFile) {
			drift = append(drift, Drift{path, Missing})
		}
		return drift, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	p, err := e.plan(root)
	return p.drift, err
}

// A plan is what it takes to bring a folder up to date.
type plan struct {
	old     index             // zero if the folder has none
	drift   []Drift           // the index comes last
	content map[string][]byte // of the files to write
}

func (e *Export) plan(root *os.Root) (plan, error) {
	old, err := readIndex(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return plan{}, err
	}
	newIndex, err := e.index()
	if err != nil {
		return plan{}, err
	}
	paths := slices.Concat(e.Paths(), old.Files)
	slices.Sort(paths)
	p := plan{old: old, content: make(map[string][]byte)}
	for _, path := range append(slices.Compact(paths), IndexFile) {
		want := e.files[path]
		if path == IndexFile {
			want = newIndex
		}
		state, err := compare(root, path, want)
		if err != nil {
			return plan{}, fmt.Errorf("%s: %w", path, Cause(err))
		}
		if state != "" {
			p.drift, p.content[path] = append(p.drift, Drift{path, state}), want
		}
	}
	return p, nil
}

// compare returns the state of a file, or "" if it is as wanted. Nil wants none.
func compare(root *os.Root, path string, want []byte) (State, error) {
	got, err := readFile(root, path)
	_, broken := errors.AsType[*jsonfile.SyntaxError](err)
	switch absent := errors.Is(err, fs.ErrNotExist); {
	case absent && want == nil:
		return "", nil
	case absent:
		return Missing, nil
	case err != nil && !broken:
		return "", err
	case want == nil:
		return Stale, nil
	case !bytes.Equal(got, want):
		return Changed, nil
	}
	return "", nil
}
