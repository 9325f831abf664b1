package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// parseTagValue reads a tag's text as a value of n.
func (n *node) parseTagValue(text string) (reflect.Value, error) {
	data := []byte(text)
	// Behind a pointer, a text type also takes its value as JSON.
	spelledOut := n.nullable() && (text == "null" || strings.HasPrefix(text, `"`))
	if k := n.nonNull().kind; k == kindString || k == kindText && !spelledOut {
		data, _ = jsonx.AppendQuote(nil, text) // bad UTF-8 is replaced
	}
	v := reflect.New(n.typ).Elem()
	return v, parse(n, v, data, 0)
}

func (n *node) setEnum(texts []string) error {
	var enum []any
	for _, text := range texts {
		v, err := n.parseTagValue(text) // within the type's own rule
		if err != nil {
			return err
		}
		var literal any = text
		if n.kind != kindText {
			literal = literalOf(v)
		} else if written, _ := n.encodeText(v); written != text {
			return fmt.Errorf("%v writes %q as %q; list it that way", n.typ, text, written)
		}
		if slices.Contains(enum, literal) {
			return fmt.Errorf("%q is listed twice", text)
		}
		enum = append(enum, literal)
	}
	n.enum = enum
	return nil
}

// checkLiterals holds each value of an enum against the limits beside it. The
// checks and the schema use the enum alone, so it must be the narrower rule.
func (n *node) checkLiterals() error {
	if n.kind > kindText || n.kind == kindText && implements[Constrained](n.typ) {
		return nil
	}
	open := n.variant()
	open.enum = nil
	for _, literal := range n.enum {
		text, ok := literal.(string)
		if !ok {
			text = spell(literal)
		}
		if _, err := open.parseTagValue(text); err != nil {
			return fmt.Errorf("%s is in the enum, but %w; remove one of the two", spell(literal), err)
		}
	}
	return nil
}

// readValues parses the default and the examples of fd.
func (fd *field) readValues() error {
	if text, ok := fd.tag.Lookup("default"); ok {
		v, err := fd.node.parseTagValue(text)
		if err != nil {
			return fmt.Errorf("tag default: %w", err)
		}
		fd.fallback = v
	} else if fd.defaulted {
		fd.fallback = reflect.New(fd.node.typ).Elem()
		fd.node.fillConst(fd.fallback)
	}
	if text, ok := fd.tag.Lookup("examples"); ok {
		var err error
		if fd.examples, err = fd.value().parseExamples(text); err != nil {
			return fmt.Errorf("tag examples: %w", err)
		}
	}
	return nil
}

// parseExamples reads a JSON array of values of n. Failing that, it reads
// scalars separated by commas, or one JSON value of another kind.
func (n *node) parseExamples(text string) ([]reflect.Value, error) {
	var examples []reflect.Value
	var items []json.RawMessage
	scalar := n.nonNull().kind <= kindText
	if json.Unmarshal([]byte(text), &items) == nil && len(items) > 0 {
		var err error
		for _, item := range items {
			v := reflect.New(n.typ).Elem()
			examples, err = append(examples, v), errors.Join(err, parse(n, v, item, 0))
		}
		if err == nil || scalar {
			return examples, err
		}
	}
	texts := []string{text}
	if scalar {
		texts = strings.Split(text, ",")
	}
	examples = make([]reflect.Value, len(texts))
	for i, text := range texts {
		var err error
		if examples[i], err = n.parseTagValue(text); err != nil {
			return nil, err
		}
	}
	return examples, nil
}
