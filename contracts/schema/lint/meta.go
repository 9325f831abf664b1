package lint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A form is what a meta-schema asks of one keyword's value. This file is the
// meta-schemas as a table, which finds every fault in one pass and quotes no
// value. A test holds it to the published ones.
type form struct {
	words string
	fits  func(*tree.Value) bool
	each  *form // for a list or an object, the form of what it holds
}

func typed(words string, types tree.Types) *form {
	return &form{words: words, fits: func(v *tree.Value) bool { return v.Is(types) }}
}

func objectOf(each *form) *form {
	return &form{"an object", func(v *tree.Value) bool { return v.Is(tree.Object) }, each}
}

var (
	aText    = typed("a string", tree.String)
	aNumber  = typed("a number", tree.Number)
	aFlag    = typed("true or false", tree.Boolean)
	aList    = typed("a list", tree.Array)
	aSchema  = typed("a schema", tree.Object|tree.Boolean)
	schemas  = &form{"a list of one or more schemas", func(v *tree.Value) bool { return len(v.Items()) > 0 }, aSchema}
	named    = objectOf(aSchema)
	names    = &form{words: "a list of names without repeats", fits: isNames}
	aType    = &form{words: "one of JSON Schema's, or a list of them without repeats", fits: isType}
	aCount   = &form{words: "a whole number of 0 or more", fits: func(v *tree.Value) bool { return v.Type() == tree.Integer && sign(v) >= 0 }}
	positive = &form{words: "a number above 0", fits: func(v *tree.Value) bool { return sign(v) > 0 }}
	choices  = &form{words: "a list of one or more values without repeats", fits: func(v *tree.Value) bool { return len(v.Items()) > 0 && isSet(v) }}
	anchor   = &form{words: "a plain name", fits: func(v *tree.Value) bool { return anchorPattern().MatchString(v.Text()) }}
	address  = &form{words: "an address without a fragment", fits: func(v *tree.Value) bool {
		_, fragment, _ := strings.Cut(v.Text(), "#")
		return v.Is(tree.String) && fragment == ""
	}}
	needs        = objectOf(names)
	vocabularies = objectOf(aFlag)
	dependencies = objectOf(&form{words: "a schema or a list of names", fits: func(v *tree.Value) bool { return aSchema.fits(v) || isNames(v) }})
	notATuple    = typed("a schema (2020-12 writes a tuple with prefixItems)", tree.Object|tree.Boolean)

	anchorPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][-A-Za-z0-9._]*$`) })
)

// formOf returns the form of a keyword that the dialect knows, or nil for any value.
func formOf(keyword tree.Member, dialect tree.Dialect) *form {
	newest := dialect == tree.Draft2020
	either := func(condition bool, yes, no *form) *form {
		if condition {
			return yes
		}
		return no
	}
	switch keyword.Name {
	case "$schema", "$ref", "$dynamicRef", "$recursiveRef", "$comment", "id",
		"title", "description", "pattern", "format", "contentEncoding", "contentMediaType":
		return aText
	case "$id":
		return either(dialect >= tree.Draft2019, address, aText)
	case "$anchor", "$dynamicAnchor":
		return anchor
	case "$recursiveAnchor":
		return either(newest, anchor, aFlag)
	case "$vocabulary":
		return vocabularies
	case "deprecated", "readOnly", "writeOnly", "uniqueItems":
		return aFlag
	case "examples":
		return aList
	case "type":
		return aType
	case "enum":
		return either(dialect >= tree.Draft2019, aList, choices)
	case "minimum", "maximum":
		return aNumber
	case "exclusiveMinimum", "exclusiveMaximum":
		return either(dialect == tree.Draft4, aFlag, aNumber)
	case "multipleOf":
		return positive
	case "minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties":
		return aCount
	case "required":
		return names
	case "dependentRequired":
		return needs
	case "dependencies":
		return dependencies
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return schemas
	case "items":
		return either(keyword.Value.Is(tree.Array), either(newest, notATuple, schemas), aSchema)
	}
	switch tree.Holds(keyword.Name) {
	case tree.Schemas:
		return aSchema
	case tree.NamedSchemas:
		return named
	}
	return nil
}

// valid reports what is wrong with one keyword of the schema at path, and
// whether the keyword is sound enough to look for schemas inside it.
func (c *checker) valid(path *tree.Path, keyword tree.Member) bool {
	// The TypeScript SDK reads every output as draft-07, whatever it names.
	known := c.dialect.Knows(keyword.Name) || c.isOutput && tree.Draft7.Knows(keyword.Name)
	f := formOf(keyword, c.dialect)
	switch {
	case f == nil:
		return true
	case !known:
		return f.fits(keyword.Value)
	case !f.fits(keyword.Value):
		c.report(malformed, path.To(keyword.Name), keyword.Name+" is not "+f.words)
		return false
	case f.each == nil:
		return true
	}
	member := func(key string, v *tree.Value) {
		if !f.each.fits(v) {
			c.report(malformed, path.To(keyword.Name, key), "a member of "+keyword.Name+" is not "+f.each.words)
		}
	}
	for _, m := range keyword.Value.Members() {
		member(m.Name, m.Value)
	}
	for i, item := range keyword.Value.Items() {
		member(strconv.Itoa(i), item)
	}
	return true
}

func isNames(v *tree.Value) bool {
	return v.Is(tree.Array) && v.ItemTypes()&^tree.String == 0 && isSet(v)
}

func isType(v *tree.Value) bool {
	unknown := func(name *tree.Value) bool { return tree.TypeNamed(name.Text()) == 0 }
	return !unknown(v) || len(v.Items()) > 0 && !slices.ContainsFunc(v.Items(), unknown) && isSet(v)
}

func isSet(list *tree.Value) bool { return len(tree.Distinct(list.Items())) == len(list.Items()) }

// sign returns the sign of a number, and -1 for anything else.
func sign(v *tree.Value) int {
	if n := v.Number(); n != nil {
		return n.Sign()
	}
	return -1
}
