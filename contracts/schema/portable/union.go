package portable

import (
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/internal/tree"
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
			types |= w.types(w.parts(branch))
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
	untyped := func(branch *tree.Value) bool { return tree.AllowedTypes(branch) == tree.AnyType }
	for _, s := range parts {
		if branches := tree.Branches(s); len(branches) > 0 && (w.branchTypes(s) != tree.AnyType || !slices.ContainsFunc(branches, untyped)) {
			return s
		}
	}
	return nil
}

func (w *writer) alternatives(union *tree.Value, at place) *tree.Value {
	var branches []*tree.Value
	for i, branch := range tree.Branches(union) {
		branches = append(branches, w.schema(at.under("anyOf", strconv.Itoa(i)), branch))
	}
	return tree.NewObject().Add("anyOf", tree.NewArray(branches...))
}

// eitherOf returns a schema for the values that fit any of the given ones.
func eitherOf(schemas []*tree.Value) *tree.Value { return anyOf(tree.Distinct(schemas)) }

func anyOf(branches []*tree.Value) *tree.Value {
	if len(branches) == 1 {
		return branches[0]
	}
	return tree.NewObject().Add("anyOf", tree.NewArray(branches...))
}
