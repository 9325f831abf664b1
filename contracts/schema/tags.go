package schema

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// applyTags reads the struct tags of fd.
func (fd *field) applyTags(tag reflect.StructTag) error {
	var keys []string
	for rest := strings.TrimSpace(string(tag)); rest != ""; {
		key, after, _ := strings.Cut(rest, ":")
		quoted, err := strconv.QuotedPrefix(after)
		value, seen := tag.Lookup(key) // reflect stops at a tab or a line break
		if err != nil || !seen {
			return errors.New(`tags must have the form key:"value", with only spaces between them`)
		}
		if slices.Contains(keys, key) {
			return fmt.Errorf("tag %s: occurs twice; keep one", key)
		}
		keys = append(keys, key)
		if err := fd.applyTag(key, value); err != nil {
			return fmt.Errorf("tag %s: %w", key, err)
		}
		rest = strings.TrimSpace(after[len(quoted):])
	}
	if err := fd.node.checkLiterals(); err != nil {
		return err
	}
	if text, ok := tag.Lookup("default"); ok {
		if err := fd.setDefault(text); err != nil {
			return fmt.Errorf("tag default: %w", err)
		}
	} else if fd.optional && fd.node.isConst {
		fd.fallback = reflect.New(fd.node.typ).Elem()
		fd.node.fillConst(fd.fallback)
	}
	return fd.checkOptional()
}

func (fd *field) applyTag(key, value string) error {
	switch key {
	case "json", "default":
	case "title":
		fd.title = value
	case "description":
		fd.description = value
	case "null":
		fd.nullIsAbsent = true
		return wantValue(value, "absent")
	default:
		// A constraint on a pointer is one on what it points to.
		fd.node = fd.node.variant()
		target := fd.node
		if target.kind == kindPointer {
			target.elem = target.elem.variant()
			target = target.elem
		}
		return errors.Join(target.applyKeyword(key, value), target.checkLimits())
	}
	return nil
}

// keywordKinds returns the kinds to which a constraining tag applies.
func keywordKinds(key string) []kind {
	switch key {
	case "enum", "const":
		return []kind{kindString, kindNumber, kindBool}
	case "minLength", "maxLength", "pattern":
		return []kind{kindString, kindText}
	case "minimum", "maximum", "multipleOf", "integer":
		return []kind{kindNumber}
	case "minItems", "maxItems":
		return []kind{kindList}
	case "uniqueItems", "uniqueBy":
		return []kind{kindList, kindTuple}
	case "minProperties", "maxProperties":
		return []kind{kindRecord, kindMap}
	case "type":
		return []kind{kindRaw}
	}
	return nil
}

func (n *node) applyKeyword(key, value string) (err error) {
	kinds := keywordKinds(key)
	if kinds == nil {
		return errors.New("there is no such tag; see the list in package schema")
	}
	if !slices.Contains(kinds, n.kind) {
		return fmt.Errorf("does not apply to %v; remove it", n.typ)
	}
	switch key {
	case "enum":
		n.isConst = false
		err = n.setEnum(strings.Split(value, ","))
	case "const":
		n.isConst = true
		err = n.setEnum([]string{value})
	case "minLength", "minItems", "minProperties":
		n.minSize, err = parseCount(value)
	case "maxLength", "maxItems", "maxProperties":
		n.maxSize, err = parseCount(value)
	case "pattern":
		err = n.addPattern(Pattern{Expr: value}, true)
	case "minimum":
		n.minimum, err = parseFinite(value)
	case "maximum":
		n.maximum, err = parseFinite(value)
	case "multipleOf":
		if n.multipleOf, err = parseFinite(value); err == nil && n.multipleOf <= 0 {
			err = errors.New("must be above zero")
		}
	case "integer":
		n.integer, n.lowest, n.highest = true, max(n.lowest, -maxInteger), min(n.highest, maxInteger)
		err = wantValue(value, "true")
	case "uniqueItems":
		n.unique, err = true, wantValue(value, "true")
	case "uniqueBy":
		if n.unique, n.uniqueBy = true, n.elem.field(value); n.uniqueBy == nil || n.uniqueBy.optional {
			err = fmt.Errorf("the items have no required key %q", value)
		}
	case "type":
		n.objectOnly, err = true, wantValue(value, "object")
	}
	return err
}

func wantValue(got, want string) error {
	if got != want {
		return fmt.Errorf("must be %q, or be left out", want)
	}
	return nil
}

func parseCount(s string) (int, error) {
	count, err := strconv.Atoi(s)
	if err != nil || count < 0 {
		return 0, errors.New("must be a whole number, zero or more")
	}
	return count, nil
}

func parseFinite(s string) (float64, error) {
	x, err := strconv.ParseFloat(s, 64)
	if err != nil || math.IsInf(x, 0) || math.IsNaN(x) {
		return 0, errors.New("must be a finite number")
	}
	return x, nil
}

// parseTagValue reads a tag's text as a value of n.
func (n *node) parseTagValue(text string) (reflect.Value, error) {
	data := []byte(text)
	if n.kind == kindString || n.kind == kindText || n.kind == kindPointer && n.elem.kind == kindString {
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
		if slices.Contains(enum, literalOf(v)) {
			return fmt.Errorf("%q is listed twice", text)
		}
		enum = append(enum, literalOf(v))
	}
	n.enum = enum
	return nil
}

// checkLiterals holds each value of an enum against the limits beside it. The
// checks and the schema use the enum alone, so it must be the narrower rule.
func (n *node) checkLiterals() error {
	if n.kind == kindPointer {
		n = n.elem
	}
	if n.kind > kindString {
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

func (fd *field) setDefault(text string) (err error) {
	fd.optional = true
	fd.fallback, err = fd.node.parseTagValue(text)
	return err
}

// checkOptional makes sure that absence cannot be confused with a value.
func (fd *field) checkOptional() error {
	if !fd.optional {
		if fd.nullIsAbsent {
			return errors.New("only an optional field can be absent; add omitzero or a default")
		}
		return nil
	}
	switch fd.node.kind {
	case kindPointer, kindList, kindMap, kindRaw, kindUnion:
		return nil
	}
	var f Faults
	zero := reflect.New(fd.node.typ).Elem()
	fd.node.normalize(zero, 0, &f)
	if f.Err() == nil && (!fd.fallback.IsValid() || !reflect.DeepEqual(zero.Interface(), fd.fallback.Interface())) {
		return errors.New("its zero value is legal, so it cannot stand for absence; make the field a pointer")
	}
	return nil
}
