// Package jsonfile reads JSON as people save it, and writes it for them to read.
package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// ErrTooLarge is the error for a file of more than [schema.MaxSize] bytes.
var ErrTooLarge = errors.New("larger than the limit of 64 MiB")

// Read is [Decode] for all of r, of which it reads no more than the limit.
func Read(r io.Reader) ([]byte, error) {
	data, err := ReadBytes(r)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// ReadBytes returns all of r, of which it reads no more than the limit.
func ReadBytes(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, schema.MaxSize+1))
	if err == nil && len(data) > schema.MaxSize {
		return nil, ErrTooLarge
	}
	return data, err
}

// Text returns a copy of data as UTF-8, honouring a byte-order mark.
func Text(data []byte) ([]byte, error) {
	// The UTF-8 decoder would replace invalid bytes; Nop leaves them to be refused.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// Decode returns the one JSON value in data as UTF-8, honouring a byte-order
// mark. Broken JSON gives a [*SyntaxError].
func Decode(data []byte) ([]byte, error) {
	data, err := Text(data)
	if err == nil {
		_, err = Values(data, func([]byte) bool { return false })
	}
	if err != nil {
		return nil, err
	}
	return data, nil
}

// A Span is one JSON value, and the index in its text at which it starts.
type Span struct {
	JSON   []byte
	Offset int
}

// Values returns the JSON values in text. More may follow the first only if
// several reports true for it. Broken JSON gives a [*SyntaxError].
func Values(text []byte, several func(first []byte) bool) ([]Span, error) {
	var values []Span
	for dec := jsonx.NewDecoder(bytes.NewBuffer(text)); ; {
		value, err := dec.ReadValue()
		if err != nil {
			return nil, explain(text, err)
		}
		end := int(dec.InputOffset())
		values = append(values, Span{text[end-len(value) : end : end], end - len(value)})
		switch rest := bytes.TrimLeft(text[end:], whiteSpace); {
		case len(rest) == 0:
			return values, nil
		case !several(values[0].JSON) || rest[0] != '{' && rest[0] != '[':
			return nil, syntaxError(text, len(text)-len(rest), "more follows the end of the JSON")
		}
	}
}

// Elements yields the members of an object, or the items of an array without
// names. The span must be valid JSON.
func (s Span) Elements() iter.Seq2[string, Span] {
	return func(yield func(string, Span) bool) {
		if !s.Is('{') && !s.Is('[') {
			return
		}
		dec := jsonx.NewDecoder(bytes.NewBuffer(s.JSON))
		_, err := dec.ReadToken()
		for err == nil && dec.PeekKind() != '}' && dec.PeekKind() != ']' {
			var name string
			if s.Is('{') {
				key, _ := dec.ReadToken() // an error comes again with the value
				name = key.String()
			}
			var value []byte
			value, err = dec.ReadValue()
			end := int(dec.InputOffset())
			if err == nil && !yield(name, Span{s.JSON[end-len(value) : end : end], s.Offset + end - len(value)}) {
				return
			}
		}
	}
}

// Is reports whether the value starts with that character, as an object does with '{'.
func (s Span) Is(first byte) bool { return len(s.JSON) > 0 && s.JSON[0] == first }

// A SyntaxError says where a file stops being JSON. It quotes no input.
type SyntaxError struct {
	Line, Column int // from 1; columns count characters
	Reason       string
}

// DuplicateKey is the reason for JSON that is well formed but ambiguous.
const DuplicateKey = "duplicate key"

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// maxDepth is where jsontext gives up, with an error that it does not export.
const maxDepth = 10000

const whiteSpace = " \t\r\n"

func explain(data []byte, err error) error {
	offset, depth, reason := len(data), 0, ""
	if syntax, ok := errors.AsType[*jsonx.SyntacticError](err); ok {
		offset, depth = int(syntax.ByteOffset), strings.Count(string(syntax.JSONPointer), "/")
	}
	switch {
	case errors.Is(err, io.EOF):
		reason = "the input is empty"
	case errors.Is(err, io.ErrUnexpectedEOF):
		offset, reason = len(data), "the JSON ends too soon"
	case errors.Is(err, jsonx.ErrDuplicateName):
		reason = DuplicateKey
	case depth >= maxDepth:
		reason = "nested too deeply"
	default:
		reason = whyInvalid(data[:offset], data[offset:])
	}
	return syntaxError(data, offset, reason)
}

func syntaxError(data []byte, offset int, reason string) error {
	before := data[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(line) + 1, reason}
}

// whyInvalid names the usual causes, by the text on either side of the error.
func whyInvalid(before, rest []byte) string {
	r, size := utf8.DecodeRune(rest)
	switch {
	case size == 1 && (r == utf8.RuneError || r == 0):
		return "not UTF-8 text; save the file as UTF-8"
	case len(before) == 0 && (bytes.HasPrefix(rest, []byte("event:")) || bytes.HasPrefix(rest, []byte("data:"))):
		return `this is an event stream; keep only the JSON after "data:"`
	case bytes.HasPrefix(rest, []byte(`\ud`)) || bytes.HasPrefix(rest, []byte(`\uD`)):
		return "half of a surrogate pair, as when text is cut inside an emoji"
	case r == '/' || r == '#':
		return "JSON has no comments"
	case r == '`':
		return "JSON has no backquotes; remove any Markdown fence"
	case r == 'N' || r == 'I':
		return "JSON has no NaN, Infinity or unquoted text"
	case (r == '}' || r == ']') && bytes.HasSuffix(bytes.TrimRight(before, whiteSpace), []byte(",")):
		return "JSON has no comma after the last item"
	}
	return "invalid JSON"
}

// Indent returns data indented by two spaces, with keys in the order given, no
// needless escapes and a final line break.
func Indent(data []byte) ([]byte, error) {
	v := jsonx.Value(bytes.Clone(data))
	if err := v.Format(jsonx.WithIndent("  ")); err != nil {
		return nil, err
	}
	return append(v, '\n'), nil
}
