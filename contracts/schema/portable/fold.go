package portable

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
	"github.com/assetmcp/assetmcp/internal/tree"
)

// fold returns one part that every value of the union fits, or nil if the union
// is better written as anyOf. A value of one type needs that type stated, and
// some clients refuse a type beside anyOf.
func (w *writer) fold(union *tree.Value, types tree.Types, d *draft) *tree.Value {
	branches := w.branches(union, types)
	oneType := len(types.Names()) == 1
	values, described := w.constants(branches)
	switch {
	case len(branches) == 0:
		return tree.NewObject()
	case types == tree.Object:
		w.sayBranches(d, branches, union.Get("oneOf") != nil)
		if slices.ContainsFunc(branches, func(b []*tree.Value) bool { return tree.First(b, "description") != nil }) {
			d.hint("%s", w.either(branches))
		}
		return w.merge(branches)
	case types&(tree.Object|tree.Array) != 0 || !oneType && (values == nil || described):
		return nil
	case values == nil || described:
		d.say(w.either(branches))
	}
	return tree.NewObject().Add("enum", values)
}

// branches returns the parts of each branch that has one of the types. A branch
// that is only a union itself gives its own branches.
func (w *writer) branches(union *tree.Value, types tree.Types) (all [][]*tree.Value) {
	opened := map[*tree.Value]bool{union: true}
	for pending := slices.Clone(tree.Branches(union)); len(pending) > 0; pending = pending[1:] {
		parts := w.parts(pending[0])
		switch inner := w.union(parts); {
		case w.types(parts)&types == 0:
		case inner != nil && !opened[inner]:
			opened[inner] = true
			pending = append(pending, tree.Branches(inner)...)
		default:
			all = append(all, parts)
		}
	}
	return all
}

// constants returns the values of branches that each list theirs, or else nil,
// and reports whether any of those has a description.
func (w *writer) constants(branches [][]*tree.Value) (list *tree.Value, described bool) {
	const maxValues = clients.CodexBudget / 2 // more can never fit
	var values []*tree.Value
	for _, parts := range branches {
		listed, ok := tree.Choices(parts...)
		if !ok && tree.AllowedTypes(parts...) == tree.Null {
			listed, ok = []*tree.Value{tree.NewNull()}, true
		}
		if !ok || len(values)+len(listed) > maxValues || !w.meter.Spend(len(listed)) {
			return nil, false
		}
		values, described = append(values, listed...), described || tree.First(parts, "description") != nil
	}
	return tree.NewArray(tree.Distinct(values)...), described
}

// either words what each branch says of a value.
func (w *writer) either(branches [][]*tree.Value) string {
	var options []string
	for _, parts := range branches[:min(len(branches), maxRules)] {
		d := w.newDraft(tree.NewObject(), parts, w.union(parts), place{})
		words := d.text()
		if values, listed := tree.Choices(parts...); listed {
			words = strings.TrimSuffix(listOf(values)+": "+words, ": ")
		}
		if words != "" && !slices.Contains(options, sentence(words)) {
			options = append(options, sentence(words))
		}
	}
	if len(options) < 2 && len(branches) > 1 && !slices.ContainsFunc(branches, func(b []*tree.Value) bool { return tree.First(b, "description") != nil }) {
		return "" // the other branches allow more than this one says
	}
	return strings.Join(options, " Or ")
}

// rootParts returns the parts of the root. No client takes a union there, so
// each adds one object that all its branches fit.
func (w *writer) rootParts() []*tree.Value {
	parts := w.doc.Parts(w.doc.Root)
	if tree.First(parts, "properties") != nil && tree.First(parts, "additionalProperties").IsFalse() {
		return parts // the branches cannot bring keys of their own
	}
	for _, s := range parts {
		if branches := w.branches(s, tree.Object); len(branches) > 0 {
			parts = append(parts, w.merge(branches))
		}
	}
	return parts
}

// merge returns one object that every object of the branches fits.
func (w *writer) merge(branches [][]*tree.Value) *tree.Value {
	all := slices.Concat(branches...)
	properties := tree.NewObject()
	for _, name := range tree.PropertyNames(all) {
		if !w.meter.Spend(len(all) + len(branches)) {
			return tree.NewObject()
		}
		properties.Add(name, mergeProperty(branches, name))
	}
	var always []*tree.Value
	for _, name := range required(branches[0]).Items() {
		if w.meter.Spend(len(all)) && !slices.ContainsFunc(branches, func(b []*tree.Value) bool { return !tree.Requires(b, name.Text()) }) {
			always = append(always, name)
		}
	}
	out := tree.NewObject().Add("properties", properties).Add("required", tree.NewArray(always...))
	if !slices.ContainsFunc(branches, isOpen) {
		out.Add("additionalProperties", tree.NewBool(false))
	}
	return out
}

func mergeProperty(branches [][]*tree.Value, name string) *tree.Value {
	var options []*tree.Value
	free := false
	for _, b := range branches {
		if schemas := propertySchemas(b, name); len(schemas) > 0 {
			options = append(options, schemas[0])
		} else if isOpen(b) {
			free = true
		}
	}
	if free {
		return tree.NewObject().Add("description", tree.First(options, "description"))
	}
	return eitherOf(options)
}

// isOpen reports whether an object may have keys that no part names.
func isOpen(parts []*tree.Value) bool {
	return !slices.ContainsFunc(parts, func(s *tree.Value) bool {
		return s.Get("additionalProperties").IsFalse() && s.Get("patternProperties") == nil
	})
}
