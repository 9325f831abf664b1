// Package jsonx is the library's one way to reach strict JSON: version 2 of
// encoding/json and its tokenizer, jsontext.
//
// From Go 1.27 the names here stand for the standard library's own. Before that
// they stand for those of the module github.com/go-json-experiment/json, which is
// the same code. go.mod requires an old version of that module, so that importing
// this library does not raise the version that a host has chosen. Add only names
// that both sources have.
package jsonx
