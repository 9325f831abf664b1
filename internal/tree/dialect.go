package tree

import "strings"

// A Dialect is a version of JSON Schema. Later ones are greater.
type Dialect int

// The dialects.
const (
	UnknownDialect Dialect = iota
	Draft4
	Draft6
	Draft7
	Draft2019
	Draft2020
)

var dialectNames = [...]string{"an unknown dialect", "draft-04", "draft-06", "draft-07", "2019-09", "2020-12"}

func (d Dialect) String() string { return dialectNames[d] }

// Dialect returns what the root's $schema names. MCP's default is 2020-12.
func (d *Document) Dialect() Dialect {
	named := d.Root.Get("$schema")
	if named == nil {
		return Draft2020
	}
	for dialect := Draft4; dialect <= Draft2020; dialect++ {
		if strings.Contains(named.Text(), "json-schema.org/") && strings.Contains(named.Text(), "/"+dialect.String()+"/") {
			return dialect
		}
	}
	return UnknownDialect
}

// Knows reports whether a keyword belongs to the dialect. One that belongs to
// no dialect is ignored by all alike, and counts as known.
func (d Dialect) Knows(keyword string) bool {
	switch keyword {
	case "id":
		return d == Draft4
	case "$id", "const", "contains", "propertyNames", "examples":
		return d >= Draft6
	case "if", "then", "else", "$comment", "readOnly", "writeOnly", "contentEncoding", "contentMediaType":
		return d >= Draft7
	case "additionalItems":
		return d <= Draft2019
	case "$defs", "$anchor", "$vocabulary", "$recursiveRef", "$recursiveAnchor", "deprecated", "contentSchema", "minContains", "maxContains",
		"dependentRequired", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties":
		return d >= Draft2019
	case "prefixItems", "$dynamicRef", "$dynamicAnchor":
		return d >= Draft2020
	}
	return true
}

// IsAnnotation reports whether a keyword of JSON Schema refuses no value.
func IsAnnotation(keyword string) bool {
	switch keyword {
	case "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "contentEncoding", "contentMediaType", "contentSchema",
		"$comment", "$schema", "$id", "$anchor", "$defs", "definitions":
		return true
	}
	return false
}
