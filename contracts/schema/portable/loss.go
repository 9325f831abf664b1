package portable

import (
	"strings"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A Loss is something in a schema that its portable form does not have in full.
type Loss struct {
	// Path is a JSON Pointer to the subschema, as if every $ref and allOf were
	// written inline.
	Path string `json:"path"`
	// Keyword is the keyword that was lost, or empty for the whole subschema.
	// A lost rule is said in the description, where there is room.
	Keyword string   `json:"keyword"`
	Kind    LossKind `json:"kind"`
}

// A LossKind says how much a [Loss] took.
type LossKind string

// The kinds of loss.
const (
	Dropped   LossKind = "dropped"   // the keyword or subschema is left out
	Shortened LossKind = "shortened" // a description was cut, and with it perhaps rules that it said in words
	Unlisted  LossKind = "unlisted"  // there are too many losses, and the rest are not listed
)

// losses compares each schema that was written with its sources.
func (w *writer) losses() (all []Loss) {
	var quota tree.Quota
	add := func(path *tree.Path, keyword string, kind LossKind) {
		if quota.Full("") {
			return
		}
		loss := Loss{path.String(), tree.Clip(keyword), kind}
		if !quota.Admit("", len(loss.Path)+len(loss.Keyword)) {
			loss = Loss{Kind: Unlisted}
		}
		all = append(all, loss)
	}
	for _, d := range w.written {
		for _, keyword := range w.lostKeywords(d) {
			add(d.path, keyword, Dropped)
		}
		switch prose, text := tree.First(d.parts, "description").Text(), d.schema.Get("description").Text(); {
		case prose != "" && text == "":
			add(d.path, "description", Dropped)
		case d.shortened || !strings.Contains(text, strings.TrimSpace(prose)):
			add(d.path, "description", Shortened)
		}
		if kept := d.schema.Get("properties"); kept != nil {
			for _, name := range tree.PropertyNames(d.parts) {
				if kept.Get(name) == nil {
					add(d.path.To("properties", name), "", Dropped)
				}
			}
		}
	}
	for _, path := range w.unread {
		add(path, "", Dropped)
	}
	return all
}

func (w *writer) lostKeywords(d *draft) (lost []string) {
	has := func(keyword string) bool {
		return tree.First(append([]*tree.Value{d.schema}, d.schema.Get("anyOf").Items()...), keyword) != nil
	}
	seen := make(map[string]bool)
	for _, s := range d.parts {
		for _, m := range s.Members() {
			var kept bool
			switch m.Name {
			case "type", "allOf", "description", "$defs", "definitions", "$anchor":
				kept = true
			case "$ref":
				kept = w.doc.Target(s) != nil
			case "title":
				kept = d.prose == m.Value.Text()
			case "const":
				kept = has("enum")
			case "anyOf", "oneOf":
				kept = s == d.union && (d.schema.Get("anyOf") != nil || has("enum"))
			case "required", "properties":
				kept = has(m.Name) || len(m.Value.Items())+len(m.Value.Members()) == 0
			case "items":
				kept = m.Value.IsTrue() || m.Value.Is(tree.Object) && has("items") && (d.depth < w.maxDepth || len(m.Value.Members()) == 0)
			default:
				kept = has(m.Name) || m.Name == "additionalProperties" && m.Value.IsTrue()
			}
			if !kept && !seen[m.Name] {
				seen[m.Name], lost = true, append(lost, m.Name)
			}
		}
	}
	return lost
}
