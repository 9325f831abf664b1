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
	"fmt"

	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/internal/capture"
)

// A Listing holds a server's descriptors as protocol JSON.
type Listing struct {
	Tools     []json.RawMessage `json:"tools"`
	Templates []json.RawMessage `json:"resourceTemplates,omitempty"`

	// NextCursor is set when the listing is one page of several. [Lint] and
	// [Diff] then say that they have not seen everything.
	NextCursor string `json:"nextCursor,omitempty"`

	// Extras holds an object for each page that has a _meta, or a nextCursor that
	// is no string, with just those members. [Lint] checks their types.
	Extras []json.RawMessage `json:"-"`
}

// Parse reads a server's descriptors in any of the forms that people save:
//
//   - a tools/list or resources/templates/list result, or an object with both lists
//   - a JSON-RPC response with such a result
//   - one descriptor
//   - several of these, as an array, as JSON Lines or as an event stream
//
// Pages are joined, and other JSON-RPC messages among them are passed over. A
// byte-order mark is honoured. The error for broken JSON has its line and
// column, and quotes no input.
func Parse(data []byte) (*Listing, error) {
	var c capture.Capture
	if err := c.Add("", data); err != nil {
		return nil, fmt.Errorf("listing: %w", err)
	}
	return &Listing{c.Tools.JSON, c.Templates.JSON, c.NextCursor(), c.Extras}, nil
}

// decode reports whether raw is a T, which null is not.
func decode[T any](raw json.RawMessage) (T, bool) {
	var v *T
	if raw == nil || jsonx.Unmarshal(raw, &v) != nil || v == nil {
		var zero T
		return zero, false
	}
	return *v, true
}

// An object is a JSON object whose values are read on demand.
type object map[string]json.RawMessage

// members returns the members of raw, or nil if it is not an object.
func members(raw json.RawMessage) object {
	if !bytes.HasPrefix(bytes.TrimSpace(raw), []byte("{")) {
		return nil
	}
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
