package asset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/examples/internal/words"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/review"
)

// A Folder is a folder of models, with the terms of those that state none.
type Folder struct {
	Root    *os.Root
	Licence string
	Creator string
}

// An Entry is a model's file in a folder.
type Entry struct {
	Path string // from the folder, with forward slashes
	ID   contracts.AssetID
}

// List returns the models in the folder and below it, leaving out hidden files
// and folders. It tells skipped of what it cannot read.
func (f Folder) List(skipped func(path string, cause error)) (entries []Entry, err error) {
	taken := map[contracts.AssetID]bool{}
	err = fs.WalkDir(f.Root.FS(), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil:
			skipped(name, err)
		case strings.HasPrefix(d.Name(), ".") && d.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(d.Name(), ".") || d.IsDir() || trimExtension(name) == name:
		case !utf8.ValidString(name):
			skipped(name, errors.New("has a name that is not UTF-8"))
		default:
			id := ID(Stem(name), "")
			if taken[id] || id == nameless { // every name in another script would compete for that one
				id = ID(Stem(name), name)
			}
			taken[id], entries = true, append(entries, Entry{name, id})
		}
		return nil
	})
	return entries, err
}

func trimExtension(name string) string {
	if ext := path.Ext(name); strings.EqualFold(ext, ".glb") || strings.EqualFold(ext, ".gltf") {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Stem returns a file's name without .glb, .gltf or, as some packs have, both.
func Stem(name string) string { return trimExtension(trimExtension(name)) }

// Title makes a title of a file's name. Many downloads are all called scene or
// model, and those take the name of their folder, if the path has one.
func Title(name string) string {
	title := Stem(path.Base(name))
	if dir := path.Dir(name); dir != "." && (strings.EqualFold(title, "scene") || strings.EqualFold(title, "model")) {
		title = path.Base(dir)
	}
	return strings.Join(words.Split(title), " ")
}

// nameless is the id of a text that has no Latin letter and no digit.
const nameless = "model"

// ID makes an asset id of a text. If unique is not empty, the id ends in a hash of it.
func ID(text, unique string) contracts.AssetID {
	parts := strings.FieldsFunc(words.Fold(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	id := cmp.Or(strings.Join(parts, "-"), nameless)
	id = strings.TrimSuffix(id[:min(len(id), 100)], "-")
	if unique != "" {
		id += "-" + string(contracts.HashOf([]byte(unique))[:12])
	}
	return contracts.AssetID(id)
}

// An Asset is a model as a catalogue keeps it.
type Asset struct {
	workflow.Ref
	workflow.Bundle
	Label words.Label
	Stamp string // see [Folder.Stamp]; empty if the model was being saved as it was read
}

// FileNames returns the names of the model's files.
func (a *Asset) FileNames() (names []string) {
	for _, file := range a.Files {
		names = append(names, string(file.Name))
	}
	return names
}

// Load reads a model and its description, and checks that it can be offered.
// What is left to do is to [Draw] it, which takes much longer.
//
// The asset's version is a hash of all that was read, so it is the same on every
// replica, and changes when anything about the model does.
func (f Folder) Load(e Entry) (*Asset, *gltf.Model, error) {
	// A root keeps even a symbolic link from leading out of the model's own folder.
	dir, name := path.Dir(e.Path), path.Base(e.Path)
	root, err := f.Root.OpenRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	before := f.Stamp(e, []string{name})
	about, err := readSidecar(root.FS(), name)
	if err != nil {
		return nil, nil, err
	}
	data, err := gltf.ReadFile(root.FS(), name, gltf.MaxBytes)
	if err != nil {
		return nil, nil, err
	}
	a := new(Asset)
	m, err := Measure(&a.Bundle, name, data, root.FS())
	if err != nil {
		return nil, nil, err
	}

	credit, licence := about.credit(Title(e.Path), f.Creator), cmp.Or(about.Licence, about.License, contracts.LaxID(f.Licence))
	if err := License(&a.Model, contracts.ID(licence), credit, "stated-by-operator"); err != nil {
		return nil, nil, err
	}
	a.Gates.MalwareScan, a.Gates.HumanReview = Passed(CheckParsed), Passed(checkPlaced)
	a.Provenance = review.Provenance{
		Kind: contracts.ProvenanceCatalog, SourceID: "models-folder", SourceAssetID: contracts.SourceAssetID(e.ID),
		ContentHash: a.ContentHash, CapturedAt: contracts.TimestampOf(time.Now()),
	}
	a.Label = words.NewLabel(string(credit.Title), append(about.Tags, Stem(e.Path))...)
	version := contracts.HashOf(fmt.Appendf(nil, "%q %q %q %q %q %q", Edition, e.Path, a.ContentHash, licence, credit, a.Label))
	a.Ref = workflow.Ref{AssetID: e.ID, Version: contracts.ImmutableVersion(version[:12])}

	if a.Stamp = f.Stamp(e, a.FileNames()); before != f.Stamp(e, []string{name}) {
		a.Stamp = ""
	}

	undrawn := workflow.Bundle{Model: a.Model}
	undrawn.SetViews(review.Images{}, review.Images{})
	return a, m, undrawn.Check()
}

// Stamp sums up, without reading them, a model's sidecar and those
// of its files that are named. While it stays the same, Load would give the same.
func (f Folder) Stamp(e Entry, files []string) string {
	text := fmt.Appendf(nil, "%q %q %q %q", Edition, e.ID, f.Licence, f.Creator)
	for _, name := range append(sidecarNames(path.Base(e.Path)), files...) {
		if info, err := f.Root.Stat(path.Join(path.Dir(e.Path), name)); err == nil {
			text = fmt.Appendf(text, " %q %d %d", name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(contracts.HashOf(text))
}
