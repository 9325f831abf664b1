package tree

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// MaxDepth is the deepest that a schema may be nested.
const MaxDepth = 256

// A Document is a JSON Schema whose local references are resolved.
type Document struct {
	Root *Value
	// Bundled reports that a subschema has an $id, by which a reference that
	// has no [Document.Target] may yet stay inside the document.
	Bundled bool

	targets   map[*Value]*Value
	ends      map[*Value]*Value    // see end
	resources map[string]*resource // by address
	addresses map[*Value]string    // of each resource's root
	abroad    map[*Value]*resource // the references to another resource, with their own
}

// A resource is the root, or a subschema that starts afresh with an $id.
type resource struct {
	root    *Value
	address *url.URL
	anchors map[string]*Value
}

// ParseDocument reads a schema. It never fetches anything.
func ParseDocument(data []byte) (*Document, error) {
	root, err := Parse(data, MaxDepth)
	if err != nil {
		return nil, err
	}
	if !root.Is(Object | Boolean) {
		return nil, errors.New("a schema is an object or a boolean")
	}
	d := &Document{
		Root: root, targets: map[*Value]*Value{}, ends: map[*Value]*Value{},
		resources: map[string]*resource{}, addresses: map[*Value]string{}, abroad: map[*Value]*resource{},
	}
	d.link(root, &url.URL{Scheme: "schema", Path: "/"})
	return d, nil
}

// link resolves the references of one resource.
func (d *Document) link(root *Value, base *url.URL) {
	r := &resource{root, locate(base, root.Get("$id").Text()), make(map[string]*Value)}
	if r.address != nil {
		address := r.address.String()
		d.resources[address], d.addresses[root] = r, address
	}
	var referrers []*Value
	var visit func(v *Value)
	visit = func(v *Value) {
		if id := v.Get("$id").Text(); v != root && id != "" {
			d.Bundled = true
			if id[0] != '#' {
				d.link(v, r.address)
				return
			}
			r.anchors[id[1:]] = v // as draft-07 writes an anchor
		}
		if v.Get("$ref").Is(String) {
			referrers = append(referrers, v)
		}
		if anchor := v.Get("$anchor").Text(); anchor != "" {
			r.anchors[anchor] = v
		}
		for _, m := range v.members {
			visit(m.Value)
		}
		for _, item := range v.items {
			visit(item)
		}
	}
	visit(root)

	for _, v := range referrers {
		address, fragment, _ := strings.Cut(v.Get("$ref").text, "#")
		if address != "" && address != root.Get("$id").Text() {
			d.abroad[v] = r
		} else if target := r.find(fragment); target != nil {
			d.targets[v] = target
		}
	}
}

// locate returns the address that a reference or an $id stands for, or nil if
// it has none of a sensible length.
func locate(base *url.URL, reference string) *url.URL {
	const maxAddress = 512
	reference, _, _ = strings.Cut(reference, "#")
	u, err := url.Parse(reference)
	if err != nil || base == nil {
		return nil
	}
	if u = base.ResolveReference(u); len(u.String()) > maxAddress {
		return nil
	}
	return u
}

func (r *resource) find(fragment string) *Value {
	fragment, err := url.PathUnescape(fragment)
	target := r.anchors[fragment]
	if pointer := jsonx.Pointer(fragment); pointer.IsValid() {
		target = r.root
		for token := range pointer.Tokens() {
			target = target.Step(token)
		}
	}
	if err != nil || !target.Is(Object|Boolean) {
		return nil
	}
	return target
}

// Step returns the member or item of v that one token of a JSON Pointer names.
func (v *Value) Step(token string) *Value {
	if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(v.Items()) && strconv.Itoa(i) == token {
		return v.items[i]
	}
	return v.Get(token)
}

// Addresses returns the $id of s without its fragment, first as it is written
// and then, if that differs, as it resolves. It returns nil if s has no such $id.
func (d *Document) Addresses(s *Value) []string {
	written, _, _ := strings.Cut(s.Get("$id").Text(), "#")
	if written == "" {
		return nil
	}
	if resolved := d.addresses[s]; resolved != "" && resolved != written {
		return []string{written, resolved}
	}
	return []string{written}
}

// Target returns the schema that the $ref of s names, or nil if s has no $ref
// or it leads out of its own resource or nowhere.
func (d *Document) Target(s *Value) *Value { return d.targets[s] }

// Resolve is like [Document.Target], and also finds a subschema by its $id.
func (d *Document) Resolve(s *Value) *Value {
	from := d.abroad[s]
	if from == nil {
		return d.targets[s]
	}
	address, fragment, _ := strings.Cut(s.Get("$ref").text, "#")
	if u := locate(from.address, address); u != nil && d.resources[u.String()] != nil {
		return d.resources[u.String()].find(fragment)
	}
	return nil
}

// Parts returns the schemas and all that they bring in by $ref and allOf, each
// once, but for the links that say nothing beside their $ref. A value fits the
// schemas when it fits the other keywords of every part.
func (d *Document) Parts(schemas ...*Value) []*Value {
	var parts []*Value
	seen := make(map[*Value]bool)
	add := func(s *Value) {
		if s != nil && !seen[s] {
			seen[s] = true
			parts = append(parts, s)
		}
	}
	for _, s := range schemas {
		add(s)
	}
	for i := 0; i < len(parts); i++ {
		s := parts[i]
		add(d.end(s))
		for _, member := range s.Get("allOf").Items() {
			add(member)
		}
	}
	return slices.Clip(parts)
}

// end returns the target of s, past any links that are only references
// themselves. It remembers, so a long chain is followed once.
func (d *Document) end(s *Value) *Value {
	var links []*Value
	end := d.targets[s]
	for len(end.Members()) == 1 && d.targets[end] != nil {
		if known, ok := d.ends[end]; ok {
			end = known
			break
		}
		d.ends[end], links = end, append(links, end) // a loop ends where it closes
		end = d.targets[end]
	}
	for _, link := range links {
		d.ends[link] = end
	}
	return end
}
