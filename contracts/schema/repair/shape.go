package repair

import (
	"slices"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A shape is what repair knows of a schema. It may allow more than the schema
// does, never less, so what a shape refuses is surely wrong. Nil allows anything.
type shape struct {
	types tree.Types
	texts []textRule // the ways to be a string
	forms []*form    // the ways to be an object or an array
}

// allowsText reports whether text, which is empty or JSON, may be valid as a string.
func (s *shape) allowsText(text string) bool {
	return slices.ContainsFunc(s.texts, func(r textRule) bool { return r.allows(text) })
}

// rulesOut reports whether s is a list of strings, and text is not among them.
func (s *shape) rulesOut(text string) bool {
	return s != nil && s.types == tree.String && text != "" &&
		!slices.ContainsFunc(s.texts, func(r textRule) bool { return r.choices == nil || r.choices[text] })
}

// A form is one way to be an object or an array: one branch of a union.
type form struct {
	types   tree.Types
	fields  map[string]field
	closed  bool   // no other keys are allowed
	other   *shape // the values of other keys
	leading []*shape
	rest    *shape
}

// A field is what is known of one key of an object.
type field struct {
	shape    *shape
	named    bool // the schema has this very key
	optional bool // it is named and not required
}

// candidates returns the forms that v may be meant to have: those of its type,
// and among several, those that its discriminator does not rule out.
func (s *shape) candidates(v *tree.Value) []*form {
	forms := slices.DeleteFunc(slices.Clone(s.forms), func(f *form) bool { return !v.Is(f.types) })
	if len(forms) < 2 {
		return forms
	}
	return slices.DeleteFunc(forms, func(f *form) bool {
		return slices.ContainsFunc(v.Members(), func(m tree.Member) bool { return f.fields[m.Name].shape.rulesOut(m.Value.Text()) })
	})
}

// fieldOf returns what the forms say of a key, taken together.
func fieldOf(forms []*form, name string) field {
	var joint field
	var shapes []*shape
	for _, f := range forms {
		if own, ok := f.fields[name]; ok {
			joint.named, joint.optional = true, joint.optional || own.optional
			shapes = append(shapes, own.shape)
		} else if !f.closed {
			shapes = append(shapes, f.other)
		}
	}
	joint.shape = either(shapes)
	return joint
}

func itemShape(forms []*form, index int) *shape {
	shapes := make([]*shape, len(forms))
	for i, f := range forms {
		if shapes[i] = f.rest; index < len(f.leading) {
			shapes[i] = f.leading[index]
		}
	}
	return either(shapes)
}

// either returns a shape that allows whatever one of the shapes does.
func either(shapes []*shape) *shape {
	if len(shapes) == 0 || slices.Contains(shapes, nil) {
		return nil
	}
	if len(shapes) == 1 {
		return shapes[0]
	}
	joint, seen := new(shape), make(map[*shape]bool)
	taken := make(map[*form]bool)
	for _, s := range shapes {
		if seen[s] {
			continue
		}
		seen[s] = true
		joint.types |= s.types
		joint.texts = append(joint.texts, s.texts...)
		for _, f := range s.forms {
			if !taken[f] {
				taken[f] = true
				joint.forms = append(joint.forms, f)
			}
		}
	}
	return joint
}
