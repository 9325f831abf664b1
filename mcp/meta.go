package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
)

// Meta is the protocol's _meta object: JSON values under keys that an extension
// or a client defines, such as "ui" or "com.example/team".
type Meta map[string]json.RawMessage

// The keys of a descriptor's _meta that are written from its other fields.
const (
	schemesKey      = "securitySchemes"
	fileParamsKey   = "openai/fileParams"
	extensionPrefix = "plasius/"
)

// metaKey is the protocol's grammar: labels joined by dots and a slash, if any,
// and then a name.
var metaKey = sync.OnceValue(func() *regexp.Regexp {
	const label, name = `[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?`, `[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?`
	return regexp.MustCompile(`^(` + label + `(\.` + label + `)*/)?` + name + `$`)
})

func (m Meta) clone() Meta {
	m = maps.Clone(m)
	for key, value := range m {
		m[key] = bytes.Clone(value)
	}
	return m
}

func (m Meta) check() error {
	for key, value := range m {
		if !metaKey().MatchString(key) || !json.Valid(value) {
			return fmt.Errorf(`its Meta[%q] needs a key such as "com.example/name", and a JSON value`, key)
		}
	}
	return nil
}

func (m Meta) checkForTool() error {
	for key := range m {
		if isDerived(key) {
			return fmt.Errorf("its Meta[%q] is written from the descriptor's other fields", key)
		}
	}
	return m.check()
}

func isDerived(key string) bool {
	return key == schemesKey || key == fileParamsKey || strings.HasPrefix(key, extensionPrefix)
}
