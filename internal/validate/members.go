package validate

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/tree"
)

func (t *step) object() {
	t.count("minProperties", "maxProperties", len(t.v.Members()), "keys")
	t.require(t.get("required"), "is required")
	for _, keyword := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
		for _, m := range t.get(keyword).Members() {
			switch {
			case t.v.Get(m.Name) == nil || keyword == "dependencies" && t.dialect > tree.Draft7:
			case m.Value.Is(tree.Array):
				t.require(m.Value, "is required with "+tree.Clip(m.Name))
			default:
				t.also(m.Value)
			}
		}
	}
	for _, m := range t.v.Members() {
		t.member(m)
	}
	if rest := t.get("unevaluatedProperties"); rest != nil {
		judged := t.judged()
		for _, m := range t.v.Members() {
			if !judged[m.Value] {
				t.unnamed(m, rest)
			}
		}
	}
}

func (t *step) require(names *tree.Value, rule string) {
	for _, name := range names.Items() {
		t.needAt(t.path.To(name.Text()), t.v.Get(name.Text()) != nil, schema.CodeRequired, rule)
	}
}

func (t *step) member(m tree.Member) {
	own := t.get("properties").Get(m.Name)
	t.inner(m.Name, own, m.Value)
	matched := own != nil
	for _, p := range t.get("patternProperties").Members() {
		if matches, known := t.matches(p.Name, m.Name); matches && known {
			t.unnamed(m, p.Value)
			matched = true
		} else if !known {
			matched = true
		}
	}
	if !matched {
		t.unnamed(m, t.get("additionalProperties"))
	}
	if keys := t.get("propertyNames"); keys != nil {
		t.needAt(t.path.To(shown(m.Name)), !t.check(nil, nil, keys, tree.NewString(m.Name)).failed, schema.CodeUnknownKey, "is not an allowed key")
	}
}

// unnamed applies a schema to a member whose key the caller chose.
func (t *step) unnamed(m tree.Member, s *tree.Value) {
	if s.IsFalse() {
		t.needAt(t.path.To(shown(m.Name)), false, schema.CodeUnknownKey, "is not an allowed key")
	} else {
		t.inner(shown(m.Name), s, m.Value)
	}
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][A-Za-z_$.-]{0,27}[0-9]{0,4}$`)

// shown returns a key if it is short and looks like a name, not like a secret.
func shown(key string) string {
	if identifier.MatchString(key) {
		return key
	}
	return "*"
}

func (t *step) judged() map[*tree.Value]bool {
	set := make(map[*tree.Value]bool)
	for _, v := range t.evaluated {
		set[v] = true
	}
	return set
}

func (t *step) array() {
	items := t.v.Items()
	t.count("minItems", "maxItems", len(items), "items")
	if t.get("uniqueItems").IsTrue() {
		t.need(len(tree.Distinct(items)) == len(items), schema.CodeUniqueItems, "must not repeat an item")
	}
	leading, rest := tree.Tuple(t.s)
	if t.get("prefixItems") == nil && !t.get("items").Is(tree.Array) {
		leading = nil
	}
	for i, item := range items {
		if i < len(leading) {
			t.inner(strconv.Itoa(i), leading[i], item)
		} else {
			t.inner(strconv.Itoa(i), rest, item)
		}
	}
	if wanted := t.get("contains"); wanted != nil {
		found := slices.DeleteFunc(slices.Clone(items), func(item *tree.Value) bool { return t.check(nil, nil, wanted, item).failed })
		t.evaluated = append(t.evaluated, found...)
		t.need(len(found) > 0 || t.get("minContains") != nil, schema.CodeContains, "must have an item that fits contains")
		t.count("minContains", "maxContains", len(found), "items that fit contains")
	}
	if rest := t.get("unevaluatedItems"); rest != nil {
		judged := t.judged()
		for i, item := range items {
			if !judged[item] {
				t.inner(strconv.Itoa(i), rest, item)
			}
		}
	}
}
