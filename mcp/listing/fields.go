package listing

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// A fieldType is what the protocol asks of one value outside the schemas.
type fieldType struct {
	words    string
	fits     func(*tree.Value) bool
	members  []member   // of an object
	items    *fieldType // of a list
	required bool
}

type member struct {
	key string
	fieldType
}

func is(types tree.Types) func(*tree.Value) bool {
	return func(v *tree.Value) bool { return v.Is(types) }
}

func objectOf(members ...member) fieldType {
	return fieldType{words: "an object", fits: is(tree.Object), members: members}
}

func listOf(items fieldType) fieldType {
	return fieldType{words: "a list", fits: is(tree.Array), items: &items}
}

func oneOf(words ...string) fieldType {
	return fieldType{words: "one of " + strings.Join(words, ", "), fits: func(v *tree.Value) bool { return slices.Contains(words, v.Text()) }}
}

var (
	aText        = fieldType{words: "a string", fits: is(tree.String)}
	requiredText = fieldType{words: "a string", fits: is(tree.String), required: true}
	aFlag        = fieldType{words: "true or false", fits: is(tree.Boolean)}
	aToken       = fieldType{words: "a string or a whole number", fits: func(v *tree.Value) bool {
		if n := v.Number(); n != nil {
			f, _ := n.Float64()
			return n.IsInt() && math.Abs(f) < 1<<53
		}
		return v.Is(tree.String)
	}}

	descriptorFields = sync.OnceValue(func() []member {
		return []member{
			{"title", aText},
			{"annotations", objectOf(
				member{"title", aText},
				member{"readOnlyHint", aFlag}, member{"destructiveHint", aFlag}, member{"idempotentHint", aFlag}, member{"openWorldHint", aFlag})},
			{"icons", listOf(objectOf(
				member{"src", requiredText}, member{"mimeType", aText}, member{"sizes", listOf(aText)}, member{"theme", oneOf("light", "dark")}))},
			{"execution", objectOf(member{"taskSupport", oneOf(taskSupports...)})},
			{"_meta", objectOf()},
		}
	})
	resultFields = sync.OnceValue(func() []member {
		return []member{
			{"nextCursor", aText},
			{"_meta", objectOf(
				member{"progressToken", aToken},
				member{"io.modelcontextprotocol/related-task", objectOf(member{"taskId", requiredText})})},
		}
	})
)

func (c *linter) fields(o object, members []member) {
	for _, m := range members {
		if o[m.key] == nil {
			continue
		}
		if v, err := tree.Parse(o[m.key], tree.MaxDepth); err != nil {
			c.report(notADescriptor, "/"+m.key, err.Error())
		} else {
			c.field("/"+m.key, v, m.fieldType)
		}
	}
}

func (c *linter) field(path string, v *tree.Value, t fieldType) {
	switch {
	case v == nil && !t.required:
	case !t.fits(v):
		c.report(wrongType, path, "the value is not "+t.words+", which fails the whole list")
	default:
		for _, m := range t.members {
			c.field(tree.Pointer(path, m.key), v.Get(m.key), m.fieldType)
		}
		for i, item := range v.Items() {
			c.field(path+"/"+strconv.Itoa(i), item, *t.items)
		}
	}
}
