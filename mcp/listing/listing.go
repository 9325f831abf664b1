// Package listing checks what any MCP server lists: whether real clients can
// take its tools, and whether a new version breaks clients that cached the old.
//
//	l, err := listing.Parse(toolsListJSON)
//	findings := listing.Lint(l)
//	changes := listing.Diff(released, l)
//
// It works on protocol JSON, so the server need not be written with this module.
package listing

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
)

// A Listing holds a server's descriptors as protocol JSON.
type Listing struct {
	Tools     []json.RawMessage `json:"tools"`
	Templates []json.RawMessage `json:"resourceTemplates,omitempty"`

	// NextCursor is set when the listing is one page of several. [Lint] and
	// [Diff] then say that they have not seen everything.
	NextCursor string `json:"nextCursor,omitempty"`
}

// Parse reads a tools/list or resources/templates/list result, an object that
// holds both lists, a JSON-RPC response with any of these, or a bare array of
// descriptors. A byte-order mark is honoured. The error for broken JSON has its
// line and column, and quotes no input.
func Parse(data []byte) (*Listing, error) {
	data, err := jsonfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("listing: %w", err)
	}
	l := new(Listing)
	if descriptors, ok := decode[[]json.RawMessage](data); ok {
		for _, d := range descriptors {
			if members(d)["uriTemplate"] != nil {
				l.Templates = append(l.Templates, d)
			} else {
				l.Tools = append(l.Tools, d)
			}
		}
		return l, nil
	}
	result := members(data)
	if inner := members(result["result"]); inner != nil {
		result = inner
	} else if result["error"] != nil {
		return nil, errors.New("listing: the response is a JSON-RPC error, not a result")
	}
	var hasTools, hasTemplates bool
	l.Tools, hasTools = decode[[]json.RawMessage](result["tools"])
	l.Templates, hasTemplates = decode[[]json.RawMessage](result["resourceTemplates"])
	l.NextCursor = result.text("nextCursor")
	if !hasTools && (result["tools"] != nil || !hasTemplates) || !hasTemplates && result["resourceTemplates"] != nil {
		return nil, errors.New(`listing: want an array of descriptors, or an object whose "tools" or "resourceTemplates" is one`)
	}
	return l, nil
}

// decode reports whether raw is a T, which null is not.
func decode[T any](raw json.RawMessage) (T, bool) {
	var v *T
	if err := jsonx.Unmarshal(raw, &v); err != nil || v == nil {
		var zero T
		return zero, false
	}
	return *v, true
}

// An object is a JSON object whose values are read on demand.
type object map[string]json.RawMessage

// members returns the members of raw, or nil if it is not an object.
func members(raw json.RawMessage) object {
	o, _ := decode[object](raw)
	return o
}

func (o object) text(key string) string {
	s, _ := decode[string](o[key])
	return s
}

// equal reports whether two values are the same but for spacing, escapes and
// the order of keys.
func equal(a, b json.RawMessage) bool {
	return bytes.Equal(a, b) || bytes.Equal(canonical(a), canonical(b))
}

func canonical(raw json.RawMessage) []byte {
	v := jsonx.Value(bytes.Clone(raw))
	if v.Canonicalize(jsonx.CanonicalizeRawInts(false)) != nil {
		return raw
	}
	return v
}

func pointer(base, key string) string {
	return base + string(jsonx.Pointer("").AppendToken(key))
}
