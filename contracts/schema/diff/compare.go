package diff

import (
	"encoding/binary"
	"encoding/json"
	"fmt"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A side gives the classes of allowing fewer values and of allowing more.
type side struct{ narrower, wider Class }

var (
	input  = side{narrower: Breaking, wider: Additive}
	output = side{narrower: Additive, wider: Breaking}
)

// A pair is the two versions of something.
type pair[T any] struct{ before, after T }

func both[T, U any](p pair[T], f func(T) U) pair[U] { return pair[U]{f(p.before), f(p.after)} }

// A task is two lists of schemas to compare. A value fits a list when it fits
// every schema in it.
type task struct {
	path *tree.Path
	pair[[]*tree.Value]
	wasRequired bool // the value could not be left out before
}

// A reader is one version of the schema. Reading it counts against the meter.
type reader struct {
	*tree.Document
	Options
	meter *tree.Meter
	sets  map[*tree.Value]*valueSet // by const or enum
}

func (r *reader) parts(schemas ...*tree.Value) []*tree.Value {
	return r.meter.Parts(r.Document, schemas...)
}

// A comparison reports every way in which the new schema may be narrower or
// wider than the old. No verdict depends on the outcome of another task, which
// is why a task met again, as in a recursive schema, can be skipped.
type comparison struct {
	side
	Options
	docs     pair[*reader]
	meter    *tree.Meter
	pending  []task // the first is under way
	queued   map[string]bool
	ids      map[*tree.Value]uint64
	anyText  *tree.Value // the schema of every key
	booleans *valueSet
	alike    map[pair[*tree.Value]]bool

	nesting  int // how many trials enclose this one
	unsafe   bool
	changes  []Change
	reported map[Change]bool
	quota    tree.Quota
}

func (o Options) compare(before, after json.RawMessage, s side) ([]Change, error) {
	c := comparison{
		side:     s,
		Options:  o,
		meter:    tree.NewMeter(len(before) + len(after)),
		anyText:  tree.NewObject().Add("type", tree.NewString("string")),
		queued:   make(map[string]bool),
		ids:      make(map[*tree.Value]uint64),
		alike:    make(map[pair[*tree.Value]]bool),
		reported: make(map[Change]bool),
	}
	c.booleans = newValueSet(c.meter, tree.NewBool(true), tree.NewBool(false))
	var err error
	if c.docs.before, err = c.read(before); err != nil {
		return nil, fmt.Errorf("diff: old schema: %w", err)
	}
	if c.docs.after, err = c.read(after); err != nil {
		return nil, fmt.Errorf("diff: new schema: %w", err)
	}
	if c.docs.before.Root.Key() == c.docs.after.Root.Key() {
		return nil, nil
	}
	c.dialects()
	c.enqueue(task{pair: both(c.docs, func(d *reader) []*tree.Value { return []*tree.Value{d.Root} })})
	for ; len(c.pending) > 0 && !c.meter.Spent(); c.pending = c.pending[1:] {
		settled := len(c.changes)
		if c.schemas(c.pending[0]); c.meter.Spent() {
			c.changes = c.changes[:settled] // a task cut short may have misjudged
		}
	}
	if c.meter.Spent() {
		c.changes = append(c.changes, Change{Class: Unsure, Message: "the schemas are too entangled to compare in full"})
	}
	return c.changes, nil
}

func (c *comparison) read(data json.RawMessage) (*reader, error) {
	doc, err := tree.ParseDocument(data)
	return &reader{doc, c.Options, c.meter, make(map[*tree.Value]*valueSet)}, err
}

func (c *comparison) enqueue(t task) {
	key := c.identify(c.identify(nil, t.before), t.after)
	if t.wasRequired {
		key = append(key, 0)
	}
	if c.meter.Spend(len(key)) && !c.queued[string(key)] {
		c.queued[string(key)] = true
		c.pending = append(c.pending, t)
	}
}

// identify appends a number for each schema, and then a zero.
func (c *comparison) identify(key []byte, schemas []*tree.Value) []byte {
	for _, s := range schemas {
		if c.ids[s] == 0 {
			c.ids[s] = uint64(len(c.ids) + 1)
		}
		key = binary.AppendUvarint(key, c.ids[s])
	}
	return append(key, 0)
}

func (c *comparison) report(path *tree.Path, class Class, message string) {
	if !c.quota.Full(string(class)) {
		c.add(Change{path.String(), class, message})
	}
}

func (c *comparison) add(change Change) {
	if !c.meter.Spend(1+tree.TextSteps(change.Path)) || c.quota.Full(string(change.Class)) || c.reported[change] {
		return
	}
	c.reported[change], c.unsafe = true, c.unsafe || !change.Class.Safe()
	if !c.quota.Admit(string(change.Class), len(change.Path)+len(change.Message)) {
		change = Change{tree.UnlistedPath, change.Class, tree.UnlistedMessage}
	}
	c.changes = append(c.changes, change)
}

// fork returns a comparison with which to try a pairing. It starts inside the
// current task, and shares the meter but no verdict.
func (c *comparison) fork() *comparison {
	trial := *c
	trial.pending, trial.queued, trial.nesting = []task{c.pending[0]}, make(map[string]bool), c.nesting+1
	trial.changes, trial.reported, trial.quota, trial.unsafe = nil, make(map[Change]bool), tree.Quota{}, false
	return &trial
}

// runWhileSafe reports whether all the pending tasks end with only safe changes.
func (c *comparison) runWhileSafe() bool {
	for ; len(c.pending) > 0 && !c.unsafe && !c.meter.Spent(); c.pending = c.pending[1:] {
		c.schemas(c.pending[0])
	}
	return !c.unsafe && !c.meter.Spent()
}
