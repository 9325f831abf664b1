// Package repair mends the slips that language models make in a tool's
// arguments, before a strict parser reads them.
//
//	r, err := repair.New(inputSchema, nil)
//	args, changes := r.Repair(args)
//
// The schema leads: a value is changed only where the schema refuses it as
// sent and there is one thing that it can have meant. Each [Kind] is one such
// case. Everything else is left for the parser to refuse, such as an unknown
// key, a nested field sent flat, or a bare name in place of an object. The
// strings "null" and ["null"] can be real text, and stay too.
package repair

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// Arguments beyond these limits are not repaired. All but the first count what
// decoded strings add.
const (
	maxBytes   = 1 << 20
	maxDepth   = 64
	maxValues  = 20_000       // as a tree, a megabyte of tiny values would take fifty times that
	maxDecoded = 4 * maxBytes // a string in a decoded string is read again
)

// The changes of one call are listed up to these limits, since they are logged.
const (
	maxChanges   = 1000
	maxPathBytes = 32 << 10
)

// Options marks the places where a guess would do harm. Each is a JSON Pointer
// into the arguments, in which the token * stands for any key or index. A
// pointer that the schema has no place for does nothing.
type Options struct {
	// Untouched lists values that must be exactly what the caller stated, such
	// as a consent. Nothing at or below them is changed, even when an enclosing
	// object is decoded from a string.
	Untouched []string

	// Narrowing lists values without which a request asks for more, such as a
	// filter. An empty string at or below them is never removed.
	Narrowing []string
}

// A Change is one repair. It holds nothing that the caller sent, so it is safe
// to log.
type Change struct {
	// Path is a JSON Pointer into the arguments. A key that the schema does
	// not name, as in a map, appears as *.
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
}

// A Kind says what a [Change] did.
type Kind string

// The kinds of repair.
const (
	NoArguments    Kind = "no-arguments"    // absent or null arguments became {}
	NullRemoved    Kind = "null-removed"    // an optional key that was null was removed
	EmptyRemoved   Kind = "empty-removed"   // an optional key that was "" was removed
	JSONDecoded    Kind = "json-decoded"    // a string became the object or array that it held
	LiteralDecoded Kind = "literal-decoded" // a string became the number or boolean that it spelled
	Unlisted       Kind = "unlisted"        // further changes were made, and are not listed
)

// A Repairer repairs the arguments of one tool. It is safe for concurrent use.
type Repairer struct {
	root      *shape
	complete  bool
	untouched places
	narrowing places
}

// New prepares a Repairer for an input schema in JSON Schema 2020-12. Values
// under a remote reference are never changed. A nil opts marks no places.
func New(doc json.RawMessage, opts *Options) (*Repairer, error) {
	if opts == nil {
		opts = new(Options)
	}
	d, err := tree.ParseDocument(doc)
	if err != nil {
		return nil, fmt.Errorf("repair: %w", err)
	}
	r := new(Repairer)
	r.root, r.complete = compile(d, tree.NewMeter(len(doc)))
	if r.untouched, err = parsePlaces(opts.Untouched); err != nil {
		return nil, fmt.Errorf("repair: Untouched: %w", err)
	}
	if r.narrowing, err = parsePlaces(opts.Narrowing); err != nil {
		return nil, fmt.Errorf("repair: Narrowing: %w", err)
	}
	return r, nil
}

// Complete reports whether all of the schema was read. [New] does work in
// proportion to the schema's size, so it may stop early if its references or
// patterns are far beyond real use. What it has not read never causes a change.
func (r *Repairer) Complete() bool { return r.complete }

