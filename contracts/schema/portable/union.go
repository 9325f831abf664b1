package portable

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/tree"
)

// types returns the types that a value of the parts may have.
func (w *writer) types(parts []*tree.Value) tree.Types {
	types := tree.AllowedTypes(parts...)
	for _, s := range parts {
		if len(tree.Branches(s)) > 0 {
			types &= w.branchTypes(s)
		}
	}
	return types
}

func (w *writer) branchTypes(union *tree.Value) tree.Types {
	types, known := w.typesOf[union]
	if !known {
		w.typesOf[union] = tree.AnyType // the answer for a union that contains itself
		for _, branch := range tree.Branches(union) {
			types |= w.types(w.doc.Parts(branch))
		}
		w.typesOf[union] = types
	}
	return types
}

// union returns the part whose branches give a value its shape, if there is
// one. Branches beside a shape only restrict it, and are left to the description.
func (w *writer) union(parts []*tree.Value) *tree.Value {
	if _, listed := tree.Choices(parts...); listed || tree.First(parts, "properties") != nil || tree.First(parts, "items") != nil {
		return nil
	}
	for _, s := range parts {
		if len(tree.Branches(s)) > 0 && w.branchTypes(s) != tree.AnyType {
			return s
		}
	}
	return nil
}

func (w *writer) alternatives(parts []*tree.Value, union *tree.Value, at place) *tree.Value {
	if out := w.enum(tree.Branches(union)); out != nil {
		return out
	}
	var branches []*tree.Value
	for _, branch := range tree.Branches(union) {
		branches = append(branches, w.schema(at, branch))
	}
	out := tree.NewObject()
	if names := w.types(parts).Names(); len(names) == 1 && names[0] != "array" {
		out.Add("type", tree.NewString(names[0]))
	}
	return out.Add("anyOf", tree.NewArray(branches...))
}

// enum writes a union of bare constants as a list for each type, or returns nil.
func (w *writer) enum(branches []*tree.Value) *tree.Value {
	var values []*tree.Value
	var types tree.Types
	for _, branch := range branches {
		parts := w.doc.Parts(branch)
		allowed := tree.AllowedTypes(parts...)
		listed, ok := tree.Choices(parts...)
		if !ok && allowed != tree.Null || tree.First(parts, "description") != nil {
			return nil
		}
		values, types = append(values, listed...), types|allowed
	}
	if types == 0 || types&(tree.Object|tree.Array) != 0 {
		return nil
	}
	listed := []*tree.Value{tree.NewObject().Add("enum", tree.NewArray(distinct(values)...))}
	var lists []*tree.Value
	for _, name := range types.Names() {
		list := tree.NewObject().Add("type", tree.NewString(name))
		w.keywords(list, listed, tree.TypeNamed(name), place{})
		lists = append(lists, list)
	}
	return anyOf(lists)
}

// rootParts returns the parts of the root. No client takes a union there, so
// each adds one object that all its branches fit.
func (w *writer) rootParts() []*tree.Value {
	parts := w.doc.Parts(w.doc.Root)
	if tree.First(parts, "properties") != nil && tree.First(parts, "additionalProperties").IsFalse() {
		return parts // the branches cannot bring keys of their own
	}
	for _, s := range parts {
		var branches [][]*tree.Value
		for _, branch := range tree.Branches(s) {
			if b := w.doc.Parts(branch); w.types(b)&tree.Object != 0 {
				branches = append(branches, b)
			}
		}
		if len(branches) > 0 {
			parts = append(parts, merge(branches))
		}
	}
	return parts
}

func merge(branches [][]*tree.Value) *tree.Value {
	all := slices.Concat(branches...)
	properties := tree.NewObject()
	for _, name := range tree.PropertyNames(all) {
		properties.Add(name, mergeProperty(branches, name))
	}
	var always []*tree.Value
	for _, name := range required(branches[0]).Items() {
		if !slices.ContainsFunc(branches, func(b []*tree.Value) bool { return !tree.Requires(b, name.Text()) }) {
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

// eitherOf returns a schema for the values that fit any of the given ones.
func eitherOf(schemas []*tree.Value) *tree.Value { return anyOf(distinct(schemas)) }

func anyOf(branches []*tree.Value) *tree.Value {
	if len(branches) == 1 {
		return branches[0]
	}
	return tree.NewObject().Add("anyOf", tree.NewArray(branches...))
}

func distinct(values []*tree.Value) []*tree.Value {
	seen := make(map[string]bool)
	return slices.DeleteFunc(slices.Clone(values), func(v *tree.Value) bool {
		key := v.Key()
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
