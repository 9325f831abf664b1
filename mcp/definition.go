package mcp

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/repair"
)

// MaxArguments is the most bytes that a call's arguments may have.
const MaxArguments = 1 << 20

// ParseArguments is [schema.Parse] for the arguments of a call: it refuses more
// than [MaxArguments] bytes, and takes absent or null arguments for {}.
func ParseArguments[In any](args []byte) (In, error) {
	if err := checkSize(args, MaxArguments); err != nil {
		var zero In
		return zero, err
	}
	if text := bytes.Trim(args, " \t\r\n"); len(text) == 0 || string(text) == "null" {
		args = []byte("{}")
	}
	return schema.Parse[In](args)
}

func checkSize(args []byte, limit int) error {
	if len(args) <= limit {
		return nil
	}
	return &schema.Error{Faults: []schema.Fault{{Code: schema.CodeSize, Rule: fmt.Sprintf("must be at most %d bytes", limit)}}}
}

// A Contract is what a tool takes and gives. In and Out are structs, declared
// for package [schema].
type Contract[In, Out any] struct {
	// Descriptor's schemas, if nil, are those of In and Out.
	Descriptor Descriptor

	// MaxArguments, if positive, is a limit below the package's.
	MaxArguments int

	// Repair marks what argument repair must leave alone.
	Repair repair.Options

	// Parse, if set, replaces [ParseArguments].
	Parse func(args []byte) (In, error)
}

func (c *Contract[In, Out]) checkSize(args []byte) error {
	return checkSize(args, min(cmp.Or(max(c.MaxArguments, 0), MaxArguments), MaxArguments))
}

func (c *Contract[In, Out]) parse(args []byte) (in In, err error) {
	if err := c.checkSize(args); err != nil {
		return in, err
	}
	if c.Parse != nil {
		return c.Parse(args)
	}
	return ParseArguments[In](args)
}

// check reports the mistakes that would otherwise show on first use.
func (c *Contract[In, Out]) check() error {
	name := c.Descriptor.Name
	if name == "" || len(name) > 128 || strings.ContainsFunc(name, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-", r)
	}) {
		return errors.New(`a name is 1 to 128 letters, digits and "_.-"`)
	}
	if !isRecord[In]() || c.Descriptor.OutputSchema == nil && !isRecord[Out]() {
		return errors.New("its input and output must be structs that are JSON objects")
	}
	if err := c.Descriptor.Meta.checkForTool(); err != nil {
		return err
	}
	if !json.Valid(c.Descriptor.marshal()) {
		return errors.New("its schemas and extensions must be JSON")
	}
	return cmp.Or(schema.Compile[In](), schema.Compile[Out]())
}

// isRecord reports whether T is a struct that is written as a JSON object, which
// one such as [time.Time] is not.
func isRecord[T any]() bool {
	t := reflect.TypeFor[T]()
	isText := reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]()) && schema.Compile[T]() == nil && schema.For[T]().Type == "string"
	isOptional := t.PkgPath() == reflect.TypeFor[schema.Optional[int]]().PkgPath() && strings.HasPrefix(t.Name(), "Optional[")
	return t.Kind() == reflect.Struct && !isText && !isOptional
}

// A Definition is a [Contract] with its types hidden: all that can be known of
// a tool, and checked for it, without a backend. It is safe for concurrent use.
type Definition struct {
	name       string
	requires   Requirements
	descriptor func() Descriptor
	repairer   func() (*repair.Repairer, error)
	checkSize  func([]byte) error
	input      func([]byte) (json.RawMessage, error)
	output     func([]byte) (json.RawMessage, error)
}

// Definition returns the contract's definition. Schemas are built on first use.
func (c Contract[In, Out]) Definition() *Definition {
	c.Descriptor = c.Descriptor.clone()
	d := &Definition{
		name:      c.Descriptor.Name,
		requires:  c.Descriptor.Requires,
		checkSize: c.checkSize,
		input:     func(args []byte) (json.RawMessage, error) { return remarshal(c.parse(args)) },
		output:    func(data []byte) (json.RawMessage, error) { return remarshal(schema.Parse[Out](data)) },
	}
	d.descriptor = sync.OnceValue(func() Descriptor {
		full := c.Descriptor
		if full.InputSchema == nil {
			full.InputSchema = published[In](false) // some clients cannot follow a $ref in arguments
		}
		if full.OutputSchema == nil {
			full.OutputSchema = published[Out](true)
		}
		return full
	})
	d.repairer = sync.OnceValues(func() (*repair.Repairer, error) { return repair.New(d.descriptor().InputSchema, &c.Repair) })
	return d
}

func remarshal[T any](v T, err error) (json.RawMessage, error) {
	if err != nil {
		return nil, err
	}
	return schema.Marshal(v)
}

// Name returns the tool's name.
func (d *Definition) Name() string { return d.name }

// Descriptor returns a new copy of the tool's canonical descriptor.
func (d *Definition) Descriptor() Descriptor { return d.descriptor().clone() }

// Repair mends the slips that models make in arguments, as package [repair]
// describes. It returns args itself if there is nothing that it may mend.
func (d *Definition) Repair(args []byte) ([]byte, []repair.Change) {
	r, err := d.repairer()
	if err != nil || d.checkSize(args) != nil {
		return args, nil // the parser decides
	}
	return r.Repair(args)
}

// NormalizeInput returns args as a handler would get them, with any secret
// redacted. A refusal is a [*schema.Error].
func (d *Definition) NormalizeInput(args []byte) (json.RawMessage, error) { return d.input(args) }

// NormalizeOutput checks the structured content of a result and returns it
// normalized. A refusal is a [*schema.Error].
func (d *Definition) NormalizeOutput(data []byte) (json.RawMessage, error) { return d.output(data) }
