package listing

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
	"github.com/assetmcp/assetmcp/internal/tree"
)

// A Change is one difference between two listings. Its Path is a JSON Pointer
// into the descriptor, and is empty when all of it was added or removed.
type Change struct {
	// Tool is the name of the tool that changed, or Template the URI template
	// of the resource. Both are empty for a remark on the whole listing.
	Tool     string `json:"tool,omitempty"`
	Template string `json:"template,omitempty"`
	diff.Change
}

// String returns the change as one line.
func (c Change) String() string {
	switch {
	case c.Tool != "":
		return fmt.Sprintf("tool %q: %v", c.Tool, c.Change)
	case c.Template != "":
		return fmt.Sprintf("template %q: %v", c.Template, c.Change)
	}
	return c.Change.String()
}

// Diff returns what changed from one listing to the next, for a client that
// still holds the first. Tools are matched by name and templates by their URI
// template, in any order.
//
// These are [diff.Breaking]: a tool or template removed; a parameter lost or
// newly required; an input that accepts less; an output that allows more or
// promises less; a further scope, capability or flag required; a changed default;
// a file parameter lost; a hint that turns less safe. Their opposites are
// [diff.Additive]. What Diff cannot judge, such as a changed pattern or an
// unknown key, is [diff.Unsure].
//
// The declared properties are the contract, whether or not an object is closed
// (see [diff.Options]). About 4,000 changes of a class are listed, and then one
// that says so.
func Diff(before, after *Listing) []Change {
	return compare(before, after, diff.Options{Declared: true})
}

// DiffLiteral is like [Diff], but judges a schema only by the values that fit it.
// A new parameter of an open object is then breaking, and a lost one additive.
func DiffLiteral(before, after *Listing) []Change { return compare(before, after, diff.Options{}) }

func compare(before, after *Listing, reading diff.Options) []Change {
	d := differ{reading: reading}
	d.descriptors(before.Tools, after.Tools, "name", func(name string) Change { return Change{Tool: tree.Clip(name)} })
	d.descriptors(before.Templates, after.Templates, "uriTemplate", func(uri string) Change { return Change{Template: tree.Clip(uri)} })
	if before.NextCursor != "" || after.NextCursor != "" {
		d.subject = Change{}
		d.report("", diff.Unsure, "a listing has further pages, which were not compared")
	}
	return d.changes
}

type differ struct {
	reading diff.Options
	subject Change // the descriptor being compared
	changes []Change
	quota   tree.Quota
}

func (d *differ) report(path string, class diff.Class, message string) {
	if d.quota.Full(string(class)) {
		return
	}
	change := d.subject
	change.Change = diff.Change{Path: path, Class: class, Message: message}
	if !d.quota.Admit(string(class), len(change.Tool)+len(change.Template)+len(path)+len(message)) {
		change = Change{Change: diff.Change{Path: tree.UnlistedPath, Class: class, Message: tree.UnlistedMessage}}
	}
	d.changes = append(d.changes, change)
}

func (d *differ) descriptors(before, after []json.RawMessage, key string, subject func(string) Change) {
	names := make([]string, len(after))
	unmatched := make(map[string][]json.RawMessage)
	for i, raw := range after {
		names[i] = label(members(raw), key, i)
		unmatched[names[i]] = append(unmatched[names[i]], raw)
	}
	for i, raw := range before {
		old := members(raw)
		name := label(old, key, i)
		d.subject = subject(name)
		if len(unmatched[name]) == 0 {
			d.report("", diff.Breaking, "removed")
			continue
		}
		if next := unmatched[name][0]; old == nil || members(next) == nil {
			d.object("", raw, next, d.unknown)
		} else if !equal(raw, next) {
			d.descriptor(old, members(next))
		}
		unmatched[name] = unmatched[name][1:]
	}
	listed := make(map[string]int)
	for _, name := range names {
		listed[name]++
	}
	for _, name := range names {
		if len(unmatched[name]) == 0 {
			continue
		}
		d.subject, unmatched[name] = subject(name), nil
		if listed[name] > 1 {
			d.report("", diff.Unsure, "now listed more than once")
		} else {
			d.report("", diff.Additive, "added")
		}
	}
}

// A field is the two versions of one key's value. Nil is absent.
type field struct {
	path, key     string
	before, after json.RawMessage
}

// fields calls compare for each key whose value differs, in sorted order.
func fields(path string, before, after object, compare func(field)) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if !equal(before[key], after[key]) {
			compare(field{tree.Pointer(path, key), key, before[key], after[key]})
		}
	}
}

