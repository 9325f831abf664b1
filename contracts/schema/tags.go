package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// applyTags reads the struct tags of fd, but for the values that
// [field.readValues] reads later.
func (fd *field) applyTags(tag reflect.StructTag) error {
	keys, err := tagKeys(tag)
	if err != nil {
		return err
	}
	fd.tag, fd.defaulted = tag, slices.Contains(keys, "default")
	fd.optional = fd.optional || fd.defaulted
	for _, key := range keys {
		if err := fd.applyTag(key, tag.Get(key)); err != nil {
			return fmt.Errorf("tag %s: %w", key, err)
		}
	}
	fd.defaulted = fd.defaulted || fd.optional && fd.node.isConst
	if fd.optional && fd.node.kind == kindAny {
		fd.nullIsAbsent = true // both are nil
	}
	n := fd.node.nonNull()
	if _, ok := tag.Lookup("enum"); ok && n.elem != nil {
		n = n.elem.nonNull()
	}
	return n.checkLiterals()
}

func (fd *field) applyTag(key, value string) error {
	switch key {
	case "json", "default", "examples":
	case "title":
		fd.title = value
	case "description":
		fd.description = value
	case "jsonschema", "doc":
		if word, _, _ := strings.Cut(value, " "); key == "jsonschema" && strings.Contains(word, "=") {
			return errors.New("is only a description; give each rule a tag of its own")
		}
		fd.description = cmp.Or(fd.description, value)
	case "deprecated":
		fd.deprecated = true
		return wantValue(value, "true")
	case "required":
		if value != strconv.FormatBool(!fd.optional) {
			return errors.New("disagrees with the field, which is required unless it has omitempty, omitzero or a default")
		}
	case "null":
		fd.nullIsAbsent = true
		return wantValue(value, "absent")
	default:
		target := narrow(&fd.node)
		if (key == "enum" || key == "format") && (target.kind == kindList || target.kind == kindTuple) {
			target = narrow(&target.elem)
		}
		return errors.Join(target.applyKeyword(key, value), target.checkLimits())
	}
	return nil
}

// narrow replaces *n with a variant, and returns the node to constrain. A
// constraint on a nullable value is one on the value when it is not null.
func narrow(n **node) *node {
	if *n = (*n).variant(); (*n).nullable() {
		return narrow(&(*n).elem)
	}
	return *n
}

func (n *node) applyKeyword(key, value string) (err error) {
	if !slices.Contains(keywordKinds(key), n.kind) {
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
	case "exclusiveMinimum":
		n.exclusive = true
		n.above, err = parseFinite(value)
	case "exclusiveMaximum":
		n.exclusive = true
		n.below, err = parseFinite(value)
	case "format":
		err = n.setFormat(value)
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
		if n.unique, n.uniqueBy = true, value; value == "" {
			err = errors.New("must name a key")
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
