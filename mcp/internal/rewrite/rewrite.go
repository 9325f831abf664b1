// Package rewrite gives the portable form of any server's descriptors, as
// mcp.Descriptor.Portable does for ours.
package rewrite

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/portable"
	"github.com/assetmcp/assetmcp/internal/tree"
	"github.com/assetmcp/assetmcp/mcp/internal/toolname"
)

// A Loss is something in a tool that its portable form does not have in full.
// Its path starts at the descriptor.
type Loss struct {
	Tool string `json:"tool"`
	portable.Loss
}

// The kinds of loss that only a descriptor has.
const (
	Renamed portable.LossKind = "renamed" // the server has to answer to the new name
	Failed  portable.LossKind = "failed"  // it has no portable form, and is left as it was
)

// Tools returns the portable form of the descriptors, and what it lost.
func Tools(descriptors []json.RawMessage) ([]json.RawMessage, []Loss) {
	r := rewriter{names: make(map[string]bool)}
	for _, raw := range descriptors {
		r.names[read(raw).Get("name").Text()] = true
	}
	out := make([]json.RawMessage, len(descriptors))
	for i, raw := range descriptors {
		tool := read(raw)
		r.tool = cmp.Or(tree.Clip(tool.Get("name").Text()), "#"+strconv.Itoa(i))
		if out[i] = raw; tool.Is(tree.Object) {
			out[i] = r.descriptor(tool).JSON()
		} else {
			r.lose(portable.Loss{Kind: Failed})
		}
	}
	return out, r.losses
}

// read returns nil for JSON that is nested too deeply.
func read(raw json.RawMessage) *tree.Value {
	v, _ := tree.Parse(raw, tree.MaxDepth+1)
	return v
}

type rewriter struct {
	tool   string
	names  map[string]bool
	losses []Loss
	quota  tree.Quota
}

func (r *rewriter) lose(loss portable.Loss) {
	switch kind := string(loss.Kind); {
	case r.quota.Full(kind):
	case r.quota.Admit(kind, len(r.tool)+len(loss.Path)+len(loss.Keyword)):
		r.losses = append(r.losses, Loss{r.tool, loss})
	default:
		r.losses = append(r.losses, Loss{Loss: portable.Loss{Kind: portable.Unlisted}})
	}
}

func (r *rewriter) descriptor(tool *tree.Value) *tree.Value {
	out := tree.NewObject()
	for _, m := range tool.Members() {
		switch v := m.Value; {
		case m.Name == "name":
			out.Add(m.Name, r.name(v))
		case m.Name == "inputSchema":
			out.Add(m.Name, r.schema(m, portable.ExplainInput))
		case v.Is(tree.Null) || m.Name == "description" && v.Is(tree.String) && strings.TrimSpace(v.Text()) == "":
			r.lose(portable.Loss{Keyword: tree.Clip(m.Name), Kind: portable.Dropped})
		case m.Name == "outputSchema":
			out.Add(m.Name, r.schema(m, portable.ExplainOutput))
		case m.Name == "annotations" && v.Is(tree.Object):
			out.Add(m.Name, r.hints(v))
		case tool.Get("_meta").Get("plasius/"+m.Name).Key() != v.Key(): // else _meta still says it
			out.Add(m.Name, v)
		}
	}
	return out
}

func (r *rewriter) name(name *tree.Value) *tree.Value {
	alias := toolname.Alias(name.Text())
	if r.names[alias] {
		return name
	}
	r.names[alias] = true
	r.lose(portable.Loss{Keyword: "name", Kind: Renamed})
	return tree.NewString(alias)
}

func (r *rewriter) hints(hints *tree.Value) *tree.Value {
	out := tree.NewObject()
	for _, m := range hints.Members() {
		if m.Value.Is(tree.Null) {
			r.lose(portable.Loss{Path: "/annotations", Keyword: tree.Clip(m.Name), Kind: portable.Dropped})
		} else {
			out.Add(m.Name, m.Value)
		}
	}
	return out
}

func (r *rewriter) schema(m tree.Member, form func(json.RawMessage) (json.RawMessage, []portable.Loss, error)) *tree.Value {
	out, losses, err := form(m.Value.JSON())
	if err != nil || read(out) == nil {
		r.lose(portable.Loss{Keyword: m.Name, Kind: Failed})
		return m.Value
	}
	for _, loss := range losses {
		loss.Path = "/" + m.Name + loss.Path
		r.lose(loss)
	}
	return read(out)
}

// Lines words the losses, with those of one keyword and kind on one line.
func Lines(losses []Loss, all bool) (lines []string) {
	type key struct {
		keyword string
		kind    portable.LossKind
	}
	count := make(map[key]int)
	firsts := slices.DeleteFunc(slices.Clone(losses), func(l Loss) bool {
		count[key{l.Keyword, l.Kind}]++
		return !all && count[key{l.Keyword, l.Kind}] > 1
	})
	for _, l := range firsts {
		what := "the whole value"
		if l.Keyword != "" {
			what = strconv.Quote(l.Keyword)
		}
		line := fmt.Sprintf("tool %q: %s %s at %q", l.Tool, l.Kind, what, l.Path)
		switch l.Kind {
		case portable.Unlisted:
			line = "there are too many losses, and the rest are not listed"
		case Renamed:
			line = fmt.Sprintf("tool %q: renamed with underscores for its dots, so the server has to answer to that name", l.Tool)
		case Failed:
			line = fmt.Sprintf("tool %q: %s has no portable form, and is left as it was", l.Tool, what)
		}
		if more := count[key{l.Keyword, l.Kind}] - 1; more > 0 && !all {
			line += fmt.Sprintf(", and %d more like it", more)
		}
		lines = append(lines, line)
	}
	return lines
}
