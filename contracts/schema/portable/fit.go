package portable

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
	"github.com/assetmcp/assetmcp/internal/tree"
)

// deepest is the deepest nesting that is ever written out.
const deepest = 24

// fit returns the fullest portable form that is within Codex's budget, and the
// writer that wrote it.
func fit(s source) (*tree.Value, *writer) {
	root, w, fits := writeToDepth(s, deepest)
	if reached := w.depth(); !fits && reached > 1 {
		// Shallow forms are the cheap ones to try, since references fan out with depth.
		root, w, fits = writeToDepth(s, 1)
		for depth := 2; fits && depth < reached; depth++ {
			deeper, next, deeperFits := writeToDepth(s, depth)
			if !deeperFits {
				break
			}
			root, w = deeper, next
		}
	}
	if !fits {
		root.Replace(someProperties(root))
	}
	// A rule that found no room in a description would bind some models unseen.
	for _, unseen := range clients.CodexUnseen(root) {
		for _, keyword := range unseen.Keywords {
			unseen.Schema.Delete(keyword)
		}
	}
	return root, w
}

// writeToDepth writes the form in which objects and arrays that deep are left
// open, and reports whether it is within the budget.
func writeToDepth(s source, depth int) (root *tree.Value, w *writer, fits bool) {
	w = newWriter(s, depth)
	root = w.root()
	if w.overflowed() && w.depth() > 1 {
		return root, w, false
	}
	dropLongEnums(root)
	return root, w, shorten(root, slices.Clone(w.written))
}

// depth returns that of the most deeply nested schema written.
func (w *writer) depth() int {
	return slices.MaxFunc(w.written, func(a, b *draft) int { return a.depth - b.depth }).depth
}

// dropLongEnums gives up the lists that alone would crowd out the rest.
func dropLongEnums(root *tree.Value) {
	if clients.CodexSize(root) <= clients.CodexBudget {
		return
	}
	tree.Walk(nil, root, func(_ *tree.Path, s *tree.Value) {
		if len(s.Get("enum").JSON()) > clients.CodexBudget/2 {
			s.Delete("enum")
		}
	})
}

// shorten writes the descriptions, cutting no more than it must, and reports
// whether the schema then fits. The least useful words go first, and among
// those the most deeply nested.
func shorten(root *tree.Value, drafts []*draft) bool {
	slices.SortStableFunc(drafts, func(a, b *draft) int {
		return cmp.Or(b.depth-a.depth, len(b.prose)-len(a.prose))
	})
	for _, d := range drafts {
		d.describe()
	}
	for _, cut := range []func(*draft){
		func(d *draft) { d.hints = nil },
		func(d *draft) { d.prose = firstSentence(d.prose) },
		func(d *draft) {
			if d.prose != "" || d.explained {
				d.length = ""
			}
		},
		func(d *draft) { d.prose = "" },
		func(d *draft) { d.length, d.rules = "", nil },
	} {
		excess := clients.CodexSize(root) - clients.CodexBudget
		for _, d := range drafts {
			if excess <= 0 {
				break
			}
			size := d.describe()
			cut(d)
			if saved := size - d.describe(); saved > 0 {
				excess, d.shortened = excess-saved, true
			}
		}
	}
	return clients.CodexSize(root) <= clients.CodexBudget
}

func firstSentence(text string) string {
	if first, _, found := strings.Cut(text, ". "); found {
		return first + "."
	}
	return text
}

// someProperties is the last resort for a root that is too large even with nothing nested:
// it keeps the keys that fit, required ones first, and allows any other.
func someProperties(root *tree.Value) *tree.Value {
	out := outline(tree.Object).Add("description", tree.NewString("Too large to list in full; other keys may be allowed."))
	room := clients.CodexBudget - clients.CodexSize(out) - len(`,"properties":{},"required":[]`)
	kept := tree.NewObject()
	var needed []*tree.Value
	keep := func(name string, mentions int) bool {
		s := root.Get("properties").Get(name)
		if s == nil || kept.Get(name) != nil {
			return false
		}
		if clients.CodexSize(s) > room/2 {
			s.Replace(outline(tree.AllowedTypes(s)))
		}
		size := clients.CodexSize(s) + mentions*len(tree.NewString(name).JSON()) + len(":,,")
		if size > room {
			return false
		}
		room -= size
		kept.Add(name, s)
		return true
	}
	for _, name := range root.Get("required").Items() {
		if keep(name.Text(), 2) {
			needed = append(needed, name)
		}
	}
	properties := tree.NewObject()
	for _, m := range root.Get("properties").Members() {
		keep(m.Name, 1)
		properties.Add(m.Name, kept.Get(m.Name))
	}
	return out.Add("properties", properties).Add("required", tree.NewArray(needed...))
}
