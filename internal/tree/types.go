package tree

// Types is a set of JSON types.
type Types uint8

// The types, in which numbers are split so that "integer" is a subset of "number".
const (
	Object Types = 1 << iota
	Array
	String
	Integer
	Fraction
	Boolean
	Null

	Number  = Integer | Fraction
	AnyType = Object | Array | String | Number | Boolean | Null
)

var typeNames = [...]struct {
	name  string
	types Types
}{
	{"object", Object}, {"array", Array}, {"string", String}, {"number", Number},
	{"integer", Integer}, {"boolean", Boolean}, {"null", Null},
}

// TypeNamed returns what a JSON Schema type name stands for, or nothing.
func TypeNamed(name string) Types {
	for _, t := range typeNames {
		if t.name == name {
			return t.types
		}
	}
	return 0
}

// Names returns the fewest JSON Schema type names that cover the set.
func (t Types) Names() []string {
	var names []string
	for _, n := range typeNames {
		if t&n.types != 0 && (n.types != Number || t&Fraction != 0) {
			names = append(names, n.name)
			t &^= n.types
		}
	}
	return names
}

// AllowedTypes returns the types that the schemas' own type, const and enum
// keywords all leave open.
func AllowedTypes(schemas ...*Value) Types {
	allowed := AnyType
	for _, s := range schemas {
		if s.IsFalse() {
			return 0
		}
		if keyword := s.Get("type"); keyword != nil {
			allowed &= keyword.NamedTypes()
		}
		if c := s.Get("const"); c != nil {
			allowed &= c.Type()
		} else if enum := s.Get("enum"); enum.Is(Array) {
			allowed &= enum.ItemTypes()
		}
	}
	return allowed
}

// counted marks a remembered set of types, which may be empty.
const counted = AnyType + 1

// NamedTypes returns the types that v names, as the value of a type keyword.
func (v *Value) NamedTypes() Types {
	if !v.Is(Array) {
		return TypeNamed(v.Text())
	}
	if v.named == 0 {
		v.named = counted
		for _, name := range v.items {
			v.named |= TypeNamed(name.Text())
		}
	}
	return v.named &^ counted
}

// ItemTypes returns the types of an array's items.
func (v *Value) ItemTypes() Types {
	if !v.Is(Array) {
		return 0
	}
	if v.listed == 0 {
		for _, item := range v.items {
			v.listed |= item.Type()
		}
	}
	return v.listed
}

// Choices returns the values of the first const or enum among the schemas.
func Choices(schemas ...*Value) (values []*Value, ok bool) {
	for _, s := range schemas {
		if c := s.Get("const"); c != nil {
			return []*Value{c}, true
		}
		if enum := s.Get("enum"); enum.Is(Array) {
			return enum.items, true
		}
	}
	return nil, false
}