// Repair returns the repaired arguments and the changes, in the order of the
// input. It does not modify args, and it does not validate: parse the result.
//
// It returns args itself if there is nothing to change, and also if args is not
// strictly valid JSON (duplicate keys, invalid UTF-8, trailing data), is longer
// than 1 MiB, is nested more than 64 deep, or holds more than 20,000 values,
// those inside decoded strings included. Numbers keep their spelling.
//
// It lists at most 1,000 changes, and fewer if their paths are long. One change
// of the kind [Unlisted] then stands for the rest.
func (r *Repairer) Repair(args []byte) (repaired []byte, changes []Change) {
	if len(args) > maxBytes || r.untouched.cover(nil) {
		return args, nil
	}
	if text := bytes.Trim(args, jsonSpace); len(text) == 0 || string(text) == "null" {
		return []byte("{}"), []Change{{Kind: NoArguments}}
	}
	p := pass{Repairer: r, values: maxValues, decoded: maxDecoded, pathBytes: maxPathBytes}
	v, err := tree.ParseWithin(args, maxDepth, &p.values)
	if err != nil {
		return args, nil
	}
	if p.value(v, r.root); len(p.changes) == 0 || p.overLimit() {
		return args, nil
	}
	return v.JSON(), p.changes
}

const jsonSpace = " \t\r\n"

// A pass is one walk over one call's arguments.
type pass struct {
	*Repairer
	path    []step
	changes []Change

	values, decoded, pathBytes int // what is left of each limit
}

func (p *pass) overLimit() bool { return p.values < 0 || p.decoded < 0 }

func (p *pass) report(kind Kind) {
	if p.pathBytes < 0 {
		return
	}
	change := Change{Path: pointer(p.path), Kind: kind}
	if p.pathBytes -= len(change.Path); p.pathBytes < 0 || len(p.changes) == maxChanges {
		change, p.pathBytes = Change{Kind: Unlisted}, -1
	}
	p.changes = append(p.changes, change)
}

func (p *pass) value(v *tree.Value, s *shape) {
	if s == nil || p.overLimit() || p.untouched.cover(p.path) {
		return
	}
	if v.Is(tree.String) {
		p.decode(v, s)
	}
	switch {
	case v.Is(tree.Object):
		p.object(v, s.candidates(v))
	case v.Is(tree.Array):
		forms := s.candidates(v)
		for i, item := range v.Items() {
			p.path = append(p.path, step{token: strconv.Itoa(i), public: true})
			p.value(item, itemShape(forms, i))
			p.path = p.path[:len(p.path)-1]
		}
	}
}

// decode replaces a string that s refuses by the JSON in it, if that has a type
// that s allows.
func (p *pass) decode(v *tree.Value, s *shape) {
	text := v.Text()
	if s.types&^(tree.String|tree.Null) == 0 || s.allowsText(text) {
		return
	}
	if p.decoded -= len(text); p.overLimit() {
		return
	}
	decoded, err := tree.ParseWithin([]byte(text), maxDepth-len(p.path), &p.values)
	switch {
	case err != nil || decoded.Type()&s.types&^(tree.String|tree.Null) == 0:
	case decoded.Is(tree.Object | tree.Array):
		v.Replace(decoded)
		p.report(JSONDecoded)
	case strings.Trim(text, jsonSpace) == text:
		v.Replace(decoded)
		p.report(LiteralDecoded)
	}
}

func (p *pass) object(v *tree.Value, forms []*form) {
	kept := tree.NewObject()
	for _, m := range v.Members() {
		f := fieldOf(forms, m.Name)
		p.path = append(p.path, step{token: m.Name, public: f.named})
		if kind, unset := p.unset(m.Value, f); unset {
			p.report(kind)
		} else {
			p.value(m.Value, f.shape)
			kept.Add(m.Name, m.Value)
		}
		p.path = p.path[:len(p.path)-1]
	}
	v.Replace(kept)
}

// unset reports whether v can only be a model's way to leave the field out.
func (p *pass) unset(v *tree.Value, f field) (Kind, bool) {
	switch {
	case !f.optional || f.shape == nil || p.untouched.cover(p.path):
		return "", false
	case v.Is(tree.Null):
		return NullRemoved, f.shape.types&tree.Null == 0
	}
	return EmptyRemoved, v.Is(tree.String) && v.Text() == "" && !f.shape.allowsText("") && !p.narrowing.cover(p.path)
}
