// Package diff says whether a change to a JSON Schema can break its users.
//
//	changes, err := diff.Input(before, after)
//
// An input breaks its callers when it accepts less; an output breaks its
// readers when it allows more or promises less. The comparison errs on one side
// only: it may flag a harmless rewrite, but what it cannot decide is [Unsure],
// never safe.
//
// Schemas are read as JSON Schema 2020-12. Local references are followed, so
// moving a schema into $defs changes nothing. Remote ones are compared as text
// and never fetched. The work is bounded by the size of the schemas, however
// their references recurse or fan out.
package diff

import (
	"encoding/json"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// A Change is one difference between two schemas.
type Change struct {
	// Path is a JSON Pointer into the schema, as if every $ref and allOf were
	// written inline. A change deep inside a shared definition is given once.
	Path    string `json:"path"`
	Class   Class  `json:"class"`
	Message string `json:"message"`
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
func Input(before, after json.RawMessage) ([]Change, error) {
	return compare(before, after, side{narrower: Breaking, wider: Additive})
}

// Output is like [Input], for a schema of what a program returns.
func Output(before, after json.RawMessage) ([]Change, error) {
	return compare(before, after, side{narrower: Additive, wider: Breaking})
}

// A side gives the classes of allowing fewer values and of allowing more.
type side struct{ narrower, wider Class }

// A pair is the two versions of something.
type pair[T any] struct{ before, after T }

func both[T, U any](p pair[T], f func(T) U) pair[U] { return pair[U]{f(p.before), f(p.after)} }

// A task is two lists of schemas to compare. A value fits a list when it fits
// every schema in it.
type task struct {
	path string
	pair[[]*tree.Value]
}

// A comparison reports every way in which the new schema may be narrower or
// wider than the old. No verdict depends on the outcome of another task, which
// is why a task met again, as in a recursive schema, can be skipped.
type comparison struct {
	side
	docs     pair[*tree.Document]
	pending  []task
	queued   map[string]bool
	ids      map[*tree.Value]int
	alike    map[pair[*tree.Value]]bool
	budget   int
	changes  []Change
	reported map[Change]bool
}

// The steps that a comparison may take: far more than real schemas need.
const baseBudget, budgetPerByte = 20_000, 10

func compare(before, after json.RawMessage, s side) ([]Change, error) {
	c := comparison{
		side:     s,
		queued:   make(map[string]bool),
		ids:      make(map[*tree.Value]int),
		alike:    make(map[pair[*tree.Value]]bool),
		reported: make(map[Change]bool),
		budget:   baseBudget + budgetPerByte*(len(before)+len(after)),
	}
	var err error
	if c.docs.before, err = tree.ParseDocument(before); err != nil {
		return nil, fmt.Errorf("diff: old schema: %w", err)
	}
	if c.docs.after, err = tree.ParseDocument(after); err != nil {
		return nil, fmt.Errorf("diff: new schema: %w", err)
	}
	if c.docs.before.Root.Key() == c.docs.after.Root.Key() {
		return nil, nil
	}
	c.enqueue("", both(c.docs, func(d *tree.Document) []*tree.Value { return []*tree.Value{d.Root} }))
	for ; len(c.pending) > 0 && c.budget > 0; c.pending = c.pending[1:] {
		settled := len(c.changes)
		if c.schemas(c.pending[0]); c.budget <= 0 {
			c.changes = c.changes[:settled] // a task cut short may have misjudged
		}
	}
	if c.budget <= 0 {
		c.report("", Unsure, "the schemas are too entangled to compare in full")
	}
	return c.changes, nil
}

func (c *comparison) enqueue(path string, schemas pair[[]*tree.Value]) {
	key := fmt.Sprint(both(schemas, c.identify))
	if !c.queued[key] {
		c.queued[key] = true
		c.budget -= len(path) / 16
		c.pending = append(c.pending, task{path, schemas})
	}
}

func (c *comparison) identify(schemas []*tree.Value) []int {
	ids := make([]int, len(schemas))
	for i, s := range schemas {
		if c.ids[s] == 0 {
			c.ids[s] = len(c.ids) + 1
		}
		ids[i] = c.ids[s]
	}
	c.budget -= 1 + len(ids)
	return ids
}

func (c *comparison) report(path string, class Class, message string) {
	if change := (Change{path, class, message}); !c.reported[change] {
		c.reported[change] = true
		c.changes = append(c.changes, change)
	}
}

// missing returns the members of a that b lacks, each once.
func missing(a, b []string) []string {
	seen := make(map[string]bool, len(b))
	for _, s := range b {
		seen[s] = true
	}
	var rest []string
	for _, s := range a {
		if !seen[s] {
			seen[s] = true
			rest = append(rest, s)
		}
	}
	return rest
}
