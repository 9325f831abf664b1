// Package diff says whether a change to a JSON Schema can break its users.
//
//	changes, err := diff.Input(before, after)
//
// An input breaks its callers when it accepts less; an output breaks its
// readers when it allows more or promises less. The comparison errs on one side
// only: it may flag a harmless rewrite, but what it cannot decide is [Unsure],
// never safe.
//
// Local references are followed, so moving a schema into $defs changes nothing.
// Remote ones are compared as text and never fetched. A change of $schema counts
// only if it may change what a keyword means.
//
// The work is bounded by the size of the schemas, however their references
// recurse or fan out; a comparison that reaches the bound ends in an [Unsure]
// change. About 4,000 changes of a class are listed, and then one that says so.
package diff

import (
	"encoding/json"
	"fmt"
)

// A Change is one difference between two schemas.
type Change struct {
	// Path is a JSON Pointer into the schema, as if every $ref and allOf were
	// written inline. A change deep inside a shared definition is given once.
	// A key of over 256 bytes, or a path of over 1,024, is cut short with "…".
	Path    string `json:"path"`
	Class   Class  `json:"class"`
	Message string `json:"message"` // what changed, for a person to read
}

// String returns the change as one line.
func (c Change) String() string { return fmt.Sprintf("%s at %q: %s", c.Class, c.Path, c.Message) }

// A Class says what a [Change] means for those who rely on the old version.
type Class string

// The classes.
const (
	Breaking Class = "breaking" // something that worked may now fail
	Unsure   Class = "unsure"   // a person has to judge it
	Additive Class = "additive" // all that worked still does
	Prose    Class = "prose"    // only the wording changed
)

// Safe reports whether a change of this class can ship without review.
func (c Class) Safe() bool { return c == Additive || c == Prose }

// Input compares two versions of a schema for what a program accepts. It
// returns the changes, outermost first, and fails only if one is not a schema.
//
// It reads the schemas literally, by the values that fit them. To compare a
// tool's parameters, see [Options].
func Input(before, after json.RawMessage) ([]Change, error) { return Options{}.Input(before, after) }

// Output is like [Input], for a schema of what a program returns.
func Output(before, after json.RawMessage) ([]Change, error) { return Options{}.Output(before, after) }

// Options say how to read the schemas. The zero value reads them literally.
type Options struct {
	// Declared takes the declared properties as the contract, whether or not an
	// object allows other keys. A new optional parameter is then additive, and a
	// lost property is breaking. Read literally, an open object gives the
	// opposite verdicts, since it takes any value under a key that it does not name.
	Declared bool
}

// Input is like the function [Input], with these options.
func (o Options) Input(before, after json.RawMessage) ([]Change, error) {
	return o.compare(before, after, input)
}

// Output is like the function [Output], with these options.
func (o Options) Output(before, after json.RawMessage) ([]Change, error) {
	return o.compare(before, after, output)
}
