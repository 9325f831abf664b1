package shape

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const limitTags = "integer minimum maximum multipleOf minLength maxLength minItems maxItems"

// checkTags checks which tags sf has, and returns the length of its enum.
// Package schema checks their values, and that they suit the field's type.
func checkTags(sf reflect.StructField) (literals int, err error) {
	keys, err := tagKeys(sf.Tag)
	if err != nil {
		return 0, err
	}
	var values []string
	if enum, ok := sf.Tag.Lookup("enum"); ok {
		values = strings.Split(enum, ",")
	}
	isAnyOf := len(values) > 1 || sf.Type.Kind() == reflect.Pointer || isUnion(sf.Type)
	for _, key := range keys {
		isLimit := slices.Contains(strings.Fields(limitTags), key)
		switch {
		case key == "json":
		case !isLimit && key != "title" && key != "description" && key != "enum":
			return 0, fmt.Errorf("tag %s: an action has no such tag; use one of: json title description enum %s", key, limitTags)
		case isBlank(sf.Tag.Get(key)):
			return 0, fmt.Errorf("tag %s: is blank; give it a value or remove it", key)
		case key == "enum" && holdsList(sf.Type):
			return 0, fmt.Errorf("tag enum: does not apply to %v; remove it, and check the items in the handler", sf.Type)
		case isLimit && isAnyOf:
			return 0, fmt.Errorf("tag %s: does not apply to a pointer, an enum of several values or a Union; remove it", key)
		}
	}
	if slices.ContainsFunc(values, isBlank) {
		return 0, errors.New("tag enum: has a blank value; remove the extra comma")
	}
	if slices.ContainsFunc(values, func(v string) bool { return v != strings.TrimSpace(v) }) {
		return 0, errors.New("tag enum: a value starts or ends with a space; remove the space")
	}
	return len(values), nil
}

func holdsList(t reflect.Type) bool {
	return t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Slice
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func tagKeys(tag reflect.StructTag) (keys []string, err error) {
	for rest := strings.TrimSpace(string(tag)); rest != ""; {
		key, after, _ := strings.Cut(rest, ":")
		quoted, err := strconv.QuotedPrefix(after)
		_, seen := tag.Lookup(key) // reflect stops at a tab or a line break
		if err != nil || !seen || slices.Contains(keys, key) {
			return nil, errors.New(`the tags cannot be read; write each once, as key:"value", with only spaces between them`)
		}
		keys, rest = append(keys, key), strings.TrimSpace(after[len(quoted):])
	}
	return keys, nil
}
