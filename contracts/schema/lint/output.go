package lint

import (
	"net/url"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
	"github.com/assetmcp/assetmcp/internal/tree"
)

// The TypeScript SDK compiles each output schema with Ajv as it reads a
// listing, so whatever Ajv throws on fails the whole list.

// A reference is a schema that has a $ref, with the path of that keyword.
type reference struct {
	path   *tree.Path
	schema *tree.Value
}

func (c *checker) output() {
	if strings.Contains(c.doc.Root.Get("$schema").Text(), "draft-07") {
		c.report(dialectDraft07, rootPath.To("$schema"))
	}
	var references []reference
	check := func(path *tree.Path, s *tree.Value) {
		c.outputSchema(path, s)
		if s.Get("$ref").Is(tree.String) {
			references = append(references, reference{path.To("$ref"), s})
		}
	}
	c.walk(rootPath, c.doc.Root, check)
	// A reference may make a schema of any object, such as one under "components".
	for i := 0; i < len(references); i++ {
		c.walk(references[i].path, c.doc.Resolve(references[i].schema), check)
	}
	c.references(references)
	c.identifiers(rootPath, c.doc.Root, c.doc.Root, make(map[identifier]bool))
}

func (c *checker) outputSchema(path *tree.Path, s *tree.Value) {
	patterns(path, s, func(path *tree.Path, p clients.Pattern) {
		if !p.Unicode {
			c.report(unicodePattern, path)
		}
	})
	if s.Get("prefixItems") != nil && len(s.Get("items").Members()) > 0 {
		c.report(tupleRest, path.To("items"))
	}
	if s.Get("format").Is(tree.String) {
		c.report(assertedFormat, path.To("format"))
	}
	for _, keyword := range s.Members() {
		if why := c.ajvRefuses(s, keyword); why != "" {
			c.report(uncompilable, path.To(keyword.Name), why)
		}
	}
}

// ajvRefuses says why Ajv throws on a keyword that the meta-schema may allow,
// or returns "".
func (c *checker) ajvRefuses(s *tree.Value, keyword tree.Member) string {
	when := func(refused bool, why string) string {
		if refused {
			return why
		}
		return ""
	}
	switch v, types := keyword.Value, s.Get("type").NamedTypes(); keyword.Name {
	case "id":
		return "id is draft-04's spelling of $id"
	case "$async":
		return when(!v.IsFalse(), "$async is set")
	case "enum":
		return when(v.Is(tree.Array) && len(v.Items()) == 0, "enum is empty")
	case "nullable":
		return when(!v.Is(tree.Boolean) || types == 0 || v.IsFalse() && types&tree.Null != 0,
			"nullable needs to be true or false, beside a type that it does not contradict")
	case "exclusiveMinimum", "exclusiveMaximum":
		return when(c.dialect == tree.Draft4 && v.Is(tree.Boolean), keyword.Name+" is true or false, as in draft-04")
	case "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum":
		ordered := slices.Contains([]string{"date", "time", "date-time", "iso-time", "iso-date-time"}, s.Get("format").Text())
		return when(!v.Is(tree.String) || !ordered, keyword.Name+" needs to be a string, beside the format of a date or a time")
	}
	return ""
}

// references reports those that lead nowhere, or only back to themselves.
func (c *checker) references(all []reference) {
	reachedFrom := make(map[*tree.Value]*tree.Value)
	for _, r := range all {
		s := r.schema
		for ; s != nil && reachedFrom[s] == nil; s = c.doc.Resolve(s) {
			reachedFrom[s] = r.schema
		}
		loops := s != nil && reachedFrom[s] == r.schema
		if loops || c.doc.Resolve(r.schema) == nil {
			c.report(unresolvedRef, r.path)
		}
	}
}

// An identifier is an anchor in one resource, or the $id of a resource.
type identifier struct {
	resource *tree.Value
	name     string
}

// ajvHolds reports whether id is that of Ajv's own meta-schema. No subschema may
// have it. A root may, because the SDK then does not compile that root.
func ajvHolds(id identifier) bool {
	return id == identifier{nil, "http://json-schema.org/draft-07/schema"} || id == identifier{nil, "http://json-schema.org/schema"}
}

// identifiers checks each $id and anchor. Ajv collects them from every object,
// under unknown keywords too.
func (c *checker) identifiers(path *tree.Path, v, resource *tree.Value, seen map[identifier]bool) {
	claim := func(keyword string, wellFormed bool, within *tree.Value, names ...string) {
		taken := false
		for _, name := range names {
			id := identifier{within, name}
			taken = taken || seen[id] || v != c.doc.Root && ajvHolds(id)
			seen[id] = true
		}
		switch {
		case !wellFormed:
			c.report(uncompilable, path.To(keyword), keyword+" is not well formed")
		case taken:
			c.report(uncompilable, path.To(keyword), "two schemas have this "+keyword)
		}
	}
	if id := v.Get("$id"); id.Is(tree.String) {
		address, fragment, _ := strings.Cut(id.Text(), "#")
		if address == "" {
			claim("$id", v == c.doc.Root || fragment != "" && fragment != "/", resource, fragment)
		} else {
			resource = v
			claim("$id", isAddress(address), nil, c.doc.Addresses(v)...)
		}
	}
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if name := v.Get(keyword); name.Is(tree.String) {
			claim(keyword, anchor.fits(name), resource, name.Text())
		}
	}
	for _, m := range v.Members() {
		switch {
		case tree.Holds(m.Name) != tree.NoSchemas:
			for path, sub := range tree.Subschemas(path, m) {
				c.identifiers(path, sub, resource, seen)
			}
		case m.Value.Is(tree.Object) && m.Name != "const" && m.Name != "default":
			c.identifiers(path.To(m.Name), m.Value, resource, seen)
		}
	}
}

// isAddress reports whether text is a URI, and has both its parts if it is a URN.
func isAddress(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "urn" {
		return err == nil
	}
	namespace, name, _ := strings.Cut(u.Opaque, ":")
	return namespace != "" && name != ""
}
