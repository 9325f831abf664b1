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

	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// Arguments beyond these limits are not repaired. The depth counts what
// decoded strings add.
const (
	maxBytes = 1 << 20
	maxDepth = 64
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
)

// A Repairer repairs the arguments of one tool. It is safe for concurrent use.
type Repairer struct {
	root      *shape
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
	r := &Repairer{root: compile(d)}
	if r.untouched, err = parsePlaces(opts.Untouched); err != nil {
		return nil, fmt.Errorf("repair: Untouched: %w", err)
	}
	if r.narrowing, err = parsePlaces(opts.Narrowing); err != nil {
		return nil, fmt.Errorf("repair: Narrowing: %w", err)
	}
	return r, nil
}

// Repair returns the repaired arguments and the changes, in the order of the
// input. It does not modify args, and it does not validate: parse the result.
//
// It returns args itself if there is nothing to change, and also if args is not
// strictly valid JSON (duplicate keys, invalid UTF-8, trailing data), is longer
// than 1 MiB, is nested more than 64 deep, or has more than 20,000 commas and
// opening brackets. Numbers keep their spelling.
func (r *Repairer) Repair(args []byte) (repaired []byte, changes []Change) {
	if len(args) > maxBytes || isCrowded(args) || r.untouched.cover(nil) {
		return args, nil
	}
	if text := bytes.Trim(args, jsonSpace); len(text) == 0 || string(text) == "null" {
		return []byte("{}"), []Change{{Kind: NoArguments}}
	}
	v, err := tree.Parse(args, maxDepth)
	if err != nil {
		return args, nil
	}
	p := pass{Repairer: r}
	if p.value(v, r.root); len(p.changes) == 0 {
		return args, nil
	}
	return v.JSON(), p.changes
}

// isCrowded reports whether args may hold more values than any real call does.
// As a tree, a megabyte of tiny values would take forty times that.
func isCrowded(args []byte) bool {
	const maxMarks = 20_000
	return bytes.Count(args, []byte(","))+bytes.Count(args, []byte("["))+bytes.Count(args, []byte("{")) > maxMarks
}

const jsonSpace = " \t\r\n"

// A pass is one walk over one call's arguments.
type pass struct {
	*Repairer
	path    []step
	changes []Change
}

func (p *pass) report(kind Kind) {
	p.changes = append(p.changes, Change{Path: pointer(p.path), Kind: kind})
}

func (p *pass) value(v *tree.Value, s *shape) {
	if s == nil || p.untouched.cover(p.path) {
		return
	}
	if v.Is(tree.String) && s.types&tree.String == 0 {
		p.decode(v, s.types)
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

// decode replaces a string by the JSON in it, if that has a wanted type.
func (p *pass) decode(v *tree.Value, wanted tree.Types) {
	text := v.Text()
	decoded, err := tree.Parse([]byte(text), maxDepth-len(p.path))
	switch {
	case err != nil || decoded.Type()&wanted&^tree.Null == 0:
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
	return EmptyRemoved, v.Is(tree.String) && v.Text() == "" && !f.shape.allowsEmpty && !p.narrowing.cover(p.path)
}
