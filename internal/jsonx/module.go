//go:build !go1.27 || !goexperiment.jsonv2

package jsonx

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The tokenizer's types.
//
//nolint:revive // jsontext documents each
type (
	Decoder        = jsontext.Decoder
	Kind           = jsontext.Kind
	Options        = jsontext.Options
	Pointer        = jsontext.Pointer
	SyntacticError = jsontext.SyntacticError
	Token          = jsontext.Token
	Value          = jsontext.Value
)

// The functions and options of both packages, under their own names.
var (
	Marshal    = json.Marshal
	Unmarshal  = json.Unmarshal
	NewDecoder = jsontext.NewDecoder

	AllowDuplicateNames   = jsontext.AllowDuplicateNames
	AllowInvalidUTF8      = jsontext.AllowInvalidUTF8
	CanonicalizeRawFloats = jsontext.CanonicalizeRawFloats
	CanonicalizeRawInts   = jsontext.CanonicalizeRawInts
	PreserveRawStrings    = jsontext.PreserveRawStrings
	RejectUnknownMembers  = json.RejectUnknownMembers
	ReorderRawObjects     = jsontext.ReorderRawObjects
	WithIndent            = jsontext.WithIndent

	ErrDuplicateName = jsontext.ErrDuplicateName
)

// AppendQuote appends s as a JSON string. Invalid UTF-8 is replaced, and is an error.
func AppendQuote(dst []byte, s string) ([]byte, error) { return jsontext.AppendQuote(dst, s) }

// AppendUnquote appends the text of a JSON string.
func AppendUnquote(dst, quoted []byte) ([]byte, error) { return jsontext.AppendUnquote(dst, quoted) }

// AppendFormat appends a JSON value, written again as the options say.
func AppendFormat(dst, value []byte, opts ...Options) ([]byte, error) {
	return jsontext.AppendFormat(dst, value, opts...)
}