// object compares two objects key by key. An absent one is empty.
func (d *differ) object(path string, before, after json.RawMessage, compare func(field)) {
	if a, b, ok := decodeBoth[object](field{before: before, after: after}.withoutOldNull()); ok {
		fields(path, a, b, compare)
	} else if !equal(before, after) {
		d.unknown(field{path: path, before: before, after: after})
	}
}

// withoutOldNull reads an earlier null as absent. Lint asks for such a key to be
// left out, and doing so breaks no client.
func (f field) withoutOldNull() field {
	if string(f.before) == "null" {
		f.before = nil
	}
	return f
}

// decodeBoth reports whether each version is a T or absent, which gives the zero T.
func decodeBoth[T any](f field) (before, after T, ok bool) {
	before, beforeOK := decode[T](f.before)
	after, afterOK := decode[T](f.after)
	return before, after, (beforeOK || f.before == nil) && (afterOK || f.after == nil)
}

// copyPrefix marks a key of _meta that repeats a top-level one.
const copyPrefix = "plasius/"

func (d *differ) descriptor(before, after object) {
	// A value may stand at the top level, in _meta, or in both. One that only
	// leaves the top level has not changed, and a change to both is one change.
	metaBefore, metaAfter := members(before["_meta"]), members(after["_meta"])
	compared := make(map[string]field)
	fields("", before, after, func(f field) {
		if f.key == "_meta" {
			return
		}
		metaKey := copyPrefix + f.key
		if f.key == "securitySchemes" {
			metaKey = f.key
		}
		if f.before == nil {
			f.before = metaBefore[metaKey]
		}
		if f.after == nil {
			f.after = metaAfter[metaKey]
		}
		if compared[metaKey] = f; !equal(f.before, f.after) {
			d.topLevel(f)
		}
	})
	d.object("/_meta", before["_meta"], after["_meta"], func(f field) {
		if top, ok := compared[f.key]; !ok || !equal(top.before, f.before) || !equal(top.after, f.after) {
			f.key = strings.TrimPrefix(f.key, copyPrefix)
			d.access(f)
		}
	})
}

func (d *differ) topLevel(f field) {
	switch f.key {
	case "title", "description", "icons":
		d.report(f.path, diff.Prose, f.verb())
	case "inputSchema":
		d.schema(f, d.reading.Input)
	case "outputSchema":
		if f.withoutOldNull().before == nil {
			d.report(f.path, diff.Additive, f.verb())
		} else {
			d.schema(f, d.reading.Output)
		}
	case "annotations":
		d.object(f.path, f.before, f.after, d.annotation)
	case "execution":
		d.object(f.path, f.before, f.after, d.execution)
	default:
		d.access(f)
	}
}

func (d *differ) schema(f field, compare func(before, after json.RawMessage) ([]diff.Change, error)) {
	changes, err := compare(f.before, f.after)
	switch {
	case f.after == nil:
		d.report(f.path, diff.Breaking, f.verb())
	case err != nil:
		d.report(f.path, diff.Unsure, f.verb()+", and one version is not a schema")
	}
	for _, c := range changes {
		d.report(f.path+c.Path, c.Class, c.Message)
	}
}

func (d *differ) annotation(f field) {
	switch f.key {
	case "title":
		d.report(f.path, diff.Prose, f.verb())
	case "readOnlyHint", "idempotentHint":
		d.flag(f, false, false)
	case "destructiveHint", "openWorldHint":
		d.flag(f, true, true)
	default:
		d.unknown(f)
	}
}

// flag compares a boolean, given what its absence means and the value that it
// must not turn to.
func (d *differ) flag(f field, absent, breaking bool) {
	f = f.withoutOldNull()
	before, after, ok := decodeBoth[bool](f)
	before, after = before || f.before == nil && absent, after || f.after == nil && absent
	switch {
	case !ok:
		d.unknown(f)
	case before == after:
	case after == breaking:
		d.report(f.path, diff.Breaking, fmt.Sprint("turned ", after))
	default:
		d.report(f.path, diff.Additive, fmt.Sprint("turned ", after))
	}
}

func (d *differ) unknown(f field) { d.report(f.path, diff.Unsure, f.verb()) }

func (f field) verb() string {
	switch {
	case f.before == nil:
		return "added"
	case f.after == nil:
		return "removed"
	}
	return "changed"
}
