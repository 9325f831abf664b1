package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// keywords are the tags that constrain a value, and the kinds to which each applies.
var keywords = []struct {
	name  string
	kinds []kind
}{
	{"enum", []kind{kindString, kindText, kindNumber, kindBool}},
	{"const", []kind{kindString, kindNumber, kindBool}},
	{"format", []kind{kindString, kindText, kindNumber}},
	{"minLength", []kind{kindString, kindText}},
	{"maxLength", []kind{kindString, kindText}},
	{"pattern", []kind{kindString, kindText}},
	{"minimum", []kind{kindNumber}},
	{"maximum", []kind{kindNumber}},
	{"exclusiveMinimum", []kind{kindNumber}},
	{"exclusiveMaximum", []kind{kindNumber}},
	{"multipleOf", []kind{kindNumber}},
	{"integer", []kind{kindNumber}},
	{"minItems", []kind{kindList}},
	{"maxItems", []kind{kindList}},
	{"uniqueItems", []kind{kindList, kindTuple}},
	{"uniqueBy", []kind{kindList, kindTuple}},
	{"minProperties", []kind{kindRecord, kindMap}},
	{"maxProperties", []kind{kindRecord, kindMap}},
	{"type", []kind{kindRaw}},
}

func keywordKinds(key string) []kind {
	for _, k := range keywords {
		if k.name == key {
			return k.kinds
		}
	}
	return nil
}

// fieldTags are the other tags of this package.
var fieldTags = []string{"json", "title", "description", "jsonschema", "default", "examples", "deprecated", "null"}

// unappliedTags state a rule in JSON Schema or in a package like this one.
// To ignore them would drop that rule, so each is refused with its cure.
var unappliedTags = []struct{ name, cure string }{
	{"additionalProperties", "a struct takes no other keys, and a map takes any"},
	{"allOf", "embed the records"},
	{"anyOf", "use a Union"},
	{"oneOf", "use enum or a Union"},
	{"discriminator", "put it on the embedded Union"},
	{"contains", "use Conditions"},
	{"dependentRequired", "use Conditions"},
	{"contentEncoding", "use []byte for base64"},
	{"nullable", "use a pointer or an Optional"},
	{"regex", "use pattern"},
	{"regexp", "use pattern"},
}

// lookalikeTags are well known from other packages, and only look like slips.
var lookalikeTags = []string{"bson", "cson", "hjson", "json5", "form"}

// tagKeys returns the keys of tag that are meant for this package.
func tagKeys(tag reflect.StructTag) ([]string, error) {
	var keys []string
	for rest := strings.TrimSpace(string(tag)); rest != ""; {
		key, after, _ := strings.Cut(rest, ":")
		quoted, err := strconv.QuotedPrefix(after)
		_, seen := tag.Lookup(key) // reflect stops at a tab or a line break
		if err != nil || !seen || strings.Contains(key, ",") {
			return nil, errors.New(`tags must have the form key:"value", with only spaces between them`)
		}
		switch {
		case slices.Contains(keys, key):
			return nil, fmt.Errorf("tag %s: occurs twice; keep one", key)
		case keywordKinds(key) != nil, slices.Contains(fieldTags, key), key == "doc", key == "required":
			keys = append(keys, key)
		default:
			if err := checkForeignTag(key); err != nil {
				return nil, fmt.Errorf("tag %s: there is no such tag; %w", key, err)
			}
		}
		rest = strings.TrimSpace(after[len(quoted):])
	}
	return keys, nil
}

// checkForeignTag refuses a key that was more likely meant for this package
// than for another.
func checkForeignTag(key string) error {
	for _, tag := range unappliedTags {
		if tag.name == key {
			return errors.New(tag.cure)
		}
	}
	if slices.Contains(lookalikeTags, key) {
		return nil
	}
	fold := strings.NewReplacer("_", "", "-", "")
	got := strings.ToLower(fold.Replace(key))
	ours := slices.Clone(fieldTags)
	for _, k := range keywords {
		ours = append(ours, k.name)
	}
	var near []string
	for _, name := range ours {
		want, slips := strings.ToLower(name), 1
		if len(want) > len("title") {
			slips = 2
		}
		if withinSlips(got, want, slips) || len(got) >= len("max") && strings.HasPrefix(want, got) {
			near = append(near, name)
		}
	}
	switch {
	case near != nil:
		return fmt.Errorf("did you mean %s?", strings.Join(near, " or "))
	case strings.HasPrefix(got, "min"), strings.HasPrefix(got, "max"), strings.HasPrefix(got, "jsonschema"):
		return errors.New("see the list in package schema")
	}
	return nil
}

// withinSlips reports whether a becomes b by adding, dropping, changing or
// swapping letters at most that many times.
func withinSlips(a, b string, slips int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || slips == 0 {
		return max(len(a), len(b)) <= slips
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinSlips(a[1:], b, slips-1) || withinSlips(a, b[1:], slips-1) || withinSlips(a[1:], b[1:], slips-1) ||
		swapped && withinSlips(a[2:], b[2:], slips-1)
}
