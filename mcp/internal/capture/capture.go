// Package capture finds a server's descriptors in the forms that people save
// them in, and remembers where each one stood.
package capture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
)

// A Capture is the descriptors of any number of files. The zero value is empty.
type Capture struct {
	Tools, Templates List
	Extras           []json.RawMessage // as in listing.Listing
}

// A List is the descriptors of one kind.
type List struct {
	JSON    []json.RawMessage // nil if no such list was seen
	Origins []Origin

	cursor string // of the latest page that has one
	ended  bool   // a page has none
}

// Add appends a descriptor.
func (l *List) Add(descriptor []byte, origin Origin) {
	l.JSON, l.Origins = append(l.JSON, descriptor), append(l.Origins, origin)
}

// An Origin is where a value starts.
type Origin struct {
	File   *File
	Offset int
}

// NextCursor returns the cursor of a list whose last page is missing, or "".
// Files may come in any order, so any page without a cursor counts as the last.
func (c *Capture) NextCursor() string {
	for _, l := range []*List{&c.Tools, &c.Templates} {
		if !l.ended && l.cursor != "" {
			return l.cursor
		}
	}
	return ""
}

var (
	errNoListing = errors.New(`want an array of descriptors, or an object whose "tools" or "resourceTemplates" is one; ` +
		`responses that hold them, JSON Lines, an event stream and a single descriptor do too`)
	errResponse = errors.New("the response is a JSON-RPC error, not a result")
)

// Add reads one file.
func (c *Capture) Add(name string, data []byte) error {
	text, err := jsonfile.Text(data)
	if err != nil {
		return err
	}
	if !bytes.Contains(text, []byte("\n")) { // an event stream may end its lines with CR alone
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	blankFraming(text)
	values, err := jsonfile.Values(text, func(first []byte) bool { return first[0] == '{' || bytes.ContainsRune(first, '{') })
	if err != nil {
		return err
	}
	r := reader{Capture: c, file: &File{Name: name, Text: text}, pages: make(map[string]bool)}
	for _, v := range values {
		if err := r.value(v); err != nil && len(values) > 1 {
			return fmt.Errorf("line %d: %w", r.file.Line(v.Offset), err)
		} else if err != nil {
			return err
		}
	}
	switch {
	case r.found:
		return nil
	case r.failed:
		return errResponse
	}
	return errNoListing
}

// A reader adds one file to a capture.
type reader struct {
	*Capture
	file   *File
	pages  map[string]bool // a transcript may have the same page twice
	found  bool
	failed bool // there was an error response
}

type object map[string]jsonfile.Span

func members(v jsonfile.Span) object {
	if !v.Is('{') {
		return nil
	}
	return maps.Collect(v.Elements())
}

func (o object) hasAny(keys ...string) bool {
	for _, key := range keys {
		if o[key].JSON != nil {
			return true
		}
	}
	return false
}

func (o object) isDescriptor() bool { return o.hasAny("inputSchema", "outputSchema", "uriTemplate") }

func (o object) isMessage() bool {
	return !o.isDescriptor() && (o.hasAny("jsonrpc") || !o.hasAny("name") && o.hasAny("result", "error", "method"))
}

func (o object) isPage() bool { return !o.isDescriptor() && o.hasAny("tools", "resourceTemplates") }

// value reads a value at the top of the file. Whatever else stands in an array
// is taken for a descriptor, so that lint can say what is wrong with it.
func (r *reader) value(v jsonfile.Span) error {
	if !v.Is('[') {
		o := members(v)
		if known := o.isMessage() || o.isPage() || o.isDescriptor() || r.found && o.hasAny("name"); !known {
			return errNoListing
		}
		return r.element(v, o)
	}
	empty := true
	for _, item := range v.Elements() {
		empty = false
		if err := r.element(item, members(item)); err != nil {
			return err
		}
	}
	r.found = r.found || empty
	return nil
}

func (r *reader) element(v jsonfile.Span, o object) error {
	switch result := members(o["result"]); {
	case o.isPage():
		return r.page(v, o)
	case o.isMessage() && result.isPage():
		return r.page(o["result"], result)
	case o.isMessage():
		r.failed = r.failed || result == nil && o.hasAny("error")
	case o.hasAny("uriTemplate"):
		r.add(&r.Templates, v)
	default:
		r.add(&r.Tools, v)
	}
	return nil
}

func (r *reader) add(l *List, v jsonfile.Span) {
	r.found = true
	l.Add(v.JSON, Origin{r.file, v.Offset})
}

func (r *reader) page(v jsonfile.Span, o object) error {
	if r.pages[string(v.JSON)] {
		return nil
	}
	r.found, r.pages[string(v.JSON)] = true, true
	var cursor string
	extras := map[string]json.RawMessage{"_meta": o["_meta"].JSON}
	if next := o["nextCursor"]; !next.Is('"') || jsonx.Unmarshal(next.JSON, &cursor) != nil {
		extras["nextCursor"] = next.JSON
	}
	maps.DeleteFunc(extras, func(_ string, value json.RawMessage) bool { return value == nil })
	if data, err := json.Marshal(extras); err == nil && len(extras) > 0 {
		r.Extras = append(r.Extras, data)
	}
	for key, l := range map[string]*List{"tools": &r.Tools, "resourceTemplates": &r.Templates} {
		if !o.hasAny(key) {
			continue
		}
		if !o[key].Is('[') {
			return errNoListing
		}
		if l.JSON == nil {
			l.JSON = []json.RawMessage{}
		}
		for _, descriptor := range o[key].Elements() {
			r.add(l, descriptor)
		}
		l.cursor, l.ended = cmp.Or(cursor, l.cursor), l.ended || cursor == ""
	}
	return nil
}
